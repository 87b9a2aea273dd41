"""PDF. A page that is one scan gives that scan's own pixels; any other is drawn as a viewer draws it."""

import ctypes
import itertools
import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from threading import Event, Lock

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as c

from inksplit.basics import Array, Cancelled, Progress
from inksplit.imaging.formats import pdf_picture
from inksplit.imaging.formats.page import DAMAGED, Page, Unusable, check_size, patiently, resolution
from inksplit.imaging.formats.samples import TURNS

PDFIUM = Lock()  # the library is not safe in two threads at once, even on different files
DRAWN_PPI = 300

DRAWN = (
    "The page is wholly or partly drawn by a program, not scanned, so its colours may not be those of inks."
)
LAYERED = (
    "The page was put together from several pictures or layers, as copiers do to save space, which can alter "
    "ink colours; ask for a plain scan."
)
REDRAWN = "The picture is masked, slanted or has digital text or drawings with it, so the page was redrawn."
ANNOTATED = "The page has digital annotations, which are not part of the scan and are left out."
BESIDE = "The page has digital text or drawings beside the scan, which are left out."
OVERHANGING = "The scan reaches beyond the edges of the PDF page; all of it is shown."


@dataclass(frozen=True, eq=False)
class Item:
    """Something visible, placed in points from the top left of the page as it is shown."""

    content: pdfium.PdfObject
    matrix: pdfium.PdfMatrix
    box: tuple[float, float, float, float]

    @property
    def area(self) -> float:
        return (self.box[2] - self.box[0]) * (self.box[3] - self.box[1])

    def covers(self, box: tuple[float, ...], slack: float = 0.1) -> bool:
        return bool((np.subtract(box, self.box) * (1, 1, -1, -1) > -slack).all())

    def overlaps(self, box: tuple[float, ...]) -> bool:
        return bool((np.minimum(box, self.box)[2:] > np.maximum(box, self.box)[:2]).all())

    @property
    def is_picture(self) -> bool:
        return self.content.type == c.FPDF_PAGEOBJ_IMAGE

    def pixels_a_point(self) -> tuple[float, float]:
        """Of a picture, across and down the page."""
        (width, height), m = self.content.get_px_size(), self.matrix
        along, down = width / math.hypot(m.a, m.b), height / math.hypot(m.c, m.d)
        return (along, down) if abs(m.a) >= abs(m.b) else (down, along)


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
    with _opened(path) as document:
        return len(document)


def read(path: Path, index: int, progress: Progress) -> Page:
    stopped = Event()

    def carry_on(_share: float) -> None:
        if stopped.is_set():
            raise Cancelled

    def job() -> Page:
        with _opened(path) as document:
            return _read(document, index, carry_on)

    try:
        return patiently(job, progress, daemon=False)  # the library must be idle when the program ends
    finally:
        stopped.set()  # so that an abandoned page soon gives up the lock


def _read(document: pdfium.PdfDocument, index: int, progress: Progress) -> Page:
    page = document[index]
    layers = list(_items(page))
    items = list(itertools.dropwhile(_is_white_sheet, layers))
    pictures = [item for item in items if item.is_picture]
    for picture in pictures:
        check_size(*picture.content.get_px_size())
    notes = [ANNOTATED] * _is_annotated(page)
    scan = _lone_scan(page, items, pictures)
    orientation = _orientation(scan) if scan else None
    if not scan or not orientation or not _opaque(page, scan, layers):
        found = _drawn(page, pictures, progress)
        return replace(found, warnings=(*found.warnings, *notes))
    notes += [LAYERED] * any(picture is not scan and scan.covers(picture.box) for picture in pictures)
    notes += [BESIDE] * any(not scan.covers(item.box) for item in items)
    width, height = page.get_size()
    notes += [OVERHANGING] * (not replace(scan, box=(0, 0, width, height)).covers(scan.box, slack=1))
    dpi = resolution(*scan.pixels_a_point(), 72)
    page.close()  # frees the copy that the library decoded
    page = document[index]
    found = pdf_picture.read(list(_items(page))[layers.index(scan)].content, page, orientation, progress)
    return replace(found, dpi=dpi, warnings=(*found.warnings, *notes))


def _lone_scan(page: pdfium.PdfPage, items: list[Item], pictures: list[Item]) -> Item | None:
    """The picture that is the page: nothing lies over it, and beside it at most a footer or a logo."""
    if not pictures:
        return None
    scan = max(reversed(pictures), key=lambda picture: picture.area)
    if any(item.overlaps(scan.box) for item in items[items.index(scan) + 1 :]):
        return None
    beside = [item for item in items if not scan.covers(item.box)]
    if beside and scan.area < 0.5 * math.prod(page.get_size()):
        return None
    # A picture as long as the scan may be another band of it.
    half = min(scan.box[2] - scan.box[0], scan.box[3] - scan.box[1]) / 2
    long = [item for item in beside if max(item.box[2] - item.box[0], item.box[3] - item.box[1]) > half]
    return None if any(item.is_picture for item in long) else scan


def _is_white_sheet(item: Item) -> bool:
    """Office programs begin a page with one."""
    stroked = ctypes.c_int()
    is_path = c.FPDFPath_GetDrawMode(item.content, ctypes.c_int(), stroked)
    return bool(is_path and not stroked.value and _fill(item.content) == (255,) * 4)


