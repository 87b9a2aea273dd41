"""A comparison's finding, and what it rests on."""

from collections.abc import Iterator

from inksplit.basics import DESIRED, UNDESIRED
from inksplit.drawing.comparison import paint_comparison
from inksplit.engine.glance import take_glance
from inksplit.engine.kinds.compare import Compared
from inksplit.engine.result import Result
from inksplit.methods.comparison import finding
from inksplit.methods.comparison.result import Comparison
from inksplit.report.blocks import Block, Figure, Table, Text, paragraphs
from inksplit.report.figures import Figures
from inksplit.report.histograms import histograms
from inksplit.report.layout import INK
from inksplit.report.section import Method, Part, Section
from inksplit.report.sections import separate

ENTRIES = {DESIRED: "Entry A", UNDESIRED: "Entry B"}
PLAIN = (
    "The colour of each entry's strokes is measured where the two are equally dark. A difference is reported "
    "only if it is larger than one pen's writing is expected to vary."
)


def _error_rates() -> list[Block]:
    rows = [
        (
            rate.data + " (simulated)" * (rate.simulated and "simulated" not in rate.data.lower()),
            rate.pairs,
            f"{rate.count} of {rate.total}",
            f"{rate.interval[0]:.1%} to {rate.interval[1]:.1%}",
            "yes" if rate.tuned else "no",
        )
        for rate in finding.ERROR_RATES
    ]
    return [
        Text(
            "These counts were measured on other documents, without calibration, and may not hold for "
            "other pens, papers and scanners. Intervals are exact (Clopper-Pearson). Pairs that were used "
            "in tuning the method flatter it."
        ),
        Table(
            rows,
            (2.2, 2.4, 1, 1.3, 0.7),
            ("Data", "What was counted", "Count", "95% interval", "Used in tuning"),
        ),
    ]


def _basis(comparison: Comparison) -> list[Block]:
    blocks = paragraphs(finding.explain(comparison))
    if comparison.contrast:
        caption = (
            "The difference between the entries beside the variation within each. A small mark is one "
            "stretch of stroke and a large one an entry's mean. Entry B's mean must lie outside the dashed "
            "one-pen limit for a difference to be reported."
        )
        plot = Figure(
            [("Colour at matched darkness", lambda p, rect: paint_comparison(p, rect, comparison, INK))],
            caption,
            270,
        )
        blocks.insert(0, plot)
    return blocks


class ComparisonSection(Section):
    def methods(self, result: Result) -> list[Method]:
        own = Method(
            "Comparison of entries",
            PLAIN,
            "It is InkSplit's own, and has not been published.",
            _error_rates(),
        )
        return [own] + [separate.SVM] * ("svm" in result.methods)

    def findings(self, figures: Figures) -> list[Block]:
        return [figures.painted()]

    def working(self, figures: Figures) -> Iterator[Part]:
        result = figures.result
        assert isinstance(result, Compared)
        remark = "An SVM draws a line through one ink as readily as between two; the finding does not use it."
        glance = take_glance(result.work, result.source)
        yield "What the finding rests on", _basis(result.comparison)
        yield "Histograms", [histograms(glance, figures.around(0.15, 0), ENTRIES, remark)]
        if result.published:
            said = (
                "The picture in this section is the published false colour, in place of the one described "
                "above. Entry A is its desired ink, and entry B its undesired ink."
            )
            (fit,) = result.published.fits
            yield "The published false colour", [Text(said), separate.selection(fit), *separate.fitted(fit)]


SECTION = ComparisonSection()
