"""PNG, JPEG, JPEG 2000, HEIC, BMP, GIF and WebP."""

import io
import struct
import zlib

import imagecodecs
import numpy as np
import pillow_heif
import pytest
from PIL import Image

from imaging.made import STORED, error, exif, fed, opened, picture, refusal, saved, warns
from inksplit.imaging import icc
from inksplit.imaging.formats.png import chunk

ADOBE = icc.adobe_rgb_profile()


def png(pixels, *chunks):
    data = bytes(imagecodecs.png_encode(pixels))
    return data[:33] + b"".join(chunk(*part) for part in chunks) + data[33:]


def heic(pixels, bits=8, **options):
    file = io.BytesIO()
    mode = "RGB" if bits == 8 else "RGB;16"
    pillow_heif.from_bytes(mode, pixels.shape[1::-1], pixels.tobytes()).save(file, quality=90, **options)
    return file.getvalue()


def jp2(pixels, *boxes, **options):
    """With further boxes at the start of its header."""
    data = bytes(imagecodecs.jpeg2k_encode(pixels, codecformat="jp2", **options))
    more, at, colour = b"".join(boxes), data.index(b"jp2h") - 4, data.index(b"colr") - 4
    length = int.from_bytes(data[at : at + 4]) + len(more)
    return data[:at] + length.to_bytes(4) + data[at + 4 : colour] + more + data[colour:]


def box(kind, body):
    return struct.pack(">I4s", 8 + len(body), kind) + body


FILES = {
    "PNG": (lambda: png(picture(16)), 16, 0),
    "JPEG": (lambda: saved(picture(), "JPEG", quality=95), 8, 2),
    "JPEG progressive": (lambda: saved(picture(), "JPEG", quality=95, progressive=True), 8, 2),
    "JPEG restarts": (lambda: saved(picture(), "JPEG", quality=95, restart_marker_blocks=2), 8, 2),
    "JPEG in RGB": (lambda: saved(picture(), "JPEG", quality=95, keep_rgb=True), 8, 2),
    "JPEG in CMYK": (lambda: saved(picture(), "JPEG", "CMYK", quality=95), 8, 2),
    "JPEG of 12 bits": (lambda: bytes(imagecodecs.jpeg8_encode(picture(12), 95, bitspersample=12)), 12, 2),
    "JPEG 2000": (lambda: jp2(picture(16)), 16, 0),
    "JPEG 2000 of 12 bits": (lambda: jp2(picture(12), bitspersample=12), 12, 0.05),
    "JPEG 2000 bare": (lambda: bytes(imagecodecs.jpeg2k_encode(picture(), codecformat="j2k")), 8, 0),
    "HEIC": (lambda: heic(picture()), 8, 2),
    "HEIC of 10 bits": (lambda: heic(picture(16), 16), 10, 2),
    "BMP": (lambda: saved(picture(), "BMP", dpi=(0, 0)), 8, 0),
    "GIF": (lambda: saved(picture(), "GIF"), 8, 4),
    "WebP": (lambda: saved(picture(), "WEBP", lossless=True), 8, 0),
    "WebP lossy": (lambda: saved(picture(), "WEBP", quality=95), 8, 2),
    "TIFF": (lambda: saved(picture(), "TIFF", compression="tiff_lzw"), 8, 0),
}


@pytest.mark.parametrize("name", FILES)
def test_each_format_is_known_by_its_content(tmp_path, name):
    make, bits, tolerance = FILES[name]
    scan = opened(tmp_path, make())
    assert name.startswith(scan.format)
    assert (scan.bits, scan.dpi, scan.pages) == (bits, None, 1)
    assert error(scan, picture(8 if bits == 8 else 16)) <= tolerance
    assert scan.pixels.flags.c_contiguous
    assert not scan.pixels.flags.writeable
    assert bool(scan.warnings) == (tolerance > 1)


