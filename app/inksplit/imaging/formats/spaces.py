"""ICC profiles for the colour spaces that files state by codes, chromaticities or tone curves."""

import struct

import numpy as np

from inksplit.basics import Array
from inksplit.imaging import icc as profiles
from inksplit.imaging.formats.page import Unusable

# ITU-T H.273, tables 2 and 3. Chromaticities are x, y of white, red, green and blue.
SMPTE_C = ("SMPTE C", (0.3127, 0.329, 0.63, 0.34, 0.31, 0.595, 0.155, 0.07))
CODED_PRIMARIES = {
    1: ("Rec. 709", profiles.SRGB),
    5: ("PAL", (0.3127, 0.329, 0.64, 0.33, 0.29, 0.6, 0.15, 0.06)),
    6: SMPTE_C,
    7: SMPTE_C,
    9: ("Rec. 2020", profiles.REC_2020),
    11: ("DCI-P3", (0.314, 0.351, 0.68, 0.32, 0.265, 0.69, 0.15, 0.06)),
    12: ("Display P3", profiles.DISPLAY_P3),
}
CODED_GAMMAS = {4: 2.2, 5: 2.8, 8: 1.0, 17: 2.6}
SHOWN_AS_SRGB = (1, 6, 13, 14, 15)  # sRGB's own curve, and the video curves, which viewers take for it
HIGH_DYNAMIC_RANGE = (16, 18)

USUAL_GAMMA = 2.2  # TIFF's default, and what programs write when they mean sRGB
LEVELS = np.linspace(0, 1, 4096)  # at which a tone curve is tabled


def is_known_code(primaries: int, transfer: int) -> bool:
    """Whether `coded_profile` understands both codes, rather than assuming sRGB for one."""
    known_curve = transfer in CODED_GAMMAS or transfer in SHOWN_AS_SRGB
    return transfer in HIGH_DYNAMIC_RANGE or (primaries in CODED_PRIMARIES and known_curve)


def coded_profile(primaries: int, transfer: int) -> bytes | None:
    """The profile for the codes of ITU-T H.273, or None for sRGB."""
    if transfer in HIGH_DYNAMIC_RANGE:
        raise Unusable("is a high dynamic range (PQ or HLG) picture; export it as an ordinary 16-bit TIFF.")
    name, corners = CODED_PRIMARIES.get(primaries, CODED_PRIMARIES[1])
    gamma = CODED_GAMMAS.get(transfer)
    if corners == profiles.SRGB and not gamma:
        return None
    return profiles.matrix_profile(f"{name}, gamma {gamma:g}" if gamma else name, corners, gamma)


def chromaticity_profile(name: str, corners: tuple[float, ...], gamma: float | None) -> bytes | None:
    """The profile for x, y of white, red, green and blue and one gamma, or None if they mean sRGB."""
    corners, gamma = _usable(corners), gamma or USUAL_GAMMA
    if corners == profiles.SRGB and abs(gamma - USUAL_GAMMA) < 0.03:
        return None
    return profiles.matrix_profile(f"{name}, gamma {gamma:.2f}", corners, gamma)


def tabled_profile(name: str, corners: tuple[float, ...], curves: Array) -> bytes:
    """The profile for such corners and a curve for each channel.

    `curves` is (3, N): the light, from 0 to 1, at N evenly spaced values of the file.
    """
    profile = bytearray(profiles.matrix_profile(name, _usable(corners)))
    for signature, curve in zip((b"rTRC", b"gTRC", b"bTRC"), curves):
        light = np.interp(LEVELS, np.linspace(0, 1, len(curve)), curve)
        tag = struct.pack(">4s4xI", b"curv", len(light)) + np.rint(light * 65535).astype(">u2").tobytes()
        # The channel's entry in the table of tags is pointed at the new curve (ICC.1, 7.3 and 10.6).
        struct.pack_into(">II", profile, profile.index(signature, 128) + 4, len(profile), len(tag))
        profile += tag
    struct.pack_into(">I", profile, 0, len(profile))
    return bytes(profile)


def _usable(corners: tuple[float, ...]) -> tuple[float, ...]:
    """sRGB's corners in place of missing or impossible ones, and of its own in another rounding."""
    if len(corners) != 8 or not np.isfinite(corners).all() or not all(corners[1::2]):
        return profiles.SRGB
    spans_colours = abs(np.linalg.det(np.c_[np.reshape(corners[2:], (3, 2)), np.ones(3)])) > 1e-3
    return corners if spans_colours and not np.allclose(corners, profiles.SRGB, atol=0.002) else profiles.SRGB
