"""What a report says, from its letterhead to its signatures."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import datetime

from inksplit import __version__
from inksplit.case.case import Case
from inksplit.case.history import EVENTS
from inksplit.case.review import (
    NOT_PROVEN,
    Review,
    fingerprint,
    grouped,
    history_words,
    is_reviewers_copy,
    last,
    review_of,
)
from inksplit.case.work import Work
from inksplit.engine.kind import title_of
from inksplit.report.analysis import Chapter
from inksplit.report.annex import annex
from inksplit.report.blocks import Block, Letterhead, Signature, Table, Text
from inksplit.report.choices import Choices
from inksplit.report.items import items, page_name
from inksplit.report.references import references
from inksplit.report.section import Method

TITLE = "Report on an examination of ink colour"
FINDINGS = 3  # the number of their section
LIMITS = [
    "The work compares colours as the captures recorded them. It does not identify an ink or a pen, date "
    "an entry, or show who wrote it or in what order. Different inks can have colours that a scanner cannot "
    "tell apart, and one ink's colour changes with pressure, paper and age.",
    "Results depend on the areas that the examiner painted, that is, pointed out to the program as samples. "
    "Writing under an opaque ink cannot be recovered, so a blank area does not show that nothing was "
    "written. Colour fringes and lossy compression can leave traces that are not writing.",
    "An enhanced picture is an aid to examining the original, and should be read beside it. Pictures here "
    "are 8-bit sRGB, stored without lossy compression. A screen or printer changes colours and sizes, so "
    "lengths should be read from the scale bars.",
]
UNSAVED = "None: the case was not saved as it stands here, so no case file can be matched to this report."
Omitted = Sequence[tuple[Work, str]]  # each with the reason


def _typed(text: str) -> Text:
    return Text(text.strip() or "None recorded.")


def _where(case: Case, work: Work) -> str:
    return "; ".join(page_name(case, page.id) for page in work.pages)


def _findings(case: Case, chapters: Mapping[str, Chapter], omitted: Omitted) -> Iterator[Block]:
    if len(chapters) > 1:
        rows = [(n, title_of(c.work), _where(case, c.work), c.outcome) for n, c in chapters.items()]
        yield Table(rows, (0.45, 1.7, 1.7, 3), ("", "Analysis", "Of", "Outcome"))
    for reason in dict.fromkeys(reason for _, reason in omitted):
        named = (f"“{title_of(work)}”, of {_where(case, work)}" for work, why in omitted if why == reason)
        yield Text(f"Also in the case, but {reason}: {'; '.join(named)}.", "small")
    for number, each in chapters.items():
        yield Text(f"{number}  {_where(case, each.work)}: {title_of(each.work)}", "heading")
        yield from each.findings


def _merged(used: Iterable[Method]) -> list[Method]:
    """Each method once, with the error rates of every way in which the case uses it."""
    merged: dict[str, Method] = {}
    for method in used:
        known = merged.get(method.title, method)
        more = [block for block in method.errors if block not in known.errors]
        merged[method.title] = replace(known, errors=[*known.errors, *more])
    return list(merged.values())


def _methods(methods: list[Method], chapters: Mapping[str, Chapter]) -> list[Block]:
    blocks: list[Block] = []
    for method in methods:
        users = [n for n, each in chapters.items() if method.title in [m.title for m in each.methods]]
        heading = method.title + f" (in {', '.join(users)})" * (len(chapters) > 1)
        blocks += [Text(heading, "heading"), Text(f"{method.plain} {method.publication}")]
        blocks += method.errors or [Text("No error rate has been measured for it.")]
    return blocks + references(blocks)


def _checks(chapters: Mapping[str, Chapter]) -> Iterator[Block]:
    said = (
        f"The work was done with InkSplit {__version__}, which never writes to evidence. For this report it "
        "checked each file against its SHA-256, a number that changes if anything in the file does."
    )
    if same := [number for number, each in chapters.items() if not each.remark]:
        which = "Each result" if len(same) == len(chapters) else f"The result of {', '.join(same)}"
        said += f" {which} was computed again, and found identical to the one recorded in the case."
    if others := [number for number in chapters if number not in same]:
        said += f" No record confirms {', '.join(others)} exactly; the reason stands with the finding."
    yield Text(said, "small")


def _comments(case: Case, review: Review) -> Iterator[Block]:
    for entry in (*review.comments, *(each for each in review.sign_offs if each.words)):
        about = f", about “{entry.subject}”" * bool(entry.subject)
        yield from (
            Text(f"{EVENTS[entry.event]} {entry.signature}{about}", "minor"),
            Text(entry.words, "small"),
        )
    if copies := [each.name for each in case.analyses if is_reviewers_copy(case, each)]:
        yield Text(
            f"The case also holds reviewers' own trials, not reported here: {'; '.join(copies)}.", "small"
        )


def contents(
    case: Case, reported: Sequence[Chapter], omitted: Omitted, choices: Choices, saved: bool
) -> list[Block]:
    header, laboratory = case.header, choices.stationery.laboratory
    chapters = {f"{FINDINGS}.{index}": each for index, each in enumerate(reported, 1)}
    methods = _merged(method for each in reported for method in each.methods)
    facts: dict[int, list[str]] = {}
    for each in reported:
        facts |= {page: list(dict.fromkeys(facts.get(page, []) + own)) for page, own in each.facts.items()}
    named = {"Case": header.case_id, "Examiner": header.examiner}
    named["Date of report"] = f"{datetime.now().astimezone():%Y-%m-%d %H:%M (UTC%z)}"
    review = review_of(case)
    named["Case's fingerprint"] = grouped(fingerprint(case)) if saved else UNSAVED
    rows: list[tuple[str, str | Text]] = [
        (name, value.strip() or "not recorded") for name, value in named.items()
    ]
    rows.append(("Review", Text(review.words, "label" if review.changed else "small")))
    if altered := last(case, "altered"):
        rows.append(
            ("Warning", Text(f"The case file was found {altered.words}, on {altered.when}.", "label"))
        )
    vouching = [
        Text(f"The fingerprint on page 1 is of the whole case. {history_words(case)} {NOT_PROVEN}", "small")
    ]
    reviewers = " and ".join(dict.fromkeys(entry.name for entry in review.sign_offs))
    sections: dict[str, list[Block]] = {
        "Instructions": [_typed(header.instructions)],
        "Items examined": list(items(case, facts)),
        "Findings": list(_findings(case, chapters, omitted)),
        "The examiner's opinion": [_typed(header.opinion)],
        "The examiner's notes": [Text(header.notes)] if header.notes.strip() else [],
        "Methods": _methods(methods, chapters),
        "Limits and checks": [
            *(Text(limit, "small") for limit in LIMITS),
            *_checks(chapters),
            *vouching * saved,
        ],
        "Reviewers' comments": list(_comments(case, review)),
        "Signatures": [Signature("Examiner", header.examiner), Signature("Reviewer", reviewers)],
    }
    blocks: list[Block] = [
        Letterhead(laboratory),
        Text(TITLE, "title"),
        Table(rows, (1, 3)),
    ]
    for number, heading in enumerate(filter(sections.get, sections), 1):
        blocks += [Text(f"{number}  {heading}", "section"), *sections[heading]]
    return blocks + (annex(case, chapters, methods) if choices.annex else [])
