"""The case's items, their pages and the analyses on each, by name."""

from dataclasses import dataclass
from functools import partial

import cv2
from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtGui import QIcon, QImage, QPainter, QPixmap
from PySide6.QtWidgets import QMenu, QTreeWidget, QTreeWidgetItem, QVBoxLayout, QWidget

from inksplit.basics import Progress, Refusal
from inksplit.case.case import Case
from inksplit.case.evidence import Id
from inksplit.case.page import Page
from inksplit.drawing.images import to_image
from inksplit.engine.kind import title_of
from inksplit.engine.screen import viewer
from inksplit.engine.sources import Source, Sources
from inksplit.gui.desk import Desk
from inksplit.gui.parts import Panel
from inksplit.gui.tasks import navigation
from inksplit.gui.tasks.worker import Latest
from inksplit.gui.widgets import button, described, plain_tip, row

SIDE = 30  # of a thumbnail
LARGE = 50e6  # pixels; pages like this are not read for a thumbnail until they are visited
MENU = (
    "new-analysis",
    "copy-analysis",
    "rename-analysis",
    "delete-analysis",
    "add-scan",
    "move-page",
    "remove-scan",
)
PageKey = tuple[str, int]  # its file's hash, and its number there


@dataclass(frozen=True)
class Row:
    depth: int
    title: str
    page: Id
    analysis: Id | None = None
    pictured: bool = False


def rows_of(case: Case) -> list[Row]:
    """An item of one page takes one row."""
    rows = []
    for item in case.items:
        several = len(item.pages) > 1
        rows.append(Row(0, item.title, item.pages[0].id, pictured=not several))
        files = {page.evidence.sha256 for page in item.pages}
        for page in item.pages:
            if several:
                rows.append(
                    Row(1, page.title if len(files) > 1 else f"Page {page.number}", page.id, pictured=True)
                )
            rows += [
                Row(1 + several, title_of(case.work(a)), page.id, a.id) for a in case.analyses_on(page.id)
            ]
    return rows


def _key(page: Page) -> PageKey:
    return page.evidence.sha256, page.number


