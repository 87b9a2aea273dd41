"""A table of entries: every pair's finding, and the passages themselves."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from inksplit.drawing.entries import KEY, paint_entries, paint_pairs
from inksplit.engine.kinds.entries import Passage, Tabled
from inksplit.engine.result import Result
from inksplit.imaging.strips import grown
from inksplit.report.blocks import Block, Figure, Table, Text
from inksplit.report.figures import Figures
from inksplit.report.layout import INK
from inksplit.report.outlines import outlines
from inksplit.report.section import Method, Part, Section
from inksplit.report.sections.compare import comparison_method

MARGIN, PIXELS = 20, 300_000  # round a passage, and in its picture at most
FEW = 4  # entries whose passages are shown with the finding; more go in the annex
MOST_LISTED = 66  # pairs, which 12 entries make


def _passage(result: Tabled, figures: Figures, place: int, passage: Passage) -> Figure:
    page, size = passage.page, figures.source_of(passage.page).size
    shown = figures.frame(figures.uncut(grown(passage.measured.box, MARGIN, size), page), PIXELS, page)
    uses = tuple(use for use in result.analysis.uses if use.ink == passage.ink.id)
    picture = replace(shown.original(), outlines=outlines(result.work.changed(uses=uses), page, size))
    return Figure([(f"{place}.  {passage.caption}", picture)], "", 90)


def _passages(result: Tabled, figures: Figures) -> list[Block]:
    shown = (
        _passage(result, figures, place, result.passages[n]) for place, n in enumerate(result.table.order, 1)
    )
    return [Text("Each passage is as scanned, with an outline round the paint.", "small"), *shown]


class EntriesSection(Section):
    def methods(self, result: Result) -> list[Method]:
        return [comparison_method()]

    def findings(self, figures: Figures) -> list[Block]:
        result = figures.result
        assert isinstance(result, Tabled)
        pairs = ("Every pair", lambda painter, rect: paint_pairs(painter, rect, result, INK))
        table = Figure(
            [pairs], f"Like entries are placed together. {KEY}", min(40 + 20 * len(result.passages), 440)
        )
        return [table, *(_passages(result, figures) if len(result.passages) <= FEW else [])]

    def working(self, figures: Figures) -> Iterator[Part]:
        result = figures.result
        assert isinstance(result, Tabled)
        plot = ("The entries", lambda painter, rect: paint_entries(painter, rect, result, INK))
        caption = (
            "Like entries lie together, numbered as in the table, and a line joins two that were not "
            "distinguished. The plot is flattened to two dimensions, and its axes have no meaning."
        )
        yield "Plot of the entries", [Figure([plot], caption, 260)]
        if len(result.passages) > FEW:
            yield "The passages", _passages(result, figures)
        ordered = (result.passages[n] for n in result.table.order)
        rows = [
            (
                f"{place}.  {each.caption}",
                each.page.device or each.measured.device or "not stated",
                each.profile[:12] or "none",
            )
            for place, each in enumerate(ordered, 1)
        ]
        yield (
            "How each entry was scanned",
            [Table(rows, (3, 2, 1.2), ("Entry", "Device", "Profile's SHA-256"))],
        )
        pairs = [
            (
                pair["a"],
                pair["b"],
                ": ".join(filter(None, (pair["finding"], pair["reason"]))),
                f"{pair['difference_over_limit'] or ''}",
            )
            for pair in islice(result.pairs(), MOST_LISTED)
        ]
        more = [
            Text(
                f"These are the first {MOST_LISTED} pairs. The case file holds them all, and exports them "
                "as CSV."
            )
        ]
        listed = Table(pairs, (1.6, 1.6, 3, 1), ("Entry", "Entry", "Finding", "Over the limit"))
        yield "Every pair", [listed, *more * (result.counts.total() > MOST_LISTED)]


SECTION = EntriesSection()
