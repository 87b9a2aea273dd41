"""The recorded transform between a scan and another capture of its page."""

from dataclasses import dataclass
from typing import Literal

Pair = tuple[float, float, float, float]  # x and y on the scan, then x and y of that place on the capture
IDENTITY = (1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0)


@dataclass(frozen=True)
class Alignment:
    """Where each place p on the scan lies on the capture: at homography(p + bend(p)).

    Coordinates are pixels, with (0, 0) at the centre of the top left one. The default is a capture that
    shares the scan's frame.
    """

    homography: tuple[float, ...] = IDENTITY  # 3 x 3, row by row: turn, flip, scale and perspective
    # The page's curl, as a cubic B-spline: rows of (x, y) coefficients in pixels of the scan. The one in row
    # r and column c is centred on ((c - 1) * spacing, (r - 1) * spacing). A flat page has none.
    bend: tuple[tuple[tuple[float, float], ...], ...] = ()
    spacing: float = 0.0
    method: Literal["same frame", "automatic", "by hand"] = "same frame"
    points: tuple[Pair, ...] = ()  # placed by the examiner
    matches: int = 0  # places at which the fit was checked
    error: float | None = None  # pixels of the scan that nine in ten of those stay within; None if unchecked

    @property
    def is_identity(self) -> bool:
        """Whether the capture's pixels are used as they are, without resampling."""
        return self.homography == IDENTITY and not self.bend
