"""Frames and memory of a 1920 x 1080 window that holds a 35 MP scan and eight such captures.

Run it twice in an empty folder, with tests/ on PYTHONPATH: the first run only writes the simulated files.
"""

import os
import resource
import time
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import cv2
import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QApplication

from examiner import Examiner, mouse, wait_for
from inksplit.gui import dialogs
from inksplit.gui.launch import open_window
from inksplit.gui.tasks.worker import Latest
from validation.benchmarks.alignment import page
from validation.simulation import captures as made

SIZE, ZOOM = (4680, 7488), 1.95
WAVELENGTHS = range(650, 1001, 50)
FILES = [Path(f"{nm}nm.tif") for nm in WAVELENGTHS]
LAYERS, STROKES = made.black_over_black()


def write_files():
    pages = [LAYERS, *(page(np.random.default_rng(seed)) for seed in range(11))]

    def whole(parts):
        rows = np.vstack([np.hstack(parts[i : i + 2]) for i in range(0, 12, 2)])
        return cv2.resize(np.rint(255 * rows).astype(np.uint8), SIZE)

    cv2.imwrite("scan.tif", whole([made.scan(one) for one in pages])[..., ::-1])
    for nm, path in zip(WAVELENGTHS, FILES):  # each filter shifts the picture a little
        homography = np.array([[0.01, 0.97, nm / 20], [-0.97, 0.01, 4600], [1e-6, 1e-6, 1]])
        band = whole([made.band(one, nm, vignetting=0) for one in pages])
        cv2.imwrite(str(path), cv2.warpPerspective(band, homography, SIZE[::-1]))


def peak():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**10


def measure():
    application, window = QApplication([]), open_window()
    window.showNormal()
    window.resize(1920, 1080)
    user, empty = Examiner(window), peak()
    dialogs.choose_files, dialogs.ask = lambda *_: FILES, lambda *_: "Discard"
    panel = user.panels["Bands"]

    def settle():
        wait_for(lambda: not any(lane.busy for lane in window.findChildren(Latest)), 300)
        user.settle()

    def frames(name, step):
        """The processor time of the window's thread, which other programs do not inflate."""
        times = []
        for number in range(60):
            start = time.thread_time()
            step(number)
            application.processEvents()
            times.append(1000 * (time.thread_time() - start))
            time.sleep(0.01)
        print(f"{name}: {np.median(times):.1f} ms a frame; 19 in 20 under {np.percentile(times, 95):.1f}")
        settle()

    def pan(name):
        user.display.zoom(1, (0, 0))
        settle()
        mouse(user.canvas, "press", QPointF(700, 900), Qt.MouseButton.MiddleButton)
        frames(
            name,
            lambda n: mouse(
                user.canvas, "move", QPointF(700 - 8 * n, 900 - 12 * n), Qt.MouseButton.MiddleButton
            ),
        )
        mouse(user.canvas, "release", QPointF(220, 180), Qt.MouseButton.MiddleButton)
        user.do("fit")

    user.open(Path("scan.tif"))
    start = time.process_time()
    user.do("add-captures")
    settle()
    print(f"reading and aligning eight: {time.process_time() - start:.1f} s of processor time")
    frames("stepping through bands", lambda n: panel.slider.setValue(1 + n // 4 % 8))
    pan("panning a capture")
    for label, width, points in STROKES:
        user.stroke(label, ZOOM * np.array(points), round(ZOOM * width))
    settle()
    assert user.live.preview.result
    pan("panning a capture and the result")
    panel.false_colour.setChecked(True)
    pan("panning false colour and the result")
    pixels = SIZE[0] * SIZE[1] * (3 + len(FILES)) / 2**20
    print(f"pixels {pixels:.0f} MiB; peak {peak():.0f} MiB, of which the empty window {empty:.0f}")
    window.close()


if __name__ == "__main__":
    measure() if FILES[-1].exists() else write_files()
