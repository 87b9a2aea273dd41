"""Renderings of a page that need no painting. Each is a function of one pixel's colour."""

from dataclasses import dataclass, replace

import numpy as np

from inksplit.basics import Array, Colours, Refusal, Vector, in_brackets
from inksplit.colour.colorimetry import srgb_to_lab
from inksplit.methods.samples import STEP, draw

CHANNELS, CIELAB, COMPONENTS = ["red", "green", "blue"], ["l-star", "a-star", "b-star"], ["pc1", "pc2", "pc3"]
SURVEY = [*CHANNELS, *CIELAB, *COMPONENTS, "stretch"]
MOST = 250_000  # pixels used for the fit
TAIL = 0.001  # the share of pixels beyond each contrast limit
GRAIN = 8  # the limits keep this many of the paper's deviations from the median, if any pixel is that far


@dataclass(frozen=True)
class Survey:
    scan_bands: int  # 3, or 1 for a grey scan; further bands are captures
    mean: Vector
    axes: Array  # (3, bands): the first principal components, largest first; zero beyond the last
    shares: Vector  # of the variance, held by each
    stretch: Array  # (bands, 3): gives those components the same variance
    limits: dict[str, Array]  # by view, the rows of values shown as black and as white

    def values(self, view: str, colours: Colours) -> Array:
        """(N, 1), or (N, 3) for the stretch, before the contrast is set."""
        rgb = np.broadcast_to(colours[:, : self.scan_bands], (len(colours), 3))
        if view in CHANNELS:
            return rgb[:, [CHANNELS.index(view)]]
        if view in CIELAB:
            return srgb_to_lab(rgb)[:, [CIELAB.index(view)]]
        if view in COMPONENTS:
            return (colours - self.mean) @ self.axes[[COMPONENTS.index(view)]].T
        if view == "stretch":
            return (colours - self.mean) @ self.stretch
        raise Refusal(f"The survey has no view called {view}; choose one of {', '.join(SURVEY)}.")

    def show(self, view: str, colours: Colours) -> Colours:
        """(N, 3) on 0-1."""
        values = self.values(view, colours)
        black, white = self.limits[view]
        return np.clip((values - black) / (white - black), 0, 1).astype(np.float32) * np.ones(3, np.float32)


def _limits(values: Array, narrowest: float) -> Array:
    least, low, median, high, most = np.quantile(values, [0, TAIL, 0.5, 1 - TAIL, 1], axis=0)
    # Where ink is rarer than TAIL, the quantiles alone would stretch the grain from black to white.
    grain = GRAIN * 1.4826 * np.median(np.abs(values - median), axis=0)
    low = np.minimum(low, np.maximum(median - grain, least))
    high = np.maximum(high, np.minimum(median + grain, most))
    pad = np.maximum(narrowest - (high - low), 0) / 2
    return np.array([low - pad, high + pad])


def fit_survey(colours: Colours, scan_bands: int = 3) -> Survey:
    """Components and contrast from a sample of the area to be looked at, in all its bands."""
    if len(colours) < 2:
        raise Refusal("A survey needs more than one pixel; choose a larger area.")
    colours = draw(colours, MOST).astype(np.float64)
    mean, bands = colours.mean(0), colours.shape[1]
    everything, columns = np.linalg.eigh(np.atleast_2d(np.cov(colours.T)))
    missing = (0, max(3 - bands, 0))
    variances = np.pad(np.maximum(everything[::-1][:3], 0), missing)
    axes = np.pad(columns.T[::-1][:3], (missing, (0, 0)))
    # The first component keeps light light. In the others the longer tail, which is ink, is dark.
    lean = -np.mean(((colours - mean) @ axes.T) ** 3, axis=0)
    lean[0] = axes[0].sum()
    axes = axes * np.where(lean < 0, -1, 1)[:, None]
    # The added variance is that of 8-bit rounding: an empty component is not blown up.
    stretch = axes.T / np.sqrt(variances + STEP**2 / 12)
    # Up to three bands are turned back to keep their hues. Of more, the components are red, green and blue.
    if bands <= 3:
        stretch = stretch @ axes[:, np.arange(3) % bands]
    survey = Survey(scan_bands, mean, axes, variances / max(everything.sum(), 1e-30), stretch, {})
    narrowest = dict.fromkeys(SURVEY, 4 * STEP) | dict.fromkeys([*CIELAB, "stretch"], 2.0)
    return replace(
        survey, limits={view: _limits(survey.values(view, colours), narrowest[view]) for view in SURVEY}
    )


def explain(survey: Survey, key: str) -> list[str]:
    if key in CHANNELS:
        method = f"The picture shows the {key} channel alone, on a scale of 0 to 1."
    elif key in CIELAB:
        method = f"The picture shows CIELAB {'Lab'[CIELAB.index(key)]}* (D50), reading the values as sRGB."
    elif key in COMPONENTS:
        index = COMPONENTS.index(key)
        method = (
            f"The picture shows principal component {index + 1} of the surveyed colours, which holds "
            f"{survey.shares[index]:.2%} of their variance: {in_brackets(survey.axes[index])} · (bands - "
            f"mean), where the mean is {in_brackets(survey.mean)} on a scale of 0 to 1."
        )
    else:
        method = (
            "The picture is a decorrelation stretch, which gives the first three principal components of the "
            "surveyed colours the same variance: M (bands - mean), where the mean is "
            f"{in_brackets(survey.mean)} on a scale of 0 to 1 and M has the rows "
            f"{', '.join(map(in_brackets, survey.stretch.T))}. Its colours are false."
        )
    black, white = survey.limits[key]
    return [
        method,
        f"The value {in_brackets(black)} is shown as black and {in_brackets(white)} as white, on a straight "
        "line; values beyond them are clipped. Each pixel depends only on the colour of the same pixel.",
        "A survey is an aid to looking. Light and heavy strokes of one pen can look different in it, and "
        "different inks can look alike.",
    ]
