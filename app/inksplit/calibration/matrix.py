"""A tone curve and a matrix from device RGB to XYZ, fitted together for the least error in CIELAB."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from inksplit.basics import Array
from inksplit.colour.cielab import lab_to_xyz, xyz_to_lab
from inksplit.colour.colorimetry import SRGB_TO_XYZ
from inksplit.colour.precision import floats

# How far each parameter is expected to stray from its start. Few or noisy patches leave it there.
_TONE_SPREAD = [1.0, 0.02, 0.02, 0.02, 0.2, 0.3]
_MATRIX_SPREAD = [3.0] * 9
_EXTRA_SPREAD = [0.05] * 9 + [0.005] * 3


@dataclass(frozen=True, eq=False)
class Matrix:
    white: Array  # (3,) device RGB of the chart's white
    tone: Array  # exponents of R, G and B, then toe and shoulder
    rows: Array  # to XYZ from R, G, B (3, 3), or from those, three root terms and flare (7, 3)

    def linear(self, rgb: Array) -> Array:
        """Values proportional to light, 1 on the chart's white."""
        rgb = floats(rgb)
        return _linear(rgb.T, self.white.astype(rgb.dtype), self.tone.astype(rgb.dtype)).T

    def place(self, rgb: Array) -> Array:
        """Cube roots of `linear`: evenly spaced to the eye, whatever the file's encoding and exposure."""
        return np.cbrt(self.linear(rgb))

    def lab_at(self, place: Array) -> Array:
        linear = (place * place * place).T
        return xyz_to_lab(_xyz(linear, self.rows.astype(place.dtype)))

    def to_lab(self, rgb: Array) -> Array:
        return self.lab_at(self.place(rgb))


def _linear(rgb: Array, white: Array, tone: Array) -> Array:
    """Channels (3, N) through one curve, or through a stack of curves."""
    exponents, toe, shoulder = tone[..., :3, None], tone[..., 3:4, None], tone[..., 4:5, None]

    def curve(values: Array) -> Array:
        power = ((np.maximum(values, 0) / white.max() + toe) / (1 + toe)) ** exponents
        below = np.minimum(power, 1)
        return below / (below + shoulder * (1 - below)) + shoulder * (power - below)

    return curve(np.ascontiguousarray(rgb)) / curve(white[:, None])


def _xyz(linear: Array, rows: Array) -> Array:
    xyz = linear.swapaxes(-1, -2) @ rows[..., :3, :]
    if rows.shape[-2] > 3:
        roots = np.sqrt(linear)
        mixed = (roots - np.roll(roots, -1, axis=-2)) ** 2  # zero on grey; scales with exposure
        xyz += mixed.swapaxes(-1, -2) @ rows[..., 3:6, :] + rows[..., 6:, :]
    return xyz


def _unpack(parameters: Array) -> tuple[Array, Array]:
    head = np.clip(parameters[..., :6], -3, 3)
    exponents = np.exp(head[..., :1] + head[..., 1:4])
    tone = np.concatenate([exponents, head[..., 4:5] ** 2, np.exp(head[..., 5:])], axis=-1)
    return tone, parameters[..., 6:].reshape(*parameters.shape[:-1], -1, 3)


def fit_matrix(rgb: Array, lab: Array, *, plain: bool = False) -> Matrix:
    """`plain` leaves out the root terms and the flare."""
    white = np.maximum(rgb[np.argmax(lab[:, 0] - np.hypot(lab[:, 1], lab[:, 2]))], 0.05 * rgb.max())
    xyz = lab_to_xyz(lab)

    def errors(parameters: Array) -> Array:
        tone, rows = _unpack(parameters)
        return xyz_to_lab(_xyz(_linear(rgb.T, white, tone), rows)) - lab

    def start_at(exponent: float) -> Array:
        weights = (xyz[:, 1:2] + 0.02) ** (-2 / 3)  # the slope of CIELAB
        head = np.array([np.log(exponent), 0, 0, 0, 0.15, 0])
        linear = _linear(rgb.T, white, _unpack(np.r_[head, SRGB_TO_XYZ.ravel()])[0]).T
        rows = np.linalg.lstsq(linear * weights, xyz * weights)[0]
        return np.r_[head, rows.ravel(), np.zeros(0 if plain else 12)]

    start = min(map(start_at, (0.7, 1, 1.4, 1.8, 2.2, 2.8)), key=lambda p: np.abs(errors(p)).sum())
    spread = np.array(_TONE_SPREAD + _MATRIX_SPREAD + ([] if plain else _EXTRA_SPREAD))
    return Matrix(white, *_unpack(_descend(errors, start, spread)))


def _descend(errors: Callable[[Array], Array], start: Array, spread: Array) -> Array:
    """Gauss-Newton steps on the summed colour differences, with a Gaussian prior around `start`."""
    parameters, nudge = start, 1e-6
    nudges = np.vstack([np.zeros(len(start)), nudge * np.eye(len(start))])
    shares = 0.5 ** np.arange(8)[:, None]
    for _ in range(40):
        found = errors(parameters + nudges)
        squares = (found[0] ** 2).sum(-1)
        typical = max(np.median(squares), 1e-4)
        weights = 3 / np.sqrt(typical * (squares + typical) / 2)  # one spoilt patch must not steer the fit
        slopes = ((found[1:] - found[0]) / nudge * np.sqrt(weights)[:, None]).reshape(len(start), -1)
        pull = slopes @ (found[0] * np.sqrt(weights)[:, None]).ravel() + (parameters - start) / spread**2
        step = np.linalg.solve(slopes @ slopes.T + np.diag(spread**-2), pull)
        trials = np.vstack([parameters - shares * step, parameters])
        costs = (errors(trials) ** 2).sum(-1) @ weights + (((trials - start) / spread) ** 2).sum(-1)
        parameters = trials[np.nanargmin(costs)]
        if np.nanmin(costs) > costs[-1] * (1 - 1e-4):
            break
    return parameters
