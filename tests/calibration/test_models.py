import numpy as np
import pytest

from inksplit.basics import Refusal
from inksplit.calibration.kernel import fit_kernels
from inksplit.calibration.matrix import fit_matrix
from inksplit.calibration.polynomial import expand, fit_polynomial
from inksplit.calibration.spectra import rmse
from inksplit.colour import colorimetry as colour
from inksplit.colour.cielab import delta_e
from inksplit.colour.lookup import cube
from inksplit.profiles.build import calibrate
from inksplit.profiles.standards import weights

RANDOM = np.random.default_rng(0).random((60, 3))


@pytest.mark.parametrize("terms", [3, 10, 20, 35])
@pytest.mark.parametrize("regularisation", ["none", "tikhonov", "tsvd"])
def test_polynomials_solve_the_papers_equations(terms, regularisation):
    x, y = expand(RANDOM, terms), colour.srgb_to_lab(RANDOM)
    fit = fit_polynomial(RANDOM, y, terms=terms, regularisation=regularisation)
    if regularisation == "tsvd":
        u, s, v = np.linalg.svd(x, full_matrices=False)
        kept = int(fit.strength)
        expected = v[:kept].T / s[:kept] @ u[:, :kept].T @ y
    else:
        expected = np.linalg.solve(x.T @ x + fit.strength * np.eye(terms), x.T @ y)
    assert fit(RANDOM) == pytest.approx(x @ expected, abs=1e-4)


def test_a_test_set_chooses_the_degree():
    lab, unseen = colour.srgb_to_lab(RANDOM), RANDOM[:9] * 0.9
    linear = fit_polynomial(RANDOM, lab, terms=3)
    assert len(fit_polynomial(RANDOM, lab).weights) > 3
    assert len(fit_polynomial(RANDOM, lab, test=(unseen, linear(unseen))).weights) == 3


def test_one_spoilt_patch_does_not_steer_the_matrix():
    lab = colour.srgb_to_lab(RANDOM)
    spoilt = lab.copy()
    spoilt[7] += 40
    assert delta_e(fit_matrix(RANDOM, spoilt).to_lab(RANDOM), lab).mean() < 0.3


def test_kernels_learn_from_more_patches_than_centres():
    points = np.random.default_rng(1).random((500, 3))
    kernels = fit_kernels(points, np.sin(3 * points), (1.0,))
    assert np.abs(kernels(RANDOM) - np.sin(3 * RANDOM)).mean() < 0.003


def test_the_default_beats_the_polynomial_and_its_stated_error_is_honest(bench, profile):
    published = calibrate(**bench.tables(bench.dyes(80)), model="polynomial")
    spectra = bench.dyes(300, seed=1)
    rgb, lab = bench.record(spectra), colour.spectra_to_lab(spectra, weights())
    ours, theirs = (delta_e(each.to_lab(rgb), lab).mean() for each in (profile, published))
    assert ours < 0.88 * theirs
    assert 0.5 < ours / profile.held_out_delta_e < 2
    assert all(rmse(each.to_spectra(rgb), spectra).mean() < 0.001 for each in (profile, published))


@pytest.mark.parametrize("regularisation", ["tikhonov", "tsvd"])
def test_35_terms_on_24_patches_keep_a_ramp_from_paper_to_ink(bench, regularisation):
    fit = calibrate(
        **bench.tables(bench.checker), model="polynomial", terms=35, regularisation=regularisation
    )
    spectra = 0.9 * np.exp(-np.linspace(0, 4.5, 50)[:, None] * np.linspace(0.7, 1, 61))
    lab = fit.to_lab(bench.record(spectra))
    assert (np.diff(lab[:, 0]) < 0).all()
    assert delta_e(lab, colour.spectra_to_lab(spectra, weights())).max() < 8


def test_35_terms_on_24_patches_without_regularisation_are_refused(bench):
    with pytest.raises(Refusal, match="too few"):
        calibrate(**bench.tables(bench.checker), model="polynomial", terms=35, regularisation="none")


@pytest.mark.parametrize("model", ["kernel", "matrix", "polynomial"])
def test_the_whole_cube_is_bounded_and_its_corners_are_outside(bench, model):
    fit = calibrate(**bench.tables(bench.checker), model=model)
    lab, spectra = fit.to_lab(cube(17)), fit.to_spectra(cube(9))
    assert lab.dtype == np.float32
    assert lab[:, 0].min() > -5 and lab[:, 0].max() < 125 and np.abs(lab).max() < 200
    assert len(np.unique(lab, axis=0)) == len(lab)
    assert spectra.min() >= 0 and spectra.max() <= 1
    assert fit.outside(bench.record(bench.checker)).max() < 1 < fit.outside(np.eye(3)).min()
    assert "Delta E" in " ".join(fit.explain())
