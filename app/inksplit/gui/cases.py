"""Opening, saving and leaving cases, and moving between their pages."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import datetime
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QMainWindow

from inksplit.basics import Progress, Refusal
from inksplit.case.case import Case
from inksplit.case.edits import Place, with_analysis, with_pages
from inksplit.case.evidence import pages_of, read_page
from inksplit.case.file import SUFFIX, is_case, load_case, save_case, sealed
from inksplit.gui import dialogs
from inksplit.gui.jobs import Jobs
from inksplit.gui.recovery import Autosave, abandoned
from inksplit.gui.session import Session
from inksplit.gui.worker import run_task
from inksplit.imaging.read import count_pages, read_scan
from inksplit.imaging.scan import Scan
from inksplit.storage import resource

RECENT = 8
CASES = f"InkSplit case (*{SUFFIX})"


def recent_files() -> list[Path]:
    stored = dialogs.settings().value("recent", [], list)
    return [Path(name) for name in stored] if isinstance(stored, list) else []


def _first_readable(indices: Iterable[int], read: Callable[[int], Scan]) -> tuple[int, Scan]:
    """A grey cover sheet does not keep the examiner from the pages behind it."""
    refusals = []
    for index in indices:
        try:
            return index, read(index)
        except Refusal as refusal:
            refusals.append(refusal)
    raise refusals[0]


def _read_scan(path: Path, progress: Progress) -> tuple[Case, int, Scan]:
    index, scan = _first_readable(range(count_pages(path)), lambda n: read_scan(path, n + 1, progress))
    return Case(pages_of(path, scan.sha256, scan.pages)), index, scan


def _read(path: Path, progress: Progress) -> tuple[Case, int, Scan]:
    if not is_case(path):
        return _read_scan(path, progress)
    case = load_case(path)
    painted_first = sorted(
        range(len(case.pages)), key=lambda n: not any(a.begun for a in case.pages[n].analyses)
    )
    return case, *_first_readable(painted_first, lambda n: read_page(case.pages[n], progress))


class Cases(QObject):
    recent_changed = Signal()

    def __init__(self, window: QMainWindow, session: Session, jobs: Jobs) -> None:
        super().__init__(window)
        self.window, self.session, self.jobs = window, session, jobs
        self.autosave = Autosave(session)

    def _remember(self, path: Path) -> None:
        paths = dict.fromkeys([path.resolve(), *recent_files()])
        dialogs.settings().setValue("recent", [str(each) for each in paths][:RECENT])
        self.recent_changed.emit()

    def choose(self) -> None:
        if path := dialogs.choose_file(self.window, "Open a scan or a case", dialogs.SCANS):
            self.open(path)

    def open(self, path: Path) -> None:
        """The open work is left only once the new file has been read."""
        found = run_task(self.window, f"Opening {path.name}", lambda progress: _read(path, progress))
        if not found:
            return
        was_unsaved = self.session.unsaved
        if not self.may_leave():
            return
        if was_unsaved and self.session.path == path.resolve() and not self.session.unsaved:
            return  # it was saved over this very file just now, so what was read is out of date
        case, index, scan = found
        sample = path.resolve().parent == resource("samples").resolve()
        if sample:  # its record is another processor's, and is there for the self-test
            case = with_analysis(case, index, 0, replace(case.pages[index].analyses[0], record=None))
        self.session.open(case, scan, index, path.resolve() if is_case(path) and not sample else None)
        if not sample:
            self._remember(path)

    def add_scan(self) -> None:
        path = dialogs.choose_file(
            self.window, "Add a scan to this case", dialogs.SCANS.replace(f"*{SUFFIX} ", "")
        )
        if path and (found := run_task(self.window, f"Opening {path.name}", lambda p: _read_scan(path, p))):
            added, index, scan = found
            self.session.amend(with_pages(self.session.case, added.pages))
            keys = [(page.evidence.sha256, page.number) for page in self.session.case.pages]
            self.session.go(Place(keys.index((scan.sha256, index + 1))), scan)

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
        return self._write(self.session.path, False) if self.session.path else self.save_as()

    def save_as(self, pack: bool = False) -> bool:
        name = (self.session.path or self.session.scan.path).stem + " hand-over" * pack + SUFFIX
        path = dialogs.choose_target(self.window, "Save the case", name, CASES)
        return bool(path and self._write(path, pack))

    def _write(self, path: Path, pack: bool) -> bool:
        case, scan = self.session.case, self.session.scan
        saved = run_task(
            self.window, "Saving the case", lambda p: save_case(sealed(case, p, scan), path, pack)
        )
        if saved:
            self.session.saved(saved, path.resolve())
            self._remember(path)
            self.window.statusBar().showMessage(f"Saved {path.name}", 5000)
        return saved is not None

    def may_leave(self) -> bool:
        if self.jobs.meters:
            if (
                dialogs.ask(self.window, "A job is still running. Stop it?", "Stop it", "Keep going")
                != "Stop it"
            ):
                return False
            self.jobs.stop()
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
            when = datetime.fromtimestamp(path.stat().st_mtime).strftime("%Y-%m-%d %H:%M")
            question = f"InkSplit stopped with unsaved work, last autosaved at {when}. Recover it?"
            answer = dialogs.ask(self.window, question, "Recover", "Discard", "Later")
            if answer == "Discard":
                path.unlink()
            elif answer == "Recover" and (found := run_task(self.window, "Recovering", partial(_read, path))):
                case, index, scan = found
                self.session.open(case, scan, index, None, unsaved=True)
                self.autosave.adopt(path)
                return
