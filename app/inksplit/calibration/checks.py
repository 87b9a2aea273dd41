"""Whether patches and their reference values belong together, before a profile is built on them.

The limits are our own, not a standard's. Errors are Delta E (CIE 1976) after fitting a tone curve and matrix.
"""

import numpy as np

from inksplit.basics import Array, Colours, Refusal, Values
from inksplit.calibration.chart import LAYOUTS
from inksplit.calibration.matrix import fit_matrix
from inksplit.calibration.model import Patches
from inksplit.colour.cielab import delta_e, lab_to_xyz, xyz_to_lab

FEWEST, MOST = 12, 10_000  # patches
CLIPPED = 0.997  # of full scale: above 254 of 255
_LEAST_SPREAD = 3  # the deviation of each of L*, a* and b* over a chart
_LEAST_THICKNESS = 1e-3  # the deviation of RGB in its thinnest direction; a grey picture has none

_TABLE_ERROR = 11  # mean
_MISTYPED, _MISTYPED_MEDIANS = 25, 8  # a row's error is over both: this, and this many times the median

# Neighbours on an IT8 are alike and it is scanned flat, so a misreading shows as a smaller error.
_COLORCHECKER_ERROR, _IT8_ERROR = 9, 5
_HIDDEN, _HIDDEN_MEDIANS = 14, 5  # as for a mistyped row
_OTHER_CHART = 20  # at this mean error, uneven patches say nothing about the grid
_MARKED = 10  # between a quarter of a patch and the whole
_MOST_LEFT_OUT = 1 / 12  # two of a ColorChecker's patches
_DEEPEST_SHADE = 8  # times less light
_SAME_COLOUR, _GREY = 10, 15  # a shaded patch's error once it is brightened, and the chroma that it needs
_NAMED = 4  # patches in a message


def listed(ids: tuple[str, ...], chosen: Values) -> str:
    """The chosen patches, as a message names them."""
    names = [ids[index] for index in np.flatnonzero(chosen)]
    more = f" and {len(names) - _NAMED} more" if len(names) > _NAMED else ""
    return ("patch " if len(names) == 1 else "patches ") + ", ".join(names[:_NAMED]) + more


def check_range(patches: Patches) -> None:
    """Refuse patches too few, too many or too alike to fit."""
    different = len(np.unique(patches.rgb, axis=0))
    if different < FEWEST:
        raise Refusal(f"There are too few patches ({different} different); give at least {FEWEST}.")
    if len(patches.ids) > MOST:
        raise Refusal(f"There are {len(patches.ids):,} patches; give at most {MOST:,}.")
    if patches.lab.std(0).min() < _LEAST_SPREAD:
        raise Refusal("The patches cover too few colours; use a chart with greys and every hue.")
    singular = np.linalg.svd(patches.rgb - patches.rgb.mean(0), compute_uv=False)
    if singular[-1] < _LEAST_THICKNESS * len(patches.ids) ** 0.5:
        raise Refusal("The patches were not recorded in three colour channels; capture the chart in colour.")


def check_table(patches: Patches, reference: str) -> None:
    """Refuse a table that belongs to another chart than the named reference, or has mistyped rows."""
    errors = delta_e(fit_matrix(patches.rgb, patches.lab).to_lab(patches.rgb), patches.lab)
    if errors.mean() > _TABLE_ERROR:
        raise Refusal(
            f"The patches do not match {reference} (mean Delta E {errors.mean():.0f}); use the reference for "
            "this chart, with the same patch names."
        )
    clipped = (patches.rgb.max(1) > CLIPPED) | (patches.rgb.min(1) <= 0)
    if (stray := (errors > max(_MISTYPED, _MISTYPED_MEDIANS * np.median(errors))) & ~clipped).any():
        raise Refusal(
            f"The RGB values of {listed(patches.ids, stray)} do not match {reference}; correct or remove "
            "those rows."
        )


def check_picture(patches: Patches, quarters: Array, reference: str) -> Values:
    """Refuse a misread chart, or say which few patches to leave out as shaded or marked.

    `quarters` is (N, 4, 3), from `read_quarters`.
    """
    matrix = fit_matrix(patches.rgb, patches.lab)
    lab = matrix.to_lab(patches.rgb)
    errors = delta_e(lab, patches.lab)
    uneven = delta_e(matrix.to_lab(quarters.reshape(-1, 3)).reshape(-1, 4, 3), lab[:, None]).max(1)
    stray = errors > max(_HIDDEN, _HIDDEN_MEDIANS * np.median(errors))
    _check_grid(errors, uneven, stray, reference)
    spoilt = stray | (uneven > _MARKED)
    hidden = stray & ~_shaded(lab, patches.lab) if spoilt.mean() <= _MOST_LEFT_OUT else spoilt
    if hidden.any():
        raise Refusal(
            f"The chart does not match {reference} at {listed(patches.ids, hidden)}; uncover any hidden or "
            "glaring part, and check the grid and that the reference is this chart's."
        )
    return spoilt


def _check_grid(errors: Values, uneven: Values, stray: Values, reference: str) -> None:
    """Refuse a chart that is wrong as a whole, and not only at its `stray` patches."""
    limit = _COLORCHECKER_ERROR if len(errors) <= len(LAYOUTS["colorchecker"].ids) else _IT8_ERROR
    if np.percentile(uneven, 75) > limit and errors.mean() < _OTHER_CHART:
        raise Refusal(
            "The grid lies across the edges of the patches; put its corners on the outer corners of the "
            "block of patches."
        )
    if np.median(errors) > limit or (errors.mean() > limit and not stray.any()):
        raise Refusal(
            f"The patches under the grid do not match {reference} (mean Delta E {errors.mean():.0f}); check "
            "that the grid is not a row or column out, that none is hidden, and that the reference is this "
            "chart's."
        )


def _shaded(lab: Colours, reference: Colours) -> Values:
    """The right colour in less light. A grey cannot be told from a darker cover, and never counts."""
    xyz, true = lab_to_xyz(lab), lab_to_xyz(reference)
    gain = np.clip(true[:, 1] / np.maximum(xyz[:, 1], 1e-6), 1, _DEEPEST_SHADE)[:, None]
    return (delta_e(xyz_to_lab(xyz * gain), reference) < _SAME_COLOUR) & (np.hypot(*reference.T[1:]) > _GREY)
