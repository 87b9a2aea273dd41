"""What `verify` excuses on another computer, and what it does not."""

from dataclasses import replace

import numpy as np
import pytest

import pages
from casework import analysed, case_of
from inksplit.case import edits
from inksplit.engine import agreement as module
from inksplit.engine.agreement import agreement
from inksplit.engine.kind import evaluate
from inksplit.engine.records import record_of, with_record
from inksplit.engine.renderers import NeighbourRenderer
from inksplit.engine.sources import Sources
from inksplit.imaging.marks import Stroke
from inksplit.imaging.strips import cut

MARKS = [(label, Stroke(points, pages.BRUSH)) for label, points in pages.STROKES]


@pytest.fixture
def case(scan):
    return analysed(case_of(scan), MARKS, methods=["density"])


def verdict(case, change, elsewhere=True):
    """For a record of the page's own pixels, against one of those pixels after `change`."""
    result, pixels = evaluate(case.works[0], Sources()), pages.page().astype(np.float32)

    def record(values):
        picture = NeighbourRenderer(result.source.page, 0, lambda box, _: cut(values, box) / 255)
        return record_of(replace(result, picture=picture))

    then = record(pixels)
    change(pixels)
    now = record(pixels)
    now = replace(now, software=now.software | {"arithmetic": "another"}) if elsewhere else now
    return agreement(with_record(result.work, then), now, 255).verdict


def round_some(pixels):
    pixels[np.random.default_rng(0).random(pixels.shape) < 0.002] += 1


def test_only_another_computer_is_excused_rounding(case, monkeypatch):
    monkeypatch.setattr(module, "is_repeatable", lambda: True)
    assert (verdict(case, round_some), verdict(case, round_some, elsewhere=False)) == ("rounding", "changed")


def test_so_is_this_one_where_its_threads_cannot_be_limited(case, monkeypatch):
    monkeypatch.setattr(module, "is_repeatable", lambda: False)
    assert verdict(case, round_some, elsewhere=False) == "rounding"


@pytest.mark.parametrize("seed", range(6))
def test_one_pixel_that_moves_is_found_wherever_it_lies(case, seed):
    y, x = np.random.default_rng(seed).integers(0, (pages.HEIGHT, pages.WIDTH))

    def move(pixels):
        pixels[y, x] -= 20

    assert verdict(case, move) == "changed"


def test_a_faint_change_between_a_blocks_darkest_and_lightest_is_found(case):
    def move(pixels):
        ordinary = abs(pixels[8:16, 8:16] - pages.PAPER) < 2
        pixels[8:16, 8:16] += ordinary

    assert verdict(case, move) == "changed"


def test_an_added_stroke_is_a_change_even_if_no_pixel_moves(case):
    record = record_of(evaluate(case.works[0], Sources()))
    (work,) = edits.with_strokes(case, 1, {1: (*case.ink(1).on(1), MARKS[0][1])}).works
    found = agreement(with_record(work, record), record, 255)
    assert found.verdict == "changed" and "strokes or settings" in found.words


def test_another_finding_is_never_rounding(case):
    then = record_of(evaluate(case.works[0], Sources()))
    now = replace(then, finding="inconclusive", software={})
    assert agreement(with_record(case.works[0], then), now, 255).verdict == "changed"
