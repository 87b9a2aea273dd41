"""The outcome of comparing two entries, as a value that can be stored."""

from dataclasses import dataclass
from typing import Any

from inksplit.basics import Array
from inksplit.methods.comparison.contrast import Contrast
from inksplit.methods.comparison.shades import Strokes

DIFFERENT, NOT_DISTINGUISHED, INCONCLUSIVE = "different", "not-distinguished", "inconclusive"

# Why a finding is inconclusive.
LITTLE_INK = "too little ink"
NO_COMMON_DARKNESS = "no darkness in common"
DIFFERENT_PAPER = "different paper beneath"
CLIPPING = "clipping"
NO_COLOUR = "no colour in the scan"
STROKES_VARY = "the strokes vary too much"
CONTROL_VARIES = "the control varies too much"

# Besides lying beyond the one-pen limit, a difference must meet these.
LEAST_ACCURACY = 0.8
CONTROL_MARGIN = 1.5  # times the control's own ratio


@dataclass(frozen=True)
class Palette:
    """The two inks' colours as they look at one zoom."""

    shrink: int
    middle: Array  # (7, 2): `Shades.terms` to the colour midway between the inks
    half: Array  # (3, 2): the first three terms to the step from there to A
    metric: Array  # 2 x 2: makes the scatter of pooled colours round
    stray: Array  # 2 x 2: the same for single pixels


@dataclass(frozen=True)
class Control:
    """One pen's own variation, from undisputed writing."""

    stretches: Array  # (N, 2) colours, from their own mean
    ratio: float  # the largest difference between its parts, over the one-pen limit


@dataclass(frozen=True)
class Comparison:
    finding: str
    reason: str  # of an inconclusive finding, in a few words; otherwise empty
    statement: str
    contrast: Contrast | None  # None where nothing could be measured
    control: Control | None
    strokes: Strokes
    clipped: tuple[float, float]  # shares of the ink and of the paper beside it, in the worse entry
    dpi: float | None
    pooling_px: float  # radius; in the picture only
    reach: int  # pixels of surround that the picture needs at full size
    depth: float  # darkness of the paler entry's cores
    texture: float  # darkness that the bare paper's own pattern reaches
    palettes: tuple[Palette, ...]  # empty unless a difference was found

    @property
    def accuracy(self) -> float | None:
        return self.contrast.accuracy if self.contrast else None

    def summary(self) -> dict[str, Any]:
        contrast = self.contrast
        return {
            "finding": self.finding,
            "reason": self.reason or None,
            "statement": self.statement,
            "held_out_accuracy": contrast and round(contrast.accuracy, 3),
            "difference": contrast and contrast.difference.round(4).tolist(),
            "difference_over_limit": contrast and round(contrast.ratio, 2),
            "stretches": contrast and [len(contrast.a), len(contrast.b)],
            "control_over_limit": self.control and round(self.control.ratio, 2),
            "stroke_width_px": round(self.strokes.width, 1),
            "pooling_px": self.pooling_px,
        }
