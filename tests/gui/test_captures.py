"""Captures in the window."""

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtTest import QTest
from spectral.io import envi

from examiner import LEFT, drag, mouse, wait_for
from inksplit.drawing.images import to_array
from inksplit.gui.captures.aligning import AlignmentDialog
from inksplit.gui.tasks.worker import Latest
from inksplit.methods.alignment.geometry import to_scan
from validation.simulation import captures as made

LAYERS, STROKES = made.black_over_black()
INFRARED = made.band(LAYERS, 850)


def save(path, picture):
    Image.fromarray(np.rint(picture * 255).astype(np.uint8).squeeze()).save(path)
    return path


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("captures")
    save(folder / "scan.png", made.scan(LAYERS))
    save(folder / "850nm.png", made.photograph(INFRARED, turn=-84, scale=0.8, tilt=0.1, curl=2)[0])
    return folder


def settle(user):
    wait_for(lambda: not any(lane.busy for lane in user.window.findChildren(Latest)))
    user.settle()


def drop(user, *paths):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path) for path in paths])
    user.window.dropEvent(
        QDropEvent(QPointF(9, 9), Qt.DropAction.CopyAction, data, LEFT, Qt.KeyboardModifier.NoModifier)
    )
    wait_for(lambda: user.session.is_open and user.session.page.captures)
    settle(user)


@pytest.fixture
def captured(user, talk, folder):
    user.open(folder / "scan.png")
    talk.replies += ["A capture of this page"]
    drop(user, folder / "850nm.png")
    return user


def paint(user):
    for label, width, points in STROKES:
        user.stroke(label, points, width)
    settle(user)


def test_an_infrared_picture_dropped_on_a_scan_reads_black_under_black(captured):
    _, (writing, _), (cover, _) = LAYERS
    hidden, cover_alone = (writing > 0.7) & (cover > 0.7), (writing < 0.01) & (cover > 0.7)
    scan = captured.session.scan.pixels.mean(2)
    assert np.median(scan[hidden]) < np.median(scan[cover_alone]) < 80  # black on black
    paint(captured)
    result = captured.live.preview.draw((0, 0, 1200, 640), 1).mean(2)
    assert np.percentile(result[hidden], 95) < 150 and np.percentile(result[cover_alone], 5) > 210


def test_bands_are_stepped_through_mixed_and_plotted(captured):
    panel, whole = captured.panels["Bands"], (0, 0, 1200, 640)
    assert panel.isVisible() and "Nine in ten" in panel.details.error.text()
    shown = captured.display.look.stand_in
    assert shown.caption == "Capture: 850nm" and abs(shown.draw(whole, 1) / 255 - INFRARED).mean() < 0.01
    QTest.keyClick(panel.slider, Qt.Key.Key_Left)
    assert captured.display.look.stand_in is None

    QTest.mouseClick(panel.false_colour, LEFT, pos=panel.false_colour.rect().translated(10, 8).topLeft())
    settle(captured)
    red, green, _ = captured.display.look.stand_in.draw(whole, 1)[
        (LAYERS[2][0] > 1) & (LAYERS[1][0] == 0)
    ].mean(0)
    assert red > 2 * green  # the cover clears in the infrared, which is shown as red
    QTest.keyClick(panel.three[0], Qt.Key.Key_Up)
    settle(captured)
    assert captured.display.look.stand_in.caption == "False colour: Blue, Red, Green"

    paint(captured)
    paper, writing, cover = (ink.middle for ink in panel.plot.inks)
    assert paper == pytest.approx(1, abs=0.04) and writing[3] < 0.65 < 0.85 < cover[3] and cover[0] < 0.5
    captured.display.hovered.emit((1100, 400))
    settle(captured)
    assert panel.plot.under_cursor.middle == pytest.approx(1, abs=0.06)


