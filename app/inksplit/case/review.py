"""A case's fingerprint, and the state of its review. Both are worked out from the case, and never stored."""

from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Literal

from inksplit.basics import Refusal
from inksplit.case import edits
from inksplit.case.case import Case
from inksplit.case.evidence import Digest, Id
from inksplit.case.history import EVENTS, Entry, Event, chained, first_break, linked, now, placeless
from inksplit.case.work import Analysis
from inksplit.storage import digest_of

NOT_PROVEN = (
    "A case file with the same fingerprint holds the same evidence, marks, settings, results and words. "
    "That does not prove that the scans are true to the documents, or that the findings are right. Names are "
    "as typed and dates are the computer's; nothing is digitally signed, so someone with the file and the "
    "skill could rewrite it, history and all. Only a fingerprint and link kept elsewhere, as on paper, would "
    "show that."
)
HISTORY_COLUMNS = ("Entry", "Date", "Name", "Event", "Details", "Link")


def grouped(digest: str, groups: int = 8) -> str:
    """The start of a hash, in fours, to be compared by eye."""
    return " ".join(digest[4 * group : 4 * group + 4] for group in range(groups)).upper()


def is_reviewers_copy(case: Case, analysis: Analysis) -> bool:
    """The history knows one by its ID and name, so an examiner adopts it by renaming it."""
    return any((e.event, e.analysis, e.subject) == ("copy", analysis.id, analysis.name) for e in case.history)


def examiners_work(case: Case) -> Case:
    """Without reviewers' copies, nor the inks that none of the other analyses uses."""
    analyses = tuple(each for each in case.analyses if not is_reviewers_copy(case, each))
    used = {use.ink for analysis in analyses for use in analysis.uses}
    return replace(case, analyses=analyses, inks=tuple(ink for ink in case.inks if ink.id in used))


def may_become(case: Case, edited: Case) -> bool:
    """In a hand-over, nothing but reviewers' copies may be edited."""
    return not handed_over(case) or (
        replace(examiners_work(case), history=()) == replace(examiners_work(edited), history=())
    )


def is_read_only(case: Case, analysis: Analysis) -> bool:
    return bool(handed_over(case)) and not is_reviewers_copy(case, analysis)


def fingerprint(case: Case) -> Digest:
    """The SHA-256 of the examiner's work, with its records. Saving, moving and reviewing do not alter it."""
    return digest_of(edits.with_files(replace(examiners_work(case), history=()), placeless))


def history_words(case: Case) -> str:
    """The last link stands for the whole history up to it, and stays the same as entries are added."""
    if not (count := chained(case.history)):
        return "It has no chained history yet; that begins when this release saves it."
    entries, link = "entry" if count == 1 else "entries", grouped(case.history[count - 1].link or "", 4)
    return f"Its history has {count} chained {entries}; link {count} is {link}."


def history_rows(history: tuple[Entry, ...]) -> list[tuple[str, ...]]:
    """Under HISTORY_COLUMNS."""
    rows: list[tuple[str, ...]] = []
    for number, entry in enumerate(history, 1):
        vouched = entry.fingerprint and f"fingerprint {grouped(entry.fingerprint)}"
        details = "; ".join(filter(None, [entry.details, vouched]))
        link = grouped(entry.link, 4) if entry.link else "not chained yet"
        rows.append((str(number), entry.when, entry.name, EVENTS[entry.event], details, link))
    return rows


def last(case: Case, *events: Event) -> Entry | None:
    return next((entry for entry in reversed(case.history) if entry.event in events), None)


def handed_over(case: Case) -> Entry | None:
    """The hand-over that makes the case read-only, unless it has been reopened since."""
    entry = last(case, "hand-over", "reopened")
    return entry if entry and entry.event == "hand-over" else None


def keeper(case: Case) -> str:
    """Who is taken to be working on the case. For a hand-over, that is unknown."""
    entry = last(case, "hand-over", "reopened")
    return case.header.examiner.strip() if not entry else entry.name * (entry.event == "reopened")


