"""How far a result is from the truth. Colour differences are CIE 1976 Delta E, taking the values as sRGB."""

import cv2
import numpy as np
from scipy.stats import mannwhitneyu

from validation.benchmarks.removal_pages import (
    BARE,
    COVER_ALONE,
    COVERED_WRITING,
    OTHER_INK,
    OTHERWISE_COVERED,
    WRITING_ALONE,
)

# Shares of: covered writing lost; cover left or drawn as writing; anything else altered.
SPOILT = (0.15, 0.1, 0.05)
ALTERED = 10  # Delta E
LESS_LEGIBLE = 0.01  # a further share of misordered pairs


def _lab(colours):
    rounded = np.float32(np.rint(255 * colours.clip(0, 1)) / 255)
    return cv2.cvtColor(rounded.reshape(-1, 1, 3), cv2.COLOR_RGB2Lab)[:, 0]


def _apart(first, second, where):
    return np.linalg.norm(_lab(first[where]) - _lab(second[where]), axis=1) if where.any() else np.zeros(0)


def _share(truths):
    return truths.mean() if truths.size else 0.0


def misread(page, result):
    """Which pixels of the covered writing are lost, and which of the cover alone show as a mark.

    A mark has a third of the writing's own contrast.
    """
    mark = np.median(_apart(page.rgb, page.blank, page.zones == WRITING_ALONE)) / 3
    hidden, alone = (
        _apart(result, page.blank, page.zones == zone) for zone in (COVERED_WRITING, COVER_ALONE)
    )
    return hidden <= mark, alone > mark


def errors(page, result):
    """The three shares that SPOILT limits."""
    changed = (result != page.rgb).any(2)
    altered = np.zeros_like(changed)
    altered[changed] = _apart(result, page.rgb, changed) > ALTERED
    elsewhere = max(_share(altered[page.zones == zone]) for zone in (WRITING_ALONE, OTHER_INK, BARE))
    return np.array([*map(_share, misread(page, result)), elsewhere])


def ghost(page, result):
    """The mean error under the cover or, on a real page, where the cover lies alone."""
    if page.truth is None:
        return _apart(result, page.blank, page.zones == COVER_ALONE).mean()
    return _apart(
        result, page.truth, np.isin(page.zones, (COVER_ALONE, COVERED_WRITING, OTHERWISE_COVERED))
    ).mean()


def confusion(page, result):
    """Under the cover, the share of pairs in which a pixel of writing is lighter than one without."""
    hidden, alone = (result[page.zones == zone] for zone in (COVERED_WRITING, COVER_ALONE))
    if not len(hidden):
        return 0.0
    return mannwhitneyu(_lab(hidden)[:, 0], _lab(alone)[:, 0]).statistic / len(hidden) / len(alone)
