"""A scanner's or camera's ICC profile, applied by Little CMS."""

import io

import numpy as np

from inksplit.basics import Array, Refusal
from inksplit.colour.adaptation import D50
from inksplit.colour.cielab import compress_impossible, xyz_to_lab

_RELATIVE_COLORIMETRIC = 1


def to_lab(profile: bytes, rgb: Array) -> Array:
    import imagecodecs

    if not len(rgb):
        return rgb
    xyz = imagecodecs.cms_transform(
        np.clip(rgb, 0, 1).astype(np.float32, order="C")[None],
        profile,
        imagecodecs.cms_profile("xyz"),
        colorspace="rgb",
        outcolorspace="xyz",
        outdtype=np.float32,
        intent=_RELATIVE_COLORIMETRIC,
    )[0]
    return compress_impossible(xyz_to_lab(xyz / D50.astype(rgb.dtype)))


def describe(data: bytes, file_name: str) -> tuple[str, str, str]:
    """The name, device and date that a profile states. Raises ValueError if it is damaged."""
    from PIL import ImageCms

    if int.from_bytes(data[:4]) > len(data):
        raise ValueError("the profile is cut short")
    if data[16:20] != b"RGB " or data[12:16] not in (b"scnr", b"mntr", b"spac"):
        raise Refusal(
            f"{file_name} is not an ICC profile of an RGB scanner or camera; choose the device's input "
            "profile."
        )
    try:
        stated = ImageCms.ImageCmsProfile(io.BytesIO(data)).profile
    except OSError as error:
        raise ValueError("the profile cannot be opened") from error
    year, month, day = np.frombuffer(data, ">u2", 3, 24)
    date = f"{year}-{month:02}-{day:02}" if year else ""
    return (stated.profile_description or "").strip(), (stated.model or "").strip(), date