def _items(page: pdfium.PdfPage) -> Iterator[Item]:
    """What shows on the page, from the bottom layer up."""
    left, bottom, right, top = page.get_bbox()
    shown = {
        0: (1, 0, 0, -1, -left, top),
        90: (0, 1, 1, 0, -bottom, -left),
        180: (-1, 0, 0, 1, right, -bottom),
        270: (0, -1, -1, 0, top, right),
    }
    containers = [pdfium.PdfMatrix(*shown[page.get_rotation()])]
    for content in page.get_objects(max_depth=64):
        outer = containers[content.level]
        if content.type == c.FPDF_PAGEOBJ_FORM:
            containers[content.level + 1 :] = [content.get_matrix().multiply(outer)]
        elif not _is_invisible(content):
            matrix = content.get_matrix().multiply(outer) if content.type == c.FPDF_PAGEOBJ_IMAGE else outer
            item = Item(content, matrix, outer.on_rect(*content.get_bounds()))
            if item.area > 0 or content.type == c.FPDF_PAGEOBJ_PATH:
                yield item


def _fill(content: pdfium.PdfObject) -> tuple[int, ...]:
    rgba = [ctypes.c_uint(1) for _ in range(4)]
    c.FPDFPageObj_GetFillColor(content, *rgba)
    return tuple(part.value for part in rgba)


def _is_invisible(content: pdfium.PdfObject) -> bool:
    """As the text is that character recognition lays over a scan."""
    if content.type != c.FPDF_PAGEOBJ_TEXT:
        return False
    mode = c.FPDFTextObj_GetTextRenderMode(content)
    return mode == c.FPDF_TEXTRENDERMODE_INVISIBLE or (
        mode == c.FPDF_TEXTRENDERMODE_FILL and not _fill(content)[3]
    )


def _is_annotated(page: pdfium.PdfPage) -> bool:
    kinds = set()
    for number in range(c.FPDFPage_GetAnnotCount(page)):
        annotation = c.FPDFPage_GetAnnot(page, number)
        kinds.add(c.FPDFAnnot_GetSubtype(annotation))
        c.FPDFPage_CloseAnnot(annotation)
    return bool(kinds - {c.FPDF_ANNOT_LINK, c.FPDF_ANNOT_POPUP})


def _orientation(picture: Item) -> int | None:
    """The Exif orientation that the picture's placing amounts to, if it is square to the page."""
    m = picture.matrix  # a picture's first row is at the top of its unit square, where y is 1
    if abs(m.b) + abs(m.c) < 1e-4 * (abs(m.a) + abs(m.d)):
        turn = (False, m.d > 0, m.a < 0)
    elif abs(m.a) + abs(m.d) < 1e-4 * (abs(m.b) + abs(m.c)):
        turn = (True, m.b < 0, m.c > 0)
    else:
        return None
    return next(orientation for orientation, known in TURNS.items() if known == turn)


def _opaque(page: pdfium.PdfPage, scan: Item, items: list[Item]) -> bool:
    """Whether the picture shows whole. The library tells of masks and clipping only by drawing them."""
    others = [item.content for item in items if item is not scan]
    scale = min(1500 / max(page.get_size()), max(scan.pixels_a_point()))
    for content in others:
        c.FPDFPageObj_SetIsActive(content, False)
    alpha = page.render(scale, fill_color=(0, 0, 0, 0), draw_annots=False).to_numpy()[..., 3]
    for content in others:
        c.FPDFPageObj_SetIsActive(content, True)
    left, top, right, bottom = (np.array(scan.box) * scale + (3, 3, -3, -3)).clip(0).astype(int)
    return bool((alpha[top:bottom, left:right] == 255).all())


def _snap(picture: Item, scale: Array) -> None:
    """Move a picture's edges onto whole pixels. The library rounds them outwards, stretching each band."""
    corners = np.reshape(picture.box, (2, 2))
    snapped = (np.rint(corners * scale) + np.array([[0.01], [-0.01]])) / scale
    if not _orientation(picture) or (snapped[1] <= snapped[0]).any():
        return
    stretch = (snapped[1] - snapped[0]) / (corners[1] - corners[0])
    move = np.diag([*stretch, 1])
    move[2, :2] = snapped[0] - corners[0] * stretch
    shown, own = (
        np.c_[np.reshape(m.get(), (3, 2)), [0, 0, 1]] for m in (picture.matrix, picture.content.get_matrix())
    )
    picture.content.set_matrix(pdfium.PdfMatrix(*(shown @ move @ np.linalg.inv(shown) @ own)[:, :2].ravel()))


def _drawn(page: pdfium.PdfPage, pictures: list[Item], progress: Progress) -> Page:
    """The page at the resolution of its finest picture, leaving aside logos and the like."""
    points = page.get_size()
    large = [picture for picture in pictures if picture.area > 0.01 * math.prod(points)]
    scanned = sum(picture.area for picture in pictures) > 0.5 * math.prod(points)
    scales = [max(picture.pixels_a_point()) for picture in large]
    scale = max(scales) if scanned and scales else max([DRAWN_PPI / 72, *scales])
    width, height = (round(length * scale) for length in points)
    check_size(width, height)
    warnings = [DRAWN if not scanned else LAYERED if len(pictures) > 1 else REDRAWN]
    for picture in pictures:
        progress(0)
        warnings += pdf_picture.inspect(picture.content)
        _snap(picture, np.divide((width, height), points))
    pixels: Array = np.full((height, width, 3), 255, np.uint8)
    bitmap = c.FPDFBitmap_CreateEx(width, height, c.FPDFBitmap_BGR, pixels.ctypes.data, 3 * width)
    if not bitmap:
        raise MemoryError
    # Unsmoothed, a picture that falls between pixels keeps the colours that were scanned.
    flags = c.FPDF_REVERSE_BYTE_ORDER | c.FPDF_RENDER_NO_SMOOTHIMAGE
    c.FPDF_RenderPageBitmap(bitmap, page, 0, 0, width, height, 0, flags)
    c.FPDFBitmap_Destroy(bitmap)
    return Page(pixels, "PDF", 8, resolution(scale, scale, 72), None, tuple(dict.fromkeys(warnings)))
