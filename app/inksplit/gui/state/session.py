"""The open case, the examiner's place in it, and what can be undone."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from inksplit.case import edits, review
from inksplit.case.case import Case, next_id
from inksplit.case.evidence import Id
from inksplit.case.history import Entry
from inksplit.case.page import Item, Page
from inksplit.case.undo import Moment, Place, Undo, restored
from inksplit.case.work import Analysis, Ink, Work
from inksplit.engine.kind import Brush, Kind, kind_of, new_analysis, with_settings
from inksplit.engine.painting import inks_in_use
from inksplit.engine.sources import Sources
from inksplit.imaging.marks import Mask, rasterise
from inksplit.imaging.scan import Scan

READ_ONLY = (
    "This case was handed over, so it is read-only; comment, work on a copy, or reopen it for editing."
)


class Session(QObject):
    """Everything but `is_open` needs a case to have been opened."""

    changed = Signal()
    opened = Signal()
    refused = Signal(str)  # an edit was turned away, for this reason

    case: Case
    place: Place
    scan: Scan  # of the place's page
    sources: Sources

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.is_open = False
        self.path: Path | None = None
        self.undo = Undo()
        self.as_saved: Case | None = None  # or as it was opened
        self._never_saved = False  # as it was opened, it was in no file
        self._only_for_looking = ""  # why, if nothing may be edited in this session
        self._gesture: object = None
        self._edited_at: Place | None = None
        self._last_open: dict[Id, Place] = {}  # on each page

    @property
    def page(self) -> Page:
        return self.case.pages[self.place.page]

    @property
    def item(self) -> Item:
        return self.case.item_of(self.place.page)

    @property
    def analysis(self) -> Analysis:
        """A page with none shows a blank one, which joins the case at its first edit."""
        return self.case.analysis(self.place.analysis) or replace(
            new_analysis(self.case, self.place.page, kind_of("separate")), id=self.place.analysis
        )

    @property
    def kind(self) -> Kind:
        return kind_of(self.analysis.kind)

    @property
    def work(self) -> Work:
        return self.case.work(self.analysis)

    @property
    def painted(self) -> list[tuple[Ink, Brush, Mask]]:
        """The inks in use here that have paint on this page."""
        inks = inks_in_use(self.case, self.analysis, self.place.step)
        masks = (rasterise(ink.on(self.place.page), self.scan.size) for ink, _ in inks)
        return [(ink, brush, mask) for (ink, brush), mask in zip(inks, masks) if mask]

    @property
    def painted_roles(self) -> frozenset[str]:
        return frozenset(brush.role for _, brush, _ in self.painted)

    @property
    def next_brush(self) -> Brush | None:
        """The first that is needed, and has painted nothing yet."""
        painted = self.painted_roles
        return next((each for each in self.kind.brushes if each.needed and each.role not in painted), None)

    @property
    def unsaved(self) -> bool:
        return self.is_open and (self._never_saved or self.case != self.as_saved)

    @property
    def locked(self) -> str:
        """Why the open analysis may not be edited, if it may not."""
        handed_over = self.is_open and review.is_read_only(self.case, self.analysis)
        return self._only_for_looking or READ_ONLY * handed_over

    def place_on(self, page: Id, case: Case | None = None) -> Place:
        """Where the examiner last was on a page; or its first analysis, or a new one."""
        case = case or self.case
        here = case.analyses_on(page)
        if (last := self._last_open.get(page)) and any(each.id == last.analysis for each in here):
            return last
        return Place(page, here[0].id if here else next_id(case.analyses))

    def open(
        self,
        case: Case,
        page: Id,
        sources: Sources,
        path: Path | None,
        unsaved: bool = False,
        locked: str = "",
    ) -> None:
        """`sources` has read the page already."""
        self.case, self.sources, self.path, self.as_saved = case, sources, path, case
        self.undo, self.is_open, self._never_saved, self._last_open = Undo(), True, unsaved, {}
        self._only_for_looking = locked
        self.go(self.place_on(page), sources.plain(case.pages[page]).scan)
        self.opened.emit()

    def close(self) -> None:
        if self.is_open:
            del self.case, self.scan, self.sources
        self.is_open, self.path, self.as_saved, self.undo = False, None, None, Undo()
        self.changed.emit()

    def go(self, place: Place, scan: Scan | None = None) -> None:
        """A place on another page comes with that page's scan."""
        self.place = self._last_open[place.page] = place
        self.scan, self._gesture = scan or self.scan, None
        self.changed.emit()

    def _may_become(self, case: Case) -> bool:
        if not (allowed := not self._only_for_looking and review.may_become(self.case, case)):
            self.refused.emit(self._only_for_looking or READ_ONLY)
            self.changed.emit()  # so that a control which was moved goes back
        return allowed

    def amend(self, case: Case) -> None:
        """A change that is not an edit, and is allowed in a locked case: its history, records or paths."""
        self.case = case
        self.changed.emit()

    def log(self, *entries: Entry) -> None:
        self.amend(edits.with_entries(self.case, *entries))

    def write(self, case: Case) -> None:
        """Typed words, which Undo leaves."""
        if self._may_become(case):
            self.amend(case)

    def saved(self, before: Case, case: Case, path: Path) -> None:
        """`before` became `case`. Saving holds the window, so only a job's history can have come since."""
        since = self.case.history[len(before.history) :]
        self.path, self.as_saved, self._never_saved = path, case, False
        self.amend(edits.with_entries(case, *since))

    def edit(self, case: Case, gesture: object = None, scan: Scan | None = None, **place: int) -> None:
        """Successive edits with the same `gesture`, such as one drag, are undone as one.

        `place` names the parts of the place that move with the edit; another page comes with its `scan`.
        """
        if case == self.case or not self._may_become(case):
            return
        if gesture is None or gesture != self._gesture:
            self.undo = self.undo.after_edit(Moment(self.case, self.place))
        self.case = edits.without_stale_records(self.case, case)
        self.place = self._edited_at = replace(self.place, **place)
        self._last_open[self.place.page], self.scan, self._gesture = self.place, scan or self.scan, gesture
        self.changed.emit()

    def change(self, gesture: object = None, **changes: Any) -> None:
        """Of the analysis's own fields."""
        self.edit(edits.with_changes(self.case, self.analysis, **changes), gesture)

    def adjust(self, gesture: object = None, **settings: Any) -> None:
        """Of its kind's settings."""
        self.edit(edits.with_analysis(self.case, with_settings(self.analysis, **settings)), gesture)

    def change_page(self, gesture: object = None, **changes: Any) -> None:
        self.edit(edits.with_page(self.case, replace(self.page, **changes)), gesture)

    def step(self, back: bool, scan: Scan) -> None:
        """Undo or redo. `scan` is of the page at which the nearest such moment was."""
        then, now = (self.undo.done if back else self.undo.undone)[-1], self.case
        if self._may_become(case := restored(then.case, now)):
            leaving = Moment(now, self._edited_at or self.place)
            self.undo = self.undo.back(leaving) if back else self.undo.forward(leaving)
            self.case, self._edited_at = case, then.place
            self.go(then.place, scan)
