"""TIFF: which directories are pages, and what their samples mean."""

import copy
import struct
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from tifffile import COMPRESSION, EXTRASAMPLE, PHOTOMETRIC, TIFF, TiffFile, TiffPage

from inksplit.basics import Array, Progress
from inksplit.imaging import icc as profiles
from inksplit.imaging.formats import tiff_rows
from inksplit.imaging.formats.page import (
    DAMAGED,
    FURTHER_CHANNEL,
    PALETTE,
    Dpi,
    Page,
    Unusable,
    check_size,
    lossy,
    patiently,
    resolution,
)
from inksplit.imaging.formats.samples import (
    assemble,
    bands_of,
    cmyk_profile,
    from_cmyk,
    on_white,
    upright,
    widen,
)
from inksplit.imaging.formats.tags import UNITS_AN_INCH, valid_orientation

# Tags without which the pixels, their orientation, resolution or colours would be misread.
ESSENTIAL = {256, 257, 258, 259, 262, 273, 274, 277, 279, 282, 283, 284, 317, 320, 324, 325, 338, 347, 34675}
FILTER_PATTERN, DNG_VERSION = 33422, 50706
RAW_COMPRESSIONS = (32767, 32769, 32770, 32772, 34713, 65535)  # Sony, Samsung, Nikon, Pentax
JPEGS = (COMPRESSION.OJPEG, COMPRESSION.JPEG)
GREYS = (PHOTOMETRIC.MINISBLACK, PHOTOMETRIC.MINISWHITE)
IMAGEJ_UNITS_AN_INCH = {"inch": 1, "cm": 2.54, "mm": 25.4, "micron": 25400, "um": 25400, "\\u00B5m": 25400}
REMEDY = "save it as an RGB TIFF of 8 or 16 bits."


class Place(NamedTuple):
    """Where a page is kept. Each channel of a grey directory is a page, as in a multispectral stack."""

    directory: TiffPage
    channel: int


def _open(path: Path) -> TiffFile:
    # Microscopy dialects make tifffile guess at pages instead of reading their directories.
    return TiffFile(path, is_lsm=False, is_ndpi=False, is_scanimage=False)


def _directories(file: TiffFile) -> list[TiffPage]:
    return [page.aspage() for page in file.pages]


def _nested(pages: list[TiffPage]) -> list[TiffPage]:
    return [inner.aspage() for page in pages for inner in page.pages or ()]


def is_camera_raw(path: Path) -> bool:
    """Most RAW formats are TIFFs whose first picture is only a preview."""
    with _open(path) as file:
        first = file.pages.first
        directories = [first, *_nested([first])]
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
    if len(pages) == 1 and stacked > 1 and pages[0].is_final:
        # ImageJ may describe only the first picture of a stack, and store the others straight after it.
        if pages[0].dataoffsets[0] + stacked * pages[0].nbytes > file.filehandle.size:
            raise Unusable(DAMAGED)
        pages = [_moved(pages[0], number * pages[0].nbytes) for number in range(stacked)]
    return [Place(page, channel) for page in pages for channel in range(_grey_channels(page))]


def _moved(page: TiffPage, distance: int) -> TiffPage:
    moved = copy.copy(page)
    moved.dataoffsets = tuple(offset + distance for offset in page.dataoffsets)
    return moved


def _grey_channels(page: TiffPage) -> int:
    """How many pages the directory makes. Only one further channel can be alpha; writers call more so."""
    has_alpha = page.samplesperpixel == 2 and any(page.extrasamples)
    return page.samplesperpixel if page.photometric in GREYS and not has_alpha else 1


def count(path: Path) -> int:
    """The number of pages."""
    with _open(path) as file:
        return len(_places(file))


def read(path: Path, index: int, progress: Progress) -> Page:
    """The page at `index`, from 0."""
    with _open(path) as file:
        page, channel = _places(file)[index]
        _check(page)
        orientation = valid_orientation(page.tags.valueof(274))
        warnings = list(_compression_warnings(page))
        if page.is_reduced:
            warnings.append("The file calls this picture a reduced copy of another; ask for the original.")
        pixels = _pixels(path, Place(page, channel), orientation, warnings, progress)
        converted = page.photometric in (PHOTOMETRIC.SEPARATED, PHOTOMETRIC.CIELAB)
        bits = 8 * pixels.itemsize if page.photometric == PHOTOMETRIC.PALETTE else page.bitspersample
        icc, dpi = None if converted else page.iccprofile, _resolution(page, orientation)
        return Page(pixels, "TIFF", bits, dpi, icc, tuple(warnings), _label(page, index))


def _resolution(page: TiffPage, orientation: int) -> Dpi:
    x, y = (page.tags.valueof(code, (0, 1)) for code in (282, 283))
    imagej_unit = IMAGEJ_UNITS_AN_INCH.get((page.parent.imagej_metadata or {}).get("unit", ""))
    unit = UNITS_AN_INCH.get(page.tags.valueof(296, 2), imagej_unit)
    return resolution(x[0] / (x[1] or np.inf), y[0] / (y[1] or np.inf), unit, orientation)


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


