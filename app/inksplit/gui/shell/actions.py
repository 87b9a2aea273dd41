"""Qt's actions, menus and toolbars, made from the commands that the window's modules declare."""

from collections.abc import Callable, Iterable
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar, QToolBar, QToolButton, QWidget

from inksplit.gui.desk import Desk
from inksplit.gui.parts import Command, Tool, declared
from inksplit.gui.shell.theme import icon

MENUS = ("&File", "&Edit", "&Marks", "&Analysis", "&View", "&Bench", "&Help")
# Each submenu's place in its menu.
SUBMENUS = {"File/Open recent": 1, "File/Export other": 29, "View/Theme": 90, "View/Panels": 91}
LAST = 85  # the place of any other


def _tool_command(tool: Tool) -> Command:
    return Command(
        tool.name,
        tool.words,
        tool.tip,
        tool.menu,
        tool.place,
        lambda desk: desk.hand.take_tool(tool.name),
        tool.keys,
        lambda desk: not tool.paints or desk.session.kind.brushes,
        checked=lambda desk: desk.hand.tool == tool.name,
        icon=tool.icon,
        bar=("side", tool.place),
    )


def _fill(holder: QMenu | QToolBar, entries: Iterable[tuple[float, QAction]]) -> None:
    tens = None
    for place, action in sorted(entries, key=lambda entry: entry[0]):
        if tens not in (None, place // 10):
            holder.addSeparator()
        tens = place // 10
        holder.addAction(action)


class Actions:
    def __init__(self, desk: Desk, run: Callable[[Command], None]) -> None:
        self.desk = desk
        commands = [*declared("COMMANDS"), *map(_tool_command, declared("TOOLS"))]
        self.commands: dict[str, Command] = {command.name: command for command in commands}
        self._icons: dict[str, str] = {}  # as each action shows it now
        for name, command in self.commands.items():
            action = desk.actions[name] = QAction(command.words, desk.window)
            action.setShortcuts(QKeySequence.listFromString(command.keys) if command.keys else [])
            key = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
            action.setToolTip(command.tip + f" ({key})" * bool(key))
            action.setStatusTip(command.tip)
            action.setIconText(command.label or "")
            action.setCheckable(command.checked is not None)
            action.setIconVisibleInMenu(command.checked is None)
            action.triggered.connect(partial(lambda command, *_: run(command), command))

    def menus(self, bar: QMenuBar) -> dict[str, QMenu]:
        """Every menu, by its path."""
        menus = {title.replace("&", ""): bar.addMenu(title) for title in MENUS}
        entries = [(each.menu, each.place, self.desk.actions[name]) for name, each in self.commands.items()]
        for path in dict.fromkeys(
            [*SUBMENUS, *(each.menu for each in self.commands.values() if "/" in each.menu)]
        ):
            parent, title = path.split("/")
            menus[path] = QMenu(title, menus[parent])
            entries.append((parent, SUBMENUS.get(path, LAST), menus[path].menuAction()))
        for path, menu in menus.items():
            _fill(menu, [(place, action) for within, place, action in entries if within == path])
        return menus

    def fill(self, bar: QToolBar, which: str, widgets: dict[float, QWidget] | None = None) -> None:
        """With the commands of the "top", "side" or "view" toolbar, and other `widgets` by their places."""
        own = [(each.bar[1], each) for each in self.commands.values() if each.bar and each.bar[0] == which]
        entries = [(place, self.desk.actions[each.name]) for place, each in own]
        bar.setIconSize(QSize(16, 16) if which == "view" else QSize(20, 20))
        _fill(bar, [*entries, *((place, bar.addWidget(widget)) for place, widget in (widgets or {}).items())])
        for _, command in own:
            button = bar.widgetForAction(self.desk.actions[command.name])
            assert isinstance(button, QToolButton)
            button.setAccessibleName(command.words.replace("&", ""))
            if command.label is not None:
                button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)

    def refresh(self, redraw: bool = False) -> None:
        """Bring each action into line with the state. `redraw` makes the icons again, for a new theme."""
        desk = self.desk
        for name, command in self.commands.items():
            action, shown = desk.actions[name], desk.session.is_open or not command.needs_case
            shape = command.icon
            if command.shown_as:
                now = command.shown_as(desk) if shown else None
                words, shape = now or (command.words, "")
                action.setVisible(shown := bool(now))
                action.setText(words)
            action.setEnabled(shown and (not desk.session.is_open or bool(command.enabled(desk))))
            if command.checked and shown:
                action.setChecked(command.checked(desk))
            if shape and (redraw or self._icons.get(name) != shape):
                self._icons[name] = shape
                action.setIcon(icon(shape))
