"""What the examiner is holding: a tool, a brush and its width."""

from PySide6.QtCore import QObject, Signal

from inksplit.case.evidence import Id
from inksplit.case.work import Ink
from inksplit.engine.kind import Brush
from inksplit.engine.painting import inks_in_use
from inksplit.gui.state.session import Session
from inksplit.imaging.marks import WIDEST

PAGE_IN_BRUSHES = 50  # a new page's longer side, in widths of the brush


class Hand(QObject):
    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.session = session
        self.tool = "brush"
        self.width = 15
        self._role: str | None = "paper"  # None is the eraser
        self._ink: Id | None = None
        self._where: tuple[object, ...] = ()
        self._size = (0, 0)
        self._selected: tuple[Id, int, int] | None = None  # the page, how many annotations it had, and which
        session.changed.connect(self._follow)
        session.opened.connect(self._begin)

    @property
    def erasing(self) -> bool:
        return self._role is None

    @property
    def brush(self) -> Brush | None:
        """None for the eraser, and in a kind that has no brushes."""
        in_use = inks_in_use(self.session.case, self.session.analysis, self.session.place.step)
        chosen = next((brush for ink, brush in in_use if ink.id == self._ink), None)
        kind = self.session.kind
        return chosen or (kind.brush(self._role) or next(iter(kind.brushes), None) if self._role else None)

    @property
    def ink(self) -> Ink | None:
        """The one that the brush paints. With None, its first stroke makes one."""
        in_use, held = (
            inks_in_use(self.session.case, self.session.analysis, self.session.place.step),
            self.brush,
        )
        inks = [ink for ink, brush in in_use if brush == held]
        return next((ink for ink in inks if ink.id == self._ink), next(iter(inks), None))

    @property
    def selected(self) -> int | None:
        """An index into the page's annotations. It lapses when one is added or taken away, as by Undo."""
        page = self.session.page
        return (
            self._selected[2]
            if self._selected and self._selected[:2] == (page.id, len(page.annotations))
            else None
        )

    def select(self, index: int | None) -> None:
        page = self.session.page
        count = len(page.annotations)
        self._selected = (page.id, count, index) if index is not None and index < count else None
        self.changed.emit()

    def take_tool(self, name: str) -> None:
        self.tool, self._selected = name, None
        self.changed.emit()

    def take_brush(self, role: str | None, ink: Id | None = None) -> None:
        self._role, self._ink = role, ink
        self.changed.emit()

    def resize(self, width: int) -> None:
        self.width = min(max(width, 1), WIDEST)
        self.changed.emit()

    def _begin(self) -> None:
        """A page or analysis starts on the brush that the hint names."""
        self.take_tool("brush")
        self.take_brush(brush.role if (brush := self.session.next_brush) else "paper")

    def _follow(self) -> None:
        session = self.session
        if not session.is_open:
            return
        if session.scan.size != self._size:
            self._size = session.scan.size
            self.resize(max(round(max(self._size) / PAGE_IN_BRUSHES), 3))
        moved, self._where = (
            (session.place, session.kind.key) != self._where,
            (session.place, session.kind.key),
        )
        if moved and (brush := session.next_brush):
            self.take_brush(brush.role)
