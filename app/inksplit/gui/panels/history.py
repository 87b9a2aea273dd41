"""The case's history."""

from pathlib import Path

from PySide6.QtWidgets import QPlainTextEdit

from inksplit.case.history import Entry
from inksplit.gui.desk import Desk
from inksplit.gui.parts import Panel
from inksplit.gui.widgets import described


class HistoryPanel(QPlainTextEdit):
    def __init__(self, desk: Desk) -> None:
        super().__init__(readOnly=True)
        self.session = desk.session
        self._shown: tuple[Entry, ...] = ()
        described(self, "History", "Every file written from this case, and every record that was replaced")
        self.session.changed.connect(self._follow)

    def _follow(self) -> None:
        if self.session.is_open and self.session.case.history is not self._shown:
            self._shown = self.session.case.history
            lines = (f"{e.date[:16].replace('T', ' ')}  {Path(e.path).name or e.words}" for e in self._shown)
            self.setPlainText("\n".join(lines))


PANELS = (Panel("History", "left", 3, HistoryPanel),)
