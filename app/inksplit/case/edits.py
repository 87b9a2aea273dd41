"""Changes to a case, each giving a new value."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any, TypeVar

from inksplit.basics import Refusal
from inksplit.case.case import Case, Numbered, next_id
from inksplit.case.evidence import Evidence, Id
from inksplit.case.exhibit import Panel
from inksplit.case.history import Entry, now
from inksplit.case.page import Item, Page
from inksplit.case.work import Analysis, Ink, Use
from inksplit.imaging.marks import Stroke

N = TypeVar("N", bound=Numbered)


def put(things: tuple[N, ...], thing: N) -> tuple[N, ...]:
    """In place of the one with its ID, or else at the end."""
    if all(each.id != thing.id for each in things):
        return (*things, thing)
    return tuple(thing if each.id == thing.id else each for each in things)


def drop(things: tuple[N, ...], id_: Id) -> tuple[N, ...]:
    return tuple(each for each in things if each.id != id_)


def unused(name: str, taken: Iterable[str]) -> str:
    """The name, with a number if it needs one to stand alone."""
    names = set(taken)
    return next(n for n in (name, *(f"{name} {i}" for i in range(2, len(names) + 2))) if n not in names)


def _without_lost_panels(case: Case) -> Case:
    """IDs are used again, so a panel of something that has gone would come to show something else."""

    def is_there(panel: Panel) -> bool:
        page = case.pages.get(panel.page)
        captures = (None, *(capture.id for capture in page.captures)) if page else ()
        return panel.capture in captures and panel.analysis in (None, *(each.id for each in case.analyses))

    exhibits = (replace(each, panels=tuple(filter(is_there, each.panels))) for each in case.exhibits)
    return replace(case, exhibits=tuple(exhibits))


def new_case(evidence: Evidence, count: int) -> Case:
    """Of one file with `count` pages."""
    return Case((Item(1, tuple(Page(number, evidence, number) for number in range(1, count + 1))),))


def with_file(case: Case, evidence: Evidence, count: int) -> Case:
    """The file's pages as a further item. One that the case already has is not added again."""
    if any(page.evidence.sha256 == evidence.sha256 for page in case.pages.values()):
        return case
    first = next_id(case.pages.values())
    pages = tuple(Page(first + index, evidence, index + 1) for index in range(count))
    return replace(case, items=(*case.items, Item(next_id(case.items), pages)))


def without_item(case: Case, item: Item) -> Case:
    """Its analyses and paint go with it."""
    gone = {page.id for page in item.pages}
    if any(entry.page in gone for entry in case.history):
        raise Refusal(f"The history has work on {item.title}, so it must stay; start a new case instead.")
    analyses = tuple(
        replace(each, pages=tuple(page for page in each.pages if page not in gone))
        for each in case.analyses
        if not gone.issuperset(each.pages)
    )
    inks = tuple(replace(ink, paint=tuple(p for p in ink.paint if p.page not in gone)) for ink in case.inks)
    used = {use.ink for analysis in analyses for use in analysis.uses}
    inks = tuple(ink for ink in inks if ink.paint or ink.id in used)
    return _without_lost_panels(replace(case, items=drop(case.items, item.id), analyses=analyses, inks=inks))


def with_item(case: Case, item: Item) -> Case:
    return replace(case, items=put(case.items, item))


def with_page(case: Case, page: Page) -> Case:
    item = case.item_of(page.id)
    return _without_lost_panels(with_item(case, replace(item, pages=put(item.pages, page))))


def with_page_in(case: Case, page: Page, item: Id | None) -> Case:
    """Move a page to the end of another item, or to a new one. An item left without pages goes."""
    left = (replace(each, pages=drop(each.pages, page.id)) for each in case.items)
    items = tuple(replace(each, pages=(*each.pages, page)) if each.id == item else each for each in left)
    if item is None:
        items = (*items, Item(next_id(case.items), (page,)))
    return replace(case, items=tuple(each for each in items if each.pages))


def with_files(case: Case, change: Callable[[Evidence], Evidence]) -> Case:
    """`change` is asked once about each file, and its answer put wherever the case names that file."""
    changed = {file.sha256: change(file) for file in case.evidence}

    def pages(old: tuple[Page, ...]) -> tuple[Page, ...]:
        return tuple(page.with_files(lambda file: changed[file.sha256]) for page in old)

    items = tuple(replace(item, pages=pages(item.pages)) for item in case.items)
    history = tuple(
        replace(entry, work=entry.work and replace(entry.work, pages=pages(entry.work.pages)))
        for entry in case.history
    )
    return replace(case, items=items, history=history)


