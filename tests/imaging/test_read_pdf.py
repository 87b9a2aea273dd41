import io
import zlib
from concurrent.futures import ThreadPoolExecutor

import imagecodecs
import numpy as np
import pikepdf
import pytest

from imaging.made import (
    STORED,
    error,
    exif,
    fed,
    opened,
    pdf,
    pdf_image,
    picture,
    refusal,
    saved,
    stream,
    warns,
)
from inksplit.imaging import icc
from inksplit.imaging.formats import png
from inksplit.imaging.read import count_pages, read_scan

SCAN = "q 96 0 0 64 0 0 cm /X3 Do Q "
PLACINGS = {
    1: "96 0 0 64 0 0",
    2: "-96 0 0 64 96 0",
    3: "-96 0 0 -64 96 64",
    4: "96 0 0 -64 0 64",
    5: "0 -64 -96 0 96 64",
    6: "0 -64 96 0 0 64",
    7: "0 64 96 0 0 0",
    8: "0 64 -96 0 96 0",
}


@pytest.mark.parametrize("orientation", PLACINGS)
@pytest.mark.parametrize("quarters", range(4))
def test_a_scan_comes_out_bit_for_bit_and_upright(tmp_path, orientation, quarters):
    image = pdf_image(STORED[orientation](picture(16)))
    scan = opened(tmp_path, pdf([image], f"{PLACINGS[orientation]} cm /X3 Do", f"/Rotate {90 * quarters}"))
    assert error(scan, np.rot90(picture(16), -quarters)) == 0
    assert (scan.bits, scan.dpi, scan.warnings, scan.format) == (16, (300, 300), (), "PDF")


@pytest.mark.parametrize("bits", [8, 16])
def test_the_profile_is_kept_and_the_values_left_alone(tmp_path, bits):
    objects = [
        pdf_image(picture(bits), "/ColorSpace[/ICCBased 4 0 R]"),
        stream("/N 3", icc.adobe_rgb_profile()),
    ]
    scan = opened(tmp_path, pdf(objects))
    assert error(scan, picture(bits)) == 0
    assert scan.icc == icc.adobe_rgb_profile()


def test_a_jpeg_inside_is_read_as_it_is_but_for_its_exif(tmp_path):
    data = saved(picture(), "JPEG", exif=exif({274: 6}))
    scan = opened(tmp_path, pdf([pdf_image(picture(), data=data, packing="DCTDecode")]))
    assert error(scan, imagecodecs.jpeg8_decode(data)) == 0
    assert warns(scan, "JPEG")


def test_jpeg_2000_inside(tmp_path):
    data = bytes(imagecodecs.jpeg2k_encode(picture(16), codecformat="jp2"))
    assert (
        error(opened(tmp_path, pdf([pdf_image(picture(16), data=data, packing="JPXDecode")])), picture(16))
        == 0
    )


def test_values_that_are_not_plain_rgb_are_converted(tmp_path):
    inverted = pdf_image(~picture(), "/ColorSpace/DeviceRGB/Decode[1 0 1 0 1 0]")
    assert error(opened(tmp_path, pdf([inverted])), picture()) < 1
    indices = (picture()[..., 0] > 128).astype(np.uint8)
    scan = opened(tmp_path, pdf([pdf_image(indices, "/ColorSpace[/Indexed/DeviceRGB 1<102080F0E0D0>]")]))
    assert error(scan, np.array([[16, 32, 128], [240, 224, 208]], np.uint8)[indices]) == 0
    assert warns(scan, "palette")
    red = pdf_image(np.full((64, 96, 4), (0, 255, 255, 0), np.uint8), "/ColorSpace/DeviceCMYK")
    assert error(opened(tmp_path, pdf([red])), np.full((64, 96, 3), (237, 28, 36), np.uint8)) < 3


@pytest.mark.parametrize(
    "content",
    [
        SCAN + "BT 3 Tr /F 20 Tf 10 20 Td (unseen) Tj ET",
        "BT /F 20 Tf 10 20 Td (hidden) Tj ET " + SCAN,
        "1 g -50 -50 300 300 re f " + SCAN,
        "/X4 Do",
    ],
    ids=["invisible text", "text beneath", "white sheet beneath", "inside a form"],
)
def test_what_does_not_show_changes_nothing(tmp_path, content):
    form = stream("/Subtype/Form/BBox[0 0 48 32]/Matrix[2 0 0 2 0 0]", b"48 0 0 32 0 0 cm /X3 Do")
    scan = opened(tmp_path, pdf([pdf_image(picture(16)), form], content))
    assert error(scan, picture(16)) == 0
    assert (scan.dpi, scan.warnings) == ((300, 300), ())


