"""Whether two painted entries differ in ink colour."""

import cv2
import numpy as np

from inksplit.basics import Array
from inksplit.separation.comparison.contrast import (
    Contrast,
    contrast,
    matching,
    paper_change,
    stretch_numbers,
)
from inksplit.separation.comparison.entries import (
    Ink,
    Painted,
    Window,
    colours_under,
    gauge,
    ink_in,
    probe,
    read_entry,
)
from inksplit.separation.comparison.picture import POOLING, fit_palette, reach
from inksplit.separation.comparison.rates import ERROR_RATES
from inksplit.separation.comparison.result import (
    DIFFERENT,
    INCONCLUSIVE,
    NOT_DISTINGUISHED,
    Comparison,
    Control,
    Palette,
)
from inksplit.separation.comparison.shades import Strokes, lightness_of
from inksplit.separation.comparison.wording import explain, statement

__all__ = ["ERROR_RATES", "Comparison", "Painted", "compare_entries", "explain"]

SHORTEST = 20.0  # length of stroke, in stroke widths
LEAST_IN_COMMON = 0.15
LEAST_ACCURACY = 0.75
MOST_LIGHT_CHANGE, MOST_TINT_CHANGE = 0.7, 0.2
CONTROL_MARGIN = 1.5


def compare_entries(painted: Painted, dpi: float | None, pooling: float = 1.0) -> Comparison:
    """Every length scales with the measured stroke width; `dpi` only puts the report's lengths in mm."""
    bare = probe(painted, painted.paper, "background", margin=0)
    paper = colours_under(bare)
    widths, depths = zip(
        gauge(painted, painted.a, paper, "entry A"), gauge(painted, painted.b, paper, "entry B")
    )
    depth = max(min(depths), 0.06)
    strokes = Strokes(sum(widths) / 2, 0.35 * depth, paper.mean(0, dtype=np.float64))
    entries = [read_entry(painted, points, strokes.width) for points in (painted.a, painted.b)]
    inks = [ink_in(entry, strokes) for entry in entries]
    a, b = (unclipped(painted, ink) for ink in inks)
    step = entries[0][0].step

    def enough(*lots: Ink) -> bool:
        return all(len(ink) * step**2 >= SHORTEST * width**2 for ink, width in zip(lots, widths))

    measured = control = None
    if not enough(*inks):
        reason = "too little ink"
    elif not enough(a, b):
        reason = "clipping"
    elif different_paper(a, b):
        reason = "different paper beneath"
    elif matching(a, b)[0].mean() < LEAST_IN_COMMON:
        reason = "no darkness in common"
    else:
        measured = contrast(a, b, strokes.width)
        reason = "" if measured else "too little ink"
    finding = INCONCLUSIVE
    if measured:
        if len(painted.control):
            control = measure_control(painted, paper, strokes)
        finding, reason = decide(measured, control, max(1 - len(a) / len(inks[0]), 1 - len(b) / len(inks[1])))
    pooling_px = float(round(max(pooling, 0) * POOLING * strokes.width))
    return Comparison(
        finding=finding,
        reason=reason,
        statement=statement(
            finding, reason, unused_control=bool(measured and len(painted.control) and not control)
        ),
        contrast=measured,
        control=control,
        strokes=strokes,
        dpi=dpi,
        pooling_px=pooling_px,
        reach=reach(strokes, pooling_px),
        depth=0.8 * depth,
        texture=texture(bare, strokes),
        palettes=palettes(entries, inks, strokes) if finding == DIFFERENT else (),
    )


def decide(measured: Contrast, control: Control | None, clipped: float) -> tuple[str, str]:
    if measured.ratio > 1 and measured.accuracy >= LEAST_ACCURACY:
        if control and measured.ratio < CONTROL_MARGIN * control.ratio:
            return INCONCLUSIVE, "the control varies as much"
        return DIFFERENT, ""
    return (INCONCLUSIVE, "clipping") if clipped > 0.5 else (NOT_DISTINGUISHED, "")


def unclipped(painted: Painted, ink: Ink) -> Ink:
    return (
        ink.only(~painted.clipped(np.minimum(ink.points, np.subtract(painted.size, 1)))) if len(ink) else ink
    )


def different_paper(a: Ink, b: Ink) -> bool:
    light, tint = paper_change(a, b)
    return abs(light) > MOST_LIGHT_CHANGE or float(np.linalg.norm(tint)) > MOST_TINT_CHANGE


def measure_control(painted: Painted, paper: Array, strokes: Strokes) -> Control | None:
    """Compare the control with itself: left against right, top against bottom, light against heavy."""
    ink = unclipped(painted, ink_in(read_entry(painted, painted.control, strokes.width), strokes))
    if not len(ink):
        return None
    number = stretch_numbers(ink, strokes.width)
    contrasts = []
    for values in (*ink.points.T, ink.darkness):
        means = (np.bincount(number, values) / np.bincount(number))[number]
        first = means < np.median(means)
        if first.any() and (halves := contrast(ink.only(first), ink.only(~first), strokes.width)):
            contrasts.append(halves)
    if not contrasts:
        return None
    worst = max(contrasts, key=lambda halves: halves.ratio)
    return Control(np.r_[worst.a, worst.b], worst.ratio)


def texture(bare: list[Window], strokes: Strokes) -> float:
    """The darkness below which the picture shows paper."""
    lightness = [lightness_of(cv2.cvtColor(w.rgb, cv2.COLOR_RGB2GRAY), strokes)[w.brush > 0] for w in bare]
    pattern = 1 - float(np.quantile(np.concatenate(lightness), 0.01)) / 255
    return float(np.clip(pattern, 0.3 * strokes.faintest, 0.7 * strokes.faintest))


def palettes(entries: list[list[Window]], inks: list[Ink], strokes: Strokes) -> tuple[Palette, ...]:
    """Zooming out mixes ink with paper and so changes its colour: each zoom has a palette of its own."""
    fitted: list[Palette] = []
    for _ in range(4):
        if min(map(len, inks)) < 20 and fitted:
            break
        fitted.append(fit_palette(inks[0], inks[1], strokes.width, entries[0][0].step))
        entries = [[window.coarser(2) for window in entry] for entry in entries]
        inks = [ink_in(entry, strokes) for entry in entries]
    return tuple(fitted)
