"""Signs that a profile is poor, or is not the profile of this scan."""

import math

import numpy as np

from inksplit.basics import Array
from inksplit.colour.table import to_floats
from inksplit.profiles import icc
from inksplit.profiles.profile import Profile

LARGE_ERROR = 5  # mean Delta E: twice that of the worst default profile in docs/validation.md
BRIGHTEST_PAPER = 100.5  # L*: a perfect white, with room for rounding
_SAMPLES = 4096  # pixels, which is enough for a median and quick enough for the window's thread


def profile_warnings(profile: Profile, pixels: Array | None = None) -> list[str]:
    """Sentences for the examiner, each with a cause and a remedy; usually there are none.

    `pixels` is a whole scan, the pixels painted as paper, or the paper's one colour: (..., 3) in the file's
    own values, as integers or as floats on 0-1. Their median is taken for the paper. Without them, the
    profile is judged alone.
    """
    warnings = []
    error = _mean_error(profile)
    if error is not None and error > LARGE_ERROR:
        warnings.append(
            f"The profile misses its own chart's colours by a mean Delta E of {error:.1f}, where a good one "
            f"stays under {LARGE_ERROR}; build it again from an evenly lit chart and that chart's reference."
        )
    if pixels is not None and pixels.size and (paper := _paper_lightness(profile, pixels)) > BRIGHTEST_PAPER:
        warnings.append(
            f"The profile makes the paper brighter than any surface (L* {paper:.0f}, where a perfect white "
            "is 100), so its colours are wrong for this scan; use a profile made with the same device, "
            "settings and exposure."
        )
    return warnings


def _mean_error(profile: Profile) -> float | None:
    if profile.icc is None:
        return profile.held_out_delta_e
    errors = icc.chart_errors(profile.icc)
    return None if errors is None else float(errors.mean())


def _paper_lightness(profile: Profile, pixels: Array) -> float:
    """The median L* on an even grid over the pixels."""
    grid = np.atleast_2d(pixels)
    step = math.ceil((grid.size / 3 / _SAMPLES) ** (1 / (grid.ndim - 1)))
    rgb = grid[(slice(None, None, step),) * (grid.ndim - 1)].reshape(-1, 3)
    return float(np.median(profile.to_lab(to_floats(rgb) if rgb.dtype.kind == "u" else rgb)[:, 0]))
