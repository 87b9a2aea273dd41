"""From painted inks to a fitted model, for each pass of a separation."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from inksplit.basics import Colours, Refusal
from inksplit.case.work import Work
from inksplit.engine.recolouring import Recolouring
from inksplit.engine.sources import MOST_SAMPLES, Source, mask_of
from inksplit.imaging.marks import Mask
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
ROLES = {"paper": "background", "desired": "desired", "undesired": "undesired"}  # and each mask's name
SURROUND = 256  # pixels around the painted area that show how the inks mix


@dataclass(frozen=True, eq=False)
class Fit:
    """A pass that takes one ink away from another."""

    method: str  # a key of FITTERS
    before: Recolouring
    model: Model
    samples: Samples
    sparing: Sparing | None = None

    def remove(self, rgb: Colours) -> Colours:
        removed = self.model.remove(rgb)
        return rgb + self.sparing.share(rgb)[:, None] * (removed - rgb) if self.sparing else removed

    @cached_property
    def after(self) -> Recolouring:
        return self.before.then(self.remove)

    @cached_property
    def other(self) -> Model:
        """The same method with the inks' roles exchanged."""
        return FITTERS[self.method](self.samples.swapped())

    @cached_property
    def limits(self) -> Limits:
        return fit_limits(self.samples)


def masks_of(work: Work, source: Source, step: int) -> list[Mask]:
    """The paper's, the desired inks' and the undesired inks'."""
    return [mask_of(work.playing(role, step), work.page, source.size) for role in ROLES]


def require(masks: Sequence[Mask], names: Sequence[str]) -> None:
    for label, (mask, name) in enumerate(zip(masks, names), 1):
        if not mask:
            raise Refusal(f"The {name} mask (value {label}) is empty; paint some of it.")


def painted_colours(
    source: Source, before: Recolouring, masks: Sequence[Mask]
) -> tuple[list[Colours], Colours]:
    """The colours under each mask, and those of the page around them."""
    points = [mask.points(MOST_SAMPLES) for mask in masks]
    x, y = np.vstack(points).T
    box = grown((x.min(), y.min(), x.max() + 1, y.max() + 1), SURROUND, source.size)
    return [before.of(source.at(each)) for each in points], before.of(source.spread(box))


def _fit(source: Source, before: Recolouring, method: str, masks: list[Mask], later: list[Mask]) -> Fit:
    require(masks, list(ROLES.values()))
    (background, desired, undesired), page = painted_colours(source, before, masks)
    samples = gather(background, desired, undesired, page)
    covers = [before.of(source.at(mask.points(MOST_SAMPLES))) for mask in later if mask]
    sparing = fit_sparing(samples, covers) if covers and method == "overlap" else None
    return Fit(method, before, FITTERS[method](samples), samples, sparing)


def fit_passes(work: Work, source: Source, methods: Sequence[str], count: int | None = None) -> list[Fit]:
    """A pass for each of `methods`, or the first `count` of them. Each works on what those before leave."""
    masks = [masks_of(work, source, step) for step in range(len(methods))]
    painted = tuple((ink.id, ink.on(work.page.id)) for ink in work.inks), work.analysis.uses
    fits: list[Fit] = []
    for step, method in enumerate(methods[:count]):
        key, before = (painted, tuple(methods), step), fits[-1].after if fits else source.colours
        later = [undesired for _, _, undesired in masks[step + 1 :]]
        try:
            fits.append(source.fits.get(key) or _fit(source, before, method, masks[step], later))
        except Refusal as refusal:
            raise Refusal(f"Pass {step + 1}: {refusal}") if len(methods) > 1 else refusal from None
        source.fits.put(key, fits[-1])
    return fits
