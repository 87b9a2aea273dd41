"""What the examiner writes about the case, the open item, its page and the open analysis."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QVBoxLayout, QWidget

from inksplit.case import edits
from inksplit.case.case import Case
from inksplit.gui.desk import Desk
from inksplit.gui.parts import Panel
from inksplit.gui.state.session import Session
from inksplit.gui.widgets import described, text


@dataclass(frozen=True)
class Owner:
    """A part of the case that has typed fields."""

    of: Callable[[Session], Any]
    put: Callable[[Case, Any], Case]


CASE = Owner(lambda session: session.case.header, lambda case, header: replace(case, header=header))
ITEM = Owner(lambda session: session.item, edits.with_item)
PAGE = Owner(lambda session: session.page, edits.with_page)
ANALYSIS = Owner(lambda session: session.analysis, edits.with_analysis)
# By name: its owner and field, its tooltip, and whether it takes paragraphs.
FIELDS = {
    "Case number": (
        CASE,
        "case_id",
        "Your laboratory's case number; it heads each page of the report",
        False,
    ),
    "Examiner": (CASE, "examiner", "Who did this examination", False),
    "Item number": (ITEM, "number", "The exhibit number of the open document", False),
    "Item description": (ITEM, "description", "What the open document is", False),
    "Page captured with": (PAGE, "device", "The scanner or camera, and its settings", False),
    "Transcription of the item": (ITEM, "transcription", "What you read on it; it goes in the report", True),
    "Opinion on this analysis": (ANALYSIS, "opinion", "Your own reading of this result", True),
    "Instructions": (CASE, "instructions", "What you were asked, and by whom", True),
    "Opinion on the case": (CASE, "opinion", "Your own conclusion; it goes in the report", True),
    "Notes": (CASE, "notes", "Your notes; they go in the report", True),
}
PARAGRAPH = 4  # lines in sight


class DetailsPanel(QWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.session = desk.session
        self.editors: dict[str, QLineEdit | QPlainTextEdit] = {}
        column = QVBoxLayout(self)
        column.setContentsMargins(6, 6, 6, 6)
        column.setSpacing(2)
        for name, (_, _, tip, long) in FIELDS.items():
            editor = self.editors[name] = (
                described(QPlainTextEdit(), name, tip) if long else described(QLineEdit(), name, tip)
            )
            editor.textChanged.connect(lambda *_, name=name: self._typed(name))
            if isinstance(editor, QPlainTextEdit):
                editor.setTabChangesFocus(True)
                editor.setFixedHeight(PARAGRAPH * self.fontMetrics().lineSpacing() + 10)
            column.addWidget(text(name, quiet=True))
            column.addWidget(editor)
            column.addSpacing(3)
        column.addStretch()
        self.session.changed.connect(self._follow)

    def _words(self, name: str) -> str:
        editor = self.editors[name]
        return editor.text() if isinstance(editor, QLineEdit) else editor.toPlainText()

    def _typed(self, name: str) -> None:
        owner, field, *_ = FIELDS[name]
        case, typed = self.session.case, replace(owner.of(self.session), **{field: self._words(name)})
        self.session.write(edits.without_stale_records(case, owner.put(case, typed)))

    def _follow(self) -> None:
        if not self.session.is_open:
            return
        for name, (owner, field, *_) in FIELDS.items():
            editor, words = self.editors[name], getattr(owner.of(self.session), field)
            editor.setReadOnly(bool(self.session.locked))
            if self._words(name) != words:
                with QSignalBlocker(editor):
                    editor.setText(words) if isinstance(editor, QLineEdit) else editor.setPlainText(words)


PANELS = (Panel("Case", "left", 1, DetailsPanel),)
