"""What is in view as one picture, drawn from the page's own pixels rather than the screen's."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QImage, QPainter

from inksplit import __version__
from inksplit.basics import Box, Progress
from inksplit.case.page import Page
from inksplit.drawing.bench import oriented, paint_annotations, paint_scale_bar
from inksplit.drawing.images import to_image
from inksplit.engine.measuring import Dpi
from inksplit.gui.canvas.layers import captions, draw_original
from inksplit.gui.desk import Desk
from inksplit.gui.kind_view import Draw
from inksplit.gui.tasks.worker import run_task
from inksplit.imaging.strips import in_strips

MOST_PIXELS = 9_000_000  # in each picture; a larger part is drawn from a reduced copy, as on screen
LEAST_SIDE = 1200  # a smaller part is enlarged, by repeating pixels
LETTERS_ACROSS = 60  # a picture's longer side, in heights of its lettering


@dataclass(frozen=True)
class Shot:
    caption: str
    draw: Draw
    page: Page
    dpi: Dpi
    box: Box  # at the shrink
    shrink: int
    source: str  # the case, item and file


def _shots(desk: Desk) -> list[Shot]:
    session, display, prepared, preview = desk.session, desk.display, desk.live.prepared, desk.live.preview
    if not prepared:
        return []
    box, shrink, original = display.visible(), 1, prepared.source.original
    while (box[2] - box[0]) * (box[3] - box[1]) > MOST_PIXELS * shrink**2 and shrink < 2 ** (
        len(original.levels) - 1
    ):
        shrink *= 2
    (width, height), (left, top, right, bottom) = original.size_at(shrink), (edge // shrink for edge in box)
    left, top = min(left, width - 1), min(top, height - 1)
    part = left, top, max(right, left + 1), max(bottom, top + 1)
    named = {"Case": session.case.header.case_id, "Item": session.item.number}
    source = [*(f"{what} {name}" for what, name in named.items() if name), session.page.title]
    draws = [partial(draw_original, prepared, display.look), preview.draw]
    wanted = display.arrangement != "result" or not preview.draw, display.arrangement != "original"
    return [
        Shot(
            caption,
            draw,
            replace(session.page, orientation=display.orientation),
            desk.dpi,
            part,
            shrink,
            " · ".join(source),
        )
        for caption, draw, shown in zip(captions(desk.live, display.look), draws, wanted)
        if draw and shown
    ]


def _panel(shot: Shot, font: QFont, progress: Progress) -> QImage:
    rgb = np.concatenate(list(in_strips(lambda box: shot.draw(box, shot.shrink), shot.box, progress, 256)))
    zoom = -(-LEAST_SIDE // max(rgb.shape[:2]))
    left, top, right, bottom = (shot.shrink * edge for edge in shot.box)
    shown = oriented(
        rgb.repeat(zoom, 0).repeat(zoom, 1),
        shot.page.orientation,
        (left, top, right, bottom),
        shot.shrink / zoom,
    )
    height, width = shown.rgb.shape[:2]
    size = max(width, height) // LETTERS_ACROSS
    panel = QImage(
        max(width, LETTERS_ACROSS * size // 2) + 2 * size, height + 7 * size, QImage.Format.Format_RGB32
    )
    panel.fill(QColor("white"))
    font.setPixelSize(size)
    with QPainter(panel) as painter:
        painter.setFont(font)
        painter.drawText(QPointF(size, 1.4 * size), shot.caption)
        words = QRectF(size, height + 4 * size, panel.width() - 2 * size, 3 * size)
        painter.drawText(words, Qt.TextFlag.TextWordWrap, f"{shot.source} · InkSplit {__version__}")
        if shot.dpi:
            paint_scale_bar(
                painter, QPointF(size, height + 3.5 * size), width / 3, shot.dpi[0] * zoom / shot.shrink
            )
        painter.translate(size, 2 * size)
        painter.setClipRect(0, 0, width, height)
        painter.drawImage(0, 0, to_image(shown.rgb))
        paint_annotations(painter, shot.page.annotations, shot.dpi, shown.place)
    return panel


def _sheet(shots: list[Shot], font: QFont, progress: Progress) -> QImage:
    """Wide panels one above another, and tall ones side by side."""
    panels: list[QImage] = []
    for shot in shots:
        panels.append(_panel(shot, font, lambda share: progress((len(panels) + share) / len(shots))))
    sizes = np.array([(each.width(), each.height()) for each in panels])
    along = int(sizes[0, 0] > sizes[0, 1])  # the axis on which they follow one another
    starts = np.zeros_like(sizes)
    starts[1:, along] = sizes[:-1, along].cumsum()
    width, height = (starts + sizes).max(0).tolist()
    sheet = QImage(width, height, QImage.Format.Format_RGB32)
    sheet.fill(QColor("white"))
    with QPainter(sheet) as painter:
        for (x, y), panel in zip(starts.tolist(), panels):
            painter.drawImage(x, y, panel)
    return sheet


def take_snapshot(desk: Desk) -> QImage | None:
    """Of the open page, and of any that is shown beside it. Paint is left out."""
    shots = [shot for each in (desk, *desk.beside) if each.session.is_open for shot in _shots(each)]
    return run_task(desk.window, "Drawing the picture", partial(_sheet, shots, QFont(desk.window.font())))
