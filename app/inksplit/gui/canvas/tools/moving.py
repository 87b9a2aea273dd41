"""Moving the page, and the wipe's edge."""

import numpy as np
from PySide6.QtCore import Qt

from inksplit.gui.desk import Desk
from inksplit.gui.parts import Drag, Pointer, Tool


class Panning(Drag):
    def __init__(self, desk: Desk, start: Pointer) -> None:
        super().__init__(desk, start)
        self._viewport = desk.display.viewport

    def move(self, pointer: Pointer) -> bool:
        by = (pointer.position - self.start.position) * pointer.ratio
        self.desk.display.move_to(self._viewport.panned((by.x(), by.y())))
        return False


def wipe_tool(width: int) -> Tool:
    """It is taken up by pressing on the edge, in a canvas of this width, so it has no button."""

    class Wiping(Drag):
        def move(self, pointer: Pointer) -> bool:
            self.desk.display.set(wipe=float(np.clip(pointer.position.x() / width, 0.02, 0.98)))
            return False

    return Tool("wipe-edge", "", "", "", 0, Wiping, "", "", Qt.CursorShape.SplitHCursor)


PAN = Tool(
    "pan",
    "&Pan",
    "Move the page; or hold Space, or drag with another button",
    "View",
    24,
    Panning,
    "H",
    "M12 3v18M3 12h18M9 6l3-3 3 3M9 18l3 3 3-3M6 9l-3 3 3 3M18 9l3 3-3 3",
    Qt.CursorShape.OpenHandCursor,
)
TOOLS = (PAN,)
