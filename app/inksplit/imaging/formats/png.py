"""PNG, as evidence and as the chunks that masks and exports are made of."""

import struct
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, NamedTuple

import imagecodecs
import numpy as np

from inksplit.basics import Array, Progress
from inksplit.imaging import icc as profiles
from inksplit.imaging.formats import streams
from inksplit.imaging.formats.page import (
    ANIMATED,
    DAMAGED,
    PALETTE,
    Page,
    Unusable,
    check_size,
    patiently,
    resolution,
)
from inksplit.imaging.formats.samples import assemble, band_height, on_white, upright
from inksplit.imaging.formats.tags import coded_profile, read_exif

SIGNATURE = b"\x89PNG\r\n\x1a\n"
GREY, RGB, INDEXED, GREY_ALPHA = 0, 2, 3, 4


class Header(NamedTuple):
    width: int
    height: int
    bits: int
    colour: int
    interlaced: int = 0

    def opening(self) -> bytes:
        return SIGNATURE + chunk(b"IHDR", struct.pack(">IIBB2xB", *self))


def chunk(kind: bytes, body: bytes = b"") -> bytes:
    return struct.pack(">I4s", len(body), kind) + body + zlib.crc32(body, zlib.crc32(kind)).to_bytes(4)


def chunks(file: BinaryIO) -> Iterator[tuple[bytes, bytes]]:
    """Each chunk's kind and body, checked against its checksum. Picture data comes in short pieces."""
    file.seek(len(SIGNATURE))
    kind = b""
    while kind != b"IEND":
        left, kind = struct.unpack(">I4s", file.read(8))
        checksum = zlib.crc32(kind)
        while left and (body := file.read(min(left, streams.PIECE) if kind == b"IDAT" else left)):
            left, checksum = left - len(body), zlib.crc32(body, checksum)
            yield kind, body
        # Careless taggers get the checksums of their text wrong.
        if file.read(4) != checksum.to_bytes(4) and kind not in (b"tEXt", b"zTXt", b"iTXt"):
            raise Unusable(DAMAGED)


def header(data: bytes) -> Header:
    if data[8:33] != chunk(b"IHDR", data[16:29]):
        raise Unusable(DAMAGED)
    return Header(*struct.unpack_from(">IIBB2xB", data, 16))


def unfiltered(head: Header, packed: bytes) -> Array:
    """The samples of a PNG that has nothing but this header and this picture data."""
    return imagecodecs.png_decode(b"".join([head.opening(), chunk(b"IDAT", packed), chunk(b"IEND")]))


def count(path: Path) -> int:
    return 1


def read(path: Path, index: int, progress: Progress) -> Page:
    with path.open("rb") as file:
        head, found = header(file.read(33)), {}
        check_size(head.width, head.height)
        for kind, body in chunks(file):
            found[kind] = body
            progress(0)
        exif = read_exif(found.get(b"eXIf"))
        warnings = [*exif.warnings, *[PALETTE] * (head.colour == INDEXED), *[ANIMATED] * (b"acTL" in found)]
        if head.interlaced or head.colour in (GREY, GREY_ALPHA, INDEXED) or b"tRNS" in found:
            stored = patiently(lambda: imagecodecs.png_decode(path.read_bytes()), progress)
            pixels = upright(stored, exif.orientation, warnings, progress)
        else:
            bands = (on_white(band, warnings) for band in _bands(file, head))
            pixels = assemble(bands, head.height, exif.orientation, progress)
    x, y, unit = struct.unpack(">IIB", found.get(b"pHYs", bytes(9)))
    dpi = resolution(x, y, 0.0254 * (unit == 1), exif.orientation) or exif.dpi
    return Page(pixels, "PNG", max(head.bits, 8), dpi, _profile(found), tuple(warnings))


def _bands(file: BinaryIO, head: Header) -> Iterator[Array]:
    """libpng decodes only whole pictures, so each band is given to it as one, under the row it refers to."""
    row_bytes = 1 + head.width * (3 if head.colour == RGB else 4) * head.bits // 8
    pieces = streams.inflated(body for kind, body in chunks(file) if kind == b"IDAT")
    above = bytes(row_bytes)
    for lines in streams.measured(pieces, row_bytes, head.height, band_height(head.width)):
        packed = bytes(imagecodecs.deflate_encode(above + lines, level=0))
        band = unfiltered(head._replace(height=1 + len(lines) // row_bytes), packed)[1:]
        above = b"\0" + band[-1].astype(band.dtype.newbyteorder(">")).tobytes()
        yield band


def _profile(found: dict[bytes, bytes]) -> bytes | None:
    """PNG has four ways to state a colour space."""
    if b"iCCP" in found:
        return zlib.decompress(found[b"iCCP"].partition(b"\0")[2][1:])
    if b"cICP" in found:
        return coded_profile(*found[b"cICP"][:2])
    if b"sRGB" in found:
        return None
    corners = tuple(np.frombuffer(found.get(b"cHRM", b""), ">u4") / 1e5)
    if len(corners) != 8 or not all(corners[1::2]) or np.allclose(corners, profiles.SRGB, atol=0.002):
        corners = profiles.SRGB
    gamma = 1e5 / (int.from_bytes(found.get(b"gAMA", b"")) or 45455)
    # Programs write a gamma of 2.2 when they mean sRGB.
    if corners == profiles.SRGB and abs(gamma - 2.2) < 0.03:
        return None
    return profiles.matrix_profile(f"PNG chromaticities, gamma {gamma:.2f}", corners, gamma)
