import io
from concurrent.futures import ThreadPoolExecutor

import imagecodecs
import numpy as np
import pytest

from imaging.made import STORED, error, exif, opened, pdf, pdf_image, picture, refusal, saved, stream, warns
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