def vouching(case: Case, event: Event, name: str, words: str = "") -> Entry:
    """An entry that holds the case's fingerprint as it is now."""
    return Entry(now(), event, words, name=name, fingerprint=fingerprint(case))


def sealed(case: Case, name: str, handing_over: bool = False) -> Case:
    """As it is to be saved by `name`: the save is logged, and the history chained up to it."""
    done = chained(case.history)
    new = [e if e.name or e.event == "altered" else replace(e, name=name) for e in case.history[done:]]
    entry, before = (
        vouching(case, "hand-over" if handing_over else "save", name),
        last(case, "save", "hand-over"),
    )
    if handing_over or not before or before.fingerprint != entry.fingerprint:
        new.append(entry)
    return replace(case, history=linked((*case.history[:done], *new)))


def with_alteration_noted(case: Case) -> Case:
    """Of a saved case just read. If it is not as InkSplit wrote it, the history says so from now on."""
    saved, faults = last(case, "save", "hand-over"), []
    if saved and saved.fingerprint != fingerprint(case):
        faults.append(f"its work is not as it was saved {saved.signature}")
    if not saved or chained(case.history) < len(case.history):
        faults.append("its history does not end as a saved one does")
    if broken := first_break(case.history):  # which stays so, and is noted only once
        words = f"its history breaks at or just before entry {broken}"
        faults += [words] * all(entry.words != words for entry in case.history)
    return edits.with_entries(case, *(Entry(now(), "altered", words) for words in faults))


def reviewer(name: str) -> str:
    if not name.strip():
        raise Refusal("A review must say who made it; give your name.")
    return " ".join(name.split())


def comment(name: str, words: str, analysis: Id | None = None, title: str = "") -> Entry:
    """On one analysis, or else on the case."""
    if not words.strip():
        raise Refusal("The comment is empty; write something in it.")
    return Entry(now(), "comment", words.strip(), name=reviewer(name), analysis=analysis, subject=title)


def with_reviewers_copy(case: Case, analysis: Analysis, title: str, name: str) -> Case:
    """The copy is the last analysis. It has inks of its own, and may be edited in a read-only case."""
    name, case = reviewer(name), edits.with_copy(case, analysis)
    title = edits.unused(f"{name}'s copy of {title}", (each.name for each in case.analyses))
    case = edits.with_changes(case, case.analyses[-1], name=title, opinion="")
    return edits.with_entries(
        case, Entry(now(), "copy", name=name, analysis=case.analyses[-1].id, subject=title)
    )


@dataclass(frozen=True)
class Review:
    state: Literal["none", "awaited", "signed", "void"]
    words: str  # one sentence
    sign_offs: tuple[Entry, ...]  # those that stand: nothing has been changed, or found altered, since
    comments: tuple[Entry, ...]
    changed: bool = False  # since it was signed off or, failing that, handed over


def review_of(case: Case) -> Review:
    comments = tuple(entry for entry in case.history if entry.event == "comment")
    signed, sent = [entry for entry in case.history if entry.event == "sign-off"], last(case, "hand-over")
    current = fingerprint(case) if signed or sent else None
    trusted = takewhile(lambda entry: entry.event != "altered", reversed(case.history))
    if standing := tuple(e for e in trusted if e.event == "sign-off" and e.fingerprint == current)[::-1]:
        words = f"Signed off {' and '.join(entry.signature for entry in standing)}, and unchanged since."
        return Review("signed", words, standing, comments)
    if signed:
        words = f"The sign-off {signed[-1].signature} is VOID: the case has been changed since."
        return Review("void", words, (), comments, changed=True)
    if sent:
        since = "unchanged" if sent.fingerprint == current else "CHANGED"
        words = f"Handed over {sent.signature}, and {since} since; nobody has signed it off."
        return Review("awaited", words, (), comments, sent.fingerprint != current)
    return Review("none", "Nobody has signed this case off.", (), comments)
