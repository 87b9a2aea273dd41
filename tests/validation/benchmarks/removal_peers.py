"""The published linear methods, from exact masks. They share no code with the product."""

import numpy as np
from sklearn.svm import SVC

from validation.benchmarks.removal_pages import BARE, COVER_ALONE, WRITING_ALONE

SAMPLES = 200  # of each ink, as in Berger and Veenman
LEVEL = 1 / 255  # which keeps the logarithm of black finite


def _deconvolved(values, zones, choose_vectors):
    """Each value is paper + d D + u U + n N, with N at right angles to both inks. This takes u U away."""
    offsets = values - values[zones == BARE].mean(0, np.float64)
    desired, undesired = choose_vectors(offsets[zones == WRITING_ALONE], offsets[zones == COVER_ALONE])
    blind_to_desired = np.cross(np.cross(desired, undesired), desired)
    amount = offsets @ blind_to_desired / (undesired @ blind_to_desired)
    return values - amount[..., None] * undesired


def _means(*inks):
    return [ink.mean(0) for ink in inks]


def _beside_the_boundary(*inks):
    """Two points on either side of the SVM's line, among the angles of Berger and Veenman's equation 3."""
    rng = np.random.default_rng(0)
    drawn = np.array([rng.choice(ink, SAMPLES) for ink in inks])
    x = np.arctan2(drawn[..., 1], drawn[..., 0]) % (2 * np.pi)
    y = np.pi / 2 - np.arctan2(drawn[..., 2], np.linalg.norm(drawn, axis=2))
    angles = np.dstack([x, y])
    spread = np.sqrt(angles.var((0, 1)).mean())
    machine = SVC(kernel="linear").fit(np.vstack(angles) / spread, np.repeat([1, 0], SAMPLES))
    weights, means = machine.coef_[0] / spread, angles.mean(1)
    sides = machine.decision_function(means / spread)
    crossing = (means[1] * sides[0] - means[0] * sides[1]) / (sides[0] - sides[1])
    aside = weights / (weights @ weights) * np.abs(sides).mean()
    x, y = np.transpose([crossing + aside, crossing - aside])
    elevation = np.arcsin(np.clip(1 / np.tan(y), -1, 1))
    return np.c_[np.cos(elevation) * np.cos(x), np.cos(elevation) * np.sin(x), np.sin(elevation)]


def peer_results(page):
    """By the inks' mean colours, mean densities (Ruifrok and Johnston) and SVM (Berger and Veenman)."""
    return {
        "colours": _deconvolved(page.rgb, page.zones, _means),
        "density": np.exp(_deconvolved(np.log(page.rgb + LEVEL), page.zones, _means)) - LEVEL,
        "svm": _deconvolved(page.rgb, page.zones, _beside_the_boundary),
    }
