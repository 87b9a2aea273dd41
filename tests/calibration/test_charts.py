import numpy as np
import pytest

from inksplit.basics import Refusal
from inksplit.calibration.chart import LAYOUTS
from inksplit.colour.cielab import delta_e
from inksplit.colour.colorimetry import WAVELENGTHS
from inksplit.profiles.build import calibrate
from inksplit.profiles.standards import colorchecker

TRUE = colorchecker("after-2014").lab


@pytest.mark.parametrize(
    ("turns", "gains", "gamma"), [(0, (1, 1, 1), 2.2), (1, (1, 0.5, 0.1), 2.2), (2, (0.25, 0.9, 0.3), 1)]
)
def test_a_colorchecker_is_read_any_way_up_under_any_cast(bench, turns, gains, gamma):
    rgb = bench.record(bench.checker, gains, gamma)
    profile = calibrate(bench.save(np.rot90(bench.picture("colorchecker", rgb)[0], turns)), model="kernel")
    assert delta_e(profile.to_lab(rgb), TRUE).mean() < 1.5


def test_the_older_edition_is_recognised(bench):
    pixels, corners = bench.picture("colorchecker", bench.record(colorchecker("before-2014").spectra))
    assert "before November 2014" in calibrate(bench.save(pixels), corners=corners, model="matrix").chart


def test_a_picture_without_a_chart_is_refused(bench):
    with pytest.raises(Refusal, match="No ColorChecker"):
        calibrate(bench.save(np.full((60, 400, 3), (0.5, 0.4, 0.2))))


def test_a_cut_off_or_covered_chart_is_refused(bench):
    pixels, corners = bench.picture("colorchecker", bench.record(bench.checker))
    with pytest.raises(Refusal, match="cut off"):
        calibrate(bench.save(pixels[:, :450]), corners=corners)
    pixels[165:235, 165:235] = 0.8, 0.6, 0.5
    with pytest.raises(Refusal, match=r"patch B2.*hidden"):
        calibrate(bench.save(pixels), corners=corners)


def test_a_shaded_and_an_overexposed_patch_are_left_out_and_named(bench):
    rgb = bench.record(bench.checker)
    rgb[6] *= 0.65
    rgb[18] = 1
    pixels, corners = bench.picture("colorchecker", rgb)
    profile = calibrate(bench.save(pixels), corners=corners, edition="after-2014", model="kernel")
    assert profile.notes == ("Left out as overexposed: patch D1.", "Left out as shaded or marked: patch B1.")
    assert profile.held_out_delta_e < 2


def test_an_it8_is_read_from_corners_in_any_rotation(bench):
    picture, corners, reference = bench.it8()
    profile = calibrate(picture, corners=np.roll(corners, 2, axis=0), reference=reference, model="kernel")
    assert profile.chart.startswith("IT8, 288 patches") and profile.held_out_delta_e < 0.5


def test_a_grid_one_column_out_and_a_mismatched_reference_are_refused(bench):
    picture, corners, reference = bench.it8()
    with pytest.raises(Refusal, match="row or column out"):
        calibrate(picture, corners=corners + np.array([20, 0]), reference=reference)
    other = bench.table("other.csv", WAVELENGTHS, bench.dyes(288, seed=5), LAYOUTS["it8"].ids)
    with pytest.raises(Refusal, match=r"do not match other\.csv"):
        calibrate(picture, corners=corners, reference=other)
    with pytest.raises(Refusal, match="ColorChecker layout"):
        calibrate(picture, corners=corners, reference=reference, chart="colorchecker")
    with pytest.raises(Refusal, match="in order"):
        calibrate(picture, corners=corners[[0, 2, 1, 3]], reference=reference)
