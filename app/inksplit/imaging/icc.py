"""ICC colour profiles: reading them, making standard ones, and converting for display."""

import io
import struct
from functools import lru_cache

import numpy as np

from inksplit.basics import Array
from inksplit.colour import srgb
from inksplit.colour.adaptation import D50, D65_XY, bradford
from inksplit.colour.colorimetry import SRGB_PRIMARIES, primaries_to_xyz

# Chromaticities x, y of white, red, green and blue, from the standard that each is named after.
Primaries = tuple[float, ...]
SRGB = (*D65_XY, *SRGB_PRIMARIES)
ADOBE_RGB = (*D65_XY, 0.64, 0.33, 0.21, 0.71, 0.15, 0.06)
DISPLAY_P3 = (*D65_XY, 0.68, 0.32, 0.265, 0.69, 0.15, 0.06)
REC_2020 = (*D65_XY, 0.708, 0.292, 0.17, 0.797, 0.131, 0.046)

# As the parameters g, a, b, c and d of ICC.1's parametric curve of type 3.
_SRGB_CURVE = (srgb.GAMMA, 1 / (1 + srgb.OFFSET), srgb.OFFSET / (1 + srgb.OFFSET), 1 / srgb.SLOPE, srgb.KNEE)
_ADOBE_GAMMA = 563 / 256  # 2.2, as Adobe's specification rounds it


def to_srgb(rgb: Array, icc: bytes | None) -> Array:
    """Colours (..., 3) on 0-1 as float32 sRGB, relative colorimetric, clipped to sRGB's gamut."""
    rgb = np.asarray(rgb, np.float32)
    return rgb if icc is None or is_srgb(icc) else convert(rgb, icc, "rgb")


def convert(colours: Array, icc: bytes, space: str) -> Array:
    """sRGB on 0-1 from float32 "rgb" (on 0-1), "cmyk" (on 0-100) or "lab"."""
    import imagecodecs

    if not colours.size:
        return np.empty((*colours.shape[:-1], 3), np.float32)
    rgb = imagecodecs.cms_transform(
        np.ascontiguousarray(colours).reshape(1, -1, colours.shape[-1]),
        icc,
        srgb_profile(),
        colorspace=space,
        outcolorspace="rgb",
        outdtype=np.float32,
        intent=imagecodecs.CMS.INTENT.RELATIVE_COLORIMETRIC,
    )
    return rgb.clip(0, 1, out=rgb).reshape(*colours.shape[:-1], 3)


@lru_cache(16)
def is_srgb(icc: bytes | None) -> bool:
    """Judged by what the profile does, since sRGB goes by many names and in many roundings."""
    if icc is None:
        return True
    levels = np.linspace(0.2, 1, 5, dtype=np.float32)
    greys = np.linspace(0, 1, 33, dtype=np.float32).repeat(3).reshape(-1, 3)
    probe = np.concatenate([np.stack(np.meshgrid(levels, levels, levels), -1).reshape(-1, 3), greys])
    return bool(abs(convert(probe, icc, "rgb") - probe).max() < 0.5 / 255)


@lru_cache(16)
def describes(icc: bytes, space: str) -> bool:
    """Whether this is a working profile of "rgb" or "cmyk" colours."""
    if icc[16:20].strip().lower() != space.encode():
        return False
    try:
        return bool(np.isfinite(convert(np.full(len(space), 0.5, np.float32), icc, space)).all())
    except RuntimeError:
        return False


def name_of(icc: bytes) -> str:
    """The profile's own description, as one line."""
    from PIL import ImageCms

    try:
        text = ImageCms.ImageCmsProfile(io.BytesIO(icc)).profile.profile_description or ""
    except (OSError, ValueError):
        text = ""
    return " ".join(text.split()) or "Unnamed profile"


def srgb_profile() -> bytes:
    return matrix_profile("sRGB", SRGB)


def adobe_rgb_profile() -> bytes:
    return matrix_profile("Compatible with Adobe RGB (1998)", ADOBE_RGB, _ADOBE_GAMMA)


@lru_cache(16)
def matrix_profile(name: str, primaries: Primaries, gamma: float | None = None) -> bytes:
    """A version 4 display profile, with sRGB's tone curve unless a gamma is given.

    Written out here because LittleCMS stamps its profiles with the time, the platform and its version.
    """
    x, y = primaries[:2]
    white = np.array([x, y, 1 - x - y]) / y
    adapt = bradford(white)
    red, green, blue = (adapt @ primaries_to_xyz(primaries[2:], white)).T
    curve = _numbers(struct.pack(">4s4xH2x", b"para", 0 if gamma else 3), (gamma,) if gamma else _SRGB_CURVE)
    points = {b"wtpt": D50, b"rXYZ": red, b"gXYZ": green, b"bXYZ": blue}
    return _assemble(
        {
            b"desc": _words(name),
            b"cprt": _words("No copyright"),
            b"chad": _numbers(b"sf32\0\0\0\0", adapt),
            **{tag: _numbers(b"XYZ \0\0\0\0", point) for tag, point in points.items()},
            **dict.fromkeys((b"rTRC", b"gTRC", b"bTRC"), curve),
        }
    )


def _numbers(prefix: bytes, values: Array | tuple[float, ...]) -> bytes:
    """As ICC.1's s15Fixed16Number."""
    return prefix + np.rint(np.ravel(values) * 65536).astype(">i4").tobytes()


def _words(text: str) -> bytes:
    """As ICC.1's multiLocalizedUnicodeType, with one record."""
    coded = text.encode("utf-16-be")
    return struct.pack(">4s4xII4sII", b"mluc", 1, 12, b"enUS", len(coded), 28) + coded


def _assemble(tags: dict[bytes, bytes]) -> bytes:
    """A header of 128 bytes, the table of tags, and their data (ICC.1, clause 7)."""
    table, body, start = struct.pack(">I", len(tags)), b"", 132 + 12 * len(tags)
    for signature, data in tags.items():
        table += struct.pack(">4sII", signature, start + len(body), len(data))
        body += data + bytes(-len(data) % 4)
    header = struct.pack(
        ">I4xI12s6H4s28x", start + len(body), 0x04300000, b"mntrRGB XYZ ", 2000, 1, 1, 0, 0, 0, b"acsp"
    )
    return _numbers(header, D50).ljust(128, b"\0") + table + body
