"""What every kind of analysis gives: a picture, numbers for the record, and its own words about them."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any

from inksplit.basics import Refusal
from inksplit.case.work import Analysis, Levels, Work
from inksplit.engine.renderers import Renderer
from inksplit.engine.sources import Source, resolution


@dataclass(frozen=True, eq=False)
class Result(ABC):
    work: Work
    source: Source  # of the page that the picture shows
    picture: Renderer

    @property
    def analysis(self) -> Analysis:
        return self.work.analysis

    @property
    def dpi(self) -> tuple[float, float] | None:
        return resolution(self.work.page, self.source.scan)

    @property
    def icc(self) -> bytes | None:
        """The colour space of the picture."""
        return self.source.icc

    @property
    @abstractmethod
    def methods(self) -> dict[str, str]:
        """The title of each method that was used, in order, by its key among the kind's revisions."""

    @property
    @abstractmethod
    def parameters(self) -> dict[str, Any]:
        """Every fitted number, for the record."""

    @property
    @abstractmethod
    def title(self) -> str:
        """What the picture shows, in a few words."""

    @property
    @abstractmethod
    def reading(self) -> str:
        """How to read the picture, for its caption."""

    @property
    def finding(self) -> str:
        """A conclusion that a recomputation must repeat exactly, where the kind draws one."""
        return ""

    @property
    def statement(self) -> str:
        """The finding in words."""
        return ""

    @property
    def warnings(self) -> list[str]:
        """What the examiner should know about this result."""
        return []

    @property
    def treatment(self) -> str:
        """Everything that stands between the scan and the picture, in order."""
        analysis, cleaning = self.analysis, self.analysis.cleaning
        steps = {
            "correction of colour fringes": cleaning.fringes,
            "reduction of colour noise": cleaning.denoise,
            "evening of the paper": cleaning.even_paper,
            "calibration": analysis.profile,
            ", then ".join(self.methods.values()): True,
            "adjustment of levels": analysis.levels != Levels(),
        }
        said = "; ".join(step for step, used in steps.items() if used)
        return f"{said[0].upper()}{said[1:]}."

    def carried_to(self, source: Source) -> "Carried":
        """The same inks applied to another page, as a batch does."""
        raise Refusal("A batch applies a separation, and this analysis is not one; choose another analysis.")


@dataclass(frozen=True, eq=False)
class Carried:
    picture: Renderer
    paper_gain: tuple[float, ...]  # by which each channel was brought to the painted page's paper
    unexplained: float  # the share of the page's ink that the painted inks do not explain
    flags: list[str]  # why the examiner should look at this page
