"""Finding a case's evidence again. Only a file with the recorded hash is ever accepted."""

import shutil
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory

from inksplit.basics import Progress, Refusal, unwatched
from inksplit.case.case import Case
from inksplit.case.evidence import Evidence
from inksplit.case.page import Page
from inksplit.imaging.read import read_scan
from inksplit.imaging.scan import Scan
from inksplit.storage import protect, replacing, sha256


def member(evidence: Evidence) -> str:
    """Its name inside a case file."""
    return f"evidence/{evidence.sha256}/{PureWindowsPath(evidence.name).name}"


@cache
def _unpacked() -> TemporaryDirectory[str]:
    """Private to this user, and removed when the program ends."""
    return TemporaryDirectory(prefix="inksplit-", ignore_cleanup_errors=True)


def _unpack(evidence: Evidence) -> Iterator[Path]:
    import zipfile
    import zlib

    copy = Path(_unpacked().name) / member(evidence)
    if not copy.exists():
        copy.parent.mkdir(parents=True, exist_ok=True)
        try:
            with zipfile.ZipFile(evidence.packed_in) as archive:
                if archive.getinfo(member(evidence)).file_size != evidence.length:
                    return
                with archive.open(member(evidence)) as packed, replacing(copy) as file:
                    shutil.copyfileobj(packed, file)
        except (OSError, KeyError, zipfile.BadZipFile, zlib.error):
            return
    yield copy


def _candidates(evidence: Evidence, near: Path | None) -> Iterator[Path]:
    def neighbours(folder: Path) -> list[Path]:
        return sorted(folder.glob("*"))

    if evidence.packed_in:
        yield from _unpack(evidence)
    yield Path(evidence.path)
    yield from neighbours(Path(evidence.path).parent)
    yield from neighbours(near) if near else ()


def _lookalikes(evidence: Evidence, near: Path | None) -> Iterator[Path]:
    return (p for p in _candidates(evidence, near) if p.is_file() and p.stat().st_size == evidence.length)


def is_at_hand(evidence: Evidence) -> bool:
    """Whether there is any file of the right length to try."""
    return any(_lookalikes(evidence, None))


def lost(evidence: Evidence) -> Refusal:
    if Path(evidence.path).is_file():
        return Refusal(
            f"{evidence.name} has changed: its SHA-256 is not the one in the case; restore the original file."
        )
    if evidence.packed_in:
        return Refusal(f"The packed copy of {evidence.name} is damaged; ask for the case file again.")
    return Refusal(f"{evidence.name} is missing; put it back, or in the case file's folder under any name.")


def locate(evidence: Evidence, near: Path | None = None) -> Path:
    """The packed copy, the recorded path, or a file of any name beside that or in the folder `near`."""
    for path in _lookalikes(evidence, near):
        if sha256(path) == evidence.sha256:
            return path
    raise lost(evidence)


def protect_evidence(target: Path, evidence: Sequence[Evidence]) -> None:
    """Refuse to write over evidence, even where it has been renamed or is a copy."""
    protect(target, [Path(item.path) for item in evidence])
    digests = {item.sha256 for item in evidence if target.is_file() and target.stat().st_size == item.length}
    if digests and sha256(target) in digests:
        protect(target, [target])


def protect_case(target: Path, case: Case) -> None:
    """Refuse to write over the evidence, or over a result that the history vouches for."""
    protect(target, [*case.inputs, *(Path(entry.path) for entry in case.exports if entry.work)])
    protect_evidence(target, case.evidence)


def read_page(page: Page, progress: Progress = unwatched, grey: bool = False) -> Scan:
    """The page's pixels, checked against the hash as they are read."""
    first = next(_lookalikes(page.evidence, None), None)
    if first and first.name == page.evidence.name:  # nearly always right, and then hashed only once
        try:
            scan = read_scan(first, page.number, progress, grey=grey)
            if scan.sha256 == page.evidence.sha256:
                return scan
        except Refusal:
            pass
    scan = read_scan(locate(page.evidence), page.number, progress, grey=grey)
    if scan.sha256 != page.evidence.sha256:
        raise lost(page.evidence)
    return scan
