"""The .inksplit file: a ZIP archive of case.json and, where asked, the evidence."""

import os
import shutil
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import astuple, dataclass, replace
from pathlib import Path

import msgspec

from inksplit.basics import Progress, Refusal, unwatched
from inksplit.case.case import Case, Details, Evidence
from inksplit.case.evidence import locate, member, protect_evidence, read_page
from inksplit.case.export import record_of, software
from inksplit.case.result import evaluate
from inksplit.case.source import prepare
from inksplit.imaging.scan import Scan
from inksplit.storage import from_json, reading, replacing, to_json

FORMAT, VERSION = "InkSplit case", 1
SUFFIX = ".inksplit"
LARGEST = 2**28  # bytes of case.json: some ten million brush points


@dataclass(frozen=True)
class _Heading:
    format: str
    version: int


@dataclass(frozen=True)
class _File:
    format: str
    version: int
    software: dict[str, str]
    case: Case


def _rewritten(case: Case, evidence: Callable[[Evidence], Evidence], path: Callable[[str], str]) -> Case:
    items = {item.sha256: evidence(replace(item, path=path(item.path))) for item in case.evidence}
    return replace(
        case,
        pages=tuple(replace(page, evidence=items[page.evidence.sha256]) for page in case.pages),
        exports=tuple(replace(export, path=path(export.path)) for export in case.exports),
    )


def sealed(case: Case, progress: Progress = unwatched, at_hand: Scan | None = None) -> Case:
    """The case with a record for every analysis that gives a result. Unfinished ones are kept as they are."""
    pages = []
    for page in case.pages:
        scan = at_hand
        analyses = list(page.analyses)
        for index, analysis in enumerate(analyses):
            if analysis.begun and not analysis.record:
                try:
                    if not scan or (scan.sha256, scan.page) != (page.evidence.sha256, page.number):
                        scan = read_page(page, progress)
                    result = evaluate(prepare(scan, analysis, progress), analysis)
                except Refusal:
                    continue
                analyses[index] = replace(analysis, record=record_of(result, progress))
        pages.append(replace(page, analyses=tuple(analyses)))
    return replace(case, pages=tuple(pages))


def write_case(case: Case, path: Path, packed: dict[str, Path] | None = None) -> None:
    """The case exactly as given, with the `packed` files under their names."""
    with (
        replacing(path) as file,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        archive.writestr("case.json", to_json(_File(FORMAT, VERSION, software(), case)))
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

    write_case(_rewritten(case, lambda item: replace(item, packed_in=""), relative), path, packed)
    return _rewritten(case, lambda item: replace(item, packed_in=str(path) * pack), str)


def load_case(path: Path) -> Case:
    """Paths come back absolute. Evidence is not read until it is needed."""
    damaged = Refusal(f"{path.name} is damaged or is not an InkSplit case; restore it from a backup.")
    with reading(path) as file:
        try:
            with zipfile.ZipFile(file) as archive:
                if archive.getinfo("case.json").file_size > LARGEST:
                    raise Refusal(f"{path.name} holds over 256 MB of marks, which is the limit; split it.")
                text, members = archive.read("case.json"), set(archive.namelist())
            heading = from_json(text, _Heading)
            if heading.format != FORMAT:
                raise damaged
            if heading.version > VERSION:
                raise Refusal(f"{path.name} was saved by a newer InkSplit; update InkSplit to open it.")
            case = from_json(text, _File).case
        except (zipfile.BadZipFile, zlib.error, msgspec.DecodeError) as error:
            raise damaged from error
        except (
            KeyError,
            ValueError,
            OSError,
            EOFError,
            RuntimeError,
        ) as error:  # zipfile's other words for it
            raise damaged from error
    path = path.resolve()

    def found(item: Evidence) -> Evidence:
        if member(item) in members:
            return replace(item, packed_in=str(path))
        try:
            return item if Path(item.path).exists() else replace(item, path=str(locate(item, path.parent)))
        except Refusal:
            return item

    return _rewritten(case, found, lambda name: os.path.normpath(path.parent / name))


def protect_work(path: Path, details: Details, pack: bool) -> None:
    """A command may replace a case that a command made, but none that holds more than it would put back."""
    if not path.exists():
        return
    old = load_case(path)
    analyses = [each for page in old.pages for each in page.analyses if each.begun]
    by_hand = any(s.shape != "picture" for each in analyses for step in each.passes for s in step.strokes)
    written = any(then not in ("", now) for then, now in zip(astuple(old.details), astuple(details)))
    if by_hand or written or len(analyses) > 1 or (not pack and any(item.packed_in for item in old.evidence)):
        raise Refusal(f"{path.name} holds work that saving there would lose; choose another name.")


def is_case(path: Path) -> bool:
    with reading(path) as file:
        return path.suffix.lower() == SUFFIX or file.read(39)[30:] == b"case.json"
