"""PNG, as evidence and as the chunks that masks and exports are made of."""

import struct
import zlib
from collections.abc import Iterator
from pathlib import Path

import imagecodecs
import numpy as np

from inksplit.basics import Progress
from inksplit.imaging import icc as profiles
from inksplit.imaging.formats.page import (
    ANIMATED,
    COLOURLESS,
    DAMAGED,
    PALETTE,
    Page,
    Unusable,
    check_size,
    patiently,
    resolution,
)
from inksplit.imaging.formats.samples import upright
from inksplit.imaging.formats.tags import coded_profile, read_exif

SIGNATURE = b"\x89PNG\r\n\x1a\n"
GREY, RGB, INDEXED, GREY_ALPHA = 0, 2, 3, 4


def chunk(kind: bytes, body: bytes | memoryview = b"") -> bytes:
    return struct.pack(">I4s", len(body), kind) + body + zlib.crc32(body, zlib.crc32(kind)).to_bytes(4)


def chunks(data: memoryview) -> Iterator[tuple[bytes, memoryview]]:
    """Each chunk's kind and body, checked against its checksum."""
    start, kind = len(SIGNATURE), b""
    while kind != b"IEND":
        length, kind = struct.unpack_from(">I4s", data, start)
        end = start + 8 + length
        whole = zlib.crc32(data[start + 4 : end]).to_bytes(4) == data[end : end + 4]
        if not whole and kind not in (b"tEXt", b"zTXt", b"iTXt"):  # careless taggers get these wrong
            raise Unusable(DAMAGED)
        yield kind, data[start + 8 : end]
        start = end + 4


def header(data: bytes) -> tuple[int, int, int, int]:
    """Width, height, bits and colour type."""
    if next(chunks(memoryview(data)))[0] != b"IHDR":
        raise Unusable(DAMAGED)
    return struct.unpack_from(">IIBB", data, 16)


def count(path: Path) -> int:
    return 1


def read(path: Path, index: int, progress: Progress) -> Page:
    with path.open("rb") as file:
        width, height, bits, colour = header(file.read(33))
    check_size(width, height)

    def decode() -> tuple[dict[bytes, bytes], np.ndarray]:
        data = path.read_bytes()
        found = {kind: bytes(body) for kind, body in chunks(memoryview(data)) if kind != b"IDAT"}
        if colour in (GREY, GREY_ALPHA):
            raise Unusable(COLOURLESS)
        return found, imagecodecs.png_decode(data)

    found, stored = patiently(decode, progress)
    exif = read_exif(found.get(b"eXIf"))
    warnings = [*exif.warnings, *[PALETTE] * (colour == INDEXED)]
    if b"acTL" in found:
        warnings.append(ANIMATED)
    x, y, unit = struct.unpack(">IIB", found.get(b"pHYs", bytes(9)))
    dpi = resolution(x, y, 0.0254 * (unit == 1), exif.orientation) or exif.dpi
    pixels = upright(stored, exif.orientation, warnings, progress)
    return Page(pixels, "PNG", max(bits, 8), dpi, _profile(found), tuple(warnings))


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
