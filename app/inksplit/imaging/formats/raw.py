"""Camera RAW files, developed the same plain way every time."""

import io
from pathlib import Path

import rawpy

from inksplit.basics import Progress, unwatched
from inksplit.imaging import icc as profiles
from inksplit.imaging.formats import dng, gain_map
from inksplit.imaging.formats.page import Page, Unusable, check_size, with_progress
from inksplit.imaging.formats.samples import upright

DAYLIGHT = "a fixed daylight balance, since the file states no other,"
INTERPOLATED = "; most sensors measure one colour at each pixel, and the other two are interpolated"


def count(path: Path) -> int:
    """The number of pages."""
    return 1


def read(path: Path, index: int, progress: Progress) -> Page:
    """The only page, in 16-bit sRGB."""
    return with_progress(lambda: _developed(path), progress)


def _developed(path: Path) -> Page:
    notes = dng.read(path)
    with io.BytesIO(notes.without_infrared or path.read_bytes()) as file, rawpy.RawPy() as raw:
        try:
            raw.open_buffer(file)
        except rawpy.LibRawFileUnsupportedError as error:
            raise Unusable(
                "is a camera RAW file that is damaged or in an unknown format; export it as a TIFF."
            ) from error
        check_size(raw.sizes.width, raw.sizes.height)
        for shading in notes.gain_maps:
            gain_map.apply(shading, raw, notes.active_area)
        # Asked for a balance that the file lacks, LibRaw would take the page's average colour for grey.
        has_balance = min(raw.camera_whitebalance[:3]) > 0
        mosaic = INTERPOLATED if raw.raw_type == rawpy.RawType.Flat else ""
        stored = raw.postprocess(
            use_camera_wb=has_balance,
            no_auto_bright=True,
            adjust_maximum_thr=0,
            output_bps=16,
            gamma=(2.4, 12.92),  # sRGB's curve
        )
    # LibRaw's own balance is for daylight, or for a DNG's white point, which it builds into the matrix.
    fixed = "the white point that the file states" if notes.has_white_point else DAYLIGHT
    balance = "the camera's white balance" if has_balance else fixed
    developed = f"The RAW picture was developed with {balance} and no brightening{mosaic}."
    pixels = upright(stored, 1, [], unwatched)
    return Page(pixels, "Camera RAW", 16, notes.dpi, profiles.srgb_profile(), (developed, *notes.warnings))
