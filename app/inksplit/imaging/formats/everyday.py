"""BMP, GIF and WebP: 8-bit formats that Pillow reads without loss."""

import struct
from pathlib import Path

import numpy as np
from PIL import BmpImagePlugin, GifImagePlugin, ImageFile, WebPImagePlugin

from inksplit.basics import Progress
from inksplit.imaging.formats.page import (
    ANIMATED,
    DAMAGED,
    PALETTE,
    Page,
    Unusable,
    check_size,
    lossy,
    resolution,
    with_progress,
)
from inksplit.imaging.formats.samples import assemble, band_height, on_white
from inksplit.imaging.formats.tags import read_exif

# Opened by class, which leaves the limit on size to InkSplit without changing Pillow's for the whole program.
READERS: dict[bytes, type[ImageFile.ImageFile]] = {
    b"BM": BmpImagePlugin.BmpImageFile,
    b"GI": GifImagePlugin.GifImageFile,
    b"RI": WebPImagePlugin.WebPImageFile,
}


def count(path: Path) -> int:
    """The number of pages."""
    return 1


def read(path: Path, index: int, progress: Progress) -> Page:
    """The only page, or an animation's first frame."""
    with path.open("rb") as file:
        head = file.read(138)
    with READERS[head[:2]](path) as picture:
        width, height = picture.size
        check_size(width, height)
        exif = read_exif(picture.info.get("exif"))
        warnings = [*exif.warnings, *[PALETTE] * (picture.mode == "P")]
        if getattr(picture, "is_animated", False):
            warnings.append(ANIMATED)
        icc, name = picture.info.get("icc_profile") or exif.icc, str(picture.format)
        if name == "WEBP":
            name = "WebP"
            warnings += lossy("WebP", True) if _is_lossy_webp(path) else ()
        elif name == "BMP":
            icc = _bmp_profile(path, head)
        with_progress(picture.load, progress)
        # Windows programs declare an alpha channel and leave it empty.
        unused = name == "BMP" and picture.mode == "RGBA" and not picture.getchannel("A").getbbox()
        mode, rows = "RGBA" if picture.has_transparency_data and not unused else "RGB", band_height(width)
        crops = (picture.crop((0, top, width, min(top + rows, height))) for top in range(0, height, rows))
        bands = (on_white(np.asarray(crop.convert(mode)), warnings) for crop in crops)
        pixels = assemble(bands, height, exif.orientation, progress)
        x, y = picture.info.get("dpi", (0, 0))
        return Page(pixels, name, 8, resolution(x, y, 1) or exif.dpi, icc, tuple(warnings))


def _is_lossy_webp(path: Path) -> bool:
    with path.open("rb") as file:
        file.seek(12)
        while True:
            kind, length = struct.unpack("<4sI", file.read(8))
            if kind in (b"VP8 ", b"VP8L"):
                return kind == b"VP8 "
            file.seek(16 if kind == b"ANMF" else length + length % 2, 1)


def _bmp_profile(path: Path, head: bytes) -> bytes | None:
    """The profile embedded after a version 5 header, which Pillow passes over."""
    if head[14] != 124 or head[70:74] != b"DEBM":
        return None
    offset, length = struct.unpack_from("<II", head, 126)
    if 14 + offset + length > path.stat().st_size:
        raise Unusable(DAMAGED)
    with path.open("rb") as file:
        file.seek(14 + offset)
        return file.read(length)
