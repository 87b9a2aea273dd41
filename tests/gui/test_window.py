import gc
import weakref

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt, QTimer
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QLineEdit,
    QScrollBar,
    QTabBar,
    QToolButton,
)

import pages
from examiner import LEFT, drag
from inksplit.gui import dialogs
from inksplit.gui.gallery import Gallery
from inksplit.gui.widgets import Folding


def click_in_gallery(title):
    def look():
        if isinstance(gallery := QApplication.activeModalWidget(), Gallery):
            next(tile for tile in gallery.findChildren(QToolButton) if title in tile.text()).click()
        else:
            QTimer.singleShot(10, look)

    look()


def unfold(user):
    for folding in user.panels["Analysis"].findChildren(Folding):
        folding.heading.click()
    user.settle()


def test_a_method_and_a_survey_view_are_picked_from_their_pictures(painted):
    click_in_gallery("Density")
    painted.do("methods")
    assert painted.live.preview.result.methods.keys() == {"density"}
    click_in_gallery("Red channel")
    painted.do("survey")
    assert (painted.session.analysis.kind, painted.live.preview.result.analysis.view) == ("survey", "red")


def test_a_new_pass_keeps_the_result_on_show_until_its_ink_is_painted(painted):
    painted.do("add-pass")
    assert painted.painted() == {1, 2} and len(painted.live.preview.result.fits) == 1
    assert not painted.actions["export"].isEnabled()
    painted.do("delete-pass")
    assert painted.painted() == {1, 2, 3}


def test_suggested_marks_can_be_edited(user, scan):
    user.open(scan)
    user.do("suggest")
    assert user.painted() == {1, 2, 3} and user.live.preview.result
    user.stroke(0, [(0, 120), (360, 120)], 400)
    assert not user.painted()


def test_dragging_a_slider_is_one_undo(painted):
    unfold(painted)
    slider, steps = painted.panels["Analysis"].levels["black"].slider, len(painted.session.undo.done)
    drag(slider, [QPointF(x, slider.height() / 2) for x in (6, 20, 40, 60)])
    assert painted.session.analysis.levels.black > 0.2 and len(painted.session.undo.done) == steps + 1


def test_every_command_is_in_a_menu_and_no_two_share_a_key(user):
    in_menus = {action for menu in user.window.menus.values() for action in menu.actions()}
    keys = [key.toString() for action in user.actions.values() for key in action.shortcuts()]
    assert in_menus >= set(user.actions.values()) and len(keys) == len(set(keys)) > 30


def test_every_control_has_a_name_and_a_tooltip(painted):
    kinds = (QAbstractButton, QAbstractSlider, QAbstractSpinBox, QComboBox)
    controls = [
        widget
        for kind in kinds
        for widget in painted.window.findChildren(kind)
        if not (
            isinstance(widget, QScrollBar)
            or widget.objectName().startswith("qt_")
            or isinstance(widget.parent(), QTabBar)
        )
    ]
    assert len(controls) > 50
    assert [widget for widget in controls if not (widget.accessibleName() and widget.toolTip())] == []


def test_it_fits_a_small_screen_and_remembers_its_layout(painted, launch, talk, scan):
    needs = painted.window.minimumSizeHint()
    assert needs.width() <= 1366 and needs.height() <= 700
    painted.do("dark", "wipe")
    painted.window.docks.all["Histograms"].toggleViewAction().trigger()
    talk.replies += ["Discard"]
    painted.window.close()
    second = launch()
    second.open(scan)
    assert second.display.arrangement == "wipe" and second.window.palette().window().color().lightness() < 80
    assert second.window.docks.all["Histograms"].isHidden() and not second.window.docks.all["Case"].isHidden()


def test_a_closed_page_is_freed(painted, talk):
    pixels = weakref.ref(painted.session.scan.pixels)
    talk.replies += ["Discard"]
    painted.do("close")
    painted.panels["Histograms"].cube.lane.stop()
    painted.settle()
    gc.collect()
    assert pixels() is None


