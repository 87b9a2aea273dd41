"""An ink map's legend, and how it was made."""

from collections.abc import Iterator

from inksplit.engine.kinds.inks import Mapped
from inksplit.engine.rates import rates_of
from inksplit.engine.result import Result
from inksplit.methods.comparison.explanation import METHOD, length
from inksplit.methods.discovery import grouping
from inksplit.methods.discovery.ink_map import COLOURS, PRINT_COLOUR
from inksplit.report.blocks import Block, Table, Text
from inksplit.report.figures import Figures
from inksplit.report.section import Method, Part, Section
from inksplit.report.sections.compare import UNPUBLISHED, error_rates

PLAIN = (
    "The strokes on the page are sorted by colour with nothing painted, and print is set apart by its "
    "shape. The map suggests where to look. It can put one pen in two groups, or two pens in one, and is "
    "not a finding."
)
GROUPING = (
    "Strokes that nearly touch are taken as words. Neighbouring words are joined into passages while they "
    f"differ by under {grouping.PASSAGE:g} times the limit of one pen's variation, and passages into groups "
    f"while they differ by under {grouping.GROUP:g}; unequal darkness adds a little to a difference. Each "
    "word then goes to the group that fits it and its neighbours best, or to none if that is unclear. "
    "Print is told by its shared baseline, upright edges and repeated letters, and ruling by its length."
)
HUES = ("blue", "orange", "green", "pink", "red", "light blue", "indigo", "olive", "wine")
NAMES = dict(zip(COLOURS, HUES, strict=True)) | {PRINT_COLOUR: "grey"}


class MapSection(Section):
    def methods(self, result: Result) -> list[Method]:
        return [Method("Ink map", PLAIN, UNPUBLISHED, error_rates(rates_of("ink-map")), (METHOD, GROUPING))]

    def findings(self, figures: Figures) -> list[Block]:
        assert isinstance(figures.result, Mapped)
        ink_map = figures.result.ink_map
        rows = [(group.name, NAMES[group.colour], f"{group.share:.0%}") for group in ink_map.groups]
        rows.append(("Unassigned", "black", f"{ink_map.unplaced:.0%}"))
        return [Table(rows, (2, 1.5, 1.5), ("Group", "Colour on the map", "Share of the ink"))]

    def working(self, figures: Figures) -> Iterator[Part]:
        result = figures.result
        assert isinstance(result, Mapped)
        width = length(result.ink_map.gauge.width, result.dpi and result.dpi[0])
        region = ",".join(map(str, result.ink_map.box))
        said = f"The region {region} was mapped. Its strokes measure about {width} across."
        rows = [(group.name, group.swatch, ",".join(map(str, group.box))) for group in result.ink_map.groups]
        yield (
            "The groups",
            [Text(said), Table(rows, (2, 1.5, 2), ("Group", "Its ink's own colour", "Lies within"))],
        )


SECTION = MapSection()
