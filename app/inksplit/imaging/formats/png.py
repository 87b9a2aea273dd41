"""PNG, as evidence and as the chunks that masks and exports are made of."""

import struct
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, NamedTuple

import imagecodecs
import numpy as np

from inksplit.basics import Array, Progress
from inksplit.imaging.formats.page import (
    ANIMATED,
    DAMAGED,
    PALETTE,
    Page,
    Unusable,
    check_size,
    resolution,
    with_progress,
)
from inksplit.imaging.formats.samples import upright
from inksplit.imaging.formats.spaces import chromaticity_profile, coded_profile, is_known_code
from inksplit.imaging.formats.tags import read_exif

SIGNATURE = b"\x89PNG\r\n\x1a\n"
GREY, RGB, INDEXED = 0, 2, 3  # colour types
PIECE = 2**20  # bytes
LARGEST_PROFILE = 2**26  # bytes; a longer one is cut, and so found to be damaged


class Header(NamedTuple):
    """The IHDR chunk."""

    width: int
    height: int
    bits: int
    colour: int
    interlaced: int = 0

    def opening(self) -> bytes:
        """The first bytes of a file with this header."""
        return SIGNATURE + chunk(b"IHDR", struct.pack(">IIBB2xB", *self))


def chunk(kind: bytes, body: bytes = b"") -> bytes:
    """A chunk as it is stored, with its length and checksum."""
    return struct.pack(">I4s", len(body), kind) + body + zlib.crc32(body, zlib.crc32(kind)).to_bytes(4)


def chunks(file: BinaryIO) -> Iterator[tuple[bytes, bytes]]:
    """Each chunk's kind and body, checked against its checksum. Picture data comes in short pieces."""
    file.seek(len(SIGNATURE))
    kind = b""
    while kind != b"IEND":
        left, kind = struct.unpack(">I4s", file.read(8))
        checksum = zlib.crc32(kind)
        while left and (body := file.read(min(left, PIECE) if kind == b"IDAT" else left)):
            left, checksum = left - len(body), zlib.crc32(body, checksum)
            yield kind, body
        # Careless taggers get the checksums of their text wrong.
        if file.read(4) != checksum.to_bytes(4) and kind not in (b"tEXt", b"zTXt", b"iTXt"):
            raise Unusable(DAMAGED)


def header(data: bytes) -> Header:
    """The header of the file that begins with `data`."""
    if data[8:33] != chunk(b"IHDR", data[16:29]):
        raise Unusable(DAMAGED)
    return Header(*struct.unpack_from(">IIBB2xB", data, 16))


def decode_samples(head: Header, packed: bytes) -> Array:
    """The samples of a PNG that has nothing but this header and this picture data."""
    return imagecodecs.png_decode(b"".join([head.opening(), chunk(b"IDAT", packed), chunk(b"IEND")]))


def count(path: Path) -> int:
    """The number of pages."""
    return 1


def read(path: Path, index: int, progress: Progress) -> Page:
    """The only page."""
    with path.open("rb") as file:
        head, found = header(file.read(33)), {}
        check_size(head.width, head.height)
        for kind, body in chunks(file):
            found[kind] = body
            progress(0)
    exif = read_exif(found.get(b"eXIf"))
    warnings = [*exif.warnings, *[PALETTE] * (head.colour == INDEXED), *[ANIMATED] * (b"acTL" in found)]
    stored = with_progress(lambda: imagecodecs.png_decode(path.read_bytes()), progress)
    pixels = upright(stored, exif.orientation, warnings, progress)
    x, y, unit = struct.unpack(">IIB", found.get(b"pHYs", bytes(9)))
    dpi = resolution(x, y, 0.0254 * (unit == 1), exif.orientation) or exif.dpi
    return Page(pixels, "PNG", max(head.bits, 8), dpi, _profile(found), tuple(warnings))


def _profile(found: dict[bytes, bytes]) -> bytes | None:
    """PNG has four ways to state a colour space, which rank in this order (third edition, section 4.3)."""
    if b"cICP" in found:
        primaries, transfer, _, full_range = found[b"cICP"]
        if not full_range:
            raise Unusable("holds video levels, with black above 0; export it as a full-range TIFF or PNG.")
        if is_known_code(primaries, transfer):
            return coded_profile(primaries, transfer)
    if b"iCCP" in found:
        return zlib.decompressobj().decompress(found[b"iCCP"].partition(b"\0")[2][1:], LARGEST_PROFILE)
    if b"sRGB" in found:
        return None
    corners = tuple(np.frombuffer(found.get(b"cHRM", b""), ">u4") / 1e5)
    gamma = int.from_bytes(found.get(b"gAMA", b""))
    return chromaticity_profile("PNG chromaticities", corners, 1e5 / gamma if gamma else None)
