"""What has been done with a case, in a chain of hashes. Entries are only ever added, and Undo leaves them."""

from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path
from typing import Literal

from inksplit.case.evidence import Digest, Evidence, Id
from inksplit.case.work import Work
from inksplit.storage import digest_of, sha256

Event = Literal[
    "save",
    "result",
    "superseded",
    "export",
    "print",
    "altered",
    "sent",
    "hand-over",
    "comment",
    "copy",
    "sign-off",
    "reopened",
]
EVENTS: dict[Event, str] = {
    "save": "Saved",
    "result": "Result recorded",
    "superseded": "Result replaced",
    "export": "Exported",
    "print": "Printed or copied",
    "altered": "Found altered outside InkSplit",
    "sent": "Copy handed over",
    "hand-over": "Handed over",
    "comment": "Comment",
    "copy": "Reviewer's copy made",
    "sign-off": "Signed off",
    "reopened": "Reopened for editing",
}


@dataclass(frozen=True)
class Entry:
    date: str  # ISO 8601 with its offset
    event: Event
    words: str = ""  # the kind of file exported, a result's finding, or what a reviewer wrote
    path: str = ""
    sha256: Digest | None = None  # of that file, or of a result's pixels
    page: Id | None = None
    work: Work | None = None  # as it stood, with its record: an exported result, or one since replaced
    name: str = ""  # who did it, as they typed it
    analysis: Id | None = None
    subject: str = ""  # that analysis's title at the time
    fingerprint: Digest | None = None  # the case's, where the entry vouches for it
    link: Digest | None = field(default=None, compare=False)  # given when the case is next saved

    @property
    def file(self) -> str:
        return self.path.replace("\\", "/").rpartition("/")[2]

    @property
    def when(self) -> str:
        return self.date[:16].replace("T", " ")

    @property
    def signature(self) -> str:
        """Who and when, to follow a verb."""
        return f"by {self.name} " * bool(self.name) + f"on {self.when}"

    @property
    def details(self) -> str:
        if self.event == "export":
            return f"{self.file} ({self.words})"
        words = "" if self.event == "superseded" else self.words
        return ": ".join(filter(None, [self.subject or (self.work.page.title if self.work else ""), words]))


def now() -> str:
    return datetime.now().astimezone().isoformat(timespec="seconds")


def exported(kind: str, path: Path, page: Id | None = None, work: Work | None = None) -> Entry:
    """The entry for a file that has just been written."""
    return Entry(now(), "export", kind, str(path.resolve()), sha256(path), page, work)


def placeless(file: Evidence) -> Evidence:
    """Without where it lies, which no hash covers, so that a case can be moved and packed."""
    return replace(file, path="", packed_in="")


def _link(entry: Entry, before: Digest | None) -> Digest:
    work = entry.work and replace(entry.work, pages=tuple(p.with_files(placeless) for p in entry.work.pages))
    return digest_of([before, replace(entry, path=entry.file, work=work, link=None)])


def chained(history: tuple[Entry, ...]) -> int:
    """How many entries there are up to the last that has a link."""
    return max((count for count, entry in enumerate(history, 1) if entry.link), default=0)


def linked(history: tuple[Entry, ...]) -> tuple[Entry, ...]:
    """With the new entries joined on. The others stay as they are, so saving never mends a broken chain."""
    entries = list(history[: chained(history)])
    for entry in history[len(entries) :]:
        entries.append(replace(entry, link=_link(entry, entries[-1].link if entries else None)))
    return tuple(entries)


def first_break(history: tuple[Entry, ...]) -> int | None:
    """The number, from 1, of the first entry that was changed, or that follows one taken out."""
    before = None
    for number, entry in enumerate(history[: chained(history)], 1):
        if entry.link != _link(entry, before):
            return number
        before = entry.link
    return None
