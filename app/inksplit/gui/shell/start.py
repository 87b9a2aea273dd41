"""The start page: open a file, or try a sample."""

from pathlib import Path

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QAction, QIcon
from PySide6.QtWidgets import (
    QHBoxLayout,
    QLabel,
    QListWidget,
    QListWidgetItem,
    QPushButton,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from inksplit.case.samples import SAMPLES, sample_case
from inksplit.gui.tasks.cases import recent_files
from inksplit.gui.widgets import described, row, text
from inksplit.storage import resource

THUMBNAIL = QSize(195, 104)


class StartPage(QWidget):
    chosen = Signal(Path)

    def __init__(self, open_action: QAction) -> None:
        super().__init__()
        logo, title = QLabel(), text("InkSplit", bold=True)
        logo.setPixmap(QIcon(str(resource("icon.svg"))).pixmap(56, 56))
        logo.setFixedWidth(64)
        font = title.font()
        font.setPointSize(24)
        title.setFont(font)
        self.open = described(QPushButton("Open a scan or a case…"), "Open", open_action.toolTip())
        self.open.setFixedSize(self.open.sizeHint() + QSize(48, 14))
        self.open.setDefault(True)
        self.open.clicked.connect(open_action.trigger)
        self.samples = {name: self._sample(name, words) for name, words in SAMPLES.items()}
        self.recent = described(QListWidget(), "Recent files", "Click one to open it")
        self.recent.setMaximumHeight(170)
        self.recent.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.recent.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        for signal in (self.recent.itemClicked, self.recent.itemActivated):
            signal.connect(lambda item: self.chosen.emit(item.data(Qt.ItemDataRole.UserRole)))
        self._recent_title = text("Recent", bold=True)

        column = QVBoxLayout()
        column.setSpacing(10)
        column.addStretch(2)
        column.addLayout(row(logo, title))
        column.addWidget(text("Remove an ink that is in the way, or see whether two inks differ."))
        column.addSpacing(6)
        column.addLayout(
            row(
                self.open,
                text("  or drop one here: TIFF, PNG, JPEG, PDF, HEIC, camera RAW and more", quiet=True),
            )
        )
        column.addSpacing(14)
        column.addWidget(text("Or try a ready-painted sample (simulated)", bold=True))
        column.addLayout(row(*self.samples.values()))
        column.addSpacing(6)
        column.addWidget(self._recent_title)
        column.addWidget(self.recent)
        column.addStretch(3)
        centred = QHBoxLayout(self)
        centred.addStretch()
        centred.addLayout(column)
        centred.addStretch()
        self.list_recent()

    def _sample(self, name: str, words: str) -> QToolButton:
        tile = described(QToolButton(), words, f"{words}: a simulated page, already painted")
        tile.setText(words)
        tile.setIcon(QIcon(str(resource(f"samples/{name}-thumbnail.jpg"))))
        tile.setIconSize(THUMBNAIL)
        tile.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        tile.clicked.connect(lambda: self.chosen.emit(sample_case(name)))
        return tile

    def list_recent(self) -> None:
        self.recent.clear()
        for path in (paths := recent_files()):
            QListWidgetItem(f"{path.name}   —   {path.parent}", self.recent).setData(
                Qt.ItemDataRole.UserRole, path
            )
        for widget in (self.recent, self._recent_title):
            widget.setVisible(bool(paths))
