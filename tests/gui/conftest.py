import gc
from dataclasses import dataclass, field

import pytest

import pages
from examiner import Examiner
from inksplit.gui import dialogs
from inksplit.gui.shell.window import Window


@dataclass
class Dialogs:
    """Stands in for the modal dialogs: what they showed, and the replies waiting for them."""

    shown: list = field(default_factory=list)
    replies: list = field(default_factory=list)

    def reply(self, _parent, words, *_):
        self.shown.append(words)
        return self.replies.pop(0)


@pytest.fixture
def talk(monkeypatch):
    talk = Dialogs()
    for name in (
        "ask",
        "ask_text",
        "ask_choice",
        "choose_file",
        "choose_files",
        "choose_folder",
        "choose_target",
    ):
        monkeypatch.setattr(dialogs, name, talk.reply)
    monkeypatch.setattr(dialogs, "tell", lambda _, words, *__: talk.shown.append(words))
    monkeypatch.setattr(dialogs, "show_lines", lambda _, __, *lines: talk.shown.append(str(lines)))
    return talk


@pytest.fixture
def launch(qtbot, talk):
    windows = []

    def launch():
        windows.append(window := Window())
        window.showNormal()
        window.resize(1366, 720)
        window.activateWindow()
        qtbot.waitExposed(window)
        return Examiner(window)

    gc.disable()  # as the program does, so that Qt's objects are freed in this thread
    yield launch
    for window in windows:
        window.desk.jobs.stop()
        talk.replies[:] = ["Discard"]
        assert window.close()
        window.deleteLater()
    qtbot.wait(1)
    gc.collect()
    gc.enable()


@pytest.fixture
def user(launch):
    return launch()


@pytest.fixture
def painted(user, scan):
    user.open(scan)
    for label, points in pages.STROKES:
        user.stroke(label, points, pages.BRUSH)
    user.settle()
    return user
