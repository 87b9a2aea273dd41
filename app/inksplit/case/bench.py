"""How an examiner has laid a page out and marked it up. None of it alters the evidence or a result."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from inksplit.basics import Array, Refusal
from inksplit.imaging.read import check_ppi

Point = tuple[float, float]  # x and y in pixels of the page as its file holds it
Shape = Literal["arrow", "box", "ellipse", "label", "length", "angle"]
POINTS: dict[Shape, int] = {"arrow": 2, "box": 2, "ellipse": 2, "label": 1, "length": 2, "angle": 3}
FURTHEST = 2**24  # pixels from the page's corner
LONGEST_TEXT = 500


@dataclass(frozen=True)
class Orientation:
    turn: float = 0.0  # degrees clockwise
    flipped: bool = False  # left to right, before the turn
    inverted: bool = False

    def __post_init__(self) -> None:
        if not abs(self.turn) <= 360:
            raise Refusal(f"A page cannot be turned by {self.turn} degrees; give -360 to 360.")

    @cached_property
    def axes(self) -> Array:
        """The 2 x 2 matrix from the page to the view. It is orthogonal, and exact at right angles."""
        cos, sin = (round(f(math.radians(self.turn)), 15) for f in (math.cos, math.sin))
        return np.array([[cos, -sin], [sin, cos]]) * (-1 if self.flipped else 1, 1)

    @property
    def is_square(self) -> bool:
        """Whether the page's rows and columns run along the view's."""
        return self.turn % 90 == 0

    def turned(self, degrees: float) -> "Orientation":
        """Further, and clockwise as it is seen. The turn stays within half a circle either way."""
        return replace(self, turn=round(180 - (180 - self.turn - degrees) % 360, 2))

    def mirrored(self) -> "Orientation":
        """Left to right as it is seen."""
        return replace(self, turn=0.0, flipped=not self.flipped).turned(-self.turn)

    @property
    def words(self) -> str:
        """Such as "mirrored, turned 90° clockwise"; empty for a page as its file holds it."""
        turn = f"turned {abs(self.turn):g}° {'clockwise' if self.turn > 0 else 'anticlockwise'}"
        steps = {"mirrored": self.flipped, turn: self.turn, "inverted": self.inverted}
        return ", ".join(step for step, done in steps.items() if done)


@dataclass(frozen=True)
class Scale:
    """A resolution that the file lacks, or has wrong."""

    ppi: float
    ruler: tuple[Point, Point] | None = None  # the length that it was measured from; None if it was typed

    def __post_init__(self) -> None:
        check_ppi(self.ppi)


@dataclass(frozen=True)
class Annotation:
    """An arrow points to its second point, and an angle's vertex is its first.

    A box or an ellipse has two opposite corners, and sides that run at `slant` to the page's rows.
    """

    shape: Shape
    points: tuple[Point, ...]
    text: str = ""
    slant: float = 0.0  # degrees clockwise

    def __post_init__(self) -> None:
        count = POINTS.get(self.shape)
        if len(self.points) != count or not np.abs([*np.ravel(self.points), self.slant]).max() <= FURTHEST:
            raise Refusal(f"That {self.shape} cannot be drawn; give it {count} x,y on the page.")
        if len(self.text) > LONGEST_TEXT:
            raise Refusal(f"An annotation's text is too long; keep to {LONGEST_TEXT} characters.")

    def moved(self, by: Point, handle: int | None = None) -> "Annotation":
        """As a whole, or by one of its points."""
        shifted = [(round(x + by[0], 2), round(y + by[1], 2)) for x, y in self.points]
        points = (shifted[n] if handle in (None, n) else old for n, old in enumerate(self.points))
        return replace(self, points=tuple(points))