def _thumbnail(source: Source) -> QImage:
    shrink = 2 ** (len(source.original.levels) - 1)
    small = source.original.cut((0, 0, *source.original.size_at(shrink)), shrink)
    size = [max(round(side * 2 * SIDE / max(small.shape)), 1) for side in small.shape[1::-1]]
    square = QImage(2 * SIDE, 2 * SIDE, QImage.Format.Format_ARGB32)  # so that the names line up
    square.fill(Qt.GlobalColor.transparent)
    with QPainter(square) as painter:
        picture = to_image(viewer(source.scan.icc)(cv2.resize(small, size, interpolation=cv2.INTER_AREA)))
        painter.drawImage(SIDE - size[0] // 2, SIDE - size[1] // 2, picture)
    return square


def _untinted(image: QImage) -> QIcon:
    """Qt would wash a selected row's picture in blue, which an examiner of colours must not be shown."""
    icon = QIcon()
    for mode in (QIcon.Mode.Normal, QIcon.Mode.Selected):
        icon.addPixmap(QPixmap.fromImage(image), mode)
    return icon


class Navigator(QWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.desk, self.session, self.lane = desk, desk.session, Latest(self)
        self.items: dict[Row, QTreeWidgetItem] = {}
        self._rows: list[Row] = []
        self._thumbnails: dict[PageKey, QIcon] = {}
        self.tree = tree = described(QTreeWidget(), "Navigator", "The items, pages and analyses of this case")
        tree.setHeaderHidden(True)
        tree.setIndentation(12)
        tree.setIconSize(QSize(SIDE, SIDE))
        tree.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        tree.setExpandsOnDoubleClick(False)
        tree.setMinimumHeight(2 * SIDE)
        tree.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        tree.itemClicked.connect(self._go)
        tree.itemDoubleClicked.connect(
            lambda item: desk.actions["rename-analysis"].trigger() if self._row(item).analysis else None
        )
        tree.customContextMenuRequested.connect(self._menu)
        tree.verticalScrollBar().valueChanged.connect(self._fetch)
        column = QVBoxLayout(self)
        column.setContentsMargins(6, 4, 6, 0)
        column.setSpacing(3)
        column.addWidget(tree)
        column.addLayout(row(button(desk.actions["add-scan"]), button(desk.actions["new-analysis"])))
        desk.live.changed.connect(self._follow)

    def _row(self, item: QTreeWidgetItem) -> Row:
        return self._rows[item.data(0, Qt.ItemDataRole.UserRole)]

    def _go(self, item: QTreeWidgetItem) -> None:
        clicked = self._row(item)
        navigation.go_to(self.desk.window, self.session, clicked.page, clicked.analysis)

    def _menu(self, position: QPoint) -> None:
        if item := self.tree.itemAt(position):
            self._go(item)
        menu = QMenu(self)
        menu.addActions([self.desk.actions[name] for name in MENU])
        menu.insertSeparator(self.desk.actions["add-scan"])
        menu.exec(self.tree.viewport().mapToGlobal(position))
        menu.deleteLater()

    def _list(self, rows: list[Row]) -> None:
        scrolled = self.tree.verticalScrollBar().value()
        self.tree.clear()
        self._rows, self.items, parents = rows, {}, [self.tree.invisibleRootItem()]
        for index, each in enumerate(rows):
            item = self.items[each] = QTreeWidgetItem(parents[each.depth], [each.title])
            item.setData(0, Qt.ItemDataRole.UserRole, index)
            item.setToolTip(0, plain_tip(each.title))
            parents[each.depth + 1 :] = [item]
        self.tree.expandAll()
        self._picture()
        self.tree.verticalScrollBar().setValue(scrolled)

    def _picture(self) -> None:
        blank = QImage(SIDE, SIDE, QImage.Format.Format_RGB32)
        blank.fill(self.palette().mid().color())
        waiting = _untinted(blank)
        for each, item in self.items.items():
            if each.pictured:
                item.setIcon(0, self._thumbnails.get(_key(self.session.case.pages[each.page]), waiting))

    def _follow(self) -> None:
        if not self.session.is_open:
            self.lane.drop()
            self._thumbnails = {}
            self._list([])
            return
        if (rows := rows_of(self.session.case)) != self._rows:
            self._list(rows)
        place = self.session.place
        here = [
            each
            for each in rows
            if each.page == place.page and (each.pictured or each.analysis == place.analysis)
        ]
        if self.tree.currentItem() is not self.items[here[-1]]:
            self.tree.setCurrentItem(self.items[here[-1]])
        if (page := self.desk.live.prepared) and _key(self.session.page) not in self._thumbnails:
            self._show(_key(self.session.page), _thumbnail(page.source))
        self._fetch()

    def _show(self, key: PageKey, picture: QImage) -> None:
        self._thumbnails[key] = _untinted(picture)
        self._picture()
        self._fetch()

    def _fetch(self) -> None:
        """The thumbnail of one page that is in sight and has none."""
        if self.lane.busy or not self.desk.live.prepared or self.session.scan.pixels.size > 3 * LARGE:
            return
        pages, sight = self.session.case.pages, self.tree.viewport().rect()
        for each, item in self.items.items():
            page = pages.get(each.page)
            wanted = each.pictured and page and _key(page) not in self._thumbnails
            if wanted and page and self.tree.visualItemRect(item).intersects(sight):
                self.lane.submit(partial(_read_thumbnail, page), partial(self._show, _key(page)))
                return


def _read_thumbnail(page: Page, progress: Progress) -> QImage:
    """Empty for a page that cannot be read. It is read apart, to leave the open one in memory."""
    try:
        return _thumbnail(Sources().plain(page, progress))
    except Refusal:
        return QImage()


PANELS = (Panel("Navigator", "navigator", 0, Navigator),)
