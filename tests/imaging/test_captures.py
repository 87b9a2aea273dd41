"""Pictures, folders, stacks and cubes as captures."""

import numpy as np
import pytest
import tifffile
from PIL import Image
from spectral.io import envi

from inksplit.basics import Refusal
from inksplit.imaging.captures import (
    MOST_CAPTURES,
    capture_files,
    name_of,
    names_luminescence,
    read_captures,
    wavelength_in,
)
from inksplit.storage import sha256

CUBE = np.random.default_rng(0).integers(100, 4000, (6, 7, 5)).astype(np.uint16)  # rows, columns, bands


def read(*paths):
    return [one for file in capture_files(paths) for one in read_captures(file.path, file.header)]


def save_cube(folder, values=CUBE, **options):
    options.setdefault("metadata", {"wavelength": [400, 500.5, 600, 700, 1000]})
    envi.save_image(str(folder / "cube.hdr"), values, **options)
    return folder / "cube.hdr"


@pytest.mark.parametrize(
    ("name", "wavelength", "luminescence"),
    [
        ("850nm", 850, False),
        ("Q1_IR 1000 NM", 1000, False),
        ("page2_712,5nm", 712.5, False),
        ("IRL-ex450nm-em715nm", 715, True),
        ("UV fluorescence", None, True),
        ("IMG_0850", None, False),
        ("girl 20240850nm", None, False),
    ],
)
def test_a_name_gives_the_wavelength_and_kind(name, wavelength, luminescence):
    assert (wavelength_in(name), names_luminescence(name)) == (wavelength, luminescence)


def test_a_folder_gives_its_pictures_in_order_and_nothing_else(tmp_path):
    Image.fromarray(CUBE[..., 0]).save(tmp_path / "1000nm.png")
    Image.fromarray((CUBE[..., :3] // 16).astype(np.uint8)).save(tmp_path / "950nm.TIF")
    for litter in ("Thumbs.db", "notes.txt", "._950nm.TIF"):
        (tmp_path / litter).write_text("litter")
    colour, grey = read(tmp_path, tmp_path / "1000nm.png")
    assert (name_of(colour), colour.pixels.shape) == ("950nm", (6, 7, 3))
    assert np.array_equal(grey.pixels, CUBE[..., :1])


def test_a_stack_gives_its_labelled_bands(tmp_path):
    labels = ["365nm", "450nm", "535nm", "870nm", "fluorescence"]
    tifffile.imwrite(tmp_path / "s.tif", CUBE.transpose(2, 0, 1), imagej=True, metadata={"Labels": labels})
    bands = read(tmp_path / "s.tif")
    assert [name_of(band) for band in bands] == labels
    assert np.array_equal(np.dstack([band.pixels for band in bands]), CUBE)


@pytest.mark.parametrize("interleave", ["bsq", "bil", "bip"])
@pytest.mark.parametrize("byteorder", [0, 1])
def test_a_cube_is_read_from_either_of_its_files(tmp_path, interleave, byteorder):
    header = save_cube(tmp_path, interleave=interleave, byteorder=byteorder)
    for paths in ([header], [tmp_path / "cube.img"], [tmp_path], [header, tmp_path / "cube.img"]):
        bands = read(*paths)
        assert np.array_equal(np.dstack([band.pixels for band in bands]), CUBE)
    assert [wavelength_in(name_of(band)) for band in bands] == [400, 500.5, 600, 700, 1000]
    assert bands[3].sha256 == sha256(tmp_path / "cube.img")


def test_a_cube_of_reflectances_keeps_its_proportions(tmp_path):
    values = (CUBE / 4000).astype(np.float32)
    values[0, 0, 0], values[1, 1, 1] = np.nan, -0.1
    units = {"wavelength": [0.4, 0.5, 0.6, 0.7, 1.0], "wavelength units": "Micrometers"}
    bands = read(save_cube(tmp_path, values, metadata=units))
    pixels = np.dstack([band.pixels for band in bands])
    assert pixels / pixels.max() == pytest.approx(np.nan_to_num(values).clip(0) / np.nanmax(values), abs=1e-4)
    assert name_of(bands[4]) == "1000nm" and "scaled" in bands[0].warnings[0]


def test_too_many_bands_are_refused_from_the_header_alone(tmp_path):
    header = save_cube(tmp_path)
    assert capture_files([header], MOST_CAPTURES - 5)
    header.write_text(header.read_text().replace("bands = 5", "bands = 100000"))
    with pytest.raises(Refusal, match=f"over {MOST_CAPTURES} captures"):
        capture_files([header])


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("lines = 6", "lines = 60", "incomplete"),
        ("lines = 6", "", "lines"),
        ("bands = 5", "bands = 4", "5 wavelengths for 4 bands"),
        ("ENVI\n", "#?RADIANCE\n", "not a usable ENVI header"),
    ],
)
def test_a_faulty_cube_is_refused_with_the_cause(tmp_path, old, new, cause):
    header = save_cube(tmp_path)
    header.write_text(header.read_text().replace(old, new, 1))
    with pytest.raises(Refusal, match=cause):
        read(header)


def test_a_lone_header_and_an_empty_folder_are_refused(tmp_path):
    with pytest.raises(Refusal, match="holds no pictures"):
        read(tmp_path)
    header = save_cube(tmp_path)
    (tmp_path / "cube.img").unlink()
    with pytest.raises(Refusal, match="data file is not beside"):
        read(header)
