"""Opening evidence and masks. docs/formats.md has the policies."""

import errno
import hashlib
import os
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import closing, contextmanager
from dataclasses import replace
from operator import attrgetter
from pathlib import Path
from threading import Event
from types import ModuleType

import cv2
import numpy as np

from inksplit.basics import CONTROL, Cancelled, Plane, Progress, Refusal, unwatched
from inksplit.imaging import icc as profiles
from inksplit.imaging.formats.page import DAMAGED, UNKNOWN, Page, Unusable, in_background
from inksplit.imaging.formats.quality import has_colour, weaknesses
from inksplit.imaging.scan import Scan
from inksplit.storage import reading

QUICK_TO_HASH = 2**24  # bytes
STATED_PPI = (10, 100_000)  # from a photograph of a wall to a microscope's picture

COLOURLESS = "has no colour to separate, only greys or black and white; scan the document in colour."
GREY = "The picture has no colour, only greys, so by itself it can tell inks apart only by darkness."

RAW_SIGNATURES = (b"IIRO", b"IIRS", b"MMOR", b"IIU\0", b"FUJIFILM", b"\0MRM", b"II\x1a\0\0\0HEAPCCDR")
HEIC_BRANDS = (b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx")


def read_scan(
    path: Path, page: int = 1, progress: Progress = unwatched, ppi: float | None = None, grey: bool = False
) -> Scan:
    """One page of a file, counted from 1, whatever the file is called. Raises Refusal if it is unusable.

    `ppi` states a resolution that the file lacks or has wrong. With `grey`, a page without colour opens as
    one band instead of being refused.
    """
    check_ppi(ppi)
    advance = _forwards_only(progress)
    with hashing(path) as digest:
        with refusing(path.name):
            reader = _reader(path)
            pages = reader.count(path)
        if not 1 <= page <= pages:
            choice = (
                "only one page; choose page 1"
                if pages == 1
                else f"{pages} pages; choose one from 1 to {pages}"
            )
            raise Refusal(f"There is no page {page} in {path.name}, which has {choice}.")
        with refusing(_page_name(path, page, pages)):
            advance(0)
            found: Page = reader.read(path, page - 1, advance)
            if not has_colour(found, advance):
                if not grey:
                    raise Unusable(COLOURLESS)
                found = _as_grey(found)
        progress(1.0)
    return _scan(found if ppi is None else _at_resolution(found, ppi), path, page, pages, digest)


def read_scans(path: Path, progress: Progress = unwatched) -> list[Scan]:
    """Every page of a file, grey or not, as `read_scan` gives them but with the file hashed once."""
    scans: list[Scan] = []
    overall = _forwards_only(progress)

    def advance(share: float) -> None:
        overall((len(scans) + share) / pages)

    with hashing(path) as digest:
        with refusing(path.name):
            reader = _reader(path)
            pages = reader.count(path)
        in_turn = (reader.read(path, index, advance) for index in range(pages))
        with closing(reader.read_all(path, advance) if hasattr(reader, "read_all") else in_turn) as source:
            for page in range(1, pages + 1):
                with refusing(_page_name(path, page, pages)):
                    found = next(source)
                    found = found if has_colour(found, advance) else _as_grey(found)
                scans.append(_scan(found, path, page, pages, digest))
        progress(1.0)
    return scans


def _page_name(path: Path, page: int, pages: int) -> str:
    return path.name if pages == 1 else f"Page {page} of {path.name}"


def _forwards_only(progress: Progress) -> Progress:
    """Progress that never goes back, though a reader has several passes, and leaves room for the checks."""
    furthest = 0.0

    def advance(share: float) -> None:
        nonlocal furthest
        furthest = max(furthest, 0.95 * share)
        progress(furthest)

    return advance


def _scan(found: Page, path: Path, page: int, pages: int, digest: Future[str]) -> Scan:
    found = _with_usable_profile(found)
    found.pixels.flags.writeable = False
    assumed = "sRGB (assumed)" if found.pixels.shape[2] == 3 else "Grey"
    return Scan(
        path,
        page,
        pages,
        found.pixels,
        found.bits,
        found.dpi,
        found.icc,
        profiles.name_of(found.icc) if found.icc else assumed,
        found.format,
        digest,
        (*found.warnings, *weaknesses(found)),
        found.label,
        found.enlargement,
    )


def check_ppi(ppi: float | None) -> None:
    """Refuse a stated resolution, in pixels an inch, that no picture of a document has."""
    least, most = STATED_PPI
    if ppi is not None and not least <= ppi <= most:
        raise Refusal(f"A resolution of {ppi:g} ppi cannot be right; give one from {least} to {most:,}.")


def _at_resolution(page: Page, ppi: float) -> Page:
    warnings = page.warnings
    if page.dpi and not np.allclose(page.dpi, ppi, rtol=0.001):
        own = " × ".join(dict.fromkeys(f"{value:g}" for value in page.dpi))
        warnings += (f"The resolution was given as {ppi:g} ppi, in place of the file's {own} ppi.",)
    return replace(page, dpi=(float(ppi), float(ppi)), warnings=warnings)


def _as_grey(page: Page) -> Page:
    middle = page.pixels.shape[2] // 2
    pixels = np.ascontiguousarray(page.pixels[..., middle : middle + 1])
    return replace(page, pixels=pixels, icc=None, warnings=(GREY, *page.warnings))


def _with_usable_profile(page: Page) -> Page:
    if not page.icc:
        return replace(page, icc=None)
    if profiles.describes(page.icc, "rgb"):
        return page
    warning = "The file's colour profile is damaged or is not for RGB, so sRGB is assumed."
    return replace(page, icc=None, warnings=(*page.warnings, warning))


def count_pages(path: Path) -> int:
    """How many pages the file has, with or without colour. Thumbnails and previews are not pages."""
    with refusing(path.name):
        return _reader(path).count(path)


def _reader(path: Path) -> ModuleType:
    """The module for this file's content. Each loads its own libraries, so only one is imported."""
    with reading(path) as file:
        head = file.read(1024)
    brands = head[8 : int.from_bytes(head[:4])] if head[4:8] == b"ftyp" else b""
    module: ModuleType
    if not head:
        raise Unusable("is empty; ask for a fresh copy of the file.")
    if head.startswith(RAW_SIGNATURES) or brands.startswith(b"crx "):
        from inksplit.imaging.formats import raw as module
    elif head.startswith((b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")):
        from inksplit.imaging.formats import tiff

        module = tiff
        if head.startswith((b"CR\2\0", b"IIIICwaR"), 8) or tiff.is_camera_raw(path):
            from inksplit.imaging.formats import raw as module
    elif head.startswith(b"\x89PNG"):
        from inksplit.imaging.formats import png as module
    elif head.startswith(b"\xff\xd8\xff"):
        from inksplit.imaging.formats import jpeg as module
    elif head.startswith((b"\0\0\0\x0cjP  ", b"\xff\x4f\xff\x51")):
        from inksplit.imaging.formats import jpeg2000 as module
    elif any(brand in brands for brand in HEIC_BRANDS):
        from inksplit.imaging.formats import heic as module
    elif head.startswith(b"GIF8") or head[8:12] == b"WEBP" or (head[:2], head[15:18]) == (b"BM", bytes(3)):
        from inksplit.imaging.formats import everyday as module
    elif b"%PDF-" in head and not head.startswith(b"PK"):
        from inksplit.imaging.formats import pdf as module
    else:
        raise Unusable(UNKNOWN)
    return module


@contextmanager
def refusing(subject: str) -> Iterator[None]:
    """Turn whatever goes wrong in the block into a Refusal that begins with `subject`."""
    try:
        yield
    except (Cancelled, Refusal, ImportError):
        raise
    except Unusable as cause:
        raise Refusal(f"{subject} {cause}") from cause
    except Exception as error:  # decoders meet damage with errors of every type
        # A seek to an impossible place is damage too; any other error of the system is not the file's fault.
        if isinstance(error, OSError) and error.errno not in (None, errno.EINVAL, errno.EOVERFLOW):
            raise Refusal(
                f"{subject} could not be read ({error.strerror}); check its name, permissions and drive."
            ) from error
        if isinstance(error, MemoryError) or getattr(error, "code", None) == cv2.Error.StsNoMem:
            raise Refusal(
                f"{subject} needs more memory than is free; close other programs or crop it."
            ) from error
        raise Refusal(f"{subject} {DAMAGED}") from error


@contextmanager
def hashing(path: Path) -> Iterator[Future[str]]:
    """Hash the file beside the work in the block, and make sure that both saw the same bytes."""
    with refusing(path.name), reading(path) as file:
        named, opened, copy = path.stat(), os.fstat(file.fileno()), os.dup(file.fileno())
    abandoned = Event()

    def check(before: os.stat_result, now: os.stat_result | None) -> None:
        stamp = attrgetter("st_ino", "st_size", "st_mtime_ns")
        if not now or stamp(now) != stamp(before):
            raise Refusal(f"{path.name} changed while it was being read; open it again once it is complete.")

    def hash_file() -> str:
        # Large blocks, because after each this thread must wait for its turn in the interpreter.
        total, block = hashlib.sha256(), np.empty(2**23, np.uint8).data
        with refusing(path.name), os.fdopen(copy, "rb", 0) as file:
            while (length := file.readinto(block)) and not abandoned.is_set():
                total.update(block[:length])
            check(opened, os.fstat(copy))
        return total.hexdigest()

    digest = in_background(hash_file)
    try:
        yield digest
    except BaseException:
        abandoned.set()
        raise
    finally:
        with refusing(path.name):
            check(named, path.stat() if path.exists() else None)
    if opened.st_size < QUICK_TO_HASH:
        digest.result()


def read_labels(path: Path, size: tuple[int, int], highest: int = CONTROL) -> Plane:
    """A mask picture for a scan of this (width, height), as uint8 labels from 0 to `highest`."""
    subject = f"The mask {path.name}"
    with refusing(subject), reading(path) as file:
        return decode_labels(file.read(), size, subject, highest)


def decode_labels(
    data: bytes, size: tuple[int, int] | None = None, subject: str = "The mask", highest: int = CONTROL
) -> Plane:
    """`read_labels` for a PNG in memory, of any size unless one is given. A refusal begins with `subject`."""
    from inksplit.imaging.formats import mask

    with refusing(subject):
        return mask.decode(data, size, highest)
