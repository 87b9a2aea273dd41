import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtWidgets import QAbstractButton, QComboBox

from inksplit.basics import Refusal
from inksplit.gui import dialogs
from inksplit.gui.calibration.builder import Builder
from inksplit.gui.calibration.panel import CalibrationPanel
from inksplit.profiles import library
from inksplit.profiles.build import calibrate
from inksplit.profiles.profile import load_profile, save_profile

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def told(monkeypatch):
    messages = []
    monkeypatch.setattr(dialogs, "tell", lambda _, words: messages.append(words))
    return messages


@pytest.fixture
def click(qtbot, monkeypatch, told):
    def press(button, path=None):
        monkeypatch.setattr(dialogs, "choose_file", lambda *_: path)
        monkeypatch.setattr(dialogs, "choose_target", lambda *_: path)
        qtbot.mouseClick(button, LEFT, pos=QPoint(8, button.height() // 2))

    return press


@pytest.fixture
def panel(qtbot):
    panel = CalibrationPanel()
    qtbot.addWidget(panel)
    panel.heard = []
    panel.chosen.connect(panel.heard.append)
    panel.show()
    return panel


def test_load_switch_and_remove(qtbot, monkeypatch, panel, click, told, profile, tmp_path):
    save_profile(profile, path := tmp_path / "profile.json")
    click(panel.load_button, path)
    path.write_bytes(path.read_bytes()[:200])
    click(panel.load_button, path)
    assert "damaged" in told[0] and panel.heard == [profile] and panel.profile == profile
    assert profile in library.profiles() and "Simulated camera" in panel.details.text()
    with qtbot.waitSignal(panel.uncorrected_toggled):
        click(panel.uncorrected)
    qtbot.keyClick(panel.choice, Qt.Key.Key_Up)
    assert panel.heard[-1] is None and not panel.uncorrected.isChecked()
    qtbot.keyClick(panel.choice, Qt.Key.Key_Down)
    monkeypatch.setattr(dialogs, "ask", lambda *_: "Remove")
    click(panel.remove_button)
    assert panel.heard == [profile, None, profile, None] and profile not in library.profiles()


def test_a_cases_profile_and_its_colours_are_shown_without_a_signal(panel, profile):
    panel.show_profile(profile)
    empty = panel.grab().toImage()
    panel.show_colours({"Cursor": (np.array([0.2, 0.3, 0.6]), "#0072b2")})
    assert panel.grab().toImage() != empty and "Estimated" in panel.heading.text()
    assert "in this case" in panel.choice.currentText() and not panel.heard
    controls = panel.findChildren(QAbstractButton) + panel.findChildren(QComboBox)
    assert all(control.toolTip() and control.accessibleName() for control in controls)


def test_building_from_a_colorchecker_chooses_the_new_profile(panel, click, bench):
    picture = bench.save(bench.picture("colorchecker", bench.record(bench.checker))[0])

    def work():
        builder = panel.findChild(Builder)
        click(builder.picture_button, picture)
        click(builder.build_button)
        builder.device.setText("Flatbed")
        click(builder.save_button, bench.folder / "new.json")
        if not builder.result():
            builder.reject()

    QTimer.singleShot(0, work)
    click(panel.build_button)
    assert panel.heard == [load_profile(bench.folder / "new.json")]
    assert panel.choice.currentText().startswith("Flatbed") and library.holds(panel.profile)


def test_an_it8_is_refused_until_its_corners_are_dragged_into_place(qtbot, panel, click, told, bench):
    picture, corners, reference = bench.it8()
    builder = Builder(panel)
    builder.show()
    click(builder.picture_button, picture)
    click(builder.reference_button, reference)
    click(builder.build_button)
    assert "grid" in told[0] and not builder.save_button.isEnabled()
    grid = builder.grid
    for start, end in zip(grid.to_screen(grid.corners).tolist(), grid.to_screen(corners).tolist()):
        qtbot.mousePress(grid, LEFT, pos=QPoint(*map(round, start)))
        qtbot.mouseMove(grid, QPoint(*map(round, end)))
        qtbot.mouseRelease(grid, LEFT)
    click(builder.build_button)
    assert not told[1:]
    assert builder.profile.held_out_delta_e < 0.5 and "Held-out" in builder.review.toPlainText()
    assert builder.width() <= 1366 and builder.height() <= 700 and not builder.grab().isNull()
    click(builder.save_button, reference)
    assert "overwrite" in told[-1]
    qtbot.keyClick(grid, Qt.Key.Key_Left)
    assert builder.profile is None


def test_cielab_follows_the_chosen_illuminant(qtbot, panel, profile):
    panel.show_profile(profile)
    panel.show_colours({"Cursor": (np.array([0.2, 0.3, 0.6]), "#0072b2")})
    daylight = panel.reflectance.grab().toImage()
    qtbot.keyClick(panel.illuminant, Qt.Key.Key_Home)
    assert panel.illuminant.currentText() != "D50" and panel.reflectance.grab().toImage() != daylight


def test_the_builder_states_the_error_on_a_validation_set(qtbot, monkeypatch, panel, click, bench):
    rgb, reference = bench.tables(bench.dyes(60)).values()
    heading, *rows = rgb.read_text().splitlines()
    rgb.write_text("\n".join([heading, *rows[:40]]))
    (unseen := bench.folder / "unseen.csv").write_text("\n".join([heading, *rows[40:]]))
    builder = Builder(panel)
    click(builder.table_button, rgb)
    click(builder.reference_button, reference)
    monkeypatch.setattr(dialogs, "choose_file", lambda *_: unseen)
    qtbot.keyClick(builder.further["validation"], Qt.Key.Key_Down)
    click(builder.build_button)
    assert builder.profile.review.method == "20 validation patches"


def test_a_sliver_of_a_picture_is_refused_at_once(bench):
    with pytest.raises(Refusal):
        calibrate(bench.save(np.random.default_rng(0).random((1, 400, 3))))
