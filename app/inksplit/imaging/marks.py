"""Strokes, and the label picture they make. It is kept in tiles, so its cost follows the painting."""

from collections import deque
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import pairwise
from operator import is_
from typing import Annotated, Literal

import cv2
import msgspec
import numpy as np

from inksplit.basics import CONTROL, DESIRED, UNDESIRED, UNMARKED, Array, Box
from inksplit.imaging.read import decode_labels
from inksplit.imaging.write import encode_labels

TILE = 256
WIDEST = 1000  # brush
Coordinate = Annotated[int, msgspec.Meta(ge=-(2**24), le=2**24)]
Key = tuple[int, int]  # a tile's column and row
Shape = Literal["brush", "rectangle", "lasso", "picture", "clear", "swap"]


@dataclass(frozen=True)
class Stroke:
    """One edit of the marks. Label 0 erases; `clear` removes a label, and `swap` exchanges the two inks."""

    label: Annotated[int, msgspec.Meta(ge=UNMARKED, le=CONTROL)]
    points: tuple[tuple[Coordinate, Coordinate], ...] = ()
    width: Annotated[int, msgspec.Meta(ge=1, le=WIDEST)] = 1
    shape: Shape = "brush"
    png: bytes = b""  # a picture's labels, the size of the page

    def __post_init__(self) -> None:
        if self.shape in ("brush", "rectangle", "lasso") and not self.points:
            raise ValueError("a stroke has no points")


def picture_stroke(labels: Array) -> Stroke:
    return Stroke(UNMARKED, shape="picture", png=encode_labels(labels))


@dataclass(frozen=True, eq=False)
class Tile:
    labels: Array

    @cached_property
    def runs(self) -> dict[int, tuple[Array, Array]]:
        """For each label and each run of it, how many pixels so far have the label, and how many not."""
        flat = self.labels.reshape(-1)
        edges = np.r_[0, np.flatnonzero(flat[1:] != flat[:-1]) + 1, len(flat)].astype(np.int32)
        labels, runs = flat[edges[:-1]], {}
        for label in set(labels.tolist()) - {UNMARKED}:
            counts = np.diff(edges)[labels == label].cumsum(dtype=np.int32)
            runs[label] = counts, edges[1:][labels == label] - counts
        return runs

    def count(self, label: int) -> int:
        return int(self.runs[label][0][-1])


# A filled rectangle may cover thousands of tiles; they all share these.
SOLID = {label: Tile(np.full((TILE, TILE), label, np.uint8)) for label in range(1, CONTROL + 1)}
SWAP = np.arange(256, dtype=np.uint8)
SWAP[[DESIRED, UNDESIRED]] = UNDESIRED, DESIRED


