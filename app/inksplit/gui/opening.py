"""Reading a scan or a case for the window, asking for evidence that has gone missing."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from PySide6.QtWidgets import QWidget

from inksplit.basics import Progress, Refusal
from inksplit.case.case import Case, Evidence
from inksplit.case.edits import with_evidence_at
from inksplit.case.evidence import is_at_hand, pages_of, read_page
from inksplit.case.file import is_case, load_case
from inksplit.gui import dialogs
from inksplit.gui.worker import run_task
from inksplit.imaging.read import count_pages, read_scan
from inksplit.imaging.scan import Scan


@dataclass(frozen=True)
class Opened:
    case: Case
    page: int
    scan: Scan
    from_case: bool = False
    relocated: bool = False


def _first_readable(indices: Iterable[int], read: Callable[[int], Scan]) -> tuple[int, Scan]:
    """A grey cover sheet does not keep the examiner from the pages behind it."""
    refusals = []
    for index in indices:
        try:
            return index, read(index)
        except Refusal as refusal:
            refusals.append(refusal)
    raise refusals[0]


def read_first(case: Case, indices: Iterable[int], progress: Progress) -> Opened:
    return Opened(case, *_first_readable(indices, lambda index: read_page(case.pages[index], progress)))


def read_new_scan(path: Path, progress: Progress) -> Opened:
    index, scan = _first_readable(range(count_pages(path)), lambda n: read_scan(path, n + 1, progress))
    return Opened(Case(pages_of(path, scan.sha256, scan.pages)), index, scan)


def open_file(parent: QWidget, path: Path) -> Opened | None:
    def load(progress: Progress) -> Opened | tuple[Case, list[Evidence]]:
        if not is_case(path):
            return read_new_scan(path, progress)
        case = load_case(path)
        return case, [item for item in case.evidence if not is_at_hand(item) and not Path(item.path).exists()]

    loaded = run_task(parent, f"Opening {path.name}", load)
    if not isinstance(loaded, tuple):
        return loaded
    case, missing = loaded
    for item in missing:
        wanted = (
            dialogs.ask(parent, f"The scan {item.name} is not where it was.", "Locate…", "Skip") != "Skip"
        )
        if wanted and (found := dialogs.choose_file(parent, f"Locate {item.name}", "All files (*)")):
            case = with_evidence_at(case, item, str(found.resolve()))
    painted_first = sorted(
        range(len(case.pages)), key=lambda n: not any(a.begun for a in case.pages[n].analyses)
    )
    opened = run_task(
        parent, f"Opening {path.name}", lambda progress: read_first(case, painted_first, progress)
    )
    return opened and replace(opened, from_case=True, relocated=case is not loaded[0])
