"""The case's identifiers, notes and transcription, and its log of exports."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QFormLayout, QLineEdit, QPlainTextEdit, QVBoxLayout, QWidget

from inksplit.gui.session import Session
from inksplit.gui.widgets import described, text

LINES = {
    "case_id": ("Case", "Your laboratory's case number; it heads each page of the report"),
    "item_id": ("Item", "The exhibit or item number"),
    "examiner": ("Examiner", "Who did this examination"),
}
PARAGRAPHS = {
    "transcription": ("Transcription", "What you read in the result; it goes in the report"),
    "notes": ("Notes", "Your notes; they go in the report"),
}


class DetailsPanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.lines = {key: described(QLineEdit(), *words) for key, words in LINES.items()}
        self.paragraphs = {key: described(QPlainTextEdit(), *words) for key, words in PARAGRAPHS.items()}
        self.log = described(QPlainTextEdit(readOnly=True), "Exports", "Every file written from this case")
        self._shown: tuple[object, ...] = ()
        column, form = QVBoxLayout(self), QFormLayout()
        column.addLayout(form)
        for key, line in self.lines.items():
            form.addRow(line.accessibleName(), line)
            line.textEdited.connect(lambda words, key=key: self._typed(key, words))
        for key, editor in self.paragraphs.items():
            editor.textChanged.connect(lambda key=key: self._typed(key, self.paragraphs[key].toPlainText()))
        for editor in (*self.paragraphs.values(), self.log):
            editor.setTabChangesFocus(True)
            column.addWidget(text(editor.accessibleName(), bold=True))
            column.addWidget(editor, 1)
        session.changed.connect(self._follow)

    def _typed(self, key: str, words: str) -> None:
        case = self.session.case
        self.session.amend(replace(case, details=replace(case.details, **{key: words})))

    def _follow(self) -> None:
        if not self.session.is_open or self._shown == (self.session.case.details, self.session.case.exports):
            return
        details, exports = self._shown = self.session.case.details, self.session.case.exports
        for key, line in self.lines.items():
            if line.text() != getattr(details, key):
                line.setText(getattr(details, key))
        for key, editor in self.paragraphs.items():
            if editor.toPlainText() != getattr(details, key):
                with QSignalBlocker(editor):
                    editor.setPlainText(getattr(details, key))
        self.log.setPlainText(
            "\n".join(f"{e.date[:16].replace('T', ' ')}  {Path(e.path).name}" for e in exports)
        )
