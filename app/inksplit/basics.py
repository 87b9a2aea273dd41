"""The few names that every layer shares."""

from collections.abc import Callable
from os import PathLike
from typing import Annotated, Any

import numpy as np

Array = np.ndarray[Any, np.dtype[Any]]
Pixels = Annotated[Array, "(height, width, bands) uint8 or uint16, as a file holds them"]
Image = Annotated[Array, "(height, width, bands) float32, 0 for black and 1 for white, unclipped"]
Plane = Annotated[Array, "(height, width): one number or truth for each pixel"]
Colours = Annotated[Array, "(N, bands) floats on the scale of an Image"]
Values = Annotated[Array, "(N,): one number or truth for each of N colours or points"]
Vector = Annotated[Array, "(bands,): one colour, or a direction among colours"]
Matrix = Annotated[Array, "(bands, bands)"]
Points = Annotated[Array, "(N, 2) x and y, in pixels of the page"]

Size = tuple[int, int]  # width and height in pixels
File = str | PathLike[str]
Box = tuple[int, int, int, int]  # left, top, right, bottom in pixels; ends excluded

# Told the share of a long job that is done, from 0 to 1. It stops the job by raising Cancelled.
Progress = Callable[[float], None]

# Values of a label picture. In a comparison, DESIRED is entry A and UNDESIRED is entry B.
UNMARKED, BACKGROUND, DESIRED, UNDESIRED, CONTROL = range(5)


class Refusal(Exception):
    """Input that cannot be used. The message is one plain sentence with the cause and the remedy."""


class Cancelled(Exception):
    """The examiner stopped a long job."""


def unwatched(_share: float) -> None:
    """The progress of a job that nobody is watching."""


def in_brackets(values: Array) -> str:
    """A fitted vector, as a report prints it."""
    return "(" + ", ".join(f"{value:.4f}" for value in values) + ")"
