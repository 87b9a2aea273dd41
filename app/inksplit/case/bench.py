"""How an examiner has laid a page out and marked it up. None of it alters the evidence or a result."""

from dataclasses import dataclass
from typing import Literal

Point = tuple[float, float]  # x and y in pixels of the page as its file holds it


@dataclass(frozen=True)
class Orientation:
    turn: float = 0.0  # degrees clockwise
    flipped: bool = False  # left to right, before the turn
    inverted: bool = False


@dataclass(frozen=True)
class Scale:
    """A resolution that the file lacks, or has wrong."""

    ppi: float
    ruler: tuple[Point, Point] | None = None  # the length that it was measured from; None if it was typed


@dataclass(frozen=True)
class Annotation:
    shape: Literal["arrow", "box", "ellipse", "label", "length", "angle"]
    points: tuple[Point, ...]
    text: str = ""
