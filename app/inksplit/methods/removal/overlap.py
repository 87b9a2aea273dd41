"""Removal by a palette of overlaps: each colour is redrawn as the desired ink that it probably holds."""

from dataclasses import dataclass, fields
from functools import cached_property

import cv2
import numpy as np

from inksplit.basics import Array, Refusal
from inksplit.methods.removal.curves import BANDS
from inksplit.methods.removal.palette import (
    BETWEEN,
    HEAVIER_COVER,
    HEAVIER_DESIRED,
    LEAST_SCATTER,
    Palette,
    fit_palette,
    least,
    outer,
    quadrics,
    terms,
)
from inksplit.methods.removal.purity import purified
from inksplit.methods.samples import STEP, Samples

FOREIGN = (0.2, 0.35)  # between these distances from the palette, a colour goes over to being left alone
NEAR = (0.07, 0.1)  # and between these, from being computed to being interpolated
COARSE = 17
MOST_GRAIN = 0.012**2 * np.array([1, 1, 3])  # variances; more than this is blotchy paper, not grain


def _ramp(values: Array, ends: tuple[float, float]) -> Array:
    return np.clip((values - ends[0]) / (ends[1] - ends[0]), 0, 1)


@dataclass(frozen=True)
class Overlap(Palette):
    stroke: Array  # the average painted stroke of desired ink, less the paper
    normal: Array  # at right angles to both inks, and as long as `stroke`

    def remove(self, rgb: Array) -> Array:
        rgb = np.asarray(rgb, np.float32)
        coarse = self._roughly(rgb)
        shift, distance = coarse[:, :3], coarse[:, 3]
        near = np.flatnonzero(distance < NEAR[1])
        exact = self._shift(rgb[near])
        shift[near] = exact + _ramp(distance[near], NEAR)[:, None] * (shift[near] - exact)
        white = max(1.0, float(self.desired_curve.max()))
        return np.clip(rgb + shift, np.minimum(rgb, self.black), np.maximum(rgb, white))

    def amount(self, rgb: Array) -> Array:
        known = 1 - _ramp(self._roughly(rgb)[:, 3], FOREIGN)
        return known * ((self.remove(rgb) - self.paper) @ self.stroke) / (self.stroke @ self.stroke)

    def residual(self, rgb: Array) -> Array:
        expected = self.average(rgb, self.swatches @ self.normal)[:, 0]
        return (rgb @ self.normal - expected) / (self.stroke @ self.stroke)

    @cached_property
    def _redrawings(self) -> Array:
        """For each swatch, the 3 x 4 affine map from a colour to the change that takes its cover away."""
        variances, axes = np.linalg.eigh(self.desired_scatter[0])
        grain = axes * np.minimum(variances, MOST_GRAIN) @ axes.T
        # The paper's grain shows through ink, so that part of a colour's offset from its swatch is kept.
        root = np.linalg.cholesky(self.scatter)
        whiten = np.linalg.inv(root)
        parts, axes = np.linalg.eigh(whiten @ grain @ whiten.mT)
        gain = root @ (axes * np.minimum(parts, 1)[..., None, :]) @ axes.mT @ whiten
        between = np.gradient(self.desired_curve, axis=0)[:, None] * BETWEEN
        gain += outer(between, self.steps[0]) @ whiten.mT @ whiten
        gain[:, 0] = np.eye(3)
        offset = self.desired_curve[:, None, :, None] - gain @ self.swatches[..., None]
        return np.concatenate([gain - np.eye(3), offset], -1)

    def _shift(self, rgb: Array) -> Array:
        maps = self.average(rgb, self._redrawings).reshape(-1, 3, 4)
        return np.einsum("nij,nj->ni", maps[..., :3], rgb) + maps[..., 3]

    @cached_property
    def _span(self) -> tuple[float, float]:
        """The lattice's start and length. Calibrated colours can lie outside 0-1."""
        start = min(0.0, float(self.swatches.min()))
        return start, max(1.0, float(self.swatches.max())) - start

    def _roughly(self, rgb: Array) -> Array:
        return _interpolate(self._coarse, (rgb - self._span[0]) / self._span[1])

    @cached_property
    def _coarse(self) -> Array:
        """The shift and the distance on a coarse lattice. Far from the palette both change slowly."""
        nodes = np.indices((COARSE,) * 3, np.float32).reshape(3, -1).T / (COARSE - 1)
        nodes = self._span[0] + self._span[1] * nodes
        spheres, _ = quadrics(self.swatches, np.broadcast_to(np.eye(3), self.scatter.shape))
        distance = least(terms(nodes), spheres)
        shift = self._shift(nodes) * (1 - _ramp(distance, FOREIGN))[:, None]
        return np.column_stack([shift, distance]).reshape(COARSE**2, COARSE, 4)


def _interpolate(table: Array, rgb: Array) -> Array:
    """Trilinear interpolation, as two bilinear ones in a table of stacked green-by-blue planes."""
    result = np.empty((len(rgb), 4), np.float32)
    for start in range(0, len(rgb), 16384):  # cv2.remap takes no more than 32,767 in a row
        part = slice(start, start + 16384)
        red, green, blue = np.clip(rgb[part].T, 0, 1).astype(np.float32, order="C")[:, None] * (COARSE - 1)
        plane = np.minimum(np.floor(red), COARSE - 2)
        low, high = (
            cv2.remap(table, blue, green + COARSE * at, cv2.INTER_LINEAR)[0] for at in (plane, plane + 1)
        )
        result[part] = low + (red - plane).T * (high - low)
    return result