def test_margins_are_left_off_and_an_overhang_is_told(tmp_path):
    inset = opened(tmp_path, pdf([pdf_image(picture())], "48 0 0 32 20 10 cm /X3 Do"))
    assert (error(inset, picture()), inset.dpi) == (0, (600, 600))
    cropped = opened(tmp_path, pdf([pdf_image(picture())], entries="/CropBox[5 5 15 12]"))
    assert error(cropped, picture()) == 0
    assert warns(cropped, "beyond the edges")


def test_a_footer_beside_the_scan_is_left_out_and_told(tmp_path):
    content = "q 96 0 0 64 0 20.3 cm /X3 Do Q BT /F 9 Tf 4 4 Td (Scanned by a phone) Tj ET"
    scan = opened(tmp_path, pdf([pdf_image(picture(16))], content, size=(96, 85)))
    assert error(scan, picture(16)) == 0
    assert warns(scan, "beside the scan")


def test_png_data_inside(tmp_path):
    parts = png.chunks(io.BytesIO(imagecodecs.png_encode(picture(16))))
    entries = "/ColorSpace/DeviceRGB/DecodeParms<</Predictor 15/Colors 3/BitsPerComponent 16/Columns 96>>"
    image = pdf_image(picture(16), entries, b"".join(body for kind, body in parts if kind == b"IDAT"))
    assert error(opened(tmp_path, pdf([image])), picture(16)) == 0


def test_annotations_are_left_out_and_told(tmp_path):
    note = "/Annots[<</Subtype/Square/Rect[2 2 12 12]/IC[1 0 0]/F 4>>]"
    scan = opened(tmp_path, pdf([pdf_image(picture())], entries=note))
    assert error(scan, picture()) == 0
    assert warns(scan, "annotations")


def test_a_box_drawn_over_the_scan_is_shown_and_told(tmp_path):
    expected = picture()
    expected[34:54, 10:40] = 0
    scan = opened(tmp_path, pdf([pdf_image(picture())], SCAN + "10 10 30 20 re f"))
    assert error(scan, expected) < 1.5
    assert warns(scan, "redrawn")


@pytest.mark.parametrize("beneath", ["", "1 g 0 0 96 64 re f "])
def test_a_masked_picture_is_not_taken_bare(tmp_path, beneath):
    mask, expected = np.full((64, 96), 255, np.uint8), picture()
    mask[20:30, 20:30], expected[20:30, 20:30] = 0, 255
    objects = [
        pdf_image(picture(), "/ColorSpace/DeviceRGB/SMask 4 0 R"),
        pdf_image(mask, "/ColorSpace/DeviceGray"),
    ]
    assert error(opened(tmp_path, pdf(objects, beneath + SCAN)), expected) < 0.1


def test_bands_are_joined(tmp_path):
    bands = [pdf_image(picture()[:61]), pdf_image(picture()[61:])]
    scan = opened(tmp_path, pdf(bands, "q 96 0 0 61 0 3 cm /X3 Do Q 96 0 0 3 0 0 cm /X4 Do"))
    assert (error(scan, picture()), scan.dpi) == (0, (300, 300))
    assert warns(scan, "layers")


def test_a_drawn_page_says_so(tmp_path):
    scan = opened(tmp_path, pdf([], "0 0 1 rg 10 10 30 20 re f"))
    assert (scan.size, scan.dpi, scan.pixels[44, 20].tolist()) == ((96, 64), (300, 300), [0, 0, 255])
    assert warns(scan, "not scanned")


def test_refusals(tmp_path):
    whole = pdf([pdf_image(picture())])
    assert "damaged" in refusal(tmp_path, whole[:-40])
    assert "damaged" in refusal(tmp_path, whole + b"9 0 obj\n<</Type")
    lock = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'ab' * 32}>/U<{'cd' * 32}>>>/ID[<01><01>]"
    assert "password" in refusal(tmp_path, pdf([pdf_image(picture())], trailer=lock))
    assert "too large" in refusal(tmp_path, pdf([], "1 0 0 rg 0 0 9 9 re f", size=(50000, 50000)))


