"""Files with bytes changed, cut out or repeated must open or be refused, and do nothing else.

FUZZ_ROUNDS=20000 makes a long run, whose first rounds are these. Make it on Python 3.12 or later: on 3.11
imagecodecs loses a reference to None at each PNG that it refuses, and some 18,000 of those end the process.
"""

import os
import random
import zlib
from contextlib import suppress

import imagecodecs
import numpy as np
import pytest

from imaging.made import exif, fed, gain_map, pdf, pdf_image, picture, rationals, saved, stream, tiff
from inksplit.basics import Refusal
from inksplit.imaging import icc
from inksplit.imaging.formats import gain_map as gain_maps
from inksplit.imaging.formats import jpeg, page
from inksplit.imaging.formats.page import Unusable
from inksplit.imaging.read import decode_labels, read_scan

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "60"))
SMALL = picture(8, 24, 16)
NOTES = {
    "exif": exif({274: 6, 282: 300, 283: 300}),
    "icc_profile": icc.adobe_rgb_profile(),
    "dpi": (300, 300),
}
AWKWARD = [
    b"\0",
    b"\xff",
    b"\0\0\0\0",
    b"\xff\xff\xff\xff",
    b"\x7f\xff",
    b"\0\1",
    b"\xff\xdc\0\4",
    b"\xff\xc0",
]

JPEGS = [
    saved(SMALL, "JPEG", **NOTES),
    saved(SMALL, "JPEG", progressive=True),
    saved(SMALL, "JPEG", "CMYK"),
    fed(saved(SMALL, "JPEG", restart_marker_blocks=1), 0),
]
LAYERS = [
    pdf_image(SMALL, "/ColorSpace[/CalRGB<</Gamma[1 2 2]/Matrix[.5 .3 0 .2 .6 .1 .2 .1 1]>>]/SMask 4 0 R"),
    pdf_image(picture(8, 48, 32)[..., 0], "/ColorSpace/DeviceGray"),
    stream("/Subtype/Form/BBox[0 0 1 1]/Matrix[1 0 0 1 0 0]", b"q /X3 Do Q"),
]
SEEDS = {
    "JPEG": JPEGS,
    "PNG": [
        saved(SMALL, "PNG", **NOTES),
        saved(SMALL, "PNG", "P", transparency=0),
        saved(SMALL, "PNG", "LA"),
    ],
    "JPEG 2000": [saved(SMALL, "JPEG2000"), bytes(imagecodecs.jpeg2k_encode(SMALL, codecformat="j2k"))],
    "BMP and WebP": [saved(SMALL, "BMP", "RGBA"), saved(SMALL, "WEBP", **NOTES)],
    "TIFF": [
        tiff(SMALL[:4], extratags=[rationals(318, icc.ADOBE_RGB[:2]), rationals(319, icc.ADOBE_RGB[2:])]),
        tiff(SMALL, 6, compression="lzw", predictor=True, rowsperstrip=5),
        tiff(SMALL, compression="zlib", tile=(16, 16), planarconfig="separate"),
        tiff(SMALL[:4].T, photometric="minisblack", imagej=True, truncate=True),
    ],
    "PDF": [
        pdf(LAYERS, "96 0 0 64 0 0 cm /X5 Do", "/UserUnit 2"),
        pdf([pdf_image(SMALL, data=JPEGS[-1], packing="DCTDecode")]),
    ],
}


def mutations(seeds, rounds):
    for number in range(rounds):
        rng = random.Random(number)
        data = bytearray(rng.choice(seeds))
        for _ in range(rng.randint(1, 3)):
            at, length = rng.randrange(len(data) + 1), rng.randint(1, 24)
            new = rng.choice([rng.randbytes(1), rng.choice(AWKWARD), b"%d" % rng.randrange(10)])
            if rng.random() < 0.8:
                data[at : at + len(new)] = new
            else:
                data[at : at + length] = data[at : at + length] * rng.choice([0, 2])
        yield bytes(data)


def with_right_checksums(png):
    """Or hardly a change would get past them."""
    data, at = bytearray(png), 8
    while (end := at + 8 + int.from_bytes(data[at : at + 4])) + 4 <= len(data):
        data[end : end + 4] = zlib.crc32(data[at + 4 : end]).to_bytes(4)
        at = end + 4
    return bytes(data)


@pytest.mark.parametrize("name", SEEDS)
def test_a_changed_file_opens_or_is_refused(tmp_path, monkeypatch, name):
    monkeypatch.setattr(page, "LARGEST", 10**6)  # a changed size may be a valid one, and slow
    path, outcomes = tmp_path / "evidence", set()
    for data in mutations(SEEDS[name], ROUNDS):
        path.write_bytes(with_right_checksums(data) if name == "PNG" else data)
        try:
            scan = read_scan(path, grey=True)
        except Refusal as refusal:
            outcomes.add("refused")
            assert "could not be read" not in str(refusal)
            continue
        outcomes.add("opened")
        assert scan.pixels.shape[2:] in ((1,), (3,))
        assert scan.pixels.size and scan.pixels.dtype in (np.uint8, np.uint16)
        assert scan.dpi is None or 1 < min(scan.dpi) <= max(scan.dpi) < np.inf
        assert np.isfinite(icc.to_srgb(np.full(3, 0.5), scan.icc)).all()
    assert outcomes == {"opened", "refused"}


def test_jpeg_markers_lie_in_order_within_the_file():
    for data in mutations(JPEGS, 20 * ROUNDS):
        with suppress(Unusable):
            ends = [end for _, _, end in jpeg.segments(data)]
            assert ends == sorted(set(ends))
            assert ends[-1] <= len(data)
            mended = jpeg.with_height(data)
            assert len(mended) == len(data)
            assert jpeg.frame_of(mended).width == jpeg.frame_of(data).width
            assert jpeg.with_height(mended) == mended


def test_a_jpeg_of_nothing_but_markers_is_given_up_on():
    with pytest.raises(Unusable):
        list(jpeg.segments(b"\xff\xd8" * 200_000 + b"\xff\xd9"))


def test_gain_maps_are_finite_or_refused():
    for data in mutations([(2).to_bytes(4) + 2 * gain_map(np.ones((2, 3, 1)))], 20 * ROUNDS):
        with suppress(Unusable):
            for _, body in gain_maps.opcodes(data):
                assert np.isfinite(gain_maps.parse(body, False).gains).all()


def test_a_changed_mask_holds_labels_or_is_refused():
    for data in mutations([saved(SMALL[..., 0] // 64, "PNG", mode) for mode in "LP"], 5 * ROUNDS):
        with suppress(Refusal):
            labels = decode_labels(with_right_checksums(data), (24, 16))
            assert (labels.shape, labels.dtype, labels.max() <= 4) == ((16, 24), np.uint8, True)
