"""Inks, the analyses that use them, and the records of what those gave."""

from dataclasses import dataclass, field, replace
from typing import Annotated, Any

import msgspec

from inksplit.basics import Box, Refusal
from inksplit.case.capture import Bands
from inksplit.case.evidence import Digest, Id
from inksplit.case.page import Page
from inksplit.imaging.marks import Stroke
from inksplit.methods.cleaning.steps import Cleaning
from inksplit.profiles.profile import Profile
from inksplit.storage import Blob, digest_of

Colour = Annotated[str, msgspec.Meta(pattern="^#[0-9A-Fa-f]{6}$")]


@dataclass(frozen=True)
class Paint:
    page: Id
    strokes: tuple[Stroke, ...]


@dataclass(frozen=True)
class Ink:
    """A named set of strokes on any pages. Painted paper is an ink too."""

    id: Id
    name: str
    colour: Colour  # of its paint on screen
    paint: tuple[Paint, ...] = ()

    def on(self, page: Id) -> tuple[Stroke, ...]:
        return next((each.strokes for each in self.paint if each.page == page), ())

    def with_strokes(self, page: Id, strokes: tuple[Stroke, ...]) -> "Ink":
        others = (each for each in self.paint if each.page != page)
        paint = [*others, *([Paint(page, strokes)] if strokes else [])]
        return replace(self, paint=tuple(sorted(paint, key=lambda each: each.page)))


@dataclass(frozen=True)
class Use:
    """The part that an ink plays in an analysis. A kind ignores the roles that it has no brush for."""

    ink: Id
    role: str
    step: Annotated[int, msgspec.Meta(ge=0)] = 0  # a separation's pass, from 0


@dataclass(frozen=True)
class Levels:
    black: float = 0.0
    white: float = 1.0
    gamma: float = 1.0

    def __post_init__(self) -> None:
        if not (0 <= self.black < self.white <= 1 and 0.1 <= self.gamma <= 10):
            raise Refusal("Those levels cannot be used; give 0 ≤ black < white ≤ 1 and a gamma of 0.1 to 10.")


@dataclass(frozen=True)
class Record:
    """What an analysis gave, to check a later recomputation against."""

    sha256: Digest  # of the result's pixels
    inputs: Digest | None  # `Work.digest` of what gave it; release 1.0.0 kept none
    methods: dict[str, int]  # the revision of each method that was used
    finding: str  # empty for the kinds that give none
    probe: Blob  # a grid of the pixels, which shows by how much a recomputation differs
    blocks: Blob | None  # a summary of every pixel's neighbourhood; release 1.0.0 kept none
    parameters: dict[str, Any]  # every fitted number
    software: dict[str, str]


@dataclass(frozen=True)
class Analysis:
    id: Id
    pages: Annotated[tuple[Id, ...], msgspec.Meta(min_length=1)]  # its picture is of the first
    kind: str = "separate"
    view: str = "undesired-removed"
    uses: tuple[Use, ...] = ()
    settings: dict[str, Any] = field(default_factory=dict)  # the kind's own, as JSON; never changed in place
    levels: Levels = field(default_factory=Levels)
    cleaning: Cleaning = field(default_factory=Cleaning)
    profile: Profile | None = None
    bands: Bands = field(default_factory=Bands)
    name: str = ""  # with none, it is named after its inks
    crop: Box | None = None  # for exhibits and the report
    opinion: str = ""  # the examiner's own
    record: Record | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Work:
    """An analysis with the inks and pages that it names: all that is needed to evaluate it."""

    analysis: Analysis
    inks: tuple[Ink, ...]
    pages: tuple[Page, ...]  # in the analysis's order

    def __post_init__(self) -> None:
        if tuple(page.id for page in self.pages) != self.analysis.pages:
            raise ValueError("an analysis names a page that is not there")
        if not {use.ink for use in self.analysis.uses} <= {ink.id for ink in self.inks}:
            raise ValueError("an analysis names an ink that is not there")

    @property
    def page(self) -> Page:
        return self.pages[0]

    def playing(self, role: str, step: int = 0) -> list[Ink]:
        inks = {ink.id: ink for ink in self.inks}
        return [inks[use.ink] for use in self.analysis.uses if (use.role, use.step) == (role, step)]

    def changed(self, **changes: Any) -> "Work":
        """With another view, other settings and so on, and so without the record."""
        return replace(self, analysis=replace(self.analysis, record=None, **changes))

    @property
    def basis(self) -> tuple[object, ...]:
        """Everything that can alter the result, and nothing else: no name, path, crop or annotation."""
        analysis = self.analysis
        pages = [
            (
                page.evidence.sha256,
                page.number,
                *[page.device.strip()] * (len(self.pages) > 1),  # it says whether pages can be compared
                [each.basis for each in page.captures if each.id in analysis.bands.captures],
                [(ink.id, ink.on(page.id)) for ink in self.inks],
            )
            for page in self.pages
        ]
        how = analysis.kind, analysis.view, analysis.uses, sorted(analysis.settings.items()), analysis.levels
        return pages, how, analysis.cleaning, analysis.profile and analysis.profile.digest, analysis.bands

    @property
    def digest(self) -> str:
        return digest_of(self.basis)
