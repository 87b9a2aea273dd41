"""What a TIFF page's samples mean: from the stored ones to upright RGB or grey, and its colour space."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from tifffile import COMPRESSION, EXTRASAMPLE, PHOTOMETRIC, TiffPage

from inksplit.basics import Array, Pixels, Progress
from inksplit.imaging import icc as profiles
from inksplit.imaging.formats import tiff_rows
from inksplit.imaging.formats.page import FURTHER_CHANNEL, PALETTE, Unusable, lossy, with_progress
from inksplit.imaging.formats.samples import (
    assemble,
    bands_of,
    cmyk_profile,
    from_cmyk,
    on_white,
    upright,
    widen,
)
from inksplit.imaging.formats.spaces import chromaticity_profile, tabled_profile

GREYS = (PHOTOMETRIC.MINISBLACK, PHOTOMETRIC.MINISWHITE)
JPEGS = (COMPRESSION.OJPEG, *tiff_rows.JPEGS)
FAXES = (COMPRESSION.CCITTRLE, COMPRESSION.CCITTFAX3, COMPRESSION.CCITTFAX4)
LOSSLESS = (*tiff_rows.OF_BYTES, *FAXES, COMPRESSION.PNG)
# Compressions with a lossless mode and a lossy one, which the tags do not tell apart.
EITHER_WAY = {
    **dict.fromkeys((33003, 33004, 33005, 34712), "JPEG 2000"),
    **dict.fromkeys((50002, 52546), "JPEG XL"),
    **dict.fromkeys((22610, 34934), "JPEG XR"),
    **dict.fromkeys((34927, 50001), "WebP"),
}
REMEDY = "save it as an RGB TIFF of 8 or 16 bits."


def compression_warnings(page: TiffPage) -> tuple[str, ...]:
    """Every compression gets a warning unless it is known to lose nothing."""
    colour_reduced = page.photometric == PHOTOMETRIC.YCBCR and page.subsampling != (1, 1)
    if page.compression in JPEGS:
        return lossy("JPEG", colour_reduced)
    if page.compression in LOSSLESS:
        return lossy("", colour_reduced)[1:]
    name = EITHER_WAY.get(page.compression, COMPRESSION(page.compression).name)
    return (f"The {name} compression in this file may have altered colours.",)


def profile(page: TiffPage) -> bytes | None:
    """The colour space of `pixels`: an embedded profile, or else the tags of TIFF 6.0, section 20."""
    if page.photometric in (PHOTOMETRIC.SEPARATED, PHOTOMETRIC.CIELAB):
        return None  # these become sRGB
    if page.iccprofile:
        return page.iccprofile
    white = fractions(page, "WhitePoint").tolist() or profiles.SRGB[:2]
    corners = (*white, *fractions(page, "PrimaryChromaticities").tolist())
    curves, levels = np.ravel(page.tags.valueof("TransferFunction", ())), 2**page.bitspersample
    if len(curves) in (levels, 3 * levels):
        light = np.broadcast_to(curves.reshape(-1, levels) / 65535, (3, levels))
        return tabled_profile("TIFF chromaticities and curves", corners, light)
    over, under = exif_tags(page).get("Gamma", (0, 0))
    return chromaticity_profile("TIFF chromaticities", corners, over / under if under else None)


def exif_tags(page: TiffPage) -> dict[str, Any]:
    """The page's Exif tags by name. There are none if an editor moved them and left their old place."""
    tags = page.tags.valueof("ExifTag")
    return tags if isinstance(tags, dict) else {}


def fractions(page: TiffPage, tag: str) -> Array:
    """The values of a tag of the type RATIONAL, with 0 where the denominator is; none if it is missing."""
    over, under = np.reshape(page.tags.valueof(tag, ()), (-1, 2)).T
    return over / np.where(under, under, np.inf)


def grey_channels(page: TiffPage) -> int:
    """How many grey pictures a directory holds, as in a multispectral stack; 1 if it is in colour.

    A second channel can be alpha. Among more, writers mark some as alpha only for want of another name.
    """
    has_alpha = page.samplesperpixel == 2 and any(page.extrasamples)
    return page.samplesperpixel if page.photometric in GREYS and not has_alpha else 1


