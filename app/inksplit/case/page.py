"""The items of a case, and their pages."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Annotated

import msgspec

from inksplit.case.bench import Annotation, Orientation, Scale
from inksplit.case.capture import Capture
from inksplit.case.evidence import Evidence, Id


@dataclass(frozen=True)
class Page:
    id: Id
    evidence: Evidence
    number: int  # within the file, from 1
    captures: tuple[Capture, ...] = ()
    annotations: tuple[Annotation, ...] = ()
    orientation: Orientation = field(default_factory=Orientation)
    scale: Scale | None = None
    device: str = ""  # what it was captured with, in the examiner's words

    @property
    def title(self) -> str:
        return f"{self.evidence.name}, page {self.number}"

    @property
    def files(self) -> list[Evidence]:
        return [self.evidence, *(file for capture in self.captures for file in capture.files)]

    def with_files(self, change: Callable[[Evidence], Evidence]) -> "Page":
        captures = tuple(capture.with_files(change) for capture in self.captures)
        return replace(self, evidence=change(self.evidence), captures=captures)


@dataclass(frozen=True)
class Item:
    """One document, as the laboratory received it."""

    id: Id
    pages: Annotated[tuple[Page, ...], msgspec.Meta(min_length=1)]
    number: str = ""
    description: str = ""
    transcription: str = ""

    @property
    def title(self) -> str:
        words = [each.strip() for each in (self.number, self.description) if each.strip()]
        return ": ".join(words) or self.pages[0].evidence.name
