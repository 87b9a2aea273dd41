"""From samples as a file stores them to upright RGB or grey, a band of rows at a time to spare memory."""

from collections.abc import Iterable, Iterator

import cv2
import numpy as np

from inksplit.basics import Array, Progress
from inksplit.imaging import icc as profiles
from inksplit.imaging.formats.page import DAMAGED, TRANSPARENT, Unusable

BAND = 2**19  # pixels

# For each Exif orientation: whether to transpose, then whether to reverse the rows and the columns.
TURNS = {
    1: (False, False, False),
    2: (False, False, True),
    3: (False, True, True),
    4: (False, True, False),
    5: (True, False, False),
    6: (True, False, True),
    7: (True, True, True),
    8: (True, True, False),
}


def band_height(width: int) -> int:
    """How many rows of this width to work on at once."""
    return max(1, BAND // width)


def bands_of(picture: Array) -> Iterator[Array]:
    """Views of consecutive rows, from the top."""
    rows = band_height(picture.shape[1])
    return (picture[top : top + rows] for top in range(0, len(picture), rows))


def assemble(bands: Iterable[Array], height: int, orientation: int, progress: Progress) -> Array:
    """The upright picture, from consecutive bands of the stored one."""
    transpose, reverse_rows, reverse_columns = TURNS[orientation]
    backwards = reverse_columns if transpose else reverse_rows
    pixels, done = None, 0
    for band in bands:
        rows, width, channels = band.shape
        if pixels is None:
            pixels = np.empty(
                (width, height, channels) if transpose else (height, width, channels), band.dtype
            )
        if transpose:
            band = cv2.transpose(band)
        if reverse_rows or reverse_columns:
            band = cv2.flip(band, -1 if reverse_rows and reverse_columns else int(reverse_columns))
        start = height - done - rows if backwards else done
        place = slice(start, start + rows)
        pixels[(slice(None), place) if transpose else place] = np.atleast_3d(band)
        done += rows
        progress(done / height)
    if pixels is None or done != height:
        raise Unusable(DAMAGED)
    return pixels


def upright(stored: Array, orientation: int, warnings: list[str], progress: Progress, bits: int = 0) -> Array:
    """Upright RGB or grey from a whole picture, with or without alpha, which is used up.

    `bits` is for 10 in 16 and the like.
    """
    stored = np.atleast_3d(stored)
    colours = 3 if stored.shape[2] >= 3 else 1
    if stored.shape[2] == colours and bits in (0, 8 * stored.itemsize) and orientation == 1:
        return np.ascontiguousarray(stored)
    bands = (on_white(widen(band, bits), warnings) for band in bands_of(stored))
    if orientation != 1 or not (stored.flags.c_contiguous and stored.flags.writeable):
        return assemble(bands, len(stored), orientation, progress)
    # Finished rows are no longer than the stored ones, so they can overwrite those already read.
    height, width = stored.shape[:2]
    pixels, done = stored.reshape(-1)[: height * width * colours].reshape(height, width, colours), 0
    for band in bands:
        pixels[done : done + len(band)] = band
        done += len(band)
        progress(done / height)
    return pixels


def widen(band: Array, bits: int) -> Array:
    """Samples of fewer bits than their type has, stretched so that white stays white."""
    if bits in (0, 8 * band.itemsize):
        return band
    top, white = 2**bits - 1, np.iinfo(band.dtype).max
    return ((band.astype(np.uint32) * white + top // 2) // top).astype(band.dtype)


def on_white(band: Array, warnings: list[str], premultiplied: bool = False) -> Array:
    """RGB or grey without its alpha channel, if it has one, blended on the encoded values as viewers do."""
    if band.shape[2] in (1, 3):
        return band
    white = np.iinfo(band.dtype).max
    if band[..., -1].min() == white:
        return cv2.cvtColor(band, cv2.COLOR_RGBA2RGB) if band.shape[2] == 4 else band[..., :1]
    if TRANSPARENT not in warnings:
        warnings.append(TRANSPARENT)
    rgb, alpha = band[..., :-1].astype(np.uint32), band[..., -1:].astype(np.uint32)
    if not premultiplied:
        rgb = (rgb * alpha + white // 2) // white
    return np.minimum(rgb + (white - alpha), white).astype(band.dtype)


def cmyk_profile(icc: bytes | None, warnings: list[str]) -> bytes | None:
    """The profile to convert printing colours with, if the file has a working one."""
    usable = icc if icc and profiles.describes(icc, "cmyk") else None
    means = "through their profile" if usable else "by the plain formula, for want of a profile"
    warnings.append(f"The file holds printing colours (CMYK), not a scanner's; they became sRGB {means}.")
    return usable


def from_cmyk(band: Array, icc: bytes | None) -> Array:
    """sRGB of the same depth, through the profile or else as R = (1 - C)(1 - K) and so on."""
    inks = band.astype(np.float32) / np.iinfo(band.dtype).max
    rgb = profiles.convert(inks * 100, icc, "cmyk") if icc else (1 - inks[..., :3]) * (1 - inks[..., 3:])
    return np.rint(rgb * np.iinfo(band.dtype).max).astype(band.dtype)
