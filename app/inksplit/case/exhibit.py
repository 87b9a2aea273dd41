"""A designed exhibit: captioned panels from any of the case's pages, captures and analyses."""

from dataclasses import dataclass

from inksplit.basics import Box, Refusal
from inksplit.case.evidence import Id

MOST_PANELS, MOST_COLUMNS = 12, 4


@dataclass(frozen=True)
class Panel:
    page: Id
    analysis: Id | None = None  # with neither this nor a capture, the original
    capture: Id | None = None
    region: Box | None = None  # None for the whole page
    caption: str = ""
    painted: bool = False  # in place of the analysis's result, the original with its painted inks outlined
    inset: Box | None = None  # a part of the region, to be shown enlarged beneath it
    annotated: bool = True  # with the page's annotations
    scale_bar: bool = True

    @property
    def holds_inset(self) -> bool:
        """Whether its inset, if it has one, lies within its region."""
        inner, outer = self.inset, self.region
        return not (inner and outer) or all(
            outer[n] <= inner[n] < inner[n + 2] <= outer[n + 2] for n in (0, 1)
        )


@dataclass(frozen=True)
class Exhibit:
    id: Id
    title: str = ""
    panels: tuple[Panel, ...] = ()
    caption: str = ""
    columns: int = 0  # 0 leaves it to the shapes of the panels

    def __post_init__(self) -> None:
        if len(self.panels) > MOST_PANELS or not 0 <= self.columns <= MOST_COLUMNS:
            raise Refusal(f"An exhibit has at most {MOST_PANELS} panels in {MOST_COLUMNS} columns; make two.")
