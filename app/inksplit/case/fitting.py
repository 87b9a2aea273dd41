"""From painted marks to a fitted model, for each pass of an analysis."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from inksplit.basics import BACKGROUND, DESIRED, UNDESIRED, Array, Refusal
from inksplit.case.case import Pass
from inksplit.case.source import MOST_SAMPLES, Colours, Source
from inksplit.imaging.marks import Marks, rasterise
from inksplit.imaging.strips import grown
from inksplit.methods.removal.limits import Limits, fit_limits
from inksplit.methods.removal.linear import fit_density, fit_svm
from inksplit.methods.removal.model import Model
from inksplit.methods.removal.overlap import fit_overlap
from inksplit.methods.removal.sparing import Sparing, fit_sparing
from inksplit.methods.samples import Samples, gather

FITTERS: dict[str, Callable[[Samples], Model]] = {
    "overlap": fit_overlap,
    "svm": fit_svm,
    "density": fit_density,
}
NAMES = {BACKGROUND: "background", DESIRED: "desired", UNDESIRED: "undesired"}
SURROUND = 256  # pixels around the painted area that show how the inks mix
KEPT_FITS = 6


@dataclass(frozen=True, eq=False)
class Fit:
    method: str  # a key of FITTERS, or "faded" where one ink alone is painted
    before: Colours
    model: Model
    samples: Samples | None  # None for a faded ink
    sparing: Sparing | None = None

    def remove(self, rgb: Array) -> Array:
        removed = self.model.remove(rgb)
        return rgb + self.sparing.share(rgb)[:, None] * (removed - rgb) if self.sparing else removed

    def _both(self) -> Samples:
        if self.samples is None:
            raise Refusal("This needs two inks, but the undesired mask is empty; paint the undesired ink.")
        return self.samples

    @cached_property
    def after(self) -> Colours:
        return self.before.then(self.remove)

    @cached_property
    def other(self) -> Model:
        """The same method with the inks' roles exchanged."""
        samples = self._both().swapped()
        return FITTERS[self.method](samples)

    @cached_property
    def limits(self) -> Limits:
        return fit_limits(self._both())


def require(marks: Marks, names: dict[int, str]) -> None:
    for label, name in names.items():
        if label not in marks.painted:
            raise Refusal(f"The {name} mask (value {label}) is empty; paint some of it.")


def painted_colours(source: Source, before: Colours, marks: Marks) -> tuple[list[Array], Array]:
    """The colours under the three brushes, and those of the page around them."""
    points = [marks.points(label, MOST_SAMPLES) for label in NAMES]
    x, y = np.vstack(points).T
    box = grown((x.min(), y.min(), x.max() + 1, y.max() + 1), SURROUND, marks.size)
    return [before.of(source.at(each)) for each in points], before.of(source.spread(box))


def _fit(source: Source, before: Colours, step: Pass, later: tuple[Pass, ...], alone: bool) -> Fit:
    marks = rasterise(step.strokes, source.scan.size)
    faded = alone and step.method == "overlap" and UNDESIRED not in marks.painted
    require(marks, {label: name for label, name in NAMES.items() if not (faded and label == UNDESIRED)})
    (background, desired, undesired), page = painted_colours(source, before, marks)
    if faded:
        from inksplit.methods.removal.faded import fit_faded

        return Fit("faded", before, fit_faded(background, desired), None)
    samples = gather(background, desired, undesired, page)
    covers = [rasterise(each.strokes, marks.size).points(UNDESIRED, MOST_SAMPLES) for each in later]
    covers = [before.of(source.at(points)) for points in covers if len(points) and step.method == "overlap"]
    sparing = fit_sparing(samples, covers) if covers else None
    return Fit(step.method, before, FITTERS[step.method](samples), samples, sparing)


def fit_passes(source: Source, passes: tuple[Pass, ...], count: int | None = None) -> tuple[Fit, ...]:
    """All the passes, or the first `count`."""
    fits: list[Fit] = []
    for number, step in enumerate(passes[:count], 1):
        key = passes, number
        try:
            before = fits[-1].after if fits else source.colours
            fits.append(
                source.fits.pop(key, None) or _fit(source, before, step, passes[number:], len(passes) == 1)
            )
        except Refusal as refusal:
            raise Refusal(f"Pass {number}: {refusal}") if len(passes) > 1 else refusal from None
        source.fits[key] = fits[-1]
    for key in list(source.fits)[: -max(KEPT_FITS, len(passes))]:
        source.fits.pop(key, None)
    return tuple(fits)
