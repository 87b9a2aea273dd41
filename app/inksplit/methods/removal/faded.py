"""One faded ink against its paper: a matched filter.

It works on the values themselves. For a faint ink densities would add nothing, and on brown paper their
logarithm lets a nearly empty blue channel drown the rest.
"""

from dataclasses import dataclass

import numpy as np

from inksplit.basics import Array, Refusal, in_brackets
from inksplit.methods.samples import CLEAR_OF_PAPER, FEWEST, STEP, draw, otsu

MOST = 200_000  # pixels used from each mask
SHRINKAGE = 0.1  # paper elsewhere varies in ways that the painted patch does not show
CONTRAST = 3.0  # an average stroke is drawn at 1 / (1 + CONTRAST) of the paper's value


@dataclass(frozen=True)
class Faded:
    paper: Array  # its colour
    ink: Array  # how much an average stroke darkens it
    weights: Array  # the filter; weights . ink = 1
    across: Array  # measures the main change of colour that is not the ink
    noise: float  # the deviation of `amount` on the painted paper

    def amount(self, rgb: Array) -> Array:
        return (self.paper - rgb) @ self.weights

    def remove(self, rgb: Array) -> Array:
        # No threshold: the curve is flat near the paper, but a weaker trace is never cut off.
        return self.paper / (1 + CONTRAST * np.maximum(self.amount(rgb), 0) ** 2)[:, None]

    def residual(self, rgb: Array) -> Array:
        return (self.paper - rgb) @ self.across


def _without_specks(colours: Array) -> Array:
    """Dust or a clipped stroke under the background brush would teach the filter to ignore ink."""
    distance = np.linalg.norm(colours - np.median(colours, axis=0), axis=1)
    return colours[distance <= max(6 * np.median(distance), 4 * STEP)]


def _shows_strokes(brush: Array, paper: Array) -> bool:
    """Whether the brush's dark tail is longer than both the paper's and its own light tail.

    Blank paper of another shade, or with a coarser grain, lengthens neither or both.
    """

    def tails(values: Array) -> Array:
        return np.diff(np.quantile(values, [0.03, 0.5, 0.97]))

    light, dark = tails(brush)
    # Real paper is not the same everywhere, so the brush must outdo its roughest part.
    roughest = max(tails(part)[1] for part in np.array_split(paper, np.clip(len(paper) // 1000, 1, 6)))
    chance = 4 * np.sqrt(1 / len(brush) + 1 / len(paper))
    return bool(dark > (1.1 + chance) * max(roughest, 1) and dark > (1.03 + chance) * light)


def fit_faded(background: Array, desired: Array) -> Faded:
    """`desired` is every pixel under the brush, paper included."""
    for painted, name in ((background, "background"), (desired, "desired")):
        if len(painted) < FEWEST:
            raise Refusal(f"The {name} mask has fewer than {FEWEST} pixels; paint more of it.")
    paper = _without_specks(draw(background, MOST).astype(np.float64))
    centre = paper.mean(0)
    paper, brush = centre - paper, centre - draw(desired, MOST)
    scatter = np.cov(paper.T)
    scatter += np.eye(3) * (SHRINKAGE * np.trace(scatter) / 3 + (STEP / 2) ** 2)
    root = np.linalg.cholesky(scatter)
    whiten = np.linalg.inv(root).T
    white = brush @ whiten

    toward = white.mean(0) / max(np.linalg.norm(white.mean(0)), 1e-12)
    darker = brush.mean(0).max() > 0
    if darker and np.quantile(white @ toward, 0.1) > CLEAR_OF_PAPER:  # the brush holds ink alone
        level = float(np.mean(white @ toward))
    else:
        # Strokes against the paper between them: this holds where that paper is not the background's shade.
        toward = np.linalg.eigh(np.cov(white.T))[1][:, -1]
        toward *= 1 if (root @ toward).sum() > 0 else -1
        depth = white @ toward
        level = float(np.median(depth[depth >= otsu(depth)[0]]))
        solid = np.median(depth) > CLEAR_OF_PAPER
        if level <= 0 or not (solid or _shows_strokes(depth, paper @ whiten @ toward)):
            raise Refusal("The desired mask covers nothing that differs from the paper; paint over the ink.")

    ink, weights = root @ toward * level, whiten @ toward / level
    beside = np.eye(3) - np.outer(weights, ink)  # takes the ink out of a colour
    main = np.linalg.eigh(np.cov((np.vstack([paper, brush]) @ beside).T))[1][:, -1]
    across = beside @ main * np.sign(main[np.argmax(np.abs(main))]) / np.linalg.norm(ink)
    return Faded(centre, ink, weights, across, float(np.std(paper @ weights)))


def explain(model: Faded) -> list[str]:
    return [
        "One ink was enhanced against the paper. Each pixel of the result depends only on the colour of "
        "the same pixel, and nothing was filled in.",
        f"On a scale of 0 to 1, the painted paper has the mean RGB colour P = {in_brackets(model.paper)}, "
        f"and an average painted stroke is darker by K = {in_brackets(model.ink)}.",
        f"The amount of ink in a pixel is a = W · (P - RGB), with W = {in_brackets(model.weights)}. W is a "
        "matched filter, proportional to the inverse of S times K, where S is the covariance of the painted "
        f"paper with {SHRINKAGE:.0%} of its mean variance and (1/510)² added to each channel. It gives "
        "most weight to the colours in which the ink differs and the paper varies little.",
        "The amount is 0 on average paper and 1 in an average stroke. On the painted paper its standard "
        f"deviation is {model.noise:.3f}. The result is P divided by "
        f"1 + {CONTRAST:g}a², with negative amounts taken as 0.",
        "Other inks, stains and shadows are darkened or suppressed according to their colour, so a dark "
        "mark need not be the painted ink, and a blank area need not be unwritten.",
    ]
