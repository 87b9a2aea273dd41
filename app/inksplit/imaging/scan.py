"""One upright page of evidence, as its file holds it."""

from concurrent.futures import Future
from dataclasses import dataclass
from pathlib import Path

from inksplit.basics import Box, Pixels, Refusal


@dataclass(frozen=True, eq=False)
class Scan:
    """What `read_scan` found on a page."""

    path: Path
    page: int  # from 1
    pages: int
    pixels: Pixels  # three bands, or one for a grey page; contiguous and read-only
    bits: int  # a sample, in the file
    dpi: tuple[float, float] | None
    icc: bytes | None  # the RGB profile of `pixels`; None is taken as sRGB
    colour_space: str
    format: str
    digest: Future[str]  # a large file is still being hashed when its pixels are ready
    warnings: tuple[str, ...]  # what weakens a colour examination
    label: str = ""  # the file's own name for the page or channel, such as "850nm"
    # Above 1 for a PDF page that is drawn more finely than its colour layers, for the sake of its masks or
    # its /UserUnit. Version 1 cases measured their strokes in pixels that many times as wide.
    enlargement: float = 1.0

    @property
    def size(self) -> tuple[int, int]:
        """Width and height, in pixels."""
        return self.pixels.shape[1], self.pixels.shape[0]

    @property
    def sha256(self) -> str:
        """Of the whole file. Raises Refusal if the file changed before it had been hashed."""
        return self.digest.result()


def on_page(region: Box | None, scan: Scan) -> Box:
    """A region that lies within the page; or, for None, all of the page."""
    width, height = scan.size
    left, top, right, bottom = region or (0, 0, width, height)
    if not (0 <= left < right <= width and 0 <= top < bottom <= height):
        raise Refusal(f"The region is not on the page; give left,top,right,bottom within {width} x {height}.")
    return left, top, right, bottom
