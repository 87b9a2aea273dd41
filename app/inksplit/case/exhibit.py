"""A designed exhibit: captioned panels from any of the case's pages, captures and analyses."""

from dataclasses import dataclass

from inksplit.basics import Box
from inksplit.case.evidence import Id


@dataclass(frozen=True)
class Panel:
    page: Id
    analysis: Id | None = None  # with neither this nor a capture, the original
    capture: Id | None = None
    region: Box | None = None
    caption: str = ""


@dataclass(frozen=True)
class Exhibit:
    id: Id
    title: str = ""
    panels: tuple[Panel, ...] = ()
