import numpy as np
import pytest

from inksplit.basics import Refusal
from inksplit.methods.samples import density, draw, from_density, gather, ink_test, otsu

PAPER, BLUE, RED = np.array([0.9, 0.9, 0.85]), np.array([0.2, 0.3, 0.7]), np.array([0.8, 0.2, 0.2])


def pixels(colour, count, seed=0):
    return colour + np.random.default_rng(seed).normal(0, 0.005, (count, 3))


def loose(colour):
    return np.r_[pixels(PAPER, 700, 1), pixels(colour, 300, 2)]


def test_paper_under_a_loose_brush_is_dropped():
    samples = gather(pixels(PAPER, 500), loose(BLUE), loose(RED))
    assert len(samples.desired) == 300
    assert samples.undesired.mean(0) == pytest.approx(RED, abs=0.002)
    assert samples.paper == pytest.approx(PAPER, abs=0.002)


def test_a_stain_that_fills_the_brush_keeps_its_lighter_half():
    stain = pixels(PAPER - np.linspace(0.5, 1, 400)[:, None] * [0.05, 0.1, 0.2], 400)
    assert ink_test(pixels(PAPER, 500), stain, "undesired").passes(stain).all()


def test_swapping_exchanges_the_inks():
    samples = gather(pixels(PAPER, 500), loose(BLUE), loose(RED))
    other = samples.swapped()
    assert other.desired is samples.undesired


@pytest.mark.parametrize(
    ("brush", "cause"), [(pixels(BLUE, 11), "fewer than 12"), (pixels(PAPER, 400, 3), "nothing that differs")]
)
def test_a_useless_mask_is_refused(brush, cause):
    with pytest.raises(Refusal, match=f"desired mask.*{cause}"):
        ink_test(pixels(PAPER, 500), brush, "desired")


def test_otsu_splits_two_groups():
    assert otsu(np.array([0.0, 1, 2, 10, 11, 12])) == (6, 1)


def test_density_round_trips_and_rises_below_black():
    values = np.linspace(0, 1, 11)
    assert from_density(density(values)) == pytest.approx(values)
    assert np.all(np.diff(density(np.linspace(-0.2, 1, 25))) < 0)


def test_a_draw_is_evenly_spaced():
    assert draw(np.arange(100), 4).tolist() == [12, 37, 62, 87]
    assert draw(np.arange(3), 4).tolist() == [0, 1, 2]
