"""One captioned before-and-after picture."""

from pathlib import Path

import numpy as np
from PySide6.QtCore import QRect, QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from inksplit import __version__
from inksplit.basics import Progress, Refusal, unwatched
from inksplit.case.case import Case
from inksplit.drawing.images import to_array
from inksplit.engine.export import provenance
from inksplit.engine.result import Result
from inksplit.imaging.icc import srgb_profile
from inksplit.imaging.scan import on_page
from inksplit.imaging.strips import in_strips
from inksplit.imaging.write import check_suffix, write_picture
from inksplit.report.lettering import font, lines, require_fonts, shortened
from inksplit.report.pictures import Frame, frame, paint_scale
from inksplit.storage import protect

MOST_PIXELS = 12_000_000  # in each of the two pictures
MOST_LETTERS, MOST_LINES = 1000, 12  # of a caption
SMALLEST = 600  # a shorter long side is enlarged, by repeating pixels
BLACK = QColor("black")


def _footnote(result: Result, case: Case, shown: Frame, zoom: int) -> str:
    scan = result.source.scan
    item = case.item_of(result.work.page.id).number
    named = (("Case", case.header.case_id), ("Item", item), ("Examiner", case.header.examiner))
    who = [f"{what}: {shortened(name, 200)}" for what, name in named if name.strip()]
    enlarged = f" Each is enlarged to {zoom} × {zoom}." * (zoom > 1)
    finding = f"{result.statement} " * bool(result.statement)
    return (
        f"{finding}{result.reading} Processing: {result.treatment}\n"
        f"{shown.words}{enlarged} {shown.scale_words}\n"
        + " · ".join([*who, f"{scan.path.name}, page {scan.page}", f"InkSplit {__version__}"])
        + f"\nSHA-256 of the evidence: {scan.sha256}"
    )


def write_exhibit(
    result: Result, case: Case, path: Path, caption: str, progress: Progress = unwatched
) -> None:
    """The analysis's crop, or else the whole page, as 8-bit sRGB. Safe in any thread once Qt runs."""
    scan = result.source.scan
    protect(path, [scan.path])
    check_suffix(path)
    if len(caption) > MOST_LETTERS or len(caption.splitlines()) > MOST_LINES:
        raise Refusal(f"The caption is too long; keep to {MOST_LETTERS} characters and {MOST_LINES} lines.")
    require_fonts()
    box = on_page(result.analysis.crop, scan)
    before = frame(result.work.page, scan, box, MOST_PIXELS, lambda share: progress(0.2 * share)).original()
    shown = frame(result.work.page, scan, box, MOST_PIXELS, lambda share: progress(0.2 + 0.4 * share))
    panels = [("ORIGINAL", before), (f"ENHANCED: {result.title}", shown.enhanced(result))]

    zoom = -(-SMALLEST // max(before.size))
    width, height = (zoom * side for side in before.size)
    stacked = width > 1.5 * height
    across = max(width, 2 * SMALLEST if stacked else SMALLEST, height // 3)  # room for words
    size = across * (1 if stacked else 2) // 70
    label, gap = 2 * size, 2 * size
    down = label + height + (2 * size if before.millimetres else size // 2)
    measure = across if stacked else 2 * across + gap
    texts = [(caption, size * 6 // 5)] * bool(caption.strip())
    texts += [(_footnote(result, case, shown, zoom), size * 4 // 5)]
    y, placed = size + down * (2 if stacked else 1), []
    for text, letters in texts:
        for line in lines(text, font(letters), measure):
            y += letters * 7 // 5
            placed.append((y, line))
        y += size // 2

    # numpy lets the window run while it fills so much memory, and Qt does not.
    blank = np.full((y + size, measure + 2 * gap), 0xFFFFFFFF, np.uint32)
    sheet = QImage(blank.data, blank.shape[1], blank.shape[0], QImage.Format.Format_RGB32)
    places = []
    with QPainter(sheet) as painter:
        painter.setFont(font(size))
        for index, (title, picture) in enumerate(panels):
            rect = QRect(gap, size + label, width, height)
            rect.translate(*((0, index * down) if stacked else (index * (across + gap), 0)))
            lines(title, font(size, bold=True), measure)[0].draw(painter, rect.x(), rect.y() - size * 0.6)
            painter.fillRect(rect.adjusted(-1, -1, 1, 1), BLACK)
            picture.draw(painter, QRectF(rect))
            paint_scale(painter, QRectF(rect), picture)
            places.append([rect.x(), rect.y(), rect.x() + width, rect.y() + height])
        for baseline, line in placed:
            line.draw(painter, gap, baseline)

    told = {"caption": caption, "region": box, "reduced": shown.shrink, "enlarged": zoom}
    told |= {"original_at": places[0], "enhanced_at": places[1]}
    dpi = shown.dpi
    write_picture(
        path,
        in_strips(
            lambda band: to_array(sheet.copy(0, band[1], band[2], band[3] - band[1])),
            (0, 0, sheet.width(), sheet.height()),
            lambda share: progress(0.6 + 0.4 * share),
        ),
        (sheet.width(), sheet.height()),
        dpi and (dpi[0] * zoom / shown.shrink, dpi[1] * zoom / shown.shrink),
        srgb_profile(),
        provenance(scan, result.work, case, exhibit=told),
    )
