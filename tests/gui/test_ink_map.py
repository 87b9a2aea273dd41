"""Finding an addition with nothing painted, and testing it."""

import numpy as np
import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QToolButton

from entries import BLUES, BRUSH, LINES, scan_of, written
from examiner import LEFT, drag, wait_for
from inksplit import api
from inksplit.gui.pair_table import PairTable


def click(user, name):
    buttons = user.window.findChildren(QToolButton)
    QTest.mouseClick(
        next(b for b in buttons if b.defaultAction() is user.actions[name] and b.isVisible()), LEFT
    )
    user.settle()


def coloured(user):
    """Whether each of the two lines is drawn in colour."""
    picture = api.pixels(user.live.preview.result)
    return [np.ptp(picture[line], axis=1).mean() > 60 for line in written(BLUES)[1]]


@pytest.fixture
def mapped(user, tmp_path):
    user.open(scan_of(tmp_path / "cheque.tif"))
    click(user, "inks")
    return user


def isolate(user, line):
    """Click the legend's row for one line's group."""
    value = int(np.median(user.live.preview.result.labels()[written(BLUES)[1][line]]))
    legend = user.panels["Finding"].widgets["inks"].groups
    QTest.mouseClick(legend.viewport(), LEFT, pos=legend.visualItemRect(legend.item(value - 1)).center())
    user.settle()
    return f"Group {value}"


def test_the_addition_is_found_unaided_and_confirmed_against_a_second_page(mapped, talk, tmp_path):
    user = mapped
    assert user.panels["Finding"].widgets["inks"].headline.text() == "2 groups of handwriting"
    assert coloured(user) == [True, True] and not user.session.case.inks
    added = isolate(user, 1)
    assert coloured(user) == [False, True]
    click(user, "table-groups")
    talk.replies.append([scan_of(tmp_path / "letter.tif", ("similar-blue", "red"), 1)])
    user.do("add-scan", "new-ink")
    user.desk.hand.resize(BRUSH)
    drag(user.canvas, user.at(LINES[0]))
    user.settle()
    click(user, "pairs")
    dialog = user.window.findChild(PairTable)
    result = dialog.pairs.result
    rows = {result.passages[entry].name: row for row, entry in enumerate(result.table.order)}
    for name in ("Group 1", "Group 2"):
        cell = dialog.table.visualRect(dialog.pairs.index(rows[name], rows["Entry"]))
        QTest.mouseClick(dialog.table.viewport(), LEFT, pos=cell.center())
        wait_for(lambda: all(view.image for view in dialog.passages))
        assert dialog.headline.text() == ("No difference found" if name == added else "Difference found")
        assert [name in dialog.captions[0].text(), "letter.tif" in dialog.captions[1].text()] == [True, True]
    assert "ink map chose" in dialog.summary.text() and not dialog.grab().isNull()
    dialog.close()
    talk.replies += [tmp_path / "pairs.csv", tmp_path / "case.inksplit"]
    user.do("export-pairs", "save")
    assert len((tmp_path / "pairs.csv").read_text().splitlines()) == 4
    assert [each.kind for each in user.session.case.analyses if each.record] == ["inks", "entries"]
    assert api.verify(tmp_path / "case.inksplit").passed


def test_a_click_on_a_stroke_shows_what_is_unlike_it(mapped):
    y, x = np.argwhere(written(BLUES)[1][0])[600]
    drag(mapped.canvas, mapped.at([(x, y)]))
    mapped.settle()
    assert coloured(mapped) == [False, True]
    click(mapped, "show-groups")
    assert coloured(mapped) == [True, True]


def test_groups_become_inks_once_to_compare_or_remove(mapped):
    click(mapped, "compare-groups")
    panel = mapped.panels["Finding"].widgets["compare"]
    assert panel.headline.text() == "Difference found" and "ink map chose" in panel.statement.text()
    assert (mapped.session.analysis.view, mapped.desk.hand.tool) == ("colours", "brush")
    click(mapped, "find-inks")
    isolate(mapped, 1)
    click(mapped, "remove-group")
    assert [ink.name for ink in mapped.session.case.inks] == ["Group 1", "Group 2", "Background"]
    picture, (kept, removed) = api.pixels(mapped.live.preview.result), written(BLUES)[1]
    assert picture[removed].mean() > 215 and picture[kept].mean() < 160


def test_choosing_compare_keeps_the_map(mapped):
    click(mapped, "compare")
    assert [each.kind for each in mapped.session.case.analyses] == ["inks", "compare"]


def test_a_comparison_opens_in_two_colours_and_puts_no_figure_under_a_negative(user, tmp_path):
    user.open(scan_of(tmp_path / "one.tif", ("blue", "blue")))
    click(user, "compare")
    for label, line in enumerate(LINES, 2):
        user.stroke(label, line, BRUSH)
    user.settle()
    panel = user.panels["Finding"].widgets["compare"]
    assert (user.session.analysis.view, panel.headline.text()) == ("colours", "No difference found")
    assert not any(letter.isdigit() for letter in panel.basis.text())
    assert np.ptp(api.pixels(user.live.preview.result), axis=2).max() == 0


def test_a_survey_follows_the_view(user, tmp_path, monkeypatch):
    from inksplit.gui.gallery import Gallery

    monkeypatch.setattr(Gallery, "exec", lambda _: 2)
    user.open(scan_of(tmp_path / "a.tif"))
    user.do("survey")
    user.display.zoom(8)
    wait_for(lambda: user.session.analysis.settings["region"] == list(user.display.visible()))
    assert user.display.visible()[2] - user.display.visible()[0] < 200
