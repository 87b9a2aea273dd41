"""Every colour that two inks can make together, and how common each is on the page.

A swatch is one level of the desired ink under one level of the cover. Arrays of swatches are indexed
[desired level, cover level], so row 0 is the cover alone and column 0 the desired ink alone.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from inksplit.basics import Array
from inksplit.methods.removal.curves import continued, frayed, from_bands, to_bands, trace
from inksplit.methods.samples import Samples, draw

DESIRED_LEVELS, HEAVIER_DESIRED = 12, 2
COVER_LEVELS, HEAVIER_COVER = 24, 6
USUAL_GLARE, USUAL_HIDING = 0.02, 0.05
GLARES, HIDINGS = (0.0, 0.035, 0.05), (0.0, 0.15, 0.3, 0.5, 0.8)
EVIDENCE = 300  # the page counts as this many independent pixels against the usual law
OTHER = 0.1  # the likelihood of a colour that belongs to no swatch
FRAYS = (0.15, 0.35)  # how far towards the colours of stroke edges the cover's curve may be widened
CORE = 0.99  # the share of the page's cover that is no heavier than a stroke's core
TAIL = 2.0  # the continued levels are about this much wider than the painted ones
CLIPPED = 0.02  # a channel this near to black has been cut off
LEAST_SCATTER = 0.003
BETWEEN = 0.55  # the scatter of an amount about its level, in levels; it makes neighbouring swatches blend
# The error allowed to the law, across the sheet of swatches. Hue errors must not decide the search.
SEARCH_SLACK, SLACK = 0.06, 0.01


def outer(first: Array, second: Array) -> Array:
    return first[..., :, None] * second[..., None, :]


def terms(offsets: Array) -> Array:
    """The ten terms of a quadratic in three channels."""
    x = offsets.astype(np.float32)
    return np.column_stack([x * x, x * x[:, [1, 2, 0]], x, np.ones(len(x), np.float32)])


def quadrics(centres: Array, scatter: Array) -> tuple[Array, Array]:
    """Weights on `terms` that give the squared Mahalanobis distance to each centre; root determinants."""
    centres, rows = centres.reshape(-1, 3), scatter.reshape(-1, 3, 3)
    cofactors = np.cross(rows[:, [1, 2, 0]], rows[:, [2, 0, 1]])
    determinants = (cofactors[:, 0] * rows[:, 0]).sum(1)
    inverse = cofactors / determinants[:, None, None]
    pull = np.einsum("nij,nj->ni", inverse, centres)
    squares, products = inverse[:, [0, 1, 2], [0, 1, 2]], inverse[:, [0, 1, 2], [1, 2, 0]]
    weights = np.column_stack([squares, 2 * products, -2 * pull, (pull * centres).sum(1)])
    return np.ascontiguousarray(weights.T, np.float32), np.sqrt(determinants)


def least(rows: Array, weights: Array) -> Array:
    """For each row of `terms`, the distance to the nearest of some `quadrics`."""
    squares = np.empty(len(rows), np.float32)
    for part in _parts(len(rows)):
        squares[part] = (weights.T @ rows[part].T).min(0)
    return np.sqrt(np.maximum(squares, 0))


def _likeness(rows: Array, bells: Array) -> Array:
    """(1 + D^2 / 13)^-8: Student's t with 13 degrees of freedom, which needs no exponential."""
    values = rows @ bells
    np.minimum(values, 2000, out=values)  # denormal numbers are slow
    np.reciprocal(values, out=values)
    for _ in range(3):
        np.square(values, out=values)
    return values


