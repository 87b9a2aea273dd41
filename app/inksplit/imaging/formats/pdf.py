"""PDF. A page that is one scan gives that scan's own pixels; any other is drawn as a viewer draws it."""

import itertools
import math
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from threading import Event, Lock

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as c

from inksplit.basics import Array, Cancelled, Progress
from inksplit.imaging.formats import pdf_objects, pdf_picture
from inksplit.imaging.formats.page import DAMAGED, Page, Unusable, check_size, resolution, with_progress
from inksplit.imaging.formats.pdf_layout import (
    Item,
    is_annotated,
    is_opaque,
    is_white_sheet,
    lone_scan,
    orientation_of,
    snap_to_pixels,
    visible_items,
)

# The library is not safe in two threads at once, even on different files. Hold this round every use of it.
PDFIUM = Lock()
DRAWN_PPI = 300
FINEST_LAYER = 1200  # ppi; a small mask that is finer than any copier's is a logo
LOGO = 0.01  # the share of the page up to which a picture does not set its resolution

DRAWN = (
    "The page is wholly or partly drawn by a program, not scanned, so its colours may not be those of inks."
)
LAYERED = (
    "The page was put together from several pictures or layers, as copiers do to save space, which can alter "
    "ink colours; ask for a plain scan."
)
REDRAWN = "The picture is masked, slanted or has digital text or drawings with it, so the page was redrawn."
COARSE_COLOURS = (
    "The page's colours are stored at only {:.0f} ppi, more coarsely than the shapes of its strokes."
)
ANNOTATED = "The page has digital annotations, which are not part of the scan and are left out."
BESIDE = "The page has digital text or drawings beside the scan, which are left out."
OVERHANGING = "The scan reaches beyond the edges of the PDF page; all of it is shown."


@contextmanager
def _opened(path: Path) -> Iterator[pdfium.PdfDocument]:
    with PDFIUM, path.open("rb") as file:
        # The library would rebuild a cut file from whatever is left of it.
        file.seek(max(0, path.stat().st_size - 2**20))
        _, end, after = file.read().rpartition(b"%%EOF")
        if not end or b" obj" in after:
            raise Unusable(DAMAGED)
        try:
            document = pdfium.PdfDocument(file)
        except pdfium.PdfiumError as error:
            if error.err_code in (c.FPDF_ERR_PASSWORD, c.FPDF_ERR_SECURITY):
                raise Unusable("is protected by a password; ask for a copy without one.") from error
            raise
        try:
            yield document
        finally:
            document.close()


def count(path: Path) -> int:
    """The number of pages."""
    with _opened(path) as document:
        return len(document)


def read(path: Path, index: int, progress: Progress) -> Page:
    """The page at `index`, from 0."""
    stopped = Event()

    def carry_on(_share: float) -> None:
        if stopped.is_set():
            raise Cancelled

    def job() -> Page:
        with _opened(path) as document:
            notes = pdf_objects.read(path, index)
            if notes.mended:
                with closing(pdfium.PdfDocument(notes.mended)) as mended:
                    found = _read(mended, 0, notes, carry_on)
            else:
                found = _read(document, index, notes, carry_on)
        return replace(found, warnings=(*found.warnings, *notes.warnings))

    try:
        return with_progress(job, progress, daemon=False)  # the library must be idle when the program ends
    finally:
        stopped.set()  # so that an abandoned page soon gives up the lock


def _read(document: pdfium.PdfDocument, index: int, notes: pdf_objects.Notes, progress: Progress) -> Page:
    page = document[index]
    layers = list(visible_items(page))
    items = list(itertools.dropwhile(is_white_sheet, layers))
    pictures = [item for item in items if item.is_picture]
    for picture in pictures:
        check_size(*picture.content.get_px_size())
    warnings = [ANNOTATED] * is_annotated(page)
    scan = lone_scan(page, items, pictures)
    orientation = orientation_of(scan) if scan else None
    if not scan or not orientation or not is_opaque(page, scan, layers):
        found = _drawn(page, pictures, notes, progress)
        return replace(found, warnings=(*found.warnings, *warnings))
    warnings += [LAYERED] * any(picture is not scan and scan.covers(picture.box) for picture in pictures)
    warnings += [BESIDE] * any(not scan.covers(item.box) for item in items)
    width, height = page.get_size()
    warnings += [OVERHANGING] * (not replace(scan, box=(0, 0, width, height)).covers(scan.box, slack=1))
    dpi = resolution(*scan.pixels_a_unit(), notes.units_an_inch)
    page.close()  # frees the copy that the library decoded
    page = document[index]
    found = pdf_picture.read(
        list(visible_items(page))[layers.index(scan)].content, page, orientation, progress
    )
    return replace(found, dpi=dpi, warnings=(*found.warnings, *warnings))


def _drawing_scale(pictures: list[Item], notes: pdf_objects.Notes, page_area: float, scanned: bool) -> float:
    """Pixels a unit: those of the finest picture or mask, leaving aside logos and the like."""
    scales = [max(picture.pixels_a_unit()) for picture in pictures if picture.area > LOGO * page_area]
    for mask in notes.masks:
        # A copier may give each word a mask of its own.
        is_text = scanned and round(mask.scale * notes.units_an_inch) <= FINEST_LAYER
        if is_text or mask.area > LOGO * page_area:
            scales.append(mask.scale)
    return max(scales) if scanned and scales else max([DRAWN_PPI / notes.units_an_inch, *scales])


def _drawn(page: pdfium.PdfPage, pictures: list[Item], notes: pdf_objects.Notes, progress: Progress) -> Page:
    """The page as a viewer shows it, but for annotations."""
    points = page.get_size()
    scanned = sum(picture.area for picture in pictures) > 0.5 * math.prod(points)
    scale = _drawing_scale(pictures, notes, math.prod(points), scanned)
    width, height = (round(length * scale) for length in points)
    check_size(width, height)
    warnings = [DRAWN if not scanned else LAYERED if len(pictures) > 1 else REDRAWN]
    enlargement = scale / _drawing_scale(pictures, pdf_objects.Notes(), math.prod(points), scanned)
    if scanned and enlargement > 1.02:
        warnings.append(COARSE_COLOURS.format(scale / enlargement * notes.units_an_inch))
    for picture in pictures:
        progress(0)
        warnings += pdf_picture.inspect(picture.content)
        snap_to_pixels(picture, np.divide((width, height), points))
    pixels: Array = np.full((height, width, 3), 255, np.uint8)
    bitmap = c.FPDFBitmap_CreateEx(width, height, c.FPDFBitmap_BGR, pixels.ctypes.data, 3 * width)
    if not bitmap:
        raise MemoryError
    # Unsmoothed, a picture that falls between pixels keeps the colours that were scanned.
    flags = c.FPDF_REVERSE_BYTE_ORDER | c.FPDF_RENDER_NO_SMOOTHIMAGE
    c.FPDF_RenderPageBitmap(bitmap, page, 0, 0, width, height, 0, flags)
    c.FPDFBitmap_Destroy(bitmap)
    dpi = resolution(scale, scale, notes.units_an_inch)
    return Page(pixels, "PDF", 8, dpi, None, tuple(dict.fromkeys(warnings)), enlargement=enlargement)
