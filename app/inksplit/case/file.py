"""The .inksplit file: a ZIP archive of case.json, its blobs and, where asked, the evidence."""

import os
import shutil
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import astuple, dataclass, replace
from functools import cache
from pathlib import Path

import msgspec

from inksplit import __version__
from inksplit.basics import Refusal
from inksplit.case import edits
from inksplit.case.case import Case
from inksplit.case.evidence import Evidence
from inksplit.case.locating import locate, member, protect_evidence
from inksplit.storage import Blob, from_json, reading, replacing, to_json

FORMAT, VERSION = "InkSplit case", 2
SUFFIX = ".inksplit"
LARGEST = 2**28  # bytes of case.json, which is some ten million brush points; and of all the blobs


@dataclass(frozen=True)
class _Heading:
    format: str
    version: int


@dataclass(frozen=True)
class _File:
    format: str
    version: int
    release: str
    case: Case


def _with_paths(case: Case, change: Callable[[str], str]) -> Case:
    history = (replace(entry, path=entry.path and change(entry.path)) for entry in case.history)
    case = replace(case, history=tuple(history))
    return edits.with_files(case, lambda file: replace(file, path=change(file.path)))


def write_case(case: Case, path: Path, packed: dict[str, Path] | None = None) -> None:
    """The case exactly as given, with the `packed` files under their names."""
    blobs: set[Blob] = set()
    with (
        replacing(path) as file,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        archive.writestr("case.json", to_json(_File(FORMAT, VERSION, __version__, case), blobs))
        for blob in sorted(blobs, key=lambda blob: blob.digest):
            archive.writestr(f"blobs/{blob.digest}", blob.data)
        for name, source in (packed or {}).items():
            with (
                reading(source) as evidence,
                archive.open(zipfile.ZipInfo(name), "w", force_zip64=True) as copy,
            ):
                shutil.copyfileobj(evidence, copy, 2**22)


def save_case(case: Case, path: Path, pack: bool = False) -> Case:
    """A packed case stays so, with any evidence added since. Gives the case as saved."""
    protect_evidence(path, case.evidence)
    path = path.resolve()
    pack = pack or any(item.packed_in for item in case.evidence)
    packed = {member(item): locate(item) for item in case.evidence if pack}

    def relative(name: str) -> str:
        same_drive = Path(name).drive == path.drive
        return Path(os.path.relpath(name, path.parent) if same_drive else name).as_posix()

    def packed_in(name: str) -> Case:
        return edits.with_files(case, lambda file: replace(file, packed_in=name))

    write_case(_with_paths(packed_in(""), relative), path, packed)
    return packed_in(str(path) * pack)


def _decoded(archive: zipfile.ZipFile, name: str) -> Case:
    """Raises one of zipfile's or msgspec's errors, KeyError or ValueError if the file is damaged."""
    blobs = sum(each.file_size for each in archive.infolist() if each.filename.startswith("blobs/"))
    if max(archive.getinfo("case.json").file_size, blobs) > LARGEST:
        raise Refusal(f"{name} holds over {LARGEST >> 20} MB of marks, which is the limit; split it.")
    text = archive.read("case.json")
    heading = from_json(text, _Heading)
    if heading.format != FORMAT:
        raise ValueError("not a case")
    if heading.version > VERSION:
        raise Refusal(f"{name} was saved by a newer InkSplit; update InkSplit to open it.")
    if heading.version == 1:
        from inksplit.case.migration import OldFile, migrated

        return migrated(from_json(text, OldFile).case)

    @cache
    def blob(digest: str) -> Blob:
        if (found := Blob(archive.read(f"blobs/{digest}"))).digest != digest:
            raise ValueError("a blob has changed")
        return found

    return from_json(text, _File, blob).case


def load_case(path: Path) -> Case:
    """Of any released version; the file is only read. Paths come back absolute, and evidence unread."""
    zip_faults = zipfile.BadZipFile, zlib.error, OSError, EOFError, RuntimeError
    with reading(path) as file:
        try:
            with zipfile.ZipFile(file) as archive:
                case, members = _decoded(archive, path.name), set(archive.namelist())
            case.check()
        except (*zip_faults, msgspec.DecodeError, KeyError, OverflowError, TypeError, ValueError) as error:
            damaged = f"{path.name} is damaged or is not an InkSplit case; restore it from a backup."
            raise Refusal(damaged) from error
    path = path.resolve()

    def found(item: Evidence) -> Evidence:
        if member(item) in members:
            return replace(item, packed_in=str(path))
        try:
            return item if Path(item.path).exists() else replace(item, path=str(locate(item, path.parent)))
        except Refusal:
            return item

    return edits.with_files(_with_paths(case, lambda name: os.path.normpath(path.parent / name)), found)


def protect_work(path: Path, new: Case, pack: bool) -> None:
    """A command may replace a case that a command made, but none that holds more than it would put back."""
    if not path.exists():
        return
    old = load_case(path)

    def words(case: Case) -> list[str]:
        first = case.items[0]
        return [*astuple(case.header), first.number, first.description, first.transcription]

    by_hand = any(s.shape != "picture" for ink in old.inks for paint in ink.paint for s in paint.strokes)
    written = any(then not in ("", now) for then, now in zip(words(old), words(new)))
    kept = {file.sha256 for file in new.evidence if pack}
    unpacked = any(file.packed_in and file.sha256 not in kept for file in old.evidence)
    if by_hand or written or unpacked or len(old.analyses) > 1:
        raise Refusal(f"{path.name} holds work that saving there would lose; choose another name.")


def is_case(path: Path) -> bool:
    with reading(path) as file:
        return path.suffix.lower() == SUFFIX or file.read(39)[30:] == b"case.json"
