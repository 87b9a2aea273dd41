"""What has been done with a case. Entries are only ever added, and Undo leaves them."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Literal

from inksplit.case.evidence import Digest, Id
from inksplit.case.work import Work
from inksplit.storage import sha256


@dataclass(frozen=True)
class Entry:
    date: str  # ISO 8601 with its offset
    event: Literal["export", "superseded"]
    words: str  # for an export, the kind of file
    path: str = ""
    sha256: Digest | None = None  # of that file
    page: Id | None = None
    work: Work | None = None  # as it stood, with its record: an exported result, or one since replaced


def now() -> str:
    return datetime.now().astimezone().isoformat(timespec="seconds")


def exported(kind: str, path: Path, page: Id | None = None, work: Work | None = None) -> Entry:
    """The entry for a file that has just been written."""
    return Entry(now(), "export", kind, str(path.resolve()), sha256(path), page, work)
