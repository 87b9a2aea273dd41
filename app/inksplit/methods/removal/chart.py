"""Every colour that the page's inks can make together, and how common each is near the cover.

A swatch is one level of a kept ink under one level of a cover. Arrays of swatches are indexed [kept, cover],
and index 0 is the paper, so row 0 is the covers alone and column 0 the kept inks alone.
"""

from dataclasses import dataclass, fields, replace
from functools import cached_property
from itertools import combinations

import numpy as np

from inksplit.basics import Array, Colours, Values
from inksplit.methods.removal.bells import Bells, terms
from inksplit.methods.removal.curves import Grain
from inksplit.methods.removal.inks import Ink, pens
from inksplit.methods.removal.page import lengths
from inksplit.methods.samples import draw

KEPT_LEVELS, COVER_LEVELS, MINOR_LEVELS, CROSSED_LEVELS = 10, 20, 6, 3
HEAVIER = 0.15  # a curve is continued by this share, for ink heavier than any that was seen
BETWEEN = 0.55  # the scatter of an amount about its level, in levels; it makes neighbouring swatches blend
# The mixing laws that are tried, as glare and hiding power, from a clear dye to a nearly opaque ink.
LAWS: tuple[tuple[float, float], ...] = (
    (0, 0),
    (0.02, 0),
    (0.04, 0),
    (0.04, 0.06),
    (0.04, 0.15),
    (0.04, 0.3),
    (0.04, 0.5),
)
USUAL = 2  # of those
SLACK = 0.04  # the law's error in hue, as a share of the covered ink's contrast
FINEST = 0.006  # no swatch's scatter is less than this share of the chart's extent
CLIPPED = 0.02  # a band this near to black has been cut off
BETTER = 0.002  # the gain in log-likelihood for each pixel that each step from the usual law must bring
PAPER_SHARE = 0.3  # of the area near a cover


def outer(vectors: Array) -> Array:
    return vectors[..., :, None] * vectors[..., None, :]


def overlap(under: Colours, over: Colours, glare: float, hiding: float, grain: Grain) -> Array:
    """(under, over, bands): the colour of each of some layers of ink beneath each of some others.

    With d and u as the shares of the paper's light that each returns alone, both return
    u - max(u - g, 0) exp(-h t) min((1 - d) / (1 - g), 1), where t is the upper's mean density. With no glare
    g and no hiding power h this is u d, the law of stacked filters.
    """
    beneath, cover = grain.light(under), grain.light(over)
    thickness = np.maximum(-np.log(cover), 0).mean(1, keepdims=True)
    through = np.maximum(cover - glare, 0) * np.exp(-hiding * thickness)
    mixed = grain.ratios(cover - through * np.minimum((1 - beneath) / (1 - glare), 1)[:, None])
    return np.where(over < grain.black + CLIPPED, np.minimum(mixed, over), mixed)  # clipped stays clipped


