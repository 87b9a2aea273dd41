"""The error rates of comparisons, of tables of entries and of ink maps; and the fit of how one pen varies.

`python -m validation.benchmarks.comparison FOLDER`, in tests/, fits that model afresh to a folder of pens,
and prints what to put in `one_pen.ONE_PEN`.
"""

import csv
import sys
from dataclasses import asdict
from functools import partial
from itertools import combinations, groupby
from pathlib import Path

import cv2
import numpy as np

from inksplit.basics import Refusal
from inksplit.engine.rates import Rates
from inksplit.engine.writing import ACROSS_PAGES, CAPTURES, ONE_PAGE, ONE_PEN_PAIRS, TWO_PEN_PAIRS
from inksplit.imaging.read import read_scan
from inksplit.methods.comparison.entry import read_entry
from inksplit.methods.comparison.one_pen import ONE_PEN
from inksplit.methods.comparison.verdict import DIFFERENT, OUTCOMES
from inksplit.methods.discovery import ink_map
from inksplit.storage import reading
from validation.benchmarks.comparison_fit import covering, most_likely, paired
from validation.benchmarks.comparison_pages import (
    TROUBLES,
    brushed,
    captured_page,
    page_of,
    patchy_page,
    troubled_page,
)
from validation.benchmarks.rates import counted, part_of, revisions
from validation.simulation import captures

FITTING_SEEDS, TESTING_SEEDS = 10_000, 30_000
PAGES = 200  # simulated, of each kind
BLUR = 1.0  # pixels
SIDES = ("left", "top", "right", "bottom")
COLUMNS = ("scan", *SIDES, "pen", "colour", "paper")
LEFT_OUT = " Each real pair was judged by a model fitted without either of its pens."
BLUES = ("blue", "similar-blue")


def rate(use, data, what, hits, simulated=False):
    return counted(data, what, hits, simulated, use)


def told_apart(pairs, pen):
    return pairs.outcomes(pen) == OUTCOMES.index(DIFFERENT)


def read_rows(folder):
    with reading(folder / "entries.csv") as file:
        try:
            table = csv.DictReader(file.read().decode("utf-8-sig").splitlines())
        except UnicodeDecodeError as error:
            raise Refusal("entries.csv is not UTF-8 text; save it as CSV UTF-8.") from error
    if not set(COLUMNS) <= set(table.fieldnames or ()):
        raise Refusal(f"entries.csv must begin with {','.join(COLUMNS)}, with commas between.")
    rows = [{column: (row.get(column) or "").strip() for column in COLUMNS} for row in table]
    rows = [row for row in rows if any(row.values())]
    if len(rows) < 2 or not all(
        all(row.values()) and "".join(map(row.get, SIDES)).isdecimal() for row in rows
    ):
        raise Refusal(f"entries.csv is incomplete; give each entry {','.join(COLUMNS)}, in whole pixels.")
    return sorted(rows, key=lambda row: row["scan"])


def read_pens(folder):
    """The rows of entries.csv, each with its `entry`, the same `blurred`, and its `groups` in the ink map."""
    rows = read_rows(folder)
    for name, on_page in groupby(rows, lambda row: row["scan"]):
        pixels = read_scan(folder / name).pixels
        page, blurred = page_of(pixels), page_of(cv2.GaussianBlur(pixels, (0, 0), BLUR))
        mapped = ink_map.map_inks(page)
        for row in on_page:
            box = left, top, right, bottom = [int(row[side]) for side in SIDES]
            if not (left < right <= page.size[0] and top < bottom <= page.size[1]):
                raise Refusal(f"The box {box} does not lie within {name}; correct it in entries.csv.")
            points = np.mgrid[left:right, top:bottom].reshape(2, -1).T
            row["entry"], row["blurred"] = read_entry(page, points), read_entry(blurred, points)
            words = mapped.sampled(mapped.word, box)
            row["groups"] = mapped.value[words[words > 0]]
    return rows


def pairs_of(rows, second="entry"):
    """Every two entries of one colour, with their pens' names and whether their papers are alike."""
    both = [(a, b) for a, b in combinations(rows, 2) if a["colour"] == b["colour"]]
    if not both:
        raise Refusal("No two entries have one colour, so there is nothing to compare; add entries.")
    together, like = (np.array([a[key] == b[key] for a, b in both]) for key in ("scan", "paper"))
    pairs = paired([a["entry"] for a, _ in both], [b[second] for _, b in both], ~together)
    return pairs, np.sort([(a["pen"], b["pen"]) for a, b in both]), like


def real_rates(rows, tuned):
    """Where these pens `tuned` the model, each pair is judged by a fit without its own."""
    (pairs, pens, like), softened = pairs_of(rows), pairs_of(rows, "blurred")[0]
    one, across = pens[:, 0] == pens[:, 1], pairs.across
    different, if_blurred = np.zeros((2, len(one)), bool)
    for left_out in np.unique(pens, axis=0):
        pen = most_likely(pairs[one & ~np.isin(pens[:, 0], left_out)]) if tuned else ONE_PEN
        judged = (pens == left_out).all(1)
        different[judged], if_blurred[judged] = (told_apart(each[judged], pen) for each in (pairs, softened))
    kinds = [
        (ONE_PAGE, "Real, on one page", ONE_PEN_PAIRS, different[one & ~across]),
        (ONE_PAGE, "Real, on one page", TWO_PEN_PAIRS, different[~one & ~across]),
        ("blurred", "Real, one entry blurred by a pixel", ONE_PEN_PAIRS, if_blurred[one & ~across]),
        (ACROSS_PAGES, "Real, across pages", ONE_PEN_PAIRS, different[one & across]),
        (ACROSS_PAGES, "Real, across pages of like paper", TWO_PEN_PAIRS, different[~one & across & like]),
        (ACROSS_PAGES, "Real, across pages of unlike paper", TWO_PEN_PAIRS, different[~one & across & ~like]),
    ]
    return [rate(*names, hits) for *names, hits in kinds if len(hits)]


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
    kinds = {"pens split between groups": split, "pairs of pens put in separate groups": apart}
    return [rate("", "Real pages", what, hits) for what, hits in kinds.items() if hits]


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


def rates(real, share):
    rows, credit = (read_pens(real.path), real.described("The real writing is")) if real else ([], "")
    compared = real_rates(rows, real.about.tuned) if real else []
    return {
        "comparison": Rates(
            revisions("comparison"),
            credit + LEFT_OUT * bool(real and real.about.tuned),
            "Simulated inks are plausible, not measured. No calibration profile was used.",
            (*compared, *simulated_rates(ONE_PEN, max(4, part_of(PAGES, share)))),
            fitted=asdict(ONE_PEN),
        ),
        "ink-map": Rates(revisions("ink-map", "comparison"), credit, "", tuple(map_rates(rows))),
    }


def fit(folder):
    pairs, pens, _ = pairs_of(read_pens(folder))
    return most_likely(pairs[pens[:, 0] == pens[:, 1]], simulated_sizes(ONE_PEN, PAGES))


if __name__ == "__main__":
    print(*(f"{name}={size:.3g}," for name, size in asdict(fit(Path(sys.argv[1]))).items()), sep="\n")
