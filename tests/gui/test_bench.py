import numpy as np
import pypdfium2
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPdfWriter
from PySide6.QtWidgets import QApplication, QInputDialog

import pages
from examiner import LEFT, drag, wait_for
from inksplit import api
from inksplit.case.bench import Annotation, Orientation
from inksplit.case.file import load_case
from inksplit.drawing.bench import oriented
from inksplit.drawing.images import to_array
from inksplit.engine.measuring import measurement, outline, straightened
from inksplit.gui.commands.bench import print_on
from inksplit.gui.state.viewport import Viewport

TURNS = {
    "turn-right": lambda page: np.rot90(page, -1),
    "turn-left": np.rot90,
    "flip": np.fliplr,
    "invert": lambda page: 255 - page,
}


def typing(monkeypatch, number):
    monkeypatch.setattr(QInputDialog, "getDouble", lambda *_, **__: (number, True))


def at_actual_size(user):
    """The page's pixels as the screen shows them."""
    viewport = Viewport(1, 0, 0, user.display.orientation)
    left, top, right, bottom = viewport.on_pane((0, 0, 360, 240)).astype(int)
    user.display.move_to(viewport.panned((200 - left, 60 - top)))
    user.settle()
    return user.seen()[60 : 60 + bottom - top, 200 : 200 + right - left]


@pytest.mark.parametrize(
    "commands", [["turn-right"], ["turn-left", "flip"], ["flip", "turn-right", "invert"]]
)
def test_the_screen_and_paper_turn_the_page_alike_pixel_for_pixel(user, scan, commands):
    user.open(scan)
    user.do("original", *commands)
    wanted = pages.page()
    for command in commands:
        wanted = TURNS[command](wanted)
    assert np.array_equal(at_actual_size(user), wanted)
    assert np.array_equal(oriented(pages.page(), user.session.page.orientation, (0, 0, 360, 240)).rgb, wanted)


def test_paint_on_a_turned_page_lands_on_the_same_pixels_and_turning_keeps_the_record(
    user, scan, talk, tmp_path, monkeypatch
):
    user.open(scan)
    typing(monkeypatch, 33)
    user.do("original", "flip", "turn")
    for label, points in pages.STROKES:
        user.stroke(label, points, pages.BRUSH)
    talk.replies += [tmp_path / "a.inksplit"]
    user.do("save", "turn-left", "save")
    assert np.array_equal(user.labels(), pages.labels())
    saved = load_case(tmp_path / "a.inksplit")
    assert saved.pages[1].orientation == Orientation(-57, True) and saved.analyses[0].record
    assert not [entry for entry in saved.history if entry.event == "superseded"]


@pytest.mark.parametrize("start", [Orientation(), Orientation(90), Orientation(-170, True)])
def test_straightening_levels_a_line_by_the_least_turn(start):
    ends = (10, 20), (210, 41)
    after = straightened(start, ends)
    assert (
        np.abs(after.axes @ np.subtract(*ends)).min() < 0.05
        and abs((after.turn - start.turn + 180) % 360 - 180) < 45
    )


def test_worked_measurements():
    length, angle = (
        Annotation("length", ((0, 0), (300, 400))),
        Annotation("angle", ((5, 5), (105, 5), (105, -95))),
    )
    assert [measurement(length, dpi) for dpi in (None, (254, 254), (300, 400))] == [
        "500.0 px",
        "50.00 mm",
        "35.92 mm",
    ]
    assert [measurement(angle, dpi) for dpi in (None, (100, 200))] == ["45.0°", "26.6°"]
    slanted = outline(Annotation("box", ((0, 0), (0, 2)), slant=45))
    assert slanted[:4] == pytest.approx(np.array([(0, 0), (1, 1), (0, 2), (-1, 1)]))


def test_a_ruler_in_the_picture_sets_the_scale_of_measurements(user, scan, monkeypatch):
    user.open(scan)
    typing(monkeypatch, 25.4)
    user.do("original", "ruler")
    drag(user.canvas, user.at([(50, 30), (250, 30)]))
    drag(user.canvas, user.at([(50, 100), (50, 200)]))
    assert measurement(user.session.page.annotations[0], user.desk.dpi) == "12.70 mm"
    user.do("undo", "undo")
    assert user.desk.dpi == (300, 300) and not user.session.unsaved


def test_an_annotation_is_drawn_moved_reshaped_worded_and_deleted(painted, talk, qtbot):
    painted.do("original", "arrow")
    drag(painted.canvas, painted.at([(100, 100), (200, 100)]))
    painted.desk.hand.select(None)
    drag(painted.canvas, painted.at([(150, 100), (150, 120), (160, 130)]))
    drag(painted.canvas, painted.at([(210, 130), (300, 160)]))
    talk.replies += ["<b>Hook</b>"]
    qtbot.mouseDClick(painted.canvas, LEFT, pos=painted.at([(110, 130)])[0].toPoint())
    (arrow,) = painted.session.page.annotations
    assert (arrow.points, arrow.text) == (((110.5, 130.5), (300.5, 160.5)), "<b>Hook</b>")
    qtbot.keyClick(painted.canvas, Qt.Key.Key_Delete)
    assert not painted.session.page.annotations and painted.painted() == {1, 2, 3}
    painted.do("undo")
    assert painted.session.page.annotations == (arrow,)


def test_a_reviewer_turns_and_measures_a_hand_over_without_changing_it(user, scan, masks, tmp_path):
    api.separate(scan, masks, method="density", save_case=tmp_path / "a.inksplit", pack=True)
    user.open(tmp_path / "a.inksplit")
    user.do("original", "marks", "turn-left", "invert", "length")
    assert np.array_equal(at_actual_size(user), 255 - np.rot90(pages.page()))
    user.drag([(20, 50), (320, 50)])
    assert "25.40 mm" in user.window.statusBar().currentMessage() and not user.session.unsaved


def test_a_second_page_beside_the_first_follows_the_case_and_cannot_be_painted(painted, talk, tmp_path):
    talk.replies += [[pages.write(tmp_path / "b.tif", pages.page(cover=(200, 60, 60)))]]
    painted.do("add-scan", "beside")
    beside = painted.window.workspace.beside
    beside.choice.activated.emit(1)
    wait_for(lambda: beside.desk.live.preview.result)
    case = painted.session.case
    drag(beside.canvas, [QPointF(50, 50), QPointF(90, 90)])
    assert beside.isVisible() and beside.desk.session.page.id == 1 and painted.session.case is case
    painted.click_row("without")
    painted.do("delete-analysis")
    assert not beside.isVisible() and painted.display.beside is None


def test_the_copied_and_the_printed_picture_hold_the_original_and_the_result(painted, tmp_path):
    painted.do("copy")
    copied = QApplication.clipboard().image()
    QApplication.clipboard().clear()
    sheet = to_array(copied)
    size = 1440 // 60  # of its lettering, at four times the page's size
    assert np.array_equal(sheet[2 * size :: 4, size::4][:240, :360], pages.page())
    assert pages.ghost(sheet[len(sheet) // 2 + 2 * size :: 4, size::4][:240, :360]) < 5
    print_on(QPdfWriter(str(tmp_path / "print.pdf")), copied)
    (image,) = pypdfium2.PdfDocument(tmp_path / "print.pdf")[0].get_objects(
        [pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]
    )
    assert np.array_equal(np.array(image.get_bitmap().to_pil().convert("RGB")), sheet)
