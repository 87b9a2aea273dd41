"""A table of entries: every pair's finding, and the passages themselves."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from inksplit.drawing.entries import KEY, paint_entries, paint_pairs
from inksplit.drawing.images import to_image
from inksplit.engine.kinds.entries import Tabled
from inksplit.engine.passages import passage_picture
from inksplit.engine.result import Result
from inksplit.report.blocks import Block, Figure, Table, Text
from inksplit.report.figures import Figures
from inksplit.report.layout import INK
from inksplit.report.pictures import Picture
from inksplit.report.section import Method, Part, Section
from inksplit.report.sections.compare import comparison_method

FEW = 6  # entries whose passages are shown with the finding; more go in the annex
MOST_LISTED = 66  # pairs, which 12 entries make


def _pair_of_passages(result: Tabled, figures: Figures, first: int) -> list[tuple[str, Picture]]:
    """Two from the table's order, laid on white to one size so that they stand side by side."""
    passages = [result.passages[n] for n in result.table.order[first : first + 2]]
    pictures = [passage_picture(each, figures.sources, figures.progress) for each in passages]
    height, width, _ = np.max([each.shape for each in pictures], 0).tolist()
    padded = (
        np.pad(rgb, [(0, height - len(rgb)), (0, width - rgb.shape[1]), (0, 0)], constant_values=255)
        for rgb in pictures
    )
    return [
        (f"{place}.  {passage.caption}", Picture((width, height), {0: to_image(rgb)}, None))
        for place, (passage, rgb) in enumerate(zip(passages, padded), first + 1)
    ]


def _passages(result: Tabled, figures: Figures) -> list[Block]:
    caption, firsts = "As scanned, with an outline round the paint.", range(0, len(result.passages), 2)
    return [Figure(_pair_of_passages(result, figures, first), caption, 90) for first in firsts]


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
