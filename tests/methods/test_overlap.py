from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from inksplit.basics import Refusal
from inksplit.methods.removal.curves import from_bands, to_bands, trace
from inksplit.methods.removal.overlap import Overlap, explain, fit_overlap
from inksplit.methods.removal.palette import Palette
from inksplit.methods.samples import draw, gather
from inksplit.storage import from_json, to_json
from validation.simulation.handwriting import write
from validation.simulation.marks import pen
from validation.simulation.optics import INKS
from validation.simulation.pages import compose

SHAPE = (150, 600)
COLUMNS = np.indices(SHAPE)[1]
MIDDLE = (COLUMNS > 210) & (COLUMNS < 390)
CUBE = np.indices((18,) * 3, np.float32).reshape(3, -1).T / 17
PAIRS = [("black", "blue"), ("blue", "red"), ("blue", "black"), ("faded", "coffee"), ("violet", "green")]
PAPER, BLUE, GREY = np.array([0.9, 0.9, 0.86]), np.array([0.2, 0.35, 0.8]), np.array([0.3, 0.28, 0.25])


@cache
def page(desired, cover, beneath=True, heavier=1.0):
    """Writing on the left, a scribble on the right, and both in the middle."""
    rng = np.random.default_rng(1)
    paths = [path for y in (55, 120) for path in write("seven hundred and ninety", (10, y), 22, rng)]
    writing = pen(SHAPE, paths, rng) * ((400 if beneath else 190) > COLUMNS)
    turn = np.arange(0, 125, 0.1)
    loops = [np.c_[220 + 3 * turn + 14 * np.cos(turn), y + 24 * np.sin(turn)] for y in (42, 107)]
    scribble = pen(SHAPE, loops, rng, 6) * np.interp(COLUMNS, [390, 410], [heavier, 1])
    made = compose((writing, INKS[desired]), (scribble, INKS[cover]))
    marks = (COLUMNS < 190) & (np.indices(SHAPE)[0] > 140), COLUMNS < 190, COLUMNS > 420
    return made, gather(*(made.rgb[mark] for mark in marks), draw(made.rgb.reshape(-1, 3), 60_000))


def layers(colour, count=3000, seed=0, paper=PAPER, noise=0.004):
    """Pixels of an ink at varied thickness."""
    rng = np.random.default_rng(seed)
    thickness = rng.uniform(0.3, 1.2, (count, 1))
    return paper * (colour / paper) ** thickness + rng.normal(0, noise, (count, 3))


def plain(desired, cover, paper=PAPER, others=(), **options):
    marks = [
        layers(colour, seed=seed, paper=paper, **options)
        for seed, colour in enumerate((paper, desired, cover))
    ]
    return gather(*marks, np.vstack([*marks, *others]))


@pytest.mark.parametrize(("desired", "cover"), PAIRS)
def test_the_cover_leaves_paper_and_writing_of_the_true_shade(desired, cover):
    made, samples = page(desired, cover)
    under = MIDDLE & (made.undesired > 0.3)
    error = np.abs(fit_overlap(samples).remove(made.rgb[under]) - made.truth[under])
    assert error[made.desired[under] < 0.02].mean() < 1.5 / 255  # about the scanner's noise
    assert error[made.desired[under] > 0.6].mean() < 0.12 * np.mean(samples.paper - samples.desired)


@pytest.mark.parametrize(("desired", "cover"), PAIRS)
def test_covered_writing_shows_and_the_rest_is_untouched(desired, cover):
    made, samples = page(desired, cover)
    model = fit_overlap(samples)
    assert (
        np.mean(model.amount(made.rgb[MIDDLE & (made.undesired > 0.3) & (made.desired > 0.6)]) > 0.4) > 0.95
    )
    bare = made.rgb[(COLUMNS < 190) & (made.desired > 0.5)]
    assert np.abs(model.remove(bare) - bare).mean() < 1 / 255


@pytest.mark.parametrize("heavier", [1.0, 1.5])
@pytest.mark.parametrize(("desired", "cover"), PAIRS)
def test_nothing_is_drawn_where_there_is_only_cover(desired, cover, heavier):
    made, samples = page(desired, cover, False, heavier)
    drawn = fit_overlap(samples).amount(made.rgb[MIDDLE & (made.undesired > 0.3)])
    assert np.mean(drawn > 0.25) < 0.01


def test_swapped_samples_remove_the_writing():
    made, samples = page("blue", "red")
    model = fit_overlap(samples.swapped())
    assert (
        np.abs(model.remove(made.rgb[(COLUMNS < 190) & (made.desired > 0.5)]) - samples.paper).mean() < 0.015
    )


def test_worked_swatches():
    curves = [from_bands(np.array([[0.8], [0.8 * light]]) * np.ones(3)) for light in (0.5, 0.25)]
    scatter = np.zeros((2, 3, 3))
    clear = Palette(curves[0], scatter, curves[1], scatter, 0, 0, 0, 0, np.ones((2, 2)))
    # Stacked filters pass 0.5 * 0.25. Glare keeps 0.05 out of reach; a hiding of 0.5 lets half through.
    for palette, light in (
        (clear, 0.125),
        (replace(clear, glare=0.05), 0.25 - 0.2 * 0.5 / 0.95),
        (replace(clear, hiding=0.5), 0.1875),
    ):
        assert to_bands(palette.swatches[1, 1]) == pytest.approx(0.8 * light)


