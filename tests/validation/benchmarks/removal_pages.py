"""Pages to separate, simulated or real, with what is known of each pixel."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import tifffile
from scipy.ndimage import distance_transform_edt

from inksplit.basics import Array, Refusal
from inksplit.imaging.read import read_labels, read_scan
from validation.simulation.busy import painted

# The values of a picture of zones. 0 is for pixels that are in doubt.
COVER_ALONE, COVERED_WRITING, OTHERWISE_COVERED, WRITING_ALONE, OTHER_INK, BARE = range(1, 7)
PAPER_BLUR = 12  # pixels, over which the grain of bare paper is averaged


@dataclass(frozen=True)
class Known:
    """A page's colours on 0-1, and the truth against which a result is scored."""

    rgb: Array
    zones: Array
    blank: Array  # without any ink
    truth: Array | None = None  # without the cover, which only a simulation can give


@dataclass(frozen=True)
class Painted:
    known: Known
    scan: Path
    captures: list[Path]
    marks: dict[str, Array]  # label pictures, by the way in which they were painted


def on_unit_scale(pixels):
    return np.broadcast_to(pixels / np.float32(np.iinfo(pixels.dtype).max), (*pixels.shape[:2], 3))


def saved(path, image):
    """An image on 0-1, written as an 8-bit file."""
    tifffile.imwrite(path, np.rint(255 * image.squeeze()).astype(np.uint8))
    return path


def known(page):
    """From a simulated page's maps of coverage."""
    writing, cover, others = (
        cv2.dilate(np.uint8(each > 0.04), np.ones((5, 5))) > 0
        for each in (page.writing, page.cover, page.others)
    )
    core, covered = cv2.erode(np.uint8(page.writing > 0.35), np.ones((2, 2))) > 0, page.cover > 0.25
    zones = {
        COVER_ALONE: covered & ~writing & ~others,
        COVERED_WRITING: covered & core,
        OTHERWISE_COVERED: covered,
        WRITING_ALONE: core & ~cover,
        OTHER_INK: (page.others > 0.4) & ~cover & ~writing,
        BARE: ~(writing | cover | others),
    }
    return Known(page.rgb, np.select(list(zones.values()), list(zones)), page.blank, page.truth)


def simulated_page(page, hands, folder):
    """Its files are in `folder` until the next page takes their place."""
    captures = [] if page.infrared is None else [saved(folder / "850nm.tif", page.infrared)]
    marks = {hand: painted(page, hand) for hand in hands}
    return Painted(known(page), saved(folder / "scan.tif", page.rgb), captures, marks)


def _paper_beneath(rgb, bare):
    """At each pixel, the smoothed colour of the nearest bare paper."""
    weight, colour = (
        cv2.GaussianBlur(np.float32(each), (0, 0), PAPER_BLUR) for each in (bare, rgb * bare[..., None])
    )
    nearest = tuple(distance_transform_edt(~bare, return_distances=False, return_indices=True))
    return colour[nearest] / weight[nearest][..., None]


def real_page(folder):
    scans, marks = sorted(folder.glob("scan.*")), sorted(folder.glob("marks/*.png"))
    if len(scans) != 1 or not marks:
        raise Refusal(f"{folder.name} needs one scan.* and some marks/*.png; see docs/validation.md.")
    scan = read_scan(scans[0], grey=True)
    rgb, zones = on_unit_scale(scan.pixels), read_labels(folder / "zones.png", scan.size, BARE)
    if not np.isin((COVER_ALONE, WRITING_ALONE, BARE), zones).all():
        raise Refusal(
            f"{folder.name}'s zones lack the cover alone, the writing alone or bare paper; add them."
        )
    return Painted(
        Known(rgb, zones, _paper_beneath(rgb, zones == BARE)),
        scans[0],
        sorted(folder.glob("captures/[!.]*")),
        {path.stem: read_labels(path, scan.size) for path in marks},
    )
