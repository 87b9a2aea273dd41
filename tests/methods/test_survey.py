import numpy as np
import pytest

from inksplit.basics import Refusal
from inksplit.methods.discovery.survey import SURVEY, explain, fit_survey
from validation.simulation import pages


@pytest.fixture(scope="module")
def colours():
    return pages.sample("stamp").rgb.reshape(-1, 3)[::37]


@pytest.mark.parametrize("key", SURVEY)
def test_a_view_depends_on_each_colour_alone_and_not_on_their_order(colours, key):
    survey = fit_survey(colours)
    shown = survey.show(key, colours)
    assert shown.shape == colours.shape and shown.min() >= 0 and shown.max() <= 1 and np.ptp(shown) > 0.9
    assert np.allclose(survey.show(key, colours[5:9]), shown[5:9], atol=1e-5)
    assert np.allclose(fit_survey(colours[::-1]).show(key, colours), shown, atol=1e-5)
    assert f"{survey.limits[key][0, 0]:.4f}" in explain(survey, key)[1]


def test_cielab_of_srgb_red():
    survey = fit_survey(np.array([[1.0, 0, 0]] * 2))
    found = [survey.limits[key].mean() for key in ("l-star", "a-star", "b-star")]
    assert np.allclose(found, [54.29, 80.81, 69.89], atol=0.1)


def test_the_stretch_decorrelates(colours):
    assert np.allclose(np.cov((colours @ fit_survey(colours).stretch).T), np.eye(3), atol=0.02)


def test_very_sparse_ink_stands_clear_of_the_grain():
    colours = np.random.default_rng(0).normal(0.9, 0.01, (100_000, 3))
    colours[:20] -= 0.15
    shown = fit_survey(colours).show("green", colours)[:, 0]
    assert shown[:20].max() < 0.05 and shown[20:].min() > 0.25


def test_flat_and_out_of_range_colours_stay_finite():
    survey = fit_survey(np.full((10, 3), 0.5))
    for key in SURVEY:
        assert np.isfinite(survey.show(key, np.array([[-0.2, 1.4, 0.5]]))).all()
        assert np.allclose(survey.show(key, np.full((1, 3), 0.5)), 0.5)


def test_an_unknown_view_and_an_empty_area_are_refused(colours):
    with pytest.raises(Refusal, match="pc2"):
        fit_survey(colours).show("infrared", colours)
    with pytest.raises(Refusal, match="larger area"):
        fit_survey(colours[:0])


@pytest.mark.parametrize(("scan_bands", "bands"), [(1, 1), (1, 2), (3, 4), (3, 40)])
def test_components_use_every_band(scan_bands, bands):
    colours = np.random.default_rng(0).normal(0.8, 0.005, (5000, bands))
    colours[:500, -1] -= 0.3  # an ink that only the last band shows
    survey = fit_survey(colours, scan_bands)
    assert all(survey.show(key, colours).shape == (5000, 3) and explain(survey, key) for key in SURVEY)
    first = survey.show("pc1", colours)
    assert first[:500].max() < 0.2 < 0.8 < first[500:].min()
