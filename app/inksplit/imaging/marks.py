"""An ink's strokes, and the mask they make. It is kept in tiles, so its cost follows the painting."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import pairwise
from operator import is_
from typing import Annotated, Literal

import cv2
import msgspec
import numpy as np

from inksplit.basics import Array, Box, Plane, Points, Size
from inksplit.imaging.read import decode_labels
from inksplit.imaging.write import encode_labels
from inksplit.memo import Memo
from inksplit.storage import Blob

TILE = 256
WIDEST = 1000  # brush
HIGHEST_LABEL = 255
Coordinate = Annotated[int, msgspec.Meta(ge=-(2**24), le=2**24)]
Key = tuple[int, int]  # a tile's column and row
Shape = Literal["brush", "rectangle", "lasso", "picture"]


@dataclass(frozen=True)
class Stroke:
    """One edit of an ink's mask.

    A `picture` stroke paints where its label picture holds `value`, and erases where that holds any other
    label but 0.
    """

    points: tuple[tuple[Coordinate, Coordinate], ...] = ()
    width: Annotated[int, msgspec.Meta(ge=1, le=WIDEST)] = 1
    shape: Shape = "brush"
    erases: bool = False
    picture: Blob | None = None  # a PNG the size of the page
    value: Annotated[int, msgspec.Meta(ge=0, le=HIGHEST_LABEL)] = 0

    def __post_init__(self) -> None:
        if not (self.picture and self.value if self.shape == "picture" else self.points):
            raise ValueError("a stroke has nothing to draw")


@dataclass(frozen=True, eq=False)
class Tile:
    painted: Plane  # uint8, 1 where painted

    @cached_property
    def runs(self) -> tuple[Array, Array]:
        """At the end of each run of paint, how many pixels so far are painted, and how many are not."""
        flat = self.painted.reshape(-1)
        edges = np.r_[0, np.flatnonzero(flat[1:] != flat[:-1]) + 1, len(flat)].astype(np.int32)
        on = flat[edges[:-1]] > 0
        counts = np.diff(edges)[on].cumsum(dtype=np.int32)
        return counts, edges[1:][on] - counts

    @property
    def count(self) -> int:
        return int(self.runs[0][-1])


SOLID = Tile(np.ones((TILE, TILE), np.uint8))  # a filled rectangle may cover thousands; they all share it


@dataclass(frozen=True, eq=False)
class Mask:
    """Where one ink is painted on one page. It is false if nothing is."""

    size: Size
    tiles: Mapping[Key, Tile]  # only those with something painted
    strokes: tuple[Stroke, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.tiles)

    @cached_property
    def box(self) -> Box:
        """The smallest that holds all the paint, of which there must be some."""
        corners = []
        for (column, row), tile in self.tiles.items():
            x, y, width, height = cv2.boundingRect(tile.painted)
            corners.append(np.array([x, y, x + width, y + height]) + TILE * np.array([column, row] * 2))
        left, top = np.min(corners, axis=0)[:2].tolist()
        right, bottom = np.max(corners, axis=0)[2:].tolist()
        return left, top, right, bottom

    def within(self, box: Box, shrink: int = 1) -> Plane:
        """Whether every `shrink`-th pixel is painted; `box` is in those pixels."""
        left, top, right, bottom = box
        out = np.zeros((bottom - top, right - left), np.uint8)
        side = TILE // shrink
        for row in range(top // side, (bottom - 1) // side + 1):
            for column in range(left // side, (right - 1) // side + 1):
                if tile := self.tiles.get((column, row)):
                    x, y = column * side - left, row * side - top
                    part = tile.painted[shrink // 2 :: shrink, shrink // 2 :: shrink]
                    part = part[max(-y, 0) : out.shape[0] - y, max(-x, 0) : out.shape[1] - x]
                    x, y = max(x, 0), max(y, 0)
                    out[y : y + part.shape[0], x : x + part.shape[1]] = part
        return out.view(bool)

    def points(self, most: int) -> Points:
        """The painted pixels: all of them, or `most` evenly spaced through them."""
        keys = sorted(self.tiles)
        ends = np.cumsum([0, *(self.tiles[key].count for key in keys)])
        count = min(most, ends[-1])
        wanted = (2 * np.arange(count) + 1) * ends[-1] // max(2 * count, 1)
        bounds = np.searchsorted(wanted, ends)
        places = wanted - ends[:-1].repeat(np.diff(bounds))
        for key, (first, last) in zip(keys, pairwise(bounds.tolist())):
            counts, gaps = self.tiles[key].runs
            places[first:last] += gaps[counts.searchsorted(places[first:last], "right")]
        corners = TILE * np.array(keys, np.intp).reshape(-1, 2).repeat(np.diff(bounds), axis=0)
        return corners + np.column_stack([places % TILE, places // TILE])

    def around(self, most: int) -> Points:
        """Every painted pixel in an even choice of tiles, for work that needs unbroken strokes."""
        keys = sorted(self.tiles)
        step = max(-(-sum(tile.count for tile in self.tiles.values()) // most), 1)
        return Mask(self.size, {key: self.tiles[key] for key in keys[::step]}).points(2 * most)

    def meets(self, other: "Mask") -> bool:
        shared = self.tiles.keys() & other.tiles.keys()
        return any((self.tiles[key].painted & other.tiles[key].painted).any() for key in shared)


def union(masks: Sequence[Mask], size: Size) -> Mask:
    if len(masks) == 1:
        return masks[0]
    tiles: dict[Key, Tile] = {}
    for mask in masks:
        for key, tile in mask.tiles.items():
            tiles[key] = Tile(tiles[key].painted | tile.painted) if key in tiles else tile
    return Mask(size, tiles)


def to_labels(masks: Iterable[tuple[int, Mask]], box: Box, shrink: int = 1) -> Plane:
    """A uint8 picture of `box` that holds each mask's number where it is painted, and 0 elsewhere."""
    labels = np.zeros((box[3] - box[1], box[2] - box[0]), np.uint8)
    for value, mask in masks:
        np.copyto(labels, value, where=mask.within(box, shrink))
    return labels


