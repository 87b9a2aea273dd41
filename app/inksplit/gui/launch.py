"""Starting the window, and what happens when something unforeseen goes wrong in it."""

import gc
import importlib
import signal
import sys
import threading
import traceback
import weakref
from pathlib import Path
from types import TracebackType

import cv2
from PySide6.QtCore import QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from inksplit.gui import dialogs
from inksplit.gui.shell.window import Window
from inksplit.gui.state.session import Session
from inksplit.imaging.scan import Scan
from inksplit.storage import resource

LATER = ("sklearn.svm",)  # loaded while the examiner chooses a file, and not before the window
APOLOGY = "Something unexpected went wrong. Your work is still open and is being autosaved; save it now."


def catch_errors(window: Window) -> None:
    told: set[str] = set()  # a fault in drawing would otherwise come back with every dialog

    def report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        details = "".join(traceback.format_exception(kind, error, trace))
        print(details, file=sys.stderr)
        window.desk.cases.autosave.write()

        def tell() -> None:
            dialogs.tell(window, APOLOGY, details)
            QTimer.singleShot(5000, window, lambda: told.discard(details))

        if details not in told:
            told.add(details)
            QTimer.singleShot(0, window, tell)

    sys.excepthook = report


class Sweeper:
    """Collects garbage, passing over the libraries' objects, which last for ever and take several frames."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._frozen_page: weakref.ref[Scan] | None = None

    def freeze(self) -> None:
        gc.freeze()
        self._frozen_page = weakref.ref(self._session.scan) if self._session.is_open else None

    def sweep(self) -> None:
        """A page that was open at the freeze would never be freed, so leaving it thaws everything once."""
        session, frozen = self._session, self._frozen_page
        if left := frozen and not (session.is_open and session.scan is frozen()):
            gc.unfreeze()
        gc.collect()
        if left:
            self.freeze()


def share_the_interpreter(window: Window) -> None:
    """Keep the window's thread first in line."""
    sys.setswitchinterval(0.0005)
    cv2.setNumThreads(1)  # or a frame's drawing would queue behind a worker's strips
    # Qt's objects must be freed in the window's thread, so the collector runs only from this timer.
    gc.disable()
    sweeper, sweeps = Sweeper(window.desk.session), QTimer(window, interval=2000)
    sweeps.timeout.connect(lambda: sweeper.sweep())

    def load() -> None:
        for name in LATER:
            importlib.import_module(name)

    loader = threading.Thread(target=load)
    watcher = QTimer(window, interval=200)

    def settle() -> None:
        if loader.ident is None:
            if threading.active_count() == 1:  # a file that was named at launch comes first
                loader.start()
        elif not loader.is_alive():
            watcher.stop()
            sweeper.freeze()
            sweeps.start()

    watcher.timeout.connect(settle)
    watcher.start()


def open_window() -> Window:
    QApplication.setApplicationName("InkSplit")
    QApplication.setDesktopFileName("inksplit")
    QApplication.setWindowIcon(QIcon(str(resource("icon.svg"))))
    window = Window()
    catch_errors(window)
    window.show()
    QApplication.processEvents()
    share_the_interpreter(window)
    return window


def launch(path: Path | None) -> int:
    application = QApplication.instance() or QApplication(sys.argv[:1])
    window = open_window()
    signal.signal(signal.SIGINT, lambda *_: window.close())

    def begin() -> None:
        window.desk.cases.offer_recovery()
        if path and not window.desk.session.is_open:
            window.desk.cases.open(path)

    QTimer.singleShot(0, window, begin)
    return application.exec()
