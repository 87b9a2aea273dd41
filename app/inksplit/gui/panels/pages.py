"""The strip of a case's pages."""

from html import escape

import cv2
from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QIcon, QImage, QPainter, QPixmap
from PySide6.QtWidgets import QListView, QListWidget, QListWidgetItem

from inksplit.basics import Array, Progress, Refusal
from inksplit.case.case import Page
from inksplit.case.evidence import read_page
from inksplit.case.screen import viewer
from inksplit.drawing.images import to_image
from inksplit.gui.live import Live
from inksplit.gui.widgets import described
from inksplit.gui.worker import Latest
from inksplit.imaging.strips import cut

SIDE = 56
LARGE = 50e6  # pixels; pages like this are not read for a thumbnail until they are visited


def _thumbnail(pixels: Array, icc: bytes | None) -> QImage:
    scale = 2 * SIDE / max(pixels.shape)
    size = [max(round(side * scale), 1) for side in pixels.shape[1::-1]]
    square = QImage(2 * SIDE, 2 * SIDE, QImage.Format.Format_ARGB32)  # so that the strip never shifts
    square.fill(Qt.GlobalColor.transparent)
    with QPainter(square) as painter:
        picture = to_image(viewer(icc)(cv2.resize(pixels, size, interpolation=cv2.INTER_AREA)))
        painter.drawImage(SIDE - size[0] // 2, SIDE - size[1] // 2, picture)
    return square


class PageStrip(QListWidget):
    chosen = Signal(int)

    def __init__(self, live: Live) -> None:
        super().__init__()
        self.live, self.session, self.lane = live, live.session, Latest(self)
        self._listed: list[tuple[str, int]] = []
        self._pictured: set[int] = set()
        described(self, "Pages", "The pages of this case; a dot marks those with painting")
        self.setViewMode(QListView.ViewMode.IconMode)
        self.setMovement(QListView.Movement.Static)
        self.setWrapping(False)
        self.setIconSize(QSize(SIDE, SIDE))
        self.setGridSize(QSize(SIDE + 24, SIDE + 26))
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFixedHeight(SIDE + 42)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.clicked.connect(lambda index: self.chosen.emit(index.row()))
        self.horizontalScrollBar().valueChanged.connect(self._fetch)
        live.changed.connect(self.follow)

    def follow(self) -> None:
        pages = self.session.case.pages if self.session.is_open else ()
        self.setVisible(len(pages) > 1)
        if (listed := [(page.evidence.sha256, page.number) for page in pages]) != self._listed:
            self._list(pages)
            self._listed = listed
        if len(pages) < 2:
            return
        for index, page in enumerate(pages):
            self.item(index).setText(f"{index + 1}{' •' * any(each.begun for each in page.analyses)}")
        self.setCurrentRow(current := self.session.place.page)
        if (sheet := self.live.sheet) and current not in self._pictured:
            height, width = sheet.originals[-1].shape[:2]
            self._show(
                current, _thumbnail(cut(sheet.originals[-1], (0, 0, width, height)), sheet.source.scan.icc)
            )
        self._fetch()

    def _list(self, pages: tuple[Page, ...]) -> None:
        self.lane.drop()
        self.clear()
        self._pictured = set()
        blank = QPixmap(SIDE, SIDE)
        blank.fill(self.palette().mid().color())
        for page in pages:
            item = QListWidgetItem(QIcon(blank), "", self)
            item.setToolTip(f"<p>{escape(page.title)}</p>")

    def _show(self, index: int, picture: QImage | str) -> None:
        self._pictured.add(index)
        if isinstance(picture, str):
            self.item(index).setToolTip(f"<p>{escape(picture)}</p>")
        else:
            self.item(index).setIcon(QIcon(QPixmap.fromImage(picture)))
        self._fetch()

    def _fetch(self) -> None:
        if self.lane.busy or not self.live.sheet or self.session.scan.pixels.size > 3 * LARGE:
            return
        unpictured = (n for n in range(self.count()) if n not in self._pictured)
        index = next(
            (n for n in unpictured if self.visualItemRect(self.item(n)).intersects(self.rect())), None
        )
        if index is None:
            return
        page = self.session.case.pages[index]

        def read(progress: Progress) -> QImage | str:
            try:
                scan = read_page(page, progress)
            except Refusal as refusal:
                return str(refusal)
            return _thumbnail(scan.pixels, scan.icc)

        self.lane.submit(read, lambda picture: self._show(index, picture))
