"""The three pictures that the canvas can show, kept in step with the session."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from inksplit.basics import Array, Box
from inksplit.case.screen import viewer
from inksplit.drawing.overlays import hatched, painted
from inksplit.drawing.style import BLIND, OUTSIDE, UNEXPLAINED
from inksplit.gui.canvas.tiles import Tiles
from inksplit.gui.live import Live
from inksplit.gui.preview import Glance, Preview, Sheet
from inksplit.imaging.marks import TILE, Marks
from inksplit.imaging.strips import cut


@dataclass(frozen=True)
class Look:
    """How the original is shown. None of it changes a result."""

    opacity: float = 0.7
    marks: bool = True
    counted: bool = True  # tell the pixels that count as ink from the rest of the paint
    uncorrected: bool = False
    outside: bool = False


def _original(sheet: Sheet, look: Look, level: int, box: Box) -> Array:
    pixels = cut(sheet.originals[level], box)
    picture = (sheet.uncorrected if look.uncorrected else sheet.corrected)(pixels)
    if look.outside and sheet.outside:
        picture = hatched(picture, sheet.outside.apply(pixels)[..., 0] > 1, OUTSIDE, 0)
    return picture


def _marked(sheet: Sheet, look: Look, marks: Marks, glance: Glance, level: int, box: Box) -> Array:
    picture, labels = _original(sheet, look, level, box), marks.within(box, 2**level)
    if not (look.marks and labels.any()):
        return picture
    counted = None
    if look.counted and glance.colours and glance.tests:
        counted, pixels = np.zeros(labels.shape, bool), cut(sheet.levels[level], box).reshape(-1, 3)
        for label, test in glance.tests.items():
            if len(under := np.flatnonzero(labels == label)):
                counted.reshape(-1)[under] = test.passes(glance.colours.of(pixels.take(under, 0)))
    return painted(picture, labels, counted, look.opacity)


def _result(sheet: Sheet, preview: Preview, level: int, box: Box) -> Array:
    assert preview.result
    picture = viewer(preview.result.icc)(preview.result.render(box, sheet.levels[level], 2**level))
    if preview.limits:
        flags = preview.limits.apply(cut(sheet.levels[level], box)) > 1
        picture = hatched(hatched(picture, flags[..., 1], UNEXPLAINED, -1), flags[..., 0], BLIND, 1)
    return picture


def _covering(keys: list[tuple[int, int]]) -> Box:
    columns, rows = zip(*keys)
    return TILE * min(columns), TILE * min(rows), TILE * (max(columns) + 1), TILE * (max(rows) + 1)


class Layers:
    def __init__(self) -> None:
        self.plain, self.marked, self.result = Tiles(), Tiles(), Tiles()
        self._sheet: Sheet | None = None
        self._look = Look()
        self._marks: Marks | None = None
        self._glance: Glance | None = None
        self._preview: Preview | None = None

    def follow(self, live: Live, look: Look) -> dict[Tiles, Box | None]:
        """Gives the layers that changed, each with the part of the page if it was not the whole."""
        sheet = live.sheet
        changed: dict[Tiles, Box | None] = {}
        if sheet is not self._sheet:
            changed = dict.fromkeys([self.plain, self.marked, self.result])
            for layer in changed:
                layer.clear()
        if not sheet:
            self._sheet = self._marks = self._glance = self._preview = None
            return changed
        restyled = sheet is not self._sheet or look != self._look
        marks, glance, preview = live.session.marks, live.glance, live.preview
        if restyled:
            self.plain.show(sheet.originals, partial(_original, sheet, look), None)
            changed[self.plain] = None
        if restyled or marks is not self._marks or glance is not self._glance:
            old, new = self._marks.tiles if self._marks else {}, marks.tiles
            retested = glance is not self._glance
            keys = [key for key in old.keys() | new.keys() if retested or old.get(key) is not new.get(key)]
            render = partial(_marked, sheet, look, marks, glance)
            self.marked.show(sheet.originals, render, None if restyled else keys)
            changed[self.marked] = None if restyled or not keys else _covering(keys)
        if preview is not self._preview or sheet is not self._sheet:
            if preview.result:
                self.result.show(sheet.levels, partial(_result, sheet, preview), None)
            else:
                self.result.clear()
            changed[self.result] = None
        self._sheet, self._look, self._marks, self._glance, self._preview = (
            sheet,
            look,
            marks,
            glance,
            preview,
        )
        return changed