@dataclass(frozen=True)
class Palette:
    desired_curve: Array
    desired_scatter: Array
    cover_curve: Array
    cover_scatter: Array
    black: float  # where the file's values clip
    glare: float  # the share of light that returns from the surface, whatever lies beneath
    hiding: float  # 0 for a clear dye; more where the cover scatters light back
    slack: float
    shares: Array  # of the page, for each swatch

    @property
    def paper(self) -> Array:
        return self.desired_curve[0]

    @cached_property
    def swatches(self) -> Array:
        white = to_bands(self.paper)
        desired, cover = to_bands(self.desired_curve) / white, to_bands(self.cover_curve) / white
        thickness = np.maximum(-np.log(cover), 0).mean(1, keepdims=True)
        through = np.maximum(cover - self.glare, 0) * np.exp(-self.hiding * thickness)
        absorbed = np.minimum((1 - desired) / (1 - self.glare), 1)
        mixed = from_bands(white * (cover - through * absorbed[:, None]))
        mixed = np.clip(mixed, self.black, max(1, self.desired_curve.max(), self.cover_curve.max()))
        mixed = np.where(self.cover_curve < self.black + CLIPPED, np.minimum(mixed, self.cover_curve), mixed)
        mixed[0], mixed[:, 0] = self.cover_curve, self.desired_curve
        return mixed

    @cached_property
    def steps(self) -> tuple[Array, Array]:
        """What one more level of each ink does to each swatch, for amounts between the levels."""
        desired, cover = np.gradient(self.swatches, axis=(0, 1))
        desired[0] = cover[:, 0] = 0
        return BETWEEN * desired, BETWEEN * cover

    @cached_property
    def scatter(self) -> Array:
        desired = np.linalg.norm(self.desired_curve - self.paper, axis=1)[:, None, None]
        cover = np.linalg.norm(self.cover_curve - self.paper, axis=1)[:, None]
        share = cover / (desired + cover + 1e-9)
        across = np.cross(*self.steps)
        across /= np.linalg.norm(across, axis=-1, keepdims=True) + 1e-12
        doubt = 4 * self.slack * desired * share * across  # none for either ink alone
        doubt *= self.swatches > self.black + CLIPPED  # nor for a clipped channel
        return (
            share[..., None] * self.cover_scatter
            + (1 - share[..., None]) * self.desired_scatter[:, None]
            + sum(outer(step, step) for step in self.steps)
            + outer(doubt, doubt)
            + LEAST_SCATTER**2 * np.eye(3)
        )

    @cached_property
    def bells(self) -> tuple[Array, Array]:
        """Each swatch's 1 + D^2 / 13 as weights on `terms`, and the height of its bell."""
        weights, volumes = quadrics(self.swatches - self.paper, 13 * self.scatter)
        weights[-1] += 1
        return weights, 13**1.5 / volumes

    def average(self, rgb: Array, values: Array) -> Array:
        """The mean of the swatches' `values` for each colour, weighted by Bayes' rule."""
        bells, heights = self.bells
        table = np.column_stack([values.reshape(len(heights), -1), np.ones(len(heights))])
        table = (table * (heights * self.shares.ravel())[:, None]).astype(np.float32)
        rows, sums = terms(rgb - self.paper), np.empty((len(rgb), table.shape[1]), np.float32)
        for part in _parts(len(rgb)):
            sums[part] = _likeness(rows[part], bells) @ table
        return sums[:, :-1] / sums[:, -1:]


def _parts(count: int) -> Iterator[slice]:
    """Runs of colours short enough for their table of swatches to stay in the processor's cache."""
    return (slice(start, start + 256) for start in range(0, count, 256))


