"""Camera RAW files, developed the same plain way every time."""

from pathlib import Path

import rawpy

from inksplit.basics import Progress
from inksplit.imaging import icc as profiles
from inksplit.imaging.formats.page import Page, Unusable, check_size, patiently
from inksplit.imaging.formats.samples import upright

DEVELOPED = (
    "The RAW picture was developed with the camera's white balance and no brightening; most sensors measure "
    "one colour at each pixel, and the other two are interpolated."
)


def count(path: Path) -> int:
    return 1


def read(path: Path, index: int, progress: Progress) -> Page:
    def develop() -> Page:
        with path.open("rb") as file, rawpy.RawPy() as raw:
            try:
                raw.open_buffer(file)
            except rawpy.LibRawFileUnsupportedError as error:
                raise Unusable(
                    "is a camera RAW file that is damaged or in an unknown format; export it as a TIFF."
                ) from error
            check_size(raw.sizes.width, raw.sizes.height)
            stored = raw.postprocess(
                use_camera_wb=True,
                no_auto_bright=True,
                adjust_maximum_thr=0,
                output_bps=16,
                gamma=(2.4, 12.92),  # sRGB's curve
            )
        pixels = upright(stored, 1, [], lambda _: None)
        return Page(pixels, "Camera RAW", 16, None, profiles.srgb_profile(), (DEVELOPED,))

    return patiently(develop, progress)
