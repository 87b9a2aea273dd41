import numpy as np
import pytest

from inksplit.colour.table import ColourTable, lattice, remembering, to_floats, to_integers
from inksplit.imaging.pyramid import Pyramid


def noise(dtype, shape=(301, 173, 3)):
    return np.random.default_rng(0).integers(0, np.iinfo(dtype).max, shape, dtype, endpoint=True)


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
def test_a_linear_map_comes_through_unclipped_to_a_hundredth_of_a_level(dtype):
    matrix, pixels = np.array([[2, -1, 0.3], [0, 1, -2], [0.5, 0.5, 0.5]]), noise(dtype)
    found = ColourTable.of(lattice() @ matrix).colours(pixels)
    assert np.abs(found - to_floats(pixels) @ matrix).max() < 0.01 / 255


def test_a_pixel_gets_the_same_value_wherever_its_strip_starts():
    table, pixels = ColourTable.of(np.sin(9 * lattice())), noise(np.uint16)
    whole = table.colours(pixels)
    for top, left in ((0, 1), (37, 60), (300, 172)):
        assert np.array_equal(table.colours(pixels[top:, left:]), whole[top:, left:])


def test_remembered_colours_are_the_looked_up_ones():
    table, pixels = ColourTable.of(1 - lattice() ** 2), noise(np.uint8)
    pixels[0, :2] = [[0], [255]]

    def recolour(part):
        return to_integers(table.colours(part), part.dtype)

    recall = remembering(recolour)
    for _ in range(2):
        assert np.array_equal(recall(pixels), recolour(pixels))


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
def test_colours_that_a_table_leaves_alone_keep_every_bit(dtype):
    pixels = noise(dtype)
    assert np.array_equal(to_integers(ColourTable.of(lattice()).colours(pixels), pixels.dtype), pixels)


def test_rounding_clips_at_both_ends():
    values = np.array([[-0.2, 0.3, 1.7]], np.float32)
    assert to_integers(values, np.dtype(np.uint16)).tolist() == [[0, 19660, 65535]]


def test_each_level_of_a_pyramid_averages_four_pixels():
    pixels = noise(np.uint16, (601, 1025, 3))
    levels = Pyramid(pixels).levels
    assert [level.shape[:2] for level in levels] == [(601, 1025), (300, 512), (150, 256)]
    assert levels[2][149, 255] == pytest.approx(pixels[596:600, 1020:1024].mean((0, 1)), abs=1)
    assert levels[1][7:8, 9:10][0, 0] == pytest.approx(pixels[14:16, 18:20].mean((0, 1)), abs=0.5)
