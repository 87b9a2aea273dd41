"""The side panels in their docks."""

from itertools import pairwise

from PySide6.QtCore import QByteArray, QEvent, QObject, Qt
from PySide6.QtWidgets import QDockWidget, QFrame, QScrollArea, QTabBar, QTabWidget, QWidget

from inksplit.gui.desk import Desk
from inksplit.gui.dialogs import settings
from inksplit.gui.kind_view import view_of
from inksplit.gui.parts import Panel, declared

LEFT, RIGHT = Qt.DockWidgetArea.LeftDockWidgetArea, Qt.DockWidgetArea.RightDockWidgetArea
# Each area's side and width. Together they leave the pictures over 60% of a screen 1366 pixels wide.
AREAS = {"navigator": (LEFT, 232), "left": (LEFT, 232), "right": (RIGHT, 260)}
HEIGHTS = [1, 3]  # of the navigator and the panels beneath it, in proportion
TABS = """
QTabBar::tab { padding: 5px 4px; color: palette(window-text); border-bottom: 2px solid palette(mid); }
QTabBar::tab:selected { border-bottom-color: palette(highlight); }
"""  # narrow, so that no title is cut short
LAYOUT = 2  # of Qt's saved state; one with other panels is ignored


class Docks(QObject):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk.window)
        self.window, self.session = desk.window, desk.session
        self.panels: dict[str, QWidget] = {}
        self.all: dict[str, QDockWidget] = {}
        self.window.setTabPosition(LEFT | RIGHT, QTabWidget.TabPosition.North)
        panels: list[Panel] = sorted(declared("PANELS"), key=lambda panel: panel.place)
        self._fronts = [self._stack(desk, area, [p for p in panels if p.area == area]) for area in AREAS]
        self.window.installEventFilter(self)
        self._original = self.window.saveState(LAYOUT)
        self._arranged = settings().value(f"layout-{LAYOUT}", None)
        self._shown, self._kind = True, ""
        self._show(False)
        desk.display.panel_wanted.connect(self.bring_up)
        desk.session.changed.connect(self._follow)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Qt makes the tab bars when it likes, and a style sheet reads the palette only when it is set."""
        if event.type() in (QEvent.Type.ChildPolished, QEvent.Type.PaletteChange):
            for bar in watched.children():
                if isinstance(bar, QTabBar):
                    bar.setStyleSheet(TABS)
                    bar.setDrawBase(False)
        return False

    def _stack(self, desk: Desk, area: str, panels: list[Panel]) -> QDockWidget:
        """Gives the one in front."""
        (side, width), docks = AREAS[area], []
        for panel in panels:
            self.panels[panel.title] = panel.make(desk)
            scroll = QScrollArea(widgetResizable=True)
            scroll.setFrameShape(QFrame.Shape.NoFrame)
            scroll.setWidget(self.panels[panel.title])
            scroll.setMinimumWidth(width)
            self.all[panel.title] = dock = QDockWidget(panel.title, self.window)
            dock.setObjectName(panel.title)
            dock.setWidget(scroll)
            dock.setTitleBarWidget(QWidget())  # its tab names it already
            self.window.addDockWidget(side, dock)
            docks.append(dock)
        for earlier, later in pairwise(docks):
            self.window.tabifyDockWidget(earlier, later)
        docks[0].raise_()
        return docks[0]

    def _show(self, shown: bool) -> None:
        """The start page has no panels."""
        if shown == self._shown:
            return
        self._shown = shown
        if shown and not (self._arranged and self.window.restoreState(QByteArray(self._arranged), LAYOUT)):  # type: ignore[call-overload]
            self.reset()
        for dock in self.all.values():
            dock.toggleViewAction().setEnabled(shown)
            if not shown:
                dock.hide()

    def remember(self) -> None:
        if self._shown:
            self._arranged = self.window.saveState(LAYOUT)
            settings().setValue(f"layout-{LAYOUT}", self._arranged)

    def reset(self) -> None:
        self.window.restoreState(self._original, LAYOUT)
        self.window.resizeDocks(
            self._fronts, [width for _, width in AREAS.values()], Qt.Orientation.Horizontal
        )
        heights = [self.window.height() * share // sum(HEIGHTS) for share in HEIGHTS]
        self.window.resizeDocks(self._fronts[:2], heights, Qt.Orientation.Vertical)

    def bring_up(self, title: str) -> None:
        if self._shown:
            self.all[title].show()
            self.all[title].raise_()

    def _follow(self) -> None:
        session = self.session
        if not session.is_open:
            self.remember()
        self._show(session.is_open)
        if session.is_open and session.kind.key != self._kind:
            self._kind, wanted = session.kind.key, self.all[view_of(session.kind.key).panel]
            if not wanted.isHidden():  # one that the examiner has closed stays so
                wanted.raise_()
