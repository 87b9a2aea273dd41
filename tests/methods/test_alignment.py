"""Alignment, against simulated photographs whose true geometry is known."""

from functools import cache

import msgspec
import numpy as np
import pytest

from inksplit.basics import Refusal
from inksplit.imaging.pyramid import Pyramid
from inksplit.methods.alignment.align import Mismatch, align, checked, refined
from inksplit.methods.alignment.by_hand import through_points
from inksplit.methods.alignment.geometry import lattice, to_capture, to_scan, within
from inksplit.methods.alignment.marks import glows, unshared_marks
from inksplit.methods.alignment.transform import Alignment
from inksplit.methods.alignment.warp import warp
from validation.simulation import captures as made
from validation.simulation.handwriting import write
from validation.simulation.marks import pen
from validation.simulation.optics import INKS
from validation.simulation.pages import SHAPE

SIZE = SHAPE[::-1]
VANISHING = made.Ink(INKS["black"], 740, residue=0)


def levels(picture):
    return Pyramid(np.rint(picture * 255).astype(np.uint8)).levels


@cache
def layers():
    return made.black_over_black()[0]


@cache
def scan():
    return levels(made.scan(layers()))


@cache
def infrared():
    return made.band(layers(), 850)


@cache
def askew():
    picture, truth = made.photograph(infrared(), turn=133, scale=0.8, tilt=0.2, curl=5, flip=True)
    return levels(picture), truth, align(scan(), levels(picture))


def miss(alignment, capture, truth, ink=None):
    """Pixels of the scan that nine in ten inked places stay within."""
    ink = sum(coverage for coverage, _ in layers()) if ink is None else ink
    places = lattice(*(np.arange(0.0, side, 4) for side in capture[0].shape[1::-1]))
    places = places[within(truth(places), SIZE)]
    x, y = np.rint(truth(places)).astype(int).T
    places = places[ink[y, x] > 0.3]
    return np.percentile(np.hypot(*(to_scan(alignment, places) - truth(places)).T), 90)


def test_a_turned_flipped_tilted_and_curled_photograph_is_aligned():
    capture, truth, alignment = askew()
    assert miss(alignment, capture, truth) < 0.3
    assert alignment.method == "automatic" and alignment.error < 0.6 and alignment.matches > 100
    assert not glows(scan(), capture, alignment)
    assert msgspec.json.decode(msgspec.json.encode(alignment), type=Alignment) == alignment
    assert align(scan(), capture) == alignment


def test_ink_that_is_lighter_than_the_paper_is_aligned_and_noticed():
    glowing = made.band(made.black_over_black(made.GLOWING_DYE)[0], 850, luminescence=True)
    picture, truth = made.photograph(glowing, turn=-70, scale=0.6, tilt=0.1)
    alignment = align(scan(), levels(picture))
    assert miss(alignment, levels(picture), truth) < 0.3
    assert glows(scan(), levels(picture), alignment)


def test_a_close_up_is_found_and_reaches_only_its_part():
    picture, truth = made.photograph(infrared(), turn=10, scale=2, margin=-0.3)
    alignment = align(scan(), levels(picture))
    assert miss(alignment, levels(picture), truth) < 0.3
    pixels, reached = warp(levels(picture), alignment, (0, 0, *SIZE))
    assert reached.sum() == pytest.approx(picture.size / 4, rel=0.02)
    assert reached[320, 600] and not reached[50, 50] and not pixels[~reached].any()


def test_a_capture_in_the_scans_frame_is_not_resampled():
    capture = levels(infrared())
    alignment = align(scan(), capture)
    assert alignment.is_identity and alignment.error < 0.4
    assert np.array_equal(warp(capture, alignment, (5, 7, 300, 200))[0], capture[0][7:200, 5:300])


def test_a_blank_band_of_the_scans_size_is_kept_but_marked_as_unchecked():
    assert align(scan(), levels(made.band([(layers()[2][0], VANISHING)], 1000))) == Alignment()


@pytest.mark.parametrize("turn", [0, 5])
def test_another_copy_of_the_form_is_refused(turn):
    rng = np.random.default_rng(1)
    lines = ["Quite another text here", "with other words in it", "signed by nobody at all"]
    paths = [path for row, text in enumerate(lines) for path in write(text, (90, 245 + 140 * row), 31, rng)]
    other = made.band([layers()[0], (pen(SHAPE, paths, rng), made.CARBON)], 850)
    with pytest.raises(Mismatch, match="another page"):
        align(scan(), levels(made.photograph(other, turn, scale=0.7)[0] if turn else other))


