"""Seconds for what an examiner does in a 1920 x 1080 window. With a number of rounds, its memory instead."""

import json
import os
import resource
import sys
import time
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import numpy as np
from PySide6.QtCore import QEventLoop, QPointF, Qt, QTimer
from PySide6.QtWidgets import QApplication

from examiner import Examiner, mouse, wait_for
from inksplit.case.file import load_case
from inksplit.gui import dialogs
from inksplit.gui.launch import open_window
from inksplit.profiles.profile import load_profile
from report.previews import written

application = QApplication([])
window = open_window()
figures = {"up, from launch": time.time() - float(os.environ["STARTED"])}
sys.excepthook = lambda *error: (sys.__excepthook__(*error), os._exit(1))
window.showNormal()
window.resize(1920, 1080)
user, canvas, now = Examiner(window), window.workspace.canvas, time.perf_counter
dialogs.choose_target = lambda _, __, name, ___: Path(f"out.{name}")
dialogs.choose_files, dialogs.choose_folder = lambda *_: [Path("page.tif")], lambda *_: Path("batch")
dialogs.ask, dialogs.ask_text, dialogs.show_lines = lambda *_: "Discard", lambda *_: "", lambda *_: None
dialogs.tell = lambda _, words, *__: sys.excepthook(RuntimeError, RuntimeError(words), None)
ticks = []
COVER = load_case(Path("case.inksplit")).works[0].playing("undesired")[0].on(1)[0].points
pulse = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
pulse.timeout.connect(lambda: ticks.append(now()))


def pause(seconds):
    loop = QEventLoop()
    QTimer.singleShot(max(round(1000 * seconds), 0), loop.quit)
    loop.exec()


def timed(name, action):
    start = now()
    action()
    figures[name] = now() - start


def frames(name, step, count=60):
    """The median time from an input to its frame, with inputs coming 60 times a second."""
    times = []
    for number in range(count):
        start = now()
        step(number)
        application.processEvents()
        times.append(now() - start)
        pause(1 / 60 - times[-1])
    figures[f"{name}, a frame"] = float(np.median(times))


def dragged(name, widget, path, button=Qt.MouseButton.LeftButton):
    mouse(widget, "press", path[0], button)
    frames(name, lambda n: mouse(widget, "move", path[n], button), len(path))
    mouse(widget, "release", path[-1], button)
    user.settle()


def retrace(count=60):
    """The path of a stroke of cover, so that painting it again leaves a fit to be made."""
    points = np.array(COVER)
    user.actions["brush-3"].trigger()
    window.workspace.width_box.setValue(30)
    return np.linspace(points[0], points[-1], count).astype(int).tolist()


def following(name):
    """From the end of a stroke to its line, and to its whole picture."""
    lines, pictures = [], []
    for _ in range(5):
        path, glance, preview = retrace(), user.live.glance, user.live.preview
        start = now()
        user.stroke(3, path[len(lines) :][:1])
        wait_for(lambda glance=glance: user.live.glance is not glance)
        lines.append(now() - start)
        wait_for(lambda preview=preview: user.live.preview is not preview)
        user.settle()
        pictures.append(now() - start)
    figures[f"line after a stroke, {name}"] = float(np.median(lines))
    figures[f"picture after a stroke, {name}"] = float(np.median(pictures))


def peak():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def stall(name):
    figures[f"longest stall, {name}"] = float(np.diff(ticks).max())
    ticks[:] = [now()]


def speed():
    pulse.start()
    user.open(Path("page.tif"))
    figures["page shown, from launch"] = time.time() - float(os.environ["STARTED"])
    user.do("close")
    pause(2)  # the examiner chooses a file
    start = now()
    user.desk.cases.open(Path("case.inksplit"))
    wait_for(lambda: user.live.ready)
    canvas.repaint()
    figures["open a case, to its page"] = now() - start
    user.settle()
    figures["open a case, to its result"] = now() - start
    stall("opening")
    dragged("brush, whole page", canvas, user.at(retrace()))
    wiggle = [QPointF(300 + 5 * n, 300 + 3 * n) for n in range(60)]
    frames("zoom", lambda n: user.display.zoom(user.display.viewport.scale * 1.06, (300, 300)))
    user.display.zoom(1)
    dragged("pan", canvas, wiggle, Qt.MouseButton.MiddleButton)
    x, y = retrace()[0]
    user.display.move_to(type(user.display.viewport)(1, 50 - x, 200 - y))
    dragged("brush, 1:1", canvas, user.at(retrace()))
    dragged("turn the 3-D histogram", user.panels["Histograms"].cube, wiggle)
    start = now()
    user.actions["undo"].trigger()
    canvas.repaint()
    figures["undo, to its frame"] = now() - start
    user.settle()
    figures["undo, to its whole picture"] = now() - start
    following("overlap")
    timed("export", lambda: user.do("export"))
    peaks = {"after export": peak()}
    user.session.change(profile=load_profile(Path("profile.json")))
    user.settle()
    dragged("brush, profile", canvas, user.at(retrace()))
    following("profile")
    timed("export, profile", lambda: user.do("export"))
    user.session.change(profile=None)
    user.session.adjust(methods=["svm"])
    user.settle()
    following("svm")
    user.do("compare")
    following("compare")
    user.do("separate")
    user.session.adjust(methods=["overlap"])
    user.settle()
    stall("painting and export")
    for name in ("save-as", "verify", "batch", "convert", "fit", "suggest", "turn-right", "upright", "inks"):
        timed(name, lambda name=name: user.do(name))
        stall(name)
    user.do("delete-analysis")
    for name in ("report", "exhibit"):
        timed(f"{name}, previewed and written", lambda name=name: written(user, name))
        stall(name)
    print(json.dumps(figures | {"peaks": peaks | {"in all": peak()}}))


def soak(rounds):
    """A round is a minute's work: 20 strokes, 10 undos and redos, and reopening the case."""
    for number in range(1, rounds + 1):
        user.open(Path("case.inksplit"))
        for shift in range(20):
            user.stroke(3, retrace(30)[shift:])
            user.settle()
        user.do(*["undo"] * 10, *["redo"] * 10)
        if number in (1, 2, 5) or not number % 10:
            resident = int(os.popen(f"ps -o rss= -p {os.getpid()}").read()) / 1024
            print(f"  round {number}: {resident:.0f} MiB now, {peak():.0f} MiB at the peak")


soak(int(sys.argv[1])) if sys.argv[1:] else speed()
window.close()
