"""An outcome as a table, with a flag and perhaps a thumbnail in each row."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QDialogButtonBox,
    QHeaderView,
    QTableWidget,
    QTableWidgetItem,
    QVBoxLayout,
    QWidget,
)

from inksplit.basics import Pixels
from inksplit.drawing.images import to_image
from inksplit.gui.widgets import described, text

THUMBNAIL = QSize(96, 64)
# Behind a row's first cell and of its words, in either theme. The words say the same as the colour.
GOOD, DOUBTFUL, BAD = ("#cfe9d4", "#10391a"), ("#ffe2a8", "#3d2b00"), ("#b3261e", "#ffffff")
NARROW = 170  # pixels; a column that needs more shares what room is left


@dataclass(frozen=True)
class Row:
    cells: Sequence[str]
    flag: tuple[str, str] | None = None
    thumbnail: Pixels | None = None  # beside the second cell


def _icon(pixels: Pixels) -> QIcon:
    """Centred, so that the names line up, and never tinted by the selection."""
    frame = QPixmap(THUMBNAIL * 2)
    frame.fill(Qt.GlobalColor.transparent)
    image = to_image(pixels).scaled(
        frame.size(), Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
    )
    with QPainter(frame) as painter:
        painter.drawImage(frame.rect().center() - image.rect().center(), image)
    icon = QIcon(frame)
    icon.addPixmap(frame, QIcon.Mode.Selected)
    return icon


class TableDialog(QDialog):
    """It leaves the window free, so that a flagged row can be looked into."""

    def __init__(
        self,
        parent: QWidget,
        title: str,
        summary: str,
        columns: Sequence[str],
        rows: Sequence[Row],
        notes: Sequence[str] = (),
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(QSize(980, 600).boundedTo(parent.size() - QSize(40, 60)))
        lines = ("\t".join(cells) for cells in (columns, *(row.cells for row in rows)))
        self.words = "\n".join([summary, *lines, *notes])
        self.table = described(QTableWidget(len(rows), len(columns)), title, "")
        self._fill(columns, rows)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)
        copy = buttons.addButton("Copy", QDialogButtonBox.ButtonRole.ActionRole)
        copy.setToolTip("Copy all of this, for your records")
        copy.clicked.connect(lambda: QApplication.clipboard().setText(self.words))
        column = QVBoxLayout(self)
        for widget in (text(summary, bold=True), self.table, *map(text, notes), buttons):
            column.addWidget(widget)

    def _fill(self, columns: Sequence[str], rows: Sequence[Row]) -> None:
        table, header = self.table, self.table.horizontalHeader()
        table.setHorizontalHeaderLabels(list(columns))
        table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        table.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectRows)
        table.setVerticalScrollMode(QTableWidget.ScrollMode.ScrollPerPixel)
        table.setTabKeyNavigation(False)
        table.setIconSize(THUMBNAIL)
        table.verticalHeader().hide()
        for index, row in enumerate(rows):
            items = [QTableWidgetItem(cell) for cell in row.cells]
            if row.flag:
                items[0].setBackground(QColor(row.flag[0]))
                items[0].setForeground(QColor(row.flag[1]))
            if row.thumbnail is not None:
                items[1].setIcon(_icon(row.thumbnail))
            for place, item in enumerate(items):
                table.setItem(index, place, item)
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        table.resizeColumnsToContents()
        wide = [place for place in range(len(columns)) if table.columnWidth(place) > NARROW]
        for place in wide or [len(columns) - 1]:
            header.setSectionResizeMode(place, QHeaderView.ResizeMode.Stretch)
        header.sectionResized.connect(table.resizeRowsToContents, Qt.ConnectionType.QueuedConnection)
