"""Fit the model of how one pen varies, and measure the error rates of comparisons and ink maps.

    cd tests; python -m validation.benchmarks.comparison FOLDER --source "whose pens" -o ../resources/rates

FOLDER holds scans from one device, and entries.csv with a row for each entry:

    scan,left,top,right,bottom,pen,colour,paper

Two pens are paired only if they have one `colour`. Rows with one `paper` are on like paper. Give each pen at
least two entries on a page, and some pages in common with other pens. Every real pair is judged by a model
fitted without either of its pens. To adopt the fit, copy `fitted` from the output into `one_pen.ONE_PEN`.
"""

import argparse
import csv
from dataclasses import asdict, replace
from functools import partial
from itertools import combinations, groupby
from pathlib import Path

import numpy as np

from inksplit.engine.rates import Rates, rates_of
from inksplit.engine.writing import ACROSS_PAGES, CAPTURES, ONE_PAGE, ONE_PEN_PAIRS, TWO_PEN_PAIRS
from inksplit.imaging.read import read_scan
from inksplit.methods.comparison.entry import read_entry
from inksplit.methods.comparison.one_pen import ONE_PEN, REVISION
from inksplit.methods.comparison.verdict import DIFFERENT, OUTCOMES
from inksplit.methods.discovery import ink_map
from validation.benchmarks.comparison_fit import covering, most_likely, paired
from validation.benchmarks.comparison_pages import (
    TROUBLES,
    brushed,
    captured_page,
    page_of,
    patchy_page,
    troubled_page,
)
from validation.benchmarks.rates import counted, write_rates
from validation.simulation import captures

FITTING_SEEDS, TESTING_SEEDS = 10_000, 30_000
LEFT_OUT = (
    "Each real pair was judged by a model fitted without either of its pens, but the method's form was "
    "chosen on the IDRBT cheques. No calibration profile was used."
)
TUNED = "The map's constants were chosen on the IDRBT cheques, which flatters it there."
BLUES = ("blue", "similar-blue")


def rate(use, data, what, hits, simulated=False):
    return counted(data, what, hits, simulated, use)


def told_apart(pairs, pen):
    return pairs.outcomes(pen) == OUTCOMES.index(DIFFERENT)


