from PySide6.QtCore import QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from examiner import LEFT, wait_for
from inksplit import api
from inksplit.gui.table import TableDialog


def press(user, command, name="", words=""):
    """A button of the review bar, and then its dialog."""

    def fill():
        if not hasattr(dialog := QApplication.activeModalWidget(), "confirm"):
            QTimer.singleShot(10, fill)
            return
        QTest.keyClicks(dialog.name, name)
        QTest.keyClicks(dialog.words, words)
        QTest.mouseClick(dialog.confirm, LEFT)
        dialog.reject() if dialog.isVisible() else None

    bar = user.panels["History"].bar
    (button,) = (each for each in user.actions[command].associatedObjects() if each.parent() is bar)
    QTimer.singleShot(0, fill)
    QTest.mouseClick(button, LEFT)
    user.settle()


def bar_says(user, words):
    bar = user.panels["History"].bar
    wait_for(lambda: bar.isVisible() and words in bar.label.text())


def test_a_hand_over_is_reviewed_signed_reopened_and_voided(painted, talk, tmp_path):
    user, session = painted, painted.session
    talk.replies += [path := tmp_path / "sent.inksplit", "Discard"]
    user.do("pack")
    user.open(path)
    bar_says(user, "Read-only. Handed over")
    labels = user.labels()
    user.stroke(3, [(9, 99), (60, 99)])
    user.do("clear")
    assert (user.labels() == labels).all() and not session.unsaved

    press(user, "comment", "Ben")  # with no words, it cannot be added
    press(user, "comment", "Ben", "Try <b>more</b> paper.")
    assert [(each.name, each.words) for each in api.verify(path).review.comments] == [
        ("Ben", "Try <b>more</b> paper.")
    ]

    press(user, "review-copy")
    bar_says(user, "can be edited")
    user.stroke(1, [(9, 99), (60, 99)])
    assert (user.labels() != labels).any()
    press(user, "sign-off", words="Agreed.")
    bar_says(user, "Signed off by Ben")
    found = api.verify(path)
    assert (found.passed, found.results, found.review.state) == (True, 2, "signed")

    session.go(type(session.place)(1, 1))
    press(user, "reopen")
    user.stroke(1, [(9, 99), (60, 99)])
    bar_says(user, "VOID")
    user.do("undo")
    bar_says(user, "unchanged since")
    user.do("redo", "save", "verify")
    shown = user.window.findChild(TableDialog)
    assert shown.table.item(0, 0).text() == "Failed" and "VOID" in shown.table.item(0, 2).text()
    user.do("history")
    assert "Ben\tReopened for editing" in user.window.findChildren(TableDialog)[-1].words
    user.do("close")
    wait_for(user.panels["History"].bar.isHidden)
