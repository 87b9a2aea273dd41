"""What lies where on a PDF page. Callers hold `pdf.PDFIUM`."""

import ctypes
import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as c

from inksplit.basics import Array
from inksplit.imaging.formats.samples import TURNS


@dataclass(frozen=True, eq=False)
class Item:
    """Something visible, placed in the page's units (usually points) from its top left as it is shown."""

    content: pdfium.PdfObject
    matrix: pdfium.PdfMatrix
    box: tuple[float, float, float, float]

    @property
    def area(self) -> float:
        """Of its bounding box."""
        return (self.box[2] - self.box[0]) * (self.box[3] - self.box[1])

    def covers(self, box: tuple[float, ...], slack: float = 0.1) -> bool:
        """Whether `box` lies within this item's, give or take `slack` units."""
        return bool((np.subtract(box, self.box) * (1, 1, -1, -1) > -slack).all())

    def overlaps(self, box: tuple[float, ...]) -> bool:
        """Whether `box` shares any area with this item's."""
        return bool((np.minimum(box, self.box)[2:] > np.maximum(box, self.box)[:2]).all())

    @property
    def is_picture(self) -> bool:
        """As against text or a drawing."""
        return self.content.type == c.FPDF_PAGEOBJ_IMAGE

    def pixels_a_unit(self) -> tuple[float, float]:
        """Of a picture, across and down the page."""
        (width, height), m = self.content.get_px_size(), self.matrix
        along, down = width / math.hypot(m.a, m.b), height / math.hypot(m.c, m.d)
        return (along, down) if abs(m.a) >= abs(m.b) else (down, along)


def lone_scan(page: pdfium.PdfPage, items: list[Item], pictures: list[Item]) -> Item | None:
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


def is_white_sheet(item: Item) -> bool:
    """Whether this is a plain white shape, with which office programs begin a page."""
    stroked = ctypes.c_int()
    is_path = c.FPDFPath_GetDrawMode(item.content, ctypes.c_int(), stroked)
    return bool(is_path and not stroked.value and _fill(item.content) == (255,) * 4)


def visible_items(page: pdfium.PdfPage) -> Iterator[Item]:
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


def is_annotated(page: pdfium.PdfPage) -> bool:
    """Whether a viewer would show notes, stamps or form fields over the page."""
    kinds = set()
    for number in range(c.FPDFPage_GetAnnotCount(page)):
        annotation = c.FPDFPage_GetAnnot(page, number)
        kinds.add(c.FPDFAnnot_GetSubtype(annotation))
        c.FPDFPage_CloseAnnot(annotation)
    return bool(kinds - {c.FPDF_ANNOT_LINK, c.FPDF_ANNOT_POPUP})


def orientation_of(picture: Item) -> int | None:
    """The Exif orientation that the picture's placing amounts to, if it is square to the page."""
    m = picture.matrix  # a picture's first row is at the top of its unit square, where y is 1
    if abs(m.b) + abs(m.c) < 1e-4 * (abs(m.a) + abs(m.d)):
        turn = (False, m.d > 0, m.a < 0)
    elif abs(m.a) + abs(m.d) < 1e-4 * (abs(m.b) + abs(m.c)):
        turn = (True, m.b < 0, m.c > 0)
    else:
        return None
    return next(orientation for orientation, known in TURNS.items() if known == turn)


def is_opaque(page: pdfium.PdfPage, scan: Item, items: list[Item]) -> bool:
    """Whether the picture shows whole. The library tells of masks and clipping only by drawing them."""
    others = [item.content for item in items if item is not scan]
    scale = min(1500 / max(page.get_size()), max(scan.pixels_a_unit()))
    for content in others:
        c.FPDFPageObj_SetIsActive(content, False)
    alpha = page.render(scale, fill_color=(0, 0, 0, 0), draw_annots=False).to_numpy()[..., 3]
    for content in others:
        c.FPDFPageObj_SetIsActive(content, True)
    left, top, right, bottom = (np.array(scan.box) * scale + (3, 3, -3, -3)).clip(0).astype(int)
    return bool((alpha[top:bottom, left:right] == 255).all())


def snap_to_pixels(picture: Item, scale: Array) -> None:
    """Move a picture's edges onto whole pixels. The library rounds them outwards, stretching each band."""
    corners = np.reshape(picture.box, (2, 2))
    snapped = (np.rint(corners * scale) + np.array([[0.01], [-0.01]])) / scale
    if not orientation_of(picture) or (snapped[1] <= snapped[0]).any():
        return
    stretch = (snapped[1] - snapped[0]) / (corners[1] - corners[0])
    move = np.diag([*stretch, 1])
    move[2, :2] = snapped[0] - corners[0] * stretch
    shown, own = (
        np.c_[np.reshape(m.get(), (3, 2)), [0, 0, 1]] for m in (picture.matrix, picture.content.get_matrix())
    )
    picture.content.set_matrix(pdfium.PdfMatrix(*(shown @ move @ np.linalg.inv(shown) @ own)[:, :2].ravel()))
