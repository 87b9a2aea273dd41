"""A TIFF page's stored samples in bands of rows, so that a large page is never held twice."""

import itertools
import math
from collections.abc import Callable, Iterable, Iterator
from functools import partial

import numpy as np
from tifffile import COMPRESSION, TiffPage

from inksplit.basics import Array, Progress
from inksplit.imaging.formats import streams
from inksplit.imaging.formats.page import DAMAGED, Unusable, patiently
from inksplit.imaging.formats.samples import band_height

STREAMED: dict[int, Callable[[Iterable[bytes]], Iterator[bytes]]] = {
    COMPRESSION.NONE: iter,
    COMPRESSION.LZW: streams.lzw_decoded,
    COMPRESSION.ADOBE_DEFLATE: streams.inflated,
    COMPRESSION.DEFLATE: streams.inflated,
}
LARGE = 2**24  # bytes in a strip that is too long to decode in one go


def whole(page: TiffPage, progress: Progress) -> Array | None:
    """The picture without a copy, where the file holds it in one run; otherwise None."""
    if page.planarconfig != 1 or page.bitspersample not in (8, 16) or page.is_tiled:
        return None
    if page.is_final and sum(page.databytecounts) >= page.nbytes:
        pixels = np.empty(page.shape, page.dtype)
        rows = 4 * band_height(page.imagewidth)
        page.parent.filehandle.seek(page.dataoffsets[0])
        for top in range(0, len(pixels), rows):
            progress(top / len(pixels))
            band = pixels[top : top + rows]
            if page.parent.filehandle.readinto(band) != band.nbytes:  # type: ignore[arg-type]
                raise Unusable(DAMAGED)
            if not _stored_type(page).isnative:
                band.byteswap(inplace=True)
        return pixels
    if len(page.dataoffsets) == 1 and not _can_stream(page):
        return np.ascontiguousarray(_segment(page, 0, progress))
    return None


def bands(page: TiffPage, progress: Progress) -> Iterator[Array]:
    """Consecutive bands (rows, width, samples) from the top of the stored page."""
    planes = [
        _streamed(page, plane) if _can_stream(page) else _decoded(page, plane, progress)
        for plane in range(page.shaped[0])
    ]
    for parts in zip(*planes):
        yield parts[0] if len(parts) == 1 else np.dstack(parts)


def _stored_type(page: TiffPage) -> np.dtype:
    return np.dtype(f"{page.parent.byteorder}u{page.bitspersample // 8}")


def _is_large(page: TiffPage) -> bool:
    return page.nbytes > LARGE * len(page.dataoffsets)


def _can_stream(page: TiffPage) -> bool:
    simple = (
        not page.is_tiled and page.bitspersample in (8, 16) and page.fillorder == 1 and page.predictor < 3
    )
    early_lzw = (
        page.compression == COMPRESSION.LZW and _bytes(page, 0, 1) != b"\x80"
    )  # its bits run backwards
    return simple and page.compression in STREAMED and _is_large(page) and not early_lzw


def _bytes(page: TiffPage, index: int, length: int | None = None, start: int = 0) -> bytes:
    left = page.databytecounts[index] - start
    page.parent.filehandle.seek(page.dataoffsets[index] + start)
    return page.parent.filehandle.read(left if length is None else min(length, left))


def _segment(page: TiffPage, index: int, progress: Progress) -> Array:
    """One strip or tile, as (rows, columns, samples)."""

    def decode() -> Array:
        data = _bytes(page, index)
        if page.compression == COMPRESSION.JPEG and b"\xff\xd9" not in data.rstrip(b"\0")[-64:]:
            raise Unusable(DAMAGED)  # the decoder would paint the rest grey
        samples = page.decode(data, index, jpegtables=page.jpegtables)[0]
        if samples is None:
            raise Unusable(DAMAGED)
        return samples[0]

    return patiently(decode, progress) if _is_large(page) else decode()


def _decoded(page: TiffPage, plane: int, progress: Progress) -> Iterator[Array]:
    """Strips or rows of tiles, with thin ones joined because turning them one by one is slow."""
    height, width, samples = page.shaped[2:]
    rows, columns = page.tilelength or page.rowsperstrip, page.tilewidth or width
    index = plane * math.ceil(height / rows) * math.ceil(width / columns)
    step = rows * math.ceil(band_height(width) / rows)
    for start in range(0, height, step):
        band = np.empty((min(step, height - start), width, samples), page.dtype)
        for top, left in itertools.product(range(0, len(band), rows), range(0, width, columns)):
            place = band[top : top + rows, left : left + columns]
            segment = _segment(page, index, lambda _: progress(0))[: len(place), : place.shape[1]]
            place[:] = segment.reshape(place.shape)
            index += 1
        yield band


def _streamed(page: TiffPage, plane: int) -> Iterator[Array]:
    """Very long strips, a band at a time."""
    height, width, samples = page.shaped[2:]
    stored, down = _stored_type(page), math.ceil(height / page.rowsperstrip)
    for strip in range(down):
        index, rows = plane * down + strip, min(page.rowsperstrip, height - strip * page.rowsperstrip)
        packed = map(
            partial(_bytes, page, index, streams.PIECE), range(0, page.databytecounts[index], streams.PIECE)
        )
        pieces = STREAMED[page.compression](packed)
        for data in streams.measured(pieces, width * samples * stored.itemsize, rows, band_height(width)):
            band = np.frombuffer(data, stored).reshape(-1, width, samples).astype(page.dtype, copy=False)
            yield band.cumsum(1, band.dtype) if page.predictor == 2 else band
