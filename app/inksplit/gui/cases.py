"""Opening, saving and leaving cases, and moving between their pages."""

from dataclasses import replace
from datetime import datetime
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QMainWindow

from inksplit.basics import Progress
from inksplit.case.edits import Place, with_analysis, with_pages, without_evidence
from inksplit.case.evidence import read_page
from inksplit.case.file import SUFFIX, save_case, sealed
from inksplit.gui import dialogs
from inksplit.gui.jobs import Jobs
from inksplit.gui.opening import Opened, open_file, read_first, read_new_scan
from inksplit.gui.recovery import Autosave, abandoned, forget, origin_of
from inksplit.gui.session import Session
from inksplit.gui.worker import run_task
from inksplit.imaging.scan import Scan
from inksplit.storage import resource

RECENT = 8
CASES = f"InkSplit case (*{SUFFIX})"


def recent_files() -> list[Path]:
    stored = dialogs.settings().value("recent", [], list)
    return [Path(name) for name in stored] if isinstance(stored, list) else []


def _stamp(path: Path) -> int | None:
    return path.stat().st_mtime_ns if path.exists() else None


class Cases(QObject):
    recent_changed = Signal()

    def __init__(self, window: QMainWindow, session: Session, jobs: Jobs) -> None:
        super().__init__(window)
        self.window, self.session, self.jobs = window, session, jobs
        self.autosave = Autosave(session)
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
            case = with_analysis(
                case, opened.page, 0, replace(case.pages[opened.page].analyses[0], record=None)
            )
        else:
            self._remember(path)
        self._enter(
            replace(opened, case=case), path if opened.from_case and not sample else None, opened.relocated
        )

    def _enter(self, opened: Opened, path: Path | None, unsaved: bool) -> None:
        self._stamp = _stamp(path) if path else None
        self.session.open(opened.case, opened.scan, opened.page, path, unsaved)

    def add_scan(self) -> None:
        path = dialogs.choose_file(self.window, "Add a scan to this case", dialogs.SCANS)
        if path and (added := run_task(self.window, f"Opening {path.name}", partial(read_new_scan, path))):
            self.session.amend(with_pages(self.session.case, added.case.pages))
            keys = [(page.evidence.sha256, page.number) for page in self.session.case.pages]
            self.session.go(Place(keys.index((added.scan.sha256, added.scan.page))), added.scan)

    def remove_scan(self) -> None:
        evidence = self.session.page.evidence
        question = f"Take {evidence.name} and the work on it out of this case? This cannot be undone."
        if dialogs.ask(self.window, question, "Remove", "Keep") != "Remove" or not self._jobs_ended():
            return
        case = self.session.case

        def remove(progress: Progress) -> Opened:
            rest = without_evidence(case, evidence)
            return read_first(rest, range(len(rest.pages)), progress)

        if rest := run_task(self.window, "Removing the scan", remove):
            self.session.open(rest.case, rest.scan, rest.page, self.session.path, unsaved=True)

    def turn(self, step: int) -> None:
        """To the next page that can be examined, forwards or backwards."""
        case = self.session.case
        pages = range(self.session.place.page + step, len(case.pages) if step > 0 else -1, step)
        if found := run_task(self.window, "Turning the page", partial(read_first, case, pages)):
            self.session.go(Place(found.page), found.scan)

    def _scan_of(self, index: int) -> Scan | None:
        if index == self.session.place.page:
            return self.session.scan
        page = self.session.case.pages[index]
        return run_task(self.window, f"Opening {page.title}", lambda progress: read_page(page, progress))

    def go_to(self, index: int) -> None:
        scan = index != self.session.place.page and self._scan_of(index)
        self.session.go(Place(index) if scan else self.session.place, scan or None)

    def undo(self) -> None:
        if scan := self._scan_of(self.session.history.done[-1].place_before.page):
            self.session.undo(scan)

    def redo(self) -> None:
        if scan := self._scan_of(self.session.history.undone[-1].place_after.page):
            self.session.redo(scan)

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
        path = dialogs.choose_target(self.window, "Save the case", name, CASES)
        return bool(path and self._write(path.resolve(), pack))

    def _write(self, path: Path, pack: bool) -> bool:
        case, scan = self.session.case, self.session.scan
        saved = run_task(
            self.window, "Saving the case", lambda p: save_case(sealed(case, p, scan), path, pack)
        )
        if not saved:
            return False
        if not pack or self.session.path in (None, path):  # a hand-over is a copy, and the work goes on here
            self._stamp = _stamp(path)
            self.session.saved(saved, path)
        self._remember(path)
        self.window.statusBar().showMessage(f"Saved {path.name}", 5000)
        return True

    def _jobs_ended(self) -> bool:
        question = "A job is still running. Stop it?"
        if self.jobs.meters and dialogs.ask(self.window, question, "Stop it", "Keep going") != "Stop it":
            return False
        self.jobs.stop()
        return True

    def may_leave(self) -> bool:
        if not self._jobs_ended():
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
