"""Reading a scan or a case for the window, asking for evidence that has gone missing."""

from dataclasses import dataclass, replace
from pathlib import Path

from PySide6.QtWidgets import QWidget

from inksplit.basics import Progress
from inksplit.case import edits
from inksplit.case.case import Case
from inksplit.case.enlarging import at_todays_size
from inksplit.case.evidence import Evidence, Id, evidence_at
from inksplit.case.file import is_case, load_case
from inksplit.case.locating import is_at_hand
from inksplit.engine.kind import kind_of
from inksplit.engine.sources import Sources
from inksplit.gui import dialogs
from inksplit.gui.tasks.navigation import first_readable, read_with_marks
from inksplit.gui.tasks.worker import run_task
from inksplit.imaging.read import count_pages, read_scan
from inksplit.imaging.scan import Scan
from inksplit.storage import is_file


@dataclass(frozen=True)
class Opened:
    case: Case
    page: Id
    sources: Sources  # which has read that page
    from_case: bool = False
    relocated: bool = False


def read_new_scan(path: Path, progress: Progress) -> tuple[Evidence, Scan]:
    """The file, and its first page that can be read."""
    _, scan = first_readable(range(count_pages(path)), lambda n: read_scan(path, n + 1, progress, grey=True))
    return evidence_at(path, scan.sha256), scan


def _open_scan(path: Path, progress: Progress) -> Opened:
    evidence, scan = read_new_scan(path, progress)
    return Opened(edits.new_case(evidence, scan.pages), scan.page, Sources(scan))


def _open_case(case: Case, progress: Progress) -> Opened:
    case = at_todays_size(case)
    sources, worked_first = Sources(), sorted(case.pages, key=lambda page: not case.analyses_on(page))
    for analysis in case.analyses:
        kind_of(analysis.kind)  # refuses a kind that this release lacks
    page, _ = first_readable(worked_first, lambda page: read_with_marks(case, sources, page, progress))
    return Opened(case, page, sources, from_case=True)


def open_file(parent: QWidget, path: Path) -> Opened | None:
    def load(progress: Progress) -> Opened | tuple[Case, list[Evidence]]:
        if not is_case(path):
            return _open_scan(path, progress)
        case = load_case(path)
        return case, [item for item in case.evidence if not is_at_hand(item) and not is_file(Path(item.path))]

    loaded = run_task(parent, f"Opening {path.name}", load)
    if not isinstance(loaded, tuple):
        return loaded
    moved: dict[Evidence, Evidence] = {}
    for item in loaded[1]:
        wanted = (
            dialogs.ask(parent, f"The file {item.name} is not where it was.", "Locate…", "Skip") != "Skip"
        )
        if wanted and (found := dialogs.choose_file(parent, f"Locate {item.name}", "All files (*)")):
            moved[item] = replace(item, path=str(found.resolve()))
    case = edits.with_files(loaded[0], lambda file: moved.get(file, file))
    opened = run_task(parent, f"Opening {path.name}", lambda progress: _open_case(case, progress))
    return opened and replace(opened, relocated=bool(moved))
