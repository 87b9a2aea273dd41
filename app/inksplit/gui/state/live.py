"""Keeps the pictures and plots following the session, without ever making it wait."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Generic, TypeVar

from PySide6.QtCore import QObject, Signal

from inksplit.basics import Progress, Refusal
from inksplit.case.page import Page
from inksplit.case.work import Analysis
from inksplit.colour.table import ColourTable, lattice
from inksplit.engine.glance import Glance, take_glance
from inksplit.engine.screen import Viewer, viewer
from inksplit.engine.sources import Source, Sources
from inksplit.gui.kind_view import Preview, Question, view_of
from inksplit.gui.state.display import Display
from inksplit.gui.state.session import Session
from inksplit.gui.tasks.worker import Latest

T = TypeVar("T")
KEPT_ANSWERS = 4  # so that so many steps of Undo show at once
NO_PREVIEW = Preview()


@dataclass(frozen=True, eq=False)
class Prepared:
    """A page that is ready to be drawn at any zoom."""

    source: Source
    uncorrected: Viewer
    corrected: Viewer
    outside: ColourTable | None  # above 1 beyond the calibration chart's colours


def prepare(page: Page, analysis: Analysis, sources: Sources, progress: Progress) -> Prepared | Preview:
    """Or else the preview that says why it cannot be."""
    try:
        source = sources.plain(page, progress)
        if source.channels == 3 or analysis.bands.captures:  # a grey page alone can still be looked at
            source = sources.of(page, analysis, progress)
    except Refusal as refusal:
        return Preview(refusal=str(refusal))
    profile = source.profile
    _ = source.original.levels, source.page.levels, source.warnings  # here, so that no frame waits for them
    outside = ColourTable.of(profile.outside(lattice())[:, None]) if profile else None
    return Prepared(source, viewer(source.scan.icc), viewer(source.scan.icc, profile), outside)


class Follower(Generic[T]):
    """Keeps one answer following its question, on a lane of its own."""

    def __init__(self, parent: QObject, answered: Callable[[], None]) -> None:
        self.lane, self._answered = Latest(parent), answered
        self.answer: T | None = None
        self._asked: object = None
        self._answers: object = None  # the question that `answer` is to
        self._kept: deque[tuple[object, T]] = deque(maxlen=KEPT_ANSWERS)

    def ask(self, question: object, job: Callable[[Progress], T]) -> None:
        """`job` runs only if the question is a new one."""
        if question == self._asked:
            return
        self._asked = question
        if (known := next((answer for asked, answer in self._kept if asked == question), None)) is not None:
            self.lane.drop()
            self._answers, self.answer = question, known
        else:
            self.lane.submit(job, partial(self._receive, question))

    def _receive(self, question: object, answer: T) -> None:
        self._answers, self.answer = question, answer
        self._answered()

    def keep(self) -> None:
        """Its question may come again, as it does on Undo."""
        if self.answer is not None and all(answer is not self.answer for _, answer in self._kept):
            self._kept.append((self._answers, self.answer))

    def withdraw(self, forget: bool = False) -> None:
        self.lane.drop()
        self.answer = self._asked = self._answers = None
        if forget:
            self._kept.clear()


class Live(QObject):
    changed = Signal()

    def __init__(self, session: Session, display: Display) -> None:
        super().__init__(session)
        self.session, self.display = session, display
        self.prepared: Prepared | None = None  # it stays on show while the page is prepared another way
        self._pages = Follower[Prepared | Preview](self, self._follow)
        self._glances = Follower[Glance](self, self.changed.emit)
        self._previews = Follower[Preview](self, self.changed.emit)
        self._on_screen: object = None
        self._preparation: object = None
        self._topic: object = None
        self._painted: frozenset[str] = frozenset()
        self._undo = session.undo
        session.changed.connect(self._follow)
        display.changed.connect(self._follow)

    @property
    def busy(self) -> bool:
        return any(each.lane.busy for each in (self._pages, self._glances, self._previews))

    @property
    def ready(self) -> Prepared | None:
        """The prepared page, once it is the one that the analysis asks for."""
        return self._pages.answer if isinstance(self._pages.answer, Prepared) else None

    @property
    def glance(self) -> Glance | None:
        return self._glances.answer

    @property
    def preview(self) -> Preview:
        unprepared = self._pages.answer
        return unprepared if isinstance(unprepared, Preview) else self._previews.answer or NO_PREVIEW

    def _follow(self) -> None:
        session = self.session
        on_screen = session.is_open and (session.sources, session.page.evidence.sha256, session.page.number)
        if on_screen != self._on_screen:
            self._on_screen, self.prepared = on_screen, None
        self._prepare()
        self.prepared = self.ready or self.prepared
        if session.is_open and self.ready:
            self._ask(self.ready.source)
        self.changed.emit()

    def _prepare(self) -> None:
        session, preparation = self.session, None
        if session.is_open:
            page, analysis, captures = session.page, session.analysis, session.page.captures
            preparation = self._on_screen, analysis.cleaning, analysis.profile, analysis.bands, captures
        if preparation != self._preparation:
            self._preparation = preparation
            for follower in (self._pages, self._glances, self._previews):
                follower.withdraw(forget=True)
        if session.is_open:
            self._pages.ask(preparation, partial(prepare, page, analysis, session.sources))

    def _ask(self, source: Source) -> None:
        session, work, flags = self.session, self.session.work, self.display.flags
        # An answer to an older question may stay up for a moment, but never to a different one.
        topic, painted, undo = (session.place, work.analysis.kind), session.painted_roles, session.undo
        for follower in (self._glances, self._previews):
            if undo is not self._undo:  # an edit has begun, or been undone
                follower.keep()
            if topic != self._topic or not self._painted <= painted:
                follower.withdraw()
        self._topic, self._painted, self._undo = topic, painted, undo
        if len(source.bands) > 1:
            marks = (
                topic,
                [(ink.id, ink.paint) for ink in work.inks],
                work.analysis.uses,
                work.analysis.settings,
            )
            here = session.case.work(replace(work.analysis, pages=(session.page.id,)))
            step = session.place.step
            self._glances.ask(marks, lambda _: take_glance(here, source, step))
        asked = topic, work.basis, [(ink.name, ink.colour) for ink in work.inks], flags
        job = partial(
            view_of(work.analysis.kind).preview, Question(work, session.page, flags), session.sources
        )
        self._previews.ask(asked, job)
