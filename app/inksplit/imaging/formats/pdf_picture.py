"""One picture inside a PDF, at its own size, depth and values."""

import ctypes
import itertools
import zlib
from dataclasses import replace

import cv2
import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as c

from inksplit.basics import Array, Progress
from inksplit.imaging import icc as profiles
from inksplit.imaging.formats import jpeg, jpeg2000
from inksplit.imaging.formats.page import DAMAGED, PALETTE, Page, Unusable, lossy
from inksplit.imaging.formats.samples import assemble, bands_of, upright

CONVERTED = "The picture's colours are not stored as plain RGB, so they were converted to 8-bit sRGB."


def inspect(image: pdfium.PdfImage) -> tuple[str, ...]:
    """Warnings about the picture's compression. Refuses cut data, which the library would draw in part."""
    packing = image.get_filters(skip_simple=True)
    if packing == ["DCTDecode"]:
        data = bytes(image.get_data(decode_simple=True))
        list(jpeg.segments(data))
        return jpeg.frame_of(data).warnings
    if image.get_filters() == ["FlateDecode"]:
        check_deflated(memoryview(image.get_data()).cast("B"))
    return lossy("JPEG 2000", False) if packing == ["JPXDecode"] else ()


def check_deflated(data: bytes | memoryview) -> None:
    """Refuse a FlateDecode stream that stops before its end."""
    inflater = zlib.decompressobj(-15)
    # Past the header and not as far as the checksum, which some writers omit or get wrong.
    for start in range(2, len(data), 2**16):
        inflater.decompress(data[start : start + 2**16])
    if not inflater.eof:
        raise Unusable(DAMAGED)


def read(image: pdfium.PdfImage, page: pdfium.PdfPage, orientation: int, progress: Progress) -> Page:
    """The upright picture: its stored samples if they are plain RGB or grey, or else the library's rendering.

    The library hides how samples map to colours, so they are trusted only if they match its rendering.
    """
    step = 1 + max(image.get_px_size()) // 200
    shown = _as_rgb(image.get_bitmap().to_numpy()[::step, ::step].copy())
    progress(0)
    own = _own_values(image, page, progress)
    if own and _agree(own.pixels[::step, ::step], own.icc, shown):
        return replace(own, pixels=upright(own.pixels, orientation, [], progress), format="PDF")
    del own
    stored = image.get_bitmap().to_numpy()
    bands = map(_as_rgb, bands_of(stored))
    pixels = assemble(bands, len(stored), orientation, progress)
    indexed = image.get_metadata().colorspace == c.FPDF_COLORSPACE_INDEXED
    altered = [PALETTE if indexed else CONVERTED] if pixels.shape[2] == 3 else []
    return Page(pixels, "PDF", warnings=(*inspect(image), *altered))


def _as_rgb(bitmap: Array) -> Array:
    """The library's grey or BGR, as one band or three."""
    bitmap = np.atleast_3d(bitmap)
    return bitmap if bitmap.shape[2] == 1 else cv2.cvtColor(bitmap, cv2.COLOR_BGR2RGB)


def _own_values(image: pdfium.PdfImage, page: pdfium.PdfPage, progress: Progress) -> Page | None:
    (width, height), packing = image.get_px_size(), image.get_filters(skip_simple=True)
    icc, data = _profile(image, page), image.get_data(decode_simple=True)
    if packing == ["JPXDecode"]:
        found = jpeg2000.from_bytes(memoryview(data).cast("B"), progress)
        return replace(found, icc=icc or found.icc)
    if packing == ["DCTDecode"]:
        stored = np.atleast_3d(jpeg.decode(bytes(data)))
        return Page(stored, "PDF", 8, None, icc, inspect(image)) if stored.shape[2] < 4 else None
    if packing or image.get_metadata().colorspace == c.FPDF_COLORSPACE_INDEXED:
        return None
    # Neither is the depth told, but the length shows it. Some writers add a byte or two.
    for channels, bits in itertools.product((3, 1), (16, 8)):
        count = width * height * channels
        if 0 <= len(data) - count * bits // 8 < channels * width:
            stored = np.frombuffer(data, f"u{bits // 8}", count).reshape(height, width, channels)
            if bits == 16 and np.little_endian:
                stored.byteswap(inplace=True)
            return Page(stored, "PDF", bits, None, icc)
    return None


def _profile(image: pdfium.PdfImage, page: pdfium.PdfPage) -> bytes | None:
    length = ctypes.c_size_t()
    if not c.FPDFImageObj_GetIccProfileDataDecoded(image, page, None, 0, length):
        return None
    buffer = (ctypes.c_uint8 * length.value)()
    c.FPDFImageObj_GetIccProfileDataDecoded(image, page, buffer, length.value, length)
    return bytes(buffer)


def _is_rgb(own: Array, icc: bytes | None) -> bool:
    return bool(icc and own.shape[2] == 3 and profiles.describes(icc, "rgb"))


def _agree(own: Array, icc: bytes | None, shown: Array) -> bool:
    if own.shape[:2] != shown.shape[:2]:
        return False
    rgb = own / np.float32(np.iinfo(own.dtype).max)
    readings = [rgb, profiles.to_srgb(rgb, icc)] if _is_rgb(own, icc) else [rgb]
    # The library rounds to steps of 5 before it applies a profile.
    return any(abs(255 * reading - shown).mean() < (6 if icc else 1.5) for reading in readings)
