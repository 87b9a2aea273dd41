"""Whether two painted entries differ in ink colour."""

from dataclasses import replace

import numpy as np

from inksplit.methods.comparison.contrast import (
    STRETCH,
    Contrast,
    contrast,
    matching,
    paper_change,
    stretch_numbers,
    without_strays,
)
from inksplit.methods.comparison.entries import (
    Ink,
    Painted,
    Window,
    clipped_share,
    colours_under,
    gauge,
    ink_in,
    paper_beside,
    paper_darkness,
    probe,
    read_entry,
)
from inksplit.methods.comparison.picture import fit_palette, pooling_radius, reach
from inksplit.methods.comparison.rates import ERROR_RATES
from inksplit.methods.comparison.result import (
    CLIPPING,
    CONTROL_MARGIN,
    CONTROL_VARIES,
    DIFFERENT,
    DIFFERENT_PAPER,
    INCONCLUSIVE,
    LEAST_ACCURACY,
    LITTLE_INK,
    NO_COLOUR,
    NO_COMMON_DARKNESS,
    NOT_DISTINGUISHED,
    STROKES_VARY,
    Comparison,
    Control,
    Palette,
)
from inksplit.methods.comparison.shades import COLOUR_AXES, LUMA, Strokes
from inksplit.methods.comparison.wording import explain, statement
from inksplit.methods.samples import draw

__all__ = ["ERROR_RATES", "Comparison", "Painted", "compare_entries", "explain"]

PALEST = 0.12  # darkness of an entry's cores
FAINTEST = 0.35  # of that, for a pixel to count as ink
SHORTEST = 20.0  # length of stroke, in stroke widths
FEWEST_PIXELS, MOST_PIXELS = 100, 15_000
SOME_CLIPPED, MUCH_CLIPPED, MOST_CLIPPED = 0.25, 0.5, 0.8
LEAST_IN_COMMON = 0.1
MOST_LIGHT_CHANGE, MOST_TINT_CHANGE = 0.7, 0.2
SAME_PAPER = 0.02


def compare_entries(painted: Painted, dpi: float | None, pooling: float = 1.0) -> Comparison:
    """Every length scales with the measured stroke width; `dpi` only puts the report's lengths in mm."""
    bare = probe(painted, painted.paper, "background", margin=0)
    paper = colours_under(bare)
    widths, depths = zip(
        gauge(painted, painted.a, paper, "entry A"), gauge(painted, painted.b, paper, "entry B")
    )
    depth = max(min(depths), PALEST)
    strokes = Strokes(sum(widths) / 2, FAINTEST * depth, paper.mean(0, dtype=np.float64))
    grain, pattern = paper_darkness(bare, strokes)
    strokes = replace(strokes, faintest=float(max(strokes.faintest, min(2 * grain, depth / 2))))
    entries = [read_entry(painted, points, strokes.width) for points in (painted.a, painted.b)]
    inks = [ink_in(entry, strokes) for entry in entries]
    measured = control = None
    clipped = blown = 0.0
    finding, reason = INCONCLUSIVE, LITTLE_INK
    area = entries[0][0].step ** 2
    long = all(len(ink) * area >= max(SHORTEST * width**2, FEWEST_PIXELS) for ink, width in zip(inks, widths))
    if long and min(depths) > max(PALEST, 3 * grain):
        a, b = map(sampled, inks)
        clipped = max(clipped_share(painted, ink.points) for ink in (a, b))
        blown = max(clipped_share(painted, paper_beside(entry)) for entry in entries)
        reason = obstacle(a, b, clipped, blown)
        if not reason:
            measured = contrast(a, b, strokes.width, blown)
            if measured and len(painted.control):
                control = measure_control(painted, strokes)
            finding, reason = decide(measured, control, clipped)
    pooling_px = float(round(max(pooling, 0) * pooling_radius(measured, strokes.width)))
    return Comparison(
        finding=finding,
        reason=reason,
        statement=statement(
            finding, reason, unused_control=bool(measured and len(painted.control) and not control)
        ),
        contrast=measured,
        control=control,
        strokes=strokes,
        clipped=(clipped, blown),
        dpi=dpi,
        pooling_px=pooling_px,
        reach=reach(strokes, pooling_px),
        depth=0.8 * depth,
        texture=float(np.clip(pattern, 0.3 * strokes.faintest, 0.7 * strokes.faintest)),
        palettes=palettes(entries, inks, strokes) if finding == DIFFERENT else (),
    )


def sampled(ink: Ink) -> Ink:
    return without_strays(ink.only(draw(np.arange(len(ink)), MOST_PIXELS)))


def obstacle(a: Ink, b: Ink, clipped: float, blown: float) -> str:
    """Why the entries cannot be compared at all; empty if they can."""
    change = paper_change(a, b)
    # Paper that is clipped under one entry differs from the other's by an unknown amount.
    uneven = np.abs(change).max() > SAME_PAPER
    if clipped > MOST_CLIPPED or (blown > MUCH_CLIPPED and (uneven or clipped > SOME_CLIPPED)):
        return CLIPPING
    if abs(change @ LUMA) > MOST_LIGHT_CHANGE or np.linalg.norm(COLOUR_AXES @ change) > MOST_TINT_CHANGE:
        return DIFFERENT_PAPER
    if matching(a.darkness, b.darkness)[0].mean() < LEAST_IN_COMMON:
        return NO_COMMON_DARKNESS
    return "" if max(np.abs(ink.colour).max() for ink in (a, b)) > 1e-4 else NO_COLOUR


def decide(measured: Contrast | None, control: Control | None, clipped: float) -> tuple[str, str]:
    if measured is None:
        return INCONCLUSIVE, LITTLE_INK
    if measured.ratio > 1:
        if measured.accuracy < LEAST_ACCURACY:
            return INCONCLUSIVE, STROKES_VARY
        if control and measured.ratio < CONTROL_MARGIN * control.ratio:
            return INCONCLUSIVE, CONTROL_VARIES
        return DIFFERENT, ""
    # Finding nothing says little where the method could hardly have found anything.
    if clipped > MUCH_CLIPPED:
        return INCONCLUSIVE, CLIPPING
    if measured.shared_cores < LEAST_IN_COMMON:
        return INCONCLUSIVE, NO_COMMON_DARKNESS
    return NOT_DISTINGUISHED, ""


def measure_control(painted: Painted, strokes: Strokes) -> Control | None:
    """Compare the control with itself: left against right, top against bottom, light against heavy."""
    ink = ink_in(read_entry(painted, painted.control, strokes.width), strokes)
    if len(ink) < FEWEST_PIXELS:
        return None
    ink = sampled(ink)
    number = stretch_numbers(ink, STRETCH * strokes.width)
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


def palettes(entries: list[list[Window]], inks: list[Ink], strokes: Strokes) -> tuple[Palette, ...]:
    """Zooming out mixes ink with paper and so changes its colour: each zoom has a palette of its own."""
    fitted: list[Palette] = []
    for _ in range(4):
        if min(map(len, inks)) < 20 and fitted:
            break
        fitted.append(fit_palette(sampled(inks[0]), sampled(inks[1]), strokes.width, entries[0][0].step))
        entries = [[window.coarser(2) for window in entry] for entry in entries]
        inks = [ink_in(entry, strokes) for entry in entries]
    return tuple(fitted)
