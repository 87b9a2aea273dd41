"""From loosely painted pixels to an entry's ink, reading only a bounded part of the page."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields

import cv2
import numpy as np

from inksplit.basics import Array, Box, Refusal
from inksplit.methods.comparison.shades import LUMA, Strokes, details, lightness_of, measure
from inksplit.methods.samples import FEWEST, draw, ink_test

PROBE, PROBES = 160, 16  # side and number of the windows that give an entry's stroke width
WIDEST = 64.0  # pixels: a 0.7 mm line at 2400 ppi
WORKING_WIDTH = 5.0  # finer scans are averaged down to about this, so that resolution changes no finding
TILE = 32  # stroke widths
MOST_READ, MOST_MEASURED = 2_500_000, 700_000  # pixels for each entry, before and after averaging down


@dataclass(frozen=True)
class Painted:
    """The page, and the (N, 2) x, y of every pixel under each brush."""

    read: Callable[[Box], Array]  # float32 (h, w, 3) on about 0-1, for a box inside the page
    clipped: Callable[[Array], Array]  # whether a channel of the file is at 0 or full scale at each point
    size: tuple[int, int]  # width, height
    paper: Array
    a: Array
    b: Array
    control: Array  # undisputed writing in one pen; may be empty


@dataclass(frozen=True)
class Window:
    rgb: Array
    brush: Array  # float32 share of each pixel that is painted
    origin: tuple[int, int]
    step: int  # page pixels to one of these

    def coarser(self, factor: int) -> "Window":
        height, width = (max(side // factor, 1) for side in self.brush.shape)
        rgb, brush = (
            cv2.resize(
                plane[: height * factor, : width * factor], (width, height), interpolation=cv2.INTER_AREA
            )
            for plane in (self.rgb, self.brush)
        )
        return Window(rgb, brush, self.origin, self.step * factor)


@dataclass(frozen=True)
class Ink:
    """An entry's ink pixels; see `Shades` and `details`."""

    points: Array
    darkness: Array
    core: Array
    terms: Array
    colour: Array
    paper: Array

    def __len__(self) -> int:
        return len(self.points)

    def only(self, rows: Array) -> "Ink":
        return Ink(*(getattr(self, field.name)[rows] for field in fields(self)))


def joined(parts: list[Ink]) -> Ink:
    return Ink(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(Ink)))


