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
        if region := result.analysis.settings.get("region"):
            said.append(
                f"The surveyed colours are those of the region {','.join(map(str, region))}, in pixels."
            )
        if result.source.stack:
            said.append(f"The bands are, in order: {', '.join(band.name for band in result.source.bands)}.")
        said += ["Calibrated colours were converted to sRGB first."] * bool(result.source.profile)
        yield "Method: survey", paragraphs(said) + listing("Its numbers", result.survey)


SECTION = SurveySection()