def _compression_warnings(page: TiffPage) -> tuple[str, ...]:
    if page.compression in JPEGS:
        return lossy("JPEG", page.photometric == PHOTOMETRIC.YCBCR and page.subsampling != (1, 1))
    if page.compression in (COMPRESSION.JPEG2000, COMPRESSION.WEBP, COMPRESSION.JPEGXL, COMPRESSION.JPEGXR):
        return (
            f"The {COMPRESSION(page.compression).name} compression in this file may have altered colours.",
        )
    if page.photometric == PHOTOMETRIC.YCBCR and page.subsampling != (1, 1):
        return lossy("", True)[1:]
    return ()


def _pixels(path: Path, place: Place, orientation: int, warnings: list[str], progress: Progress) -> Array:
    page = place.directory
    chunky_jpeg = page.compression == COMPRESSION.JPEG and page.planarconfig == 1
    if not chunky_jpeg and (page.compression in JPEGS or page.photometric == PHOTOMETRIC.YCBCR):
        return _through_libtiff(path, page, orientation, progress)
    interpret = (
        _grey_interpreter(place, warnings) if page.photometric in GREYS else _interpreter(page, warnings)
    )
    if page.photometric == PHOTOMETRIC.RGB and page.samplesperpixel == 3 and orientation == 1:
        stored = tiff_rows.whole(page, progress)
        if stored is not None:
            return stored
    bands = (interpret(band) for rows in tiff_rows.bands(page, progress) for band in bands_of(rows))
    return assemble(bands, page.imagelength, orientation, progress)


def _through_libtiff(path: Path, page: TiffPage, orientation: int, progress: Progress) -> Array:
    """Old-style or planar JPEG and bare YCbCr, from older copiers, which tifffile does not turn into RGB."""
    import imagecodecs

    stored = patiently(lambda: imagecodecs.tiff_decode(path.read_bytes(), page.index, asrgb=True), progress)
    # libtiff has mirrored the picture as if no orientation transposed it.
    return upright(stored, {5: 5, 6: 7, 7: 5, 8: 7}.get(orientation, 1), [], progress)


def _grey_interpreter(place: Place, warnings: list[str]) -> Callable[[Array], Array]:
    """The function that turns a band of this directory's samples into one channel of grey."""
    page = place.directory

    def to_grey(band: Array) -> Array:
        band = widen(band.view(np.uint8) if band.dtype == bool else band, page.bitspersample)
        grey = band[..., place.channel, None]
        if page.photometric == PHOTOMETRIC.MINISWHITE:
            grey = ~grey
        if _grey_channels(page) == page.samplesperpixel:
            return grey
        return on_white(
            np.dstack([grey, band[..., 1]]), warnings, EXTRASAMPLE.ASSOCALPHA in page.extrasamples
        )

    return to_grey


def _interpreter(page: TiffPage, warnings: list[str]) -> Callable[[Array], Array]:
    """The function that turns a band of this page's samples into RGB."""
    kind, bits, channels = page.photometric, page.bitspersample, page.samplesperpixel
    if kind == PHOTOMETRIC.PALETTE and page.colormap is not None:
        warnings.append(PALETTE)
        palette = _palette(page.colormap.T)
        return lambda band: palette.take(band[..., 0].astype(np.intp), axis=0)
    if kind == PHOTOMETRIC.SEPARATED and channels >= 4 and page.tags.valueof(332, 1) == 1:
        inks = cmyk_profile(page.iccprofile, warnings)
        colours, convert = 4, lambda band: from_cmyk(band, inks)
    elif kind == PHOTOMETRIC.CIELAB and channels >= 3 and page.compression not in JPEGS:
        warnings.append("The file holds CIELAB colours, not a scanner's own; they became sRGB.")
        colours, convert = 3, _from_lab
    elif kind in (PHOTOMETRIC.RGB, PHOTOMETRIC.YCBCR) and channels >= 3:
        colours, convert = 3, lambda band: band
    else:
        raise Unusable(f"has channels in a format that does not say which colours they are; {REMEDY}")
    alphas = [n for n, extra in enumerate(page.extrasamples[: channels - colours]) if extra]
    if channels - colours > len(alphas[:1]):
        warnings.append(FURTHER_CHANNEL)

    def to_rgb(band: Array) -> Array:
        band = widen(band, bits)
        rgb = convert(band[..., :colours])
        if not alphas:
            return rgb
        premultiplied = page.extrasamples[alphas[0]] == EXTRASAMPLE.ASSOCALPHA and colours == 3
        rgba = (
            band
            if channels == 4 and kind == PHOTOMETRIC.RGB
            else np.dstack([rgb, band[..., colours + alphas[0]]])
        )
        return on_white(rgba, warnings, premultiplied)

    return to_rgb


def _palette(colours: Array) -> Array:
    """Palettes have 16 bits, but most hold 8-bit colours: repeated, shifted up or left as they were."""
    high, low = np.divmod(colours, 256)
    if not high.any():
        return low.astype(np.uint8)
    return high.astype(np.uint8) if not low.any() or (low == high).all() else colours


def _from_lab(band: Array) -> Array:
    import imagecodecs

    white = np.iinfo(band.dtype).max
    opponents = band[..., 1:].astype(f"i{band.itemsize}") / (256 ** (band.itemsize - 1))
    lab = cv2.merge([band[..., 0] * (100 / white), opponents]).astype(np.float32)
    return np.rint(profiles.convert(lab, imagecodecs.cms_profile("lab4"), "lab") * white).astype(band.dtype)
