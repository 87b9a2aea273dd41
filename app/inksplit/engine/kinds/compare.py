"""Comparison: whether two entries differ in ink colour."""

from dataclasses import dataclass, replace
from typing import Any

from inksplit.basics import Array, Box, Progress, Refusal
from inksplit.case.work import Work
from inksplit.engine.kind import BLUE, GREEN, ORANGE, PINK, Brush, Kind, settings_of
from inksplit.engine.kinds import separate
from inksplit.engine.passes import require
from inksplit.engine.rates import Rate, rates_of
from inksplit.engine.renderers import Renderer, TableRenderer
from inksplit.engine.result import Result
from inksplit.engine.sources import Source, Sources, mask_of
from inksplit.engine.writing import (
    CAPTURES,
    ONE_PAGE,
    chosen_by_map,
    entry_under,
    one_scale_renderer,
    page_of,
)
from inksplit.imaging.pyramid import Pyramid
from inksplit.methods.comparison import picture
from inksplit.methods.comparison.finding import Comparison, compare_entries
from inksplit.methods.comparison.one_pen import ONE_PEN, REVISION

VIEWS = {
    "grey": "Resemblance on grey",
    "colours": "Resemblance in two colours",
    "false-colour": "Published false colour",
}
BRUSHES = (
    Brush("paper", "Background", GREEN, "some bare paper near the entries", needed=False),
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
        return {"comparison": self.comparison, "one_pen": ONE_PEN, "error_rates": self.rates, **published}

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
        if not self.comparison.palette:
            return "No stroke is assigned to either entry, and all ink is drawn alike."
        coloured, divide = self.analysis.view == "colours", self.comparison.divide
        first, second = ("green", "pink") if divide else ("blue", "orange")
        first, second = (first, second) if coloured else ("light", "dark")
        a, b = (f"most of entry {'AB'[divide.entry]}", "the rest of it") if divide else ("entry A", "entry B")
        others = (
            "Doubtful strokes and other inks are grey."
            if coloured
            else "Doubtful strokes fade; other inks are stippled."
        )
        return f"Ink that resembles {a} is {first}, and ink that resembles {b} is {second}. {others}"

    @property
    def rates(self) -> list[Rate]:
        return rates_of("comparison").of(ONE_PAGE, *[CAPTURES] * (len(self.comparison.bands) > 1))

    @property
    def finding(self) -> str:
        return self.comparison.finding

    @property
    def statement(self) -> str:
        return self.comparison.statement


def published_separation(work: Work, source: Source) -> separate.Separation:
    """Berger and Veenman's false colour, with entry A as the desired ink."""
    return separate.separation(work.changed(view="false-colour", settings={"methods": ["svm"]}), source.three)


def _comparison(work: Work, source: Source) -> Comparison:
    masks = [mask_of(work.playing(brush.role), work.page, source.size) for brush in BRUSHES[1:]]
    require(masks, names := ["entry A", "entry B"])
    page = page_of(source)
    a, b, *control = (entry_under(mask, page) for mask in masks if mask)
    for entry, name in zip((a, b), names):
        if not len(entry.pieces):
            where = " where every capture reaches" * bool(page.captures)
            raise Refusal(
                f"The {name} mask covers no stroke darker than the paper; paint over the ink{where}."
            )
    strokes = (
        stroke
        for brush in BRUSHES[1:3]
        for ink in work.playing(brush.role)
        for stroke in ink.on(work.page.id)
    )
    pooling = settings_of(work.analysis, Settings).pooling
    return compare_entries(
        a, b, *control, captures=page.captures, chosen_by_map=chosen_by_map(strokes), pooling=pooling
    )


def _resemblance(work: Work, source: Source, found: Comparison, progress: Progress) -> Renderer:
    """The whole page is sorted at once, so that drawing any part of it is quick."""
    leanings = Pyramid(
        picture.page_leanings(page_of(source), found.gauge, found.palette, found.pooling_px, progress)
    )
    colours = (
        (picture.COLOUR_REST, picture.COLOUR_PART) if found.divide else (picture.COLOUR_A, picture.COLOUR_B)
    )

    def draw(box: Box, shrink: int) -> Array:
        part = leanings.cut(box, shrink // found.gauge.shrink)
        if work.analysis.view == "colours":
            return picture.in_colours(part, *colours)
        return picture.on_grey(part, box[:2]) if found.palette else picture.in_colours(part, *colours)[..., 0]

    _ = leanings.levels
    return one_scale_renderer(source, found.gauge.shrink, draw, work.analysis.levels)


def _evaluate(work: Work, sources: Sources, progress: Progress) -> Result:
    source, analysis = sources.of(work.page, work.analysis, progress), work.analysis
    comparison = _comparison(work, source)
    if analysis.view != "false-colour":
        return Compared(work, source, _resemblance(work, source, comparison, progress), comparison)
    published = published_separation(work, source)
    assert isinstance(published.picture, TableRenderer)
    return Compared(
        work, source, replace(published.picture, levels=analysis.levels, grey=True), comparison, published
    )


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
    {"comparison": REVISION, "svm": separate.KIND.revisions["svm"]},
    _evaluate,
    _named,
    cleanable=False,
)
