"""One upright page of evidence, as its file holds it."""

from dataclasses import dataclass
from pathlib import Path

from inksplit.basics import Array


@dataclass(frozen=True, eq=False)
class Scan:
    path: Path
    page: int  # from 1
    pages: int
    pixels: Array  # (height, width, 3), uint8 or uint16, contiguous and read-only
    bits: int  # a sample, in the file
    dpi: tuple[float, float] | None
    icc: bytes | None  # the RGB profile of `pixels`; None is taken as sRGB
    colour_space: str
    format: str
    sha256: str  # of the whole file
    warnings: tuple[str, ...]  # what weakens a colour examination

    @property
    def size(self) -> tuple[int, int]:
        return self.pixels.shape[1], self.pixels.shape[0]
