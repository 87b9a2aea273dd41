"""Jobs that go on in the status bar while the examiner keeps working."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QEventLoop, QObject
from PySide6.QtWidgets import QMainWindow

from inksplit.basics import Progress
from inksplit.gui.tasks.worker import Meter, Task, settle

T = TypeVar("T")


class Jobs(QObject):
    def __init__(self, window: QMainWindow) -> None:
        super().__init__(window)
        self._window = window
        self.meters: list[Meter] = []

    def start(self, title: str, job: Callable[[Progress], T], done: Callable[[T], None]) -> None:
        """`done` is not called if the job is refused or cancelled."""
        meter = Meter(title, Task(job))
        self.meters.append(meter)
        self._window.statusBar().insertPermanentWidget(0, meter)

        def finish() -> None:
            self.meters.remove(meter)
            self._window.statusBar().removeWidget(meter)
            meter.deleteLater()
            if (value := settle(self._window, meter.task)) is not None:
                done(value)

        meter.task.finished.connect(finish)
        meter.task.start()

    def stop(self) -> None:
        """Cancel them all, and wait until each has tidied up or, if it was too late, been logged."""
        while self.meters:
            task, loop = self.meters[0].task, QEventLoop()
            task.cancel()
            task.finished.connect(loop.quit)
            loop.exec(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
