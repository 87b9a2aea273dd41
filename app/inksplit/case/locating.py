"""Finding a case's evidence again. Only a file with the recorded hash is ever accepted."""

import atexit
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path, PureWindowsPath
from typing import BinaryIO

from inksplit.basics import Progress, Refusal, unwatched
from inksplit.case.case import Case
from inksplit.case.evidence import Evidence
from inksplit.case.page import Page
from inksplit.imaging.read import read_scan
from inksplit.imaging.scan import Scan
from inksplit.storage import exists, holding, is_file, protect, remove_abandoned, replacing, sha256

COPIES, IN_USE = "inksplit-evidence-", "in-use"  # a temporary folder's prefix, and the file that holds it


class Lost(Refusal):
    """The evidence is not to be had, which says nothing about the work done on it."""


def member(evidence: Evidence) -> str:
    """Its name inside a case file."""
    return f"evidence/{evidence.sha256}/{PureWindowsPath(evidence.name).name}"


def open_archive(case: str | BinaryIO) -> zipfile.ZipFile:
    """InkSplit writes no other compressions, which could not be read a piece at a time either."""
    archive = zipfile.ZipFile(case)
    if any(
        each.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for each in archive.infolist()
    ):
        archive.close()
        raise zipfile.BadZipFile
    return archive


def remove_abandoned_copies() -> None:
    """Evidence that was unpacked by a program which was then killed."""
    for folder in Path(tempfile.gettempdir()).glob(f"{COPIES}*"):
        if remove_abandoned(folder / IN_USE):
            shutil.rmtree(folder, ignore_errors=True)


@cache
def _unpacked() -> Path:
    """Private to this user, and removed when the program ends."""
    folder, afterwards = Path(tempfile.mkdtemp(prefix=COPIES)), ExitStack()
    afterwards.callback(shutil.rmtree, folder, ignore_errors=True)
    afterwards.enter_context(holding(folder / IN_USE))
    atexit.register(afterwards.close)
    return folder


def _unpack(evidence: Evidence) -> Iterator[Path]:
    try:
        copy = _unpacked() / member(evidence)
        if not exists(copy):
            copy.parent.mkdir(parents=True, exist_ok=True)
            with open_archive(evidence.packed_in) as archive:
                if archive.getinfo(member(evidence)).file_size != evidence.length:
                    return
                with archive.open(member(evidence)) as packed, replacing(copy) as file:
                    shutil.copyfileobj(packed, file)
    except (OSError, EOFError, KeyError, RuntimeError, ValueError, zipfile.BadZipFile, zlib.error):
        return
    yield copy


def _candidates(evidence: Evidence, near: Path | None) -> Iterator[Path]:
    if evidence.packed_in:
        yield from _unpack(evidence)
    yield Path(evidence.path)
    for folder in filter(None, [Path(evidence.path).parent, near]):
        with suppress(OSError):
            yield from sorted(folder.iterdir())


def _length(path: Path) -> int | None:
    with suppress(OSError):
        return path.stat().st_size if is_file(path) else None
    return None


def _lookalikes(evidence: Evidence, near: Path | None) -> Iterator[Path]:
    return (path for path in _candidates(evidence, near) if _length(path) == evidence.length)


def is_at_hand(evidence: Evidence) -> bool:
    """Whether there is any file of the right length to try."""
    return any(_lookalikes(evidence, None))


def lost(evidence: Evidence) -> Lost:
    name = evidence.name
    try:
        Path(evidence.path).open("rb").close() if is_file(evidence.path) else Path(evidence.path).stat()
    except PermissionError as error:
        return Lost(f"{name} could not be opened ({error.strerror}); check its permissions and its folder's.")
    except OSError:
        pass
    if is_file(evidence.path):
        return Lost(f"{name} has changed: its SHA-256 is not the one in the case; restore the original file.")
    if evidence.packed_in:
        return Lost(f"The packed copy of {name} is damaged; ask for the case file again.")
    return Lost(f"{name} is missing; put it back, or in the case file's folder under any name.")


def locate(evidence: Evidence, near: Path | None = None) -> Path:
    """The packed copy, the recorded path, or a file of any name beside that or in the folder `near`."""
    for path in _lookalikes(evidence, near):
        with suppress(Refusal):  # one that cannot be read does not hide the next
            if sha256(path) == evidence.sha256:
                return path
    raise lost(evidence)


def protect_evidence(target: Path, evidence: Sequence[Evidence]) -> None:
    """Refuse to write over evidence, even where it has been renamed or is a copy."""
    protect(target, [Path(item.path) for item in evidence])
    length = _length(target)
    if (digests := {item.sha256 for item in evidence if item.length == length}) and sha256(target) in digests:
        protect(target, [target])


def protect_case(target: Path, case: Case) -> None:
    """Refuse to write over the evidence, or over a result that the history vouches for, wherever it lies."""
    protect(target, case.inputs)
    protect_evidence(target, case.evidence)
    results = {entry.sha256 for entry in case.exports if entry.work}
    if results and is_file(target) and sha256(target) in results:
        raise Refusal(f"Writing there would overwrite the logged result {target.name}; choose another name.")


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