@dataclass(frozen=True, eq=False)
class _LabelTiles:
    tiles: dict[Key, Plane]  # those that hold any label
    holding: dict[int, list[Key]]  # for each label


@lru_cache(maxsize=4)
def _label_tiles(picture: Blob, size: Size | None) -> _LabelTiles:
    labels = decode_labels(picture.data, size, highest=HIGHEST_LABEL)
    found = _LabelTiles({}, {})
    for y in range(0, len(labels), TILE):
        for x in set((np.flatnonzero(labels[y : y + TILE].max(0)) // TILE * TILE).tolist()):
            part, key = labels[y : y + TILE, x : x + TILE], (x // TILE, y // TILE)
            found.tiles[key] = np.pad(part, [(0, TILE - side) for side in part.shape])
            counts = cv2.calcHist([found.tiles[key]], [0], None, [HIGHEST_LABEL], [1, HIGHEST_LABEL + 1])
            for value in (np.flatnonzero(counts) + 1).tolist():
                found.holding.setdefault(value, []).append(key)
    return found


def picture_strokes(picture: Blob, size: Size | None) -> dict[int, Stroke]:
    """For each label that a PNG holds, in order, the stroke that paints it. None accepts any size."""
    held = sorted(_label_tiles(picture, size).holding)
    return {value: Stroke(shape="picture", picture=picture, value=value) for value in held}


def label_strokes(labels: Plane) -> dict[int, Stroke]:
    """The same for an array of labels."""
    return picture_strokes(Blob(encode_labels(labels)), (labels.shape[1], labels.shape[0]))


@lru_cache(maxsize=4096)
def _touched(stroke: Stroke, size: Size) -> frozenset[Key]:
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


def _reach(stroke: Stroke, size: Size) -> tuple[Iterable[Key], Iterable[Key]]:
    """The tiles in which a stroke may paint, and those in which it may erase."""
    if stroke.picture:
        labels = _label_tiles(stroke.picture, size)
        return labels.holding.get(stroke.value, ()), labels.tiles.keys()
    return ((), _touched(stroke, size)) if stroke.erases else (_touched(stroke, size), ())


def _draw(painted: Plane, key: Key, stroke: Stroke, size: Size) -> None:
    if stroke.picture:
        labels = _label_tiles(stroke.picture, size).tiles[key]
        cv2.copyTo((labels == stroke.value).view(np.uint8), labels, painted)
        return
    corner, colour = np.array(key) * TILE, int(not stroke.erases)
    points = (np.array(stroke.points) - corner).astype(np.int32)
    if stroke.shape == "rectangle":
        cv2.rectangle(painted, points[0].tolist(), points[-1].tolist(), colour, cv2.FILLED)
    elif stroke.shape == "lasso":
        cv2.fillPoly(painted, [points], colour)
    else:
        cv2.polylines(painted, [np.vstack([points[:1], points])], False, colour, stroke.width)
    painted[size[1] - corner[1] :] = painted[:, size[0] - corner[0] :] = 0


def _paint(
    tiles: dict[Key, Tile], strokes: Iterable[Stroke], size: Size, only: set[Key] | None = None
) -> None:
    """Replace the tiles that the strokes change; the old ones stay whole for whoever still holds them."""
    work: dict[Key, list[Stroke]] = {}
    for stroke in strokes:
        paints, erases = _reach(stroke, size)
        keys = {*paints, *(key for key in erases if key in tiles or key in work)}
        for key in keys if only is None else only & keys:
            work.setdefault(key, []).append(stroke)
    for key, pending in work.items():
        old = tiles.pop(key, None)
        painted = old.painted.copy() if old else np.zeros((TILE, TILE), np.uint8)
        for stroke in pending:
            _draw(painted, key, stroke, size)
        if count := cv2.countNonZero(painted):
            tiles[key] = SOLID if count == painted.size else Tile(painted)


def _shared(old: tuple[Stroke, ...], new: tuple[Stroke, ...]) -> int:
    return [*map(is_, old, new), False].index(False)


def _continuation(old: Stroke, new: Stroke) -> Stroke | None:
    """The part of a brush stroke that was added to `old`, if that is what `new` is."""
    drawn = len(old.points)
    if old.shape == new.shape == "brush" and replace(new, points=new.points[:drawn]) == old:
        return replace(new, points=new.points[drawn - 1 :])
    return None


def _redrawn(start: Mask, strokes: tuple[Stroke, ...]) -> Mask:
    """Only the tiles in which `strokes` differ from those of `start` are drawn again."""
    kept, size = _shared(start.strokes, strokes), start.size
    undone, added = start.strokes[kept:], strokes[kept:]
    tiles = dict(start.tiles)
    if len(undone) == len(added) == 1 and (rest := _continuation(undone[0], added[0])):
        added = (rest,)
    elif not kept:
        tiles = {}
    elif undone:
        stale = {key for stroke in undone for keys in _reach(stroke, size) for key in keys}
        tiles = {key: tile for key, tile in tiles.items() if key not in stale}
        _paint(tiles, strokes[:kept], size, stale)
    _paint(tiles, added, size)
    return Mask(size, tiles, strokes)


KEPT_VERSIONS = 4  # of one ink's mask: workers lag a stroke or two behind the window
# By where the ink's first stroke starts. 4,096 tiles are 256 MB at most.
_recent = Memo[tuple[Mask, ...]](4096, lambda versions: 4 + len(versions[0].tiles))


def rasterise(strokes: tuple[Stroke, ...], size: Size) -> Mask:
    """The mask that these strokes make, redrawing only what differs from the nearest recent answer."""
    if not strokes:
        return Mask(size, {})
    ink = strokes[0].points[:1], strokes[0].picture, strokes[0].value, size
    known = _recent.get(ink) or ()
    for mask in known:
        if mask.strokes is strokes or len(mask.strokes) == len(strokes) == _shared(mask.strokes, strokes):
            return mask
    nearest = max(known, key=lambda mask: _shared(mask.strokes, strokes), default=Mask(size, {}))
    return _recent.put(ink, (_redrawn(nearest, strokes), *known[: KEPT_VERSIONS - 1]))[0]