class _Page:
    """The page's pixels as evidence for a palette: many that are inked, then a few of the paper."""

    def __init__(self, samples: Samples, paper: Array, strokes: Array, swatches: int) -> None:
        inks = np.array([draw(ink, 2000).mean(0) for ink in (samples.desired, samples.undesired)])
        offsets = samples.page - paper.astype(np.float32)
        is_ink = np.einsum("ni,ni->n", offsets, offsets) > 0.35**2 * np.square(inks - paper).sum(1).min()
        groups = np.flatnonzero(is_ink), np.flatnonzero(~is_ink)
        drawn = draw(groups[0], 2500), draw(groups[1], 300)
        each = [len(whole) / len(offsets) / max(len(part), 1) for whole, part in zip(groups, drawn)]
        self.rows = terms(offsets[np.concatenate(drawn)])
        self.stands_for = np.repeat(each, [len(part) for part in drawn]).astype(np.float32)
        self.inked = len(drawn[0])
        self.strokes = strokes / strokes.sum()
        self.likeness = np.empty((len(self.rows), swatches), np.float32)

    def counted(self, palette: Palette, rounds: int = 2) -> tuple[float, Palette]:
        """How well a palette accounts for the page, once its shares are fitted (expectation-maximisation)."""
        (bells, heights), shares, likeness = palette.bells, palette.shares, self.likeness
        for part in _parts(len(likeness)):
            likeness[part] = _likeness(self.rows[part], bells)
        for _ in range(rounds):
            weights = (heights * shares.ravel()).astype(np.float32)
            counts = weights * (self.stands_for / (likeness @ weights + OTHER) @ likeness)
            shares = counts.reshape(shares.shape).astype(np.float64) + 3e-6  # no swatch is ruled out
            # Covered writing is taken to be as heavy as the painted writing, and its cover as any cover.
            beneath = np.r_[shares[0, 1:].sum(), self.strokes * shares[1:, 1:].sum()]
            covers = shares[:, 1:].sum(0)
            # Cover heavier than was painted may only grow rarer, or dark writing could pass for it.
            most = TAIL * covers[-HEAVIER_COVER - 2 : -HEAVIER_COVER].mean()
            covers[-HEAVIER_COVER:] = np.minimum.accumulate(np.minimum(covers[-HEAVIER_COVER:], most))
            shares[:, 1:] = np.outer(beneath, covers / beneath.sum())
            shares /= shares.sum()
        likelihood = likeness[: self.inked] @ (heights * shares.ravel()).astype(np.float32) + OTHER
        fit = np.log(likelihood).sum(dtype=np.float64) / max(self.inked, 1)
        unusual = ((palette.glare - USUAL_GLARE) / 0.02) ** 2 + ((palette.hiding - USUAL_HIDING) / 0.5) ** 2
        return EVIDENCE * fit - unusual / 2, replace(palette, shares=shares)

    def best(self, start: tuple[float, Palette], changes: list[dict[str, Any]]) -> tuple[float, Palette]:
        tried = [self.counted(replace(start[1], **change)) for change in changes]
        return max([start, *tried], key=lambda pair: pair[0])


def fit_palette(samples: Samples) -> Palette:
    """Trace both inks, then choose the mixing law and the shares under which the page is most likely."""
    black = 0.0 if min(samples.desired.min(), samples.undesired.min()) > -CLIPPED else -1.0
    desired = trace(samples.background, samples.desired_brush, samples.desired, DESIRED_LEVELS, black)
    cover = trace(samples.background, samples.undesired_brush, samples.undesired, COVER_LEVELS, black)
    curves = *continued(desired, HEAVIER_DESIRED, black), *continued(cover, HEAVIER_COVER, black)
    shares = np.ones((len(curves[0]), len(curves[2])))
    shares[0] *= shares.shape[0]
    shares[:, 0] *= shares.shape[1]
    usual = Palette(*curves, black, USUAL_GLARE, USUAL_HIDING, SEARCH_SLACK, shares / shares.sum())
    strokes = np.pad(desired.counts[1:] / max(desired.counts[1:].sum(), 1), (0, HEAVIER_DESIRED)) + 0.003
    page = _Page(samples, usual.paper, strokes, shares.size)

    best = page.counted(usual, rounds=8)
    covers = np.cumsum(best[1].shares[0, 1:])
    core = 1 + int(np.searchsorted(covers, CORE * covers[-1]))
    if core >= len(cover.colours):  # otherwise the brush has already taken in such edges
        edged = [frayed(*curves[2:], cover.axis, core, extent) for extent in FRAYS]
        best = page.best(best, [{"cover_curve": curve, "cover_scatter": scatter} for curve, scatter in edged])
    best = page.best(best, [{"hiding": hiding} for hiding in HIDINGS])
    best = page.best(best, [{"glare": glare} for glare in GLARES])
    nearby = max(0.8 * best[1].hiding - 0.04, 0.0), 1.2 * best[1].hiding + 0.05
    best = page.best(best, [{"hiding": round(hiding, 3)} for hiding in nearby])
    return page.counted(replace(best[1], slack=SLACK))[1]
