"""The few names that every layer shares."""

from collections.abc import Callable
from os import PathLike
from typing import Any

import numpy as np

Array = np.ndarray[Any, np.dtype[Any]]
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
