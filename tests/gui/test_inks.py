"""Named inks, the navigator and the room that is left for the pictures."""

import shutil
from pathlib import Path

import numpy as np
from PySide6.QtCore import QPoint, QSize
from PySide6.QtGui import QIcon

import pages
from examiner import LEFT
from inksplit import api
from inksplit.case.file import load_case
from inksplit.drawing.images import to_array
from inksplit.gui.state.viewport import Viewport

THIRD = np.s_[229:237, 30:330]


def tick(user, qtbot, name, column):
    inks = user.panels["Analysis"].inks
    rows = (inks.topLevelItem(n) for n in range(inks.topLevelItemCount()))
    box = inks.visualItemRect(next(row for row in rows if row.text(0) == name))
    qtbot.mouseClick(
        inks.viewport(), LEFT, pos=QPoint(inks.columnViewportPosition(column) + 9, box.center().y())
    )
    user.settle()


def test_a_named_ink_is_removed_or_kept_with_one_click(user, talk, qtbot, tmp_path):
    pixels = pages.page()
    pixels[228:238] = (pixels[228:238] * np.array([0.95, 0.45, 0.6])).round()
    user.open(pages.write(tmp_path / "three.tif", pixels))
    for label, points in pages.STROKES:
        user.stroke(label, points, pages.BRUSH)
    talk.replies += ["Pink <line>"]
    user.do("new-ink", "rename-ink")
    user.window.workspace.width_box.setValue(5)
    user.drag([(30, 232), (330, 232)])
    assert np.abs(api.pixels(user.live.preview.result)[THIRD].mean((0, 1)) - pages.PAPER).max() < 8
    assert "Pink <line>" in user.panels["Navigator"].tree.currentItem().text(0)
    tick(user, qtbot, "Pink <line>", 1)
    assert (
        np.abs(api.pixels(user.live.preview.result)[THIRD].mean((0, 1)) - pixels[THIRD].mean((0, 1))).max()
        < 8
    )


def test_an_ink_is_painted_once_and_used_in_another_analysis(painted, qtbot):
    painted.do("new-analysis")
    assert not painted.painted() and painted.desk.hand.brush.role == "paper"
    for name, column in (("Background", 0), ("Desired ink", 2), ("Undesired ink", 1)):
        tick(painted, qtbot, name, column)
    assert np.array_equal(painted.labels(), np.array([0, 1, 3, 2])[pages.labels()])
    assert len(painted.session.case.inks) == 3 and painted.live.preview.result


def test_a_page_remembers_its_analysis_and_a_new_one_starts_on_the_hinted_brush(painted, talk, tmp_path):
    talk.replies += [
        "Second try",
        [pages.write(tmp_path / f"{name}.tif", pages.page(seed=n)) for n, name in enumerate("bc", 1)],
    ]
    painted.do("copy-analysis", "rename-analysis", "add-scan")
    assert (
        len(painted.session.case.items) == 3
        and painted.desk.hand.brush.name in painted.window.workspace.hint.text()
    )
    painted.click_row("scan.tif")
    assert painted.session.analysis.name == "Second try"


def test_thumbnails_are_not_tinted_and_the_pictures_get_most_of_a_small_screen(painted):
    (icon,) = (item.icon(0) for row, item in painted.panels["Navigator"].items.items() if row.pictured)
    plain, selected = (
        icon.pixmap(QSize(30, 30), mode).toImage() for mode in (QIcon.Mode.Normal, QIcon.Mode.Selected)
    )
    assert plain == selected and to_array(plain).std() > 20
    plots = painted.panels["Histograms"]
    assert painted.window.width() == 1366 and painted.canvas.width() >= 0.6 * 1366
    assert all(plot.visibleRegion().boundingRect() == plot.rect() for plot in (plots.features, plots.cube))


def test_paint_shows_on_ink_of_its_own_colour(user, tmp_path):
    user.open(pages.write(tmp_path / "blue.tif", np.full((240, 360, 3), (0, 114, 178), np.uint8)))
    user.do("original")
    user.stroke(2, [(50, 120), (300, 120)], 21)
    user.display.move_to(Viewport(1, 0, 0))
    user.settle()
    assert user.seen()[100:140, 170, 0].max() > 150


def test_an_old_case_says_so_and_is_recomputed_in_the_window(user, talk, tmp_path, monkeypatch):
    from inksplit.engine.kinds.separate import KIND

    monkeypatch.setitem(KIND.revisions, "overlap", 99)
    old = Path(shutil.copy(Path(__file__).parents[1] / "fixtures/case-version-1-kinds.inksplit", tmp_path))
    user.open(old)
    notice = user.panels["Analysis"].earlier
    assert notice.isVisible() and "earlier method" in notice.text() and not user.session.unsaved
    talk.replies += [tmp_path / "new.inksplit"]
    user.do("recompute", "save-as")
    kept = [entry for entry in load_case(tmp_path / "new.inksplit").history if entry.event == "superseded"]
    assert not notice.isVisible() and len(kept) == 5
