"""ICC colour profiles: reading them, making standard ones, and converting for display."""

import struct
from functools import lru_cache

import numpy as np

from inksplit.basics import Array

# Chromaticities x, y of white, red, green and blue.
Primaries = tuple[float, ...]
SRGB = (0.3127, 0.329, 0.64, 0.33, 0.3, 0.6, 0.15, 0.06)
ADOBE_RGB = (0.3127, 0.329, 0.64, 0.33, 0.21, 0.71, 0.15, 0.06)
DISPLAY_P3 = (0.3127, 0.329, 0.68, 0.32, 0.265, 0.69, 0.15, 0.06)
REC_2020 = (0.3127, 0.329, 0.708, 0.292, 0.17, 0.797, 0.131, 0.046)

_BRADFORD = np.array([[0.8951, 0.2664, -0.1614], [-0.7502, 1.7135, 0.0367], [0.0389, -0.0685, 1.0296]])
_D50 = np.array([0.9642, 1.0, 0.8249])
_SRGB_CURVE = (2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045)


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
    """The profile's own description (ICC.1:2022, 9.2.43), as one line."""
    text = ""
    for start in range(132, min(132 + 12 * int.from_bytes(icc[128:132]), len(icc) - 12), 12):
        signature, offset, length = struct.unpack_from(">4sII", icc, start)
        if signature == b"desc":
            tag = icc[offset : offset + length]
            if tag.startswith(b"mluc"):
                text = tag[int.from_bytes(tag[24:28]) :][: int.from_bytes(tag[20:24])].decode(
                    "utf-16-be", "replace"
                )
            else:
                text = tag[12:].partition(b"\0")[0].decode("latin-1")
    return " ".join(text.replace("\0", " ").split()) or "Unnamed profile"


def srgb_profile() -> bytes:
    return matrix_profile("sRGB", SRGB)


def adobe_rgb_profile() -> bytes:
    return matrix_profile("Compatible with Adobe RGB (1998)", ADOBE_RGB, 563 / 256)


@lru_cache(16)
def matrix_profile(name: str, primaries: Primaries, gamma: float | None = None) -> bytes:
    """A version 4 display profile, with sRGB's tone curve unless a gamma is given.

    Written out here because LittleCMS stamps its profiles with the time, the platform and its version.
    """

    def numbers(kind: bytes, values: Array | tuple[float, ...]) -> bytes:
        return kind + np.rint(np.ravel(values) * 65536).astype(">i4").tobytes()

    def words(text: str) -> bytes:
        coded = text.encode("utf-16-be")
        return struct.pack(">4s4xII4sII", b"mluc", 1, 12, b"enUS", len(coded), 28) + coded

    x, y = np.reshape(primaries, (4, 2)).T
    xyz = np.array([x / y, np.ones(4), (1 - x - y) / y])
    white, corners = xyz[:, 0], xyz[:, 1:]
    adapt = np.linalg.solve(_BRADFORD, np.diag(_BRADFORD @ _D50 / (_BRADFORD @ white)) @ _BRADFORD)
    red, green, blue = (adapt @ (corners * np.linalg.solve(corners, white))).T
    curve = numbers(struct.pack(">4s4xH2x", b"para", 0 if gamma else 3), (gamma,) if gamma else _SRGB_CURVE)
    points = {b"wtpt": _D50, b"rXYZ": red, b"gXYZ": green, b"bXYZ": blue}
    tags = {
        b"desc": words(name),
        b"cprt": words("No copyright"),
        b"chad": numbers(b"sf32\0\0\0\0", adapt),
        **{tag: numbers(b"XYZ \0\0\0\0", point) for tag, point in points.items()},
        **dict.fromkeys((b"rTRC", b"gTRC", b"bTRC"), curve),
    }
    table, body, start = struct.pack(">I", len(tags)), b"", 132 + 12 * len(tags)
    for signature, data in tags.items():
        table += struct.pack(">4sII", signature, start + len(body), len(data))
        body += data + bytes(-len(data) % 4)
    header = struct.pack(
        ">I4xI12s6H4s28x", start + len(body), 0x04300000, b"mntrRGB XYZ ", 2000, 1, 1, 0, 0, 0, b"acsp"
    )
    return numbers(header, _D50).ljust(128, b"\0") + table + body
