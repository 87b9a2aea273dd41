"""A scanner's or camera's ICC profile, applied by Little CMS. Offsets into its header are those of ICC.1."""

import io
from contextlib import suppress
from functools import lru_cache
from typing import Any

import numpy as np

from inksplit.basics import Colours, Refusal, Values
from inksplit.colour.adaptation import D50
from inksplit.colour.cielab import compress_impossible, delta_e, xyz_to_lab
from inksplit.profiles.standards import reference_lab
from inksplit.profiles.tables import parse_table

_ROUNDING = 1e-3  # of a white point's Y


def is_icc(data: bytes) -> bool:
    return data[36:40] == b"acsp"


def _opened(data: bytes) -> Any:
    from PIL import ImageCms

    try:
        return ImageCms.ImageCmsProfile(io.BytesIO(data)).profile
    except OSError as error:
        raise ValueError("the profile cannot be opened") from error


@lru_cache(4)
def _is_relative_to_chart(data: bytes) -> bool:
    """Whether the profile calls its chart's white L* 100, and keeps the true colour as its white point.

    A white point with a Y of 1 is a lamp's or a screen's, from which the colours are adapted already.
    """
    point = _opened(data).media_white_point
    luminance = point[0][1] if point else 1
    return bool(luminance > 0 and abs(luminance - 1) > _ROUNDING)


def to_lab(data: bytes, rgb: Colours) -> Colours:
    """CIELAB (D50) of device RGB on 0-1, against a perfect white: ICC.1's absolute colorimetry."""
    import imagecodecs

    if not len(rgb):
        return rgb
    intents = imagecodecs.CMS.INTENT
    xyz = imagecodecs.cms_transform(
        np.clip(rgb, 0, 1).astype(np.float32, order="C")[None],
        data,
        imagecodecs.cms_profile("xyz"),
        colorspace="rgb",
        outcolorspace="xyz",
        outdtype=np.float32,
        intent=intents.ABSOLUTE_COLORIMETRIC
        if _is_relative_to_chart(data)
        else intents.RELATIVE_COLORIMETRIC,
    )[0]
    return compress_impossible(xyz_to_lab(xyz / D50.astype(rgb.dtype)))


@lru_cache(4)
def chart_errors(data: bytes) -> Values | None:
    """Delta E on each patch that the profile was built from, where it holds them, as Argyll's do."""
    with suppress(Refusal, ValueError):
        table = parse_table((_opened(data).target or "").encode(), "the profile")
        if table.rgb is not None and not table.scale_in_doubt:
            return delta_e(to_lab(data, table.rgb), reference_lab(table))
    return None


def describe(data: bytes, file_name: str) -> tuple[str, str, str]:
    """The name, device and date that a profile states. Raises ValueError if it is damaged."""
    size, device_class, space = int.from_bytes(data[:4]), data[12:16], data[16:20]
    if size > len(data):
        raise ValueError("the profile is cut short")
    if space != b"RGB " or device_class not in (b"scnr", b"mntr", b"spac"):
        raise Refusal(
            f"{file_name} is not an ICC profile of an RGB scanner or camera; choose the device's input "
            "profile."
        )
    stated = _opened(data)
    year, month, day = np.frombuffer(data, ">u2", count=3, offset=24)
    date = f"{year}-{month:02}-{day:02}" if year else ""
    return (stated.profile_description or "").strip(), (stated.model or "").strip(), date
