"""What every format's reader hands back, and the causes for which it gives up."""

import logging
import math
from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import dataclass
from threading import Thread
from typing import TypeVar

from inksplit.basics import Pixels, Progress

T = TypeVar("T")
Dpi = tuple[float, float] | None

# These libraries log the flaws that they read past. Those that matter are refused here instead.
for library in ("tifffile", "imagecodecs", "pypdfium2"):
    logging.getLogger(library).addHandler(logging.NullHandler())

HEAD = 2**22  # bytes that hold any ordinary header
LARGEST = 600_000_000  # pixels; A4 at 2400 ppi has 557 million

DAMAGED = "is incomplete or damaged; ask for a fresh copy of the file."
UNKNOWN = (
    "is not a picture in a format that InkSplit reads; use TIFF, PNG, JPEG, JPEG 2000, BMP, GIF, WebP, HEIC, "
    "camera RAW or PDF."
)
TRANSPARENT = "The picture has transparent parts, which were laid on white."
ANIMATED = "The file is an animation, of which this is the first picture."
FURTHER_CHANNEL = "The file has a further channel, such as infrared, which is not used."
PALETTE = "The picture was reduced to a palette of colours, which merges similar inks."


class Unusable(Exception):
    """A refusal that still lacks its subject: the message follows the file's name."""


@dataclass(frozen=True, eq=False)
class Page:
    """One page, as its format's reader found it."""

    pixels: Pixels  # upright, RGB or grey
    format: str
    bits: int = 8
    dpi: Dpi = None
    icc: bytes | None = None
    warnings: tuple[str, ...] = ()
    label: str = ""
    enlargement: float = 1.0


def check_size(width: int, height: int) -> None:
    """Refuse a page from its header, before any memory is spent on it."""
    if width < 1 or height < 1:
        raise Unusable(DAMAGED)
    if width * height > LARGEST:
        raise Unusable(
            f"is too large: {width} × {height} pixels is over the limit of {LARGEST // 10**6} megapixels; "
            "crop it or scan at a lower resolution."
        )


def resolution(x: float, y: float, units_an_inch: float | None, orientation: int = 1) -> Dpi:
    """Pixels an inch of the upright page. Programs write 0 or 1 where they know none."""
    if not units_an_inch:
        return None
    x, y = float(x) * units_an_inch, float(y) * units_an_inch
    if not (1.5 < x < math.inf and 1.5 < y < math.inf):
        return None
    # Whole pixels a metre cannot say 300 ppi more nearly than 299.9994.
    x, y = (float(round(v)) if abs(v - round(v)) < 0.026 else round(v, 3) for v in (x, y))
    return (y, x) if orientation > 4 else (x, y)


def lossy(compression: str, colour_reduced: bool) -> tuple[str, ...]:
    """The warnings for a compression that discards detail, and perhaps stores colour coarsely."""
    warnings = (
        f"{compression} compression has altered the colours of fine strokes; ask for a lossless scan.",
        "Colour is stored at half the resolution of lightness or less, so thin strokes take colour from "
        "their surroundings.",
    )
    return warnings[: 1 + colour_reduced]


def in_background(job: Callable[[], T], daemon: bool = True) -> Future[T]:
    """Start a job. Unlike an executor's, its thread need not hold up the end of the program."""
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(job())
        except Exception as error:
            future.set_exception(error)

    Thread(target=run, daemon=daemon).start()
    return future


def with_progress(job: Callable[[], T], progress: Progress, daemon: bool = True) -> T:
    """Wait for a library call that cannot be interrupted. Cancelling abandons it to finish unheeded."""
    future, share = in_background(job, daemon), 0.0
    while not wait([future], 0.05).done:
        share += (1 - share) / 100  # the library does not say how far it is
        progress(share)
    return future.result()
