"""A tone curve and a matrix from device RGB to XYZ, fitted together for the least error in CIELAB.

The curve and the fit are our own. The root terms span the same space as the second-degree terms of Finlayson,
Mackiewicz and Hurlbert, "Color Correction Using Root-Polynomial Regression" (2015). The constants were chosen
on the devices in docs/validation.md.
"""

from dataclasses import dataclass

import numpy as np

from inksplit.basics import Array, Colours, Vector
from inksplit.calibration.robust import fit_robustly
from inksplit.colour.cielab import lab_to_xyz, xyz_to_lab
from inksplit.colour.precision import floats

# The parameters, in order, and how far each is expected to stray from its start. Few or noisy patches
# leave it there.
_TONE_SPREAD = [1.0, 0.02, 0.02, 0.02, 0.2, 0.3]  # log exponent, each channel's own, root toe, log shoulder
_MATRIX_SPREAD = [3.0] * 9
_EXTRA_SPREAD = [0.05] * 9 + [0.005] * 3  # root terms, flare
_TONE_LIMIT = 3  # on each tone parameter, so that no trial step overflows

_STARTING_EXPONENTS = (0.7, 1, 1.4, 1.8, 2.2, 2.8)  # around linear files (1) and ordinary ones (2.2)
_STARTING_ROOT_TOE = 0.15  # a toe of 0.02, between a pure power's 0 and sRGB's 0.055
_DARK = 0.02  # added to Y, so that the blackest patch does not outweigh the rest in the first estimate
_DIMMEST_WHITE = 0.05  # of the largest value, so that a dead channel is never divided by


@dataclass(frozen=True, eq=False)
class ToneMatrix:
    """Takes device RGB on 0-1 to CIELAB (D50)."""

    white: Vector  # device RGB of the chart's white
    tone: Array  # (5,): exponents of R, G and B, then toe and shoulder
    rows: Array  # to XYZ from R, G, B (3, 3), or from those, three root terms and flare (7, 3)

    def __post_init__(self) -> None:
        if (self.white.shape, self.tone.shape) != ((3,), (5,)) or self.rows.shape not in ((3, 3), (7, 3)):
            raise ValueError("the tone curve or the matrix has the wrong size")

    def cube_roots(self, rgb: Colours) -> Colours:
        """Of the light in each channel: evenly spaced to the eye, whatever the encoding and exposure."""
        rgb = floats(rgb)
        return np.cbrt(_light(rgb.T, self.white.astype(rgb.dtype), self.tone.astype(rgb.dtype)).T)

    def lab_at(self, roots: Colours) -> Colours:
        """CIELAB from `cube_roots`."""
        return xyz_to_lab(_xyz((roots * roots * roots).T, self.rows.astype(roots.dtype)))

    def to_lab(self, rgb: Colours) -> Colours:
        return self.lab_at(self.cube_roots(rgb))


def _light(rgb: Array, white: Vector, tone: Array) -> Array:
    """Channels (3, N) made proportional to light, 1 on the white, by one curve or by a stack of curves."""
    exponents, toe, shoulder = tone[..., :3, None], tone[..., 3:4, None], tone[..., 4:5, None]

    def curve(values: Array) -> Array:
        power = ((np.maximum(values, 0) / white.max() + toe) / (1 + toe)) ** exponents
        below = np.minimum(power, 1)  # above the white, the shoulder goes on along its tangent
        return below / (below + shoulder * (1 - below)) + shoulder * (power - below)

    return curve(np.ascontiguousarray(rgb)) / curve(white[:, None])


def _xyz(light: Array, rows: Array) -> Array:
    """Relative XYZ (N, 3) from light (3, N), or a stack of each."""
    xyz = light.swapaxes(-1, -2) @ rows[..., :3, :]
    if rows.shape[-2] > 3:
        roots = np.sqrt(light)
        mixed = (roots - np.roll(roots, -1, axis=-2)) ** 2  # zero on grey; scales with exposure
        xyz += mixed.swapaxes(-1, -2) @ rows[..., 3:6, :] + rows[..., 6:, :]
    return xyz


def _tone(parameters: Array) -> Array:
    """Fitted as logarithms and a root, so that every value of the parameters gives a rising curve."""
    head = np.clip(parameters[..., : len(_TONE_SPREAD)], -_TONE_LIMIT, _TONE_LIMIT)
    exponents = np.exp(head[..., :1] + head[..., 1:4])
    return np.concatenate([exponents, head[..., 4:5] ** 2, np.exp(head[..., 5:])], axis=-1)


def _rows(parameters: Array) -> Array:
    return parameters[..., len(_TONE_SPREAD) :].reshape(*parameters.shape[:-1], -1, 3)


def _chart_white(rgb: Colours, lab: Colours) -> Vector:
    """What the device recorded for the lightest and greyest patch."""
    whiteness = lab[:, 0] - np.hypot(lab[:, 1], lab[:, 2])
    return np.maximum(rgb[np.argmax(whiteness)], _DIMMEST_WHITE * rgb.max())


def _first_estimate(rgb: Colours, xyz: Colours, white: Vector, exponent: float) -> Array:
    """The parameters of a power curve, and of the 3 by 3 matrix that follows from it by least squares."""
    head = np.array([np.log(exponent), 0, 0, 0, _STARTING_ROOT_TOE, 0])
    weights = (xyz[:, 1:2] + _DARK) ** (-2 / 3)  # the slope of CIELAB's cube root
    light = _light(rgb.T, white, _tone(head)).T
    return np.r_[head, np.linalg.lstsq(light * weights, xyz * weights)[0].ravel()]


def fit_matrix(rgb: Colours, lab: Colours, *, plain: bool = False) -> ToneMatrix:
    """From patches' device RGB on 0-1 and their true CIELAB. `plain` leaves out the root terms and flare."""
    white, xyz = _chart_white(rgb, lab), lab_to_xyz(lab)

    def errors(parameters: Array) -> Array:
        return xyz_to_lab(_xyz(_light(rgb.T, white, _tone(parameters)), _rows(parameters))) - lab

    estimates = [_first_estimate(rgb, xyz, white, exponent) for exponent in _STARTING_EXPONENTS]
    start = min(estimates, key=lambda parameters: np.abs(errors(parameters)).sum())
    extra = [] if plain else _EXTRA_SPREAD
    spread = np.array(_TONE_SPREAD + _MATRIX_SPREAD + extra)
    fitted = fit_robustly(errors, np.r_[start, np.zeros(len(extra))], spread)
    return ToneMatrix(white, _tone(fitted), _rows(fitted))
