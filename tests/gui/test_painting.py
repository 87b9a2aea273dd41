import os
import subprocess
import sys
import threading

import cv2
import numpy as np
import pytest
import tifffile
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication

import pages
from examiner import drag, mouse, wait_for
from inksplit import api
from inksplit.gui.kind_view import KindView
from inksplit.gui.state.viewport import Viewport


def test_three_strokes_and_an_export_uncover_the_writing(painted, talk, tmp_path, scan):
    talk.replies += [tmp_path / "out.tif", tmp_path / "masks.png"]
    painted.do("export", "export-masks")
    exported = tifffile.imread(tmp_path / "out.tif")
    assert pages.legibility(exported) > 0.98 and pages.ghost(exported) < 5
    assert np.array_equal(exported, api.pixels(api.separate(scan, tmp_path / "masks.png")))


def test_at_actual_size_the_screen_shows_the_exported_pixels(painted):
    painted.do("result")
    painted.display.move_to(Viewport(1, 50, 60))
    painted.settle()
    assert np.array_equal(painted.seen()[60:300, 50:410], api.pixels(painted.live.preview.result))


def test_the_hint_names_each_next_step(user, scan):
    user.open(scan)
    for (label, points), words in zip(pages.STROKES, ("Background", "Desired ink", "Undesired ink")):
        assert f"the {words} brush" in user.window.workspace.hint.text()
        user.stroke(label, points, pages.BRUSH)
        user.settle()
    assert "export" in user.window.workspace.hint.text()


def test_the_line_and_the_result_appear_before_the_stroke_ends(painted):
    painted.do("undo", "brush-3")
    first, last = painted.at(pages.STROKES[2][1])
    mouse(painted.canvas, "press", first)
    mouse(painted.canvas, "move", last)
    painted.settle()
    assert painted.panels["Histograms"].features.histogram is not None
    assert painted.live.preview.result.methods.keys() == {"overlap"}


def test_erasing_a_mask_withdraws_the_result_at_once_even_with_a_fit_in_flight(painted, monkeypatch):
    gate, preview = threading.Event(), KindView.preview
    monkeypatch.setattr(KindView, "preview", lambda *job: gate.wait() and preview(*job))
    painted.stroke(1, [(20, 35), (90, 35)], 9)
    painted.stroke(0, pages.STROKES[1][1], 40)
    shown = [painted.live.preview.result, bool(painted.canvas.layers.result) or None]
    painted.live.changed.connect(lambda: shown.append(painted.live.preview.result))
    gate.set()
    painted.settle()
    assert set(shown) == {None} and not painted.actions["export"].isEnabled()