def test_another_copy_is_refused_though_little_is_written_on_it():
    rng = np.random.default_rng(1)
    other = made.band([layers()[0], (pen(SHAPE, write("2", (1060, 560), 31, rng), rng), made.CARBON)], 850)
    vanishing, appearing = unshared_marks(scan(), levels(other), Alignment(), 0)
    assert vanishing > 0.5 and 0.03 < appearing < 0.1
    with pytest.raises(Mismatch, match="other writing"):
        align(scan(), levels(other))


def test_a_tracing_is_not_bent_onto_its_pencil_guide():
    form, (writing, _), cover = layers()
    traced = writing * (np.arange(SHAPE[0]) > 520)[:, None]
    guide = 0.3 * np.roll(traced, (2, 2), (0, 1))
    page = [form, (writing - traced, made.CARBON), (traced, VANISHING), (guide, made.PENCIL), cover]
    picture, truth = made.photograph(made.band(page, 950), turn=5, tilt=0.1)
    assert miss(align(levels(made.scan(page)), levels(picture)), levels(picture), truth, traced) < 0.3


@pytest.mark.parametrize("shrink", [1, 2, 8])
def test_warping_gives_the_band_back_whatever_the_tiles(shrink):
    capture, _, alignment = askew()
    width, height = SIZE[0] // shrink, SIZE[1] // shrink
    whole, reached = warp(capture, alignment, (0, 0, width, height), shrink)
    truth = infrared().reshape(height, shrink, width, shrink, 1).mean((1, 3))
    assert abs(whole / 255 - truth)[2:-2, 2:-2].mean() < 0.02
    rng = np.random.default_rng(shrink)
    for _ in range(20):
        (left, right), (top, bottom) = (
            sorted(rng.choice(side, 2, False).tolist()) for side in (width, height)
        )
        part = warp(capture, alignment, (left, top, right, bottom), shrink)
        assert np.array_equal(part[0], whole[top:bottom, left:right])
        assert np.array_equal(part[1], reached[top:bottom, left:right])


@pytest.mark.parametrize(
    ("points", "place", "expected"),
    [
        ([(0, 0, 10, 10), (100, 0, 10, 210)], (0, 50), (-90, 10)),
        ([(0, 0, 100, 0), (100, 0, 0, 0), (0, 100, 100, 100)], (30, 40), (70, 40)),
        ([(0, 0, 0, 0), (100, 0, 100, 0), (100, 100, 75, 50), (0, 100, 25, 50)], (50, 50), (50, 100 / 3)),
    ],
)
def test_points_by_hand_give_the_simplest_transform(points, place, expected):
    found = to_capture(through_points(points, (100, 100)), np.array([place], float))
    assert found[0] == pytest.approx(expected, abs=1e-3)


def test_rough_points_show_their_error_and_can_be_improved_on():
    capture, truth, alignment = askew()
    places = np.array([(100, 150), (1000, 80), (1050, 600), (120, 580), (600, 330)], float)
    shaky = to_capture(alignment, places) + np.random.default_rng(0).normal(0, 1.5, (5, 2))
    by_hand = through_points([tuple(row) for row in np.hstack([places, shaky]).tolist()], SIZE)
    assert abs(to_capture(by_hand, places) - shaky).max() < 0.5
    assert checked(scan(), capture, by_hand).error == pytest.approx(miss(by_hand, capture, truth), rel=0.35)
    better = refined(scan(), capture, by_hand)
    assert miss(better, capture, truth) < 0.3 and better.points == by_hand.points


@pytest.mark.parametrize(
    ("points", "cause"),
    [
        ([(0, 0, 0, 0)], "two points"),
        ([(0, 0, 0, 0), (500, 9, 9, 9)], "not on the scan"),
        ([(5, 5, 0, 0), (5, 5, 9, 9)], "one line"),
        ([(0, 0, 0, 0), (50, 50, 9, 20), (99, 99, 70, 3)], "one line"),
        ([(0, 0, 0, 0), (99, 0, 99, 0), (99, 99, 0, 99), (0, 99, 99, 99)], "contradict"),
    ],
)
def test_useless_points_are_refused(points, cause):
    with pytest.raises(Refusal, match=cause):
        through_points(points, (100, 100))