@dataclass(frozen=True, eq=False)
class Marks:
    size: tuple[int, int]
    strokes: tuple[Stroke, ...]
    tiles: Mapping[Key, Tile]  # only those with something painted

    @cached_property
    def painted(self) -> frozenset[int]:
        return frozenset().union(*(tile.runs for tile in self.tiles.values()))

    def within(self, box: Box, shrink: int = 1) -> Array:
        """The labels of every `shrink`-th pixel; `box` is in those pixels."""
        left, top, right, bottom = box
        out = np.zeros((bottom - top, right - left), np.uint8)
        side = TILE // shrink
        for row in range(top // side, (bottom - 1) // side + 1):
            for column in range(left // side, (right - 1) // side + 1):
                if tile := self.tiles.get((column, row)):
                    x, y = column * side - left, row * side - top
                    part = tile.labels[shrink // 2 :: shrink, shrink // 2 :: shrink]
                    part = part[max(-y, 0) : out.shape[0] - y, max(-x, 0) : out.shape[1] - x]
                    x, y = max(x, 0), max(y, 0)
                    out[y : y + part.shape[0], x : x + part.shape[1]] = part
        return out

    def _holding(self, label: int) -> list[Key]:
        return sorted(key for key, tile in self.tiles.items() if label in tile.runs)

    def points(self, label: int, most: int) -> Array:
        """(N, 2) x and y of a label's pixels: all of them, or `most` evenly spaced through them."""
        keys = self._holding(label)
        ends = np.cumsum([0, *(self.tiles[key].count(label) for key in keys)])
        count = min(most, ends[-1])
        wanted = (2 * np.arange(count) + 1) * ends[-1] // max(2 * count, 1)
        bounds = np.searchsorted(wanted, ends)
        places = wanted - ends[:-1].repeat(np.diff(bounds))
        for key, (first, last) in zip(keys, pairwise(bounds.tolist())):
            counts, gaps = self.tiles[key].runs[label]
            places[first:last] += gaps[counts.searchsorted(places[first:last], "right")]
        corners = TILE * np.array(keys, np.intp).reshape(-1, 2).repeat(np.diff(bounds), axis=0)
        return corners + np.column_stack([places % TILE, places // TILE])

    def around(self, label: int, most: int) -> Array:
        """Every pixel of a label in an even choice of tiles, for work that needs unbroken strokes."""
        keys = self._holding(label)
        step = max(-(-sum(self.tiles[key].count(label) for key in keys) // most), 1)
        return Marks(self.size, (), {key: self.tiles[key] for key in keys[::step]}).points(label, 2 * most)


def _tile(labels: Array) -> Tile | None:
    low, high = cv2.minMaxLoc(labels)[:2]
    return SOLID.get(int(low)) if low == high else Tile(labels)


@lru_cache(maxsize=4)
def _picture_tiles(png: bytes, size: tuple[int, int]) -> dict[Key, Array]:
    labels = decode_labels(png, size)
    tiles = {}
    for y in range(0, size[1], TILE):
        for x in set((np.flatnonzero(labels[y : y + TILE].max(0)) // TILE * TILE).tolist()):
            part = labels[y : y + TILE, x : x + TILE]
            tiles[x // TILE, y // TILE] = np.pad(part, [(0, TILE - side) for side in part.shape])
    return tiles


@lru_cache(maxsize=4096)
def _touched(stroke: Stroke, size: tuple[int, int]) -> frozenset[Key]:
    """The tiles that a drawn stroke may reach."""
    points = np.array(stroke.points)
    low, high = points.min(0, keepdims=True), points.max(0, keepdims=True)
    if stroke.shape == "brush" and len(points) > 1:
        low, high = np.minimum(points[:-1], points[1:]), np.maximum(points[:-1], points[1:])
    reach = stroke.width // 2 + 1
    spans = np.hstack([np.maximum(low - reach, 0), np.minimum(high + reach, np.array(size) - 1)]) // TILE
    return frozenset(
        (column, row)
        for left, top, right, bottom in set(map(tuple, spans.tolist()))
        for column in range(left, right + 1)
        for row in range(top, bottom + 1)
    )


def _reached(stroke: Stroke, size: tuple[int, int]) -> Iterable[Key]:
    if stroke.shape == "picture":
        return _picture_tiles(stroke.png, size).keys()
    if stroke.shape in ("clear", "swap"):
        return [(x, y) for x in range(-(-size[0] // TILE)) for y in range(-(-size[1] // TILE))]
    return _touched(stroke, size)


def _draw(labels: Array, key: Key, stroke: Stroke, size: tuple[int, int]) -> None:
    corner = np.array(key) * TILE
    if stroke.shape == "picture":
        picture = _picture_tiles(stroke.png, size)[key]
        cv2.copyTo(picture, picture, labels)
    elif stroke.shape == "clear":
        labels[labels == stroke.label] = UNMARKED
    elif stroke.shape == "swap":
        cv2.LUT(labels, SWAP, labels)
    else:
        points = (np.array(stroke.points) - corner).astype(np.int32)
        if stroke.shape == "rectangle":
            cv2.rectangle(labels, points[0].tolist(), points[-1].tolist(), stroke.label, cv2.FILLED)
        elif stroke.shape == "lasso":
            cv2.fillPoly(labels, [points], stroke.label)
        else:
            cv2.polylines(labels, [np.vstack([points[:1], points])], False, stroke.label, stroke.width)
        labels[size[1] - corner[1] :] = labels[:, size[0] - corner[0] :] = UNMARKED


def _paint(
    tiles: dict[Key, Tile], strokes: Iterable[Stroke], size: tuple[int, int], only: set[Key] | None = None
) -> None:
    """Replace the tiles that the strokes change; the old ones stay whole for whoever still holds them."""
    work: dict[Key, list[Stroke]] = {}
    for stroke in strokes:
        keys = _reached(stroke, size)
        for key in keys if only is None else only.intersection(keys):
            if stroke.shape not in ("clear", "swap") or key in tiles or key in work:
                work.setdefault(key, []).append(stroke)
    for key, pending in work.items():
        old = tiles.pop(key, None)
        labels = old.labels.copy() if old else np.zeros((TILE, TILE), np.uint8)
        for stroke in pending:
            _draw(labels, key, stroke, size)
        if tile := _tile(labels):
            tiles[key] = tile


def _shared(old: tuple[Stroke, ...], new: tuple[Stroke, ...]) -> int:
    return [*map(is_, old, new), False].index(False)


def _continuation(old: Stroke, new: Stroke) -> Stroke | None:
    """The part of a brush stroke that was added to `old`, if that is what `new` is."""
    drawn = len(old.points)
    if old.shape == new.shape == "brush" and replace(new, points=new.points[:drawn]) == old:
        return replace(new, points=new.points[drawn - 1 :])
    return None


_recent: deque[Marks] = deque(maxlen=6)


def rasterise(strokes: tuple[Stroke, ...], size: tuple[int, int]) -> Marks:
    """The marks that these strokes make, redrawing only what differs from the nearest recent answer."""
    known = [marks for marks in _recent.copy() if marks.size == size]
    for marks in known:
        if marks.strokes is strokes or len(marks.strokes) == len(strokes) == _shared(marks.strokes, strokes):
            return marks
    start = max(known, key=lambda marks: _shared(marks.strokes, strokes), default=Marks(size, (), {}))
    kept = _shared(start.strokes, strokes)
    undone, added = start.strokes[kept:], strokes[kept:]
    tiles = dict(start.tiles)
    if len(undone) == len(added) == 1 and (rest := _continuation(undone[0], added[0])):
        added = (rest,)
    elif not kept:
        tiles = {}
    elif undone:
        stale = {key for stroke in undone for key in _reached(stroke, size)}
        tiles = {key: tile for key, tile in tiles.items() if key not in stale}
        _paint(tiles, strokes[:kept], size, stale)
    _paint(tiles, added, size)
    marks = Marks(size, strokes, tiles)
    _recent.appendleft(marks)
    return marks
