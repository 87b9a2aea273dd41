import numpy as np
import pytest
from PySide6.QtWidgets import QLabel

import pages
from inksplit import api
from inksplit.drawing.overlays import rgb
from inksplit.drawing.style import BLIND

PAGE = (0, 0, pages.WIDTH, pages.HEIGHT)
RED = np.s_[228:234]


def paint(examiner, path, strokes=pages.STROKES):
    examiner.open(path)
    for label, points in strokes:
        examiner.stroke(label, points, pages.BRUSH)
    examiner.settle()


def shown(examiner):
    return examiner.live.preview.draw(PAGE, 1)


@pytest.fixture
def three(tmp_path):
    pixels = pages.page()
    pixels[226:236] = (pixels[226:236] * np.array([0.95, 0.3, 0.4])).round()
    return pages.write(tmp_path / "three.tif", pixels)


def test_one_step_keeps_only_an_ink_or_only_what_is_not_painted(user, three):
    paint(user, three, [pages.STROKES[n] for n in (0, 2, 1)])
    before = shown(user)[RED]
    user.do("keep-only")
    assert (
        np.abs(shown(user)[RED].mean((0, 1)) - pages.PAPER).max() < 6 and pages.legibility(shown(user)) > 0.98
    )
    user.do("keep-unpainted")
    assert np.abs(shown(user)[RED] - before.astype(int)).mean() < 1
    assert np.abs(shown(user)[55:85].mean((0, 1)) - pages.PAPER).max() < 6 and pages.ghost(shown(user)) < 6


def test_the_panel_lists_the_inks_and_a_key_shows_what_changed(user, three):
    paint(user, three)
    listed = " ".join(label.text() for label in user.panels["Finding"].findChildren(QLabel))
    assert listed.index("Undesired ink") < listed.index("removed") < listed.index("Not painted")
    user.do("limits")
    plain = shown(user)
    assert np.array_equal(plain, api.pixels(user.live.preview.result))
    user.do("changed")
    tinted = (shown(user) != plain).any(2)
    assert tinted[185:215, 20:340].all() and not tinted[:90].any() and not tinted[RED].any()


def test_dense_cover_is_hatched_and_warned_of_without_being_asked(user, tmp_path):
    dense = pages.page(writing=(120, 130, 220), cover=(6, 6, 6), noise=2)
    paint(user, pages.write(tmp_path / "dense.tif", dense))
    assert (shown(user)[110:150, 20:340] == rgb(BLIND)).all(2).mean() > 0.2
    assert "cannot be told from none" in " ".join(user.live.preview.result.warnings)
