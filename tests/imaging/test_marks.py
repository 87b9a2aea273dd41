from dataclasses import replace

import numpy as np
import pytest

from inksplit.imaging.marks import Stroke, picture_stroke, rasterise

SIZE = (700, 530)


def whole(strokes):
    return rasterise(tuple(strokes), SIZE).within((0, 0, *SIZE))


def afresh(strokes):
    """Copies are strangers to the cache, as the strokes of a reopened case are."""
    return whole([Stroke(0, shape="clear"), *map(replace, strokes)])


def random_stroke(rng):
    shape = rng.choice(["brush"] * 6 + ["rectangle", "lasso", "clear", "swap"])
    points = tuple(map(tuple, rng.integers(-40, 740, (rng.integers(1, 6), 2)).tolist()))
    return Stroke(int(rng.integers(4)), points, int(rng.integers(1, 60)), str(shape))


def test_a_click_with_the_finest_brush_paints_one_pixel():
    assert np.argwhere(whole([Stroke(2, ((256, 255),))])).tolist() == [[255, 256]]


def test_a_rectangle_includes_both_corners_and_stops_at_the_page():
    marks = rasterise((Stroke(3, ((690, 10), (900, 19)), shape="rectangle"),), SIZE)
    assert len(marks.points(3, 10**6)) == 100


@pytest.mark.parametrize("seed", range(12))
def test_painting_bit_by_bit_with_undo_gives_what_reopening_gives(seed):
    rng, strokes = np.random.default_rng(seed), []
    for _ in range(14):
        if strokes and rng.random() < 0.3:
            strokes.pop()
        else:
            stroke = random_stroke(rng)
            for count in range(1, len(stroke.points)):
                whole([*strokes, replace(stroke, points=stroke.points[:count])])
            strokes.append(stroke)
        live = whole(strokes)
    assert np.array_equal(live, afresh(strokes))


def test_exported_masks_give_the_same_samples_as_their_strokes():
    strokes = tuple(random_stroke(np.random.default_rng(seed)) for seed in range(9))
    imported = rasterise((picture_stroke(whole(strokes)),), SIZE)
    assert imported.painted
    for label in imported.painted:
        points = imported.points(label, 500)
        assert np.array_equal(points, rasterise(strokes, SIZE).points(label, 500))
        assert (whole(strokes)[points[:, 1], points[:, 0]] == label).all()


def test_a_brush_stroke_can_take_the_place_of_an_undone_clear():
    first = Stroke(1, ((5, 5),))
    whole([first, Stroke(1, shape="clear")])
    assert whole([first, Stroke(1, ((9, 9),))]).sum() == 2


def test_erasing_everything_leaves_nothing_painted():
    line = ((10, 10), (600, 400))
    assert rasterise((Stroke(1, line, 9), Stroke(0, line, 20)), SIZE).painted == set()
