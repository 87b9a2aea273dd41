"""What a kind of analysis puts in the report, beyond its picture and finding. The defaults add nothing."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from importlib import import_module

from inksplit.engine.result import Result
from inksplit.plugins import names_in
from inksplit.report.blocks import Block
from inksplit.report.figures import Figures

PACKAGE = "inksplit.report.sections"
Part = tuple[str, list[Block]]  # a heading, and what stands under it


@dataclass(frozen=True)
class Method:
    """Printed once, however many analyses use it."""

    title: str
    plain: str  # one paragraph, for a court
    publication: str  # whether it is published, and where
    errors: Sequence[Block]  # its measured error rates, in brief
    formulae: Sequence[str] = ()  # paragraphs for the annex


class Section:
    def methods(self, result: Result) -> list[Method]:
        return []

    def findings(self, figures: Figures) -> list[Block]:
        """For a court, after the picture: what it must also see or be told. Half a page at most."""
        return []

    def working(self, figures: Figures) -> Iterable[Part]:
        """For the annex: this analysis's own plots and numbers, without what `methods` says."""
        return []


def section_of(kind: str) -> Section:
    return import_module(f"{PACKAGE}.{kind}").SECTION if kind in names_in(PACKAGE) else Section()
