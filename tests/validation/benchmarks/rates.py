"""Counts and measures, in the form in which the product reads them."""

import numpy as np
from scipy.stats import binomtest

from inksplit.engine.kind import all_kinds
from inksplit.engine.rates import Figure, Rate


def counted(data, what, hits, simulated, use=""):
    """`hits` has one truth for each case."""
    count, total = int(np.sum(hits)), len(hits)
    interval = tuple(round(float(end), 4) for end in binomtest(count, total).proportion_ci())
    return Rate(data, what, count, total, interval, simulated, use)


def figure(data, measure, value, simulated, places=2):
    return Figure(data, measure, round(float(value), places), places, simulated)


def revisions(*methods):
    """Today's revisions of these methods, or of all."""
    known = {method: number for kind in all_kinds() for method, number in kind.revisions.items()}
    return {method: known[method] for method in methods or known}


def part_of(count, share):
    """How many of `count` simulated pages a run makes."""
    return max(1, round(count * share))
