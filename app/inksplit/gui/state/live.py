"""Keeps the pictures and plots following the session, without ever making it wait."""

from dataclasses import dataclass, replace

from PySide6.QtCore import QObject, Signal

from inksplit.basics import Progress, Refusal
from inksplit.case.page import Page
from inksplit.case.work import Analysis
from inksplit.colour.table import Table, lattice
from inksplit.engine.glance import Glance, take_glance
from inksplit.engine.screen import Viewer, viewer
from inksplit.engine.sources import Source, Sources
from inksplit.gui.kind_view import Preview, Question, view_of
from inksplit.gui.state.display import Display
from inksplit.gui.state.session import Session
from inksplit.gui.tasks.worker import Latest


@dataclass(frozen=True, eq=False)
class Prepared:
    """A page that is ready to be drawn at any zoom."""

    source: Source
    uncorrected: Viewer
    corrected: Viewer
    outside: Table | None  # above 1 beyond the calibration chart's colours


def prepare(page: Page, analysis: Analysis, sources: Sources, progress: Progress) -> Prepared | str:
    """Or else why it cannot be."""
    try:
        source = sources.plain(page, progress)
        if source.channels == 3 or analysis.bands.captures:  # a grey page alone can still be looked at
            source = sources.of(page, analysis, progress)
    except Refusal as refusal:
        return str(refusal)
    profile = source.profile
    _ = (
        source.original.levels,
        source.page.levels,
        source.warnings,
    )  # made here, so that no frame waits for them
    outside = Table.of(profile.outside(lattice())[:, None]) if profile else None
    return Prepared(source, viewer(source.scan.icc), viewer(source.scan.icc, profile), outside)


class Live(QObject):
    changed = Signal()

    def __init__(self, session: Session, display: Display) -> None:
        super().__init__(session)
        self.session, self.display = session, display
        self.prepared: Prepared | None = None
        self.glance: Glance | None = None
        self.preview = Preview()
        self._lanes = self._pages, self._glances, self._previews = Latest(self), Latest(self), Latest(self)
        self._preparing: object = None  # what the page is being prepared for, or has been
        self._ready = False
        self._page: object = None
        self._topic: object = None
        self._painted: frozenset[str] = frozenset()
        self._glanced_at: object = None
        self._asked: object = None
        session.changed.connect(self._follow)
        display.changed.connect(self._follow)

    @property
    def busy(self) -> bool:
        return any(lane.busy for lane in self._lanes)

    @property
    def ready(self) -> Prepared | None:
        """The prepared page, once it is the one that the analysis asks for."""
        return self.prepared if self._ready else None

    def _withdraw(self) -> None:
        self._glances.drop()
        self._previews.drop()
        self.glance, self.preview, self._glanced_at, self._asked = None, Preview(), None, None

    def _follow(self) -> None:
        session = self.session
        on_screen = session.is_open and (session.sources, session.page.evidence.sha256, session.page.number)
        if on_screen != self._page:
            self._page, self.prepared = on_screen, None
        if not session.is_open:
            self._pages.drop()
            self._topic = self._preparing = None
            self._withdraw()
        else:
            analysis, page, sources, painted = (
                session.analysis,
                session.page,
                session.sources,
                session.painted_roles,
            )
            captures = [each.basis for each in page.captures]
            wanted = on_screen, analysis.cleaning, analysis.profile, analysis.bands, captures
            # An answer to an older question may stay up for a moment, but never to a different one.
            topic = wanted, session.place, analysis.kind
            if topic != self._topic or not self._painted <= painted:
                self._withdraw()
            self._topic, self._painted = topic, painted
            if wanted != self._preparing:
                self._preparing, self._ready = wanted, False
                self._pages.drop()
                self._pages.submit(
                    lambda progress: prepare(page, analysis, sources, progress), self._prepared
                )
            elif self.ready:
                self._ask(self.ready.source)
        self.changed.emit()

    def _ask(self, source: Source) -> None:
        session, sources, step = self.session, self.session.sources, self.session.place.step
        work = session.work
        marks = [(ink.id, ink.paint) for ink in work.inks], work.analysis.uses, work.analysis.settings
        if marks != self._glanced_at:
            self._glanced_at = marks
            here = session.case.work(replace(work.analysis, pages=(session.page.id,)))
            if len(source.bands) > 1:
                self._glances.submit(lambda _: take_glance(here, source, step), self._glanced)
        if (asked := (work.basis, [ink.name for ink in work.inks], self.display.flags)) != self._asked:
            self._asked, question = asked, Question(work, session.page, self.display.flags)
            view = view_of(work.analysis.kind)
            self._previews.submit(lambda progress: view.preview(question, sources, progress), self._previewed)

    def _prepared(self, prepared: Prepared | str) -> None:
        if isinstance(prepared, str):
            self.preview = Preview(refusal=prepared)
        else:
            self.prepared, self._ready = prepared, True
        self._follow()

    def _glanced(self, glance: Glance) -> None:
        self.glance = glance
        self.changed.emit()

    def _previewed(self, preview: Preview) -> None:
        self.preview = preview
        self.changed.emit()
