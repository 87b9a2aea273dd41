from functools import cache

import cv2
import numpy as np
import pytest

from inksplit.basics import Cancelled, Refusal
from inksplit.methods.discovery import writing
from inksplit.methods.discovery.ink_map import map_inks
from validation.benchmarks.comparison_pages import captured_page, page_of
from validation.simulation import captures
from validation.simulation.handwriting import write
from validation.simulation.marks import pen, printed, ruled
from validation.simulation.optics import INKS, render

SHAPE = (400, 900)
WHOLE = (0, 0, 900, 400)


@cache
def form(added="similar-blue", pressure=1.0):
    """A printed, ruled form, its writing and an addition: the scan, and where each lies."""
    rng = np.random.default_rng(0)
    entry = write("Received the sum of", (60, 190), 28, rng) + write("seven hundred", (440, 330), 28, rng)
    inks = [
        pen(SHAPE, entry, rng),
        pen(SHAPE, write("two thousand", (60, 330), 28, rng), rng, pressure=pressure),
    ]
    inks.append(
        printed(SHAPE, "OFFICIAL RECEIPT FOR GOODS", (450, 70), 34) + ruled(SHAPE, [204, 344], 40, 860)
    )
    return render(list(zip(inks, (INKS["blue"], INKS[added], INKS["black"])))), [ink > 0.6 for ink in inks]


def shares(labels, where):
    return np.bincount(labels[where], minlength=4) / where.sum()


@pytest.mark.parametrize("times", [1, 3])
def test_an_addition_is_found_and_print_is_set_apart(times):
    rgb, places = form()
    found = map_inks(page_of(cv2.resize(rgb, None, fx=times, fy=times, interpolation=cv2.INTER_CUBIC)))
    labels = found.labels((0, 0, 900 * times, 400 * times))[times // 2 :: times, times // 2 :: times]
    assert [group.printed for group in found.groups] == [False, False, True]
    assert all(shares(labels, place)[value] > 0.85 for value, place in enumerate(places, 1))
    assert not labels[:30].any()
    assert sum(group.share for group in found.groups) + found.unplaced == pytest.approx(1)
    red, _, blue = bytes.fromhex(found.groups[0].swatch[1:])
    assert blue > red + 50


@pytest.mark.parametrize("pressure", [0.6, 1.0, 1.4])
def test_one_pen_is_one_group_under_any_pressure(pressure):
    assert [group.printed for group in map_inks(page_of(form("blue", pressure)[0])).groups] == [False, True]


def test_a_capture_parts_two_blacks_and_keeps_one_whole():
    for second, groups in ((captures.DYE, 2), (captures.CARBON, 1)):
        pixels = captured_page(1, (captures.CARBON, second))[0]
        assert len(map_inks(page_of(pixels)).groups) == groups


def test_a_dense_scribble_is_not_taken_for_one_broad_stroke():
    layers, _ = captures.black_over_black()
    found = map_inks(page_of(captures.scan(layers)))
    assert np.median(found.labels((0, 0, 1200, 640))[:215][layers[1][0][:215] > 0.6]) == 1
    assert not found.groups[0].printed


def test_a_region_is_mapped_alone():
    rgb, places = form()
    found = map_inks(page_of(rgb), (31, 251, 880, 390))
    labels = found.labels(WHOLE)
    assert not labels[:250].any() and shares(labels, places[1])[1:3].max() > 0.85


def test_a_click_picks_out_what_is_unlike_it():
    rgb, places = form()
    found = map_inks(page_of(rgb))
    y, x = np.argwhere(places[0])[500]
    shown = found.picture(WHOLE, 1, found.colours(unlike=found.word_at(x, y)))
    picked = np.ptp(shown, axis=2) > 0.2
    assert [round(picked[place].mean()) for place in places] == [0, 1, 0]
    assert found.word_at(5, 5) == 0


def test_reading_in_strips_changes_little(monkeypatch):
    whole = map_inks(page_of(form()[0])).labels(WHOLE)
    monkeypatch.setattr(writing, "STRIP", 900 * 3 * 100)
    assert np.mean((map_inks(page_of(form()[0])).labels(WHOLE) != whole)[whole > 0]) < 0.03


@pytest.mark.parametrize("noise", [0, 0.01])
def test_blank_paper_has_no_groups(noise):
    found = map_inks(page_of(np.random.default_rng(0).normal(0.9, noise, (90, 120, 3))))
    assert found.summary()["groups"] == [] and found.picture((0, 0, 60, 45), 2, found.colours()).min() > 0.99


def test_a_sliver_is_refused_and_the_work_can_be_cancelled():
    def cancel(_):
        raise Cancelled

    with pytest.raises(Refusal, match="larger region"):
        map_inks(page_of(form()[0]), (0, 0, 900, 8))
    with pytest.raises(Cancelled):
        map_inks(page_of(form()[0]), None, cancel)
