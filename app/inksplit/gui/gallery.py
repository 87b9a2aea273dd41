"""Several renderings of the part in view, to pick one from: the methods, or the survey."""

from dataclasses import dataclass

import cv2
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QImage, QPixmap
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QGridLayout, QToolButton, QVBoxLayout, QWidget

from inksplit.basics import Array, Box, Progress, Refusal
from inksplit.case.case import Case
from inksplit.case.work import Work
from inksplit.drawing.images import to_image
from inksplit.engine.kind import evaluate
from inksplit.engine.screen import viewer
from inksplit.engine.sources import Sources
from inksplit.gui.canvas.tiles import level_for
from inksplit.gui.desk import Desk
from inksplit.gui.state.live import Prepared
from inksplit.gui.tasks.worker import run_task
from inksplit.gui.widgets import described, text

CAPTION = 40  # height of a picture's title and frame


@dataclass(frozen=True)
class Option:
    title: str
    case: Case | None  # as it would be with this choice; None is the original, shown for reference


def _grid(count: int, box: Box, room: QSize) -> tuple[int, float]:
    """The number of columns that shows the pictures largest, and their scale."""

    def scale(columns: int) -> float:
        across, down = room.width() / columns - 16, room.height() / -(-count // columns) - CAPTION
        return min(across / (box[2] - box[0]), down / (box[3] - box[1]))

    columns = max(range(1, min(count, 5) + 1), key=scale)
    return columns, scale(columns)


def _render(page: Prepared, sources: Sources, work: Work | None, box: Box, scale: float) -> Array:
    original = page.source.original
    level = level_for(scale, len(original.levels))
    width, height = original.size_at(2**level)
    left, top = min(box[0] >> level, width - 1), min(box[1] >> level, height - 1)
    part = left, top, max(box[2] >> level, left + 1), max(box[3] >> level, top + 1)
    if work:
        result = evaluate(work, sources)
        picture = viewer(result.icc)(result.picture.render(part, 2**level))
    else:
        picture = page.corrected(original.cut(part, 2**level))
    size = [max(round(scale * side), 1) for side in (box[2] - box[0], box[3] - box[1])]
    return cv2.resize(picture, size, interpolation=cv2.INTER_AREA)


class Gallery(QDialog):
    """Its result is one more than the index of the picture that was clicked."""

    def __init__(
        self, parent: QWidget, title: str, options: list[Option], pictures: list[QImage | str], columns: int
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        grid = QGridLayout()
        for index, (option, picture) in enumerate(zip(options, pictures)):
            tile = described(QToolButton(), option.title, "Use this" if option.case else "For reference")
            tile.setText(option.title)
            tile.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
            tile.setAutoRaise(True)
            if isinstance(picture, str):
                grid.addWidget(text(f"{option.title}: {picture}"), *divmod(index, columns))
                continue
            tile.setIcon(QIcon(QPixmap.fromImage(picture)))
            tile.setIconSize(picture.size() / self.devicePixelRatioF())
            tile.clicked.connect(lambda _=False, index=index: self.done(index + 1))
            grid.addWidget(tile, *divmod(index, columns), Qt.AlignmentFlag.AlignCenter)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)
        column = QVBoxLayout(self)
        column.addWidget(text("Click a picture to use it. They show the part of the page that was in view."))
        column.addLayout(grid)
        column.addWidget(buttons)


def offer(desk: Desk, title: str, options: list[Option]) -> None:
    """Show the open analysis as each option would make it, and make the one that is picked."""
    parent, page, box, session = desk.window, desk.live.ready, desk.display.visible(), desk.session
    sources, id_ = session.sources, session.place.analysis
    assert page
    options = [Option("Original", None), *options]
    columns, scale = _grid(len(options), box, (parent.size() - QSize(120, 150)).expandedTo(QSize(600, 400)))
    scale *= parent.devicePixelRatioF()

    def render(progress: Progress) -> list[QImage | str]:
        pictures: list[QImage | str] = []
        for option in options:
            progress(len(pictures) / len(options))
            analysis = option.case and option.case.analysis(id_)
            work = option.case.work(analysis) if option.case and analysis else None
            try:
                pictures.append(to_image(_render(page, sources, work, box, scale)))
            except Refusal as refusal:
                pictures.append(str(refusal))
        return pictures

    if not (pictures := run_task(parent, title, render)):
        return
    if all(isinstance(picture, str) for picture in pictures[1:]):
        raise Refusal(pictures[1])
    gallery = Gallery(parent, title, options, pictures, columns)
    chosen = gallery.exec()
    gallery.deleteLater()
    if chosen and (case := options[chosen - 1].case):
        session.edit(case, step=0)
