"""The overlap model: each colour is matched with a chart's swatches, and redrawn without its cover.

Every answer is a mean over the swatches, weighted by Bayes' rule, and is worked out once on a grid.
"""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from inksplit.basics import Array, Values
from inksplit.methods.removal.chart import BETWEEN, Chart, fit_chart
from inksplit.methods.removal.inks import Ink
from inksplit.methods.removal.marks import BROAD, Reading

SIDES = (48, 40, 16)  # of the grid
FINER = 4  # its last side is refined so many times, and is then not interpolated
# In standard deviations from the nearest swatch:
FOREIGN = (6, 10)  # a colour goes over to being left alone
OWN = (4, 6)  # and ceases to be a sign of the cover
SURE = (0.7, 0.95)  # the probabilities of being cover over which a colour comes to count as such a sign
PALE = 0.27  # a sign counts as the cube of its strength, or of this: pale cover must be broad to count
FAINT, FULL = 0.2, 0.5  # strengths under which there is no stroke, and over which there is one
DOUBTFUL = 0.04  # the probability of the less likely verdict, stroke or none, above which it cannot see
MOST_SWATCHES = 500  # beyond the inks alone; the rarest overlaps are left out


def ramp(values: Array, ends: tuple[float, float]) -> Array:
    return np.clip((values - ends[0]) / (ends[1] - ends[0]), 0, 1)