def read_folder(folder):
    """The rows of entries.csv, each with its `entry` and with its ink's `groups` in the page's ink map."""
    with (folder / "entries.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = sorted(csv.DictReader(file), key=lambda row: row["scan"])
    for name, on_page in groupby(rows, lambda row: row["scan"]):
        page = page_of(read_scan(folder / name).pixels)
        mapped = ink_map.map_inks(page)
        for row in on_page:
            box = left, top, right, bottom = [int(row[side]) for side in ("left", "top", "right", "bottom")]
            row["entry"] = read_entry(page, np.mgrid[left:right, top:bottom].reshape(2, -1).T)
            words = mapped.sampled(mapped.word, box)
            row["groups"] = mapped.value[words[words > 0]]
    return rows


def real_rates(rows, simulated_sizes):
    """The fit to all the pens, and the rates with each pair's pens left out."""
    both = [(a, b) for a, b in combinations(rows, 2) if a["colour"] == b["colour"]]
    across, one, like = (np.array([a[key] == b[key] for a, b in both]) for key in ("scan", "pen", "paper"))
    across = ~across
    pairs = paired([a["entry"] for a, _ in both], [b["entry"] for _, b in both], across)
    pens = np.sort([(a["pen"], b["pen"]) for a, b in both])
    fitted, different = most_likely(pairs[one], simulated_sizes), np.zeros(len(both), bool)
    for left_out in np.unique(pens, axis=0):
        pen = most_likely(pairs[one & ~np.isin(pens[:, 0], left_out)], fitted)
        judged = (pens == left_out).all(1)
        different[judged] = told_apart(pairs[judged], pen)
    kinds = [
        (ONE_PAGE, "Real, on one page", ONE_PEN_PAIRS, one & ~across),
        (ONE_PAGE, "Real, on one page", TWO_PEN_PAIRS, ~one & ~across),
        (ACROSS_PAGES, "Real, across pages", ONE_PEN_PAIRS, one & across),
        (ACROSS_PAGES, "Real, across pages of like paper", TWO_PEN_PAIRS, ~one & across & like),
        (ACROSS_PAGES, "Real, across pages of unlike paper", TWO_PEN_PAIRS, ~one & across & ~like),
    ]
    return fitted, [rate(*names, different[chosen]) for *names, chosen in kinds if chosen.any()]


def map_rates(rows):
    """A pen is split if a fifth of its ink is in other groups than its commonest."""
    split, apart = [], []
    for _, on_page in groupby(rows, lambda row: row["scan"]):
        counts = {}
        for row in on_page:
            counts[row["pen"]] = counts.get(row["pen"], 0) + np.bincount(row["groups"], minlength=256)
        split += [count[1:].sum() - count[1:].max() > count.sum() / 5 for count in counts.values()]
        main = [count.argmax() * (count.max() > count.sum() / 2) for count in counts.values()]
        apart += [0 != a != b != 0 for a, b in combinations(main, 2)]
    data = "Real pages"
    return [
        rate("", data, "pens split between groups", split),
        rate("", data, "pairs of pens put in separate groups", apart),
    ]


def simulated(make, first_seed, pages):
    return paired(*zip(*(brushed(*make(seed)) for seed in range(first_seed, first_seed + pages))))


def simulated_sizes(pen, pages):
    """The sizes of the troubles that real writing on sound paper lacks."""
    kinds = (
        patchy_page,
        partial(troubled_page, troubles=("watermark",)),
        partial(troubled_page, troubles=TROUBLES),
    )
    patchy, stained, troubled = (
        simulated(make, FITTING_SEEDS + number * pages, pages) for number, make in enumerate(kinds)
    )
    pen = covering(pen, "film", patchy, 0.95)
    pen = covering(pen, "stain", stained, 1)
    return covering(pen, "bend", troubled, 1)


def simulated_rates(pen, pages):
    def in_turn(seed):
        return troubled_page(seed, (TROUBLES[seed // 6 % len(TROUBLES)],))

    all_four = partial(troubled_page, troubles=TROUBLES)
    blacks = partial(captured_page, inks=(captures.CARBON, captures.DYE))
    sets = [
        (ONE_PAGE, "pressure, shadow, watermark or JPEG", ONE_PEN_PAIRS, in_turn, 2 * pages),
        (ONE_PAGE, "all four at once", ONE_PEN_PAIRS, all_four, pages),
        (
            ONE_PAGE,
            "similar blues with all four",
            TWO_PEN_PAIRS,
            partial(all_four, pens=BLUES),
            pages // 2,
        ),
        (ONE_PAGE, "an even film in two thicknesses", ONE_PEN_PAIRS, patchy_page, pages),
        (CAPTURES, "vignetted, blurred infrared", ONE_PEN_PAIRS, captured_page, pages),
        (CAPTURES, "carbon and dye blacks in infrared", TWO_PEN_PAIRS, blacks, pages // 4),
    ]
    return [
        rate(
            use,
            f"Simulated: {data}",
            what,
            told_apart(simulated(make, TESTING_SEEDS + 2 * pages * n, count), pen),
            True,
        )
        for n, (use, data, what, make, count) in enumerate(sets)
    ]


def rates(real_folder=None, source="", pages=200):
    """By method. With no folder of real pages, the model and the real rows stay as they are shipped."""
    if real_folder is None:
        shipped = rates_of("comparison")
        real = [row for row in shipped.rows if not row.simulated]
        return {"comparison": replace(shipped, rows=(*real, *simulated_rates(ONE_PEN, pages)))}
    rows, source = read_folder(real_folder), f"The real writing is {source or real_folder.name}."
    fitted, real = real_rates(rows, simulated_sizes(ONE_PEN, pages))
    sizes = {name: float(f"{size:.3g}") for name, size in asdict(fitted).items()}
    measured = (*real, *simulated_rates(replace(fitted, **sizes), pages))
    return {
        "comparison": Rates(REVISION, f"{source} {LEFT_OUT}", measured, sizes),
        "ink-map": Rates(ink_map.REVISION, f"{source} {TUNED}", tuple(map_rates(rows))),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--source", default="", help="the real writing, as a report should name it")
    parser.add_argument("--pages", type=int, default=200, help="simulated pages of each kind")
    parser.add_argument("-o", "--output", type=Path, required=True, help="a folder")
    given = parser.parse_args()
    for method, measured in rates(given.folder, given.source, given.pages).items():
        write_rates(method, measured, given.output)
        print(*(row.words for row in measured.rows), sep="\n")


if __name__ == "__main__":
    main()
