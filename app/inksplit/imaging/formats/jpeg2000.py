"""JPEG 2000, as archives keep it: in JP2 boxes or as a bare codestream."""

import struct
from collections.abc import Iterator
from pathlib import Path

import imagecodecs
import numpy as np

from inksplit.basics import Array, Progress
from inksplit.imaging.formats.page import (
    DAMAGED,
    FURTHER_CHANNEL,
    HEAD,
    PALETTE,
    Page,
    Unusable,
    check_size,
    lossy,
    resolution,
    with_progress,
)
from inksplit.imaging.formats.samples import assemble, bands_of, cmyk_profile, from_cmyk, upright

CODESTREAM = b"\xff\x4f\xff\x51"
CMYK, SRGB, GREY, SYCC = 12, 16, 17, 18  # colour spaces named by number


def _boxes(data: memoryview) -> Iterator[tuple[bytes, memoryview]]:
    """The kind and body of each box up to the codestream, with the header's boxes in place of it."""
    while len(data) >= 8:
        length, kind = struct.unpack_from(">I4s", data)
        start, length = (16, int.from_bytes(data[8:16])) if length == 1 else (8, length or len(data))
        if not start <= length <= len(data):
            raise Unusable(DAMAGED)
        yield from _boxes(data[start:length]) if kind in (b"jp2h", b"res ") else [(kind, data[start:length])]
        if kind == b"jp2c":
            return
        data = data[length:]


def count(path: Path) -> int:
    """The number of pages."""
    return 1


def read(path: Path, index: int, progress: Progress) -> Page:
    """The only page."""
    with path.open("rb") as file:
        head = file.read(HEAD)
    if CODESTREAM in head:
        _check_size(memoryview(head)[head.index(CODESTREAM) :])
    return from_bytes(np.fromfile(path, np.uint8).data, progress)


def _check_size(stream: memoryview) -> None:
    right, bottom, left, top = struct.unpack_from(">4I", stream, 8)
    check_size(right - left, bottom - top)


def from_bytes(data: memoryview, progress: Progress) -> Page:
    """The page in a whole file's bytes, which must be writeable."""
    boxes = {b"jp2c": data} if data[:4] == CODESTREAM else dict(reversed([*_boxes(data)]))
    stream = boxes[b"jp2c"]
    _check_size(stream)
    if b"\xff\xd9" not in bytes(stream[-64:]):
        raise Unusable(DAMAGED)
    colour, icc, space = boxes.get(b"colr"), None, SRGB
    if colour and colour[0] == 1:
        space = int.from_bytes(colour[3:7])
    elif colour:
        icc = bytes(colour[3:])
        space = {b"CMYK": CMYK, b"GRAY": GREY}.get(icc[16:20], SRGB)
    if space not in (CMYK, SRGB, GREY, SYCC) or stream[42] > 15:
        raise Unusable("holds colours in a format that InkSplit does not read; save it as an RGB TIFF.")
    if colour and space in (CMYK, SRGB, GREY):
        colour[:7] = b"\1\0\0" + (GREY if space == GREY else SRGB).to_bytes(4)  # or the decoder converts them
    stored: Array = with_progress(lambda: imagecodecs.jpeg2k_decode(data, planar=False), progress)  # type: ignore[arg-type]
    bits = boxes[b"pclr"][3] + 1 if b"pclr" in boxes else stream[42] + 1
    warnings = [*_compression_warnings(stream), *[PALETTE] * (b"pclr" in boxes)]
    if space == CMYK:
        inks, icc = cmyk_profile(icc, warnings), None
        pixels = assemble((from_cmyk(band, inks) for band in bands_of(stored)), len(stored), 1, progress)
    else:
        stored = np.atleast_3d(stored)
        colours = 3 if stored.shape[2] >= 3 else 1
        if stored.shape[2] > colours + _has_alpha(boxes):
            warnings.append(FURTHER_CHANNEL)
            stored = stored[..., :colours]
        pixels = upright(stored, 1, warnings, progress, bits)
    dpi = None
    if stated := boxes.get(b"resc") or boxes.get(b"resd"):
        y, y_over, x, x_over, y_power, x_power = struct.unpack_from(">4H2b", stated)
        dpi = resolution(x / (x_over or np.inf) * 10**x_power, y / (y_over or np.inf) * 10**y_power, 0.0254)
    return Page(pixels, "JPEG 2000", bits, dpi, icc, tuple(warnings))


def _has_alpha(boxes: dict[bytes, memoryview]) -> bool:
    return b"cdef" in boxes and 1 in np.frombuffer(boxes[b"cdef"][2:], ">u2")[1::3]


def _compression_warnings(stream: memoryview) -> tuple[str, ...]:
    position = 2
    while stream[position + 1] != 0x52:  # the coding style, which names the wavelet
        position += 2 + int.from_bytes(stream[position + 2 : position + 4])
    reduced = stream[41] >= 3 and stream[43:45] != stream[46:48]
    return lossy("JPEG 2000", reduced) if stream[position + 13] == 0 or reduced else ()
