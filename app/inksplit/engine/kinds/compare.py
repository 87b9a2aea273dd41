"""Comparison: whether two entries differ in ink colour."""

from dataclasses import dataclass
from typing import Any

from inksplit.basics import Array, Box, Points, Progress, Refusal, Values
from inksplit.case.work import Work
from inksplit.colour.table import full_scale
from inksplit.engine.kind import BLUE, GREEN, ORANGE, PINK, Brush, Kind, settings_of
from inksplit.engine.kinds import separate
from inksplit.engine.passes import require
from inksplit.engine.renderers import NeighbourRenderer, Renderer, TableRenderer
from inksplit.engine.result import Result
from inksplit.engine.sources import Source, Sources, mask_of, resolution
from inksplit.methods.comparison.finding import Painted, compare_entries
from inksplit.methods.comparison.picture import resemblance
from inksplit.methods.comparison.rates import ERROR_RATES
from inksplit.methods.comparison.result import DIFFERENT, Comparison

VIEWS = {
    "grey": "Resemblance on grey",
    "colours": "Resemblance in two colours",
    "false-colour": "Published false colour",
}
BRUSHES = (
    Brush("paper", "Background", GREEN, "some bare paper near the entries"),
    Brush("desired", "Entry A", BLUE, "the strokes of the first entry", "A"),
    Brush("undesired", "Entry B", ORANGE, "the strokes of the second entry", "B"),
    Brush(
        "control",
        "Control",
        PINK,
        "undisputed writing in one pen, to show its own variation",
        "Control",
        False,
    ),
)
MOST_COMPARED = 1_000_000  # pixels of an entry
MOST_POOLING = 4.0


@dataclass(frozen=True)
class Settings:
    pooling: float = 1.0

    def __post_init__(self) -> None:
        if not 0 <= self.pooling <= MOST_POOLING:
            raise Refusal(f"Pooling cannot be {self.pooling}; give 0 to {MOST_POOLING:g}.")


@dataclass(frozen=True, eq=False)
class Compared(Result):
    comparison: Comparison
    published: separate.Separation | None = None  # where the picture is the published false colour

    @property
    def icc(self) -> None:
        """A comparison's greys and colours are its own, and nothing to do with the scanner's."""

    @property
    def methods(self) -> dict[str, str]:
        return {"comparison": "comparison of entries"} | (self.published.methods if self.published else {})

    @property
    def parameters(self) -> dict[str, Any]:
        published = self.published.parameters if self.published else {}
        return {"comparison": self.comparison, "error_rates": ERROR_RATES, **published}

    @property
    def title(self) -> str:
        return VIEWS[self.analysis.view]

    @property
    def reading(self) -> str:
        if self.published:
            return (
                "Entry A's side of the SVM's line is lighter than mid grey and entry B's darker. The line "
                "divides one ink as readily as two, so this picture is not the finding."
            )
        if self.finding != DIFFERENT:
            return "No stroke is assigned to either entry, and all ink is drawn alike."
        coloured = self.analysis.view == "colours"
        a, b, other = ("blue", "orange", "grey") if coloured else ("light", "dark", "in relief")
        return (
            f"Ink that resembles entry A is {a}, ink that resembles entry B is {b}, and other ink is {other}."
        )

    @property
    def finding(self) -> str:
        return self.comparison.finding

    @property
    def statement(self) -> str:
        return self.comparison.statement


def published_separation(work: Work, source: Source) -> separate.Separation:
    """Berger and Veenman's false colour, with entry A as the desired ink."""
    return separate.separation(work.changed(view="false-colour", settings={"methods": ["svm"]}), source)


def _comparison(work: Work, source: Source) -> Comparison:
    masks = [mask_of(work.playing(brush.role), work.page, source.size) for brush in BRUSHES]
    require(masks, ["background", "entry A", "entry B"])

    def clipped(points: Points) -> Values:
        values = source.at(points)
        return ((values == 0) | (values == full_scale(values))).any(1)

    painted = Painted(source.read, clipped, source.size, *(mask.around(MOST_COMPARED) for mask in masks))
    dpi = resolution(work.page, source.scan)
    return compare_entries(painted, dpi and dpi[0], settings_of(work.analysis, Settings).pooling)


def _evaluate(work: Work, sources: Sources, progress: Progress) -> Result:
    source, analysis = sources.of(work.page, work.analysis, progress), work.analysis
    comparison = _comparison(work, source)
    picture: Renderer
    if analysis.view == "false-colour":
        published = published_separation(work, source)
        assert isinstance(published.picture, TableRenderer)
        picture = TableRenderer(source.page, published.picture.table, analysis.levels, grey=True)
        return Compared(work, source, picture, comparison, published)

    def draw(box: Box, shrink: int) -> Array:
        return resemblance(comparison, source.read(box, shrink), shrink, analysis.view == "colours")

    picture = NeighbourRenderer(source.page, comparison.reach, draw, analysis.levels)
    return Compared(work, source, picture, comparison)


def _named(work: Work) -> str:
    a, b = (" and ".join(ink.name for ink in work.playing(brush.role)) for brush in BRUSHES[1:3])
    return f"{a} against {b}" if a and b else "New comparison"


KIND = Kind(
    "compare",
    "Compare",
    "Tell whether two entries differ in ink colour",
    20,
    VIEWS,
    BRUSHES,
    {"comparison": 1, "svm": separate.KIND.revisions["svm"]},
    _evaluate,
    _named,
    cleanable=False,
)
