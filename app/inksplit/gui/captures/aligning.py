"""Checking a capture's alignment by eye, and placing or correcting points by hand."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QRadioButton,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from inksplit.basics import Progress, Refusal
from inksplit.case.capture import Capture
from inksplit.engine.bands import Picture, layer_of
from inksplit.engine.capture_views import draw_capture, draw_scan
from inksplit.engine.captures import alignment_in_words
from inksplit.engine.sources import Source
from inksplit.gui.captures.details import push_button
from inksplit.gui.captures.panes import CheckPane, Pane, Place, PointsPane
from inksplit.gui.tasks.worker import Latest
from inksplit.gui.widgets import PROBLEM, described, row, text
from inksplit.methods.alignment.align import Mismatch, align, checked, refined
from inksplit.methods.alignment.by_hand import anchors, through_points
from inksplit.methods.alignment.transform import Alignment, Pair

MODES = {
    "chequerboard": "The scan and the capture in alternate squares",
    "blink": "The scan and the capture in turn",
    "wipe": "The scan to the left of the cursor, and the capture to its right",
}
CHECKING = "A stroke that breaks or jumps shows an error. The wheel zooms, and a drag pans."
PLACING = (
    "Click a place on the scan, then the same place on the capture. Two points fix turn and scale, three a "
    "flip, four perspective, and more a curl. Drag a point to correct it; a right click removes it."
)


class AlignmentDialog(QDialog):
    """Once it is accepted, `alignment` is the examiner's choice."""

    def __init__(self, parent: QWidget, source: Source, capture: Capture, picture: Picture) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"Alignment of {capture.name}")
        self.resize(min(1100, parent.width()), min(700, parent.height()))
        self.source, self.capture, self.picture = source, capture, picture
        self._levels = source.original.levels, picture.pyramid.levels
        self.lane = Latest(self)
        self.check = CheckPane(source.original, [draw_scan(source)])
        as_taken = draw_capture(layer_of(replace(capture, alignment=Alignment()), picture), stretched=True)
        self.panes = PointsPane(source.original, draw_scan(source)), PointsPane(picture.pyramid, as_taken)
        for side, (pane, name) in enumerate(zip(self.panes, ("The scan", "The capture"))):
            pane.setAccessibleName(name)
            pane.placed.connect(partial(self._place, side))
            pane.moved.connect(lambda *_: self._fit())
            pane.removed.connect(self._remove)

        self.modes = {
            mode: described(QRadioButton(mode.capitalize()), mode, tip) for mode, tip in MODES.items()
        }
        for mode, radio in self.modes.items():
            radio.setChecked(mode == self.check.mode)
            radio.clicked.connect(partial(self._show_as, mode))
        self.tabs, self.words = QTabWidget(), text()
        self.tabs.addTab(_page([*self.modes.values(), text(CHECKING, quiet=True)], [self.check]), "Check")
        self.tabs.addTab(_page([text(PLACING, quiet=True)], list(self.panes)), "Place points")
        self.tabs.setCurrentIndex(0 if capture.alignment else 1)

        box = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
        box.accepted.connect(self.accept)
        box.rejected.connect(self.reject)
        self.ok = box.button(QDialogButtonBox.StandardButton.Ok)
        self.automatic = push_button("Align automatically", "Start again, without the points", self._align)
        self.improve = push_button(
            "Improve on the points", "Match the marks, starting from them", self._improve
        )
        self.clear = push_button("Clear points", "Take every point away", self._clear)
        column = QVBoxLayout(self)
        column.addWidget(self.tabs, 1)
        column.addWidget(self.words)
        column.addLayout(row(self.automatic, self.improve, self.clear, box))
        self.alignment: Alignment | None = None
        self._adopt(capture.alignment)

    def done(self, result: int) -> None:
        for lane in self.findChildren(Latest):
            lane.stop()
        super().done(result)

    def _show_as(self, mode: str) -> None:
        self.check.mode = mode
        self.check.update()

    @property
    def pairs(self) -> list[Pair]:
        return [
            (*here, *there) for here, there in zip(*(pane.points for pane in self.panes)) if here and there
        ]

    def _show_points(self, pairs: tuple[Pair, ...]) -> None:
        self.panes[0].points, self.panes[1].points = [p[:2] for p in pairs], [p[2:] for p in pairs]

    def _place(self, side: int, place: Place) -> None:
        """A point waits for its partner, and a further click on its own side moves it."""
        ours, theirs = self.panes[side].points, self.panes[1 - side].points
        if not ours or (ours[-1] and theirs[-1]):
            ours.append(None)
            theirs.append(None)
        ours[-1] = place
        self.panes[side].update()
        if theirs[-1]:
            self._fit()
        else:
            self._say(f"Now click the same place on the {('capture', 'scan')[side]}.")

    def _remove(self, index: int) -> None:
        for pane in self.panes:
            del pane.points[index]
        self._fit()

    def _clear(self) -> None:
        self._show_points(())
        self._fit()

    def _fit(self) -> None:
        pairs, size = self.pairs, self.source.size
        self.alignment = None
        self._work(lambda _: checked(*self._levels, through_points(pairs, size)), keep_points=True)

    def _align(self) -> None:
        self._work(lambda progress: align(*self._levels, None, progress))

    def _improve(self) -> None:
        if start := self.alignment:
            self._work(lambda _: refined(*self._levels, start), keep_points=True)

    def _work(self, job: Callable[[Progress], Alignment], keep_points: bool = False) -> None:
        def attempt(progress: Progress) -> Alignment | str:
            try:
                return job(progress)
            except Mismatch as mismatch:
                return f"{self.capture.name} {mismatch}."
            except Refusal as refusal:
                return str(refusal)

        def deliver(found: Alignment | str) -> None:
            self._adopt(
                self.alignment if isinstance(found, str) else found, keep_points or isinstance(found, str)
            )
            if isinstance(found, str):
                self._say(found, problem=True)

        self._say("Working…")
        self.ok.setEnabled(False)
        self.lane.drop()
        self.lane.submit(attempt, deliver)

    def _adopt(self, alignment: Alignment | None, keep_points: bool = False) -> None:
        self.alignment, draws = alignment, [draw_scan(self.source)]
        if alignment:
            draws.append(
                draw_capture(
                    layer_of(replace(self.capture, alignment=alignment), self.picture), stretched=True
                )
            )
            if not keep_points:
                self._show_points(
                    alignment.points or anchors(alignment, self.source.size, self.picture.scan.size)
                )
        self.check.draws = draws
        self.check.redraw()
        for pane in self.panes:
            pane.update()
        self.ok.setEnabled(bool(alignment))
        self.improve.setEnabled(bool(alignment and alignment.method == "by hand"))
        self._say(alignment_in_words(alignment))

    def _say(self, words: str, problem: bool = False) -> None:
        self.words.setText(words)
        self.words.setStyleSheet(PROBLEM if problem else "padding: 3px 8px;")


def _page(heading: list[QWidget], panes: list[Pane]) -> QWidget:
    page, top = QWidget(), row(*heading)
    top.setStretch(len(heading) - 1, 1)
    column = QVBoxLayout(page)
    column.addLayout(top)
    column.addLayout(row(*panes), 1)
    return page
