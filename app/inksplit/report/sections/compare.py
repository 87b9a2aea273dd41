"""A comparison's finding, and what it rests on."""

from collections.abc import Iterator

from inksplit.basics import DESIRED, UNDESIRED
from inksplit.drawing.comparison import paint_comparison
from inksplit.engine.glance import take_glance
from inksplit.engine.kinds.compare import Compared
from inksplit.engine.rates import Rates, rates_of
from inksplit.engine.result import Result
from inksplit.methods.comparison import explanation
from inksplit.report.blocks import Block, Figure, Table, Text, paragraphs
from inksplit.report.figures import Figures
from inksplit.report.histograms import histograms
from inksplit.report.layout import INK
from inksplit.report.section import Method, Part, Section
from inksplit.report.sections import separate

ENTRIES = {DESIRED: "Entry A", UNDESIRED: "Entry B"}
UNPUBLISHED = "It is InkSplit's own, and has not been published."
PLAIN = (
    "The colour of each entry's strokes is measured against the paper beside them, allowing for a lighter "
    "or heavier hand. A difference is reported only if it is larger than writing in one pen has been found "
    "to vary."
)


def error_rates(rates: Rates) -> list[Block]:
    rows = [
        (r.data, r.counted, f"{r.count:,} of {r.total:,}", f"{r.interval[0]:.1%} to {r.interval[1]:.1%}")
        for r in rates.rows
        if not r.simulated
    ]
    simulated = " ".join(f"{r.data}: {r.count} of {r.total} {r.counted}." for r in rates.rows if r.simulated)
    return [
        Text(f"{rates.source} The counts may not hold for other pens, papers and scanners."),
        Table(rows, (2.4, 2.2, 1.2, 1.2), ("Data", "What was counted", "Count", "95% interval")),
        *[Text(simulated, "small")] * bool(simulated),
    ]


def comparison_method() -> Method:
    rates, formulae = error_rates(rates_of("comparison")), (explanation.METHOD, explanation.LIMIT)
    return Method("Comparison of entries", PLAIN, UNPUBLISHED, rates, formulae)


def _basis(result: Compared) -> list[Block]:
    comparison = result.comparison
    blocks = paragraphs(explanation.explain(comparison, result.dpi and result.dpi[0]))
    if comparison.contrast:
        caption = (
            "The difference in colour between the entries, beside the variation within each. A small mark is "
            "one piece of stroke and a large one an entry's mean. Entry B's mean must lie outside the dashed "
            "one-pen limit for a difference in colour to be reported."
        )
        plot = ("Colour at equal darkness", lambda p, rect: paint_comparison(p, rect, comparison, INK))
        blocks.insert(0, Figure([plot], caption, 270))
    return blocks


class ComparisonSection(Section):
    def methods(self, result: Result) -> list[Method]:
        return [comparison_method()] + [separate.SVM] * ("svm" in result.methods)

    def findings(self, figures: Figures) -> list[Block]:
        return [figures.passages()]

    def working(self, figures: Figures) -> Iterator[Part]:
        result = figures.result
        assert isinstance(result, Compared)
        remark = "An SVM draws a line through one ink as readily as between two; the finding does not use it."
        glance = take_glance(result.work, result.source)
        yield "What the finding rests on", _basis(result)
        yield "Painted areas", [figures.painted()]
        if glance.samples:
            yield "Histograms", [histograms(glance, figures.around(0.15, 0), ENTRIES, remark)]
        if result.published:
            said = (
                "The picture in this section is the published false colour, in place of the one described "
                "above. Entry A is its desired ink, and entry B its undesired ink."
            )
            (fit,) = result.published.fits
            yield "The published false colour", [Text(said), separate.selection(fit), *separate.fitted(fit)]


SECTION = ComparisonSection()
