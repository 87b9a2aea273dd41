"""What the open analysis has found, as its kind shows it."""

from collections.abc import Callable

from PySide6.QtWidgets import QVBoxLayout, QWidget

from inksplit.engine.kind import all_kinds
from inksplit.gui.desk import Desk
from inksplit.gui.kind_view import KindView, view_of
from inksplit.gui.parts import Panel
from inksplit.gui.widgets import text


class ByKind(QWidget):
    """One widget for each kind that has one, of which only the open analysis's shows."""

    def __init__(self, desk: Desk, make: Callable[[KindView], QWidget | None], otherwise: str = "") -> None:
        super().__init__()
        self.session, self._otherwise = desk.session, text(otherwise, quiet=True)
        self.widgets = {kind.key: made for kind in all_kinds() if (made := make(view_of(kind.key)))}
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        self._otherwise.setMargin(9)
        for widget in (*self.widgets.values(), self._otherwise):
            column.addWidget(widget)
            widget.hide()
        desk.session.changed.connect(self._follow)

    def _follow(self) -> None:
        if self.session.is_open:
            for key, widget in self.widgets.items():
                widget.setVisible(key == self.session.kind.key)
            self._otherwise.setVisible(
                bool(self._otherwise.text()) and self.session.kind.key not in self.widgets
            )


def _panel(desk: Desk) -> QWidget:
    return ByKind(
        desk, lambda view: view.findings(desk), "This kind of analysis gives a picture, and no finding."
    )


PANELS = (Panel("Finding", "right", 1, _panel),)
