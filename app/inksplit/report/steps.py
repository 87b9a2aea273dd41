"""Each step of an analysis in words and numbers, enough to redo it without InkSplit."""

import numpy as np

from inksplit.basics import Array
from inksplit.case.case import Levels
from inksplit.case.fitting import Fit
from inksplit.case.result import AMOUNT_SHADE, COLOUR_VIEWS, GREY_SHADE, Result
from inksplit.case.source import MOST_SAMPLES
from inksplit.colour.table import NODES, SIDE, full_scale
from inksplit.methods.removal import faded, overlap
from inksplit.methods.removal.features import BANDS, CANDIDATES, DRAWN, PENALTY
from inksplit.methods.removal.limits import EXPLAINED, VISIBLE
from inksplit.methods.removal.linear import Deconvolution
from inksplit.methods.removal.model import Model
from inksplit.methods.samples import CLEAR_OF_PAPER
from inksplit.report.blocks import Block, Table, Text, paragraphs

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
UNEVEN = [f"{255 * node:g}" for node in NODES if node < 20 / 255]
LATTICE = (
    f"All the steps that depend on one pixel's colour were worked out, unclipped, at a lattice of {SIDE} × "
    f"{SIDE} × {SIDE} colours, and each pixel was read from that table by trilinear interpolation. On a "
    f"scale of 0 to 255, each channel's nodes are {', '.join(UNEVEN)}, and {SIDE - len(UNEVEN)} evenly "
    "spaced from 20 to 256. Applying the formulas to each pixel directly gives slightly different values "
    "where they bend sharply. Nothing was filled in or drawn by hand."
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
    normal = np.cross(model.undesired, model.desired)
    normal *= np.linalg.norm([model.desired, model.undesired], axis=1).mean() / np.linalg.norm(normal)
    weights = np.linalg.inv([model.desired, model.undesired, normal]).T
    vectors = zip("PDUN", (model.paper, model.desired, model.undesired, normal))
    rows += [(f"{name} (R, G, B)", numbers(vector)) for name, vector in vectors]
    rows += [(f"Weights for {name}", numbers(row)) for name, row in zip("dun", weights)]
    return Table([(name, Text(value, "hash")) for name, value in rows], (1, 1.7))


def method(name: str, model: Model) -> list[Block]:
    if isinstance(model, Deconvolution):
        return [*paragraphs(WORDS[name]), deconvolution(model)]
    if isinstance(model, faded.Faded):
        return paragraphs(faded.explain(model))
    assert isinstance(model, overlap.Overlap)
    return [*paragraphs(overlap.explain(model)), Text("The appendix lists this model's numbers by name.")]


def selection(fit: Fit, first: bool) -> list[Block]:
    if not (samples := fit.samples):
        return []
    rows = [("Background", f"{len(samples.background):,}", "–", numbers(samples.paper))]
    for name, brush, ink in (
        ("Desired", samples.desired_brush, samples.desired),
        ("Undesired", samples.undesired_brush, samples.undesired),
    ):
        rows.append((name, f"{len(brush):,}", f"{len(ink):,}", numbers(ink.mean(0, dtype=np.float64))))
    return [
        Text(
            SELECTION
            if first
            else "Ink was told from paper as in pass 1, in the colours that the last pass left."
        ),
        Table(rows, (1, 1, 1.1, 2.2), ("Brush", "Pixels read", "Counted as ink", "Mean colour (R, G, B)")),
    ]


def needs_exchange(result: Result) -> bool:
    """Whether the view comes from a second fit, with the inks' roles exchanged."""
    return bool(result.fits) and result.analysis.view in (
        "desired-removed",
        "undesired-amount",
        "false-colour",
    )


def _view(result: Result) -> str:
    formula = {
        "undesired-removed": "The picture shows the colours that the last step gives.",
        "desired-removed": "The picture shows the colours left when the desired ink is removed instead.",
        "desired-amount": f"Grey is 1 − {AMOUNT_SHADE:g} d, where d is the amount of desired ink.",
        "undesired-amount": f"Grey is 1 − {AMOUNT_SHADE:g} u, where u is the amount of undesired ink.",
        "limits": "Black is where an average stroke under that much cover would be less than "
        f"{VISIBLE:g} standard deviations from the cover alone, and mid grey where a colour is over "
        f"{EXPLAINED:g} from every overlap of the two inks.",
        "residual": f"Grey is 0.5 + {GREY_SHADE:g} n, where n is the part that no ink accounts for.",
        "false-colour": f"Grey is 0.5 + {GREY_SHADE:g} (d − u), from the two inks' amounts.",
    }[result.analysis.view]
    if result.analysis.view not in (*COLOUR_VIEWS, "limits"):
        formula += " Amounts are 0 on paper and 1 in an average painted stroke."
    if needs_exchange(result):
        formula += (
            " For this the method was also fitted with the two inks' roles exchanged; see the appendix."
        )
    return formula


def drawing(result: Result) -> list[Block]:
    """From the fitted model to the pixels of the result."""
    source, levels, full = result.source, result.analysis.levels, full_scale(result.source.pixels)
    said = [_view(result)] if result.fits else []
    if source.profile and (result.survey or result.analysis.view in COLOUR_VIEWS):
        said.append(
            f"Calibrated colours were converted to sRGB {'first' if result.survey else 'at the end'}."
        )
    if result.table:
        said.append(LATTICE)
    adjusted = (
        f"Levels: each value v became (v − {levels.black:g}) / ({levels.white:g} − {levels.black:g}), "
        f"clipped to 0 to 1 and raised to the power 1/{levels.gamma:g}."
        if levels != Levels()
        else "No levels were adjusted."
    )
    said.append(f"{adjusted} Values were then multiplied by {full}, rounded, and clipped to 0 to {full}.")
    return paragraphs(said)
