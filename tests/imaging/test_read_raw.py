"""DNGs from a sensor whose channels are linear sRGB's, so that development should give the picture back."""

import io
import struct

import numpy as np
import pytest
import tifffile

from imaging.made import STORED, error, gain_map, opened, picture, rationals, refusal, warns

FROM_XYZ = np.array([[3.2406, -1.5372, -0.4986], [-0.9689, 1.8758, 0.0415], [0.0557, -0.204, 1.057]])
NEUTRAL = rationals(50728, (1, 1, 1))
LIGHT = ((picture(16) / 65535 + 0.055) / 1.055) ** 2.4


def dng(light, camera=(NEUTRAL,), sensor=(), black=0, white=65535, mosaic=True, **options):
    """With a preview first. `camera` and `sensor` are further tags for it and for the sensor's values."""
    camera = [
        (50706, "B", 4, (1, 4, 0, 0)),
        (50708, "s", 0, "Test"),
        rationals(50721, FROM_XYZ.ravel(), "2i"),
        (50778, "H", 1, 21),
        *camera,
    ]
    if mosaic:
        y, x = np.indices(light.shape[:2])
        light = light[y, x, y % 2 + x % 2]
        sensor = [(33421, "H", 2, (2, 2)), (33422, "B", 4, (0, 1, 1, 2)), (50713, "H", 2, (2, 2)), *sensor]
    else:
        options |= {"planarconfig": "contig", "extrasamples": False}
    channels = 1 if mosaic else light.shape[2]
    blacks = 4 if mosaic else channels
    sensor = [(50714, "I", blacks, [black] * blacks), (50717, "I", channels, [white] * channels), *sensor]
    values = np.rint(black + light * (white - black)).astype(np.uint16)
    file = io.BytesIO()
    with tifffile.TiffWriter(file) as writer:
        writer.write(picture(8, 24, 16), subfiletype=1, subifds=1, extratags=camera, metadata=None)
        writer.write(values, photometric="cfa" if mosaic else "linear_raw", extratags=sensor, **options)
    return file.getvalue()


def corrections(code, *opcodes):
    data = len(opcodes).to_bytes(4) + b"".join(opcodes)
    return code, 7, len(data), data


def test_camera_raw_is_developed_rather_than_previewed(tmp_path, capfd):
    data = dng(STORED[6](LIGHT), [NEUTRAL, (274, "H", 1, 6)], resolution=(300, 300))
    scan = opened(tmp_path, data)
    assert error(scan, picture(16)) < 3
    assert (scan.format, scan.dpi, scan.pages) == ("Camera RAW", None, 1)
    assert "damaged" in refusal(tmp_path, data[:-3000])
    assert not capfd.readouterr().err


WARM = (0.3457, 0.3585)  # D50
WARM_RESPONSE = FROM_XYZ @ (*WARM, 1 - sum(WARM)) / (FROM_XYZ @ (*WARM, 1 - sum(WARM))).max()


@pytest.mark.parametrize(
    ("lamp", "tags", "words"),
    [
        (WARM_RESPONSE, [rationals(50728, WARM_RESPONSE)], "the camera's white balance"),
        (WARM_RESPONSE, [rationals(50729, WARM)], "the white point that the file states"),
        (1, [], "a fixed daylight balance"),
    ],
)
def test_yellow_paper_stays_yellow_and_the_balance_is_named(tmp_path, lamp, tags, words):
    paper = np.full((64, 96, 3), (230, 215, 150), np.uint8)
    light = ((paper / 255 + 0.055) / 1.055) ** 2.4 * lamp / np.max(lamp)
    scan = opened(tmp_path, dng(light, tags))
    assert error(scan, paper) < 5  # LibRaw adapts to a white point in XYZ, not in the sensor's channels
    assert warns(scan, words)


@pytest.mark.parametrize(("black", "white"), [(0, 65535), (500, 16383)])
def test_a_scanners_infrared_stays_out_of_the_colours(tmp_path, black, white):
    infrared = np.random.default_rng(0).random((96, 64))
    options = {"mosaic": False, "black": black, "white": white, "resolution": (600, 600)}
    camera, light = [NEUTRAL, (274, "H", 1, 6)], STORED[6](LIGHT)
    scan = opened(tmp_path, dng(np.dstack([light, infrared]), camera, **options))
    assert error(scan, picture(16)) < (2.5 if black else 0.5)  # LibRaw's range starts from 0, not black
    assert error(scan, opened(tmp_path, dng(light, camera, **options)).pixels) == 0
    assert scan.dpi == (600, 600)
    assert warns(scan, "infrared")
    assert not warns(scan, "interpolated")


@pytest.mark.parametrize("kind", ["each site", "after demosaicing", "no mosaic", "with a margin"])
def test_a_gain_map_undoes_the_shading(tmp_path, kind):
    # Gains that rise down the picture, across it and both ways, which a grid of 2 by 3 holds exactly.
    def gains(y, x):
        return np.dstack([1 + 2 * y, 1 + abs(2 * x - 1), 1 + x * y])

    grid = gains(*np.mgrid[0:1:2j, 0:1:3j])
    shaded = LIGHT / gains(*(np.mgrid[:64, :96] + 0.5) / np.reshape((64, 96), (2, 1, 1)))
    if kind in ("each site", "with a margin"):
        sites = [gain_map(grid[..., y + x, None], (y, x, 64, 96), 2) for y in (0, 1) for x in (0, 1)]
        tags = [corrections(51009, *sites)]
    else:
        tags = [corrections(51009 if kind == "no mosaic" else 51022, gain_map(grid, planes=3))]
    even, options = LIGHT, {"black": 1024, "white": 16383, "mosaic": kind != "no mosaic"}
    area = []
    if kind == "with a margin":
        shaded, even = (np.pad(a, ((8, 2), (20, 4), (0, 0))) for a in (shaded, even))
        area = [(50829, "I", 4, (8, 20, 72, 116))]
    scan = opened(tmp_path, dng(shaded, sensor=tags + area, **options))
    assert error(scan, opened(tmp_path, dng(even, sensor=area, **options)).pixels) < 0.1
    assert error(scan, picture(16)) < 5
    assert warns(scan, "GainMap")


def test_corrections_that_are_not_applied_are_told(tmp_path):
    warp = struct.pack(">5I8d", 1, 0x01030000, 1, 68, 1, 1, 0.01, 0, 0, 0, 0, 0.5, 0.5)
    assert warns(opened(tmp_path, dng(LIGHT, sensor=[corrections(51022, warp)])), "not applied")
    assert not warns(opened(tmp_path, dng(LIGHT)), "not applied")
    assert "damaged" in refusal(tmp_path, dng(LIGHT, sensor=[corrections(51022, warp[:-9])]))
