"""Whether patches and their reference values belong together, before a profile is built on them."""

import numpy as np

from inksplit.basics import Array, Refusal
from inksplit.calibration.matrix import fit_matrix
from inksplit.calibration.model import Patches
from inksplit.colour.cielab import delta_e, lab_to_xyz, xyz_to_lab

FEWEST, MOST = 12, 10_000
CLIPPED = 0.997


def listed(ids: tuple[str, ...], chosen: Array) -> str:
    names = [ids[index] for index in np.flatnonzero(chosen)]
    more = f" and {len(names) - 4} more" if len(names) > 4 else ""
    return ("patch " if len(names) == 1 else "patches ") + ", ".join(names[:4]) + more


def check_range(patches: Patches) -> None:
    different = len(np.unique(patches.rgb, axis=0))
    if different < FEWEST:
        raise Refusal(f"There are too few patches ({different} different); give at least {FEWEST}.")
    if len(patches.ids) > MOST:
        raise Refusal(f"There are {len(patches.ids):,} patches; give at most {MOST:,}.")
    if patches.lab.std(0).min() < 3:
        raise Refusal("The patches cover too few colours; use a chart with greys and every hue.")
    if np.linalg.svd(patches.rgb - patches.rgb.mean(0), compute_uv=False)[2] < 1e-3 * len(patches.ids) ** 0.5:
        raise Refusal("The patches were not recorded in three colour channels; capture the chart in colour.")


def check_table(patches: Patches, reference: str) -> None:
    errors = delta_e(fit_matrix(patches.rgb, patches.lab).to_lab(patches.rgb), patches.lab)
    if errors.mean() > 11:
        raise Refusal(
            f"The patches do not match {reference} (mean Delta E {errors.mean():.0f}); use the reference for "
            "this chart, with the same patch names."
        )
    clipped = (patches.rgb.max(1) > CLIPPED) | (patches.rgb.min(1) <= 0)
    if (stray := (errors > max(25, 8 * np.median(errors))) & ~clipped).any():
        raise Refusal(
            f"The RGB values of {listed(patches.ids, stray)} do not match {reference}; correct or remove "
            "those rows."
        )


def check_picture(patches: Patches, quarters: Array, reference: str) -> Array:
    """`quarters` is (N, 4, 3), as sampled. Returns the few shaded or marked patches to leave out."""
    matrix = fit_matrix(patches.rgb, patches.lab)
    lab = matrix.to_lab(patches.rgb)
    errors = delta_e(lab, patches.lab)
    uneven = delta_e(matrix.to_lab(quarters.reshape(-1, 3)).reshape(-1, 4, 3), lab[:, None]).max(1)
    # Neighbours on an IT8 are alike and it is scanned flat, so a misreading shows as a smaller error.
    limit = 9 if len(errors) <= 24 else 5
    stray = errors > max(14, 5 * np.median(errors))
    if np.percentile(uneven, 75) > limit and errors.mean() < 20:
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
    spoilt = stray | (uneven > 10)
    if spoilt.sum() <= len(spoilt) / 12:
        stray &= ~_shaded(lab, patches.lab)
    else:
        stray = spoilt
    if stray.any():
        raise Refusal(
            f"The chart does not match {reference} at {listed(patches.ids, stray)}; uncover any hidden or "
            "glaring part, and check the grid and that the reference is this chart's."
        )
    return spoilt


def _shaded(lab: Array, reference: Array) -> Array:
    """The right colour in less light. A grey cannot be told from a darker cover, and never counts."""
    xyz, true = lab_to_xyz(lab), lab_to_xyz(reference)
    gain = np.clip(true[:, 1] / np.maximum(xyz[:, 1], 1e-6), 1, 8)[:, None]
    return (delta_e(xyz_to_lab(xyz * gain), reference) < 10) & (np.hypot(*reference.T[1:]) > 15)
