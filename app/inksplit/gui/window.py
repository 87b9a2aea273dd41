"""The main window: its parts put together, and each command tied to what does it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QByteArray, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QSizePolicy, QStackedWidget, QToolBar

from inksplit.gui import availability, editing, help, theme
from inksplit.gui.actions import ARRANGEMENTS, LABELS, THEMES, TOOLS, draw_icons, make_actions, make_menus
from inksplit.gui.cases import Cases, recent_files
from inksplit.gui.dialogs import settings
from inksplit.gui.docks import Docks
from inksplit.gui.exports import Exports
from inksplit.gui.jobs import Jobs
from inksplit.gui.live import Live
from inksplit.gui.session import Session
from inksplit.gui.start import StartPage
from inksplit.gui.worker import Latest
from inksplit.gui.workspace import Workspace
from inksplit.imaging.marks import Stroke


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.session = Session(self)
        self.live, self.jobs = Live(self.session), Jobs(self)
        self.commands = make_actions(self)
        self.menus = make_menus(self, self.commands)
        self.cases, self.exports = Cases(self, self.session, self.jobs), Exports(self, self.live, self.jobs)
        self.start, self.workspace = StartPage(self.commands["open"]), Workspace(self.live, self.commands)
        self.canvas = self.workspace.canvas
        self._stack = QStackedWidget()
        self.start.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._stack.addWidget(self.start)
        self._stack.addWidget(self.workspace)
        self.setCentralWidget(self._stack)
        self.addToolBar(self.workspace.bar)
        self.workspace.bar.toggleViewAction().setVisible(False)
        self.docks = Docks(self, self.canvas, self.commands)
        self.menus["Panels"].addActions([dock.toggleViewAction() for dock in self.docks.all.values()])
        self.menus["Panels"].addAction(self.commands["reset-layout"])
        self.statusBar().addPermanentWidget(self.workspace.readout)
        self.statusBar().addPermanentWidget(self.workspace.zoom)
        self.setAcceptDrops(True)
        self._connect()
        self._restore()
        self._follow()

    def _handlers(self) -> dict[str, Callable[[], object]]:
        session, canvas, cases, exports = self.session, self.canvas, self.cases, self.exports

        def ticked(name: str) -> bool:
            return self.commands[name].isChecked()

        return {
            "open": cases.choose,
            "add-scan": cases.add_scan,
            "remove-scan": cases.remove_scan,
            "save": cases.save,
            "save-as": cases.save_as,
            "pack": partial(cases.save_as, pack=True),
            "export": exports.result,
            "exhibit": exports.exhibit,
            "export-features": exports.features,
            "export-cube": partial(exports.cube, self.docks.histograms.cube),
            "export-comparison": exports.comparison,
            "export-masks": exports.masks,
            "convert": exports.page,
            "report": exports.report,
            "verify": exports.verify,
            "batch": exports.batch,
            "close": cases.close,
            "quit": self.close,
            "undo": cases.undo,
            "redo": cases.redo,
            **{name: partial(self.workspace.use_label, name) for name in LABELS},
            **{name: partial(self.workspace.use_tool, name) for name in TOOLS},
            "smaller": partial(self.workspace.scale_brush, 0.8),
            "larger": partial(self.workspace.scale_brush, 1.25),
            "suggest": partial(editing.suggest, canvas),
            "swap": partial(session.paint, Stroke(0, shape="swap")),
            "clear-one": partial(editing.clear_label, canvas),
            "clear": partial(editing.set_strokes, session, ()),
            "import-masks": partial(editing.import_masks, canvas),
            "separate": partial(session.change, mode="separate"),
            "compare": partial(session.change, mode="compare"),
            "survey": partial(editing.survey, canvas),
            "methods": partial(editing.choose_method, canvas),
            "published": lambda: session.change(view="false-colour" if ticked("published") else "grey"),
            "add-pass": partial(editing.add_pass, session),
            "delete-pass": partial(editing.delete_pass, session),
            "new-analysis": partial(editing.add_analysis, session, copy=False),
            "copy-analysis": partial(editing.add_analysis, session, copy=True),
            "rename-analysis": partial(editing.rename_analysis, canvas),
            "delete-analysis": partial(editing.delete_analysis, session),
            "load-profile": self.docks.calibration.load,
            "build-profile": self.docks.calibration.build,
            **{name: partial(canvas.arrange, name) for name in ARRANGEMENTS},
            "blink": lambda: canvas.blink(ticked("blink")),
            "zoom-in": partial(canvas.zoom_step, 1),
            "zoom-out": partial(canvas.zoom_step, -1),
            "fit": canvas.fit,
            "actual": partial(canvas.zoom, 1),
            "marks": lambda: canvas.restyle(marks=ticked("marks")),
            "counted": lambda: canvas.restyle(counted=ticked("counted")),
            "limits": lambda: self.live.show_limits(ticked("limits")),
            "previous-page": partial(cases.turn, -1),
            "next-page": partial(cases.turn, 1),
            **{name: partial(self.use_theme, name) for name in THEMES},
            "reset-layout": self.docks.reset,
            "guide": partial(help.guide, self),
            "self-test": partial(help.self_test, self),
            "about": partial(help.about, self),
        }

    def _connect(self) -> None:
        handlers = self._handlers()
        for name, action in self.commands.items():
            action.triggered.connect(lambda _=False, handler=handlers[name]: self._run(handler))
        self.live.changed.connect(self._follow)
        self.start.chosen.connect(self.cases.open)
        self.workspace.pages.chosen.connect(self.cases.go_to)
        self.canvas.blinked.connect(self.commands["blink"].setChecked)
        self.cases.recent_changed.connect(self.start.list_recent)
        self.cases.autosave.failed.connect(self.statusBar().showMessage)
        self.menus["Open recent"].aboutToShow.connect(self._list_recent)

    def _run(self, handler: Callable[[], object]) -> None:
        self.canvas.let_go()  # a key pressed in mid-stroke must not carry the stroke into what follows
        handler()
        self._follow()

    def _restore(self) -> None:
        stored = settings()
        self.resize(1280, 700)
        if not self.restoreGeometry(stored.value("geometry", QByteArray())):  # type: ignore[arg-type]
            self.setWindowState(Qt.WindowState.WindowMaximized)
        for name in ("background", "brush", "marks", "counted"):
            self.commands[name].setChecked(True)
        arrangement, look = stored.value("arrangement", "side"), stored.value("theme", "system")
        self.canvas.arrangement = str(arrangement) if arrangement in ARRANGEMENTS else "side"
        self.commands[self.canvas.arrangement].setChecked(True)
        self.use_theme(str(look) if look in THEMES else "system")

    def use_theme(self, name: str) -> None:
        theme.apply_theme(name)
        self.commands[name].setChecked(True)
        settings().setValue("theme", name)
        for bar in self.findChildren(QToolBar):
            bar.setStyleSheet(theme.STYLE)
        self.workspace.hint.setStyleSheet(self.workspace.hint.styleSheet())
        draw_icons(self.commands)

    def _list_recent(self) -> None:
        menu = self.menus["Open recent"]
        menu.clear()
        for path in recent_files():
            menu.addAction(path.name.replace("&", "&&"), partial(self.cases.open, path))
        if menu.isEmpty():
            menu.addAction("None yet").setEnabled(False)

    def _follow(self) -> None:
        session = self.session
        availability.refresh(self.commands, self.live)
        self._stack.setCurrentWidget(self.workspace if session.is_open else self.start)
        self.workspace.bar.setVisible(session.is_open)
        name = f"{(session.path or session.scan.path).name}[*] – " if session.is_open else "[*]"
        self.setWindowTitle(f"{name}InkSplit")
        self.setWindowModified(session.unsaved)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        urls = event.mimeData().urls()
        event.setAccepted(len(urls) == 1 and urls[0].isLocalFile())

    def dropEvent(self, event: QDropEvent) -> None:
        # Later, so that the program it was dragged from is not kept waiting by a question.
        QTimer.singleShot(0, self, partial(self.cases.open, Path(event.mimeData().urls()[0].toLocalFile())))

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.cases.may_leave():
            event.ignore()
            return
        settings().setValue("geometry", self.saveGeometry())
        settings().setValue("arrangement", self.canvas.arrangement)
        self.session.close()
        self.cases.autosave.stop()
        for lane in self.findChildren(Latest):
            lane.stop()
