import io
import struct

import imagecodecs
import numpy as np
import pytest
import tifffile

from imaging.made import STORED, error, opened, picture, rationals, refusal, saved, tiff, warns
from inksplit.imaging import icc
from inksplit.imaging.formats import samples, tiff_rows
from inksplit.imaging.read import count_pages


def pages(*pictures, reduced=()):
    file = io.BytesIO()
    with tifffile.TiffWriter(file) as writer:
        for number, pixels in enumerate(pictures):
            writer.write(pixels, subfiletype=int(number in reduced), metadata=None)
    return file.getvalue()


@pytest.fixture(params=["small", "as if large"])
def any_size(request, monkeypatch):
    """Send a small picture down the paths that large ones take."""
    if request.param != "small":
        monkeypatch.setattr(tiff_rows, "LARGE", 100)
        monkeypatch.setattr(samples, "BAND", 700)


@pytest.mark.parametrize("compression", [None, "zlib", "lzw", "packbits", "zstd"])
@pytest.mark.parametrize("layout", [{}, {"rowsperstrip": 1}, {"rowsperstrip": 23}, {"tile": (48, 80)}])
def test_every_layout_gives_the_stored_values(tmp_path, any_size, compression, layout):
    rng = np.random.default_rng(0)
    for planar in ("contig", "separate"):
        for bits, order in ((8, "<"), (16, "<"), (16, ">")):
            for orientation in (1, int(rng.integers(2, 9))):
                pixels = rng.integers(0, 2**bits, (61, 97, 3), f"u{bits // 8}")
                data = tiff(
                    STORED[orientation](pixels),
                    orientation,
                    compression=compression,
                    predictor=compression in ("zlib", "lzw") and bool(rng.integers(2)),
                    planarconfig=planar,
                    byteorder=order,
                    bigtiff=bool(rng.integers(2)),
                    **layout,
                )
                scan = opened(tmp_path, data)
                assert scan.pixels.dtype == pixels.dtype
                assert np.array_equal(scan.pixels, pixels)
                assert scan.pixels.flags.c_contiguous


@pytest.mark.parametrize("orientation", STORED)
def test_resolution_turns_with_the_page(tmp_path, any_size, orientation):
    stated = (300, 600) if orientation > 4 else (600, 300)
    scan = opened(tmp_path, tiff(STORED[orientation](picture()), orientation, resolution=stated))
    assert error(scan, picture()) == 0
    assert scan.dpi == (600, 300)
    assert warns(scan, "stretched")


@pytest.mark.parametrize(
    ("stated", "unit", "dpi"),
    [(236.22, "centimeter", (600, 600)), (1, "inch", None), (300, "none", None), (0, "inch", None)],
)
def test_resolution_is_never_invented(tmp_path, stated, unit, dpi):
    assert opened(tmp_path, tiff(picture(), resolution=(stated, stated), resolutionunit=unit)).dpi == dpi


def test_twelve_bits_are_stretched_to_sixteen(tmp_path):
    pixels = picture(12)
    pixels[0, 0] = 4095, 0, 2048
    data = bytearray(tiff(np.zeros_like(pixels)))
    page = tifffile.TiffFile(io.BytesIO(data)).pages[0]
    struct.pack_into("<3H", data, page.tags[258].valueoffset, 12, 12, 12)
    packed = np.packbits(
        np.unpackbits(pixels.astype(">u2").reshape(-1, 1).view("u1"), axis=1)[:, 4:]
    ).tobytes()
    data[page.dataoffsets[0] : page.dataoffsets[0] + len(packed)] = packed
    scan = opened(tmp_path, data)
    assert scan.bits == 12
    assert scan.pixels[0, 0].tolist() == [65535, 0, 32776]
    assert np.array_equal(scan.pixels >> 4, pixels)


@pytest.mark.parametrize(
    ("extra", "expected", "words"),
    [
        ("unspecified", [100, 50, 0], "infrared"),
        ("unassalpha", [177, 152, 127], "white"),
        ("assocalpha", [227, 177, 127], "white"),
    ],
)
def test_a_fourth_channel_is_alpha_only_if_it_says_so(tmp_path, extra, expected, words):
    scan = opened(tmp_path, tiff(np.full((8, 8, 4), (100, 50, 0, 128), np.uint8), extrasamples=[extra]))
    assert scan.pixels[3, 3].tolist() == expected
    assert warns(scan, words)


@pytest.mark.parametrize("scale", [1, 256, 257])
def test_palettes_however_they_are_scaled(tmp_path, scale):
    colours = np.random.default_rng(1).integers(0, 256, (256, 3), np.uint8)
    indices = picture()[..., 0]
    scan = opened(tmp_path, tiff(indices, photometric="palette", colormap=colours.T.astype("u2") * scale))
    assert np.array_equal(scan.pixels, colours[indices])


def test_cmyk_without_a_profile_uses_the_plain_formula(tmp_path):
    scan = opened(tmp_path, tiff(np.full((8, 8, 4), (0, 255, 51, 51), np.uint8), photometric="separated"))
    assert scan.pixels[0, 0].tolist() == [204, 0, 163]
    assert warns(scan, "CMYK")


