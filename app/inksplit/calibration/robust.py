"""Fitting parameters to a chart so that one spoilt patch cannot steer them."""

from collections.abc import Callable

import numpy as np

from inksplit.basics import Array, Values

_ROUNDS = 40  # at most; a chart needs about five
_SETTLED = 1e-4  # a round that lowers the cost by less than this share is the last
_LEAST_SQUARE = 1e-4  # a Delta E of 0.01, so that exact patches do not get infinite weight
_NUDGE = 1e-6  # of each parameter, for slopes by forward differences


def fit_robustly(errors: Callable[[Array], Array], start: Array, spread: Array) -> Array:
    """The parameters with the least sum of colour differences, under a Gaussian prior.

    `errors` takes parameters (..., P) to each patch's error in CIELAB, (..., N, 3). The prior has the mean
    `start` and the deviations `spread`, both (P,). The method is iteratively reweighted least squares
    (Holland and Welsch, 1977).
    """
    parameters = start
    for _ in range(_ROUNDS):
        weights = _patch_weights(errors(parameters))
        parameters, gain = _least_squares(errors, weights, parameters, start, spread)
        if gain < _SETTLED:
            break
    return parameters


def _patch_weights(errors: Array) -> Values:
    """One over the variance of a coordinate for the median patch, falling as 1 / Delta E for worse ones."""
    squares = (errors**2).sum(-1)
    typical = max(np.median(squares), _LEAST_SQUARE)
    return errors.shape[-1] / np.sqrt(typical * (squares + typical) / 2)


def _least_squares(
    errors: Callable[[Array], Array], weights: Values, guess: Array, start: Array, spread: Array
) -> tuple[Array, float]:
    """The best parameters for fixed weights, by the dogleg method, and the share of the cost they save."""
    from scipy.optimize import least_squares

    def residuals(parameters: Array) -> Array:
        weighted = errors(parameters) * np.sqrt(weights)[:, None]
        return np.hstack([weighted.reshape(*parameters.shape[:-1], -1), (parameters - start) / spread])

    def slopes(parameters: Array) -> Array:  # all nudges at once, which is far quicker than SciPy's loop
        found = residuals(np.vstack([parameters, parameters + _NUDGE * np.eye(len(start))]))
        return (found[1:] - found[0]).T / _NUDGE

    before = (residuals(guess) ** 2).sum()
    best = least_squares(residuals, guess, slopes, method="dogbox", ftol=_SETTLED)
    return best.x, float(1 - (best.fun**2).sum() / before) if before else 0.0
