"""Slow work, kept off the thread that draws the window."""

import os
import sys
import threading
from collections.abc import Callable
from typing import Any, TypeVar

from PySide6.QtCore import QEventLoop, QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QDialog, QHBoxLayout, QLabel, QProgressBar, QPushButton, QWidget

from inksplit.basics import Cancelled, Progress, Refusal
from inksplit.gui import dialogs

T = TypeVar("T")


class Task(QObject):
    """One job on a thread of its own. `finished` fires in the window's thread, however the job ends."""

    finished = Signal()
    _ended = Signal()

    def __init__(self, job: Callable[[Progress], Any]) -> None:
        super().__init__()
        self.share = 0.0
        self.cancelled = False
        self._value: Any = None
        self._error: Exception | None = None
        self._thread = threading.Thread(target=self._run, args=(job,))
        self._ended.connect(self._finish, Qt.ConnectionType.QueuedConnection)

    def start(self) -> None:
        self._thread.start()

    def cancel(self) -> None:
        self.cancelled = True

    def wait(self) -> None:
        self._thread.join()

    def outcome(self) -> Any:
        """What the job returned, or raises what it raised."""
        value, error, self._value, self._error = self._value, self._error, None, None
        if error:
            raise error
        return value

    def _progress(self, share: float) -> None:
        if self.cancelled:
            raise Cancelled
        self.share = share

    def _run(self, job: Callable[[Progress], Any]) -> None:
        if sys.platform == "linux":  # where it lowers this thread alone
            os.nice(10)
        try:
            self._value = job(self._progress)
        except Exception as error:
            self._error = error
        self._ended.emit()

    def _finish(self) -> None:
        self.wait()
        self.finished.emit()
        self.deleteLater()


class Latest(QObject):
    """Runs one job at a time. A job that is overtaken while it waits is never started."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._task: Task | None = None
        self._waiting: tuple[Callable[[Progress], Any], Callable[[Any], None]] | None = None
        self._deliver: Callable[[Any], None] | None = None

    @property
    def busy(self) -> bool:
        return self._task is not None

    def submit(self, job: Callable[[Progress], T], deliver: Callable[[T], None]) -> None:
        self._waiting = job, deliver
        self._start()

    def drop(self) -> None:
        """Forget what was asked for: no answer to it will be delivered."""
        self._waiting = self._deliver = None
        if self._task:
            self._task.cancel()

    def stop(self) -> None:
        self.drop()
        if self._task:
            self._task.wait()

    def _start(self) -> None:
        if self._waiting and not self._task:
            (job, self._deliver), self._waiting = self._waiting, None
            self._task = Task(job)
            self._task.finished.connect(self._finish)
            self._task.start()

    def _finish(self) -> None:
        task, deliver, self._task, self._deliver = self._task, self._deliver, None, None
        self._start()
        if task and deliver:
            deliver(task.outcome())


class Meter(QWidget):
    """A task's title, its progress and a button that cancels it."""

    def __init__(self, title: str, task: Task) -> None:
        super().__init__()
        self.task = task
        self.bar = QProgressBar()
        self.bar.setAccessibleName(title)
        self.bar.setFixedWidth(160)
        self.bar.setRange(0, 0)
        self.button = QPushButton("Cancel")
        self.button.setToolTip("Stop this job")
        self.button.clicked.connect(task.cancel)
        label = QLabel(title)
        label.setTextFormat(Qt.TextFormat.PlainText)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        for widget in (label, self.bar, self.button):
            row.addWidget(widget)
        timer = QTimer(self)
        timer.timeout.connect(self._show_share)
        timer.start(100)

    def _show_share(self) -> None:
        self.bar.setMaximum(100 if self.task.share else 0)
        self.bar.setValue(round(100 * self.task.share))


def settle(parent: QWidget, task: Task) -> Any:
    """A finished task's value; or None, after telling the examiner of a refusal."""
    try:
        return task.outcome()
    except Refusal as refusal:
        dialogs.tell(parent, str(refusal))
    except Cancelled:
        pass
    return None


def run_task(parent: QWidget, title: str, job: Callable[[Progress], T]) -> T | None:
    """Wait for a job with the window alive. If it takes a while, a dialog shows progress and Cancel."""
    task, loop = Task(job), QEventLoop()
    outcome: list[bool] = []
    task.finished.connect(lambda: outcome.append(True))
    task.finished.connect(loop.quit)
    task.start()
    patience = QTimer()
    patience.timeout.connect(loop.quit)
    patience.start(300)
    loop.exec(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
    patience.stop()
    if not outcome:
        dialog = QDialog(parent)
        dialog.setWindowTitle("InkSplit")
        dialog.setModal(True)
        QHBoxLayout(dialog).addWidget(Meter(title, task))
        dialog.rejected.connect(task.cancel)
        dialog.show()
        loop.exec()
        dialog.hide()
        dialog.deleteLater()
    return settle(parent, task)
