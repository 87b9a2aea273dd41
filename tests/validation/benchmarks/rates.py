"""Counting errors, and writing them where the product reads them."""

import json

import numpy as np
from scipy.stats import binomtest

from inksplit.engine.rates import Rate
from inksplit.storage import resource, to_plain


def counted(data, what, hits, simulated, use=""):
    """`hits` has one truth for each case."""
    count, total = int(np.sum(hits)), len(hits)
    interval = tuple(round(float(end), 4) for end in binomtest(count, total).proportion_ci())
    return Rate(data, what, count, total, interval, simulated, use)


def write_rates(method, rates, folder=None):
    folder = folder or resource("rates")
    folder.mkdir(exist_ok=True)
    (folder / f"{method}.json").write_text(json.dumps(to_plain(rates), indent=1) + "\n", encoding="utf-8")
