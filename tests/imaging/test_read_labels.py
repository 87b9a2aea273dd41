import io
import struct
import zlib

import cv2
import numpy as np
import pytest
from PIL import Image

from imaging.made import picture, saved
from inksplit.basics import Refusal
from inksplit.imaging.formats import png
from inksplit.imaging.read import decode_labels, read_labels
from inksplit.imaging.write import encode_labels

SIZE = (53, 40)


def marks(highest=4):
    labels = np.zeros(SIZE[::-1], np.uint8)
    for value in range(1, highest + 1):
        labels[7 * value : 7 * value + 5, 3 * value : 50] = value
    return labels


def grey_png(lines, width, bits=8, interlaced=0, height=None):
    head = struct.pack(">IIBB2xB", width, height or len(lines), bits, 0, interlaced)
    parts = (b"IHDR", head), (b"IDAT", zlib.compress(b"".join(lines))), (b"IEND", b"")
    return png.SIGNATURE + b"".join(png.chunk(*part) for part in parts)


def indexed(labels, palette, **options):
    image, file = Image.fromarray(labels), io.BytesIO()
    image.putpalette(palette)
    image.save(file, "PNG", **options)
    return file.getvalue()


def test_labels_come_back_here_and_in_opencv(tmp_path):
    path = tmp_path / "masks.png"
    for labels in (marks(), marks(0), np.random.default_rng(0).integers(0, 5, SIZE[::-1], np.uint8)):
        path.write_bytes(encode_labels(labels))
        assert np.array_equal(read_labels(path, SIZE), labels)
        assert np.array_equal(cv2.imread(str(path), cv2.IMREAD_GRAYSCALE), labels)


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
def test_grey_masks(dtype):
    labels = decode_labels(saved(marks().astype(dtype), "PNG"), SIZE)
    assert labels.dtype == np.uint8
    assert np.array_equal(labels, marks())


@pytest.mark.parametrize("bits", [1, 2, 4, 8])
def test_palette_masks_give_their_indices(bits):
    labels = marks(min(4, 2**bits - 1))
    palette = [255, 255, 255, 255, 0, 0, 0, 255, 0, 0, 0, 255, 9, 9, 9][: 3 * 2**bits]
    assert np.array_equal(decode_labels(indexed(labels, palette, bits=bits, transparency=0), SIZE), labels)


def test_a_grey_mask_that_an_optimiser_made_a_palette_of():
    greys = np.array([0, 3, 1, 2], np.uint8)
    assert np.array_equal(decode_labels(indexed(marks(3), greys.repeat(3).tolist()), SIZE), greys[marks(3)])


def test_an_interlaced_mask():
    passes = (0, 0, 8, 8), (0, 4, 8, 8), (4, 0, 8, 4), (0, 2, 4, 4), (2, 0, 4, 2), (0, 1, 2, 2), (1, 0, 2, 1)
    lines = [b"\0" + row.tobytes() for y, x, down, across in passes for row in marks()[y::down, x::across]]
    assert np.array_equal(decode_labels(grey_png(lines, SIZE[0], 8, 1, SIZE[1]), SIZE), marks())


def test_higher_labels_and_any_size_on_request():
    labels = marks() * 63
    assert np.array_equal(decode_labels(encode_labels(labels), highest=255), labels)
    with pytest.raises(Refusal, match="too large"):
        decode_labels(grey_png([b""], 40000, height=40000))


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (encode_labels(marks().T), "is 40 × 53 pixels but the scan is 53 × 40"),
        (saved(picture(8, *SIZE), "PNG"), "colour picture"),
        (encode_labels(marks(1) * 255), "value 255"),
        (saved(marks(1).astype(np.uint16) * 257, "PNG"), "value 257"),
        (encode_labels(marks())[:-20], "damaged"),
        (grey_png([bytes(54)] * 39, 53, height=40), "damaged"),
        (saved(marks(), "JPEG"), "not in PNG format"),
        (b"", "empty"),
    ],
    ids=range(8),
)
def test_refusals_name_their_cause(data, words):
    with pytest.raises(Refusal, match=words):
        decode_labels(data, SIZE)


def test_a_missing_mask(tmp_path):
    with pytest.raises(Refusal, match="could not be opened"):
        read_labels(tmp_path / "masks.png", SIZE)