def test_one_drag_is_one_undo_and_restores_the_pixels_exactly(painted, qtbot):
    before, labels = api.pixels(painted.live.preview.result), painted.labels()
    painted.stroke(3, [(30, 130), (90, 125), (150, 135), (200, 130)], 30)
    painted.settle()
    after = api.pixels(painted.live.preview.result)
    qtbot.keyClick(painted.canvas, Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    painted.settle()
    assert np.array_equal(painted.labels(), labels) and not np.array_equal(after, before)
    assert np.array_equal(api.pixels(painted.live.preview.result), before)
    painted.do("redo")
    assert np.array_equal(api.pixels(painted.live.preview.result), after)


def test_undo_shows_the_earlier_result_without_working_it_out_again(painted):
    before = painted.live.preview
    painted.stroke(1, [(20, 35), (90, 35)], 9)
    painted.settle()
    painted.actions["undo"].trigger()
    assert painted.live.preview is before


def test_one_fast_drag_is_an_unbroken_line_from_its_first_point(user, scan):
    user.open(scan)
    user.stroke(2, [(5, 7), (350, 200)], 1)
    labels = user.labels()
    assert labels[7, 5] == labels[200, 350] == 2 and cv2.connectedComponents(labels)[0] == 2


def test_a_click_at_3200_percent_paints_the_pixel_under_the_cursor(user, scan):
    user.open(scan)
    user.do("original", "marks")
    user.display.move_to(Viewport(32, -3001, -2017))
    user.settle()
    seen, ratio = user.seen(), user.canvas.devicePixelRatioF()
    assert ratio == float(os.environ.get("QT_SCALE_FACTOR", 1))
    user.do("brush-2")
    user.window.workspace.width_box.setValue(1)
    for x, y, pixel in (
        (198, 190, (99, 68)),
        (199, 191, (100, 69)),
        (230, 222, (100, 69)),
        (231, 223, (101, 70)),
    ):
        drag(user.canvas, [QPointF(x, y) / ratio])
        assert np.argwhere(user.labels()).tolist() == [list(pixel[::-1])]
        assert np.array_equal(seen[y, x], pages.page()[pixel[::-1]])
        user.do("undo")


@pytest.mark.parametrize("scale", ["1.5", "2"])
def test_and_so_it_does_on_scaled_displays(scale):
    test = f"{__file__}::test_a_click_at_3200_percent_paints_the_pixel_under_the_cursor"
    words = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", test]
    done = subprocess.run(words, env=os.environ | {"QT_SCALE_FACTOR": scale}, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def test_rectangle_lasso_clear_and_crop(user, scan):
    user.open(scan)
    user.do("original", "rectangle")
    user.stroke(1, [(10, 10), (50, 50), (29, 19)])
    user.do("lasso")
    user.stroke(2, [(100, 100), (200, 100), (100, 200)])
    labels = user.labels()
    assert (labels == 1).sum() == 200 and (labels[120, 120], labels[190, 190]) == (2, 0)
    user.do("clear-one", "crop")
    drag(user.canvas, user.at([(300, 200), (40, -30)]))
    assert user.painted() == {1} and user.session.analysis.crop == (40, 0, 301, 201)


def test_the_wheel_zooms_about_the_cursor_and_the_middle_button_pans(user, scan):
    user.open(scan)
    canvas, (where,) = user.canvas, user.at([(100, 80)])
    scale, keys = user.display.viewport.scale, Qt.KeyboardModifier.NoModifier
    wheel = QWheelEvent(
        where,
        where,
        QPoint(),
        QPoint(0, 480),
        Qt.MouseButton.NoButton,
        keys,
        Qt.ScrollPhase.NoScrollPhase,
        False,
    )
    QApplication.sendEvent(canvas, wheel)
    assert (
        user.display.viewport.scale > 2 * scale and (user.at([(100, 80)])[0] - where).manhattanLength() <= 1
    )
    drag(canvas, [where, where + QPointF(30, 20)], Qt.MouseButton.MiddleButton)
    assert (user.at([(100, 80)])[0] - where - QPointF(30, 20)).manhattanLength() <= 1
    assert not user.session.unsaved and user.window.workspace.readout.text().startswith("x 100, y 80")


def test_blink_and_wipe_show_the_original(painted, qtbot):
    painted.do("result")
    painted.display.move_to(Viewport(1, 100, 100))

    def cover_shows(x):
        painted.settle()
        return painted.seen()[284, 100 + x, 0] < 120

    qtbot.keyPress(painted.canvas, Qt.Key.Key_Q)
    assert cover_shows(300)
    qtbot.keyRelease(painted.canvas, Qt.Key.Key_Q)
    assert not cover_shows(300)
    painted.do("wipe")
    drag(painted.canvas, [QPointF(painted.canvas.width() / 2, 50), QPointF(200, 50)])
    assert cover_shows(60) and not cover_shows(140)


def test_painted_ink_is_tinted_more_than_painted_paper(painted):
    painted.do("original")
    painted.display.move_to(Viewport(1, 0, 0))
    painted.settle()
    brush, page = np.array([0, 114, 178]), pages.page().astype(int)
    left = np.linalg.norm(painted.seen()[70, :60] - brush, axis=1) / np.linalg.norm(
        page[70, :60] - brush, axis=1
    )
    assert left[23] < 0.4 and left[31] > 0.7


def test_the_colour_histogram_turns_with_the_mouse(painted):
    cube = painted.panels["Histograms"].cube
    wait_for(lambda: cube.cloud and cube.cloud.inks)
    before = cube.grab().toImage()
    drag(cube, [QPointF(50, 50), QPointF(110, 70)])
    assert (cube.viewpoint.turn, cube.viewpoint.tilt) == (5, 30) and cube.grab().toImage() != before
