"""A separation in words and numbers, enough to redo it without InkSplit."""

from collections.abc import Iterator
from dataclasses import replace

import cv2
import numpy as np

from inksplit.basics import DESIRED, UNDESIRED, Array, Refusal
from inksplit.case.work import Levels
from inksplit.drawing import overlays
from inksplit.drawing.style import BLIND, UNEXPLAINED
from inksplit.engine.glance import take_glance
from inksplit.engine.kinds.separate import (
    METHODS,
    Enhancement,
    Removal,
    separation,
    with_method,
)
from inksplit.engine.passes import Fit
from inksplit.engine.rates import rates_of
from inksplit.engine.removal_views import AMOUNT_SHADE, COLOUR_VIEWS, GREY_SHADE, picture_of
from inksplit.engine.result import Result
from inksplit.engine.screen import viewer
from inksplit.engine.sources import MOST_SAMPLES
from inksplit.methods.removal import faded
from inksplit.methods.removal.features import BANDS, CANDIDATES, DRAWN, PENALTY
from inksplit.methods.removal.linear import Deconvolution
from inksplit.methods.removal.page import power_of_two
from inksplit.methods.samples import CLEAR_OF_PAPER
from inksplit.report.appendix import listing
from inksplit.report.blocks import Block, Figure, Table, Text, paragraphs
from inksplit.report.figures import OVERLAID, Figures
from inksplit.report.histograms import histograms
from inksplit.report.pictures import Render
from inksplit.report.section import Method, Part, Section
from inksplit.report.sections import overlap

INKS = {DESIRED: "Desired ink", UNDESIRED: "Undesired ink"}
SELECTION = (
    f"The colours under each brush were read (at most {MOST_SAMPLES:,} pixels, evenly spaced), and the mean "
    "of the background's is the paper's colour. A brush also covers paper, so each colour's depth was "
    "measured from the paper along the ink's direction: the mean of the brush's offsets from the paper, each "
    "weighted by its length. A pixel counts as ink where its depth exceeds both Otsu's threshold for that "
    f"brush and {CLEAR_OF_PAPER:g} times the paper's scatter (1.4826 times its median absolute depth, and at "
    "least 1/510). Only the second test is used where ink fills the brush, as a stain does: that is, where "
    "the depth's 10th percentile passes that test and exceeds a quarter of the threshold, and the mean "
    "below the threshold exceeds 0.4 of it."
)
SAMPLED = (
    "The samples are the painted pixels where the paper and each ink lie alone, as the overlap model finds "
    "them: by hue against the paper nearby, and at over half the depth of an average stroke. The method then "
    "uses their own colours, and the mean of the paper's."
)
SPLIT = (
    "Any {value} is then P + d D + u U + n N, where N is at right angles to D and U and has their mean "
    "length. The amounts d, u and n are the dot products of ({value} − P) with the three rows of weights "
    "below. "
)
WORDS = {
    "svm": [
        "This is the method of Berger and Veenman (2009). An ink pixel's offset v = (vR, vG, vB) from the "
        "paper's colour P gives two angles, x = atan2(vG, vR) and y = π/2 − atan2(vB, |v|), which change "
        "little with the weight of a stroke; x was unwrapped to within π of the centre given below. The "
        f"paper draws {DRAWN} pixels of each ink at random. Here up to {CANDIDATES:,} evenly spaced pixels "
        f"were sorted into {BANDS} equally full bands of x, and {DRAWN // BANDS} taken from each, evenly "
        f"through its order in y. A linear support vector machine (SVM, C = {PENALTY:g}) found the line that "
        "best divides the two inks, after both angles had been divided by one common standard deviation.",
        "The line between the two inks' means crosses the SVM's line. The two parameter points lie either "
        "side of that crossing, at right angles to the SVM's line and as far from it as the means are on "
        "average. A point (x, y) gives the direction (f cos x, f sin x, b), where b = tan(π/2 − y), f = √(1 "
        "− b²) and y is held within π/4 to 3π/4. The vectors D and U have those directions, and the mean "
        "length of v in the desired and the undesired ink.",
        SPLIT.format(value="colour") + "Removing the undesired ink leaves colour − u U (Berger and others, "
        "2006). Real inks do not add in straight lines, so a removed stroke can leave a pale or tinted "
        "ghost.",
    ],
    "density": [
        "This is the colour deconvolution of Ruifrok and Johnston (2001), measured from the paper instead of "
        "from white. Layers of transparent ink add in optical density, which for a channel's value c is "
        "−ln(c + 1/255); below c = 0 it goes on in a straight line. P is the mean density of the painted "
        "background. D and U are the mean densities of the desired and the undesired ink, less P.",
        SPLIT.format(value="density") + "Removing the undesired ink leaves the density t = density − u U, "
        "which is held above −3 and turned back into the colour exp(−t) − 1/255. An opaque or glossy ink "
        "does not add in density, and can leave a ghost.",
    ],
}
SVM = Method(
    METHODS["svm"],
    "Each painted ink pulls the paper's colour in its own direction. A line is found that best divides "
    "the two directions, and the part of each pixel's colour that lies along the unwanted ink's is removed.",
    "It is published: Berger and Veenman (2009).",
    [],
    [SELECTION, *WORDS["svm"]],
)  # as a comparison uses it
EXPLAINED_METHODS = {
    "svm": replace(SVM, formulae=[SAMPLED, *WORDS["svm"]]),
    "density": Method(
        METHODS["density"],
        "Layers of transparent ink add up in how much light they absorb. The unwanted ink's share of that is "
        "worked out for each pixel, and taken away.",
        "It is published: Ruifrok and Johnston (2001).",
        [],
        [SAMPLED, *WORDS["density"]],
    ),
    "overlap": Method(
        METHODS["overlap"],
        overlap.PLAIN,
        "It is InkSplit's own, and has not been published.",
        [],
        [*overlap.READING, *overlap.FORMULAE],
    ),
    "faded": Method(
        "Faded-ink filter",
        "Each pixel is darkened by how far its colour has moved from the paper's towards the painted ink's.",
        "It is a matched filter, which is a textbook method.",
        [],
    ),
}