def test_a_capture_is_left_out_renamed_removed_and_brought_back(captured):
    panel, session = captured.panels["Bands"], captured.session
    QTest.mouseClick(panel.all, LEFT)
    settle(captured)
    assert not session.analysis.bands.captures and not captured.live.ready.source.stack
    QTest.keyClick(panel.list, Qt.Key.Key_Space)
    panel.details.name.selectAll()
    QTest.keyClicks(panel.details.name, "IR <b>")
    QTest.keyClick(panel.details.name, Qt.Key.Key_Return)
    settle(captured)
    assert session.page.captures[0].name == "IR <b>" and captured.live.ready.source.stack
    QTest.mouseClick(panel.details.remove, LEFT)
    assert not session.page.captures and not session.analysis.bands.captures
    captured.do("undo")
    assert session.analysis.bands.captures == (session.page.captures[0].id,)


def click(pane, place):
    drag(pane, [pane.position_of(place)])


def test_a_capture_that_is_refused_can_be_placed_by_hand(user, talk, folder, tmp_path):
    picture, truth = made.photograph(made.band([(0 * LAYERS[0][0], made.DYE)], 900), turn=20, scale=0.5)
    user.open(folder / "scan.png")
    talk.replies += [[save(tmp_path / "blank.png", picture)]]
    user.do("add-captures")
    assert "another page" in talk.shown[-1] and not user.session.analysis.bands.captures
    QTest.mouseClick(user.panels["Bands"].details.check, LEFT)
    dialog, places = user.window.findChild(AlignmentDialog), np.array([(150.0, 150), (600, 380), (160, 300)])
    assert not dialog.ok.isEnabled()
    for here, there in zip(truth(places), places):
        click(dialog.panes[0], here)
        click(dialog.panes[1], there)
    settle(user)
    QTest.mouseClick(dialog.ok, LEFT)
    settle(user)
    alignment = user.session.page.captures[0].alignment
    assert to_scan(alignment, np.array([[400.0, 250]])) == pytest.approx(
        truth(np.array([[400, 250]])), abs=0.1
    )
    assert any("could not be measured" in warning for warning in user.live.ready.source.warnings)


def test_an_alignment_is_checked_three_ways_and_a_dragged_point_shows_its_error(captured):
    QTest.mouseClick(captured.panels["Bands"].details.check, LEFT)
    dialog, seen = captured.window.findChild(AlignmentDialog), set()
    settle(captured)
    for mode, radio in dialog.modes.items():
        radio.click()
        dialog.check.lit = True
        seen.add(to_array(dialog.check.grab().toImage()).tobytes())
        assert dialog.check.mode == mode
    assert len(seen) == 3
    dialog.tabs.setCurrentIndex(1)
    pane = dialog.panes[1]
    start = pane.position_of(pane.points[4])
    drag(pane, [start, start + QPointF(2, 0)])
    settle(captured)
    assert dialog.alignment.method == "by hand" and dialog.alignment.error > 2
    mouse(pane, "press", pane.position_of(pane.points[0]), Qt.MouseButton.RightButton)
    mouse(pane, "release", pane.position_of(pane.points[0]), Qt.MouseButton.RightButton)
    settle(captured)
    QTest.mouseClick(dialog.improve, LEFT)
    settle(captured)
    QTest.mouseClick(dialog.ok, LEFT)
    alignment = captured.session.page.captures[0].alignment
    assert alignment.error < 0.6 and len(alignment.points) == 8


def test_a_grey_page_opens_alone_and_says_why_it_cannot_be_separated(user, tmp_path):
    user.open(save(tmp_path / "grey.png", INFRARED))
    assert (
        "no colour" in user.panels["File"].warnings.text()
        and "add a capture" in user.window.workspace.hint.text()
    )
    assert user.seen().std() > 20


def test_a_dropped_cube_gives_a_page_and_its_bands(user, talk, tmp_path):
    cube = np.dstack([made.band(LAYERS, nm)[140:400, :600] for nm in (450, 560, 900)])
    envi.save_image(str(tmp_path / "c.hdr"), cube, metadata={"wavelength": [450, 560, 900]})
    talk.replies += [tmp_path / "page.tif"]
    drop(user, tmp_path / "c.hdr")
    assert [band.name for band in user.live.ready.source.bands] == ["Scan", "450nm", "560nm", "900nm"]
    assert all(capture.alignment.is_identity for capture in user.session.page.captures)
