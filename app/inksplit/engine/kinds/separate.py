"""Separation: taking inks away, or strengthening one that has faded."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from inksplit.basics import Colours, Progress, Refusal, Values, Vector
from inksplit.case.work import Work
from inksplit.colour.table import Table
from inksplit.engine import carrying
from inksplit.engine.kind import BLUE, GREEN, ORANGE, Brush, Kind, settings_of, with_settings
from inksplit.engine.passes import ROLES, Fit, fit_passes, masks_of, painted_colours, require
from inksplit.engine.recolouring import Recolouring
from inksplit.engine.renderers import TableRenderer
from inksplit.engine.result import Carried, Result
from inksplit.engine.sources import Source, Sources
from inksplit.imaging.strips import in_parts
from inksplit.methods.removal.faded import Faded, fit_faded
from inksplit.methods.removal.model import Model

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
READING = {
    "undesired-removed": f"The ink painted as undesired has been taken away by its colour. {BLANK}",
    "desired-removed": f"The ink painted as desired has been taken away by its colour. {BLANK}",
    "desired-amount": f"Darker means more of the colour painted as desired. {BLANK}",
    "undesired-amount": f"Darker means more of the colour painted as undesired. {BLANK}",
    "limits": "Black marks cover too dense to see under, and grey marks colours that neither ink explains.",
    "residual": "Mid grey is accounted for by the paper and the painted inks; lighter and darker are not.",
    "false-colour": (
        "The desired ink's colour is lighter than mid grey and the undesired ink's darker. One ink can be "
        "divided in this way too, so the picture alone does not show that two were used."
    ),
}
COLOUR_VIEWS = ("undesired-removed", "desired-removed")
EXCHANGED_VIEWS = ("desired-removed", "undesired-amount", "false-colour")  # fitted with the roles exchanged
AMOUNT_SHADE = 0.75  # how far an average stroke darkens an amount view, leaving room for heavier ones
GREY_SHADE = 0.4  # and how far it takes a view on grey from the middle
MOST_PASSES = 12

View = Callable[[Colours], Colours]


@dataclass(frozen=True)
class Settings:
    methods: tuple[str, ...] = ("overlap",)  # one for each pass

    def __post_init__(self) -> None:
        for method in set(self.methods) - METHODS.keys():
            raise Refusal(f"There is no method called {method}; choose one of {', '.join(METHODS)}.")
        if not 1 <= len(self.methods) <= MOST_PASSES:
            raise Refusal(f"An analysis cannot have {len(self.methods)} passes; use 1 to {MOST_PASSES}.")


def with_method(work: Work, method: str) -> Work:
    """The same marks, with every pass by this method."""
    passes = len(settings_of(work.analysis, Settings).methods)
    return work.changed(settings=with_settings(work.analysis, methods=[method] * passes).settings)


def _grey(shade: Callable[[Colours], Values]) -> View:
    return lambda rgb: shade(rgb)[:, None].repeat(3, 1)


def _model_view(model: Model, view: str) -> View:
    """One of the views that need a single fit."""
    if view in COLOUR_VIEWS:
        return model.remove
    if view == "residual":
        return _grey(lambda rgb: 0.5 + GREY_SHADE * model.residual(rgb))
    return _grey(lambda rgb: 1 - AMOUNT_SHADE * model.amount(rgb))


def _pass_view(fit: Fit, view: str) -> View:
    """A view, as a function of the colours that the last pass is given."""
    model = fit.other if view in EXCHANGED_VIEWS else fit.model
    if view == "false-colour":
        return _grey(lambda rgb: 0.5 + GREY_SHADE * (fit.model.amount(rgb) - model.amount(rgb)))
    if view != "limits":
        return _model_view(model, view)
    scores = fit.limits.blind, fit.limits.unexplained

    def shade(rgb: Colours) -> Values:  # steps about a score of 1, no steeper than the table can follow
        blind, unexplained = (np.clip(5 * score(rgb) - 4.5, 0, 1) for score in scores)
        return 1 - np.maximum(blind, unexplained / 2)

    return _grey(shade)


def renderer(source: Source, shown: Recolouring, work: Work) -> TableRenderer:
    if source.profile and work.analysis.view in COLOUR_VIEWS:
        shown = shown.then(source.to_output)
    return TableRenderer(source.page, shown.table, work.analysis.levels)


@dataclass(frozen=True, eq=False)
class Separation(Result):
    fits: list[Fit]  # none where one ink alone is strengthened

    @property
    @abstractmethod
    def last_view(self) -> View:
        """The picture, as a function of the colours that the last pass is given."""

    @property
    def title(self) -> str:
        return VIEWS[self.analysis.view]

    @property
    def reading(self) -> str:
        return READING[self.analysis.view]

    @cached_property
    def _own_page(self) -> tuple[Vector, float]:
        colours = self.source.colours.of(self.source.spread())
        paper = carrying.find_paper(colours, self.fits[0].samples.paper if self.fits else None)
        return paper, carrying.unexplained(self.fits, colours, paper)

    def carried_to(self, source: Source) -> Carried:
        (paper, usual), colours = self._own_page, source.colours.of(source.spread())
        gain = (paper / carrying.find_paper(colours)).astype(np.float32)
        show, back = self.last_view, gain if self.analysis.view in COLOUR_VIEWS else 1
        shown = source.colours.then(lambda rgb: show(carrying.through(self.fits[:-1], rgb * gain)) / back)
        share = carrying.unexplained(self.fits, colours * gain, paper)
        flags = [f"the case's inks do not explain {share:.0%} of this page's ink"]
        flagged = share > usual + carrying.MOST_UNEXPLAINED
        return Carried(renderer(source, shown, self.work), tuple(gain.tolist()), share, flags * flagged)


@dataclass(frozen=True, eq=False)
class Removal(Separation):
    @property
    def last_view(self) -> View:
        return _pass_view(self.fits[-1], self.analysis.view)

    @property
    def methods(self) -> dict[str, str]:
        return {fit.method: METHODS[fit.method] for fit in self.fits}

    @property
    def parameters(self) -> dict[str, Any]:
        return {"passes": [{"method": f.method, "model": f.model, "sparing": f.sparing} for f in self.fits]}

    @cached_property
    def limits(self) -> Table:
        """Two scores, flagged above 1: the cover hides what is beneath; no ink explains the colour."""
        last = self.fits[-1]
        blind = np.max([in_parts(fit.limits.blind, fit.before.nodes) for fit in self.fits], axis=0)
        return Table.of(np.column_stack([blind, in_parts(last.limits.unexplained, last.before.nodes)]))


@dataclass(frozen=True, eq=False)
class Enhancement(Separation):
    """With no undesired ink painted, the default method strengthens the one that is."""

    model: Faded

    @property
    def last_view(self) -> View:
        return _model_view(self.model, self.analysis.view)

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


def _enhancement(work: Work, source: Source) -> Enhancement:
    masks, view = masks_of(work, source, 0)[:2], work.analysis.view
    require(masks, list(ROLES.values()))
    model = fit_faded(*painted_colours(source, source.colours, masks)[0])
    if view in (*EXCHANGED_VIEWS, "limits"):
        raise Refusal("This needs two inks, but the undesired mask is empty; paint the undesired ink.")
    shown = source.colours.then(_model_view(model, view))
    return Enhancement(work, source, renderer(source, shown, work), [], model)


def separation(work: Work, source: Source) -> Separation:
    methods, view = settings_of(work.analysis, Settings).methods, work.analysis.view
    if methods == Settings().methods and not masks_of(work, source, 0)[2]:
        return _enhancement(work, source)
    fits = fit_passes(work, source, methods)
    last = fits[-1]
    shown = last.after if view == "undesired-removed" else last.before.then(_pass_view(last, view))
    return Removal(work, source, renderer(source, shown, work), fits)


def _evaluate(work: Work, sources: Sources, progress: Progress) -> Result:
    return separation(work, sources.of(work.page, work.analysis, progress))


def _named(work: Work) -> str:
    def names(role: str) -> str:
        playing = {use.ink for use in work.analysis.uses if use.role == role}
        return " and ".join(ink.name for ink in work.inks if ink.id in playing and ink.on(work.page.id))

    kept, removed = names("desired"), names("undesired")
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
            "the ink that is in the way, with its heaviest parts",
            "Remove",
        ),
    ),
    {"overlap": 1, "svm": 1, "density": 1, "faded": 1},
    _evaluate,
    _named,
    carries=True,
)
