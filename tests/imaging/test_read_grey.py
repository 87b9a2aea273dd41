"""Grey pages, stacks of them, and a resolution that the examiner states."""

import io

import imagecodecs
import numpy as np
import pytest
import tifffile

from imaging.made import STORED, error, exif, opened, pdf, pdf_image, picture, refusal, saved, warns
from inksplit.imaging.read import read_scan, read_scans
from inksplit.imaging.write import write_picture


def grey_tiff(pixels, **options):
    file = io.BytesIO()
    tifffile.imwrite(file, pixels, **options)
    return file.getvalue()


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "JPEG2000", "BMP", "GIF", "WEBP", "TIFF", "PDF"])
@pytest.mark.parametrize("mode", ["L", "RGB"])
def test_grey_opens_as_one_band_however_it_is_stored(tmp_path, kind, mode):
    scan = opened(tmp_path, saved(picture()[..., 0], kind, mode), grey=True)
    assert error(scan, picture()[..., :1]) < 1
    assert (scan.icc, scan.colour_space, scan.pixels.flags.c_contiguous) == (None, "Grey", True)
    assert warns(scan, "no colour")


@pytest.mark.parametrize(
    "store",
    [
        grey_tiff,
        lambda grey: grey_tiff(~grey, photometric="miniswhite", compression="lzw"),
        imagecodecs.png_encode,
        imagecodecs.jpeg2k_encode,
        lambda grey: pdf([pdf_image(grey, "/ColorSpace/DeviceGray")]),
    ],
)
def test_sixteen_bits_of_grey_are_kept(tmp_path, store):
    grey = picture(16)[..., 2:].copy()
    assert np.array_equal(opened(tmp_path, store(grey[..., 0]), grey=True).pixels, grey)


@pytest.mark.parametrize(("kind", "options"), [("PNG", {}), ("TIFF", {"compression": "group4"}), ("PDF", {})])
def test_black_and_white(tmp_path, kind, options):
    paper = picture()[..., 2] > 150
    scan = opened(tmp_path, saved(paper, kind, **options), grey=True)
    assert np.array_equal(scan.pixels[..., 0], 255 * paper)


@pytest.mark.parametrize("kind", ["PNG", "TIFF", "JPEG2000"])
def test_transparent_grey_goes_on_white(tmp_path, kind):
    scan = opened(tmp_path, saved(np.full((8, 8, 2), (100, 128), np.uint8), kind), grey=True)
    assert (scan.pixels[3, 3].tolist(), scan.pages) == ([177], 1)


@pytest.mark.parametrize("orientation", STORED)
def test_grey_is_turned(tmp_path, orientation):
    data = saved(STORED[orientation](picture()[..., 2]), "PNG", exif=exif({274: orientation}))
    assert error(opened(tmp_path, data, grey=True), picture()[..., 2:]) == 0


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"imagej": True, "compression": "zlib"},
        {"imagej": True, "truncate": True, "byteorder": ">"},
        {"planarconfig": "separate"},
        {"planarconfig": "contig"},
    ],
    ids=["pages", "ImageJ", "ImageJ with one directory", "planes", "channels"],
)
def test_each_picture_of_a_stack_is_a_page(tmp_path, options):
    stack = np.random.default_rng(0).integers(0, 2**16, (5, 20, 30), np.uint16)
    stored = np.moveaxis(stack, 0, 2) if options.get("planarconfig") == "contig" else stack
    data = grey_tiff(stored, photometric="minisblack", **options)
    for number, band in enumerate(stack, 1):
        scan = opened(tmp_path, data, number, grey=True)
        assert scan.pages == 5
        assert np.array_equal(scan.pixels[..., 0], band)
    scans = read_scans(scan.path)
    assert np.array_equal([each.pixels[..., 0] for each in scans], stack)
    assert {(each.sha256, each.warnings) for each in scans} == {(scan.sha256, scan.warnings)}
    assert "damaged" in refusal(tmp_path, data[: len(data) * 2 // 3], grey=True)


def test_all_pages_of_any_format_at_once(tmp_path):
    path, shares = opened(tmp_path, pdf([pdf_image(picture())], pages=3)).path, []
    assert [(scan.page, error(scan, picture())) for scan in read_scans(path, shares.append)] == [
        (1, 0),
        (2, 0),
        (3, 0),
    ]
    assert (shares, shares[-1]) == (sorted(shares), 1)


def test_imagej_gives_labels_and_its_own_unit(tmp_path):
    details = {"Labels": ["450nm", "850nm\nExposure: 2 s"], "unit": "mm"}
    data = grey_tiff(np.zeros((2, 8, 9), np.uint8), imagej=True, metadata=details, resolution=(20, 20))
    scan = opened(tmp_path, data, 2, grey=True)
    assert (scan.label, scan.dpi) == ("850nm", (508, 508))


@pytest.mark.parametrize("name", ["grey.tif", "grey.png"])
def test_one_band_is_written_as_grey(tmp_path, name):
    write_picture(tmp_path / name, [picture(16)[..., :1]], (96, 64), None, None, "")
    assert error(read_scan(tmp_path / name, grey=True), picture(16)[..., :1]) == 0


def test_a_stated_resolution_replaces_the_files(tmp_path):
    lacking = opened(tmp_path, saved(picture(), "PNG"), ppi=600)
    assert (lacking.dpi, lacking.warnings) == ((600, 600), ())
    wrong = opened(tmp_path, saved(picture(), "PNG", dpi=(72, 72)), ppi=600)
    assert wrong.dpi == (600, 600)
    assert wrong.warnings == ("The resolution was given as 600 ppi, in place of the file's 72 ppi.",)


@pytest.mark.parametrize("ppi", [0, -300, 1e9, float("nan"), float("inf")])
def test_an_impossible_resolution_is_refused(tmp_path, ppi):
    assert "cannot be right" in refusal(tmp_path, saved(picture(), "PNG"), ppi=ppi)
