"""Separation: taking inks away, or strengthening one that has faded."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np

from inksplit.basics import Array, Box, Plane, Progress, Refusal
from inksplit.case.work import Work
from inksplit.engine import carrying
from inksplit.engine.kind import BLUE, GREEN, ORANGE, Brush, Kind, settings_of, with_settings
from inksplit.engine.passes import ROLES, Fit, Working, as_painted, fit_passes, masks_of, require
from inksplit.engine.removal_views import COLOUR_VIEWS, doubts_of, picture_of
from inksplit.engine.result import Carried, Result
from inksplit.engine.sources import MOST_SAMPLES, Source, Sources
from inksplit.engine.understanding import Found, understood, warnings_of
from inksplit.methods.removal.faded import Faded, fit_faded
from inksplit.methods.removal.model import Recoloured
from inksplit.methods.removal.overlap import Overlap
from inksplit.methods.removal.page import lengths

METHODS = {
    "overlap": "Overlap model",
    "svm": "SVM (Berger and Veenman)",
    "density": "Density (Ruifrok and Johnston)",
}
VIEWS = {
    "undesired-removed": "Undesired ink removed",
    "desired-removed": "Desired ink removed",
    "desired-amount": "Amount of desired ink",
    "undesired-amount": "Amount of undesired ink",
    "residual": "Residual",
    "false-colour": "False colour on grey",
    "limits": "Map of where it cannot see",
}
BLANK = "A blank area does not show that nothing was written there."
REDRAWN = "Covered writing is redrawn in the marked ink's colours, so it is no evidence of which ink it is."
READING = {
    "undesired-removed": f"The ink painted as undesired has been taken away by its colour. {BLANK}",
    "desired-removed": f"The ink painted as desired has been taken away by its colour. {BLANK}",
    "desired-amount": f"Darker means more of the colour painted as desired. {BLANK}",
    "undesired-amount": f"Darker means more of the colour painted as undesired. {BLANK}",
    "limits": "Black marks where writing cannot be told from none; grey, colours that no ink explains.",
    "residual": "Mid grey is accounted for by the paper and the painted inks; lighter and darker are not.",
    "false-colour": (
        "The desired ink's colour is lighter than mid grey and the undesired ink's darker. One ink can be "
        "divided in this way too, so the picture alone does not show that two were used."
    ),
}
ONE_INK_VIEWS = ("undesired-removed", "desired-amount", "residual")
LEAST_CHANGE = 4 / 255  # about the least that can be seen
MOST_PASSES = 12


@dataclass(frozen=True)
class Settings:
    methods: tuple[str, ...] = ("overlap",)  # one for each pass
    only: Literal["", "desired", "unpainted"] = ""  # what the first pass keeps; the other mask may be empty

    def __post_init__(self) -> None:
        for method in set(self.methods) - METHODS.keys():
            raise Refusal(f"There is no method called {method}; choose one of {', '.join(METHODS)}.")
        if not 1 <= len(self.methods) <= MOST_PASSES:
            raise Refusal(f"An analysis cannot have {len(self.methods)} passes; use 1 to {MOST_PASSES}.")


def with_method(work: Work, method: str) -> Work:
    """The same marks, with every pass by this method."""
    passes = len(settings_of(work.analysis, Settings).methods)
    return work.changed(settings=with_settings(work.analysis, methods=[method] * passes).settings)


def source_for(settings: Settings, source: Source) -> Source:
    """Only the overlap model takes more than three bands."""
    return source if set(settings.methods) == {"overlap"} else source.three


@dataclass(frozen=True, eq=False)
class Separation(Result):
    fits: list[Fit]  # none where one ink alone is strengthened

    @property
    def title(self) -> str:
        return VIEWS[self.analysis.view]

    @property
    def reading(self) -> str:
        return READING[self.analysis.view]


@dataclass(frozen=True, eq=False)
class Removal(Separation):
    @property
    def methods(self) -> dict[str, str]:
        return {fit.method: METHODS[fit.method] for fit in self.fits}

    @property
    def parameters(self) -> dict[str, Any]:
        models = [fit.model.numbers if isinstance(fit.model, Overlap) else fit.model for fit in self.fits]
        return {"passes": [{"method": fit.method, "model": model} for fit, model in zip(self.fits, models)]}

    @property
    def reading(self) -> str:
        words, marks = super().reading, self.fits[0].reading and self.fits[0].reading.marks
        if marks and self.analysis.view == "undesired-removed":
            if not marks.remove:
                words = (
                    f"Everything but the ink painted as desired has been taken away by its colour. {BLANK}"
                )
            elif not marks.keep:
                words += " No ink was painted as desired, so all the others were kept."
        return words + f" {REDRAWN}" * ("overlap" in self.methods and self.analysis.view in COLOUR_VIEWS)

    @cached_property
    def warnings(self) -> list[str]:
        prefix = "Pass {}: " * (len(self.fits) > 1)
        return [
            prefix.format(step) + said for step, fit in enumerate(self.fits, 1) for said in warnings_of(fit)
        ]

    @cached_property
    def found(self) -> list[list[Found]]:
        """For each pass, the inks under each brush and elsewhere, and what was done with them."""
        source = source_for(settings_of(self.analysis, Settings), self.source)
        return [understood(self.work, source, step, fit) for step, fit in enumerate(self.fits)]

    def doubts(self, box: Box, shrink: int = 1) -> Array:
        """Two truths for each pixel near the cover: it cannot see there; no ink explains the colour."""
        doubts = doubts_of([fit.uncovered for fit in self.fits], box, shrink)
        return np.dstack([doubts[..., 0], doubts[..., 1] & doubts[..., 2]])

    def changed(self, box: Box, shrink: int = 1) -> Plane:
        """Which pixels the passes change by enough to see."""
        last = self.fits[-1].other if self.analysis.view == "desired-removed" else self.fits[-1]
        return lengths(last.after.read(box, shrink) - self.fits[0].before.read(box, shrink)) > LEAST_CHANGE

    @cached_property
    def _usual(self) -> float:
        return carrying.unexplained(self.fits[-1].uncovered)

    def carried_to(self, source: Source) -> Carried:
        _refuse_captures(self.source)
        view, own = self.analysis.view, self.fits[0].before
        fits = [*self.fits[:-1], self.fits[-1].other] if view == "desired-removed" else self.fits
        passes = carrying.carried(fits, Working(source))
        picture = picture_of(
            source, passes[-1][0], lambda: [seer for _, seer in passes], view, self.analysis.levels
        )
        share = carrying.unexplained(passes[-1][1])
        flags = [f"the case's inks do not explain {share:.0%} of this page's ink"]
        flagged = share > self._usual + carrying.MOST_UNEXPLAINED
        return Carried(
            picture, tuple(carrying.paper_gain(own, Working(source)).tolist()), share, flags * flagged
        )


@dataclass(frozen=True, eq=False)
class Enhancement(Separation):
    """With no undesired ink painted, the default method strengthens the one that is."""

    model: Faded

    @property
    def methods(self) -> dict[str, str]:
        return {"faded": "Faded-ink filter"}

    @property
    def parameters(self) -> dict[str, Any]:
        return {"faded": self.model}

    @property
    def title(self) -> str:
        return "Faded ink strengthened" if self.analysis.view in COLOUR_VIEWS else super().title

    @property
    def reading(self) -> str:
        darkened = f"Marks of the painted ink's colour have been darkened. {BLANK}"
        return darkened if self.analysis.view in COLOUR_VIEWS else super().reading

    @property
    def warnings(self) -> list[str]:
        return [
            "The undesired mask (value 3) is empty, so the desired ink was enhanced and none was removed."
        ]

    def carried_to(self, source: Source) -> Carried:
        _refuse_captures(self.source)
        gain = carrying.paper_gain(Working(self.source), Working(source))
        left = Recoloured(Working(source), self.model, lambda: self.model, gain)
        picture = picture_of(source, left, list, self.analysis.view, self.analysis.levels)
        return Carried(picture, tuple(gain.tolist()), 0.0, [])


def _refuse_captures(source: Source) -> None:
    if source.stack:
        raise Refusal(
            "A batch's pages have no captures, and this analysis uses some; choose another analysis."
        )


def _enhancement(work: Work, source: Source) -> Enhancement:
    masks, view, page = masks_of(work, source, 0)[:2], work.analysis.view, Working(source.three)
    require(masks, list(ROLES.values()))
    model = fit_faded(*(page.at(mask.points(MOST_SAMPLES)) for mask in masks))
    if view not in ONE_INK_VIEWS:
        raise Refusal("This needs two inks, but the undesired mask is empty; paint the undesired ink.")
    picture = picture_of(source, Recoloured(page, model, lambda: model), list, view, work.analysis.levels)
    return Enhancement(work, source, picture, [], model)


def separation(work: Work, source: Source) -> Separation:
    settings, view = settings_of(work.analysis, Settings), work.analysis.view
    if settings == Settings() and not masks_of(work, source, 0)[2]:
        return _enhancement(work, source)
    if work.analysis.kind == KIND.key:
        fits = fit_passes(work, source_for(settings, source), settings.methods, settings.only)
    else:  # setting any pixels aside would make two entries look more different than they are
        fits = [as_painted(work, source.three, settings.methods[0])]
    left = (fits[-1].other if view == "desired-removed" else fits[-1]).after
    picture = picture_of(source, left, lambda: [fit.uncovered for fit in fits], view, work.analysis.levels)
    return Removal(work, source, picture, fits)


def _evaluate(work: Work, sources: Sources, progress: Progress) -> Result:
    return separation(work, sources.of(work.page, work.analysis, progress))


def _named(work: Work) -> str:
    def names(role: str) -> str:
        playing = {use.ink for use in work.analysis.uses if use.role == role}
        return " and ".join(ink.name for ink in work.inks if ink.id in playing and ink.on(work.page.id))

    kept, removed = names("desired"), names("undesired")
    if kept and work.analysis.settings.get("only") == "desired":
        return f"{kept} alone"
    if kept and removed:
        return f"{kept} without {removed}"
    return f"{kept} strengthened" if kept else f"{removed} removed" if removed else "New separation"


KIND = Kind(
    "separate",
    "Separate",
    "Remove an ink, or enhance a faded one",
    10,
    VIEWS,
    (
        Brush("paper", "Background", GREEN, "some bare paper near the writing"),
        Brush("desired", "Desired ink", BLUE, "the ink you want to read, where it stands alone", "Keep"),
        Brush(
            "undesired",
            "Undesired ink",
            ORANGE,
            "the ink that is in the way",
            "Remove",
        ),
    ),
    {"overlap": 2, "svm": 2, "density": 2, "faded": 1},
    _evaluate,
    _named,
    carries=True,
)
