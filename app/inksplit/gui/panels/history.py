"""The case's history, and a bar across the window that says how its review stands."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QListWidget, QSizePolicy, QToolBar, QVBoxLayout, QWidget

from inksplit.case.history import EVENTS, Entry
from inksplit.case.review import Review, handed_over, last, review_of
from inksplit.gui.desk import Desk
from inksplit.gui.parts import Panel
from inksplit.gui.table import BAD, DOUBTFUL, GOOD
from inksplit.gui.tasks.worker import Latest
from inksplit.gui.widgets import button, described, row, text

PAUSE = 200  # ms; the fingerprint covers every stroke, so it waits for the brush to rest
NEWEST = 200  # entries in the panel; the full history has them all


class ReviewBar(QToolBar):
    """Shown once a case has been handed over, signed off or found altered."""

    def __init__(self, desk: Desk) -> None:
        super().__init__("Review", movable=False)
        self.session, self.lane = desk.session, Latest(self)
        self.setObjectName("review")
        self.toggleViewAction().setVisible(False)
        self.label = text()
        self.label.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.label.setFixedHeight(2 * self.fontMetrics().lineSpacing())
        self.addWidget(self.label)
        self.addWidget(button(desk.actions["comment"], wide=False))
        self._for_hand_over = [self.addWidget(button(desk.actions["review-copy"], wide=False))]
        self.addWidget(button(desk.actions["sign-off"], wide=False))
        self._for_hand_over.append(self.addWidget(button(desk.actions["reopen"], wide=False)))
        desk.window.addToolBarBreak()
        desk.window.addToolBar(self)
        self.hide()
        self._timer = QTimer(self, singleShot=True, interval=PAUSE)
        self._timer.timeout.connect(self._follow)
        self.session.changed.connect(self._timer.start)
        self.session.opened.connect(self._follow)

    def _follow(self) -> None:
        self.lane.drop()
        if self.session.is_open and last(case := self.session.case, "hand-over", "sign-off", "altered"):
            self.lane.submit(lambda _: review_of(case), self._show)
        else:
            self.hide()

    def _show(self, review: Review) -> None:
        if not self.session.is_open:
            return
        sent = handed_over(self.session.case)
        access = (
            ""
            if not sent
            else "Read-only. "
            if self.session.locked
            else "A reviewer's copy, which can be edited. "
        )
        comments = f" {len(review.comments)} comment{'s' * (len(review.comments) > 1)} in History."
        altered = last(self.session.case, "altered") and review.state != "signed"
        access += "This file was altered outside InkSplit; see History. " * bool(altered)
        self.label.setText(access + review.words + comments * bool(review.comments))
        behind, words = {"signed": GOOD, "void": BAD}.get(review.state, BAD if altered else DOUBTFUL)
        self.label.setStyleSheet(f"padding: 0 8px; background: {behind}; color: {words};")
        for action in self._for_hand_over:
            action.setVisible(bool(sent))
        self.show()


def _lines(entry: Entry) -> str:
    who = ", ".join(filter(None, [entry.when, entry.name]))
    return "\n".join(filter(None, [EVENTS[entry.event], entry.details, who]))


class HistoryPanel(QWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.session, self.bar = desk.session, ReviewBar(desk)
        self._shown: tuple[Entry, ...] = ()
        self.entries = described(
            QListWidget(), "History", "Saves, findings, exports and reviews, newest first"
        )
        self.entries.setWordWrap(True)
        self.entries.setAlternatingRowColors(True)
        self.entries.setSpacing(2)
        self.entries.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.entries.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.entries.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        column = QVBoxLayout(self)
        column.setContentsMargins(4, 4, 4, 4)
        column.addWidget(self.entries)
        column.addLayout(row(button(desk.actions["comment"]), button(desk.actions["history"])))
        self.session.changed.connect(self._follow)

    def _follow(self) -> None:
        if self.session.is_open and self.session.case.history is not self._shown:
            self._shown = self.session.case.history
            self.entries.clear()
            self.entries.addItems([_lines(entry) for entry in reversed(self._shown[-NEWEST:])])


PANELS = (Panel("History", "left", 3, HistoryPanel),)
