"""What a kind of analysis declares. Each is one module of `kinds/`, which names it KIND."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from importlib import import_module
from typing import Any, TypeVar

import msgspec

from inksplit.basics import Progress, Refusal, unwatched
from inksplit.case import edits
from inksplit.case.capture import Bands
from inksplit.case.case import Case, next_id
from inksplit.case.evidence import Id
from inksplit.case.work import Analysis, Work
from inksplit.engine.reach import require_reach, within_reach
from inksplit.engine.result import Result
from inksplit.engine.sources import Sources
from inksplit.methods.cleaning.steps import Cleaning
from inksplit.plugins import names_in
from inksplit.storage import to_plain

S = TypeVar("S")
PACKAGE = "inksplit.engine.kinds"
# The colours of paint, from Okabe and Ito's palette for readers with any colour vision.
GREEN, BLUE, ORANGE, PINK = "#009E73", "#0072B2", "#E69F00", "#CC79A7"
FURTHER = ("#56B4E9", "#D55E00", "#F0E442", PINK, "#8B5CF6", "#A0522D")  # for more inks in one role


@dataclass(frozen=True)
class Brush:
    """A role that inks can play. Kinds that share a role's key keep its inks when one becomes the other."""

    role: str
    name: str
    colour: str
    hint: str  # what to paint with it
    short: str = ""  # heads its column in the list of inks; paper has none
    needed: bool = True


@dataclass(frozen=True)
class Kind:
    key: str  # its module's name
    title: str
    purpose: str
    order: int  # among the kinds, wherever they are listed
    views: dict[str, str]  # titles by key; the first is the default
    brushes: tuple[Brush, ...]  # a label picture numbers them from 1
    revisions: dict[str, int]  # of its methods, each raised whenever that method's results change
    evaluate: Callable[[Work, Sources, Progress], Result]  # raises Refusal where the marks allow no result
    named: Callable[[Work], str]  # the title of an analysis that the examiner has not named
    cleanable: bool = True
    carries: bool = False  # whether a batch can apply it to other pages
    stands_alone: bool = False  # whether choosing another kind starts a new analysis beside it
    spans_pages: bool = False  # whether its inks may be painted on any page

    def brush(self, role: str) -> Brush | None:
        return next((each for each in self.brushes if each.role == role), None)


def kind_of(key: str) -> Kind:
    if key not in names_in(PACKAGE):
        raise Refusal(f"There is no kind of analysis called {key}; update InkSplit to work with it.")
    return import_module(f"{PACKAGE}.{key}").KIND


def all_kinds() -> list[Kind]:
    return sorted(map(kind_of, names_in(PACKAGE)), key=lambda kind: kind.order)


def settings_of(analysis: Analysis, settings: type[S]) -> S:
    """An analysis's settings as its kind's dataclass, whose defaults stand in for any that are missing."""
    try:
        return msgspec.convert(analysis.settings, settings)
    except msgspec.ValidationError as error:
        raise Refusal(f"The analysis's settings cannot be used ({error}); make it again.") from error


def with_settings(analysis: Analysis, **changes: Any) -> Analysis:
    # Through JSON, so that they are the same before the case is saved as after.
    plain = msgspec.json.decode(msgspec.json.encode(to_plain(changes)))
    return replace(analysis, settings=analysis.settings | plain)


def evaluate(work: Work, sources: Sources, progress: Progress = unwatched) -> Result:
    analysis, kind = work.analysis, kind_of(work.analysis.kind)
    if analysis.view not in kind.views:
        raise Refusal(f"There is no view called {analysis.view}; choose from {', '.join(kind.views)}.")
    if not kind.cleanable and analysis.cleaning != Cleaning():
        raise Refusal("This analysis's error rates hold only for a scan as it is; turn cleaning off.")
    require_reach(work, [brush.role for brush in kind.brushes], sources, progress)
    return within_reach(kind.evaluate(work, sources, progress))


def title_of(work: Work) -> str:
    return work.analysis.name or kind_of(work.analysis.kind).named(work)


def is_begun(work: Work) -> bool:
    """Whether it is worth trying for a result."""
    needs_paint = any(brush.needed for brush in kind_of(work.analysis.kind).brushes)
    return not needs_paint or any(ink.on(page.id) for ink in work.inks for page in work.pages)


def new_analysis(case: Case, page: Id, kind: Kind) -> Analysis:
    """It looks at every capture that has been aligned to the page."""
    bands = Bands(tuple(capture.id for capture in case.pages[page].captures if capture.alignment))
    return Analysis(next_id(case.analyses), (page,), kind.key, next(iter(kind.views)), bands=bands)


def as_kind(case: Case, analysis: Analysis, kind: Kind) -> Case:
    """The same inks, put to another question. Those that bear their brush's name take the new brush's."""
    old = kind_of(analysis.kind)
    if old is kind:
        return case
    for use in analysis.uses:
        ink, was, now = case.ink(use.ink), old.brush(use.role), kind.brush(use.role)
        if was and now and was.name != now.name and ink.name.rstrip("0123456789 ") == was.name:
            name = edits.ink_name(case, analysis, now.name)
            case = edits.with_ink(case, replace(ink, name=name))
    return edits.with_changes(
        case,
        analysis,
        kind=kind.key,
        view=next(iter(kind.views)),
        cleaning=analysis.cleaning if kind.cleanable else Cleaning(),
        pages=analysis.pages if kind.spans_pages else analysis.pages[:1],
    )
