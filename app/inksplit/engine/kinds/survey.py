"""The survey: channels, components and a stretch, with nothing painted."""

from dataclasses import dataclass
from typing import Any

from inksplit.basics import Array, Box, Progress
from inksplit.case.work import Work
from inksplit.engine.kind import Kind, settings_of
from inksplit.engine.renderers import NeighbourRenderer, TableRenderer
from inksplit.engine.result import Result
from inksplit.engine.sources import Sources
from inksplit.imaging.scan import on_page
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


@dataclass(frozen=True)
class Settings:
    region: Box | None = None  # whose colours set the components and the contrast; None is the page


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
    region = on_page(settings_of(analysis, Settings).region, source.scan)
    survey = fit_survey(source.read_spread(region, MOST), source.channels)

    def draw(box: Box, shrink: int) -> Array:
        image = source.read(box, shrink)
        shown = survey.show(analysis.view, image.reshape(-1, image.shape[2])).reshape(*image.shape[:2], 3)
        return shown[..., 0] if source.channels == 1 and analysis.view != "stretch" else shown

    if source.stack:
        return Surveyed(work, source, NeighbourRenderer(source.page, 0, draw, analysis.levels), survey)
    shown = source.srgb_scaled.then(lambda rgb: survey.show(analysis.view, rgb))
    return Surveyed(work, source, TableRenderer(source.page, shown.table, analysis.levels), survey)


KIND = Kind(
    "survey",
    "Survey",
    "Pick from channels and components, with no painting",
    90,
    VIEWS,
    (),
    {"survey": 2},
    _evaluate,
    lambda work: f"Survey: {VIEWS.get(work.analysis.view, work.analysis.view)}",
)
