"""JPEG. Its decoder paints whatever is missing grey without complaint, so wholeness is checked here."""

import itertools
import math
import re
import struct
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import imagecodecs
import numpy as np

from inksplit.basics import Array, Progress
from inksplit.imaging.formats.page import (
    DAMAGED,
    HEAD,
    Page,
    Unusable,
    check_size,
    lossy,
    resolution,
    with_progress,
)
from inksplit.imaging.formats.samples import assemble, bands_of, cmyk_profile, from_cmyk, upright
from inksplit.imaging.formats.tags import read_exif

MARKER = re.compile(rb"\xff[\xc0-\xcf\xd8-\xfe]")
RESTART = re.compile(rb"\xff[\xd0-\xd7]")
FRAMES = {*range(0xC0, 0xD0)} - {0xC4, 0xC8, 0xCC}
PROGRESSIVE, LOSSLESS, START, END, SCAN, LINES, INTERVAL = 0xC2, 0xC3, 0xD8, 0xD9, 0xDA, 0xDC, 0xDD
TALLEST = 65500  # rows that the decoder takes; scanners write 0 or more than this for a height not yet known
MOST_SEGMENTS = 100_000  # real files have tens, or a few thousand if they carry a video in them


@dataclass(frozen=True)
class Frame:
    """The header that gives the picture's coding and shape."""

    kind: int
    bits: int
    height: int
    width: int
    sampling: bytes  # a channel: horizontal and vertical factors, four bits each

    @property
    def warnings(self) -> tuple[str, ...]:
        """What this coding does to inks."""
        return () if self.kind == LOSSLESS else lossy("JPEG", len(set(self.sampling)) > 1)


def segments(data: bytes) -> Iterator[tuple[int, bytes, int]]:
    """Each marker, its body and the position after it, up to the end of the first picture."""
    position, count = 2, 0
    while position < len(data) and count < MOST_SEGMENTS:
        # A bounded search lets other threads run.
        found = MARKER.search(data, position, position + 2**20 + 1)
        if not found:
            position += 2**20
            continue
        marker, position = found[0][1], found.end()
        length = 0 if marker in (START, END) else int.from_bytes(data[position : position + 2])
        if position + length > len(data):
            break
        yield marker, data[position + 2 : position + length], position + length
        if marker == END:
            return
        position, count = position + length, count + 1
    raise Unusable(DAMAGED)


def frame_of(data: bytes) -> Frame:
    """The first picture's frame header."""
    for marker, body, _ in segments(data):
        if marker in FRAMES:
            if len(body) < 9:
                break
            bits, height, width = struct.unpack_from(">BHH", body)
            return Frame(marker, bits, height, width, body[7::3])
    raise Unusable(DAMAGED)


def with_height(data: bytes, outside: int = 0) -> bytes:
    """The file with its true height in its header, which is the only place where decoders look.

    A sheet feeder learns the height when the sheet ends, and states it after the first scan in a DNL segment
    (ITU-T T.81, B.2.5). In a PDF the height may be stated only outside the JPEG, and is given as `outside`.
    """
    parts, stated = list(segments(data)), frame_of(data).height
    later = [int.from_bytes(body) for marker, body, _ in parts if marker == LINES and len(body) == 2]
    # The header of such a file holds 0, or the longest sheet that the feeder takes.
    height = later[0] if any(later[:1]) else min(filter(None, (stated, outside)), default=0)
    if height == stated:
        return data
    place = next(end - len(body) + 1 for marker, body, end in parts if marker in FRAMES)
    return b"".join([data[:place], height.to_bytes(2), data[place + 2 :]])


