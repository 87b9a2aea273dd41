"""The .inksplit file: a ZIP archive of case.json, its blobs and, where asked, the evidence."""

import os
import shutil
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import astuple, dataclass, replace
from functools import cache, partial
from pathlib import Path

import msgspec

from inksplit import __version__
from inksplit.basics import Refusal
from inksplit.case import edits, review
from inksplit.case.case import Case
from inksplit.case.enlarging import at_todays_size
from inksplit.case.evidence import Evidence
from inksplit.case.locating import locate, member, open_archive, protect_evidence, remove_abandoned_copies
from inksplit.storage import Blob, exists, from_json, reading, replacing, to_json

FORMAT, VERSION = "InkSplit case", 2
SUFFIX = ".inksplit"
LARGEST = 2**28  # bytes of case.json; and of all the blobs
# Parsed, each of these takes a hundred times its length, so they are counted first. Every stroke is an
# object and every brush point a list: five million points are ten hours of unbroken painting.
MOST_SIGNS = {b"{": 500_000, b"[": 5_000_000, b",": 12_000_000}
MOST_PAGES, MOST_ANALYSES, MOST_INKS, MOST_ENTRIES = 20_000, 2_000, 8_000, 50_000
ELSEWHERE = "elsewhere"  # stands for any other folder than its own, in a packed case
DAMAGE = (zipfile.BadZipFile, zlib.error, msgspec.DecodeError, OSError, EOFError, RuntimeError)
NONSENSE = (LookupError, OverflowError, TypeError, ValueError)


@dataclass(frozen=True)
class _Heading:
    format: str
    version: int
    autosave: bool = False  # so its work need not be what was last saved


@dataclass(frozen=True)
class _File:
    format: str
    version: int
    release: str
    case: Case
    autosave: bool = False


def _too_much(name: str) -> Refusal:
    return Refusal(f"{name} holds more marks, analyses or history than a case may; split it into several.")


def _check_text(name: str, pieces: Iterable[bytes], other_bytes: int) -> None:
    length, signs = 0, Counter[bytes]()
    for piece in pieces:
        length += len(piece)
        signs.update({sign: piece.count(sign) for sign in MOST_SIGNS})
        if max(length, other_bytes) > LARGEST or any(signs[sign] > most for sign, most in MOST_SIGNS.items()):
            raise _too_much(name)


def _check_counts(name: str, case: Case) -> None:
    parts = case.pages, case.analyses, case.inks, case.history
    if any(
        len(part) > most for part, most in zip(parts, (MOST_PAGES, MOST_ANALYSES, MOST_INKS, MOST_ENTRIES))
    ):
        raise _too_much(name)


def _with_paths(case: Case, change: Callable[[str], str]) -> Case:
    history = (replace(entry, path=entry.path and change(entry.path)) for entry in case.history)
    case = replace(case, history=tuple(history))
    return edits.with_files(case, lambda file: replace(file, path=change(file.path)))