@pytest.mark.parametrize("name", FILES)
def test_a_file_cut_anywhere_is_refused(tmp_path, name, capfd):
    data = FILES[name][0]()
    for length in np.linspace(40, len(data) - 8, 12).astype(int):
        assert "incomplete or damaged" in refusal(tmp_path, data[:length])
    assert not capfd.readouterr().err


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
@pytest.mark.parametrize("orientation", STORED)
def test_exif_turns_the_page_and_its_resolution(tmp_path, kind, orientation):
    x, y = (300, 600) if orientation > 4 else (600, 300)
    tags = exif({274: orientation, 282: x, 283: y})
    scan = opened(
        tmp_path, saved(STORED[orientation](picture()), kind, exif=tags, icc_profile=ADOBE, quality=95)
    )
    assert error(scan, picture()) < 2
    assert (scan.dpi, scan.icc) == ((600, 300), ADOBE)


@pytest.mark.parametrize("orientation", STORED)
def test_heic_is_turned_once(tmp_path, orientation):
    data = heic(STORED[orientation](picture()), exif=exif({274: orientation}), icc_profile=ADOBE)
    scan = opened(tmp_path, data)
    assert error(scan, picture()) < 2
    assert scan.icc == ADOBE


def test_heic_may_name_its_colours_by_code(tmp_path):
    codes = {"save_nclx_profile": True, "color_primaries": 12, "matrix_coefficients": 6, "full_range_flag": 1}
    assert (
        opened(tmp_path, heic(picture(), transfer_characteristics=13, **codes)).colour_space == "Display P3"
    )
    assert "dynamic range" in refusal(tmp_path, heic(picture(), transfer_characteristics=16, **codes))


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "BMP"])
def test_stated_resolution_is_exact(tmp_path, kind):
    assert opened(tmp_path, saved(picture(), kind, dpi=(600, 1200))).dpi == (600, 1200)


@pytest.mark.parametrize("bits", [8, 16])
def test_transparency_goes_on_white(tmp_path, bits):
    white, expected = 2**bits - 1, picture(bits)
    rgba = np.dstack([expected, np.full_like(expected[..., 0], white)])
    assert opened(tmp_path, png(rgba)).warnings == ()
    rgba[10:20, :, 3], expected[10:20] = 0, white
    scan = opened(tmp_path, png(rgba))
    assert error(scan, expected) == 0
    assert warns(scan, "transparent")


def test_png_gamma_is_a_profile_unless_it_means_srgb(tmp_path):
    linear = opened(tmp_path, png(picture(16), (b"gAMA", (100000).to_bytes(4))))
    assert error(linear, picture(16)) == 0
    assert icc.to_srgb(np.full(3, 0.214), linear.icc) == pytest.approx([0.5] * 3, abs=0.001)
    assert opened(tmp_path, png(picture(), (b"gAMA", (45455).to_bytes(4)))).icc is None
    assert opened(tmp_path, png(picture(), (b"cICP", bytes([12, 13, 0, 1])))).colour_space == "Display P3"


def test_png_codes_outrank_a_profile_where_they_are_understood(tmp_path):
    profile = b"iCCP", b"Adobe\0\0" + zlib.compress(ADOBE)
    for codes, expected in (
        ((12, 13), "Display P3"),
        ((1, 13), "sRGB (assumed)"),
        ((2, 2), icc.name_of(ADOBE)),
    ):
        assert (
            opened(tmp_path, png(picture(), profile, (b"cICP", bytes([*codes, 0, 1])))).colour_space
            == expected
        )
    assert "dynamic range" in refusal(tmp_path, png(picture(), profile, (b"cICP", bytes([9, 16, 0, 1]))))
    assert "video levels" in refusal(tmp_path, png(picture(), (b"cICP", bytes([1, 1, 0, 0]))))


@pytest.mark.parametrize("stated", [0, 200, 65535])
@pytest.mark.parametrize("name", ["JPEG", "JPEG restarts"])
def test_a_sheet_feeder_gives_the_height_afterwards(tmp_path, name, stated):
    plain = FILES[name][0]()
    assert error(opened(tmp_path, fed(plain, stated)), opened(tmp_path, plain).pixels) == 0
    without = fed(plain, stated)[:-8] + b"\xff\xd9"
    assert "damaged" in refusal(tmp_path, without)


def test_a_wide_sheet_is_not_too_large_for_a_height_that_is_not_yet_known(tmp_path):
    assert opened(tmp_path, fed(saved(picture(8, 10000, 8), "JPEG"), 65535)).size == (10000, 8)


