"""Fitted numbers, listed by the names of their fields."""

from collections.abc import Iterator
from dataclasses import fields, is_dataclass

import numpy as np

from inksplit.report.blocks import Block, Text

MOST_NUMBERS = 4000  # in one array
LEFT_OUT = ("boundary", "spectra")  # they take no part in a picture, once the rest is known
PREFACE = (
    "In a list of numbers, each entry gives a name, its shape in brackets, and its numbers with the last "
    "index running fastest. Semicolons end rows, and bars end entries. Recomputing the case file gives them "
    "to full precision."
)


def _entries(name: str, value: object, form: str) -> Iterator[str]:
    if is_dataclass(value):
        for field in fields(value):
            if field.name not in LEFT_OUT:
                yield from _entries(f"{name}.{field.name}".lstrip("."), getattr(value, field.name), form)
    elif isinstance(value, dict | tuple | list):
        for key, each in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _entries(f"{name}.{key}", each, form)
    elif isinstance(value, np.ndarray) and value.ndim:
        shape = f"{name} [{' × '.join(map(str, value.shape))}]"
        if value.size > MOST_NUMBERS:
            yield f"{shape} is too long to print, and is in the case file"
        elif value.size:
            rows = value.reshape(-1, value.shape[-1]).tolist()
            yield f"{shape} = " + "; ".join(" ".join(f"{number:{form}}" for number in row) for row in rows)
    elif value is not None:
        yield f"{name} = {value:{form}}" if isinstance(value, float | np.floating) else f"{name} = {value}"


def listing(title: str, model: object, figures: int = 6) -> list[Block]:
    return [Text(title, "heading"), Text("  |  ".join(_entries("", model, f".{figures}g")), "numbers")]
