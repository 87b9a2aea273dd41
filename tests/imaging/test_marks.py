from dataclasses import replace

import numpy as np
import pytest

from inksplit.imaging.marks import Stroke, label_strokes, rasterise, union

SIZE = (700, 530)


def whole(strokes):
    return rasterise(tuple(strokes), SIZE).within((0, 0, *SIZE))


def afresh(strokes):
    """Copies are strangers to the cache, as the strokes of a reopened case are."""
    return whole([Stroke(((-9, -9),), erases=True), *map(replace, strokes)])


def random_stroke(rng):
    shape = rng.choice(["brush"] * 4 + ["rectangle", "lasso"])
    points = tuple(map(tuple, rng.integers(-40, 740, (rng.integers(1, 6), 2)).tolist()))
    return Stroke(points, int(rng.integers(1, 60)), str(shape), erases=bool(rng.random() < 0.3))


def test_a_click_with_the_finest_brush_paints_one_pixel():
    assert np.argwhere(whole([Stroke(((256, 255),))])).tolist() == [[255, 256]]


def test_a_rectangle_includes_both_corners_and_stops_at_the_page():
    mask = rasterise((Stroke(((690, 10), (900, 19)), shape="rectangle"),), SIZE)
    assert len(mask.points(10**6)) == 100 and mask.box == (690, 10, 700, 20)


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
    (imported,) = label_strokes(200 * whole(strokes).astype("u1")).values()
    points = rasterise((imported,), SIZE).points(500)
    assert np.array_equal(points, rasterise(strokes, SIZE).points(500))
    assert len(points) == 500 and whole(strokes)[points[:, 1], points[:, 0]].all()


def test_erasing_everything_leaves_nothing_painted():
    line = ((10, 10), (600, 400))
    assert not rasterise((Stroke(line, 9), Stroke(line, 20, erases=True)), SIZE)


def test_masks_meet_only_where_they_share_a_pixel_and_their_union_holds_each_once():
    first, beside, over = (
        rasterise((Stroke(((x, 0), (x + 9, 9)), shape="rectangle"),), SIZE) for x in (250, 260, 259)
    )
    assert first.meets(over) and not first.meets(beside)
    assert len(union([first, over], SIZE).points(10**6)) == 190
