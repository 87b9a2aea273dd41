"""Exif, the metadata that several formats share."""

import struct
import warnings
from dataclasses import dataclass

from inksplit.imaging import icc as profiles
from inksplit.imaging.formats.page import Dpi, resolution

UNITS_AN_INCH = {2: 1.0, 3: 2.54}  # by TIFF's and Exif's ResolutionUnit

# Pillow announces flaws in Exif tags that have no bearing on the picture.
warnings.filterwarnings("ignore", module="PIL.TiffImagePlugin")


@dataclass(frozen=True)
class Exif:
    """What Exif says that bears on the picture."""

    orientation: int = 1
    dpi: Dpi = None  # of the upright page
    icc: bytes | None = None
    warnings: tuple[str, ...] = ()


def valid_orientation(value: object) -> int:
    """The value of an Orientation tag, from 1 to 8, with anything else taken as upright."""
    return int(value) if isinstance(value, int) and 1 <= value <= 8 else 1


def read_exif(data: bytes | None) -> Exif:
    """The contents of an Exif block. A damaged one gives a warning, since the picture may be whole."""
    if not data:
        return Exif()
    from PIL import Image

    tags = Image.Exif()
    try:
        tags.load(data)
        orientation = valid_orientation(tags.get(274))
        dpi = resolution(tags.get(282, 0), tags.get(283, 0), UNITS_AN_INCH.get(tags.get(296, 2)), orientation)
        # Cameras embed no profile for Adobe RGB: they call it uncalibrated, with the index R03.
        camera = tags.get_ifd(0x8769)
        space = camera.get(0xA001)
        adobe = space == 2 or (space == 0xFFFF and 0xA005 in camera and tags.get_ifd(0xA005).get(1) == "R03")
    except (SyntaxError, ValueError, TypeError, OSError, struct.error):
        return Exif(warnings=("The Exif data is damaged, so the page may be turned or lack its resolution.",))
    return Exif(orientation, dpi, profiles.adobe_rgb_profile() if adobe else None)
