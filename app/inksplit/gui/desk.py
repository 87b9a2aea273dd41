"""What a command, a panel or a tool is given to work with."""

from dataclasses import dataclass, field

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMainWindow

from inksplit.case.bench import Orientation
from inksplit.engine.measuring import Dpi, known_resolution
from inksplit.gui.state.display import Display
from inksplit.gui.state.hand import Hand
from inksplit.gui.state.live import Live
from inksplit.gui.state.session import Session
from inksplit.gui.tasks.cases import Cases
from inksplit.gui.tasks.jobs import Jobs


@dataclass(frozen=True, eq=False)
class Desk:
    window: QMainWindow  # only to be the parent of dialogs, and for its status bar
    session: Session
    display: Display
    hand: Hand
    live: Live
    jobs: Jobs
    cases: Cases
    actions: dict[str, QAction] = field(default_factory=dict)  # by their commands' names
    beside: list["Desk"] = field(default_factory=list)  # that of the pane which can show a second page

    @property
    def dpi(self) -> Dpi:
        """Of the open page, if anything can be measured by it."""
        return known_resolution(self.session.page, self.session.scan)

    def orient(self, orientation: Orientation) -> None:
        """A reviewer may turn the page to look at it, although the case will not keep that."""
        if self.session.locked:
            self.display.turn_to(orientation)
        else:
            self.session.change_page(orientation=orientation)

    def say(self, words: str) -> None:
        self.window.statusBar().showMessage(words, 8000)


def make_desk(window: QMainWindow) -> Desk:
    session, jobs = Session(window), Jobs(window)
    display = Display(session)
    return Desk(
        window, session, display, Hand(session), Live(session, display), jobs, Cases(window, session, jobs)
    )
