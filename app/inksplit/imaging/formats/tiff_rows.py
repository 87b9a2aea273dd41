"""A TIFF page's stored samples in bands of rows, so that a large page is not held twice."""

import itertools
import math
from collections.abc import Iterator

import numpy as np
from tifffile import COMPRESSION, TIFF, TiffPage

from inksplit.basics import Array, Progress
from inksplit.imaging.formats.page import DAMAGED, Unusable, with_progress
from inksplit.imaging.formats.samples import band_height

JPEGS = (COMPRESSION.JPEG, COMPRESSION.JPEG_LOSSY, COMPRESSION.ALT_JPEG)
# Compressions that give back the bytes of the rows and know nothing of pictures, so cannot miss a row.
OF_BYTES = (
    *(COMPRESSION.NONE, COMPRESSION.LZW, COMPRESSION.PACKBITS, COMPRESSION.LZMA),
    *(COMPRESSION.ADOBE_DEFLATE, COMPRESSION.DEFLATE, COMPRESSION.PIXTIFF),
    *(COMPRESSION.ZSTD, COMPRESSION.ZSTD_DEPRECATED),
)
LARGE = 2**24  # bytes in a strip that takes too long to decode without reporting progress


def whole(page: TiffPage, progress: Progress) -> Array | None:
    """The picture without a copy, where the file holds it in one run; otherwise None."""
    if page.planarconfig != 1 or page.bitspersample not in (8, 16) or page.is_tiled:
        return None
    if _is_plain(page):
        pixels, rows = np.empty(page.shaped[2:], page.dtype), 4 * band_height(page.imagewidth)
        for top in range(0, len(pixels), rows):
            progress(top / len(pixels))
            _read_plain(page, top, pixels[top : top + rows])
        return pixels
    if len(page.dataoffsets) == 1:
        return np.ascontiguousarray(_segment(page, 0, page.imagelength, progress))
    return None


def bands(page: TiffPage, progress: Progress, channel: int | None = None) -> Iterator[Array]:
    """Consecutive bands (rows, width, samples) from the top of the stored page, or of one channel of it."""
    separate = range(page.shaped[0])
    planes = [
        _plain_bands(page, plane) if _is_plain(page) else _decoded_bands(page, plane, progress)
        for plane in (separate if channel is None or len(separate) == 1 else [channel])
    ]
    for parts in zip(*planes):
        band = parts[0] if len(parts) == 1 else np.dstack(parts)
        yield band if channel is None or band.shape[2] == 1 else band[..., channel, None]


def _stored_type(page: TiffPage) -> np.dtype:
    return np.dtype(f"{page.parent.byteorder}u{page.bitspersample // 8}")


def _is_plain(page: TiffPage) -> bool:
    """Whether the samples lie uncompressed and in order, so that any rows can be read alone."""
    return page.is_final and not page.is_tiled and sum(page.databytecounts) >= page.nbytes


def _read_plain(page: TiffPage, first_row: int, band: Array) -> Array:
    """Fill `band` from this row on. The rows of a later plane follow those of the one before."""
    page.parent.filehandle.seek(page.dataoffsets[0] + first_row * band[0].nbytes)
    if page.parent.filehandle.readinto(band) != band.nbytes:  # type: ignore[arg-type]
        raise Unusable(DAMAGED)
    return band if _stored_type(page).isnative else band.byteswap(inplace=True)


def _plain_bands(page: TiffPage, plane: int) -> Iterator[Array]:
    height, width, samples = page.shaped[2:]
    for top in range(0, height, band_height(width)):
        band = np.empty((min(band_height(width), height - top), width, samples), page.dtype)
        yield _read_plain(page, plane * height + top, band)


def _decoded_bands(page: TiffPage, plane: int, progress: Progress) -> Iterator[Array]:
    """Strips or rows of tiles, with thin ones joined because turning them one by one is slow."""
    height, width, samples = page.shaped[2:]
    rows, columns = page.tilelength or page.rowsperstrip, page.tilewidth or width
    index = plane * math.ceil(height / rows) * math.ceil(width / columns)
    step = rows * math.ceil(band_height(width) / rows)
    for start in range(0, height, step):
        band = np.empty((min(step, height - start), width, samples), page.dtype)
        for top, left in itertools.product(range(0, len(band), rows), range(0, width, columns)):
            place = band[top : top + rows, left : left + columns]
            segment = _segment(page, index, len(place), lambda _: progress(0))
            place[:] = segment[: len(place), : place.shape[1]].reshape(place.shape)
            index += 1
        yield band


def _segment(page: TiffPage, index: int, rows: int, progress: Progress) -> Array:
    """One strip or tile, which must hold so many rows, as (rows, columns, samples)."""

    def decode() -> Array:
        page.parent.filehandle.seek(page.dataoffsets[index])
        data = page.parent.filehandle.read(page.databytecounts[index])
        if page.compression in JPEGS and b"\xff\xd9" not in data.rstrip(b"\0")[-64:]:
            raise Unusable(DAMAGED)  # the decoder would paint the rest grey
        if page.compression in OF_BYTES:
            stored = _row_bytes(page, data, rows)  # tifffile would fill in missing rows with black
            if page.bitspersample in (8, 16) and page.predictor in (1, 2):
                return _samples(page, stored)
        samples = page.decode(data, index, jpegtables=page.jpegtables)[0]
        if samples is None:
            raise Unusable(DAMAGED)
        return samples[0]

    return with_progress(decode, progress) if page.nbytes > LARGE * len(page.dataoffsets) else decode()


def _row_bytes(page: TiffPage, data: bytes, rows: int) -> Array:
    """The decompressed bytes of so many rows of a strip or tile, as (rows, bytes)."""
    import imagecodecs

    length = math.ceil((page.tilewidth or page.imagewidth) * page.shaped[4] * page.bitspersample / 8)
    if page.fillorder == 2:
        data = bytes(imagecodecs.bitorder_decode(data))
    if page.compression != COMPRESSION.NONE:
        room = length * (page.tilelength or page.rowsperstrip)
        data = TIFF.DECOMPRESSORS[page.compression](data, out=np.empty(room, np.uint8).data)
    if len(data) < rows * length:
        raise Unusable(DAMAGED)
    return np.require(np.frombuffer(data, np.uint8, rows * length), requirements="W").reshape(rows, length)


def _samples(page: TiffPage, row_bytes: Array) -> Array:
    """Whole-byte samples, made in place."""
    samples = row_bytes.view(f"u{page.bitspersample // 8}").reshape(len(row_bytes), -1, page.shaped[4])
    if not _stored_type(page).isnative:
        samples.byteswap(inplace=True)
    if page.predictor == 2:  # each sample is stored as its difference from the one on its left
        TIFF.UNPREDICTORS[2](samples, axis=1, out=samples)
    return samples
