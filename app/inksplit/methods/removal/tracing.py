"""Follow an ink from the pixels that surely hold it alone, through its lighter and heavier levels.

A brush also covers paper, other inks and overlaps, and may miss the ink's heaviest parts, which the rest of
the page then shows. So each level is sought only on the course that the levels before it have set.
"""

from dataclasses import dataclass, replace

import numpy as np

from inksplit.basics import Colours, Matrix, Values, Vector
from inksplit.methods.removal.curves import WIDTH, Curve, Grain, blending, cloud, radius, squares
from inksplit.methods.removal.page import lengths
from inksplit.methods.samples import FEWEST, draw

TURN = 0.5  # how far a curve may leave its course in one level, in levels
BEND = 0.15  # and in all from Beer's law, as a share of its distance from the paper or from a rival ink
BASELINE = 3  # levels: the course is set over so many, and so many may be missing
MOST = 800  # pixels measured at each level


@dataclass(frozen=True)
class _Level:
    colour: Vector
    scatter: Matrix


def _lowest_peak(values: Values) -> float:
    """The upper end of the peak nearest zero, among values in standard deviations.

    Its width is taken from its lower side, since the upper may run on into something else.
    """
    peak = 0.0
    for _ in range(4):  # mean shift
        weights = np.exp(-0.5 * np.minimum((values - peak) ** 2, 60))
        peak = float(weights @ values / weights.sum())
    lower = values[values <= peak] - peak
    return float(peak + (WIDTH - 0.5) * np.sqrt((lower @ lower + FEWEST) / (len(lower) + FEWEST)))


def _measure(
    offsets: Colours, like: Matrix, rival: Vector, slack: float, least: Matrix
) -> tuple[_Level, int]:
    """The cloud about zero among one level's offsets from its course, and how many it holds.

    Its scatter is expected to be `like` the last level's, and is at `least` some of the paper's. Another ink
    beneath moves a colour towards `rival`.
    """
    bands = len(rival)
    level, gate = _Level(np.zeros(bands), like), like + (slack / WIDTH) ** 2 * np.eye(bands)
    across = np.linalg.solve(like, rival)
    for _ in range(2):
        inside = offsets[squares(offsets - level.colour, gate) < radius(bands - 1) ** 2]
        if len(inside) < FEWEST / 2:
            return level, 0
        if rival.any():
            along = inside @ (across / np.sqrt(across @ rival))
            inside = inside[along <= max(_lowest_peak(along), along.min())]
        centre, count = inside.sum(0) / len(inside), len(inside)
        inside -= centre
        level = _Level(centre, (inside.T @ inside + count * least + FEWEST * like) / (count + FEWEST))
        gate = 1.3 * level.scatter  # the gate's own cut narrows what it measures
    return level, count


def _turns_into(rival: Vector, anchor: Vector, straight: Vector, found: Vector, grain: Grain) -> bool:
    """Whether a level owes its depth to the rival beneath, rather than to more of the ink at `anchor`.

    More ink moves a colour further from the rival's hue, as far as `straight`. The rival does not.
    """
    hue, *_ = density = grain.density(np.array([rival, anchor, straight, found]))
    _, before, wanted, got = lengths(density - np.outer(density @ hue, hue) / (hue @ hue))
    growth = lengths(density[2]) / lengths(density[1]) - 1
    return bool(wanted - got > before * (BEND + TURN * growth) / 2)


def trace(
    seed: Colours, brush: Colours, page: Colours, rival: Vector | None, grain: Grain, levels: int
) -> Curve:
    """The curve through `seed`, with about so many `levels` up to the seed's heavy end.

    All are ratios to the paper: the inked pixels under the ink's `brush` and on the `page`, and the colour of
    a `rival` ink that may lie beneath it.
    """
    seed, pixels = seed.astype(np.float64), np.vstack([brush, page]).astype(np.float64)
    bands, toward = seed.shape[1], seed.mean(0) - 1
    axis = np.where(toward > 0.25 * np.abs(toward).max(), 1.0, -1.0) / bands  # chalk is lighter than paper
    seeded, depths = np.maximum((seed - 1) @ axis, 1e-9), (pixels - 1) @ axis
    step = np.quantile(seeded, 0.9) / levels
    first, places = max(round(np.median(seeded) / step), 1), np.rint(depths / step)
    slack = max(TURN * step * bands**0.5, grain.size)

    middle = np.argsort(np.abs(seeded - first * step), kind="stable")[: 2 * len(seed) // 5 + 1]
    centre, scatter = cloud(
        draw(1 + (seed[middle] - 1) * (first * step / seeded[middle])[:, None], MOST), 1e-3 * step
    )
    found = {0: _Level(np.ones(bands), grain.scatter), first: _Level(centre, scatter + grain.scatter / 2)}

    def seek(level: int, behind: int, last: int) -> _Level | None:
        ends = step * (level + np.array([-0.5, 0, 0.5]))
        low, expected, high = grain.course(found[behind].colour, found[last].colour, axis, ends)
        if (high - low) @ axis < step / 2:  # black has been reached
            return None
        heading, chosen = (high - low) / ((high - low) @ axis), draw(np.flatnonzero(places == level), MOST)
        offsets = pixels[chosen] - expected - np.outer(depths[chosen] - level * step, heading)
        beneath = np.zeros(bands) if rival is None else expected * (rival - 1)
        beneath -= heading * (beneath @ axis)
        shift, count = _measure(offsets, found[last].scatter, beneath, slack, grain.scatter / 4)
        allowed = slack * (level - last) + 2 * np.sqrt(np.trace(shift.scatter) / max(count, 1))
        if not count or (level > first and lengths(shift.colour) > allowed):
            return None
        return _Level(expected + shift.colour, shift.scatter)

    def straight_through(level: int) -> Colours:
        return grain.course(found[0].colour, found[level].colour, axis, step * np.arange(4 * levels))

    found[first] = seek(first, 0, first) or found[first]
    last, straight = first, straight_through(first)
    for level in range(first - 1, 0, -1):
        lighter, allowed = seek(level, 0, last), BEND * lengths(straight[level] - 1) + grain.size
        if lighter and lengths(lighter.colour - straight[level]) < allowed:
            found[level], last = lighter, level
    last = anchor = first
    for level in range(first + 1, 4 * levels if len(page) else 4 * levels // 3):
        if level - last > BASELINE:
            break
        if heavier := seek(level, max(each for each in found if each <= max(last - BASELINE, 0)), last):
            if rival is not None and _turns_into(
                rival, found[anchor].colour, straight[level], heavier.colour, grain
            ):
                break
            found[level], last = heavier, level
            if level == first + 1:
                anchor, straight = level, straight_through(level)
    return _filled(found, axis, brush)


def _filled(found: dict[int, _Level], axis: Vector, brush: Colours) -> Curve:
    """Levels that were not seen, such as the thin rim of a stain, are interpolated in density."""
    known = np.array(sorted(found))
    blend = blending(np.arange(known[-1] + 1), known)
    colours = np.exp(blend @ np.log([np.maximum(found[level].colour, 1e-3) for level in known]))
    curve = Curve(colours, np.tensordot(blend, [found[each].scatter for each in known], 1), np.empty(0), axis)
    levels, distances = curve.place(draw(brush, 3000))
    counts = np.bincount(levels[distances < radius(len(axis) - 1)], minlength=len(colours)) + 0.1
    counts[0] = 0
    return replace(curve, shares=counts / counts.sum())
