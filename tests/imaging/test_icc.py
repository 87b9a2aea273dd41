import hashlib
import io

import imagecodecs
import numpy as np
import pytest
from PIL import ImageCms

from inksplit.imaging import icc

COLOURS = np.random.default_rng(0).random((4, 5, 3), np.float32)


def test_srgb_is_left_alone_under_any_name():
    theirs = imagecodecs.cms_profile("srgb")
    for profile in (None, icc.srgb_profile(), theirs):
        assert icc.is_srgb(profile)
        assert np.array_equal(icc.to_srgb(COLOURS, profile), COLOURS)
    assert icc.convert(COLOURS, theirs, "rgb") == pytest.approx(COLOURS, abs=0.002)


def test_other_spaces_are_not_srgb_whatever_they_are_called():
    assert not icc.is_srgb(icc.matrix_profile("sRGB", icc.SRGB, 2.2))
    assert not icc.is_srgb(icc.matrix_profile("sRGB", icc.DISPLAY_P3))


def test_adobe_rgb_against_the_published_matrix():
    matrix = np.array([[1.39836, -0.39836, 0], [0, 1, 0], [0, -0.04293, 1.04293]])
    linear = (COLOURS ** (563 / 256) @ matrix.T).clip(0, 1)
    expected = np.where(linear < 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)
    converted = icc.to_srgb(COLOURS, icc.adobe_rgb_profile())
    assert converted.dtype == np.float32
    assert converted == pytest.approx(expected, abs=0.001)


@pytest.mark.parametrize("shape", [(3,), (0, 3), (3, 3), (3, 4, 3), (2, 2, 2, 3)])
def test_any_shape_of_colours(shape):
    converted = icc.to_srgb(np.full(shape, (0.214, 1, 0)), icc.matrix_profile("Linear", icc.SRGB, 1.0))
    assert converted == pytest.approx(np.full(shape, (0.5, 1, 0)), abs=0.001)


def test_the_srgb_profile_never_changes_and_others_can_read_it():
    assert hashlib.sha256(icc.srgb_profile()).hexdigest()[:16] == "3e64d42bf4da43ae"
    assert ImageCms.getProfileDescription(io.BytesIO(icc.srgb_profile())).strip() == "sRGB"


def test_names_and_fitness():
    assert icc.name_of(imagecodecs.cms_profile("srgb")) == "sRGB built-in"
    assert icc.name_of(b"rubbish") == "Unnamed profile"
    assert icc.describes(icc.srgb_profile(), "rgb")
    assert not icc.describes(icc.srgb_profile(), "cmyk")
    assert not icc.describes(icc.srgb_profile()[:140], "rgb")
