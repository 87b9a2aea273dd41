"""How the page is shown. None of it changes a result, or is saved in the case."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, Signal

from inksplit.basics import Box, Size
from inksplit.case.bench import Orientation, Point
from inksplit.case.evidence import Id
from inksplit.gui.kind_view import Draw
from inksplit.gui.state.session import Session
from inksplit.gui.state.viewport import CLOSEST, Viewport, fitted, next_zoom

ARRANGEMENTS = ("original", "result", "side", "wipe")


@dataclass(frozen=True, eq=False)
class StandIn:
    """Another picture of the page, such as one of its captures, shown in the original's place."""

    caption: str
    draw: Draw


@dataclass(frozen=True)
class Look:
    """How the original is drawn."""

    opacity: float = 0.7
    marks: bool = True
    counted: bool = True  # tell the pixels that count as ink from the rest of the paint
    uncorrected: bool = False
    outside: bool = False
    stand_in: StandIn | None = None


class Display(QObject):
    changed = Signal()
    moved = Signal()
    hovered = Signal(object)  # the pixel under the cursor, or None
    panel_wanted = Signal(str)  # by its title

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.session = session
        self.look = Look()
        self.flags: frozenset[str] = frozenset()  # the result's overlays that are on, by their kind's names
        self.arrangement = "side"
        self.blinking = False
        self.wipe = 0.5
        self.beside: tuple[Id, Id | None] | None = (
            None  # a second page, and an analysis of it or its original
        )
        self.viewport = Viewport()
        self.page_size: Size = (1, 1)
        self._pane: Size = (1, 1)
        self._fitting = True
        self._page: object = None
        self._recorded: object = None
        session.changed.connect(self._follow)
        session.opened.connect(lambda: self.set(beside=None))

    def _follow(self) -> None:
        session = self.session
        page = session.is_open and (session.page.evidence.sha256, session.page.number)
        recorded = page, session.page.orientation if page else Orientation()
        if recorded != self._recorded:
            self._recorded = recorded
            self.turn_to(recorded[1])
        if page != self._page:
            self._page, self.page_size = page, session.scan.size if page else (1, 1)
            self.restyle(stand_in=None)
            self.fit()

    @property
    def _middle(self) -> Point:
        return self._pane[0] / 2, self._pane[1] / 2

    @property
    def orientation(self) -> Orientation:
        """The page's own; or, in a case that is read-only, one that lasts while the page is on screen."""
        return self.viewport.orientation

    def turn_to(self, orientation: Orientation) -> None:
        self.viewport = self.viewport.about(self._middle, self.viewport.scale, orientation)
        self.frame(self._pane)
        self.changed.emit()

    def fitted(self, pane: Size) -> Viewport:
        return fitted(pane, self.page_size, self.viewport.orientation)

    def set(self, **values: Any) -> None:
        for name, value in values.items():
            setattr(self, name, value)
        self.changed.emit()

    def restyle(self, **changes: Any) -> None:
        self.set(look=replace(self.look, **changes))

    def toggle(self, flag: str) -> None:
        self.set(flags=self.flags ^ {flag})

    def frame(self, pane: Size) -> None:
        """The canvas's panes have this size now, in device pixels."""
        (width, height), self._pane = self._pane, pane
        centred = self.viewport.panned(((pane[0] - width) / 2, (pane[1] - height) / 2))
        self.fit() if self._fitting else self.move_to(centred)

    def move_to(self, viewport: Viewport, fitting: bool = False) -> None:
        self.viewport, self._fitting = viewport.kept_in(self._pane, self.page_size), fitting
        self.moved.emit()

    def fit(self) -> None:
        self.move_to(self.fitted(self._pane), fitting=True)

    def zoom(self, scale: float, about: Point | None = None) -> None:
        least = min(self.fitted(self._pane).scale / 2, 1)
        self.move_to(
            self.viewport.about(
                about or self._middle, float(np.clip(scale, least, CLOSEST)), self.viewport.orientation
            )
        )

    def zoom_step(self, direction: int) -> None:
        self.zoom(next_zoom(self.viewport.scale, direction))

    def visible(self) -> Box:
        return self.viewport.visible(self._pane, self.page_size)
