"""From painted inks to a fitted model, for each pass of a separation."""

import threading
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from inksplit.basics import Box, Colours, Image, Points, Refusal, Size
from inksplit.case.work import Work
from inksplit.engine.sources import MOST_SAMPLES, Source, mask_of
from inksplit.imaging.marks import TILE, Mask
from inksplit.methods.removal.finding import faintest_ink, paper_of, read_marks
from inksplit.methods.removal.linear import Deconvolution, fit_density, fit_svm
from inksplit.methods.removal.marks import MOST_PAINTED, Brush, Marks, Reading
from inksplit.methods.removal.model import Recoloured
from inksplit.methods.removal.overlap import Overlap, fit_overlap
from inksplit.methods.removal.page import Page, power_of_two
from inksplit.methods.removal.picture import Uncovered
from inksplit.methods.samples import Samples, gather

LINEAR: dict[str, Callable[[Samples], Deconvolution]] = {"svm": fit_svm, "density": fit_density}
ROLES = {"paper": "background", "desired": "desired", "undesired": "undesired"}  # and each mask's name
_READING = (
    threading.RLock()
)  # the window asks for a result and its histograms at once; one reading serves both


@dataclass(frozen=True, eq=False)
class Working:
    """A source as a method's Page, in the colours in which inks are separated."""

    source: Source

    @property
    def size(self) -> Size:
        return self.source.size

    @property
    def channels(self) -> int:
        return self.source.channels

    def read(self, box: Box, shrink: int = 1) -> Image:
        return self.source.read(box, shrink, working=True)

    def at(self, points: Points) -> Colours:
        return self.source.read_at(points, working=True)


@dataclass(frozen=True, eq=False)
class Fit:
    """A pass that takes some inks away from others. Each part is worked out when it is first wanted."""

    method: str  # "overlap", or a key of LINEAR
    before: Page
    reading: Reading | None  # None for a comparison's entries, which are taken just as they are painted
    points: Sequence[Points]  # where the paper, the desired inks and the undesired are sampled

    @cached_property
    def samples(self) -> Samples:
        colours = [self.before.at(each) for each in self.points]
        return Samples(*colours) if self.reading else gather(*colours)

    @cached_property
    def uncovered(self) -> Uncovered:
        """The overlap model also tells where any method cannot see."""
        assert self.reading
        return Uncovered(self.reading.evened, fit_overlap(self.reading))

    @cached_property
    def model(self) -> Overlap | Deconvolution:
        return LINEAR[self.method](self.samples) if self.method in LINEAR else self.uncovered.model

    @cached_property
    def after(self) -> Uncovered | Recoloured:
        if isinstance(self.model, Overlap):
            return self.uncovered
        return Recoloured(self.before, self.model, lambda: self.other.model)  # type: ignore[arg-type,return-value]

    @cached_property
    def other(self) -> "Fit":
        """The same method with the inks' roles exchanged."""
        paper, desired, undesired = self.points
        return replace(
            self, reading=self.reading and self.reading.exchanged(), points=(paper, undesired, desired)
        )


def masks_of(work: Work, source: Source, step: int) -> list[Mask]:
    """The paper's, the desired inks' and the undesired inks'."""
    return [mask_of(work.playing(role, step), work.page, source.size) for role in ROLES]


def require(masks: Sequence[Mask], names: Sequence[str]) -> None:
    for label, (mask, name) in enumerate(zip(masks, names), 1):
        if not mask:
            raise Refusal(f"The {name} mask (value {label}) is empty; paint some of it.")


def as_painted(work: Work, source: Source, method: str) -> Fit:
    """A fit to all the ink under each brush, with nothing set aside."""
    require(masks := masks_of(work, source, 0), list(ROLES.values()))
    return Fit(method, Working(source), None, [mask.points(MOST_SAMPLES) for mask in masks])


def _on_grid(mask: Mask) -> Points:
    """Painted pixels on a grid that doubles with the page, so that a finer scan gives the same samples."""
    area = sum(tile.count for tile in mask.tiles.values())
    pitch = min(power_of_two((4 * area / MOST_PAINTED) ** 0.5), TILE)
    points = np.vstack(
        [
            np.argwhere(tile.painted[pitch // 2 :: pitch, pitch // 2 :: pitch])[:, ::-1] * pitch
            + TILE * np.array(key)
            for key, tile in mask.tiles.items()
        ]
    )
    if len(points) < area / pitch**2 / 2:  # a fine line has slipped between the rows
        return mask.points(MOST_PAINTED)
    return points[np.lexsort(points.T)] + pitch // 2


def _brushes(work: Work, source: Source, role: str, step: int) -> list[Brush]:
    masks = [(ink.name, mask_of([ink], work.page, source.size)) for ink in work.playing(role, step)]
    painted = [(name, _on_grid(mask)) for name, mask in masks if mask]
    return [Brush(ROLES[role] if len(painted) == 1 else f"“{name}”", points) for name, points in painted]


def _fit(
    work: Work, source: Source, before: Page, step: int, method: str, only: str, earlier: Hashable
) -> Fit:
    paper, desired, undesired = masks_of(work, source, step)
    wanted = {"desired": [paper, desired], "unpainted": [paper, paper, undesired]}
    require(wanted.get(only, [paper, desired, undesired]), list(ROLES.values()))
    remove = [] if only == "desired" else _brushes(work, source, "undesired", step)
    marks = Marks(_on_grid(paper), _brushes(work, source, "desired", step), remove)
    faintest = faintest_ink(before, marks)
    key = "paper", earlier, marks.paper.tobytes(), faintest
    reading = read_marks(
        before, marks, source.fits.recall(key, lambda: paper_of(before, marks.paper, faintest)), faintest
    )
    return Fit(method, before, reading, reading.alone)


def fit_passes(work: Work, source: Source, methods: Sequence[str], only: str = "") -> list[Fit]:
    """A pass for each of `methods`, each working on what those before leave.

    With `only`, the first keeps only its "desired" inks, or only those that are "unpainted".
    """
    fits: list[Fit] = []
    key: tuple[Hashable, ...] = (only,)
    for step, method in enumerate(methods):
        paint = tuple(
            tuple((ink.name, ink.on(work.page.id)) for ink in work.playing(role, step)) for role in ROLES
        )
        earlier, key = key, (*key, method, paint)
        try:
            before = fits[-1].after if fits else Working(source)
            with _READING:
                known = source.fits.get(key) or _fit(
                    work, source, before, step, method, "" if step else only, earlier
                )
                fits.append(source.fits.put(key, known))
        except Refusal as refusal:
            raise Refusal(f"Pass {step + 1}: {refusal}") if len(methods) > 1 else refusal from None
    return fits
