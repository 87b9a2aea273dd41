"""An ink's colour curve: the colours it takes from bare paper to its heaviest, and their scatter."""

from dataclasses import dataclass

import numpy as np

from inksplit.basics import Array
from inksplit.methods.samples import draw

FEWEST_IN_LEVEL = 8
STRAY = 14.0  # squared Mahalanobis distance; 0.3% of a normal cloud lies beyond it
GATE = 9.0  # the same, for staying on the curve's course
BODY = 0.8  # the share of an ink's pixels that is trusted without that check
VALLEY = 0.05  # of the fullest level
REACH = 1.6  # how far a curve is continued, in units of the heaviest ink painted
DOUBT = 0.1  # the error allowed for, as a share of the distance continued

# Broad red, green and blue bands. A saturated ink can be zero in a file's channel, but not in these.
_SPILL = np.array([[0.3, 0.6, 0.1], [0.2, 0.6, 0.2], [0.05, 0.35, 0.6]])
BANDS = 0.6 * np.eye(3) + 0.4 * _SPILL
_UNBAND = np.linalg.inv(BANDS)
_DARK = 0.003  # keeps logarithms and ratios of black finite


@dataclass(frozen=True)
class Curve:
    colours: Array  # (levels, 3); level 0 is the paper
    scatter: Array  # (levels, 3, 3) covariances
    counts: Array  # of the brush's pixels at each level
    axis: Array  # depth is (colour - paper) . axis


def to_light(rgb: Array) -> Array:
    """By the sRGB curve (IEC 61966-2-1), which goes on straight below black."""
    return np.where(rgb > 0.04045, ((np.maximum(rgb, 0) + 0.055) / 1.055) ** 2.4, rgb / 12.92)


def to_bands(rgb: Array) -> Array:
    return np.maximum(to_light(rgb) @ BANDS.T, 0) + _DARK


def from_bands(bands: Array) -> Array:
    light = (bands - _DARK) @ _UNBAND.T
    return np.where(light > 0.0031308, 1.055 * np.maximum(light, 0) ** (1 / 2.4) - 0.055, light * 12.92)


def distances(offsets: Array, scatter: Array) -> Array:
    """Squared Mahalanobis distances."""
    return np.einsum("...i,...i", offsets @ np.linalg.inv(scatter), offsets)


