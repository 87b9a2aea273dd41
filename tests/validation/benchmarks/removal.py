"""The error rates of removal and of the faded-ink filter, from files, as a user gets them."""

import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np
from scipy.stats import gmean

from inksplit import api
from inksplit.basics import BACKGROUND, DESIRED, Refusal
from inksplit.engine.kinds.separate import METHODS
from inksplit.engine.rates import Rates
from validation.benchmarks.rates import counted, figure, part_of, revisions
from validation.benchmarks.removal_pages import (
    COVER_ALONE,
    COVERED_WRITING,
    on_unit_scale,
    real_page,
    simulated_page,
)
from validation.benchmarks.removal_peers import peer_results
from validation.benchmarks.removal_scores import LESS_LEGIBLE, SPOILT, confusion, errors, ghost, misread
from validation.simulation.busy import HANDS, busy_page

FRESH = 5000  # the first seed; the method was developed on seeds below 200
PAGES = 48
TIDY = HANDS[0]  # marks of this name are scored against the peers, and all others for being spoilt
SIMULATED = (
    "The simulated pages played no part in development. They include black scribble, similar inks, shadows "
    "and JPEG, which often hide writing from any method."
)
# What is counted: how it was painted, the wording, and the use of the method that it is for.
COUNTS = {
    "spoilt": ("loosely painted", "results spoilt by lost writing, cover left or other marks altered", ""),
    "invents": ("loosely painted", "results with over a tenth of the cover left or drawn as writing", ""),
    "captured": ("with captures", "results spoilt", "captures"),
    "harder": ("tidily painted", "results less legible than the best linear method's", ""),
    "blank": ("bare paper painted as ink", "marks wrongly accepted", ""),
}


def simulated_pages(count, folder):
    """Plain pages, tidily painted; busy ones, painted loosely in two ways; and busy ones with infrared."""
    for n in range(count):
        yield simulated_page(busy_page(FRESH + n, plain=True), [TIDY], folder)
    for n in range(count):
        hands = [HANDS[1 + (n + n // 6 + turn) % 6] for turn in (0, 3)]
        yield simulated_page(busy_page(FRESH + count + n), hands, folder)
    for n in range(count // 2):
        yield simulated_page(busy_page(FRESH + 2 * count + n, infrared=True), [HANDS[1 + n // 4 % 6]], folder)


def separated(page, marks, method):
    """The result and its picture. A refusal gives None, and leaves the page as it was."""
    try:
        result = api.separate(page.scan, marks, method=method, captures=page.captures)
    except Refusal:
        return None, page.known.rgb
    return result, on_unit_scale(api.pixels(result))


def score_tidy(page, marks):
    known, peers = page.known, peer_results(page.known)
    ghosts = {name: ghost(known, picture) for name, picture in peers.items()}
    least_confusion = min(confusion(known, picture) for picture in peers.values())
    for method in METHODS:
        picture = separated(page, marks, method)[1]
        yield method, "ghost", ghost(known, picture) / min(ghosts.values())
        yield method, "harder", confusion(known, picture) > least_confusion + LESS_LEGIBLE
        if method == "svm":
            yield method, "reference", ghost(known, picture) / ghosts["svm"]


def score_loose(page, marks, method):
    result, picture = separated(page, marks, method)
    over = errors(page.known, picture) > SPOILT
    yield method, "captured" if page.captures else "spoilt", result is None or over.any()
    if page.captures:
        return
    yield method, "invents", result is not None and over[1]
    if result is not None and method == "overlap":
        hatched = result.doubts((0, 0, *picture.shape[1::-1]))[..., 0]
        hidden, alone = (hatched[page.known.zones == zone] for zone in (COVERED_WRITING, COVER_ALONE))
        lost, false = misread(page.known, picture)
        yield method, "wrong", (hidden[lost].sum() + alone[false].sum(), lost.sum() + false.sum())
        yield method, "right", (hidden[~lost].sum(), (~lost).sum())


def accepts_blank(page):
    """Whether the faded-ink filter takes one half of the painted paper for ink."""
    paper = next(iter(page.marks.values())) == BACKGROUND
    right = np.arange(paper.shape[1]) > np.median(paper.nonzero()[1])
    return separated(page, np.uint8(paper * np.where(right, DESIRED, BACKGROUND)), "overlap")[0] is not None


def score(page):
    """Gives (method, name, value) for all that is measured on this page."""
    for hand, marks in page.marks.items():
        if hand == TIDY:
            yield from score_tidy(page, marks)
        else:
            for method in METHODS:
                yield from score_loose(page, marks, method)
    if not page.captures:
        yield "faded", "blank", accepts_blank(page)


def scores_of(pages):
    """By method, then by name, a list of values."""
    scores = defaultdict(lambda: defaultdict(list))
    for page in pages:
        for method, name, value in score(page):
            scores[method][name].append(value)
    return scores


def summary(method, scores, simulated):
    """One method's rows and figures."""
    data, figures = "Simulated" if simulated else "Real", []
    rows = [
        counted(f"{data}, {how}", what, scores[name], simulated, use)
        for name, (how, what, use) in COUNTS.items()
        if scores[name]
    ]
    if scores["ghost"]:
        figures.append(figure(data, f"`{method}`", gmean(scores["ghost"]), simulated))
    if scores["reference"]:
        figures.append(figure(data, "`svm` over the independent one", gmean(scores["reference"]), simulated))
        figures.append(figure(data, "(at worst)", max(scores["reference"]), simulated))
    return rows, figures


def hatching(scores):
    """A sentence, where the method's hatching was scored."""
    if not scores["wrong"]:
        return ""
    totals = (np.sum(scores[name], axis=0) for name in ("wrong", "right"))
    wrong, right = (hatched / max(pixels, 1) for hatched, pixels in totals)
    return (
        f" On them, the red hatching marked {wrong:.0%} of the pixels of lost writing or leftover cover, and "
        f"{right:.0%} of those rightly recovered."
    )


def rates(real, share):
    from_real = scores_of(map(real_page, real.members) if real else ())
    with tempfile.TemporaryDirectory() as folder:
        simulated = scores_of(simulated_pages(max(2, part_of(PAGES, share)), Path(folder)))
    measured = {}
    for method in (*METHODS, "faded"):
        real_rows, real_figures = summary(method, from_real[method], False)
        rows, figures = summary(method, simulated[method], True)
        measured[method] = Rates(
            revisions(method),
            real.described("The real pages are") + hatching(from_real[method]) if real else "",
            f"{SIMULATED}{hatching(simulated[method])} No rate has been measured on casework.",
            (*real_rows, *rows),
            (*real_figures, *figures),
        )
    return measured