def test_one_wrong_bit_in_a_png_is_noticed(tmp_path):
    data = bytearray(png(picture(), (b"pHYs", struct.pack(">IIB", 11811, 11811, 1))))
    data[43] ^= 1
    assert "damaged" in refusal(tmp_path, data)


def test_jpeg_says_whether_colour_is_halved(tmp_path):
    assert warns(opened(tmp_path, saved(picture(), "JPEG", subsampling=2)), "half the resolution")
    assert not warns(opened(tmp_path, saved(picture(), "JPEG", subsampling=0)), "half the resolution")


def test_a_cameras_adobe_rgb_has_no_profile_but_is_known(tmp_path):
    tags = exif({0x8769: {0xA001: 0xFFFF, 0xA005: {1: "R03"}}})
    assert opened(tmp_path, saved(picture(), "JPEG", exif=tags)).icc == ADOBE


def test_a_long_jpeg_profile_is_joined_up(tmp_path):
    profile = ADOBE + np.random.default_rng(0).bytes(150_000)
    assert opened(tmp_path, saved(picture(), "JPEG", icc_profile=profile)).icc == profile


def test_what_follows_a_whole_jpeg_is_ignored(tmp_path):
    data = saved(picture(), "JPEG")
    for longer in (data + saved(picture(8, 9, 9), "JPEG")[:-50], data[:-2] + bytes(9) + data[-2:]):
        assert np.array_equal(opened(tmp_path, longer).pixels, opened(tmp_path, data).pixels)


@pytest.mark.parametrize("name", ["JPEG", "JPEG restarts", "JPEG progressive", "JPEG in CMYK"])
def test_a_cut_jpeg_that_was_given_an_ending_is_refused(tmp_path, name):
    data = FILES[name][0]()
    assert "damaged" in refusal(tmp_path, data[: len(data) * 3 // 4] + b"\xff\xd9")


def test_a_jpeg_may_end_in_real_grey(tmp_path):
    pixels = picture()
    pixels[24:] = 128
    assert error(opened(tmp_path, saved(pixels, "JPEG", quality=95)), pixels) < 2


def test_jpeg_2000_keeps_its_values_profile_and_resolution(tmp_path):
    stated = box(b"res ", box(b"resc", struct.pack(">4H2b", 300, 254, 600, 254, 4, 4)))
    scan = opened(tmp_path, jp2(picture(), box(b"colr", b"\2\0\0" + ADOBE), stated))
    assert error(scan, picture()) == 0
    assert (scan.icc, scan.dpi) == (ADOBE, (600, 300))
    assert warns(opened(tmp_path, jp2(picture(), level=50, reversible=False)), "compression")


def test_a_bmps_empty_alpha_channel_is_not_transparency(tmp_path):
    rows = np.dstack([picture()[::-1, :, ::-1], np.zeros((64, 96), np.uint8)]).tobytes()
    head = struct.pack(
        "<IiiHHI20x4I4s52xII4x",
        124,
        96,
        64,
        1,
        32,
        3,
        255 << 16,
        255 << 8,
        255,
        255 << 24,
        b"DEBM",
        124 + len(rows),
        len(ADOBE),
    )
    scan = opened(tmp_path, b"BM" + struct.pack("<I4xI", 0, 138) + head + rows + ADOBE)
    assert (error(scan, picture()), scan.icc) == (0, ADOBE)


@pytest.mark.parametrize("bits", [8, 16])
def test_heic_of_an_odd_size(tmp_path, bits):
    assert error(opened(tmp_path, heic(picture(bits, 101, 67), bits)), picture(bits, 101, 67)) < 2


def test_an_animation_says_so(tmp_path):
    for kind in ("PNG", "GIF", "WEBP"):
        data = saved(picture(), kind, save_all=True, append_images=[Image.new("RGB", (96, 64), "red")])
        assert warns(opened(tmp_path, data), "animation")


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "JPEG2000", "BMP", "GIF", "WEBP", "TIFF", "PDF"])
@pytest.mark.parametrize("mode", ["L", "RGB"])
def test_grey_is_refused_however_it_is_stored(tmp_path, kind, mode):
    assert "no colour" in refusal(tmp_path, saved(picture()[..., 0], kind, mode))
