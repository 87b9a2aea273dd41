"""Decompressing a piece at a time, for files that hold a whole large page in one run of data."""

import zlib
from collections.abc import Iterable, Iterator

import numpy as np

from inksplit.imaging.formats.page import DAMAGED, Unusable

PIECE = 2**20  # bytes


def measured(pieces: Iterable[bytes], row_bytes: int, rows: int, step: int) -> Iterator[bytearray]:
    """The data cut afresh into bands of `step` rows. It is read to its end, where any checksum is."""
    waiting = bytearray()
    for piece in pieces:
        waiting += piece if rows else b""
        while rows and len(waiting) >= (length := min(step, rows) * row_bytes):
            yield waiting[:length]
            del waiting[:length]
            rows -= length // row_bytes
    if rows:
        raise Unusable(DAMAGED)


def inflated(pieces: Iterable[bytes]) -> Iterator[bytes]:
    inflater = zlib.decompressobj()
    for piece in pieces:
        while not inflater.eof and (data := inflater.decompress(piece, 4 * PIECE)):
            yield data
            piece = inflater.unconsumed_tail
    if not inflater.eof:
        raise Unusable(DAMAGED)


def lzw_decoded(pieces: Iterable[bytes]) -> Iterator[bytes]:
    """TIFF's LZW forgets its table at each Clear code, so the stretches between them decode alone.

    After a Clear the codes widen at fixed counts (TIFF 6.0, section 13), so the next one can be found
    without decoding.
    """
    from imagecodecs import lzw_decode

    widths = np.repeat([9, 10, 11, 12], [254, 512, 1024, 3072])
    ends = 9 + widths.cumsum()  # in bits from the start of a Clear, whose last nine bits are always alike
    reach = int(ends[-1]) // 8 + 4
    # For each bit at which a stretch can start: the byte that each code starts in, and how to isolate it.
    starts = np.arange(8)[:, None] + ends - widths
    places, shifts = starts // 8, 24 - starts % 8 - widths
    masks, signals = ((2**widths - 2) << shifts).astype(np.uint32), (256 << shifts).astype(np.uint32)
    data, bit, source = bytearray(), 0, iter(pieces)
    while True:
        while len(data) < reach and (piece := next(source, b"")):
            data += piece
        window = data[:reach].ljust(reach + 1, b"\0")
        triples = np.ndarray(reach - 2, ">u4", window, strides=1) >> 8
        is_signal = triples.take(places[bit]) & masks[bit] == signals[bit]  # Clear is 256 and End 257
        if not is_signal.any():
            yield bytes(lzw_decode(_shifted(data[:reach], bit)))  # some writers leave out the End
            return
        end = bit + int(ends[is_signal.argmax()])
        stretch, last = window[: (end + 7) // 8], 128 >> (end - 1) % 8
        finished = stretch[-1] & last
        stretch[-1] |= last  # turns a Clear into an End
        yield bytes(lzw_decode(_shifted(stretch, bit)))
        if finished:
            return
        used, bit = divmod(end - 9, 8)
        del data[:used]


def _shifted(data: bytearray, bits: int) -> bytes:
    return (int.from_bytes(data) << bits).to_bytes(len(data) + 1)[1:]
