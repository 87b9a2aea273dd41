"""The ink map: a page's strokes grouped by ink, with nothing painted."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from inksplit.basics import Box, Plane, Progress, Refusal
from inksplit.case import edits
from inksplit.case.case import Case, next_id
from inksplit.case.evidence import Id
from inksplit.case.work import Ink, Paint, Use, Work
from inksplit.engine.kind import GREEN, Kind, kind_of, new_analysis, settings_of
from inksplit.engine.renderers import Renderer
from inksplit.engine.result import Result
from inksplit.engine.sources import Source, Sources
from inksplit.engine.writing import map_picture, one_scale_renderer, page_of
from inksplit.imaging.marks import Stroke, picture_strokes
from inksplit.imaging.scan import on_page
from inksplit.methods.discovery.ink_map import PAPER_MARK, REVISION, InkMap, map_inks
from inksplit.storage import Blob

LEAD = "The map is a lead, and not a finding."


@dataclass(frozen=True)
class Settings:
    mapped: Box | None = None  # the region; None is the page
    only: int = 0  # the value of the one group to show in colour
    unlike: tuple[int, int] | None = None  # a point on the stroke that all others are set against


@dataclass(frozen=True, eq=False)
class Mapped(Result):
    ink_map: InkMap

    @property
    def icc(self) -> None:
        """A map's colours are its own."""

    @property
    def methods(self) -> dict[str, str]:
        return {"ink-map": "ink map"}

    @property
    def parameters(self) -> dict[str, Any]:
        return {"ink_map": self.ink_map.summary()}

    @property
    def title(self) -> str:
        return "Ink map"

    @property
    def reading(self) -> str:
        settings = settings_of(self.analysis, Settings)
        if settings.unlike:
            x, y = settings.unlike
            return f"Handwriting unlike the stroke at {x},{y} is red, and all other ink is grey. {LEAD}"
        if group := next((each for each in self.ink_map.groups if each.value == settings.only), None):
            return f"{group.name} is shown alone, with all other ink pale. {LEAD}"
        return (
            f"Each group of handwriting has a colour. Print is grey, and ink left unassigned is black. {LEAD}"
        )

    def labels(self) -> Plane:
        """Of the page's size: 0 for paper and unassigned ink, and otherwise the value of a group."""
        return self.ink_map.labels((0, 0, *self.source.size))

    def rows(self) -> Iterator[tuple[object, ...]]:
        yield "value", "name", "share", "swatch", "left", "top", "right", "bottom"
        for group in self.ink_map.groups:
            yield group.value, group.name, round(group.share, 4), group.swatch, *group.box
        yield 0, "Unassigned", round(self.ink_map.unplaced, 4), "", *self.ink_map.box

    def strokes(self) -> dict[int, Stroke]:
        """What paints each group, by its value, and the paper beside them."""
        return picture_strokes(
            Blob(map_picture(self.ink_map.marks((0, 0, *self.source.size)))), self.source.size
        )


def with_groups(
    case: Case, result: Mapped, strokes: dict[int, Stroke], kind: str, roles: dict[int, str]
) -> Case:
    """Every group of handwriting as a named ink, and a last analysis that gives `roles` to some, by value."""
    page, named = result.work.page.id, {PAPER_MARK: ("Background", GREEN)}
    named |= {g.value: (g.name, g.colour) for g in result.ink_map.groups if not g.printed or g.value in roles}
    ids: dict[int, Id] = {}
    for value, (name, colour) in named.items():
        if value not in strokes or (value == PAPER_MARK and value not in roles):
            continue
        # An ink that was made before, and perhaps corrected since, is used again.
        ink = next((each for each in case.inks if each.on(page)[:1] == (strokes[value],)), None)
        name = edits.ink_name(case, result.analysis, name)
        ink = ink or Ink(next_id(case.inks), name, colour, (Paint(page, (strokes[value],)),))
        case, ids[value] = edits.with_ink(case, ink), ink.id
    uses = tuple(Use(ids[value], role) for value, role in roles.items() if value in ids)
    analysis = replace(new_analysis(case, page, kind_of(kind)), uses=uses)
    return edits.with_changes(case, analysis, profile=result.analysis.profile, bands=result.analysis.bands)


def _picture(work: Work, source: Source, ink_map: InkMap, settings: Settings) -> Renderer:
    word = ink_map.word_at(*settings.unlike) if settings.unlike else 0
    if settings.unlike and not word:
        raise Refusal("There is no stroke at the point that was chosen; click on one.")
    _ = ink_map.levels  # made here, so that no frame waits for them
    draw = partial(ink_map.picture, colours=ink_map.colours(settings.only, word))
    return one_scale_renderer(source, ink_map.gauge.shrink, draw, work.analysis.levels)


def _evaluate(work: Work, sources: Sources, progress: Progress) -> Result:
    source, settings = sources.of(work.page, work.analysis, progress), settings_of(work.analysis, Settings)
    region = on_page(settings.mapped, source.scan)
    ink_map = source.fits.recall(("ink map", region), lambda: map_inks(page_of(source), region, progress))
    return Mapped(work, source, _picture(work, source, ink_map, settings), ink_map)


KIND = Kind(
    "inks",
    "Ink map",
    "Group the strokes by ink, with no painting",
    30,
    {"groups": "Groups of ink"},
    (),
    {"ink-map": REVISION},
    _evaluate,
    lambda work: "Ink map" + " of a region" * bool(work.analysis.settings.get("mapped")),
    cleanable=False,
    stands_alone=True,
)
