"""The main window: its parts put together."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QByteArray, QEvent, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QSizePolicy, QStackedWidget, QToolBar, QWidget

from inksplit.gui.desk import make_desk
from inksplit.gui.dialogs import settings
from inksplit.gui.parts import Command, refusing
from inksplit.gui.shell import theme
from inksplit.gui.shell.actions import Actions
from inksplit.gui.shell.docks import Docks
from inksplit.gui.shell.start import StartPage
from inksplit.gui.shell.workspace import Workspace
from inksplit.gui.state.display import ARRANGEMENTS
from inksplit.gui.tasks.cases import recent_files
from inksplit.gui.tasks.dropping import take_dropped
from inksplit.gui.tasks.worker import Latest


class Window(QMainWindow):
    _built = False

    def __init__(self) -> None:
        super().__init__()
        theme.apply_theme(theme.chosen_theme())
        self.desk = desk = make_desk(self)
        self.commands = Actions(desk, self._run)
        self.menus = self.commands.menus(self.menuBar())
        self.start, self.workspace = StartPage(desk.actions["open"]), Workspace(desk, self.commands)
        self._stack = QStackedWidget()
        self.start.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._stack.addWidget(self.start)
        self._stack.addWidget(self.workspace)
        self.setCentralWidget(self._stack)
        self.addToolBar(self.workspace.bar)
        self.workspace.bar.toggleViewAction().setVisible(False)
        self.docks = Docks(desk)
        self.menus["View/Panels"].addActions([dock.toggleViewAction() for dock in self.docks.all.values()])
        self.menus["View/Panels"].addAction("&Reset layout", self.docks.reset)
        self.statusBar().addPermanentWidget(self.workspace.readout)
        self.statusBar().addPermanentWidget(self.workspace.zoom)
        self.statusBar().addPermanentWidget(self.workspace.views)
        self.setAcceptDrops(True)
        self._connect()
        self._restore()
        self._built = True
        self._restyle()
        self._follow()

    def _connect(self) -> None:
        desk = self.desk
        desk.live.changed.connect(self._follow_soon)
        self.workspace.canvas.dropped.connect(self._follow)
        desk.hand.changed.connect(self._follow)
        desk.session.refused.connect(desk.say)
        self.start.chosen.connect(desk.cases.open)
        desk.cases.recent_changed.connect(self.start.list_recent)
        desk.cases.autosave.failed.connect(self.statusBar().showMessage)
        self.menus["File/Open recent"].aboutToShow.connect(self._list_recent)

    def _run(self, command: Command) -> None:
        self.workspace.canvas.let_go()  # a key pressed in mid-stroke must not carry the stroke further
        with refusing(self.desk):
            command.run(self.desk)
        self._follow()

    def _restore(self) -> None:
        stored = settings()
        self.resize(1280, 700)
        if not self.restoreGeometry(stored.value("geometry", QByteArray())):  # type: ignore[arg-type]
            self.setWindowState(Qt.WindowState.WindowMaximized)
        if (arrangement := stored.value("arrangement")) in ARRANGEMENTS:
            self.desk.display.set(arrangement=arrangement)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self._built:
            self._restyle()
        super().changeEvent(event)

    def _restyle(self) -> None:
        """Style sheets and icons read the palette only when they are set."""
        for bar in self.findChildren(QToolBar):
            bar.setStyleSheet(theme.STYLE)
        for widget in self.findChildren(QWidget):
            if widget.styleSheet():
                widget.setStyleSheet(widget.styleSheet())
        self.commands.refresh(redraw=True)

    def _list_recent(self) -> None:
        menu = self.menus["File/Open recent"]
        menu.clear()
        for path in recent_files():
            menu.addAction(path.name.replace("&", "&&"), partial(self.desk.cases.open, path))
        if menu.isEmpty():
            menu.addAction("None yet").setEnabled(False)

    def _follow_soon(self) -> None:
        """Refreshing every command would take a third of each frame of a stroke."""
        if not self.workspace.canvas.dragged:
            self._follow()

    def _follow(self) -> None:
        session = self.desk.session
        self.commands.refresh()
        self._stack.setCurrentWidget(self.workspace if session.is_open else self.start)
        self.workspace.bar.setVisible(session.is_open)
        self.workspace.views.setVisible(session.is_open)
        name = f"{(session.path or session.scan.path).name}[*] – " if session.is_open else "[*]"
        self.setWindowTitle(f"{name}{'Read-only – ' * bool(session.locked)}InkSplit")
        self.setWindowModified(session.unsaved)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        urls = event.mimeData().urls()
        event.setAccepted(bool(urls) and all(url.isLocalFile() for url in urls))

    def dropEvent(self, event: QDropEvent) -> None:
        # Later, so that the program they were dragged from is not kept waiting by a question.
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls()]
        QTimer.singleShot(0, self, partial(take_dropped, self.desk, paths))

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.desk.cases.may_leave():
            event.ignore()
            return
        settings().setValue("geometry", self.saveGeometry())
        settings().setValue("arrangement", self.desk.display.arrangement)
        self.desk.session.close()
        self.desk.cases.autosave.stop()
        for lane in self.findChildren(Latest):
            lane.stop()