def with_analysis(case: Case, analysis: Analysis) -> Case:
    return replace(case, analyses=put(case.analyses, analysis))


def without_analysis(case: Case, analysis: Analysis) -> Case:
    """Inks that no other analysis uses go with it."""
    others = drop(case.analyses, analysis.id)
    own = {use.ink for use in analysis.uses} - {use.ink for each in others for use in each.uses}
    inks = tuple(ink for ink in case.inks if ink.id not in own)
    return _without_lost_panels(replace(case, analyses=others, inks=inks))


def with_changes(case: Case, analysis: Analysis, **changes: Any) -> Case:
    return with_analysis(case, replace(analysis, **changes))


def with_ink(case: Case, ink: Ink) -> Case:
    return replace(case, inks=put(case.inks, ink))


def ink_name(case: Case, analysis: Analysis, name: str, own: Id | None = None) -> str:
    """A name that no other ink on the analysis's pages has. Each page can so have its own "Background"."""
    near = (each for each in case.analyses if set(each.pages) & set(analysis.pages))
    used = {use.ink for each in near for use in each.uses}
    here = (ink for ink in case.inks if ink.id in used or any(map(ink.on, analysis.pages)))
    return unused(name, (ink.name for ink in here if ink.id != own))


def with_new_ink(case: Case, analysis: Analysis, name: str, colour: str, role: str, step: int = 0) -> Case:
    """The ink is the last of the case's, and the last that the analysis uses."""
    ink = Ink(next_id(case.inks), ink_name(case, analysis, name), colour)
    return with_changes(with_ink(case, ink), analysis, uses=(*analysis.uses, Use(ink.id, role, step)))


def with_role(case: Case, analysis: Analysis, ink: Id, role: str | None, step: int = 0) -> Case:
    """Give an ink its part in one step of an analysis, or with None take it out."""
    uses = [use for use in analysis.uses if (use.ink, use.step) != (ink, step)]
    return with_changes(case, analysis, uses=(*uses, *([Use(ink, role, step)] if role else [])))


def with_strokes(case: Case, page: Id, strokes: Mapping[Id, tuple[Stroke, ...]]) -> Case:
    """Replace what each of some inks has on a page."""
    inks = (ink.with_strokes(page, strokes[ink.id]) if ink.id in strokes else ink for ink in case.inks)
    return replace(case, inks=tuple(inks))


def without_ink(case: Case, ink: Id) -> Case:
    analyses = (replace(a, uses=tuple(use for use in a.uses if use.ink != ink)) for a in case.analyses)
    return replace(case, inks=drop(case.inks, ink), analyses=tuple(analyses))


def with_copy(case: Case, analysis: Analysis) -> Case:
    """A variation with inks of its own, so that painting in it leaves the original as it is."""
    copies = {}
    for ink in case.work(analysis).inks:
        copies[ink.id] = next_id(case.inks)
        name = ink_name(case, analysis, ink.name)
        case = with_ink(case, replace(ink, id=copies[ink.id], name=name))
    uses = tuple(replace(use, ink=copies[use.ink]) for use in analysis.uses)
    name = analysis.name and unused(analysis.name, (each.name for each in case.analyses))
    return with_changes(case, analysis, id=next_id(case.analyses), uses=uses, name=name, record=None)


def with_entries(case: Case, *entries: Entry) -> Case:
    return replace(case, history=(*case.history, *entries))


def without_stale_records(before: Case, after: Case) -> Case:
    """After an edit, a record stays only if nothing that its result rests on has changed."""

    def stale(analysis: Analysis) -> bool:
        was = before.analysis(analysis.id)
        return not was or before.work(was).basis != after.work(analysis).basis

    analyses = (replace(a, record=None) if a.record and stale(a) else a for a in after.analyses)
    return replace(after, analyses=tuple(analyses))


def with_superseded(before: Case, after: Case) -> Case:
    """The records that `before` had and `after` has not go into the history, with their inks and settings."""
    kept = [each.record for each in after.analyses]
    kept += [
        entry.work.analysis.record for entry in after.history if entry.event == "superseded" and entry.work
    ]
    lost = [work for work in before.works if work.analysis.record and work.analysis.record not in kept]
    words = "a recorded result was replaced"
    return with_entries(after, *(Entry(now(), "superseded", words, page=w.page.id, work=w) for w in lost))
