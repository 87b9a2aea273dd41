"""Whether two painted entries differ in ink, with what the finding rests on."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from inksplit.basics import Array, Box, Values, Vector
from inksplit.methods.comparison.description import Description, describe, moments, trust_in, weights
from inksplit.methods.comparison.entry import Entry
from inksplit.methods.comparison.one_pen import common_slope, gap, limits, ratios
from inksplit.methods.comparison.picture import Palette, fit_palette, pooling_radius
from inksplit.methods.comparison.pieces import COLOUR, SIDE
from inksplit.methods.comparison.strokes import Gauge
from inksplit.methods.comparison.verdict import (
    CONTROL_VARIES,
    DIFFERENT,
    INCONCLUSIVE,
    LITTLE_INK,
    SURELY_DIVIDED,
    TWO_INKS,
    finding_and_reason,
    gathered,
    outcomes,
)
from inksplit.methods.comparison.wording import CHOSEN_BY_MAP, difference_in, statement
from inksplit.methods.samples import draw

CONTROL_MARGIN = 1.5  # a difference must be this many times the widest within the control
MOST_PLOTTED = 120  # pieces of an entry


@dataclass(frozen=True)
class Contrast:
    """The figures behind a finding."""

    pieces: tuple[int, int]
    darkness: tuple[float, float]
    difference: Vector  # of tint, A less B at equal darkness
    limit: Array  # 2 x 2: one pen's differences in colour d have d' inv(limit) d of at most 1
    capture_limits: Vector
    ratios: Vector  # difference over limit, in colour and then in each capture
    a: Array  # (N, 2): some pieces' colours at equal darkness, from midway between the entries
    b: Array

    @property
    def ratio(self) -> float:
        return float(self.ratios.max())


@dataclass(frozen=True)
class Divide:
    """Where an entry that holds two inks divides."""

    entry: int  # 0 for A and 1 for B
    box: Box  # round the smaller part
    ratio: float


@dataclass(frozen=True)
class Comparison:
    finding: str
    reason: str  # of an inconclusive finding, in a few words; otherwise empty
    statement: str
    bands: tuple[str, ...]  # "colour", then the captures' names
    contrast: Contrast | None  # None where nothing could be measured
    control: float | None  # the ratio of its widest division
    divide: Divide | None
    gauge: Gauge
    clipped: tuple[float, float]  # shares of the ink and of its surroundings, in the worse entry
    palette: Palette | None  # the entries, where they differ; or the rest of one that divides, and its part
    pooling_px: float  # radius; in the picture only

    @property
    def carrying(self) -> list[str]:
        """The bands that show the difference, clearest first."""
        if self.finding != DIFFERENT or not self.contrast:
            return []
        return bands_beyond(self.contrast.ratios, self.bands)

    def summary(self) -> dict[str, Any]:
        contrast, divide = self.contrast, self.divide
        return {
            "finding": self.finding,
            "reason": self.reason or None,
            "statement": self.statement,
            "difference": contrast and contrast.difference.round(4).tolist(),
            "difference_over_limit": contrast and round(contrast.ratio, 2),
            "over_limit_by_band": contrast and dict(zip(self.bands, contrast.ratios.round(2).tolist())),
            "differs_in": self.carrying,
            "divides": divide and {"entry": "AB"[divide.entry], "box": list(divide.box)},
            "stretches": contrast and list(contrast.pieces),
            "control_over_limit": self.control and round(self.control, 2),
            "stroke_width_px": round(self.gauge.width, 1),
            "pooling_px": self.pooling_px,
        }


def bands_beyond(found: Values, bands: tuple[str, ...]) -> list[str]:
    return [bands[band] for band in np.argsort(-found, kind="stable") if found[band] > 1]


def measure_contrast(entries: list[Entry], a: Description, b: Description) -> Contrast:
    found, limit = gap(a, b), limits(len(a.tint) - 2)
    slope, clouds = common_slope(a, b), []
    for entry, line, side in zip(entries, (a, b), (0.5, -0.5)):
        weight = weights(entry.pieces) * trust_in(entry.pieces)
        pieces = entry.pieces.only(
            weight >= weight.mean() / 2
        )  # scraps would fill the plot, and count for little
        rest = pieces.tint - line.tint - (pieces.darkness - line.darkness)[:, None] * slope
        clouds.append(draw(rest + side * found.difference, MOST_PLOTTED)[:, COLOUR].round(4))
    return Contrast(
        pieces=(len(entries[0].pieces), len(entries[1].pieces)),
        darkness=(float(a.darkness), float(b.darkness)),
        difference=found.difference,
        limit=found.colour * limit[0] ** 2,
        capture_limits=np.sqrt(found.captures) * limit[1:],
        ratios=ratios(a, b),
        a=clouds[0],
        b=clouds[1],
    )


def where_divided(entries: list[Entry]) -> tuple[Divide, Palette]:
    divisions = {number: entry.division for number, entry in enumerate(entries) if entry.division}
    number = max(divisions, key=lambda number: divisions[number].ratio)
    entry, smaller = entries[number], divisions[number].smaller
    centres, reach = entry.pieces.centre[smaller], SIDE / 2 * entry.gauge.width
    left, top, right, bottom = (
        np.r_[centres.min(0) - reach, centres.max(0) + reach].clip(0).astype(int).tolist()
    )
    rest, part = (describe(rows @ moments(entry.pieces)) for rows in (~smaller, smaller))
    return Divide(number, (left, top, right, bottom), divisions[number].ratio), fit_palette(rest, part)


def compare_entries(
    a: Entry,
    b: Entry,
    control: Entry | None = None,
    *,
    captures: tuple[str, ...] = (),
    chosen_by_map: bool = False,
    pooling: float = 1.0,
) -> Comparison:
    """`control` is undisputed writing in one pen, and can only make the finding more cautious.

    All are on one page. `pooling` multiplies the picture's radius.
    """
    lines, conditions = gathered([a, b])
    ratio = ratios(lines[0], lines[1]).max()
    place = outcomes(ratio, (lines[0], lines[1]), (conditions[0], conditions[1]))
    finding, reason = finding_and_reason(int(place))
    contrast = None if reason == LITTLE_INK else measure_contrast([a, b], lines[0], lines[1])
    control_ratio = control.division.ratio if control and control.division else None
    if finding == DIFFERENT and control_ratio and control_ratio > min(ratio / CONTROL_MARGIN, SURELY_DIVIDED):
        finding, reason = INCONCLUSIVE, CONTROL_VARIES
    divide, palette = None, None
    if finding == DIFFERENT:
        palette = fit_palette(lines[0], lines[1])
    elif reason == TWO_INKS:
        divide, palette = where_divided([a, b])
    bands = ("colour", *captures)
    words = [statement(finding, reason)]
    if contrast and finding == DIFFERENT and captures:
        words = [difference_in(bands_beyond(contrast.ratios, bands))]
    if divide:
        left, top, right, bottom = divide.box
        words.append(f"Entry {'AB'[divide.entry]} divides round {left},{top} to {right},{bottom}.")
    if control and control_ratio is None:
        words.append("The control has too little ink and was not used.")
    if chosen_by_map:
        words.append(CHOSEN_BY_MAP)
    gauge = Gauge((a.gauge.width + b.gauge.width) / 2, min(a.gauge.depth, b.gauge.depth))
    return Comparison(
        finding=finding,
        reason=reason,
        statement=" ".join(words),
        bands=bands,
        contrast=contrast,
        control=control_ratio,
        divide=divide,
        gauge=gauge,
        clipped=(max(a.clipped, b.clipped), max(a.burnt, b.burnt)),
        palette=palette,
        pooling_px=float(round(max(pooling, 0) * pooling_radius(palette, gauge.width))),
    )
