"""The overlap model's error rates, on seeded simulated pages.

python -m validation.benchmarks.removal   (about two minutes; it rewrites resources/rates/overlap.json)
"""

import cv2
import numpy as np
from scipy.stats import mannwhitneyu

from inksplit.basics import BACKGROUND, DESIRED, UNDESIRED, Refusal
from inksplit.engine.kinds.separate import KIND
from inksplit.engine.rates import Rates
from inksplit.methods.removal.finding import faintest_ink, paper_of, read_marks
from inksplit.methods.removal.linear import Deconvolution, fit_density, fit_svm
from inksplit.methods.removal.marks import Brush, Marks
from inksplit.methods.removal.overlap import fit_overlap
from inksplit.methods.removal.page import Held, whole
from inksplit.methods.removal.picture import Uncovered
from inksplit.methods.samples import Samples
from validation.benchmarks.rates import counted, write_rates
from validation.simulation.busy import HANDS, busy_page, painted

FRESH = 5000  # the first seed; the method was developed on seeds below 200
# Shares of: covered writing lost; cover left or drawn as writing; anything else altered by over 10 Delta E.
SPOILT = (0.15, 0.1, 0.05)


def read(image, labels, channels=3):
    page, (paper, *inks) = (
        Held(image, channels),
        (np.argwhere(labels == n)[:, ::-1] for n in (BACKGROUND, DESIRED, UNDESIRED)),
    )
    marks = Marks(
        paper,
        *(
            [Brush(name, points)] if len(points) else []
            for name, points in zip(("desired", "undesired"), inks)
        ),
    )
    faintest = faintest_ink(page, marks)
    return read_marks(page, marks, paper_of(page, paper, faintest), faintest)


def uncover(image, labels, channels=3):
    reading = read(image, labels, channels)
    return Uncovered(reading.evened, fit_overlap(reading))


def drawn(uncovered):
    return uncovered.read(whole(uncovered, 1))[..., : uncovered.channels]


def _lab(rgb):
    return cv2.cvtColor(np.float32(np.rint(255 * rgb.clip(0, 1)) / 255), cv2.COLOR_RGB2Lab)


def _apart(first, second):
    return np.linalg.norm(_lab(first) - _lab(second), axis=2)


def zones(page):
    """Pixels that are surely: cover alone, covered writing, writing alone, other ink, bare paper."""
    writing, cover, others = (
        cv2.dilate(np.uint8(each > 0.04), np.ones((5, 5))) > 0
        for each in (page.writing, page.cover, page.others)
    )
    core, covered = cv2.erode(np.uint8(page.writing > 0.35), np.ones((2, 2))) > 0, page.cover > 0.25
    return (
        covered & ~writing & ~others,
        covered & core,
        core & ~cover,
        (page.others > 0.4) & ~cover & ~writing,
        ~(writing | cover | others),
    )


def marked(page, result):
    """A mark has a third of the writing's own contrast."""
    return _apart(result, page.blank) > np.median(_apart(page.rgb, page.blank)[zones(page)[2]]) / 3


def errors(page, result):
    """The three shares that SPOILT limits."""
    (alone, hidden, *rest), marks, altered = zones(page), marked(page, result), _apart(result, page.rgb) > 10
    return np.array(
        [1 - marks[hidden].mean(), marks[alone].mean(), max(altered[z].mean() for z in rest if z.any())]
    )


def ghost_and_confusion(page, result):
    """Mean Delta E under the cover; the share of writing and no-writing pairs that are misordered."""
    (alone, hidden, *_), lightness = zones(page), _lab(result)[..., 0]
    misordered = mannwhitneyu(lightness[hidden], lightness[alone]).statistic / hidden.sum() / alone.sum()
    return _apart(result, page.truth)[page.cover > 0.25].mean(), misordered


def linear_results(page):
    """Three-colour, density and SVM deconvolution, from exact masks."""
    alone, _, writing, _, bare = zones(page)
    samples = Samples(page.rgb[bare], page.rgb[writing], page.rgb[alone])
    means = Deconvolution(
        False, samples.paper, *(ink.mean(0) - samples.paper for ink in (samples.desired, samples.undesired))
    )
    models = means, fit_density(samples), fit_svm(samples)
    return [model.remove(page.rgb.reshape(-1, 3)).reshape(page.rgb.shape) for model in models]


def _tidy(count):
    """For each plain page: its ghost over the best linear method's, and whether it is less legible."""
    for page in (busy_page(FRESH + seed, plain=True) for seed in range(count)):
        ghost, confusion = ghost_and_confusion(page, drawn(uncover(page.rgb, painted(page, "tidy"))))
        best = np.min([ghost_and_confusion(page, result) for result in linear_results(page)], axis=0)
        yield ghost / best[0], confusion > best[1] + 0.01


def _ordinary(page, image, hand):
    """Whether it is spoilt, and invents; pixels wrong, of those flagged; pixels right, of those flagged."""
    try:
        uncovered = uncover(image, painted(page, hand))
    except Refusal:
        return True, False, 0, 0, 0, 0
    result, blind = drawn(uncovered), uncovered.doubts(whole(uncovered, 1))[..., 0]
    (alone, hidden, *_), marks, shares = zones(page), marked(page, result), errors(page, result)
    wrong, right = (hidden & ~marks) | (alone & marks), hidden & marks
    counts = wrong.sum(), blind[wrong].sum(), right.sum(), blind[right].sum()
    return (shares > SPOILT).any(), shares[1] > SPOILT[1], *counts


def rates(real_folder=None, count=48):
    """No real pages are fresh to this method, so `real_folder` is not used."""
    ghosts, harder = np.transpose(list(_tidy(count)))
    pages = [busy_page(FRESH + count + seed) for seed in range(count)]
    hands = [HANDS[1 + (seed + seed // 6 + turn) % 6] for seed in range(count) for turn in (0, 3)]
    spoilt, invents, *pixels = np.transpose(
        [_ordinary(pages[n // 2], pages[n // 2].rgb, hand) for n, hand in enumerate(hands)]
    )
    banded = [busy_page(FRESH + 2 * count + seed, infrared=True) for seed in range(count // 2)]
    captured = [
        _ordinary(page, np.dstack([page.rgb, page.infrared]), HANDS[1 + n // 4 % 6])[0]
        for n, page in enumerate(banded)
    ]
    wrong, caught, right, doubted = np.sum(pixels, axis=1)
    data = "Simulated busy pages, loosely painted"
    rows = (
        counted(data, "results spoilt by lost writing, cover left or other marks altered", spoilt, True),
        counted(data, "results with over a tenth of the cover left or drawn as writing", invents, True),
        counted("Simulated plain pages", "results less legible than the best linear method's", harder, True),
        counted(
            "Simulated busy pages with an infrared picture", "results spoilt", captured, True, "captures"
        ),
    )
    figures = {
        "ghost": np.exp(np.log(ghosts).mean()),
        "errors_marked": caught / wrong,
        "right_marked": doubted / right,
    }
    source = (
        "It was measured on simulated pages that played no part in its development. They include black "
        "scribble, similar inks, shadows and JPEG, which often hide writing from any method. Its hatching "
        f"marked {caught / wrong:.0%} of the pixels of lost or false writing, and {doubted / right:.0%} of "
        "those rightly recovered. No rate has been measured on casework."
    )
    return Rates(
        KIND.revisions["overlap"],
        source,
        rows,
        {key: round(float(value), 3) for key, value in figures.items()},
    )


if __name__ == "__main__":
    write_rates("overlap", measured := rates())
    print(*(row.words for row in measured.rows), measured.fitted, sep="\n")
