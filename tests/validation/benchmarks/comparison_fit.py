"""Fitting the model of how one pen varies."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import brentq, minimize

from inksplit.methods.comparison.description import Description
from inksplit.methods.comparison.one_pen import ONE_PEN, gap, ratios
from inksplit.methods.comparison.verdict import Conditions, gathered, outcomes

FROM_REAL = ("gain", "sampling", "pages", "pressure", "place", "blueness", "strength", "paper", "paper_tint")
LARGEST = 1.0  # of any size fitted to simulated pages
TAILS = 20  # Student's degrees of freedom: nearly normal, but one misplaced box cannot set the sizes


@dataclass(frozen=True)
class Pairs:
    lines: tuple[Description, Description]
    conditions: tuple[Conditions, Conditions]
    across: np.ndarray

    def __getitem__(self, rows):
        lines, conditions = (tuple(side[rows] for side in both) for both in (self.lines, self.conditions))
        return Pairs(lines, conditions, self.across[rows])

    def ratios(self, pen):
        return ratios(*self.lines, self.across, pen)

    def outcomes(self, pen):
        return outcomes(self.ratios(pen).max(-1), self.lines, self.conditions)


def paired(first, second, across=False):
    lines, conditions = zip(gathered(first), gathered(second))
    return Pairs(lines, conditions, np.broadcast_to(across, len(first)))


def most_likely(pairs, start=ONE_PEN):
    """From real one-pen pairs. Those on one page weigh as much in all as those across pages."""
    weights = 1 / np.bincount(pairs.across)[pairs.across.astype(int)]

    def pen(logs):
        return replace(start, **dict(zip(FROM_REAL, np.exp(logs).tolist())))

    def surprise(logs):
        found = gap(*pairs.lines, pairs.across, pen(logs))
        squares = found.distances()[:, 0] ** 2
        return weights @ (np.log(np.linalg.det(found.colour)) + (TAILS + 2) * np.log1p(squares / TAILS))

    return pen(minimize(surprise, np.log([getattr(start, name) for name in FROM_REAL]), method="L-BFGS-B").x)


def covering(pen, name, pairs, share):
    """With the least value of one size that brings `share` of the one-pen pairs within the limit."""

    def excess(size):
        return np.quantile(pairs.ratios(replace(pen, **{name: size}))[:, 0], share) - 1

    if excess(LARGEST) > 0:  # some pairs are beyond its help
        return covering(pen, name, pairs, share - 1 / len(pairs.across))
    return replace(pen, **{name: brentq(excess, 0, LARGEST) if excess(0) > 0 else 0.0})
