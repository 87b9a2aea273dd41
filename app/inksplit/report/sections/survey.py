"""A survey's view, in words and numbers."""

from collections.abc import Iterator

from inksplit.engine.kinds.survey import Surveyed
from inksplit.methods.discovery import survey
from inksplit.report.appendix import listing
from inksplit.report.blocks import paragraphs
from inksplit.report.figures import Figures
from inksplit.report.section import Part, Section


class SurveySection(Section):
    def working(self, figures: Figures) -> Iterator[Part]:
        result = figures.result
        assert isinstance(result, Surveyed)
        said = survey.explain(result.survey, result.analysis.view)
        said += ["Calibrated colours were converted to sRGB first."] * bool(result.source.profile)
        yield "Method: survey", paragraphs(said) + listing("Its numbers", result.survey)


SECTION = SurveySection()
