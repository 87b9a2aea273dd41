"""What a report is made of. Every string is plain text: nothing in one is ever read as markup."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from inksplit.report.choices import Laboratory
from inksplit.report.pictures import Picture

Style = Literal["title", "section", "heading", "minor", "body", "strong", "small", "label", "hash", "numbers"]
Plot = Callable[[QPainter, QRectF], object]


@dataclass(frozen=True)
class Text:
    text: str
    style: Style = "body"


@dataclass(frozen=True)
class Table:
    """Without `headings`, the first column names each row."""

    rows: Sequence[Sequence[str | Text | list[Text]]]
    widths: Sequence[float] = (1, 3.6)  # in proportion
    headings: Sequence[str] = ()


@dataclass(frozen=True)
class Figure:
    panels: Sequence[tuple[str, Picture | Plot]]  # each with its label
    caption: str
    height: float = 300  # at most, in 96ths of an inch
    locator: Picture | None = None  # a thumbnail of the whole page, beside the caption


@dataclass(frozen=True)
class Signature:
    role: str
    name: str = ""


@dataclass(frozen=True)
class Letterhead:
    laboratory: Laboratory


@dataclass(frozen=True)
class NewPage:
    pass


Block = Text | Table | Figure | Signature | Letterhead | NewPage


def paragraphs(texts: Sequence[str]) -> list[Block]:
    return [Text(text) for text in texts]
