"""The examiner's place in a case, and the edits that can be taken back."""

from dataclasses import dataclass, replace

from inksplit.case import edits
from inksplit.case.case import Case
from inksplit.case.evidence import Id

UNDO_STEPS = 1000


@dataclass(frozen=True)
class Place:
    page: Id
    analysis: Id  # it need not be in the case: a new analysis joins it at its first edit
    step: int = 0


@dataclass(frozen=True)
class Moment:
    case: Case
    place: Place


@dataclass(frozen=True)
class Undo:
    """The moments before this one, and those after it that were undone; the nearest of each comes last."""

    done: tuple[Moment, ...] = ()
    undone: tuple[Moment, ...] = ()

    def after_edit(self, before: Moment) -> "Undo":
        return Undo((*self.done[1 - UNDO_STEPS :], before))

    def back(self, now: Moment) -> "Undo":
        return Undo(self.done[:-1], (*self.undone, now))

    def forward(self, now: Moment) -> "Undo":
        return Undo((*self.done, now), self.undone[:-1])


def restored(then: Case, now: Case) -> Case:
    """The case as it was, but for what is never undone: typed words, the history and where the files are."""
    case = replace(then, header=now.header, history=now.history)
    items, files = {item.id: item for item in now.items}, {file.sha256: file for file in now.evidence}
    for item in then.items:
        if typed := items.get(item.id):
            pages = tuple(replace(p, device=now.pages.get(p.id, p).device) for p in item.pages)
            case = edits.with_item(case, replace(typed, pages=pages))
    for analysis in then.analyses:
        case = edits.with_changes(case, analysis, opinion=(now.analysis(analysis.id) or analysis).opinion)
    return edits.with_files(
        edits.without_stale_records(then, case), lambda file: files.get(file.sha256, file)
    )
