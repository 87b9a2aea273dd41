"""HEIC, from phones."""

from pathlib import Path

import numpy as np
import pi_heif

from inksplit.basics import Array, Progress
from inksplit.imaging.formats.page import Page, check_size, lossy, with_progress
from inksplit.imaging.formats.samples import upright
from inksplit.imaging.formats.spaces import coded_profile
from inksplit.imaging.formats.tags import read_exif


def _open(path: Path) -> pi_heif.HeifFile:
    return pi_heif.open_heif(path, convert_hdr_to_8bit=False, hdr_to_16bit=False)


def count(path: Path) -> int:
    """The number of pages: every picture but thumbnails, depth maps and gain maps."""
    return len(_open(path))


def read(path: Path, index: int, progress: Progress) -> Page:
    """The page at `index`, from 0."""
    file = _open(path)
    # The picture that a phone shows comes first.
    picture = file[sorted(range(len(file)), key=lambda n: n != file.primary_index)[index]]
    check_size(*picture.size)
    info = picture.info
    exif = read_exif(info.get("exif"))
    codes = info.get("nclx_profile")
    icc = info.get("icc_profile") or (
        coded_profile(codes["color_primaries"], codes["transfer_characteristics"]) if codes else None
    )
    warnings = [*lossy("HEIC", info.get("chroma") in (420, 422))]
    stored: Array = with_progress(lambda: np.array(picture), progress)
    # The decoder has applied the file's own turn, which Exif's orientation only repeats.
    pixels = upright(stored, 1, warnings, progress, info["bit_depth"])
    return Page(pixels, "HEIC", info["bit_depth"], exif.dpi, icc, tuple(warnings))
