"""TIFF: which directories are pages, whether they are whole, and what they say of themselves."""

import copy
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from tifffile import PHOTOMETRIC, TIFF, TiffFile, TiffPage

from inksplit.basics import Progress
from inksplit.imaging.formats import tiff_colours
from inksplit.imaging.formats.page import DAMAGED, Dpi, Page, Unusable, check_size, resolution
from inksplit.imaging.formats.tags import UNITS_AN_INCH, valid_orientation
from inksplit.imaging.formats.tiff_colours import REMEDY, fractions, grey_channels

SIGNATURES = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
# Tags without which the pixels, their orientation, resolution or colours would be misread.
ESSENTIAL = {256, 257, 258, 259, 262, 273, 274, 277, 279, 282, 283, 284, 317, 320, 324, 325, 338, 347, 34675}
ESSENTIAL |= {301, 318, 319}  # tone curves and chromaticities
FILTER_PATTERN, DNG_VERSION = 33422, 50706
RAW_COMPRESSIONS = (32767, 32769, 32770, 32772, 34713, 65535)  # Sony, Samsung, Nikon, Pentax
IMAGEJ_UNITS_AN_INCH = {"inch": 1, "cm": 2.54, "mm": 25.4, "micron": 25400, "um": 25400, "\\u00B5m": 25400}
MOST_PAGES = 100_000


class Place(NamedTuple):
    """Where a page is kept. Each channel of a grey directory is a page, as in a multispectral stack."""

    directory: TiffPage
    channel: int


def opened(path: Path) -> TiffFile:
    """The file, without the microscopy dialects that make tifffile guess at pages instead of reading them."""
    return TiffFile(path, is_lsm=False, is_ndpi=False, is_scanimage=False)


def _directories(file: TiffFile) -> list[TiffPage]:
    return [page.aspage() for page in file.pages]


def _nested(pages: list[TiffPage]) -> list[TiffPage]:
    return [inner.aspage() for page in pages for inner in page.pages or ()]


def raw_directories(file: TiffFile) -> list[TiffPage]:
    """The first directory and those nested in it, among which a RAW file keeps its sensor's values."""
    return [file.pages.first, *_nested([file.pages.first])]


def is_camera_raw(path: Path) -> bool:
    """Whether this is one of the RAW formats that are TIFFs, whose first picture is often a preview."""
    with opened(path) as file:
        first = file.pages.first
        directories = raw_directories(file)
        for page in directories if DNG_VERSION in first.tags else ():
            _check_whole(page)  # LibRaw would print a complaint of its own
        return (first.is_reduced and DNG_VERSION in first.tags) or any(
            page.photometric in (PHOTOMETRIC.CFA, PHOTOMETRIC.LINEAR_RAW)
            or page.compression in RAW_COMPRESSIONS
            or (FILTER_PATTERN in page.tags and page.samplesperpixel == 1)
            for page in directories
        )


def _pages(file: TiffFile) -> list[TiffPage]:
    directories = _directories(file)
    if _entries(directories[-1])[1]:
        raise Unusable(DAMAGED)  # the last directory points to one that is lost
    whole = [page for page in directories if not page.is_reduced and not page.is_mask]
    if whole:
        return whole
    # The page is nested under its thumbnail, or the writer has called every page a reduced copy.
    directories += _nested(directories)
    largest = max(page.imagewidth for page in directories)
    return [page for page in directories if 2 * page.imagewidth > largest and not page.is_mask]


