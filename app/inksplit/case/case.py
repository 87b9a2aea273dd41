"""A case: everything the examiner did, as one frozen value."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Annotated, Protocol

import msgspec

from inksplit.case.evidence import Evidence, Id
from inksplit.case.exhibit import Exhibit
from inksplit.case.history import Entry
from inksplit.case.page import Item, Page
from inksplit.case.work import Analysis, Ink, Work


class Numbered(Protocol):
    @property
    def id(self) -> Id: ...


def next_id(taken: Iterable[Numbered]) -> Id:
    return max((each.id for each in taken), default=0) + 1


@dataclass(frozen=True)
class Header:
    """What the examiner writes about the case as a whole."""

    case_id: str = ""
    examiner: str = ""
    instructions: str = ""
    notes: str = ""
    opinion: str = ""


@dataclass(frozen=True)
class Case:
    items: Annotated[tuple[Item, ...], msgspec.Meta(min_length=1)]
    inks: tuple[Ink, ...] = ()
    analyses: tuple[Analysis, ...] = ()
    exhibits: tuple[Exhibit, ...] = ()
    header: Header = field(default_factory=Header)
    history: tuple[Entry, ...] = ()

    @cached_property
    def pages(self) -> dict[Id, Page]:
        """In the order of their items."""
        return {page.id: page for item in self.items for page in item.pages}

    def item_of(self, page: Id) -> Item:
        return next(item for item in self.items if any(each.id == page for each in item.pages))

    def ink(self, id_: Id) -> Ink:
        return next(ink for ink in self.inks if ink.id == id_)

    def analysis(self, id_: Id | None) -> Analysis | None:
        return next((each for each in self.analyses if each.id == id_), None)

    def analyses_on(self, page: Id) -> list[Analysis]:
        return [each for each in self.analyses if page in each.pages]

    def work(self, analysis: Analysis) -> Work:
        used = {use.ink for use in analysis.uses}
        inks = tuple(ink for ink in self.inks if ink.id in used)
        return Work(analysis, inks, tuple(self.pages[page] for page in analysis.pages))

    @property
    def works(self) -> list[Work]:
        return [self.work(analysis) for analysis in self.analyses]

    @property
    def exports(self) -> list[Entry]:
        return [entry for entry in self.history if entry.event == "export"]

    @property
    def evidence(self) -> list[Evidence]:
        """Each file once, including any that only the history still rests on."""
        past = (page for entry in self.history if entry.work for page in entry.work.pages)
        files: dict[str, Evidence] = {}
        for page in (*self.pages.values(), *past):
            for file in page.files:
                files.setdefault(file.sha256, file)
        return list(files.values())

    @property
    def inputs(self) -> list[Path]:
        """The files that must never be written over."""
        return [Path(name) for item in self.evidence for name in (item.path, item.packed_in) if name]

    def check(self) -> None:
        """Raises ValueError or KeyError unless IDs are unique, and each one that is named is there."""
        pages = [page for item in self.items for page in item.pages]
        kinds: list[list[Numbered]] = [[*self.items], [*pages], [*self.inks], [*self.analyses]]
        if any(len({each.id for each in kind}) != len(kind) for kind in kinds):
            raise ValueError("two things of a kind have one ID")
        for analysis in self.analyses:
            self.work(analysis)