def _cloud(pixels: Array) -> tuple[Array, Array]:
    """Mean and covariance without the strays."""
    apart = np.square(pixels - np.median(pixels, axis=0)).sum(1)
    kept = pixels[apart <= np.sort(apart)[len(apart) * 4 // 5]]
    for _ in range(2):
        centre = kept.mean(0)
        scatter = (kept - centre).T @ (kept - centre) / len(kept) + 1e-5 * np.eye(3)
        kept = pixels[distances(pixels - centre, scatter) < STRAY]
    return centre, scatter


def _onward(colours: Array, axis: Array, depths: Array, black: float) -> Array:
    """The colours at greater depths, if density goes on rising as over the last three levels."""
    before, last = np.log(to_bands(colours[[max(len(colours) - 4, 0), -1]]))
    slope = axis * np.maximum(axis * (last - before), 0)
    rise = np.minimum(np.linspace(0, 6, 100)[:, None] ** 2 * slope, 3)
    path = np.clip(from_bands(np.exp(last + rise)), black, max(1, colours[-1].max()))
    path = np.maximum.accumulate(path * axis) * axis  # a channel that has clipped stays clipped
    return np.stack([np.interp(depths, (path - colours[0]) @ axis, channel) for channel in path.T], -1)


def _is_valley(counts: Array, index: int) -> bool:
    """Whether the ink has all but run out at this level, and a darker crowd of pixels lies beyond."""
    here = counts[index]
    return bool(here < VALLEY * counts[2:].max() and counts[index:].max() > 2 * here + 2 * np.sqrt(here + 4))


def trace(background: Array, brush: Array, ink: Array, levels: int, black: float) -> Curve:
    """Sort the brush's pixels into equally spaced levels of depth, and measure each level."""
    paper = background.mean(0, dtype=np.float64)
    toward = ink.mean(0, dtype=np.float64) - paper
    axis = np.where(toward > 0.25 * np.abs(toward).max(), 1.0, -1.0)  # chalk is lighter than its paper
    pixels = draw(brush, 12_000).astype(np.float64)
    depth, ink_depth = (pixels - paper) @ axis, (draw(ink, 2000) - paper) @ axis
    trusted = np.quantile(ink_depth, BODY)
    step = max(np.quantile(depth, 0.998), trusted, 0.01) / levels
    level = np.round(depth / step).astype(int)
    counts = np.bincount(np.maximum(level, 0), minlength=levels + 1)

    found, colours, scatters = [0], [paper], [np.cov(draw(background, 6000).T)]
    across, width = np.eye(3) - np.outer(axis, axis) / 3, scatters[0]
    for index in range(1, levels + 1):
        members = pixels[level == index]
        checked = index * step > trusted and len(found) > 2
        if checked:
            if _is_valley(counts, index):
                break
            # The darkest pixels under a cover's mask are often the writing beneath: they leave the course.
            off = (members - _onward(np.array(colours), axis, np.array(index * step), black)) @ across
            on_course = distances(off, across @ width @ across + (0.2 * step) ** 2 * np.eye(3)) < GATE
            if on_course.sum() < len(members) / 2:
                break
            members = members[on_course]
        if len(members) >= FEWEST_IN_LEVEL:
            centre, scatter = _cloud(members)
            found.append(index)
            colours.append(centre)
            scatters.append(scatter)
            width = width if checked else scatter
    if len(found) == 1:  # a dab too small to fill any level
        centre, scatter = _cloud(draw(ink, 2000).astype(np.float64))
        found, colours, scatters = [0, levels], [paper, centre], [scatters[0], scatter]

    # Levels that were not painted, such as the thin rim of a stain, are interpolated in density.
    every = np.arange(found[-1] + 1)
    blend = np.stack([np.interp(every, found, row) for row in np.eye(len(found))], 1)
    lift = 0.05 - min(np.min(colours), 0)
    filled = np.exp(blend @ np.log(np.array(colours) + lift)) - lift
    gaps = step * np.abs(every[:, None] - found).min(1)
    spread = np.tensordot(blend, scatters, 1) + np.multiply.outer((0.05 * gaps) ** 2, np.eye(3))
    return Curve(filled, spread, np.bincount(np.clip(level, 0, found[-1]), minlength=len(every)), axis)


def continued(curve: Curve, levels: int, black: float) -> tuple[Array, Array]:
    """The curve's colours and scatter, with more levels for ink heavier than any that was painted."""
    paper, last = curve.colours[[0, -1]]
    end, room = (last - paper) @ curve.axis, (np.maximum(curve.axis, 0) - paper) @ curve.axis
    depths = end + max(min(REACH * end, 0.97 * room) - end, 0) * np.linspace(0, 1, levels + 1)[1:] ** 1.3
    heavier = _onward(curve.colours, curve.axis, depths, black)
    doubt = np.multiply.outer(np.square(DOUBT * (heavier - last)).sum(1), np.eye(3))
    return np.r_[curve.colours, heavier], np.r_[curve.scatter, curve.scatter[-3:].mean(0) + doubt]


def frayed(colours: Array, scatter: Array, axis: Array, core: int, extent: float) -> tuple[Array, Array]:
    """The curve widened to take in the edges of strokes whose cores are as heavy as level `core`.

    A pixel on an edge is part paper and part core. That is greyer than a thin, even layer of the same ink,
    and would otherwise pass for a trace of a second ink.
    """
    paper, heavy = to_bands(colours[[0, core]])
    edges = np.maximum(
        from_bands(paper + np.linspace(0, 1, 50)[:, None] ** 0.5 * (heavy - paper)), colours.min()
    )
    reached = np.maximum.accumulate(edges @ axis)
    offsets = np.stack([np.interp(colours @ axis, reached, channel) for channel in edges.T], -1) - colours
    offsets[0] = offsets[core:] = 0
    offsets *= extent
    return colours + offsets / 2, scatter + offsets[:, :, None] * offsets[:, None, :]
