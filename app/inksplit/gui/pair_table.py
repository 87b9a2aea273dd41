"""The table of every pair of entries, in a window of its own, with their plot and the two chosen passages."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractItemView, QDialog, QGridLayout, QTableView, QVBoxLayout, QWidget

from inksplit.basics import Progress, Refusal
from inksplit.drawing.entries import DIAGONAL, KEY, SHADES, SIGNS, paint_entries
from inksplit.drawing.images import to_image
from inksplit.engine.kinds.entries import Tabled
from inksplit.engine.passages import passage_picture
from inksplit.gui.desk import Desk
from inksplit.gui.kinds.compare import verdict_label
from inksplit.gui.tasks.worker import Latest
from inksplit.gui.widgets import button, described, plain_tip, row, text
from inksplit.methods.comparison.wording import HEADLINES

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
ROOT = QModelIndex()
LONGEST_NAME = 32  # letters in a row's heading


class Pairs(QAbstractTableModel):
    """Rows and columns are both in the table's order."""

    result: Tabled | None = None

    def show_result(self, result: Tabled | None) -> None:
        self.beginResetModel()
        self.result = result
        self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.result.passages) if self.result else 0

    columnCount = rowCount

    def entries_at(self, index: Index) -> tuple[int, int]:
        assert self.result
        return int(self.result.table.order[index.row()]), int(self.result.table.order[index.column()])

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if not self.result or role not in (Role.DisplayRole, Role.ToolTipRole):
            return None
        passage = self.result.passages[self.result.table.order[section]]
        if role == Role.ToolTipRole:
            return plain_tip(f"{passage.name}, on {passage.page.title}")
        return f"{section + 1}" + f".  {passage.name[:LONGEST_NAME]}" * (
            orientation == Qt.Orientation.Vertical
        )

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if not self.result:
            return None
        a, b = self.entries_at(index)
        if a == b:
            return QColor(DIAGONAL) if role == Role.BackgroundRole else None
        finding = self.result.pair(a, b)["finding"]
        answers: dict[int, Any] = {
            Role.DisplayRole: SIGNS[finding],
            Role.AccessibleTextRole: HEADLINES[finding],
            Role.BackgroundRole: QColor(SHADES[finding]),
            Role.ForegroundRole: QColor("black"),
            Role.TextAlignmentRole: Qt.AlignmentFlag.AlignCenter,
        }
        return plain_tip(self.result.pair_statement(a, b)) if role == Role.ToolTipRole else answers.get(role)


class EntriesPlot(QWidget):
    result: Tabled | None = None
    chosen: tuple[int, ...] = ()

    def __init__(self) -> None:
        super().__init__()
        tip = "Like entries lie together, numbered as in the table. Lines join those not distinguished."
        described(self, "Plot of the entries", tip)
        self.setMinimumHeight(220)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.result:
            with QPainter(self) as painter:
                paint_entries(
                    painter, QRectF(self.rect()), self.result, self.palette().text().color(), self.chosen
                )


class PassageView(QWidget):
    image: QImage | None = None

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.image:
            size = self.image.size().scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio)
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
                painter.drawImage(QRectF(0, 0, size.width(), size.height()), self.image)


class PairTable(QDialog):
    """It follows the open analysis, and leaves the page free to be painted."""

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk.window)
        self.desk, self.pairs, self._reading = desk, Pairs(self), Latest(self)
        self.setWindowTitle("Every pair of entries")
        self.table = described(QTableView(), "Pairs of entries", "Click a square to see both passages")
        self.table.setModel(self.pairs)
        self.table.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        for header, lines in ((self.table.horizontalHeader(), 2), (self.table.verticalHeader(), 1.5)):
            header.setMinimumSectionSize(8)
            header.setDefaultSectionSize(round(lines * self.fontMetrics().height()))
        self.table.selectionModel().currentChanged.connect(self._choose)
        self.summary, self.headline, self.statement, self.plot = (
            text(),
            verdict_label(),
            text(),
            EntriesPlot(),
        )
        self.captions = [text(bold=True), text(bold=True)]
        self.passages = [
            described(PassageView(), f"{name} passage", "As scanned") for name in ("First", "Second")
        ]
        self._lay_out()
        self.finished.connect(self._reading.stop)
        desk.live.changed.connect(self.follow)

    def _lay_out(self) -> None:
        above, below, column = QGridLayout(), QGridLayout(), QVBoxLayout(self)
        above.addWidget(self.table, 0, 0)
        above.addWidget(self.plot, 0, 1)
        above.addWidget(text(KEY, quiet=True), 1, 0)
        above.addLayout(
            row(*(button(self.desk.actions[name]) for name in ("export-pairs", "export-entries"))), 1, 1
        )
        above.setColumnStretch(0, 2)
        above.setColumnStretch(1, 1)
        for side, (caption, passage) in enumerate(zip(self.captions, self.passages)):
            passage.setMinimumHeight(110)
            below.addWidget(caption, 0, side)
            below.addWidget(passage, 1, side)
            below.setColumnStretch(side, 1)
        below.setRowStretch(1, 1)
        column.addWidget(self.summary)
        column.addLayout(above, 3)
        column.addWidget(self.headline)
        column.addWidget(self.statement)
        column.addLayout(below, 1)
        self.resize(self.desk.window.size() * 0.85)

    def follow(self) -> None:
        found = self.desk.live.preview.result
        result = found if isinstance(found, Tabled) and self.isVisible() else None
        if result is not self.pairs.result or not result:
            self.pairs.show_result(result)
            self.plot.result = result
            self.summary.setText(result.statement if result else "The open analysis has no table of entries.")
            self._choose(ROOT)

    def _choose(self, index: Index) -> None:
        result, self.plot.chosen = self.pairs.result, ()
        self._reading.drop()
        self.headline.setText("")
        self.statement.setText("Click a square to see both passages, with their finding." if result else "")
        for caption in self.captions:
            caption.setText("")
        self._show_passages([None, None])
        if result and index.isValid() and index.row() != index.column():
            self._show_pair(result, *self.pairs.entries_at(index))
        self.plot.update()

    def _show_pair(self, result: Tabled, a: int, b: int) -> None:
        self.plot.chosen, passages, sources = (
            (a, b),
            (result.passages[a], result.passages[b]),
            self.desk.session.sources,
        )
        self.headline.setText(HEADLINES[result.pair(a, b)["finding"]])
        self.statement.setText(result.pair_statement(a, b))
        for caption, passage in zip(self.captions, passages):
            caption.setText(passage.caption)

        def read(progress: Progress) -> list[QImage | None]:
            try:
                return [to_image(passage_picture(passage, sources, progress)) for passage in passages]
            except Refusal:  # its file has gone since it was measured, as turning to that page will say
                return [None, None]

        self._reading.submit(read, self._show_passages)

    def _show_passages(self, images: list[QImage | None]) -> None:
        for view, image in zip(self.passages, images):
            view.image = image
            view.update()