def windows(painted: Painted, points: Array, side: int, margin: int, most: int) -> Iterator[Window]:
    """The painted tiles of a grid, each with a margin: all, or an even spread holding about `most` pixels."""
    x, y = points[:, 0], points[:, 1]
    # The grid starts at the entry, so that cropping the page changes nothing.
    left, top = int(x.min()), int(y.min())
    tile = (y - top) // side * ((int(x.max()) - left) // side + 1) + (x - left) // side
    counts = np.bincount(tile)
    chosen, room = np.flatnonzero(counts), max(most // (side + 2 * margin) ** 2, 2)
    if len(chosen) > room:
        chosen = np.unique(np.searchsorted(np.cumsum(counts), (np.arange(room) + 0.5) * len(tile) / room))
    wanted = np.zeros(len(counts), bool)
    wanted[chosen] = True
    rows = np.flatnonzero(wanted[tile])
    x, y, tile = x[rows], y[rows], tile[rows]
    for number in chosen:
        inside = np.flatnonzero(tile == number)
        xs, ys = x[inside], y[inside]
        left, top = max(int(xs.min()) - margin, 0), max(int(ys.min()) - margin, 0)
        right = min(int(xs.max()) + 1 + margin, painted.size[0])
        bottom = min(int(ys.max()) + 1 + margin, painted.size[1])
        brush = np.zeros((bottom - top, right - left), np.float32)
        brush[ys - top, xs - left] = 1
        yield Window(np.ascontiguousarray(painted.read((left, top, right, bottom))), brush, (left, top), 1)


def probe(painted: Painted, points: Array, name: str, margin: int = 12) -> list[Window]:
    if len(points) < FEWEST:
        raise Refusal(f"The {name} mask has fewer than {FEWEST} pixels; paint more of it.")
    return list(windows(painted, points, PROBE, margin, PROBES * (PROBE + 2 * margin) ** 2))


def colours_under(probes: list[Window]) -> Array:
    return draw(
        np.concatenate([w.rgb.reshape(-1, 3).take(np.flatnonzero(w.brush > 0), 0) for w in probes]), 20_000
    )


def gauge(painted: Painted, points: Array, paper: Array, name: str) -> tuple[float, float]:
    """An entry's stroke width in pixels (twice its area over its outline) and the darkness of its cores."""
    probes = probe(painted, points, name)
    ink_test(paper, colours_under(probes), name)  # refuses blank paper
    rows = []
    for window in probes:
        luma, brush = cv2.blur(window.rgb @ LUMA, (2, 2)), window.brush > 0
        bare = max(float(np.quantile(luma[::2, ::2], 0.75)), 1e-3)
        core = float(np.quantile(draw(luma[brush], 2000), 0.03))
        dark = luma < (bare + core) / 2
        across, down = (
            (dark[:, 1:] != dark[:, :-1]) & (brush[:, 1:] | brush[:, :-1]),
            (dark[1:] != dark[:-1]) & (brush[1:] | brush[:-1]),
        )
        # Counting pixel sides overstates a curved outline by 4 / pi.
        outline = (np.count_nonzero(across) + np.count_nonzero(down)) * np.pi / 4
        rows.append((1 - core / bare, np.count_nonzero(dark & brush), outline, np.count_nonzero(brush)))
    table = np.array(rows)
    depth, area, outline, _ = table[table[:, 0] >= min(table[:, 0].max() / 2, table[:, 0].max())].T
    width = 2 * area.sum() / max(outline.sum(), 1)
    return float(np.clip(width, 2, WIDEST)), float(np.average(depth, weights=area + 1))


def read_entry(painted: Painted, points: Array, width: float) -> list[Window]:
    step = max(round(width / WORKING_WIDTH), 1)
    most, margin = min(MOST_READ, MOST_MEASURED * step**2), round(4 * width)
    side = min(round(TILE * width), 512)
    return [window.coarser(step) for window in windows(painted, points, side, margin, most)]


def ink_in(entry: list[Window], strokes: Strokes) -> Ink:
    parts = []
    for window in entry:
        scaled = strokes.shrunk(window.step)
        shades = measure(window.rgb, scaled)
        y, x = np.divmod(shades.index, window.brush.shape[1])
        points = np.c_[x, y] * window.step + window.step // 2 + window.origin
        core, more = details(window.rgb, shades, scaled)
        ink = Ink(points, shades.darkness, core, np.c_[shades.terms, more], shades.colour, shades.paper)
        brushed = window.brush.take(shades.index) > 0.25
        parts.append(ink.only(brushed & shades.near_paper & (ink.darkness > scaled.faintest)))
    return joined(parts)


def clipped_share(painted: Painted, points: Array) -> float:
    return float(painted.clipped(np.minimum(draw(points, 2000), np.subtract(painted.size, 1))).mean())


def paper_beside(entry: list[Window]) -> Array:
    """Some points of the lighter half of an entry's surroundings."""
    points = []
    for window in entry:
        luma = window.rgb[::4, ::4] @ LUMA
        points.append(np.argwhere(luma >= np.median(luma))[:, ::-1] * 4 * window.step + window.origin)
    return np.concatenate(points)


def paper_darkness(bare: list[Window], strokes: Strokes) -> Array:
    """How dark the painted paper looks beside its own lightest parts: at the median, and nearly at most."""
    lightness = [lightness_of(w.rgb @ LUMA, strokes)[w.brush > 0] for w in bare]
    return 1 - np.quantile(np.concatenate(lightness), [0.5, 0.01]) / 255
