"""Polynomial calibration after Jetsu et al., "Color Calibration of Digital Camera Using Polynomial
Transformation". RGB is the file's own, on 0-1."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np

from inksplit.basics import Array, Colours, Refusal
from inksplit.calibration.kernel import left_out_errors
from inksplit.colour.cielab import delta_e
from inksplit.colour.precision import floats

DEGREES = {3: 1, 10: 2, 20: 3, 35: 4}  # by number of terms
REGULARISATIONS = ("tikhonov", "tsvd", "none")
_LAMBDAS = np.logspace(-9, 1, 21)  # from no effect on RGB on 0-1 to flattening the fit
_NEGLIGIBLE = 1e-10  # of the largest singular value; a smaller one is rounding error
_MOST_LEVERAGE = 1 - 1e-9  # at 1, a patch alone decides its own fit and cannot be left out


@dataclass(frozen=True, eq=False)
class Polynomial:
    weights: Array  # (terms, outputs)
    regularisation: str
    strength: float  # Tikhonov's lambda, or the number of singular values kept

    def __call__(self, rgb: Colours) -> Array:
        """(N, outputs): the product XW."""
        rgb = floats(rgb)
        return expand(rgb, len(self.weights)) @ self.weights.astype(rgb.dtype)


def expand(rgb: Colours, terms: int) -> Array:
    """The matrix X, (N, terms): R, G, B, or else 1 and every product of them up to the degree."""
    if terms == 3:
        return rgb
    channels = np.ascontiguousarray(rgb.T)
    products: dict[tuple[int, ...], Array] = {(): np.ones_like(channels[0])}
    for degree in range(1, DEGREES[terms] + 1):
        for factors in combinations_with_replacement(range(3), degree):
            products[factors] = products[factors[:-1]] * channels[factors[-1]]
    return np.array(list(products.values())).T


def _filters(singular: Array, regularisation: str) -> Iterator[tuple[float, Array]]:
    """How much of each singular direction a solution keeps: equations 2, 3 and 4 in one form."""
    if regularisation == "tikhonov":
        yield from ((float(value), singular**2 / (singular**2 + value)) for value in _LAMBDAS)
    elif regularisation == "tsvd":
        yield from ((float(n), 1.0 * (np.arange(len(singular)) < n)) for n in range(3, len(singular) + 1))
    else:
        yield 0.0, np.ones(len(singular))


def _solutions(
    rgb: Colours, values: Array, terms: int, regularisation: str
) -> Iterator[tuple[Polynomial, Array | None]]:
    """The fit at each strength, with the values that it gives each patch when that one is left out.

    Those are exact for least squares and Tikhonov; for truncated SVD they hold the kept directions fixed.
    """
    left, singular, right = np.linalg.svd(expand(rgb, terms), full_matrices=False)
    rank = int((singular > singular[0] * _NEGLIGIBLE).sum())
    left, singular, right = left[:, :rank], singular[:rank], right[:rank]
    projected = left.T @ values
    for strength, kept in _filters(singular, regularisation):
        fit = Polynomial(right.T @ ((kept / singular)[:, None] * projected), regularisation, strength)
        checkable = (left**2 @ kept).max() < _MOST_LEVERAGE
        yield fit, values - left_out_errors(values, left, kept) if checkable else None


def fit_polynomial(
    rgb: Colours,
    values: Array,
    *,
    to_lab: Callable[[Array], Array] = np.asarray,
    terms: int | None = None,
    regularisation: str = "tikhonov",
    test: tuple[Colours, Colours] | None = None,
) -> Polynomial:
    """The degree and strength with the least mean Delta E on `test` (RGB, CIELAB), else by leave-one-out.

    `values` is the patches' CIELAB, or their spectra with the `to_lab` that converts them.
    """
    best, least, lab = None, np.inf, to_lab(values)
    for count in [terms] if terms else DEGREES:
        if regularisation == "none" and len(rgb) <= count:
            continue
        for fit, left_out in _solutions(rgb, values, count, regularisation):
            if test is not None:
                error = delta_e(to_lab(fit(test[0])), test[1]).mean()
            else:
                error = np.inf if left_out is None else delta_e(to_lab(left_out), lab).mean()
            if error < least:
                best, least = fit, error
    if best is None:
        raise Refusal(
            f"There are too few different patches to fit and check {terms or 3} terms by plain least "
            "squares; use Tikhonov regularisation, fewer terms or more patches."
        )
    return best
