"""The examiner's marks, and what they were found to mean."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from inksplit.basics import Colours, Points, Values
from inksplit.methods.removal.curves import WIDTH, Grain
from inksplit.methods.removal.inks import (
    CORE,
    Ink,
    Inked,
    covered,
)
from inksplit.methods.removal.page import Evened, beside, lengths
from inksplit.methods.samples import FEWEST, draw

MOST_PAINTED = 8000  # pixels read under a brush
# In widths of the writing's strokes:
REACH = 2.5  # covered writing lies this near to some cover that is alone
BROAD = 4  # a mark this wide is a stain or a marker's band, and no pen's line


@dataclass(frozen=True, eq=False)
class Brush:
    name: str  # for messages
    points: Points


@dataclass(frozen=True, eq=False)
class Marks:
    """With nothing to `keep`, every unpainted ink is kept. With nothing to `remove`, every one is removed."""

    paper: Points
    keep: list[Brush]
    remove: list[Brush]


@dataclass(frozen=True, eq=False)
class Reading:
    """What was found. Inks number their brushes through `keep` and then `remove`."""

    marks: Marks
    evened: Evened
    grain: Grain
    keep: list[Inked]
    remove: list[Inked]
    page: Inked
    spacing: float  # pixels between the page's samples
    widths: tuple[float, float]  # of the strokes to keep and to remove, in pixels
    inks: list[Ink]
    aside: list[Ink]  # found under a brush for removal, but not taken to be meant
    one_hue: bool = False  # whether a cover differs from a kept ink only in darkness

    @property
    def reach(self) -> float:
        """How near two of the page's samples must be to lie beside each other."""
        return max(REACH * self.widths[0], 1.5 * self.spacing)

    def exchanged(self) -> "Reading":
        """With the roles of the painted inks exchanged."""
        inks = [
            ink if ink.brush is None and not ink.removed else replace(ink, removed=not ink.removed)
            for ink in self.inks
        ]
        marks = Marks(
            self.marks.paper, self.marks.remove or self.marks.keep, self.marks.keep or self.marks.remove
        )
        return replace(
            self, marks=marks, keep=self.remove, remove=self.keep, widths=self.widths[::-1], inks=inks
        )

    def near_cover(self) -> Colours:
        """The page's inked samples that lie beside the cover, and some from under its brushes."""
        near = beside(self.page.points, covered(self.page, self.inks), self.reach)
        return np.vstack([self.page.ratios[near], *(draw(each.ratios, 300) for each in self.remove)])

    @cached_property
    def alone(self) -> list[Points]:
        """The painted pixels where the paper, the inks to keep and the inks to remove are each alone."""
        painted = draw(self.marks.paper, MOST_PAINTED)
        off = lengths(self.evened.at(painted) - 1)
        points = [painted[off <= max((WIDTH + 1) * self.grain.size, np.median(off))]]
        for brushes, removed in ((self.keep, False), (self.remove, True)):
            inks = [ink for ink in self.inks if ink.removed == removed and ink.main]
            points.append(np.vstack([_heavier(pixels, inks) for pixels in brushes]))
        return points

    def counts(self, removed: bool, points: Points) -> Values:
        """Which pixels hold one of a role's painted inks alone."""
        pixels = Inked.among(np.arange(len(points)), self.evened.at(points), self.grain)
        inks = [ink for ink in self.inks if ink.removed == removed and ink.brush is not None]
        held = [pixels.of(ink, 1) & (ink.curve.strength(pixels.ratios) > CORE / 2) for ink in inks]
        return np.isin(np.arange(len(points)), pixels.points[np.any(held, axis=0)])


def _heavier(pixels: Inked, inks: list[Ink]) -> Points:
    chosen = np.any([pixels.of(ink, 1) & (ink.curve.strength(pixels.ratios) > CORE) for ink in inks], axis=0)
    return pixels.points[chosen] if chosen.sum() >= FEWEST else pixels.points
