"""A second page or analysis, to look at beside the open one. It is moved and zoomed, but never edited."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QToolButton, QVBoxLayout, QWidget

from inksplit.case.case import next_id
from inksplit.case.undo import Place
from inksplit.engine.kind import title_of
from inksplit.gui.canvas.canvas import Canvas
from inksplit.gui.desk import Desk
from inksplit.gui.state.display import Display
from inksplit.gui.state.hand import Hand
from inksplit.gui.state.live import Live
from inksplit.gui.state.session import Session
from inksplit.gui.tasks.navigation import read_with_marks
from inksplit.gui.tasks.worker import run_task
from inksplit.gui.widgets import Choice, described, row

Sight = tuple[int, int | None]  # a page's ID, and an analysis's unless it is the original


def sights(session: Session) -> dict[Sight, str]:
    case = session.case
    titles: dict[Sight, str] = {}
    for page in case.pages.values():
        item = case.item_of(page.id)
        name = item.title + f", page {page.number}" * (len(item.pages) > 1)
        titles[page.id, None] = f"{name}: original"
        titles |= {
            (page.id, w.analysis.id): f"{name}: {title_of(w)}" for w in case.works if w.page.id == page.id
        }
    return titles


class Beside(QWidget):
    """It has a desk of its own, whose session follows the main one's case."""

    def __init__(self, main: Desk) -> None:
        super().__init__()
        session = Session(self)
        display, hand = Display(session), Hand(session)
        self.main, self._shown = main, main.display.beside
        self.desk = replace(
            main, session=session, display=display, hand=hand, live=Live(session, display), beside=[]
        )
        main.beside.append(self.desk)
        self.canvas = Canvas(self.desk)
        self._sights: list[Sight] = []
        self.choice = Choice(
            "Shown beside", "The page or analysis in this pane", lambda n: self._want(self._sights[n])
        )
        close = described(QToolButton(), "Close", "Close this pane")
        close.setText("✕")
        close.clicked.connect(partial(self._want, None))
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(2)
        column.addLayout(row(self.choice, close))
        column.addWidget(self.canvas, 1)
        self.hide()
        main.session.changed.connect(self._follow)
        main.display.changed.connect(self._follow)

    def _want(self, sight: Sight | None, *_: object) -> None:
        self.main.display.set(beside=sight)

    def _open(self, page: int) -> bool:
        case, sources = self.main.session.case, self.main.session.sources
        if read := run_task(self, "Opening the page", partial(read_with_marks, case, sources, page)):
            self.desk.session.open(case, page, sources, None, locked="This pane is only for looking.")
            self.desk.hand.take_tool("pan")
        return bool(read)

    def _follow(self) -> None:
        main, own, wanted = self.main.session, self.desk.session, self.main.display.beside
        titles = sights(main) if main.is_open and wanted else {}
        if wanted not in titles or wanted is None:
            self._shown = None
            self.hide()
            if own.is_open:
                own.close()
            if wanted:
                self._want(None)
            return
        self._sights = list(titles)
        self.choice.offer(dict(enumerate(titles.values())), self._sights.index(wanted))
        if wanted != self._shown:
            self._shown = wanted
            if not self._open(wanted[0]):
                self._want(None)
                return
            self.desk.display.set(arrangement="result" if wanted[1] else "original")
            self.desk.display.restyle(marks=False)
            self.show()
        place = Place(wanted[0], wanted[1] or next_id(main.case.analyses))
        if own.is_open and wanted[0] == own.place.page and (own.case is not main.case or own.place != place):
            own.case = main.case
            own.go(place)
