"""One upright page of evidence, as its file holds it."""

from concurrent.futures import Future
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
    digest: Future[str]  # a large file is still being hashed when its pixels are ready
    warnings: tuple[str, ...]  # what weakens a colour examination

    @property
    def size(self) -> tuple[int, int]:
        return self.pixels.shape[1], self.pixels.shape[0]

    @property
    def sha256(self) -> str:
        """Of the whole file. Raises Refusal if the file changed before it had been hashed."""
        return self.digest.result()
