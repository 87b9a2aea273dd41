"""A page's captures: which is shown, which are used, how each lies, and the inks' spectra."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QListWidget,
    QListWidgetItem,
    QSlider,
    QVBoxLayout,
    QWidget,
)

from inksplit.basics import Progress, Refusal
from inksplit.case import capture_edits
from inksplit.case.capture import Capture
from inksplit.engine.capture_views import draw_capture, draw_three
from inksplit.gui.captures.details import CaptureDetails, push_button
from inksplit.gui.captures.spectra import SpectraPlot
from inksplit.gui.commands.captures import is_stack
from inksplit.gui.desk import Desk
from inksplit.gui.parts import Panel
from inksplit.gui.state.display import StandIn
from inksplit.gui.tasks.captures import PANEL
from inksplit.gui.tasks.worker import Latest
from inksplit.gui.widgets import Choice, button, described, form, plain_tip, row, text

INVITATION = (
    "Inks that are alike in colour often differ in infrared or ultraviolet. Add such pictures of this page, "
    "or drop them on the window. They are aligned to the scan, and the same strokes then work on them too."
)
DIM = 0.7  # of white: a capture that stays under it is shown brighter
CHECKED, UNCHECKED = Qt.CheckState.Checked, Qt.CheckState.Unchecked


class BandsPanel(QWidget):
    """Row 0 of the list, and of the slider, is the scan."""

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.desk, self.session, self.lane = desk, desk.session, Latest(self)
        self._listed: object = None
        self._page: object = None
        self._ids: list[int] = []
        self._wanted: object = None
        self.invitation, self.body, self.bands = text(INVITATION, quiet=True), QWidget(), QWidget()
        self.own_pages = button(desk.actions["own-captures"])
        self.list = described(
            QListWidget(), "Captures", "Click one to see it. Tick those that this analysis uses"
        )
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.itemChanged.connect(self._ticked)
        self.slider = described(QSlider(Qt.Orientation.Horizontal), "Band", "Step through the bands")
        self.slider.setPageStep(1)
        self.slider.valueChanged.connect(self._stepped)
        self.list.currentRowChanged.connect(self.slider.setValue)
        self.all = push_button("Use all", "Tick every aligned capture, or none", self._use_all)
        self.details, self.plot = CaptureDetails(desk), SpectraPlot(desk)
        self.false_colour = described(
            QCheckBox("Show three bands as false colour"),
            "False colour",
            "The SVM and the histograms use these three too",
        )
        self.false_colour.toggled.connect(self._follow)
        self.three = [
            Choice(f"Shown as {colour}", f"The band that is shown as {colour}", partial(self._pick, index))
            for index, colour in enumerate(("red", "green", "blue"))
        ]
        rows = form(self.bands)
        for part in (self.false_colour, row(*self.three), self.plot, self.plot.legend):
            rows.addRow(part)
        rows = form(self.body)
        for piece in (self.list, row(self.slider, self.all), self.details, self.bands):
            rows.addRow(piece)
        column = QVBoxLayout(self)
        column.addLayout(row(*(button(desk.actions[name]) for name in ("add-captures", "add-bands"))))
        for widget in (self.invitation, self.own_pages, self.body):
            column.addWidget(widget)
        column.addStretch()
        desk.live.changed.connect(self._follow)

    def _stepped(self) -> None:
        self.false_colour.setChecked(False)
        self._follow()

    def _use(self, ids: set[int]) -> None:
        session = self.session
        elsewhere = set(session.analysis.bands.captures) - set(self._ids)
        self._listed = None  # so that a tick goes back if the edit is turned away
        session.edit(capture_edits.using(session.case, session.analysis, ids | elsewhere))

    def _ticked(self) -> None:
        self._use(
            {id_ for row_, id_ in enumerate(self._ids, 1) if self.list.item(row_).checkState() == CHECKED}
        )

    def _aligned(self) -> set[int]:
        return {each.id for each in self.session.page.captures if each.alignment}

    def _use_all(self) -> None:
        self._use(set() if self._aligned() <= set(self.session.analysis.bands.captures) else self._aligned())

    def _pick(self, index: int, place: int) -> None:
        """A band that is shown in another colour already changes places with this one."""
        if ready := self.desk.live.ready:
            old = ready.source.three_places
            three = [old[index] if each == place else each for each in old]
            three[index] = place
            self.session.change(bands=replace(self.session.analysis.bands, three=tuple(three)))
            self.false_colour.setChecked(True)

    def _follow(self) -> None:
        session = self.session
        captures = session.page.captures if session.is_open else ()
        self._list(captures)
        self.invitation.setVisible(not captures)
        self.own_pages.setVisible(not captures and session.is_open and bool(is_stack(self.desk)))
        self.body.setVisible(bool(captures))
        capture = captures[self.slider.value() - 1] if self.slider.value() else None
        self.details.show_capture(capture)
        ready = self.desk.live.ready if captures else None
        self.bands.setVisible(bool(captures and session.analysis.bands.captures))
        if ready and ready.source.stack:
            for choice, place in zip(self.three, ready.source.three_places):
                choice.offer(dict(enumerate(band.name for band in ready.source.bands)), place)
        self._show(capture)

    def _list(self, captures: tuple[Capture, ...]) -> None:
        """A capture that has just been added is the one to be shown."""
        session = self.session
        page, used = (
            ((session.sources, session.place.page), session.analysis.bands.captures)
            if session.is_open
            else (None, ())
        )
        ids, current = [each.id for each in captures], self.slider.value() * (page == self._page)
        if page == self._page and len(ids) > len(self._ids):
            current = 1 + next(index for index, id_ in enumerate(ids) if id_ not in self._ids)
        with QSignalBlocker(self.list), QSignalBlocker(self.slider):
            if (captures, used) != self._listed:
                self._fill(captures, used)
            self._listed, self._page, self._ids = (captures, used), page, ids
            self.slider.setRange(0, len(captures))
            self.slider.setValue(current)
            self.list.setCurrentRow(self.slider.value())

    def _fill(self, captures: tuple[Capture, ...], used: tuple[int, ...]) -> None:
        while self.list.count() > len(captures) + 1:
            self.list.takeItem(self.list.count() - 1)
        while self.list.count() < len(captures) + 1:
            QListWidgetItem("Scan", self.list)
        for row_, capture in enumerate(captures, 1):
            item, glowing = self.list.item(row_), capture.kind == "luminescence"
            item.setText(
                capture.name + (", luminescence" * glowing if capture.alignment else ", not aligned")
            )
            item.setToolTip(plain_tip(item.text()))
            state = CHECKED if capture.id in used else UNCHECKED
            item.setData(Qt.ItemDataRole.CheckStateRole, state if capture.alignment else None)
        self.list.setFixedHeight(
            min(self.list.count(), 5) * self.list.sizeHintForRow(self.list.count() - 1) + 8
        )
        if captures:
            self.all.setText("Use none" if self._aligned() <= set(used) else "Use all")

    def _show(self, capture: Capture | None) -> None:
        """Put the chosen picture in the original's place, once a worker has read it."""
        ready, session = self.desk.live.ready, self.session
        mixing = self.false_colour.isChecked() and self.bands.isVisibleTo(self)
        if mixing and not ready:
            return
        source = ready.source if ready and mixing else None
        wanted = source or (capture if capture and capture.alignment else None)
        if wanted == self._wanted:
            return
        self._wanted = wanted
        if not wanted:
            self.lane.drop()
            self.desk.display.restyle(stand_in=None)
            return
        page, sources = session.page, session.sources

        def read(progress: Progress) -> StandIn | str:
            if source:
                names = ", ".join(band.name for band in source.three.bands)
                return StandIn(f"False colour: {names}", draw_three(source))
            assert capture
            try:
                layer = sources.layer(page, capture, progress)
            except Refusal as refusal:
                return str(refusal)
            _ = layer.picture.pyramid.levels, layer.picture.gain  # made here, so that no frame waits for them
            dim = layer.picture.brightest < DIM
            return StandIn(f"Capture: {capture.name}{', brightened' * dim}", draw_capture(layer, dim))

        self.lane.submit(read, self._shown)

    def _shown(self, found: StandIn | str) -> None:
        self.desk.display.restyle(stand_in=None if isinstance(found, str) else found)
        if isinstance(found, str):
            self.desk.say(found)


PANELS = (Panel(PANEL, "right", 5, BandsPanel),)