def _entries(page: TiffPage) -> tuple[set[int], int]:
    """The tags that a directory lists, readable or not, and where it says the next directory is."""
    form, handle = page.parent.tiff, page.parent.filehandle
    handle.seek(page.offset)
    (number,) = struct.unpack(form.tagnoformat, handle.read(form.tagnosize))
    table = np.frombuffer(handle.read(number * form.tagsize), form.byteorder + "u2")
    (following,) = struct.unpack(form.offsetformat, handle.read(form.offsetsize))
    return set(table[:: form.tagsize // 2].tolist()), following


def _places(file: TiffFile) -> list[Place]:
    pages = _pages(file)
    stacked = (file.imagej_metadata or {}).get("images", 1)
    # ImageJ may describe only the first picture of a stack, and store the others straight after it. With no
    # room for a second, this is one picture that another program took out, description and all.
    if len(pages) == 1 and stacked > 1 and pages[0].is_final and _has_room(pages[0], 2):
        if not _has_room(pages[0], stacked):
            raise Unusable(DAMAGED)
        _check_count(stacked)
        pages = [_moved(pages[0], number * pages[0].nbytes) for number in range(stacked)]
    _check_count(sum(map(grey_channels, pages)))
    return [Place(page, channel) for page in pages for channel in range(grey_channels(page))]


def _has_room(page: TiffPage, pictures: int) -> bool:
    return page.dataoffsets[0] + pictures * page.nbytes <= page.parent.filehandle.size


def _check_count(pages: int) -> None:
    if pages > MOST_PAGES:
        raise Unusable(f"has more pages than the limit of {MOST_PAGES:,}; save those you need by themselves.")


def _moved(page: TiffPage, distance: int) -> TiffPage:
    moved = copy.copy(page)
    moved.dataoffsets = tuple(offset + distance for offset in page.dataoffsets)
    return moved


def count(path: Path) -> int:
    """The number of pages."""
    with opened(path) as file:
        return len(_places(file))


def read(path: Path, index: int, progress: Progress) -> Page:
    """The page at `index`, from 0."""
    with opened(path) as file:
        return _read(path, _places(file)[index], index, progress)


def read_all(path: Path, progress: Progress) -> Iterator[Page]:
    """Every page, going through the directories once. `progress` is of the page in hand."""
    with opened(path) as file:
        for index, place in enumerate(_places(file)):
            yield _read(path, place, index, progress)


def _read(path: Path, place: Place, index: int, progress: Progress) -> Page:
    page, channel = place
    _check(page)
    orientation = valid_orientation(page.tags.valueof(274))
    warnings = list(tiff_colours.compression_warnings(page))
    if page.is_reduced:
        warnings.append("The file calls this picture a reduced copy of another; ask for the original.")
    pixels = tiff_colours.pixels(path, page, channel, orientation, warnings, progress)
    bits = 8 * pixels.itemsize if page.photometric == PHOTOMETRIC.PALETTE else page.bitspersample
    icc, dpi = tiff_colours.profile(page), stated_resolution(page, orientation)
    return Page(pixels, "TIFF", bits, dpi, icc, tuple(warnings), _label(page, index))


def stated_resolution(page: TiffPage, orientation: int) -> Dpi:
    """Pixels an inch across and down the upright page. ImageJ names its unit in its description."""
    x, y = (fractions(page, tag).sum() for tag in ("XResolution", "YResolution"))
    imagej_unit = IMAGEJ_UNITS_AN_INCH.get((page.parent.imagej_metadata or {}).get("unit", ""))
    unit = UNITS_AN_INCH.get(page.tags.valueof(296, 2), imagej_unit)
    return resolution(x, y, unit, orientation)


def _label(page: TiffPage, index: int) -> str:
    """The first line of ImageJ's label for the picture, or else the PageName tag."""
    labels = np.atleast_1d((page.parent.imagej_metadata or {}).get("Labels", []))
    label = labels[index] if index < len(labels) else page.tags.valueof(285, "")
    return str(label).partition("\n")[0].strip()


def _check(page: TiffPage) -> None:
    check_size(page.imagewidth, page.imagelength)
    if any(code not in page.tags for code in _entries(page)[0] & ESSENTIAL):
        raise Unusable(DAMAGED)
    _check_whole(page)
    if page.sampleformat != 1 or not isinstance(page.bitspersample, int) or page.bitspersample > 16:
        raise Unusable(f"holds floating-point, signed or 32-bit samples, a format not read here; {REMEDY}")
    if page.imagedepth > 1 or page.compression not in TIFF.DECOMPRESSORS:
        raise Unusable(f"is compressed or laid out in a format that InkSplit does not read; {REMEDY}")


def _check_whole(page: TiffPage) -> None:
    spans, end = list(zip(page.dataoffsets, page.databytecounts)), page.parent.filehandle.size
    if len(spans) < np.prod(page.chunked) or not all(0 < at < at + length <= end for at, length in spans):
        raise Unusable(DAMAGED)
