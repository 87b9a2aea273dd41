"""The survey: channels, components and a stretch, with nothing painted."""

from dataclasses import dataclass
from typing import Any

from inksplit.basics import Progress
from inksplit.case.work import Work
from inksplit.engine.kind import Kind
from inksplit.engine.renderers import TableRenderer
from inksplit.engine.result import Result
from inksplit.engine.sources import Sources
from inksplit.methods.discovery.survey import MOST, Survey, fit_survey

VIEWS = {
    "stretch": "Decorrelation stretch",
    "red": "Red channel",
    "green": "Green channel",
    "blue": "Blue channel",
    "l-star": "Lightness (L*)",
    "a-star": "Green to red (a*)",
    "b-star": "Blue to yellow (b*)",
    "pc1": "Principal component 1",
    "pc2": "Principal component 2",
    "pc3": "Principal component 3",
}


@dataclass(frozen=True, eq=False)
class Surveyed(Result):
    survey: Survey

    @property
    def methods(self) -> dict[str, str]:
        return {"survey": "survey of colours"}

    @property
    def parameters(self) -> dict[str, Any]:
        return {"survey": self.survey}

    @property
    def title(self) -> str:
        return VIEWS[self.analysis.view]

    @property
    def reading(self) -> str:
        return "A survey is an aid to looking; its tones are not those of the document."


def _evaluate(work: Work, sources: Sources, progress: Progress) -> Result:
    source, analysis = sources.of(work.page, work.analysis, progress), work.analysis
    survey = fit_survey(source.srgb_scaled.of(source.spread(most=MOST)))
    shown = source.srgb_scaled.then(lambda rgb: survey.show(analysis.view, rgb))
    return Surveyed(work, source, TableRenderer(source.page, shown.table, analysis.levels), survey)


KIND = Kind(
    "survey",
    "Survey",
    "Pick from channels and components, with no painting",
    90,
    VIEWS,
    (),
    {"survey": 1},
    _evaluate,
    lambda work: f"Survey: {VIEWS.get(work.analysis.view, work.analysis.view)}",
)