def fit_overlap(samples: Samples) -> Overlap:
    samples = purified(samples)
    paper = samples.paper
    stroke, cover = (ink.mean(0, dtype=np.float64) - paper for ink in (samples.desired, samples.undesired))
    if np.linalg.norm(stroke - cover) < 1.5 * STEP:
        raise Refusal(
            "The two inks have the same colour under their masks; paint each ink where it is alone."
        )
    normal = np.linalg.svd(np.array([stroke, cover]))[2][2]
    normal *= np.copysign(np.linalg.norm(stroke), normal @ np.cross(cover, stroke))
    palette = fit_palette(samples)
    return Overlap(
        **{part.name: getattr(palette, part.name) for part in fields(palette)}, stroke=stroke, normal=normal
    )


def explain(model: Overlap) -> list[str]:
    """The method in plain words, with what is needed to redo it from the model's fields."""
    desired_levels, cover_levels = model.shares.shape
    bands = "; ".join(", ".join(f"{weight:.2f}" for weight in row) for row in BANDS)
    return [
        "The overlap model works like a paint chart. From the painted pixels it measures the colours that "
        "each ink takes, from bare paper to its heaviest, and calculates the colour of every amount of the "
        "desired ink under every amount of the cover. Each pixel is compared with this chart and redrawn as "
        "the desired ink that its matching swatches hold. Only the pixel's own colour is used: no shape is "
        "recognised and no gap is filled in.",
        "The cover's brush may have run over hidden writing. Its pixels were therefore sorted by their "
        "optical density across the desired ink's direction, and in each tenth only the cluster lowest along "
        "that direction was taken as the cover alone.",
        f"The chart has {desired_levels} levels of the desired ink (desired_curve) by {cover_levels} of the "
        "cover (cover_curve), with the covariance of each level (desired_scatter, cover_scatter); colours "
        f"are on 0-1 and level 0 is the paper. The last {HEAVIER_DESIRED} and {HEAVIER_COVER} levels were "
        "not measured: they continue each curve to ink heavier than any painted. On this page "
        f"{model.shares[:, -HEAVIER_COVER:].sum() / model.shares[:, 1:].sum():.0%} of the cover is put in "
        "those levels; the smaller that share, the safer the result.",
        "For a swatch, both colours are turned to light by the sRGB curve, mixed into three broad bands "
        f"(rows {bands}; plus 0.003) and divided by the paper's bands, which gives d for the desired ink "
        "and u for the cover. The overlap is u - max(u - g, 0) exp(-h t) min((1 - d) / (1 - g), 1), where t "
        "is the mean over the bands of max(-ln u, 0). It is turned back to a colour and cut off at "
        f"{model.black:g} and at white; a channel in which the cover is cut off stays so. The surface glare "
        f"g = {model.glare:g} and the hiding power h = {model.hiding:g} (0 is a clear dye) are those of a "
        "fixed list under which the page's own colours were most likely.",
        "A swatch's covariance C is the two inks' covariances, weighted by each ink's distance from the "
        f"paper, plus standard deviations of {BETWEEN:g} of a level in each amount, of {LEAST_SCATTER:g} in "
        f"each channel, and, at right angles to the chart, of {4 * model.slack:g} a b / (a + b), a and b "
        "being those distances. For a pixel at Mahalanobis distance D, the swatch's weight is its share of "
        "the page (shares) times (1 + D^2 / 13)^-8 / sqrt(det C). The shares were fitted to the page, with "
        "covered writing taken to be as heavy as the painted writing: "
        f"{model.shares[0, 1:].sum():.1%} of the sampled area is put down to the cover alone and "
        f"{model.shares[1:, 1:].sum():.1%} to both inks.",
        "The result is the weighted mean of what the swatches propose. A swatch without cover proposes the "
        "pixel unchanged. Any other proposes its level of the desired ink, plus the part of the pixel's "
        "offset from the swatch that is expected to be paper grain or an amount between levels. Where "
        "swatches with and without writing match alike, the result is therefore a tint between the two. "
        f"From {NEAR[0]:g} to {NEAR[1]:g} away from the nearest swatch the change goes over to one "
        f"interpolated on a lattice of {COARSE} points a side, and from {FOREIGN[0]:g} to {FOREIGN[1]:g} it "
        "fades out, so that quite different colours stay as they are.",
        "The amount of desired ink is (result - paper) . stroke / (stroke . stroke), fading to 0 over the "
        "same distances. The residual is (colour - the swatches' weighted mean) . normal / (stroke . "
        "stroke).",
        "The shade of recovered writing is an estimate, drawn in the painted ink's colours: it is no "
        "evidence of which ink lies under the cover. A third ink, or cover much heavier than was painted, "
        "can be drawn as the desired ink. A wholly opaque cover looks the same as a cover with nothing "
        "beneath, so blank paper in the result does not show that nothing was written.",
    ]
