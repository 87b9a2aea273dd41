import numpy as np
import pytest

from inksplit.colour import colorimetry as colour
from inksplit.colour.adaptation import D50, D65, bradford
from inksplit.colour.cielab import compress_impossible, lab_to_xyz, xyz_to_lab
from inksplit.colour.lookup import cube, look_up
from inksplit.colour.srgb import from_light, to_light

RANDOM = np.random.default_rng(0).random((60, 3))


def test_the_srgb_curve_has_its_worked_values_and_goes_on_beyond_black_and_white():
    assert to_light(np.array([0.02, 0.5, 1, -0.5])) == pytest.approx([0.001548, 0.214041, 1, -0.214041], 1e-4)
    assert from_light(to_light(RANDOM * 3 - 1)) == pytest.approx(RANDOM * 3 - 1)


def test_cielab_has_its_worked_values_on_both_sides_of_the_knee():
    xyz = np.array([[0.18] * 3, [0.001] * 3, [0.216, 0.125, 0.064]])
    lab = np.array([[49.496, 0, 0], [0.9033, 0, 0], [42, 50, 20]])
    assert xyz_to_lab(xyz) == pytest.approx(lab, abs=1e-3)
    assert lab_to_xyz(lab) == pytest.approx(xyz, abs=1e-5)


def test_bradford_takes_a_white_to_d50_by_the_published_matrix():
    assert bradford(D65) @ D65 == pytest.approx(D50)
    assert bradford(D65)[0] == pytest.approx([1.0479, 0.0229, -0.0502], abs=1e-4)


def test_only_impossible_colours_are_compressed():
    lab = np.array([[96.0, 80, -90], [125, 200, 0], [-5, 0, 0]])
    assert compress_impossible(lab).tolist() == [[96, 80, -90], [113.5, 170, 0], [-2.5, 0, 0]]


def test_srgb_red_and_white_have_their_published_d50_values():
    lab = colour.srgb_to_lab(np.array([[1.0, 0, 0], [1, 1, 1]]))
    assert lab == pytest.approx(np.array([[54.29, 80.81, 69.89], [100, 0, 0]]), abs=0.03)


def test_the_working_space_clips_nothing_and_keeps_float32():
    rgb = (RANDOM * 1.6 - 0.3).astype(np.float32)
    wide = colour.lab_to_wide(colour.srgb_to_lab(rgb))
    assert wide.dtype == np.float32
    assert colour.wide_to_srgb(wide) == pytest.approx(rgb, abs=1e-4)


def test_a_table_of_a_linear_function_is_exact():
    assert look_up(cube(5).reshape(5, 5, 5, 3), RANDOM) == pytest.approx(RANDOM, abs=1e-5)