def test_cmyk_goes_through_its_profile(tmp_path):
    """A press that prints any ink as one violet, CIELAB (44.3, 36, -59), and leaves paper white."""
    ramp, identity = bytes(range(256)), (np.eye(3) * 65536).astype(">i4").tobytes()
    grid = bytes([255, 128, 128]) + bytes([113, 164, 69]) * 15
    table = b"mft1" + bytes([0, 0, 0, 0, 4, 3, 2, 0]) + identity + ramp * 4 + grid + ramp * 3
    head = struct.pack(">I4xI12s12x4s", 144 + len(table), 0x02100000, b"prtrCMYKLab ", b"acsp").ljust(
        128, b"\0"
    )
    profile = head + struct.pack(">I4sII", 1, b"A2B0", 144, len(table)) + table
    scan = opened(
        tmp_path,
        tiff(np.full((8, 8, 4), (0, 255, 0, 0), np.uint8), photometric="separated", iccprofile=profile),
    )
    assert error(scan, np.full((8, 8, 3), (118, 84, 205), np.uint8)) < 1
    assert scan.icc is None
    assert warns(scan, "through their profile")


def test_an_old_copiers_jpeg(tmp_path):
    """Compression 6: a whole JPEG file that both the strip and tag 513 point to."""
    jpeg = saved(picture(), "JPEG", quality=95)
    tags = {
        256: 96,
        257: 64,
        258: 8,
        259: 6,
        262: 6,
        273: 8,
        277: 3,
        278: 64,
        279: len(jpeg),
        513: 8,
        514: len(jpeg),
    }
    entries = b"".join(struct.pack("<HHII", code, 4, 1, value) for code, value in tags.items())
    data = (
        b"II*\0" + struct.pack("<I", 8 + len(jpeg)) + jpeg + struct.pack("<H", len(tags)) + entries + bytes(4)
    )
    assert error(opened(tmp_path, data), picture()) < 2


@pytest.mark.parametrize("bits", [8, 16])
def test_cielab_becomes_srgb(tmp_path, bits):
    unit = 2 ** (bits - 8)
    lab = np.rint([0.4437 * (2**bits - 1), 36.05 * unit, -59.0 * unit]).astype(int).astype(f"u{bits // 8}")
    scan = opened(tmp_path, tiff(np.tile(lab, (8, 8, 1)), photometric="cielab"))
    assert error(scan, np.full((8, 8, 3), (118, 84, 205), np.uint8)) < 1


def test_a_copiers_jpeg_strips(tmp_path):
    scan = opened(tmp_path, tiff(picture(), compression="jpeg", rowsperstrip=16))
    assert error(scan, picture()) < 2
    assert warns(scan, "JPEG")
    assert warns(scan, "half the resolution")


@pytest.mark.parametrize("orientation", STORED)
def test_bare_ycbcr_is_converted_and_turned_once(tmp_path, orientation):
    data = saved(STORED[orientation](picture()), "TIFF", "YCbCr", tiffinfo={274: orientation})
    assert error(opened(tmp_path, data), picture()) < 2


def test_the_profile_is_kept_and_the_values_left_alone(tmp_path):
    scan = opened(tmp_path, tiff(picture(16), iccprofile=icc.adobe_rgb_profile()))
    assert (scan.icc, scan.bits, scan.format) == (icc.adobe_rgb_profile(), 16, "TIFF")
    assert "Adobe RGB" in scan.colour_space
    assert error(scan, picture(16)) == 0


@pytest.mark.parametrize(
    "profile", [icc.srgb_profile()[:200], imagecodecs.cms_profile("gray", gamma=2.2)], ids=["cut", "grey"]
)
def test_a_useless_profile_is_dropped_with_a_warning(tmp_path, profile):
    scan = opened(tmp_path, tiff(picture(), iccprofile=profile))
    assert scan.icc is None
    assert warns(scan, "profile")


def test_pages_leave_out_thumbnails_and_a_grey_one_spoils_no_other(tmp_path):
    data = pages(picture(8, 24, 16), picture(), picture()[..., 0], picture(16, 30, 40), reduced=[0])
    assert error(opened(tmp_path, data), picture()) == 0
    assert "Page 2 of evidence has no colour" in refusal(tmp_path, data, 2)
    third = opened(tmp_path, data, 3)
    assert (third.page, third.pages, third.size, count_pages(third.path)) == (3, 3, (30, 40), 3)
    for page in (0, 4, -1):
        assert "from 1 to 3" in refusal(tmp_path, data, page)


def test_pages_that_are_all_called_reduced_are_still_pages(tmp_path):
    scan = opened(tmp_path, pages(picture(), picture(16), reduced=[0, 1]), 2)
    assert (scan.pages, error(scan, picture(16))) == (2, 0)


def test_the_page_may_be_nested_under_its_thumbnail(tmp_path):
    file = io.BytesIO()
    with tifffile.TiffWriter(file) as writer:
        writer.write(picture(8, 24, 16), subfiletype=1, subifds=1)
        writer.write(picture(16))
    assert error(opened(tmp_path, file.getvalue()), picture(16)) == 0


