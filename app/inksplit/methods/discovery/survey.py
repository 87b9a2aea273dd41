"""Renderings of a page that need no painting. Each is a function of one pixel's colour."""

from dataclasses import dataclass

import numpy as np

from inksplit.basics import Array, Refusal, in_brackets
from inksplit.methods.removal.curves import to_light
from inksplit.methods.samples import STEP, draw

CHANNELS, CIELAB, COMPONENTS = ["red", "green", "blue"], ["l-star", "a-star", "b-star"], ["pc1", "pc2", "pc3"]
SURVEY = [*CHANNELS, *CIELAB, *COMPONENTS, "stretch"]
MOST = 250_000  # pixels used for the fit
TAIL = 0.001  # the share of pixels beyond each contrast limit
GRAIN = 8  # the limits keep this many of the paper's deviations from the median, if any pixel is that far

# Linear sRGB to XYZ under D50 (Bradford), each row divided by the white's value.
TO_XYZ = np.array([[0.45225, 0.39936, 0.14839], [0.22250, 0.71688, 0.06062], [0.01688, 0.11767, 0.86545]])


def _cielab(rgb: Array) -> Array:
    """Of unclipped sRGB; OpenCV's conversion clips, and rounds away faint differences."""
    xyz = to_light(rgb) @ TO_XYZ.T
    x, y, z = np.where(xyz > (6 / 29) ** 3, np.cbrt(xyz), xyz * 841 / 108 + 4 / 29).T
    return np.column_stack([116 * y - 16, 500 * (x - y), 200 * (y - z)])


def _values(key: str, rgb: Array, mean: Array, axes: Array, stretch: Array) -> Array:
    """(N, 1), or (N, 3) for the stretch, before the contrast is set."""
    if key in CHANNELS:
        return rgb[:, [CHANNELS.index(key)]]
    if key in CIELAB:
        return _cielab(rgb)[:, [CIELAB.index(key)]]
    if key in COMPONENTS:
        return (rgb - mean) @ axes[[COMPONENTS.index(key)]].T
    if key == "stretch":
        return (rgb - mean) @ stretch
    raise Refusal(f"The survey has no view called {key}; choose one of {', '.join(SURVEY)}.")


@dataclass(frozen=True)
class Survey:
    mean: Array
    axes: Array  # the principal components, one a row, largest first
    variances: Array
    stretch: Array  # symmetric; gives every component the same variance
    limits: dict[str, Array]  # by view, the rows of values shown as black and as white

    def show(self, key: str, rgb: Array) -> Array:
        values = _values(key, rgb, self.mean, self.axes, self.stretch)
        black, white = self.limits[key]
        return np.clip((values - black) / (white - black), 0, 1) * np.ones(3)


def _limits(values: Array, narrowest: float) -> Array:
    least, low, median, high, most = np.quantile(values, [0, TAIL, 0.5, 1 - TAIL, 1], axis=0)
    # Where ink is rarer than TAIL, the quantiles alone would stretch the grain from black to white.
    grain = GRAIN * 1.4826 * np.median(np.abs(values - median), axis=0)
    low = np.minimum(low, np.maximum(median - grain, least))
    high = np.maximum(high, np.minimum(median + grain, most))
    pad = np.maximum(narrowest - (high - low), 0) / 2
    return np.array([low - pad, high + pad])


def fit_survey(colours: Array) -> Survey:
    if len(colours) < 2:
        raise Refusal("A survey needs more than one pixel; choose a larger area.")
    colours = draw(colours, MOST).astype(np.float64)
    mean = colours.mean(0)
    variances, columns = np.linalg.eigh(np.cov(colours.T))
    variances, axes = np.maximum(variances[::-1], 0), columns.T[::-1]
    # The first component keeps light light. In the others the longer tail, which is ink, is dark.
    lean = -np.mean(((colours - mean) @ axes.T) ** 3, axis=0)
    lean[0] = axes[0].sum()
    axes = axes * np.where(lean < 0, -1, 1)[:, None]
    # The added variance is that of 8-bit rounding: an empty component is not blown up.
    stretch = axes.T @ (axes / np.sqrt(variances + STEP**2 / 12)[:, None])
    narrowest = dict.fromkeys(SURVEY, 4 * STEP) | dict.fromkeys([*CIELAB, "stretch"], 2.0)
    limits = {key: _limits(_values(key, colours, mean, axes, stretch), narrowest[key]) for key in SURVEY}
    return Survey(mean, axes, variances, stretch, limits)


def explain(survey: Survey, key: str) -> list[str]:
    if key in CHANNELS:
        method = f"The picture shows the {key} channel alone, on a scale of 0 to 1."
    elif key in CIELAB:
        method = f"The picture shows CIELAB {'Lab'[CIELAB.index(key)]}* (D50), reading the values as sRGB."
    elif key in COMPONENTS:
        index = COMPONENTS.index(key)
        share = survey.variances[index] / max(survey.variances.sum(), 1e-30)
        method = (
            f"The picture shows principal component {index + 1} of the surveyed colours, which holds "
            f"{share:.2%} of their variance: {in_brackets(survey.axes[index])} · (RGB - mean), where the "
            f"mean is {in_brackets(survey.mean)} on a scale of 0 to 1."
        )
    else:
        method = (
            "The picture is a decorrelation stretch, which gives the three principal components of the "
            "surveyed colours the same variance: M (RGB - mean), where the mean is "
            f"{in_brackets(survey.mean)} on a scale of 0 to 1 and M has the rows "
            f"{', '.join(map(in_brackets, survey.stretch))}. Its colours are false."
        )
    black, white = survey.limits[key]
    return [
        method,
        f"The value {in_brackets(black)} is shown as black and {in_brackets(white)} as white, on a straight "
        "line; values beyond them are clipped. Each pixel depends only on the colour of the same pixel.",
        "A survey is an aid to looking. Light and heavy strokes of one pen can look different in it, and "
        "different inks can look alike.",
    ]
