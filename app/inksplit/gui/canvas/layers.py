"""The three pictures that the canvas can show, kept in step with the session."""

from functools import partial

import cv2

from inksplit.basics import Box, Pixels
from inksplit.drawing.overlays import Tint, hatched, painted
from inksplit.drawing.style import OUTSIDE
from inksplit.engine.glance import Glance
from inksplit.gui.canvas.tiles import Tiles
from inksplit.gui.kind_view import Draw, Preview
from inksplit.gui.state.display import Look
from inksplit.gui.state.live import Live, Prepared
from inksplit.imaging.marks import TILE, Key, Mask

Paint = dict[tuple[int, str, str], Mask]  # by the ink's ID, colour and role


def draw_original(page: Prepared, look: Look, box: Box, shrink: int) -> Pixels:
    if look.stand_in:
        return look.stand_in.draw(box, shrink)
    pixels = page.source.original.cut(box, shrink)
    picture = (page.uncorrected if look.uncorrected else page.corrected)(pixels)
    if look.outside and page.outside:
        picture = hatched(picture, page.outside.apply(pixels)[..., 0] > 1, OUTSIDE, 0)
    return picture


def captions(live: Live, look: Look) -> tuple[str, str]:
    """Of the original and of the result."""
    original, result = "Original", live.preview.result
    if look.stand_in:
        original = look.stand_in.caption
    elif live.prepared and live.prepared.source.profile:
        original += ", uncorrected" if look.uncorrected else ", calibrated"
    words = live.display.orientation.words
    turned = f" ({words})" * bool(words)
    return original + turned, f"Enhanced: {result.title}{turned}" if result else ""


def _shown(draw: Draw, inverted: bool) -> Draw:
    return (lambda box, shrink: cv2.bitwise_not(draw(box, shrink))) if inverted else draw


def _marked(beneath: Draw, tints: list[Tint], opacity: float, box: Box, shrink: int) -> Pixels:
    return painted(beneath(box, shrink), tints, box, shrink, opacity)


def _tints(paint: Paint, glance: Glance | None) -> list[Tint]:
    return [
        Tint(mask, colour, partial(glance.counts, role) if glance and role in glance.tests else None)
        for (_, colour, role), mask in paint.items()
    ]


def _repainted(old: Paint, new: Paint, everywhere: bool) -> set[Key]:
    """The tiles whose paint differs, with their neighbours, into which its rim may reach."""
    keys: set[Key] = set()
    for ink in old.keys() | new.keys():
        then, now = (paint[ink].tiles if ink in paint else {} for paint in (old, new))
        if everywhere or then is not now:
            keys |= {key for key in {*then, *now} if everywhere or then.get(key) is not now.get(key)}
    painted_now = {key for mask in new.values() for key in mask.tiles}
    beside = {(x + dx, y + dy) for x, y in keys for dx, dy in ((1, 0), (-1, 0), (0, 1), (0, -1))}
    return keys | (beside & painted_now)


def _covering(keys: set[Key]) -> Box:
    columns, rows = zip(*keys)
    return TILE * min(columns), TILE * min(rows), TILE * (max(columns) + 1), TILE * (max(rows) + 1)


class Layers:
    def __init__(self, result: Tiles) -> None:
        self.plain, self.marked, self.result = Tiles(), Tiles(), result
        self._page: Prepared | None = None
        self._look, self._inverted = Look(), False
        self._paint: Paint = {}
        self._glance: Glance | None = None
        self._preview: Preview | None = None

    def follow(self, live: Live, look: Look) -> dict[Tiles, Box | None]:
        """Gives the layers that changed, each with the part of the page if it was not the whole."""
        page, preview = live.prepared, live.preview
        changed: dict[Tiles, Box | None] = {}
        if turned := page is not self._page:
            changed = dict.fromkeys([self.plain, self.marked, self.result])
            for layer in changed:
                layer.clear()
        if not page:
            self._page, self._paint, self._glance, self._preview = None, {}, None, None
            return changed
        original, inverted = page.source.original, live.display.orientation.inverted
        redrawn, self._inverted = turned or inverted != self._inverted, inverted
        restyled, plain = redrawn or look != self._look, _shown(partial(draw_original, page, look), inverted)
        glance = live.glance if look.counted else None
        paint = {
            (ink.id, ink.colour, brush.role): mask for ink, brush, mask in live.session.painted if look.marks
        }
        if restyled:
            self.plain.show(original, plain, None)
            changed[self.plain] = None
        keys = _repainted(self._paint, paint, glance is not self._glance)
        if restyled or keys:
            self.marked.show(
                original,
                partial(_marked, plain, _tints(paint, glance), look.opacity),
                None if restyled else keys,
            )
            changed[self.marked] = None if restyled else _covering(keys)
        if preview is not self._preview or redrawn:
            self.result.show(
                original, _shown(preview.draw, inverted), None
            ) if preview.draw else self.result.clear()
            changed[self.result] = None
        self._page, self._look, self._paint, self._glance, self._preview = page, look, paint, glance, preview
        return changed
