"""Lossless pictures, written strip by strip. The same input always gives the same bytes."""

import itertools
import os
import re
import struct
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO

import numpy as np

from inksplit.basics import Array, Refusal
from inksplit.imaging.formats.page import Dpi
from inksplit.imaging.formats.samples import bands_of
from inksplit.storage import replacing

CLASSIC_TIFF = 2**32 - 2**26  # bytes of pixels that leave room for the rest within 32-bit offsets


def check_suffix(path: Path) -> None:
    """Refuse a name that `write_picture` would refuse, before any work is done."""
    if path.suffix.lower() not in (".tif", ".tiff", ".png"):
        raise Refusal(
            f"{path.name} does not name a lossless format that InkSplit writes; end it in .tif or .png."
        )


def write_picture(
    path: Path, strips: Iterable[Array], size: tuple[int, int], dpi: Dpi, icc: bytes | None, provenance: str
) -> None:
    """Write consecutive strips of rows, RGB or grey and uint8 or uint16, as TIFF or PNG by the suffix.

    Grey has one band or no axis of bands. A strip is finished with before the next is asked for, so strips
    may share a buffer.
    """
    check_suffix(path)
    with replacing(path) as file:
        checked = _checked((s[..., 0] if s.shape[2:] == (1,) else s for s in strips), size)
        first = next(checked)
        if icc and icc[16:20] != (b"RGB " if first.ndim == 3 else b"GRAY"):
            icc = None  # an RGB profile would make a grey file invalid
        write = _write_png if path.suffix.lower() == ".png" else _write_tiff
        write(file, first, checked, size, dpi, icc, provenance)


def encode_labels(labels: Array) -> bytes:
    """A grey PNG whose values are the labels."""
    import imagecodecs

    unfiltered = imagecodecs.PNG.FILTER.NONE  # twice as quick to read back
    return bytes(imagecodecs.png_encode(np.ascontiguousarray(labels, np.uint8), 1, filter=unfiltered))


def write_labels(labels: Array, path: Path) -> None:
    """Write a mask that `read_labels` gives back unchanged."""
    if path.suffix.lower() != ".png":
        raise Refusal(f"Masks are PNG files, and {path.name} is not; end its name in .png.")
    with replacing(path) as file:
        file.write(encode_labels(labels))


def _checked(strips: Iterable[Array], size: tuple[int, int]) -> Iterator[Array]:
    """The strips, as long as they add up to one picture of this size."""
    rows, kinds = 0, set()
    for strip in strips:
        rows += len(strip)
        kinds.add((strip.ndim, strip.dtype))
        fits = strip.shape[1:] in ((size[0],), (size[0], 3)) and strip.dtype in (np.uint8, np.uint16)
        if not fits or len(kinds) > 1 or rows > size[1]:
            raise ValueError(
                f"A {strip.dtype} strip of shape {strip.shape} does not fit this picture of {size}"
            )
        yield strip
    if rows != size[1]:
        raise ValueError(f"The strips have {rows} rows, not {size[1]}")


def _escaped(letters: re.Match[str]) -> str:
    """TIFF text is ASCII, and JSON's escapes say the same."""
    return "\\u" + letters[0].encode("utf-16-be", "surrogatepass").hex(" ", 2).replace(" ", "\\u")


def _write_tiff(
    file: BinaryIO,
    first: Array,
    rest: Iterable[Array],
    size: tuple[int, int],
    dpi: Dpi,
    icc: bytes | None,
    provenance: str,
) -> None:
    import tifffile

    shape = (size[1], *first.shape[1:])
    row_bytes = int(np.prod(shape[1:])) * first.itemsize
    with tifffile.TiffWriter(file, bigtiff=row_bytes * size[1] > CLASSIC_TIFF) as writer:
        place = writer.write(
            shape=shape,
            dtype=first.dtype,
            photometric="rgb" if first.ndim == 3 else "minisblack",
            rowsperstrip=max(1, 2**20 // row_bytes),
            resolution=dpi,
            resolutionunit="inch" if dpi else "none",
            iccprofile=icc,
            description=re.sub(r"[^\x00-\x7f]+", _escaped, provenance),
            software="InkSplit",
            metadata=None,
            returnoffset=True,
        )
    assert place
    file.seek(place[0])
    waiting = 0
    for strip in itertools.chain([first], rest):
        waiting += file.write(np.ascontiguousarray(strip).data)
        if waiting > 2**23 and hasattr(os, "posix_fadvise"):
            # Sends what is written to the disk now, so that little is left to wait for at the end.
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
            waiting = 0


def _write_png(
    file: BinaryIO,
    first: Array,
    rest: Iterable[Array],
    size: tuple[int, int],
    dpi: Dpi,
    icc: bytes | None,
    provenance: str,
) -> None:
    """Written out here because no library streams 16-bit colour PNG."""
    from inksplit.imaging.formats.png import GREY, RGB, Header, chunk

    colour = RGB if first.ndim == 3 else GREY
    file.write(Header(*size, 8 * first.itemsize, colour).opening())
    if icc:
        file.write(chunk(b"iCCP", b"ICC profile\0\0" + zlib.compress(icc)))
    if dpi:
        file.write(chunk(b"pHYs", struct.pack(">IIB", *(round(value / 0.0254) for value in dpi), 1)))
    if provenance:
        file.write(chunk(b"iTXt", b"Description\0\0\0\0\0" + provenance.encode(errors="backslashreplace")))
    deflater, waiting = zlib.compressobj(1, strategy=zlib.Z_RLE), bytearray()
    step = first.itemsize * (3 if colour == RGB else 1)
    for strip in itertools.chain([first], rest):
        for band in bands_of(strip):
            rows = (
                np.ascontiguousarray(band, band.dtype.newbyteorder(">")).reshape(len(band), -1).view(np.uint8)
            )
            filtered = np.empty((len(rows), 1 + rows.shape[1]), np.uint8)
            filtered[:, 0] = 1  # each byte is stored as its difference from the pixel on its left
            filtered[:, 1 : 1 + step] = rows[:, :step]
            np.subtract(rows[:, step:], rows[:, :-step], out=filtered[:, 1 + step :])
            waiting += deflater.compress(filtered.data)
            while len(waiting) >= 2**20:
                file.write(chunk(b"IDAT", bytes(waiting[: 2**20])))
                del waiting[: 2**20]
    file.write(chunk(b"IDAT", bytes(waiting) + deflater.flush()) + chunk(b"IEND"))