def test_a_lost_second_page_is_not_passed_over(tmp_path):
    data = pages(picture(), picture())
    second = tifffile.TiffFile(io.BytesIO(data)).pages[1].offset
    for length in (second, second + 1, second + 30):
        assert "damaged" in refusal(tmp_path, data[:length])


def test_a_lost_profile_is_not_passed_over(tmp_path):
    data = bytearray(tiff(picture(), iccprofile=icc.adobe_rgb_profile()))
    struct.pack_into(
        "<I", data, tifffile.TiffFile(io.BytesIO(data)).pages[0].tags[34675].offset + 8, len(data)
    )
    assert "damaged" in refusal(tmp_path, data)


@pytest.mark.parametrize("compression", ["zlib", "jpeg", "lzw"])
def test_a_strip_that_ends_in_zeros_is_damaged(tmp_path, any_size, compression):
    data = tiff(picture(), compression=compression)
    assert "damaged" in refusal(tmp_path, data[:-300] + bytes(300))


def test_samples_of_unknown_meaning_are_refused(tmp_path):
    assert "floating-point" in refusal(tmp_path, tiff(picture().astype(np.float32)))
    assert "which colours" in refusal(tmp_path, tiff(picture(), photometric="itulab"))


@pytest.mark.parametrize("compression", [None, "lzw", "zlib", "packbits", "zstd"])
@pytest.mark.parametrize("layout", [{}, {"rowsperstrip": 32}, {"tile": (32, 96)}])
def test_a_strip_with_too_few_rows_is_damaged(tmp_path, compression, layout):
    """The last strip or tile is sound in itself, and holds half of its rows."""
    data = bytearray(tiff(picture(), compression=compression, **layout))
    page = tifffile.TiffFile(io.BytesIO(data)).pages[0]
    short = picture()[32:48].tobytes()
    short = tifffile.TIFF.COMPRESSORS[page.compression](short)
    data[page.dataoffsets[-1] : page.dataoffsets[-1] + len(short)] = short
    with tifffile.TiffFile(file := io.BytesIO(data)) as edited:
        edited.pages[0].tags[325 if page.is_tiled else 279].overwrite((*page.databytecounts[:-1], len(short)))
    assert "damaged" in refusal(tmp_path, file.getvalue())


@pytest.mark.parametrize(
    ("written", "code", "name"),
    [
        ("lerc", 34887, "LERC"),
        ("jpeg2000", 33005, "JPEG 2000"),
        ("jpeg", 34892, "JPEG"),
        ("jpegxl", 52546, "JPEG XL"),
    ],
)
def test_every_compression_that_can_lose_colour_is_told(tmp_path, written, code, name):
    with tifffile.TiffFile(file := io.BytesIO(tiff(picture(), compression=written))) as edited:
        edited.pages[0].tags[259].overwrite(code)
    scan = opened(tmp_path, file.getvalue())
    assert error(scan, picture()) < 2
    assert warns(scan, f"{name} compression")


def chromaticities(corners):
    return [rationals(318, corners[:2]), rationals(319, corners[2:])]


def test_chromaticities_are_a_profile_unless_they_mean_srgb(tmp_path):
    scan = opened(tmp_path, tiff(picture(), extratags=chromaticities(icc.ADOBE_RGB)))
    colours = picture() / 255
    assert error(scan, picture()) == 0
    assert icc.to_srgb(colours, scan.icc) == pytest.approx(
        icc.to_srgb(colours, icc.adobe_rgb_profile()), abs=0.003
    )
    for meaningless in (icc.SRGB, (0,) * 8, (0.3,) * 8):
        assert opened(tmp_path, tiff(picture(), extratags=chromaticities(meaningless))).icc is None
    both = tiff(picture(), extratags=chromaticities(icc.ADOBE_RGB), iccprofile=icc.srgb_profile())
    assert opened(tmp_path, both).colour_space == "sRGB"


@pytest.mark.parametrize("bits", [8, 16])
def test_each_channel_has_its_transfer_function(tmp_path, bits):
    gammas = np.array([1, 1.8, 2.4])
    tables = np.rint(65535 * np.linspace(0, 1, 2**bits) ** gammas[:, None]).astype(int)
    scan = opened(tmp_path, tiff(picture(bits), extratags=[(301, "H", tables.size, tables.ravel().tolist())]))
    assert icc.to_srgb(0.214 ** (1 / gammas), scan.icc) == pytest.approx([0.5] * 3, abs=0.002)


@pytest.mark.parametrize("offset", [0, 9, 300, 10**9])
def test_metadata_left_stale_by_an_editor_does_not_spoil_the_picture(tmp_path, offset):
    stack = "ImageJ=1.54\nimages=19\n"
    data = bytearray(tiff(picture(), description=stack, metadata=None, extratags=[(34664, "I", 1, offset)]))
    struct.pack_into(
        "<H", data, tifffile.TiffFile(io.BytesIO(data)).pages[0].tags[34664].offset, 34665
    )  # Exif
    scan = opened(tmp_path, data)
    assert (error(scan, picture()), scan.pages) == (0, 1)
