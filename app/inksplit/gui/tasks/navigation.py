"""Moving about a case. Another page is read, and its marks drawn, away from the window's thread."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from PySide6.QtWidgets import QWidget

from inksplit.basics import Progress, Refusal
from inksplit.case.case import Case
from inksplit.case.evidence import Id
from inksplit.case.undo import Place
from inksplit.engine.sources import Sources
from inksplit.gui.state.session import Session
from inksplit.gui.tasks.worker import run_task
from inksplit.imaging.marks import rasterise
from inksplit.imaging.scan import Scan

T = TypeVar("T")
QUICK = 100  # strokes; more take longer than a frame to draw


def first_readable(choices: Iterable[int], read: Callable[[int], T]) -> tuple[int, T]:
    """A page that cannot be read does not keep the examiner from those behind it."""
    refusals = []
    for choice in choices:
        try:
            return choice, read(choice)
        except Refusal as refusal:
            refusals.append(refusal)
    raise refusals[0]


def read_with_marks(case: Case, sources: Sources, page: Id, progress: Progress) -> Scan:
    scan = sources.plain(case.pages[page], progress).scan
    for ink in case.inks:
        rasterise(ink.on(page), scan.size)
    return scan


def scan_for(parent: QWidget, session: Session, case: Case, page: Id) -> Scan | None:
    """Of a page of the session's case, or of another state of it. None if it was refused or cancelled."""
    wanted, sources = case.pages[page], session.sources
    on_screen = (wanted.evidence.sha256, wanted.number) == (session.page.evidence.sha256, session.page.number)
    if on_screen and sum(len(ink.on(page)) for ink in case.inks) <= QUICK:
        return session.scan
    return run_task(parent, f"Opening {wanted.title}", lambda p: read_with_marks(case, sources, page, p))


def _place_on(session: Session, page: Id) -> Place:
    """An analysis that spans pages stays open, to be painted there."""
    return Place(page, session.place.analysis) if session.kind.spans_pages else session.place_on(page)


def go_to(parent: QWidget, session: Session, page: Id, analysis: Id | None = None) -> None:
    if scan := scan_for(parent, session, session.case, page):
        session.go(Place(page, analysis) if analysis else _place_on(session, page), scan)
    else:
        session.go(session.place)  # so that whatever was clicked goes back


def turn(parent: QWidget, session: Session, direction: int) -> None:
    """To the next page that can be examined, forwards or backwards."""
    case, sources, ids = session.case, session.sources, list(session.case.pages)[::direction]
    beyond = ids[ids.index(session.place.page) + 1 :]

    def read(progress: Progress) -> tuple[Id, Scan]:
        return first_readable(beyond, lambda page: read_with_marks(case, sources, page, progress))

    if found := run_task(parent, "Turning the page", read):
        session.go(_place_on(session, found[0]), found[1])


def step(parent: QWidget, session: Session, back: bool) -> None:
    """Undo or redo, going to the page that it concerns."""
    moment = (session.undo.done if back else session.undo.undone)[-1]
    if scan := scan_for(parent, session, moment.case, moment.place.page):
        session.step(back, scan)