def decode(data: bytes) -> Array:
    """The stored samples of a file that has its height: grey, RGB or CMYK."""
    frame = frame_of(data)
    check_size(frame.width, frame.height)
    parts = list(segments(data))
    _check_restarts(data, frame, parts)
    _check_passes(frame, [body for marker, body, _ in parts if marker == SCAN])
    space = "CMYK" if len(frame.sampling) == 4 else None
    stored = imagecodecs.jpeg8_decode(data, outcolorspace=space)
    if (stored[-1, -1] == 2 ** (frame.bits - 1)).all():
        # Either the corner is grey or the data stops early; only then would more data change the picture.
        padded = data[: parts[-1][2] - 2] + b"\x55\xaa\x33" * 64 + b"\xff\xd9"
        if not np.array_equal(stored, imagecodecs.jpeg8_decode(padded, outcolorspace=space)):
            raise Unusable(DAMAGED)
    return stored


def _check_passes(frame: Frame, passes: list[bytes]) -> None:
    """Every channel must have been sent; in a progressive file, down to its last bit."""
    if frame.kind == PROGRESSIVE:
        passes = [body for body in passes if body[-2] > 0 and body[-1] & 15 == 0]
    if len({channel for body in passes for channel in body[1:-3:2]}) < len(frame.sampling):
        raise Unusable(DAMAGED)


def _check_restarts(data: bytes, frame: Frame, parts: list[tuple[int, bytes, int]]) -> None:
    """Restart markers count the blocks, so they show where a stretch of the file is lost."""
    interval = 0
    for (marker, body, start), (_, following, end) in itertools.pairwise(parts):
        if marker == INTERVAL:
            interval = int.from_bytes(body)
        elif marker == SCAN and interval and body[0] > 1 and frame.kind != LOSSLESS:
            across = math.ceil(frame.width / (8 * max(factors >> 4 for factors in frame.sampling)))
            down = math.ceil(frame.height / (8 * max(factors & 15 for factors in frame.sampling)))
            found = sum(1 for _ in RESTART.finditer(data, start, end - len(following)))
            if found < (across * down - 1) // interval:
                raise Unusable(DAMAGED)


def count(path: Path) -> int:
    """The number of pages. Further pictures in the file are previews, gain maps or video."""
    return 1


def read(path: Path, index: int, progress: Progress) -> Page:
    """The only page."""
    frame = None
    with path.open("rb") as file, suppress(Unusable):
        frame = frame_of(file.read(HEAD))
    if frame and 0 < frame.height <= TALLEST:
        check_size(frame.width, frame.height)
    data = with_height(path.read_bytes())
    frame = frame_of(data)
    stored = with_progress(lambda: decode(data), progress)
    notes = [body for marker, body, _ in segments(data) if 0xE0 <= marker <= 0xEF]

    def named(name: bytes) -> list[bytes]:
        return [body[len(name) :] for body in notes if body.startswith(name)]

    exif = read_exif(next(iter(named(b"Exif\0\0")), None))
    warnings = [*frame.warnings, *exif.warnings]
    icc = b"".join(part[2:] for part in sorted(named(b"ICC_PROFILE\0"))) or exif.icc
    unit, x, y = struct.unpack_from(">2xBHH", next(iter(named(b"JFIF\0")), bytes(7)))
    dpi = resolution(x, y, {1: 1, 2: 2.54}.get(unit), exif.orientation) or exif.dpi
    if dpi and exif.dpi and not np.allclose(dpi, exif.dpi, rtol=0.02):
        warnings.append(
            f"The file states two resolutions, {dpi[0]:g} and {exif.dpi[0]:g} ppi; the first is used."
        )
    if stored.shape[2:] == (4,):
        inks, icc = cmyk_profile(icc, warnings), None
        inverted = bool(named(b"Adobe"))
        bands = (from_cmyk(~band if inverted else band, inks) for band in bands_of(stored))
        pixels = assemble(bands, len(stored), exif.orientation, progress)
    else:
        pixels = upright(stored, exif.orientation, warnings, progress, frame.bits)
    return Page(pixels, "JPEG", frame.bits, dpi, icc, tuple(warnings))