@pytest.mark.parametrize("seed", range(3))
def test_a_random_sequence_of_actions_raises_nothing(painted, talk, tmp_path, scan, masks, monkeypatch, seed):
    rng = np.random.default_rng(seed)
    other = pages.write(tmp_path / "book.tif", np.stack([pages.page(seed=n)[:200] for n in (1, 2)]))

    def any_of(*options):
        return options[rng.integers(len(options))]

    monkeypatch.setattr(dialogs, "choose_file", lambda *_: any_of(scan, other, masks, None))
    monkeypatch.setattr(dialogs, "choose_files", lambda *_: [other])
    monkeypatch.setattr(dialogs, "choose_folder", lambda *_: tmp_path / "batch")
    monkeypatch.setattr(dialogs, "choose_target", lambda _, __, name, ___: any_of(tmp_path / name, None))
    monkeypatch.setattr(dialogs, "ask_text", lambda *_: any_of("<i>é", "", None))
    monkeypatch.setattr(dialogs, "ask_choice", lambda *_: any_of(0, None))
    monkeypatch.setattr(dialogs, "ask", lambda _, __, *answers: any_of(*answers))
    closer = QTimer(interval=30)
    closer.timeout.connect(
        lambda: (
            (modal := QApplication.activeModalWidget()) and modal.done(int(isinstance(modal, Gallery)) * 2)
        )
    )
    closer.start()
    names, done = [name for name in painted.actions if name not in ("quit", "self-test")], 0
    for _ in range(170):
        if not painted.session.is_open:
            painted.open(scan)
        roll, panel = rng.random(), painted.panels["Analysis"]
        if roll < 0.25:
            label, points = any_of(*pages.STROKES)
            if len(painted.session.kind.brushes) >= label:
                painted.stroke(label, points, pages.BRUSH)
        elif roll < 0.35:
            spots = [QPointF(*rng.uniform(-50, 800, 2)) for _ in range(3)]
            drag(painted.canvas, spots, any_of(LEFT, LEFT, Qt.MouseButton.RightButton))
        elif roll < 0.42:
            choice = any_of(*(each for each in panel.findChildren(QComboBox) if each.isVisible()))
            choice.activated.emit(int(rng.integers(choice.count())))
        elif roll < 0.45:
            painted.click_row(any_of(*painted.panels["Navigator"].items).title)
        elif roll < 0.5:
            slider = any_of(*panel.findChildren(QAbstractSlider))
            if not isinstance(slider, QScrollBar):
                slider.setValue(int(rng.integers(slider.minimum(), slider.maximum() + 1)))
        elif (action := painted.actions[any_of(*names)]).isEnabled():
            action.trigger()
            done += 1
        painted.settle() if rng.random() < 0.4 else QApplication.processEvents()
    painted.settle()
    closer.stop()
    monkeypatch.setattr(dialogs, "ask", talk.reply)
    assert done > 40


def test_a_number_box_gives_up_the_keyboard_after_enter(painted, qtbot):
    unfold(painted)
    box = painted.panels["Analysis"].levels["gamma"].box
    box.setFocus()
    box.selectAll()
    qtbot.keyClicks(box, "2\r")
    assert painted.session.analysis.levels.gamma == 2 and painted.window.focusWidget() is not box


def test_a_new_scan_starts_with_the_background_brush(painted, talk, scan):
    painted.do("crop")
    talk.replies += ["Discard"]
    painted.open(scan)
    assert (painted.desk.hand.tool, painted.desk.hand.brush.role) == ("brush", "paper")


@pytest.mark.parametrize(
    ("typed", "name"), [("Item 3.2", "Item 3.2.tif"), ("a", "a.tif"), ("a.PNG", "a.PNG")]
)
def test_an_export_gains_its_ending(qtbot, tmp_path, typed, name):
    def answer():
        dialog = QApplication.activeModalWidget()
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(tmp_path / typed))
        dialog.accept()

    qtbot.addWidget(parent := QLineEdit())
    QTimer.singleShot(0, answer)
    assert dialogs.choose_target(parent, "Export", "scan.tif", dialogs.PICTURES) == tmp_path / name