@pytest.mark.parametrize("hiding", [0.0, 0.5])
def test_hiding_power_is_learnt_from_unpainted_pixels(hiding):
    white = to_bands(PAPER)
    desired, cover = (
        to_bands(layers(ink, seed=seed, noise=0)) / white for seed, ink in ((5, GREY), (6, BLUE))
    )
    through = (cover - 0.02) * np.exp(hiding * np.log(cover).mean(1, keepdims=True))
    both = from_bands(white * (cover - through * (1 - desired) / 0.98))
    assert fit_overlap(plain(GREY, BLUE, others=[both])).hiding == pytest.approx(hiding, abs=0.15)


def test_writing_under_the_covers_mask_does_not_bend_its_curve():
    cover, hidden = layers(BLUE), layers(BLUE, 90, 1) * GREY / PAPER
    brush = np.r_[cover, hidden]
    assert trace(layers(PAPER), brush, brush, 24, 0).colours[:, 2].min() > 0.75


def test_a_third_ink_is_left_alone():
    red = layers(np.array([0.85, 0.1, 0.15]))
    model = fit_overlap(plain(GREY, BLUE))
    assert np.abs(model.remove(red) - red).mean() < 0.01
    assert np.abs(model.residual(red)).mean() > 5 * np.abs(model.residual(layers(BLUE))).mean()


def test_amount_is_zero_on_paper_and_one_in_an_average_stroke():
    samples = plain(GREY, BLUE)
    model = fit_overlap(samples)
    found = [model.amount(rgb).mean() for rgb in (samples.background, samples.undesired, samples.desired)]
    assert found == pytest.approx([0, 0, 1], abs=0.02)


def test_chalk_is_removed_from_dark_paper():
    slate = np.array([0.25, 0.3, 0.3])
    samples = plain(np.array([0.8, 0.7, 0.2]), np.array([0.75, 0.8, 0.85]), slate)
    assert np.abs(fit_overlap(samples).remove(samples.undesired) - slate).mean() < 0.01


def test_colours_below_black_are_not_clipped():
    marks = [layers(PAPER), layers(BLUE, seed=1), layers(GREY, seed=2)]
    marks[1][:, 0] = 2 * marks[1][:, 0] - PAPER[0]
    samples = gather(*marks, np.vstack(marks))
    assert samples.desired.min() < -0.4
    assert np.abs(fit_overlap(samples).remove(samples.desired) - samples.desired).mean() < 0.005


def test_the_fit_repeats_and_survives_a_case_file():
    _, samples = page("black", "blue")
    model = fit_overlap(samples)
    assert to_json(fit_overlap(samples)) == to_json(model)
    assert np.array_equal(from_json(to_json(model), Overlap).remove(CUBE), model.remove(CUBE))


def test_a_pixels_result_does_not_depend_on_the_others():
    model = fit_overlap(page("black", "blue")[1])
    assert model.remove(CUBE[::-7]) == pytest.approx(model.remove(CUBE)[::-7], abs=1e-4)
    assert model.remove(CUBE[:0]).shape == (0, 3)


@pytest.mark.parametrize("seed", range(24))
def test_any_inks_give_a_finite_map_inside_the_cube(seed):
    rng = np.random.default_rng(seed)
    colours = rng.permutation([[0.0], [0.5], [1.0]]) * np.ones(3)  # a grey scan, with clipping
    if seed % 3:
        colours = np.clip(rng.uniform(-0.2, 1.2, (3, 3)), 0, 1)
    count, noise = rng.choice([12, 40, 2000]), rng.choice([0, 0.01])
    marks = [np.clip(colour + rng.normal(0, noise, (count, 3)), 0, 1) for colour in colours]
    model = fit_overlap(gather(*marks, np.vstack(marks)))
    result = model.remove(CUBE)
    assert result.min() >= 0
    assert result.max() <= 1.001
    assert np.isfinite([model.amount(CUBE), model.residual(CUBE)]).all()


def test_one_colour_under_both_masks_is_refused():
    flat = np.tile(BLUE, (50, 1))
    with pytest.raises(Refusal, match="same colour"):
        fit_overlap(gather(layers(PAPER), flat, flat, flat))


def test_the_explanation_gives_the_fitted_law_and_names_the_arrays():
    model = replace(fit_overlap(plain(GREY, BLUE)), glare=0.035, hiding=0.41)
    text = " ".join(explain(model))
    assert all(part in text for part in ("g = 0.035", "h = 0.41", "desired_curve", "cover_scatter", "shares"))


def test_writing_of_the_stains_own_hue_under_its_mask_is_not_erased():
    rng = np.random.default_rng(0)
    brown = np.array([0.1, 0.2, 0.4])
    stain, hidden = (
        PAPER * np.exp(-rng.normal(depth, 0.2, (count, 1)) * brown) + rng.normal(0, 0.004, (count, 3))
        for depth, count in ((1, 6000), (2.2, 200))
    )
    brush = np.r_[stain, hidden]
    assert trace(layers(PAPER), brush, brush, 24, 0).colours[-1, 2] > np.quantile(hidden[:, 2], 0.9)
