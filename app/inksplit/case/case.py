"""A case: everything the examiner did, as one frozen value. docs/cases.md describes each field."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec

from inksplit.basics import Box, Refusal
from inksplit.case.choices import METHODS, VIEWS
from inksplit.imaging.marks import Stroke
from inksplit.methods.cleaning.steps import Cleaning
from inksplit.profiles.profile import Profile

Digest = Annotated[str, msgspec.Meta(pattern="^[0-9a-f]{64}$")]
MOST_PASSES = 12
MOST_POOLING = 4.0


@dataclass(frozen=True)
class Pass:
    """One ink taken away. A later pass works on what the earlier ones leave."""

    strokes: tuple[Stroke, ...] = ()
    method: str = "overlap"

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            raise Refusal(f"There is no method called {self.method}; choose one of {', '.join(METHODS)}.")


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
    probe: bytes  # a grid of those pixels, which shows by how much a recomputation differs
    parameters: dict[str, Any]
    software: dict[str, str]


@dataclass(frozen=True)
class Analysis:
    name: str = "Analysis 1"
    mode: Literal["separate", "compare", "survey"] = "separate"
    view: str = "undesired-removed"
    passes: tuple[Pass, ...] = (Pass(),)  # a comparison uses the strokes of the first
    levels: Levels = field(default_factory=Levels)
    cleaning: Cleaning = field(default_factory=Cleaning)
    profile: Profile | None = None
    pooling: float = 1.0
    crop: Box | None = None  # for exhibits and the report
    record: Record | None = field(default=None, compare=False)

    def __post_init__(self) -> None:
        if self.view not in VIEWS[self.mode]:
            raise Refusal(f"There is no view called {self.view}; choose from {', '.join(VIEWS[self.mode])}.")
        if not 1 <= len(self.passes) <= MOST_PASSES:
            raise Refusal(f"An analysis cannot have {len(self.passes)} passes; use 1 to {MOST_PASSES}.")
        if self.mode == "compare" and self.cleaning != Cleaning():
            raise Refusal("A comparison's error rates hold only for a scan as it is; turn cleaning off.")
        if not 0 <= self.pooling <= MOST_POOLING:
            raise Refusal(f"Pooling cannot be {self.pooling}; give 0 to {MOST_POOLING:g}.")

    @property
    def begun(self) -> bool:
        return self.mode == "survey" or any(each.strokes for each in self.passes)


@dataclass(frozen=True)
class Evidence:
    """A file, known by its content. The paths say only where to look first."""

    name: str
    sha256: Digest
    length: int  # in bytes
    path: str
    packed_in: str = ""  # a case file that holds a copy


@dataclass(frozen=True)
class Page:
    evidence: Evidence
    number: int  # within the file, from 1
    analyses: Annotated[tuple[Analysis, ...], msgspec.Meta(min_length=1)] = (Analysis(),)

    @property
    def title(self) -> str:
        return f"{self.evidence.name}, page {self.number}"


@dataclass(frozen=True)
class Export:
    date: str  # ISO 8601 with its offset
    kind: str
    path: str
    sha256: Digest  # of the file
    page: int | None = None  # an index into the case's pages
    analysis: Analysis | None = None  # as it stood, where the file is its result


@dataclass(frozen=True)
class Details:
    case_id: str = ""
    item_id: str = ""
    examiner: str = ""
    notes: str = ""
    transcription: str = ""


@dataclass(frozen=True)
class Case:
    pages: Annotated[tuple[Page, ...], msgspec.Meta(min_length=1)]
    details: Details = field(default_factory=Details)
    exports: tuple[Export, ...] = ()

    def __post_init__(self) -> None:
        if any(e.analysis and e.page not in range(len(self.pages)) for e in self.exports):
            raise ValueError("an export names a page that the case does not have")

    @property
    def evidence(self) -> list[Evidence]:
        return list({page.evidence.sha256: page.evidence for page in self.pages}.values())

    @property
    def inputs(self) -> list[Path]:
        """The files that must never be written over."""
        return [Path(name) for item in self.evidence for name in (item.path, item.packed_in) if name]