def pixels(
    path: Path, page: TiffPage, channel: int, orientation: int, warnings: list[str], progress: Progress
) -> Pixels:
    """The upright picture, or one of its `grey_channels`. Adds to `warnings` what was altered."""
    chunky_jpeg = page.compression in tiff_rows.JPEGS and page.planarconfig == 1
    if page.photometric in GREYS and page.compression != COMPRESSION.OJPEG:
        stored = tiff_rows.bands(page, progress, channel if grey_channels(page) > 1 else None)
        greys = (_grey(page, band, warnings) for rows in stored for band in bands_of(rows))
        return assemble(greys, page.imagelength, orientation, progress)
    if not chunky_jpeg and (page.compression in JPEGS or page.photometric == PHOTOMETRIC.YCBCR):
        return _through_libtiff(path, page, orientation, progress)
    to_rgb = _rgb_converter(page, warnings)
    if page.photometric == PHOTOMETRIC.RGB and page.samplesperpixel == 3 and orientation == 1:
        ready = tiff_rows.whole(page, progress)
        if ready is not None:
            return ready
    bands = (to_rgb(band) for rows in tiff_rows.bands(page, progress) for band in bands_of(rows))
    return assemble(bands, page.imagelength, orientation, progress)


def _grey(page: TiffPage, band: Array, warnings: list[str]) -> Array:
    """One channel with black at 0, from a band of grey samples and perhaps their alpha."""
    band = widen(band.view(np.uint8) if band.dtype == bool else band, page.bitspersample)
    if page.photometric == PHOTOMETRIC.MINISWHITE:
        band = np.dstack([~band[..., :1], band[..., 1:]])
    return on_white(band, warnings, EXTRASAMPLE.ASSOCALPHA in page.extrasamples)


def _through_libtiff(path: Path, page: TiffPage, orientation: int, progress: Progress) -> Array:
    """Old-style or planar JPEG and bare YCbCr, from older copiers, which tifffile does not turn into RGB."""
    import imagecodecs

    stored = with_progress(
        lambda: imagecodecs.tiff_decode(path.read_bytes(), page.index, asrgb=True), progress
    )
    # libtiff has mirrored the picture as if no orientation transposed it.
    return upright(stored, {5: 5, 6: 7, 7: 5, 8: 7}.get(orientation, 1), [], progress)


def _rgb_converter(page: TiffPage, warnings: list[str]) -> Callable[[Array], Array]:
    """The function that turns a band of this page's samples into RGB."""
    kind, bits, channels = page.photometric, page.bitspersample, page.samplesperpixel
    if kind == PHOTOMETRIC.PALETTE and page.colormap is not None:
        warnings.append(PALETTE)
        palette = _palette(page.colormap.T)
        return lambda band: palette.take(band[..., 0].astype(np.intp), axis=0)
    if kind == PHOTOMETRIC.SEPARATED and channels >= 4 and page.tags.valueof(332, 1) == 1:
        inks = cmyk_profile(page.iccprofile, warnings)
        colours, convert = 4, lambda band: from_cmyk(band, inks)
    elif kind == PHOTOMETRIC.CIELAB and channels >= 3 and page.compression not in JPEGS:
        warnings.append("The file holds CIELAB colours, not a scanner's own; they became sRGB.")
        colours, convert = 3, _from_lab
    elif kind in (PHOTOMETRIC.RGB, PHOTOMETRIC.YCBCR) and channels >= 3:
        colours, convert = 3, lambda band: band
    else:
        raise Unusable(f"has channels in a format that does not say which colours they are; {REMEDY}")
    alphas = [n for n, extra in enumerate(page.extrasamples[: channels - colours]) if extra]
    if channels - colours > len(alphas[:1]):
        warnings.append(FURTHER_CHANNEL)

    def to_rgb(band: Array) -> Array:
        band = widen(band, bits)
        rgb = convert(band[..., :colours])
        if not alphas:
            return rgb
        premultiplied = page.extrasamples[alphas[0]] == EXTRASAMPLE.ASSOCALPHA and colours == 3
        rgba = (
            band
            if channels == 4 and kind == PHOTOMETRIC.RGB
            else np.dstack([rgb, band[..., colours + alphas[0]]])
        )
        return on_white(rgba, warnings, premultiplied)

    return to_rgb


def _palette(colours: Array) -> Array:
    """Palettes have 16 bits, but most hold 8-bit colours: repeated, shifted up or left as they were."""
    high, low = np.divmod(colours, 256)
    if not high.any():
        return low.astype(np.uint8)
    return high.astype(np.uint8) if not low.any() or (low == high).all() else colours


def _from_lab(band: Array) -> Array:
    import imagecodecs

    white = np.iinfo(band.dtype).max
    opponents = band[..., 1:].astype(f"i{band.itemsize}") / (256 ** (band.itemsize - 1))
    lab = cv2.merge([band[..., 0] * (100 / white), opponents]).astype(np.float32)
    return np.rint(profiles.convert(lab, imagecodecs.cms_profile("lab4"), "lab") * white).astype(band.dtype)
