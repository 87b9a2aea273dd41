"""Drives the window as a person would, with mouse and key events. The benchmark uses it too."""

import time

from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu, QToolButton

from inksplit.drawing.images import to_array
from inksplit.imaging.marks import to_labels

LEFT, NONE = Qt.MouseButton.LeftButton, Qt.MouseButton.NoButton


def mouse(widget, kind, position, button=LEFT):
    """QTest's own mouse has only whole logical pixels, which cannot reach every device pixel."""
    kinds = {
        "press": (QEvent.Type.MouseButtonPress, button, button),
        "move": (QEvent.Type.MouseMove, NONE, button),
    }
    event_type, changed, held = kinds.get(kind, (QEvent.Type.MouseButtonRelease, button, NONE))
    where = QPointF(position)
    event = QMouseEvent(
        event_type, where, widget.mapToGlobal(where), changed, held, Qt.KeyboardModifier.NoModifier
    )
    QApplication.sendEvent(widget, event)


def drag(widget, positions, button=LEFT):
    mouse(widget, "press", positions[0], button)
    for position in positions[1:]:
        mouse(widget, "move", position, button)
    mouse(widget, "release", positions[-1], button)


def wait_for(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while True:
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        if condition():
            return
        assert time.monotonic() < deadline, "the window never got there"
        time.sleep(0.001)


class Examiner:
    def __init__(self, window):
        self.window, self.desk, self.canvas = window, window.desk, window.workspace.canvas
        self.session, self.live, self.display = self.desk.session, self.desk.live, self.desk.display
        self.actions, self.panels = self.desk.actions, window.docks.panels

    def settle(self):
        wait_for(lambda: not (self.live.busy or self.desk.jobs.meters))
        self.canvas.repaint()
        wait_for(lambda: not (self.canvas.isVisible() and self.canvas.unfinished))

    def open(self, path):
        self.desk.cases.open(path)
        self.settle()

    def do(self, *names):
        for name in names:
            assert self.actions[name].isEnabled(), name
            self.actions[name].trigger()
            self.settle()

    def click(self, *names):
        """With the mouse alone: on the command's button if one is in sight, and else through the menus."""
        for name in names:
            action = self.actions[name]
            assert action.isEnabled(), name
            holders = action.associatedObjects()
            if button := next((b for b in holders if isinstance(b, QToolButton) and b.isVisible()), None):
                QTest.mouseClick(button, LEFT)
            else:
                self._through_menus(action)
            self.settle()

    def _through_menus(self, action):
        holder = next(
            each for each in (self.window.menuBar(), *self.window.menus.values()) if action in each.actions()
        )
        if isinstance(holder, QMenu):
            self._through_menus(holder.menuAction())
            wait_for(holder.isVisible)
        QTest.mouseClick(holder, LEFT, pos=holder.actionGeometry(action).center())

    def at(self, points):
        return [self.canvas.position_of((x + 0.5, y + 0.5)) for x, y in points]

    def stroke(self, label, points, width=None):
        button = self.window.workspace.bar.widgetForAction(
            self.actions[f"brush-{label}" if label else "eraser"]
        )
        QTest.mouseClick(button, LEFT)
        if width:
            self.window.workspace.width_box.setValue(width)
        drag(self.canvas, self.at(points))

    def drag(self, points):
        drag(self.canvas, self.at(points))
        self.settle()

    def labels(self):
        masks = [
            (self.session.kind.brushes.index(brush) + 1, mask) for _, brush, mask in self.session.painted
        ]
        return to_labels(masks, (0, 0, *self.session.scan.size))

    def painted(self):
        return set(self.labels().ravel().tolist()) - {0}

    def click_row(self, title):
        navigator = self.panels["Navigator"]
        item = next(item for row, item in navigator.items.items() if title in row.title)
        navigator.tree.scrollToItem(item)
        QTest.mouseClick(navigator.tree.viewport(), LEFT, pos=navigator.tree.visualItemRect(item).center())
        self.settle()

    def seen(self):
        return to_array(self.canvas.grab().toImage())