def numbers(values: Array | float) -> str:
    return ", ".join(f"{value:.6f}" for value in np.atleast_1d(values))


def deconvolution(model: Deconvolution) -> Table:
    rows = []
    if boundary := model.boundary:
        rows += [
            ("Centre of x (radians)", numbers(boundary.centre)),
            ("SVM line: crossing (x, y)", numbers(boundary.crossing)),
            ("SVM line: unit normal; margin", f"{numbers(boundary.normal)}; {numbers(boundary.margin)}"),
            ("Means: desired; undesired", "; ".join(map(numbers, boundary.means))),
            ("Parameter points: desired; undesired", "; ".join(map(numbers, boundary.points))),
        ]
    vectors = zip("PDUN", (model.paper, model.desired, model.undesired, model.normal))
    rows += [(f"{name} (R, G, B)", numbers(vector)) for name, vector in vectors]
    rows += [(f"Weights for {name}", numbers(row)) for name, row in zip("dun", model.weights)]
    return Table([(name, Text(value, "hash")) for name, value in rows], (1, 1.7))


def selection(fit: Fit) -> Table:
    samples = fit.samples
    sampled = zip(
        ("Background", "Desired", "Undesired"), (samples.background, samples.desired, samples.undesired)
    )
    rows = [(name, f"{len(each):,}", numbers(each.mean(0, dtype=np.float64))) for name, each in sampled]
    return Table(rows, (1, 1.1, 3), ("Brush", "Pixels counted", "Mean colour"))


def fitted(fit: Fit) -> list[Block]:
    if isinstance(fit.model, Deconvolution):
        return [deconvolution(fit.model)]
    numbers = fit.model.numbers  # each ink's whole curve is in the case file
    strokes = [ink.curve.stroke for ink in fit.model.inks]
    brief = {name: numbers[name] for name in ("glare", "hiding", "widths", "ground", "frame")}
    return listing("Its numbers", {"overlap": {"mean ratios of each ink": np.array(strokes), **brief}}, 4)


def _found(result: Removal, step: int) -> Table:
    rows = [(each.where, f"{each.share:.0%}", each.fate) for each in result.found[step]]
    return Table(rows, (2, 1, 2), ("Where an ink was found", "Share of the ink there", "It was"))


def _exchanged(result: Result) -> bool:
    """Whether the view needs the last pass fitted with the inks' roles exchanged."""
    linear = isinstance(result, Removal) and result.fits[-1].method != "overlap"
    return result.analysis.view in ("desired-removed", *["undesired-amount", "false-colour"] * linear)


def _view(result: Result) -> str:
    formula = {
        "undesired-removed": "The picture shows the colours that the last step gives.",
        "desired-removed": "The picture shows the colours left when the desired ink is removed instead.",
        "desired-amount": f"Grey is 1 − {AMOUNT_SHADE:g} d, where d is the amount of desired ink.",
        "undesired-amount": f"Grey is 1 − {AMOUNT_SHADE:g} u, where u is the amount of undesired ink.",
        "limits": overlap.LIMITS,
        "residual": f"Grey is 0.5 + {GREY_SHADE:g} n, where n is the part that no ink accounts for.",
        "false-colour": f"Grey is 0.5 + {GREY_SHADE:g} (d − u), from the two inks' amounts.",
    }[result.analysis.view]
    if result.analysis.view not in (*COLOUR_VIEWS, "limits"):
        formula += " Amounts are 0 on paper and 1 in an average painted stroke."
    if _exchanged(result):
        formula += " For this the method was also fitted with the two inks' roles exchanged."
    converted = result.source.profile and result.analysis.view in COLOUR_VIEWS
    return formula + " Calibrated colours were converted to sRGB at the end." * bool(converted)


