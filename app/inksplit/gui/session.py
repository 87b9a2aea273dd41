"""The open case, the examiner's place in it, and its history."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from inksplit.basics import BACKGROUND, CONTROL, DESIRED, UNDESIRED
from inksplit.case import edits
from inksplit.case.case import Analysis, Case, Page
from inksplit.case.edits import History, Place, Step
from inksplit.gui.worker import run_task
from inksplit.imaging.marks import Marks, Stroke, rasterise
from inksplit.imaging.scan import Scan

QUICK = 100  # strokes
BRUSH_NAMES = {
    BACKGROUND: "Background",
    DESIRED: "Desired ink",
    UNDESIRED: "Undesired ink",
    CONTROL: "Control",
}


class Session(QObject):
    """Everything but `is_open` needs a case to have been opened."""

    changed = Signal()
    opened = Signal()

    case: Case
    scan: Scan

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self.is_open = False
        self.path: Path | None = None
        self.place = Place()
        self.history = History()
        self._saved: Case | None = None
        self._gesture: object = None

    @property
    def page(self) -> Page:
        return self.case.pages[self.place.page]

    @property
    def analysis(self) -> Analysis:
        return self.page.analyses[self.place.analysis]

    @property
    def pass_index(self) -> int:
        return 0 if self.analysis.mode == "compare" else self.place.pass_

    @property
    def marks(self) -> Marks:
        return rasterise(self.analysis.passes[self.pass_index].strokes, self.scan.size)

    @property
    def names(self) -> dict[int, str]:
        comparing = self.is_open and self.analysis.mode == "compare"
        return BRUSH_NAMES | ({DESIRED: "Entry A", UNDESIRED: "Entry B"} if comparing else {})

    @property
    def unsaved(self) -> bool:
        return self.is_open and self.case != self._saved

    def open(self, case: Case, scan: Scan, page: int, path: Path | None, unsaved: bool = False) -> None:
        self._draw_marks(case, Place(page), scan)
        self.case, self.path, self._saved = case, path, None if unsaved else case
        self.history, self.is_open = History(), True
        self._arrive(Place(page), scan)
        self.opened.emit()

    def close(self) -> None:
        if self.is_open:
            del self.case, self.scan
        self.is_open, self.path, self._saved, self.history = False, None, None, History()
        self.changed.emit()

    def go(self, place: Place, scan: Scan | None = None) -> None:
        """A place on another page comes with that page's scan."""
        self._draw_marks(self.case, place, scan or self.scan)
        self._arrive(place, scan or self.scan)

    def _draw_marks(self, case: Case, place: Place, scan: Scan) -> None:
        """Many strokes take longer than a frame to draw, so a worker has them ready beforehand."""
        strokes = case.pages[place.page].analyses[place.analysis].passes[place.pass_].strokes
        if len(strokes) > QUICK:
            run_task(self._window, "Drawing the marks", lambda _: rasterise(strokes, scan.size))

    def _arrive(self, place: Place, scan: Scan) -> None:
        self.place, self.scan, self._gesture = place, scan, None
        self.changed.emit()

    def amend(self, case: Case) -> None:
        """A change that is not undone: notes, added pages, the export log."""
        self.case = case
        self.changed.emit()

    def saved(self, case: Case, path: Path) -> None:
        self.path, self._saved = path, case
        self.amend(replace(self.case, pages=case.pages))

    def edit_page(self, analyses: tuple[Analysis, ...], place: Place, gesture: object = None) -> None:
        """Successive edits with the same `gesture`, such as one drag, are undone as one."""
        step = Step(self.page.analyses, analyses, self.place, place)
        done = self.history.done
        if gesture is not None and gesture == self._gesture:
            step, done = replace(done[-1], after=analyses, place_after=place), done[:-1]
        self.history, self.place, self._gesture = History(done).after(step), place, gesture
        self.amend(edits.with_analyses(self.case, place.page, analyses))

    def edit(self, analysis: Analysis, gesture: object = None, pass_: int | None = None) -> None:
        if analysis != self.analysis:
            place = self.place if pass_ is None else replace(self.place, pass_=pass_)
            self.edit_page(edits.replaced(self.page.analyses, place.analysis, analysis), place, gesture)

    def change(self, gesture: object = None, **changes: Any) -> None:
        self.edit(edits.changed(self.analysis, **changes), gesture)

    def paint(self, stroke: Stroke, gesture: object = None) -> None:
        """Within one gesture, each stroke takes the place of the one before."""
        strokes = self.analysis.passes[self.pass_index].strokes
        if gesture is not None and gesture == self._gesture:
            strokes = strokes[:-1]
        self.edit(edits.with_pass(self.analysis, self.pass_index, strokes=(*strokes, stroke)), gesture)

    def _restore(self, analyses: tuple[Analysis, ...], place: Place, scan: Scan, history: History) -> None:
        self._draw_marks(edits.with_analyses(self.case, place.page, analyses), place, scan)
        self.case, self.history = edits.with_analyses(self.case, place.page, analyses), history
        self._arrive(place, scan)

    def undo(self, scan: Scan) -> None:
        """`scan` is that of the page which the last step edited."""
        step = self.history.done[-1]
        self._restore(step.before, step.place_before, scan, self.history.undo())

    def redo(self, scan: Scan) -> None:
        step = self.history.undone[-1]
        self._restore(step.after, step.place_after, scan, self.history.redo())
