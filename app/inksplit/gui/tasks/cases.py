"""Opening, saving and leaving cases."""

from dataclasses import replace
from datetime import datetime
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QMainWindow

from inksplit.basics import Progress
from inksplit.case import review
from inksplit.case.case import Case
from inksplit.case.file import SUFFIX, protect_packed, save_case
from inksplit.case.locating import remove_abandoned_copies
from inksplit.engine.records import recorded, with_replaced_logged, with_results_logged
from inksplit.gui import dialogs
from inksplit.gui.state.session import Session
from inksplit.gui.tasks.jobs import Jobs
from inksplit.gui.tasks.opening import Opened, open_file
from inksplit.gui.tasks.recovery import Autosave, abandoned, forget, origin_of
from inksplit.gui.tasks.worker import run_task
from inksplit.storage import exists, protect, resource

RECENT = 8
CASES = f"InkSplit case (*{SUFFIX})"


def recent_files() -> list[Path]:
    stored = dialogs.settings().value("recent", [], list)
    return [Path(name) for name in stored] if isinstance(stored, list) else []


def _stamp(path: Path) -> int | None:
    return path.stat().st_mtime_ns if exists(path) else None


class Cases(QObject):
    recent_changed = Signal()

    def __init__(self, window: QMainWindow, session: Session, jobs: Jobs) -> None:
        super().__init__(window)
        self.window, self.session, self.jobs = window, session, jobs
        self.autosave = Autosave(session)
        self.name = ""  # as last typed for a review of the open case
        self._stamp: int | None = None  # of the case's file, as this window last read or wrote it

    def _remember(self, path: Path) -> None:
        paths = dict.fromkeys([path.resolve(), *recent_files()])
        dialogs.settings().setValue("recent", [str(each) for each in paths][:RECENT])
        self.recent_changed.emit()

    def choose(self) -> None:
        if path := dialogs.choose_file(self.window, "Open a scan or a case", dialogs.SCANS_AND_CASES):
            self.open(path)

    def open(self, path: Path) -> None:
        """The open work is left only once the new file has been read."""
        if not (opened := open_file(self.window, path)):
            return
        path, stamp = path.resolve(), _stamp(path)
        if not self.may_leave() or _stamp(path) != stamp:  # saved over just now: it is what is open already
            return
        case, sample = opened.case, path.parent == resource("samples").resolve()
        if sample:  # its record is another processor's, and is there for the self-test
            case = replace(case, analyses=tuple(replace(a, record=None) for a in case.analyses), history=())
        else:
            self._remember(path)
        self._enter(
            replace(opened, case=case), path if opened.from_case and not sample else None, opened.relocated
        )

    def _enter(self, opened: Opened, path: Path | None, unsaved: bool) -> None:
        self._stamp, self.name = _stamp(path) if path else None, ""
        self.session.open(opened.case, opened.page, opened.sources, path, unsaved)

    def save(self) -> bool:
        path = self.session.path
        if path and _stamp(path) not in (None, self._stamp):
            question = f"{path.name} has been changed by someone else since you opened it."
            answer = dialogs.ask(self.window, question, "Save under another name…", "Replace it", "Cancel")
            if answer != "Replace it":
                return answer != "Cancel" and self.save_as()
        return self._write(path, False) if path else self.save_as()

    def save_as(self, pack: bool = False) -> bool:
        name = (self.session.path or self.session.scan.path).stem + " hand-over" * pack + SUFFIX
        path = dialogs.choose_target(
            self.window, "Hand over a copy" if pack else "Save the case", name, CASES
        )
        return bool(path and self._write(path.resolve(), pack))

    def _write(self, path: Path, pack: bool) -> bool:
        session = self.session
        before, last, sources, own = session.case, session.as_saved, session.sources, session.path
        name = self.name if review.handed_over(before) else review.keeper(before)

        def job(progress: Progress) -> Case:
            if pack and own:
                protect(path, [own])
            if path != own:
                protect_packed(path, before, pack)
            case = recorded(
                with_replaced_logged(last or before, before), sources, progress, last if own else None
            )
            return save_case(with_results_logged(case), path, pack, name)

        if not (saved := run_task(self.window, "Saving the case", job)):
            return False
        if pack:  # a hand-over is a copy, and the work goes on here
            session.log(replace(saved.history[-1], event="sent", words=path.name, link=None))
        else:
            self._stamp = _stamp(path)
            session.saved(before, saved, path)
        self._remember(path)
        self.window.statusBar().showMessage(f"Saved {path.name}", 5000)
        return True

    def jobs_ended(self) -> bool:
        question = "A job is still running. Stop it?"
        if self.jobs.meters and dialogs.ask(self.window, question, "Stop it", "Keep going") != "Stop it":
            return False
        self.jobs.stop()
        return True

    def may_leave(self) -> bool:
        if not self.jobs_ended():
            return False
        if not self.session.unsaved:
            return True
        answer = dialogs.ask(
            self.window, "This case has unsaved work. Save it first?", "Save", "Discard", "Cancel"
        )
        return self.save() if answer == "Save" else answer == "Discard"

    def close(self) -> None:
        if self.may_leave():
            self.session.close()

    def offer_recovery(self) -> None:
        remove_abandoned_copies()
        for path in abandoned():
            when, origin = datetime.fromtimestamp(path.stat().st_mtime), origin_of(path)
            work = f"unsaved work on {origin.name}" if origin else "unsaved work"
            question = f"InkSplit stopped with {work}, last autosaved at {when:%Y-%m-%d %H:%M}. Recover it?"
            answer = dialogs.ask(self.window, question, "Recover", "Discard", "Later")
            if answer == "Discard":
                forget(path)
            elif answer == "Recover" and (opened := open_file(self.window, path)):
                self._enter(opened, origin, unsaved=True)
                self.autosave.adopt(path)
                return
