import numpy as np
import pytest

from inksplit.basics import BACKGROUND, DESIRED, Refusal
from inksplit.methods.removal.faded import explain, fit_faded
from validation.simulation import pages

PAPER = np.array([0.85, 0.8, 0.7])


def paper(seed, count=20_000, grain=0.01):
    """Grain that is shared by the channels, and a scanner's noise that is not."""
    rng = np.random.default_rng(seed)
    return PAPER + rng.normal(0, grain, (count, 1)) + rng.normal(0, 0.004, (count, 3))


def contrast(values, ink):
    return abs(values[ink].mean() - values[~ink].mean()) / values[~ink].std()


@pytest.mark.parametrize("seed", range(5))
def test_ink_barely_above_the_noise_is_brought_out(seed):
    brush, ink = paper(seed), np.arange(20_000) % 5 == 0
    brush[ink] -= [0.002, 0.008, 0.02]
    model = fit_faded(paper(seed + 100), brush)
    assert max(contrast(channel, ink) for channel in brush.T) < 2
    assert contrast(model.amount(brush), ink) > 3


@pytest.mark.parametrize("count", [12, 100, 20_000])
@pytest.mark.parametrize(("shade", "grain"), [(0, 0.01), (-0.02, 0.01), (0.1, 0.01), (0, 0.015)])
def test_blank_paper_is_refused(count, shade, grain):
    for seed in range(5):
        with pytest.raises(Refusal, match="nothing that differs"):
            fit_faded(paper(seed, max(count, 100)), paper(seed + 100, count, grain) + shade)


def test_flat_colours_give_the_worked_values():
    ink = PAPER - [0.1, 0.1, 0.05]
    model = fit_faded(np.tile(PAPER, (50, 1)), np.tile(ink, (50, 1)))
    colours = np.array([PAPER, ink, (PAPER + ink) / 2, PAPER + 0.1])
    assert np.allclose(model.amount(colours)[:3], [0, 1, 0.5])
    assert np.allclose(model.remove(colours), [PAPER, PAPER / 4, PAPER / 1.75, PAPER])
    assert np.allclose(model.residual(colours)[:3], 0)
    assert "(0.1000, 0.1000, 0.0500)" in explain(model)[1]


def test_too_little_paint_and_one_flat_colour_are_refused():
    with pytest.raises(Refusal, match="background mask"):
        fit_faded(paper(0, 3), paper(1))
    with pytest.raises(Refusal, match="nothing that differs"):
        fit_faded(np.ones((50, 3)), np.ones((50, 3)))


def test_the_faded_sample_comes_out_dark_on_clean_paper_despite_dust():
    page = pages.sample("faded")
    labels = page.labels()
    background = page.truth[labels == BACKGROUND]
    background[::100] = 0.1
    model = fit_faded(background, page.truth[labels == DESIRED])
    assert model.remove(page.truth[page.desired > 0.7]).mean() < 0.3
    assert np.abs(model.remove(page.truth[page.desired == 0]) - model.paper).mean() < 0.02
