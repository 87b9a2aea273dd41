"""The inks of the page, and the part that each plays in the open analysis."""

from PySide6.QtCore import QPoint, QSignalBlocker, Qt
from PySide6.QtWidgets import QHeaderView, QMenu, QTreeWidget, QTreeWidgetItem

from inksplit.case import edits
from inksplit.case.evidence import Id
from inksplit.engine.kind import Brush
from inksplit.gui.commands.marks import take_brush
from inksplit.gui.desk import Desk
from inksplit.gui.shell.theme import icon
from inksplit.gui.widgets import described, plain_tip

ID = Qt.ItemDataRole.UserRole
TICKS = {True: Qt.CheckState.Checked, False: Qt.CheckState.Unchecked}
FEWEST_ROWS, MOST_ROWS = 3, 6  # that are in sight


class InkList(QTreeWidget):
    """A click on a name paints that ink; a tick gives it a role, or takes it out of the analysis."""

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.desk, self.session = desk, desk.session
        self._columns: list[Brush] = []
        self._shown: object = None
        described(
            self, "Inks", "Click an ink to paint it, and double-click to name it. A tick gives it its part."
        )
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.header().setStretchLastSection(False)
        self.header().setMinimumSectionSize(20)
        self.itemChanged.connect(
            lambda item, column: self._tick(item.data(0, ID), column, item.checkState(column))
        )
        self.itemPressed.connect(self._take)
        self.itemDoubleClicked.connect(
            lambda _, column: None if column else desk.actions["rename-ink"].trigger()
        )
        self.customContextMenuRequested.connect(self._menu)
        desk.session.changed.connect(self._follow)
        desk.hand.changed.connect(self._follow)

    def _role_of(self, ink: Id) -> str | None:
        uses, step = self.session.analysis.uses, self.session.place.step
        return next((use.role for use in uses if (use.ink, use.step) == (ink, step)), None)

    def _take(self, item: QTreeWidgetItem, column: int) -> None:
        if not column and (role := self._role_of(item.data(0, ID))):
            take_brush(self.desk, role, item.data(0, ID))

    def _tick(self, ink: Id, column: int, state: Qt.CheckState) -> None:
        session, role = self.session, self._columns[column - 1].role if column else "paper"
        self._shown = None  # so that a tick which is refused goes back
        given = role if state == Qt.CheckState.Checked else None
        session.edit(edits.with_role(session.case, session.analysis, ink, given, session.place.step))

    def _menu(self, position: QPoint) -> None:
        menu = QMenu(self)
        menu.addActions(
            [self.desk.actions[name] for name in ("new-ink", "rename-ink", "clear-one", "delete-ink")]
        )
        menu.exec(self.viewport().mapToGlobal(position))
        menu.deleteLater()

    def _rows(self) -> list[tuple[Id, str, str, str | None, bool]]:
        """Each ink's ID, name, colour and role here, and whether it is paper."""
        case, page = self.session.case, self.session.place.page
        paper = {use.ink for analysis in case.analyses for use in analysis.uses if use.role == "paper"}
        roles = {
            use.ink: use.role for use in self.session.analysis.uses if use.step == self.session.place.step
        }
        has_paper = "paper" in roles.values()
        inks = (i for i in case.inks if i.id in roles or (i.on(page) and not (has_paper and i.id in paper)))
        return [(ink.id, ink.name, ink.colour, roles.get(ink.id), ink.id in paper) for ink in inks]

    def _follow(self) -> None:
        if not self.session.is_open:
            return
        columns, rows = [brush for brush in self.session.kind.brushes if brush.short], self._rows()
        with QSignalBlocker(self):
            if (columns, rows) != self._shown:
                self._shown, self._columns = (columns, rows), columns
                self._list(rows)
            held = self.desk.hand.ink
            for index, (id_, *_) in enumerate(rows):
                if item := self.topLevelItem(index):
                    item.setSelected(bool(held and held.id == id_))

    def _list(self, rows: list[tuple[Id, str, str, str | None, bool]]) -> None:
        """Rows are reused, since Qt may still hold the one that was clicked."""
        self.setColumnCount(1 + len(self._columns))
        self.setHeaderLabels(["Inks", *(brush.short for brush in self._columns)])
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        for index in range(max(len(rows), self.topLevelItemCount())):
            item = self.topLevelItem(index) or QTreeWidgetItem(self)
            item.setHidden(index >= len(rows))
            if index >= len(rows):
                continue
            id_, name, colour, role, paper = rows[index]
            item.setData(0, ID, id_)
            item.setText(0, name)
            item.setToolTip(0, plain_tip(name))
            item.setIcon(0, icon(colour))
            ticks = [
                False if paper and not role else None,
                *(None if paper else role == b.role for b in self._columns),
            ]
            for column, tick in enumerate(ticks):
                item.setData(column, Qt.ItemDataRole.CheckStateRole, None if tick is None else TICKS[tick])
        line = max(self.sizeHintForRow(0), self.fontMetrics().height() + 2)
        lines = min(max(len(rows), FEWEST_ROWS), MOST_ROWS)
        self.setFixedHeight(self.header().sizeHint().height() + lines * line + 2 * self.frameWidth())