@dataclass(frozen=True, eq=False)
class Layer:
    """The levels of several inks, one after another."""

    colours: Colours
    scatter: Array
    steps: Colours  # what one more level does to each colour
    shares: Values  # of its ink's painted pixels
    strengths: Values  # where an average stroke of its ink is 1
    amounts: Values  # the same for the main ink of its brush, and 0 if it is under none
    unseen: Values  # whether it is heavier than any that was seen
    group: Array  # which ink, or which pair of them; 0 is the paper

    @staticmethod
    def of_ink(ink: Ink, levels: int, grain: Grain, main: Ink | None = None) -> "Layer":
        curve = ink.curve.resampled(levels, max(round(HEAVIER * levels), 1), grain)
        every, steps = np.arange(1, len(curve.colours)), np.gradient(curve.colours, axis=0)
        strengths, amounts = (
            (each.curve.strength(curve.colours[1:]) if each else 0.0 * every) for each in (ink, main)
        )
        return Layer(
            curve.colours[1:],
            curve.scatter[1:],
            steps[1:],
            curve.shares[1:],
            strengths,
            amounts,
            every > levels,
            0 * every,
        )

    @staticmethod
    def of_pair(first: Ink, second: Ink, grain: Grain) -> "Layer":
        """Where two inks of one role cross."""
        a, b = (Layer.of_ink(ink, CROSSED_LEVELS, grain, ink) for ink in (first, second))
        glare, hiding = LAWS[USUAL]
        i, j = np.indices((CROSSED_LEVELS,) * 2).reshape(2, -1)
        colours = overlap(a.colours, b.colours, glare, hiding, grain)[i, j]
        scatter = a.scatter[i] + b.scatter[j] + outer(BETWEEN * b.steps[j] * a.colours[i])
        shares = np.full(len(i), 1 / len(i))
        strengths = np.maximum(a.strengths[i], b.strengths[j])
        return Layer(colours, scatter, a.steps[i] * b.colours[j], shares, strengths, strengths, i < 0, 0 * i)

    @staticmethod
    def of(inks: list[Ink], levels: int, grain: Grain) -> "Layer":
        white, none = np.ones((1, len(grain.scatter))), np.zeros(1, np.intp)
        parts = [
            Layer(white, grain.scatter[None], 0 * white, 0.0 * none, 0.0 * none, 0.0 * none, none > 0, none)
        ]
        mains = {ink.brush: ink for ink in inks if ink.main}
        parts += [
            Layer.of_ink(ink, levels if ink.main else MINOR_LEVELS, grain, mains.get(ink.brush))
            for ink in inks
        ]
        crossing = [ink for ink in pens(inks) if ink.main or ink.removed][:3]
        parts += [Layer.of_pair(*pair, grain) for pair in combinations(crossing, 2)]
        parts = [replace(part, group=part.group + number) for number, part in enumerate(parts)]
        return Layer(
            *(np.concatenate([getattr(part, each.name) for part in parts]) for each in fields(Layer))
        )


def _unit(vectors: Array) -> Array:
    return vectors / (lengths(vectors)[..., None] + 1e-7)


@dataclass(frozen=True, eq=False)
class Chart:
    kept: Layer
    covers: Layer
    grain: Grain
    glare: float  # the share of light that returns from the surface, whatever lies beneath
    hiding: float  # 0 for a clear dye; more where the cover scatters light back
    slack: float
    frame: Array  # (bands, 3): a colour's coordinates are (ratios - 1) @ frame
    shares: Array  # of the area near the cover, for each swatch

    def _mixed(self, under: Colours, over: Colours) -> Array:
        mixed = overlap(under, over, self.glare, self.hiding, self.grain)
        mixed[0], mixed[:, 0] = over, under
        return mixed

    @cached_property
    def swatches(self) -> Array:
        return self._mixed(self.kept.colours, self.covers.colours)

    @cached_property
    def centres(self) -> Array:
        return (self.swatches - 1) @ self.frame

    @cached_property
    def steps(self) -> tuple[Array, Array]:
        """The scatter of each ink's amount between its levels, as a change in each swatch's colour."""
        kept, covers = self.kept, self.covers
        return (
            BETWEEN * (self.swatches - self._mixed(kept.colours - kept.steps, covers.colours)),
            BETWEEN * (self.swatches - self._mixed(kept.colours, covers.colours - covers.steps)),
        )

    @cached_property
    def scatter(self) -> Array:
        """Each swatch's covariance, in the frame's coordinates."""
        kept, cover = lengths(self.kept.colours - 1)[:, None], lengths(self.covers.colours - 1)
        share = cover / (kept + cover + 1e-12)
        first = _unit(self.steps[0])
        second = _unit(self.steps[1] - first * (first * self.steps[1]).sum(-1, keepdims=True))
        # The law errs across the sheet of swatches; not for either ink alone, nor in a clipped band.
        free = (self.swatches > self.grain.black + CLIPPED)[..., None] * self.frame
        across = (np.eye(len(self.frame)) - outer(first) - outer(second)) @ free
        under, over = (self.frame.T @ layer.scatter @ self.frame for layer in (self.kept, self.covers))
        return (
            share[..., None, None] * (over - under[:, None])
            + under[:, None]
            + sum(outer(step @ self.frame) for step in self.steps)
            + (self.slack * kept * share)[..., None, None] ** 2 * (across.mT @ across)
            + np.diag(
                (FINEST * np.ptp(self.centres, axis=(0, 1))) ** 2 + np.where(self.frame.any(0), 0.01, 1)
            )
        )

    @cached_property
    def bells(self) -> Bells:
        return Bells.of(self.centres.reshape(-1, 3), self.scatter.reshape(-1, 3, 3))


