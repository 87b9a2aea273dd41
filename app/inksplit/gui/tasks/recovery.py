"""Unsaved work, kept on disk in case the program or the machine fails."""

import secrets
from collections.abc import Iterator
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer, Signal

from inksplit.basics import Refusal
from inksplit.case.case import Case
from inksplit.case.file import autosave_case
from inksplit.engine.records import with_replaced_logged
from inksplit.gui.dialogs import settings
from inksplit.gui.state.session import Session
from inksplit.gui.tasks.worker import Latest
from inksplit.storage import is_file, user_folder

INTERVAL = 2000  # ms


def _lock(path: Path) -> QLockFile:
    lock = QLockFile(str(path.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # stale only once its program has ended, however long that ran
    return lock


def abandoned() -> Iterator[Path]:
    """Autosaves of programs that are no longer running, the newest first."""
    for path in sorted(user_folder("recovery").glob("*.inksplit"), key=lambda p: -p.stat().st_mtime):
        if (lock := _lock(path)).tryLock(0):
            lock.unlock()
            yield path


def origin_of(autosave: Path) -> Path | None:
    """The case file that the work came from, unless that has been saved again since."""
    path = Path(str(settings().value(f"origins/{autosave.stem}", "")))
    return path if is_file(path) and path.stat().st_mtime <= autosave.stat().st_mtime else None


def forget(autosave: Path) -> None:
    autosave.unlink(missing_ok=True)
    settings().remove(f"origins/{autosave.stem}")


class Autosave(QObject):
    failed = Signal(str)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.session, self.lane = session, Latest(self)
        self.path = user_folder("recovery") / f"{secrets.token_hex(8)}.inksplit"
        self._lock = _lock(self.path)
        self._lock.tryLock(0)
        self._written: Case | None = None
        self._retry = False
        self._timer = QTimer(self, singleShot=True, interval=INTERVAL)
        self._timer.timeout.connect(self.write)
        session.changed.connect(self._follow)

    def _follow(self) -> None:
        if not self.session.unsaved:
            self.discard()
        elif not self._timer.isActive():  # never restarted, or steady painting would put it off for ever
            self._timer.start()

    def write(self) -> None:
        if self.session.unsaved and (self._retry or self.session.case is not self._written):
            self._retry = False
            self._written = case = self.session.case
            before = self.session.as_saved or case
            self._note_origin()

            def job(_: object) -> bool:
                try:
                    autosave_case(with_replaced_logged(before, case), self.path)
                except Refusal:
                    return False
                return True

            self.lane.submit(job, self._ended)

    def _ended(self, written: bool) -> None:
        if not written:
            self.failed.emit("Autosave failed, perhaps because the disk is full; save the case elsewhere.")
            self._retry = True
            self._timer.start()

    def _note_origin(self) -> None:
        settings().setValue(f"origins/{self.path.stem}", str(self.session.path or ""))

    def adopt(self, path: Path) -> None:
        """Take over a recovered file, so that there is no moment without a copy."""
        self.lane.stop()
        path.replace(self.path)
        forget(path)
        self._note_origin()
        self._written = self.session.case

    def discard(self) -> None:
        self._timer.stop()
        if self._written:
            self.lane.stop()
            forget(self.path)
            self._written = None

    def stop(self) -> None:
        self.discard()
        self._lock.unlock()