@dataclass(frozen=True, eq=False)
class Grid:
    """Up to four values at each node of a box in a chart's coordinates."""

    sheet: Array  # one plane of the first two coordinates under another, for each step of the third

    @staticmethod
    def of(values: Array) -> "Grid":
        """From (nodes, k) values, the third coordinate running slowest."""
        planes = np.zeros((len(values), 4 if values.shape[1] > 1 else 1), np.float32)
        planes[:, : values.shape[1]] = values
        planes = planes.reshape(SIDES[2], -1)
        finer = cv2.resize(planes, None, fx=1, fy=FINER, interpolation=cv2.INTER_LINEAR)
        return Grid(finer.reshape(FINER * SIDES[2] * SIDES[1], SIDES[0], -1))

    def at(self, places: tuple[Array, Array]) -> Array:
        """`places` are from `Overlap.places`."""
        return cv2.remap(self.sheet, *places, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


@dataclass(frozen=True, eq=False)
class Overlap:
    inks: list[Ink]
    chart: Chart
    widths: tuple[float, float]  # of the strokes to keep and to remove, in pixels
    ground: bool  # whether the last band is the page's ground
    only: bool  # whether every colour but the kept inks' is removed

    @property
    def numbers(self) -> dict[str, object]:
        """Everything that was fitted, from which the chart follows."""
        chart = self.chart
        law = {
            "glare": chart.glare,
            "hiding": chart.hiding,
            "frame": chart.frame,
            "shares": chart.shares.round(7),
        }
        return {
            "inks": self.inks,
            "grain": chart.grain,
            **law,
            "widths": list(self.widths),
            "ground": self.ground,
        }

    @cached_property
    def _box(self) -> tuple[Array, Array]:
        """The grid's first node, and the distance between nodes."""
        centres = self.chart.centres.reshape(-1, 3)
        low, high = centres.min(0) - 1.2 * FOREIGN[1], centres.max(0) + 1.2 * FOREIGN[1]
        return low, (high - low) / np.subtract(SIDES, 1)

    @cached_property
    def _nodes(self) -> Array:
        return self._box[0] + self._box[1] * np.indices(SIDES[::-1]).reshape(3, -1).T[:, ::-1]

    def places(self, ratios: Array) -> tuple[Array, Array]:
        """Where (height, width, bands) ratios lie on a grid's sheet."""
        low, step = self._box
        matrix, shift = self.chart.frame / step, -(self.chart.frame.sum(0) + low) / step
        affine = np.column_stack([matrix.T, shift])
        affine[2] *= FINER
        affine[2, -1] += FINER / 2
        if ratios.shape[2] == 3:
            places = cv2.transform(ratios, affine)
        else:
            places = ratios @ affine[:, :-1].T.astype(np.float32) + affine[:, -1].astype(np.float32)
        x, y, plane = cv2.split(places)
        np.floor(np.clip(plane, 0, FINER * SIDES[2] - 1, out=plane), out=plane)
        return x, cv2.scaleAdd(plane, SIDES[1], np.clip(y, 0, SIDES[1] - 1, out=y))

    def _sums(self, *values: Array) -> tuple[Array, Values]:
        """At each node, the sums of (kept, cover, ...) values weighted by how well each swatch matches."""
        shares = self.chart.shares
        common = shares >= np.sort(shares[1:, 1:], None)[-MOST_SWATCHES:][0]
        common[0] = common[:, 0] = True
        table = np.hstack([each[common].reshape(common.sum(), -1) for each in values])
        return self.chart.bells.only(common.ravel()).sums(self._nodes, table)

    def _proposals(self) -> Array:
        """(kept, cover, channels, 4): each swatch's redrawing, as an affine map of the coordinates.

        It proposes its level of the kept ink, and the part of a colour's offset from it that is expected to
        be the paper's grain or an amount between two levels.
        """
        chart, channels = self.chart, self.chart.grain.channels
        inverse, grain = np.linalg.inv(chart.scatter), chart.grain.scatter @ chart.frame
        showing = np.minimum(3 / np.einsum("...ij,ji", inverse, chart.frame.T @ grain), 1)[..., None, None]
        between = (
            BETWEEN
            * chart.kept.steps[:, None, :channels, None]
            * (chart.steps[0] @ chart.frame)[..., None, :]
        )
        gain = (between + showing * grain[:channels]) @ inverse
        offset = chart.kept.colours[:, None, :channels, None] - gain @ chart.centres[..., None]
        return np.concatenate([gain, offset], -1)

    def _signs(self) -> Array:
        """(kept, cover, 3) weights: of every swatch; of the cover's signs; of those by their strength.

        They hold anywhere on the page, so there a kept ink alone is as likely as all the rest.
        """
        chart = self.chart
        shares, sign = chart.shares.copy(), np.zeros(chart.shares.shape)
        shares[1:, 0] = np.maximum(shares[1:, 0], chart.kept.shares[1:] + 0.005)
        # An overlap is no sign, for a third ink can look like one. But that is unlikely across captures too,
        # and a pen's line within a broad ink that is kept never lies alone.
        captures = len(chart.frame) > chart.grain.channels + self.ground
        sign[: None if captures or self.widths[0] > BROAD * self.widths[1] else 1, 1:] = 1
        return shares[..., None] * np.dstack(
            [
                np.ones(sign.shape),
                sign,
                sign * np.clip(chart.covers.strengths, PALE, 1) ** (2 if self.ground else 3),
            ]
        )

    @cached_property
    def drawing(self) -> tuple[Grid, Grid]:
        """The ratios r become r + t + s r: one grid holds t and s, and the other the cover's signs."""
        shares, channels = self.chart.shares, self.chart.grain.channels
        bare = np.zeros(shares.shape)
        bare[:, 0] = 1  # a swatch without cover proposes the pixel as it is
        proposals = self._proposals() * (shares * (1 - bare))[..., None, None]
        sums, distances = self._sums(shares, shares * bare, self._signs(), proposals)
        maps = sums[:, 5:].reshape(-1, channels, 4) / sums[:, :1, None]
        redrawn = np.einsum("nci,ni->nc", maps[..., :3], self._nodes) + maps[..., 3]
        foreign = ramp(distances, FOREIGN)[:, None]
        own = sums[:, 1:2] / sums[:, :1]
        if self.only:
            redrawn, own = redrawn + foreign * (1 - redrawn), own * (1 - foreign)
        else:
            redrawn, own = redrawn * (1 - foreign), own + foreign * (1 - own)
        sign = sums[:, 4] / sums[:, 2] * ramp(sums[:, 3] / sums[:, 2], SURE) * (1 - ramp(distances, OWN))
        return Grid.of(np.hstack([redrawn * np.ones(3), own - 1])), Grid.of(sign[:, None])

    @cached_property
    def amounts(self) -> Grid:
        """Of the painted inks to keep, and of the covers; and the signed rest. An average stroke is 1."""
        chart, shares = self.chart, self.chart.shares
        kept, covers = chart.kept.amounts[:, None], chart.covers.amounts
        sums, distances = self._sums(shares, shares * kept, shares * covers, shares * chart.centres[..., 2])
        means = sums[:, 1:] / sums[:, :1]
        stroke = np.linalg.norm((self.inks[0].curve.stroke - 1) @ chart.frame)
        known = 1 - ramp(distances, FOREIGN)[:, None]
        return Grid.of(np.column_stack([means[:, :2] * known, (self._nodes[:, 2] - means[:, 2]) / stroke]))

    @cached_property
    def doubts(self) -> Grid:
        """Scores that hold above 1: a stroke cannot be told from none; no swatch fits; a stroke is sure."""
        chart = self.chart
        shares, strengths = chart.shares.copy(), chart.kept.amounts
        none, stroke = np.zeros((2, *shares.shape))
        none[strengths < FAINT, 1:] = stroke[strengths > FULL] = 1
        # However little writing was found, a stroke is taken to be as likely under the cover as none.
        shares[strengths > FULL, 1:] *= (shares * none).sum() / (shares * stroke)[:, 1:].sum()
        sums, distances = self._sums(shares, shares * none, shares * stroke)
        known = 1 - ramp(distances, FOREIGN)
        none, stroke = (sums[:, 1:] / sums[:, :1]).T * known
        scores = np.minimum(none, stroke) / DOUBTFUL, distances / np.mean(FOREIGN), stroke / (1 - DOUBTFUL)
        return Grid.of(np.column_stack(scores))


def fit_overlap(reading: Reading) -> Overlap:
    inks = sorted(reading.inks, key=lambda ink: ink.removed)
    chart = fit_chart(inks, reading.grain, reading.near_cover())
    return Overlap(inks, chart, reading.widths, reading.evened.ground is not None, not reading.marks.remove)