def _frame(chart: Chart) -> Array:
    """The three directions in which the swatches differ most, in units of their usual scatter (Fisher)."""
    bands = len(chart.grain.scatter)
    usual = (chart.kept.scatter.mean(0) + chart.covers.scatter.mean(0) + chart.grain.scatter) / 3
    whiten = np.linalg.inv(np.linalg.cholesky(usual)).T
    spread = np.cov(((chart.swatches - 1) @ whiten).reshape(-1, bands).T).reshape(bands, bands)
    axes = np.linalg.eigh(spread)[1][:, ::-1][:, :3]
    axes *= np.sign(
        axes[np.abs(axes).argmax(0), np.arange(axes.shape[1])]
    )  # the solver's signs are arbitrary
    return np.pad(whiten @ axes, ((0, 0), (0, 3 - axes.shape[1])))


def _tied(counts: Array, kept: Layer, covers: Layer) -> Array:
    """Shares in which covered writing is as heavy as the painted writing, and its cover like any cover."""
    shares, strokes = counts + 3e-6, kept.shares + 0.003  # no swatch is ruled out
    strokes /= np.bincount(kept.group, strokes)[kept.group]
    for group in range(1, covers.group[-1] + 1):
        own = np.flatnonzero(covers.group == group)
        beneath, levels = (
            strokes * np.bincount(kept.group, shares[:, own].sum(1))[kept.group],
            shares[:, own].sum(0),
        )
        # Cover heavier than was seen may only grow rarer, or dark writing could pass for it.
        last = np.count_nonzero(~covers.unseen[own]) - 1
        levels[last:] = np.minimum.accumulate(levels[last:])
        shares[:, own] = np.outer(beneath, levels / beneath.sum())
    shares[0, 0] = 0
    shares *= (1 - PAPER_SHARE) / shares.sum()
    shares[0, 0] = PAPER_SHARE
    return shares


def _counted(chart: Chart, rows: Array, rounds: int) -> tuple[float, Chart]:
    """How well a chart accounts for some pixels, once its shares are fitted (expectation-maximisation)."""
    likeness, shares = chart.bells.likeness(rows), chart.shares
    other = np.float32(1e-6)  # the likelihood of a colour that belongs to no swatch
    for _ in range(rounds):
        weights = (chart.bells.heights * shares.ravel()).astype(np.float32)
        counts = weights * (1 / (likeness @ weights + other) @ likeness) / len(rows)
        shares = _tied(counts.reshape(shares.shape).astype(np.float64), chart.kept, chart.covers)
    likelihood = likeness @ (chart.bells.heights * shares.ravel()).astype(np.float32) + other
    return float(np.log(likelihood).mean(dtype=np.float64)), replace(chart, shares=shares)


def fit_chart(inks: list[Ink], grain: Grain, near: Colours) -> Chart:
    """Choose the mixing law and the shares under which the inked pixels `near` the cover are most likely."""
    kept = Layer.of([ink for ink in inks if not ink.removed], KEPT_LEVELS, grain)
    covers = Layer.of([ink for ink in inks if ink.removed], COVER_LEVELS, grain)
    shares = np.ones((len(kept.group), len(covers.group)))
    shares[0] *= shares.shape[0]
    shares[:, 0] *= shares.shape[1]
    # Errors of hue must not decide the search, so it allows the law five times the slack.
    glare, hiding = LAWS[USUAL]
    chart = Chart(kept, covers, grain, glare, hiding, 5 * SLACK, np.empty(0), shares / shares.sum())
    chart = replace(chart, frame=_frame(chart))
    rows = terms((draw(near, 1800) - 1) @ chart.frame)
    best = _counted(chart, rows, 8)
    usual = best[1]
    for others in (LAWS[USUAL - 1 :: -1], LAWS[USUAL + 1 :]):
        start, misses = usual, 0
        for steps, (glare, hiding) in enumerate(others, 1):
            fit, start = _counted(replace(start, glare=glare, hiding=hiding), rows, 2)
            if fit - BETTER * steps > best[0]:
                best, misses = (fit - BETTER * steps, start), 0
            elif (misses := misses + 1) == 2:
                break
    return _counted(replace(best[1], slack=SLACK), rows, 3)[1]