@pytest.mark.parametrize("content", [SCAN, SCAN + "10 10 30 20 re f"], ids=["alone", "drawn over"])
@pytest.mark.parametrize("packing", ["DCTDecode", "FlateDecode"])
def test_a_cut_picture_in_a_whole_file_is_refused(tmp_path, packing, content):
    data = (
        saved(picture(), "JPEG") if packing == "DCTDecode" else imagecodecs.zlib_encode(picture().tobytes())
    )
    image = pdf_image(picture(), data=data[: len(data) * 4 // 5], packing=packing)
    assert "damaged" in refusal(tmp_path, pdf([image], content))


def test_many_threads_may_read_at_once(tmp_path):
    path = opened(tmp_path, pdf([pdf_image(picture())], pages=12)).path
    with ThreadPoolExecutor(4) as pool:
        scans = list(pool.map(lambda page: read_scan(path, page), range(1, count_pages(path) + 1)))
    assert [error(scan, picture()) for scan in scans] == [0] * 12


PAPER, INK = np.array([240, 235, 220], np.uint8), np.array([20, 30, 140], np.uint8)


def stencil(writing):
    """A 1-bit mask that paints where `writing` is true."""
    shape = f"/Width {writing.shape[1]}/Height {writing.shape[0]}"
    return stream(f"/Subtype/Image{shape}/ImageMask true", np.packbits(~writing, axis=1).tobytes())


@pytest.mark.parametrize("kind", ["Mask", "SMask", "in a form", "graphics state"])
@pytest.mark.parametrize("quarters", [0, 1])
def test_a_copiers_layers_are_drawn_as_finely_as_their_mask(tmp_path, kind, quarters):
    writing = np.random.default_rng(0).random((64, 96)) < 0.2
    link = {"Mask": "/Mask 5 0 R", "graphics state": ""}.get(kind, "/SMask 5 0 R")
    state = "/ExtGState<</G<</SMask<</S/Luminosity/G 7 0 R>>>>>>"
    objects = [
        pdf_image(np.tile(PAPER, (16, 24, 1))),
        pdf_image(np.tile(INK, (16, 24, 1)), f"/ColorSpace/DeviceRGB{link}"),
        stencil(writing) if kind == "Mask" else pdf_image(writing * np.uint8(255), "/ColorSpace/DeviceGray"),
        stream("/Subtype/Form/BBox[0 0 2 2]/Matrix[.5 0 0 .5 0 0]", b"2 0 0 2 0 0 cm /X4 Do"),
        stream("/Subtype/Form/BBox[0 0 1 1]/Group<</S/Transparency/CS/DeviceGray>>", b"/X5 Do"),
    ]
    ink = {"in a form": "/X6 Do", "graphics state": "/G gs /X4 Do"}.get(kind, "/X4 Do")
    data = pdf(objects, f"96 0 0 64 0 0 cm /X3 Do {ink}", f"/Rotate {90 * quarters}", resources=state)
    scan = opened(tmp_path, data)
    assert (scan.dpi, scan.enlargement) == ((300, 300), pytest.approx(4))
    assert warns(scan, "only 75 ppi")
    assert np.array_equal(scan.pixels, np.rot90(np.where(writing[..., None], INK, PAPER), -quarters))


def test_a_mask_for_one_word_counts_but_a_logo_does_not(tmp_path):
    word = np.eye(8, 6, dtype=bool)
    logo = pdf_image(np.tile(INK, (20, 20, 1)), "/ColorSpace/DeviceRGB/SMask 6 0 R")
    objects = [pdf_image(np.tile(PAPER, (16, 24, 1))), stencil(word), logo]
    objects.append(pdf_image(np.full((20, 20), 255, np.uint8), "/ColorSpace/DeviceGray"))
    scan = opened(tmp_path, pdf(objects, SCAN + "q 6 0 0 8 10 46 cm /X4 Do Q 6 0 0 6 80 5 cm /X5 Do"))
    assert scan.dpi == (300, 300)
    assert np.array_equal(scan.pixels[10:18, 10:16, 0] < 128, word)


def test_a_cut_mask_is_refused(tmp_path):
    data = zlib.compress(picture()[..., 2].tobytes())
    mask = pdf_image(picture()[..., 2], "/ColorSpace/DeviceGray", data[: len(data) // 2])
    assert "damaged" in refusal(
        tmp_path, pdf([pdf_image(picture(), "/ColorSpace/DeviceRGB/SMask 4 0 R"), mask])
    )


def test_jbig2_is_told(tmp_path):
    mask = stream("/Subtype/Image/Width 96/Height 64/ImageMask true/Filter/JBIG2Decode", b"")
    data = pdf(
        [pdf_image(picture()), pdf_image(picture(), "/ColorSpace/DeviceRGB/Mask 5 0 R"), mask],
        SCAN + "/X4 Do",
    )
    assert warns(opened(tmp_path, data), "swap characters")


def test_a_user_unit_scales_the_resolution(tmp_path):
    for content in (SCAN, SCAN + "10 10 30 20 re f"):
        scan = opened(tmp_path, pdf([pdf_image(picture())], content, "/UserUnit 2.5"))
        assert (scan.size, scan.dpi) == ((96, 64), (120, 120))
    drawn = opened(tmp_path, pdf([], "0 0 1 rg 10 10 30 20 re f", "/UserUnit 2"))
    assert (drawn.size, drawn.dpi) == ((192, 128), (300, 300))


@pytest.mark.parametrize("stated", [0, 4200, 65535])
@pytest.mark.parametrize(
    "kind", ["alone", "drawn over", "deflated", "wrong in the PDF too", "only in the PDF"]
)
def test_a_sheet_feeders_jpeg_inside(tmp_path, kind, stated):
    plain = saved(picture(), "JPEG")
    data = fed(plain, stated)[:-8] + b"\xff\xd9" if kind == "only in the PDF" else fed(plain, stated)
    image = pdf_image(
        picture(), data=zlib.compress(data) if kind == "deflated" else data, packing="DCTDecode"
    )
    if kind == "deflated":
        image = image.replace(b"/DCTDecode", b"[/FlateDecode/DCTDecode]")
    if kind == "wrong in the PDF too":
        image = image.replace(b"/Height 64", b"/Height %d" % stated)
    content = SCAN + "0 0 1 1 re f" * (kind == "drawn over")
    scan = opened(tmp_path, pdf([image], content, pages=3), 2)
    assert error(scan, imagecodecs.jpeg8_decode(plain)) <= 0.1 * (kind == "drawn over")
    assert (scan.dpi, scan.pages) == ((300, 300), 3)


ADOBE_MATRIX = "/Matrix[.5767 .2973 .027 .1856 .6274 .0707 .1882 .0753 .9913]"
SRGB_MATRIX = "/Matrix[.4124 .2126 .0193 .3576 .7152 .1192 .1805 .0722 .9505]"


def calibrated(entries):
    return f"[/CalRGB<</WhitePoint[.9505 1 1.089]{entries}>>]"


def test_calrgb_is_a_profile_unless_it_means_srgb(tmp_path):
    adobe, colours = calibrated(f"/Gamma[2.2 2.2 2.2]{ADOBE_MATRIX}"), picture() / 255
    expected = icc.to_srgb(colours, icc.adobe_rgb_profile())
    image = pdf_image(picture(), f"/ColorSpace{adobe}")
    for data in (pdf([image]), pdf([pdf_image(picture())], resources=f"/ColorSpace<</DefaultRGB{adobe}>>")):
        scan = opened(tmp_path, data)
        assert error(scan, picture()) == 0
        assert icc.to_srgb(colours, scan.icc) == pytest.approx(expected, abs=0.01)
    drawn = opened(tmp_path, pdf([image], SCAN + "0 0 1 1 re f"))
    assert error(drawn, np.rint(255 * expected).astype(np.uint8)) < 1
    for entries in ("", f"/Gamma[2.2 2.2 2.2]{SRGB_MATRIX}"):
        scan = opened(tmp_path, pdf([pdf_image(picture(), f"/ColorSpace{calibrated(entries)}")]))
        assert (error(scan, picture()), scan.icc) == (0, None)


def test_calrgb_has_a_gamma_for_each_channel(tmp_path):
    image = pdf_image(picture(16), f"/ColorSpace{calibrated(f'/Gamma[1 1.8 2.4]{SRGB_MATRIX}')}")
    scan = opened(tmp_path, pdf([image]))
    assert error(scan, picture(16)) == 0
    assert icc.to_srgb(0.214 ** (1 / np.array([1, 1.8, 2.4])), scan.icc) == pytest.approx(
        [0.5] * 3, abs=0.002
    )


def test_a_file_that_is_locked_only_against_editing_opens(tmp_path):
    plain = saved(picture(), "JPEG")
    image = pdf_image(picture(), data=fed(plain, 0), packing="DCTDecode")
    with pikepdf.open(io.BytesIO(pdf([image], entries="/UserUnit 2"))) as document:
        document.save(file := io.BytesIO(), encryption=pikepdf.Encryption(owner="owner", user=""))
    scan = opened(tmp_path, file.getvalue())
    assert (error(scan, imagecodecs.jpeg8_decode(plain)), scan.dpi) == (0, (150, 150))


@pytest.mark.parametrize(
    "slip",
    [
        "Q Q",
        "/Missing Do",
        "/X4 Do",
        "q (a) 0 0 /b 0 0 cm Q",
        "q 1 0 cm Q",
        "5 Do",
        ") ] >> <zz>",
        "1 2 (open",
    ],
)
@pytest.mark.filterwarnings("ignore:Unexpected end")
def test_slips_that_viewers_pass_over_are_passed_over(tmp_path, slip):
    endless = stream("/Subtype/Form/BBox[0 0 1 1]", b"/X4 Do")
    assert error(opened(tmp_path, pdf([pdf_image(picture()), endless], SCAN + slip)), picture()) == 0