def _write(case: Case, path: Path, packed: dict[str, Path], autosave: bool) -> None:
    blobs: set[Blob] = set()
    text = to_json(_File(FORMAT, VERSION, __version__, case, autosave), blobs)
    _check_text(path.name, [text], sum(len(blob.data) for blob in blobs))  # never write what would not open
    _check_counts(path.name, case)
    with (
        replacing(path) as file,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        archive.writestr("case.json", text)
        for blob in sorted(blobs, key=lambda blob: blob.digest):
            archive.writestr(f"blobs/{blob.digest}", blob.data)
        for name, source in packed.items():
            with (
                reading(source) as evidence,
                archive.open(zipfile.ZipInfo(name), "w", force_zip64=True) as copy,
            ):
                shutil.copyfileobj(evidence, copy, 2**22)


def autosave_case(case: Case, path: Path) -> None:
    """The case exactly as given, for recovery on this computer."""
    _write(case, path, {}, autosave=True)


def save_case(case: Case, path: Path, pack: bool = False, name: str | None = None) -> Case:
    """Gives the case as saved, with the save in its history under `name`, or else its keeper's.

    `pack` makes a hand-over, which holds the evidence and opens read-only. A packed case stays packed, with
    any evidence added since, and names no folder.
    """
    protect_evidence(path, case.evidence)
    path = path.resolve()
    case = review.sealed(case, review.keeper(case) if name is None else name, handing_over=pack)
    pack = pack or any(item.packed_in for item in case.evidence)
    packed = {member(item): locate(item) for item in case.evidence if pack}

    def relative(name: str) -> str:
        file = Path(name)
        if pack:
            return file.name if file.parent == path.parent else f"{ELSEWHERE}/{file.name}"
        return Path(os.path.relpath(file, path.parent) if file.drive == path.drive else file).as_posix()

    def packed_in(name: str) -> Case:
        return edits.with_files(case, lambda file: replace(file, packed_in=name))

    _write(_with_paths(packed_in(""), relative), path, packed, autosave=False)
    return packed_in(str(path) * pack)


def _decoded(archive: zipfile.ZipFile, name: str) -> Case:
    """Raises one of DAMAGE or NONSENSE if the file is damaged."""
    members = archive.infolist()
    blobs = sum(each.file_size for each in members if each.filename.startswith("blobs/"))
    with archive.open("case.json") as stream:
        _check_text(name, iter(partial(stream.read, 2**20), b""), blobs)

    def whole(member: str) -> bytes:
        with archive.open(member) as stream:  # by its stated length, so that a false one fills no memory
            return stream.read(archive.getinfo(member).file_size + 1)

    heading = from_json(text := whole("case.json"), _Heading)
    if heading.format != FORMAT or heading.version < 1:
        raise ValueError("not a case")
    if heading.version > VERSION:
        raise Refusal(f"{name} was saved by a newer InkSplit; update InkSplit to open it.")
    if heading.version == 1:
        from inksplit.case.migration import OldFile, migrated

        old = from_json(text, OldFile).case
        if len(old.pages) > MOST_PAGES or old.passes > MOST_ANALYSES:
            raise _too_much(name)
        return migrated(old)

    @cache
    def blob(digest: str) -> Blob:
        if (found := Blob(whole(f"blobs/{digest}"))).digest != digest:
            raise ValueError("a blob has changed")
        return found

    _check_counts(name, case := from_json(text, _File, blob).case)
    case.check()
    return case if heading.autosave else review.with_alteration_noted(case)


def load_case(path: Path) -> Case:
    """Of any released version; the file is only read. Paths come back absolute."""
    remove_abandoned_copies()
    with reading(path) as file:
        try:
            with open_archive(file) as archive:
                case, members = _decoded(archive, path.name), set(archive.namelist())
            if "\0" in "".join(
                [file.path for file in case.evidence] + [entry.path for entry in case.history]
            ):
                raise ValueError("no file has such a name")
        except (*DAMAGE, *NONSENSE) as error:
            damaged = f"{path.name} is damaged or is not an InkSplit case; restore it from a backup."
            raise Refusal(damaged) from error
        except MemoryError:
            raise Refusal(f"{path.name} needs more memory than is free; close other programs.") from None
    path = path.resolve()

    def found(item: Evidence) -> Evidence:
        if member(item) in members:
            return replace(item, packed_in=str(path))
        try:
            return item if exists(item.path) else replace(item, path=str(locate(item, path.parent)))
        except Refusal:
            return item

    case = _with_paths(case, lambda name: os.path.normpath(path.parent / name))
    return at_todays_size(edits.with_files(case, found))


def protect_packed(path: Path, new: Case, pack: bool) -> None:
    """Refuse to replace a case that may hold the only copy of evidence which `new` would not put back."""
    kept = {file.sha256 for file in new.evidence if pack or file.packed_in}
    with suppress(*DAMAGE), zipfile.ZipFile(path) as archive:
        if any(
            name.startswith("evidence/") and name.split("/")[1] not in kept for name in archive.namelist()
        ):
            raise Refusal(f"{path.name} holds evidence that saving there would lose; choose another name.")


def protect_work(path: Path, new: Case, pack: bool) -> None:
    """A command may replace a case that a command made, but none that holds more than it would put back."""
    if not exists(path):
        return
    protect_packed(path, new, pack)
    old = load_case(path)

    def words(case: Case) -> list[str]:
        first = case.items[0]
        return [*astuple(case.header), first.number, first.description, first.transcription]

    by_hand = any(s.shape != "picture" for ink in old.inks for paint in ink.paint for s in paint.strokes)
    written = any(then not in ("", now) for then, now in zip(words(old), words(new)))
    more = len(old.analyses) > 1 or len(old.items) > len(new.items) or old.exhibits
    noted = any(page.annotations or page.device or page.orientation.words for page in old.pages.values())
    named = any(each.opinion or each.name not in ("", "Analysis 1") for each in old.analyses)
    if by_hand or written or more or noted or named or review.last(old, "comment", "sign-off"):
        raise Refusal(f"{path.name} holds work that saving there would lose; choose another name.")


def is_case(path: Path) -> bool:
    with reading(path) as file:
        return path.suffix.lower() == SUFFIX or file.read(39)[30:] == b"case.json"