def _share(share: float) -> str:
    return "none" if not share else "under 0.1%" if share < 0.001 else f"{share:.1%}"


def _limits(figures: Figures, result: Removal) -> Figure:
    shown = figures.frame(figures.box, OVERLAID)
    rgb, level = shown.pixels_of(result), power_of_two(shown.shrink / 2)
    left, top, right, bottom = (edge // level for edge in figures.box)
    flags = result.doubts((left, top, right, bottom), level).astype(np.float32)
    flagged = cv2.resize(flags, rgb.shape[1::-1], interpolation=cv2.INTER_AREA) >= 0.5
    rgb = overlays.hatched(rgb, flagged[..., 1], UNEXPLAINED, -1)
    rgb = overlays.hatched(rgb, flagged[..., 0], BLIND, 1)
    blind, unexplained = map(_share, flags.mean((0, 1)))
    caption = (
        f"Red-orange hatching that rises to the right ({blind} of this area): a stroke under the "
        "covering ink cannot be told from none, so a mark there may be false. Blank "
        "there does not mean that nothing was written. Pink hatching that falls to the right "
        f"({unexplained}): colours near the cover that no ink explains, which were left as they are. "
        f"{shown.words}"
    ) + " A block is hatched if half of it is." * (shown.shrink > 1)
    return Figure([("ENHANCED, hatched where the method cannot see", shown.picture(rgb))], caption, 220)


def _given(result: Removal, step: int) -> Render:
    """What a later pass is given."""
    picture = picture_of(result.source, result.fits[step - 1].after, list, COLOUR_VIEWS[0], Levels())
    return lambda box: viewer(result.icc)(picture.render(box))


def _published(figures: Figures) -> list[Block]:
    """The published method's picture from the same marks, and its working."""
    try:
        published = separation(with_method(figures.result.work, "svm"), figures.result.source)
    except Refusal as refusal:
        return [Text(f"The published method gives no result from these marks. It reports: “{refusal}”")]
    shown = figures.frame(figures.box)
    panels = [("ENHANCED: method of this report", figures.enhanced)]
    panels += [("ENHANCED: published method (SVM)", shown.enhanced(published))]
    caption = "The result beside that of Berger and Veenman's method, from the same marks and settings."
    return [
        Figure(panels, f"{caption} {shown.words}", 520),
        *(b for fit in published.fits for b in fitted(fit)),
    ]


def _passes(figures: Figures, result: Removal) -> Iterator[Part]:
    for step, fit in enumerate(result.fits):
        prefix = f"Pass {step + 1}. " * (len(result.fits) > 1)
        glance = take_glance(result.work, result.source, step)
        remark = "This pass does not use the SVM's line." * (fit.method != "svm")
        painted = figures.painted(step, glance, _given(result, step) if step else None)
        plots = histograms(glance, figures.around(0.15, step), INKS, remark)
        yield (
            f"{prefix}Painted areas and their colours",
            [painted, _found(result, step), selection(fit), plots],
        )
        yield f"{prefix}Method: {METHODS[fit.method]}", fitted(fit)
    if _exchanged(result):
        yield "The last pass with the inks' roles exchanged", fitted(result.fits[-1].other)
    if "overlap" in result.methods:
        yield "Beside the published method", _published(figures)


class SeparationSection(Section):
    def methods(self, result: Result) -> list[Method]:
        methods = []
        for key in result.methods:
            rates = rates_of(key)
            rows = rates.of("captures" if result.source.stack else "") or rates.rows
            said = [rates.source, *(rate.words for rate in rows)]
            methods.append(replace(EXPLAINED_METHODS[key], errors=paragraphs(said)))
        return methods

    def findings(self, figures: Figures) -> list[Block]:
        return [_limits(figures, figures.result)] if isinstance(figures.result, Removal) else []

    def working(self, figures: Figures) -> Iterator[Part]:
        result = figures.result
        if isinstance(result, Removal):
            yield from _passes(figures, result)
        elif isinstance(result, Enhancement):
            plots = histograms(take_glance(result.work, result.source), figures.around(0.15), INKS)
            yield "Painted areas and their colours", [figures.painted(), plots]
            yield "Method: Faded-ink filter", paragraphs(faded.explain(result.model))
        yield "The view", [Text(_view(result))]


SECTION = SeparationSection()
