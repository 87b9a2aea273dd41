"""One small picture, written and read back in every format."""

import io
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from inksplit.basics import Array
from inksplit.colour.srgb import to_light
from inksplit.imaging.read import read_scan
from inksplit.imaging.write import write_picture
from inksplit.selftest.known import Mismatch, near
from inksplit.storage import resource


def gradient(bits: int = 8) -> Array:
    """The picture in every format's file: smooth enough for lossy ones, and unlike itself when turned."""
    y, x = np.mgrid[0:1:64j, 0:1:96j]
    rgb = np.dstack([0.2 + 0.6 * x, 0.3 + 0.4 * y, 0.7 - 0.4 * x * y])
    return np.rint(rgb * (2**bits - 1)).astype(f"u{bits // 8}")


def _pillow(kind: str, **options: object) -> bytes:
    from PIL import Image

    Image.fromarray(gradient()).save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def _tiff(compression: str, bits: int = 16) -> bytes:
    from tifffile import imwrite

    imwrite(file := io.BytesIO(), gradient(bits), compression=compression, predictor=bits == 16)
    return file.getvalue()


def _dng() -> bytes:
    """A Bayer sensor whose channels are linear sRGB's."""
    from tifffile import imwrite

    linear = to_light(gradient(16) / 65535)
    y, x = np.indices(linear.shape[:2])
    from_xyz = (32406, -15372, -4986, -9689, 18758, 415, 557, -2040, 10570)
    tags = [
        (33421, "H", 2, (2, 2)),  # CFARepeatPatternDim
        (33422, "B", 4, (0, 1, 1, 2)),  # CFAPattern
        (50706, "B", 4, (1, 4, 0, 0)),  # DNGVersion
        (50708, "s", 0, "Self-test"),  # UniqueCameraModel
        (50721, "2i", 9, [part for value in from_xyz for part in (value, 10000)]),  # ColorMatrix1
        (50728, "2I", 3, (1, 1) * 3),  # AsShotNeutral
    ]
    mosaic = np.rint(linear[y, x, y % 2 + x % 2] * 65535).astype(np.uint16)
    imwrite(
        file := io.BytesIO(),
        mosaic,
        photometric="cfa",
        extratags=[(*tag, True) for tag in tags],
        metadata=None,
    )
    return file.getvalue()


# How each file is made, and the error in levels of 255 that its own compression may leave.
FORMATS: dict[str, tuple[Callable[[], bytes], float]] = {
    "TIFF, LZW": (partial(_tiff, "lzw"), 0),
    "TIFF, Deflate": (partial(_tiff, "zlib"), 0),
    "TIFF, Zstandard": (partial(_tiff, "zstd"), 0),
    "TIFF, JPEG": (partial(_tiff, "jpeg", 8), 6),
    "PNG": (partial(_pillow, "PNG"), 0),
    "JPEG": (partial(_pillow, "JPEG", quality=95), 6),
    "JPEG 2000": (partial(_pillow, "JPEG2000"), 0),
    "BMP": (partial(_pillow, "BMP"), 0),
    "GIF": (partial(_pillow, "GIF"), 12),
    "WebP": (partial(_pillow, "WEBP", lossless=True), 0),
    "PDF": (partial(_pillow, "PDF", quality=95), 6),
    "HEIC": (lambda: resource("selftest/gradient.heic").read_bytes(), 6),  # InkSplit has no encoder for it
    "camera RAW (DNG)": (_dng, 6),
}


def _as_gradient(path: Path, allowed: float) -> str:
    pixels = read_scan(path).pixels
    found, known = (
        each * (255 / np.iinfo(each.dtype).max) for each in (pixels, gradient(8 * pixels.itemsize))
    )
    return near(found, known, allowed, "levels")


def reading(name: str, folder: Path) -> str:
    make, allowed = FORMATS[name]
    (folder / "picture").write_bytes(make())
    return _as_gradient(folder / "picture", allowed)


def writing(suffix: str, folder: Path) -> str:
    path = folder / f"picture.{suffix}"
    write_picture(path, [gradient(16)], (96, 64), (600, 600), None, "{}")
    if read_scan(path).bits != 16:
        raise Mismatch("it has lost its 16 bits")
    return _as_gradient(path, 0)
