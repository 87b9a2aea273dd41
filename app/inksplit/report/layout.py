"""Blocks cut into slices, and the slices dealt onto A4 pages. Lengths are in 96ths of an inch."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import accumulate, count

from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QColor, QPainter, QPen

from inksplit.report.blocks import Block, Figure, NewPage, Signature, Style, Table, Text
from inksplit.report.lettering import Line, font, lines
from inksplit.report.pictures import Picture, paint_scale

LEFT, TOP, WIDTH, HEIGHT = 76, 84, 642, 964
GUTTER = 18
INK, QUIET, RULE = QColor("#111111"), QColor("#4A4A4A"), QColor("#C4C4C4")
LABEL, SCALE, ROW = 17, 18, 15  # heights of a panel's label, its scale bar, and a line in a table
KEPT_LINES, KEPT_ROWS = 8, 9  # a taller row, or a longer table, may run over the end of a page


@dataclass(frozen=True)
class Look:
    size: int
    leading: float
    before: float = 0
    after: float = 7
    bold: bool = False
    mono: bool = False

    def lines(self, text: str, width: float) -> list[Line]:
        return lines(text, font(self.size, self.bold, self.mono), width)


LOOKS: dict[Style, Look] = {
    "title": Look(25, 32, 8, 14, bold=True),
    "section": Look(16, 22, 20, 8, bold=True),
    "heading": Look(13, 18, 12, 4, bold=True),
    "body": Look(12, 17),
    "strong": Look(12, 17, bold=True),
    "small": Look(11, ROW),
    "label": Look(11, ROW, bold=True),
    "hash": Look(10, ROW, mono=True),
    "numbers": Look(8, 10, after=3, mono=True),
}


@dataclass(frozen=True)
class Slice:
    height: float
    paint: Callable[[QPainter], None] | None = None  # from its own top left; None is blank space
    kept: bool = False  # on the same page as the next


def rule(painter: QPainter, y: float, colour: QColor = RULE, left: float = 0, right: float = WIDTH) -> None:
    painter.setPen(QPen(colour, 0.6))
    painter.drawLine(QLineF(left, y, right, y))


def _words(placed: Sequence[tuple[float, Line]], height: float, kept: bool) -> Slice:
    def paint(painter: QPainter) -> None:
        for x, line in placed:
            line.draw(painter, x, 0.75 * height)

    return Slice(height, paint, kept)


def _text(block: Text) -> Iterator[Slice]:
    look = LOOKS[block.style]
    rows, heading = look.lines(block.text, WIDTH), look.before > 0
    yield Slice(look.before, kept=True)
    for index, line in enumerate(rows):
        left = len(rows) - 1 - index
        yield _words([(0, line)], look.leading, heading or left == 1 or (index == 0 and left > 0))
    if block.style == "section":
        yield Slice(3, partial(rule, y=2, colour=INK), kept=True)
    yield Slice(look.after, kept=heading)


def _table(table: Table) -> Iterator[Slice]:
    edges = [WIDTH * edge / sum(table.widths) for edge in accumulate(table.widths, initial=0)]
    rows = [[Text(each, "label") for each in table.headings]] * bool(table.headings) + list(table.rows)
    for number, row in enumerate(rows):
        cells = []
        for column, cell in enumerate(row):
            if isinstance(cell, str):
                cell = Text(cell, "small" if column or table.headings else "label")
            cells.append(LOOKS[cell.style].lines(cell.text, edges[column + 1] - edges[column] - 8))
        tall = max(map(len, cells))
        yield Slice(3, kept=True)
        for index in range(tall):
            placed = [(x, cell[index]) for x, cell in zip(edges, cells) if index < len(cell)]
            yield _words(placed, ROW, tall <= KEPT_LINES or index in (0, tall - 1))
        colour = INK if table.headings and not number else RULE
        kept = number < len(rows) - 1 and (len(rows) <= KEPT_ROWS or number in (0, len(rows) - 2))
        yield Slice(4, partial(rule, y=3.5, colour=colour), kept)
    yield Slice(10)


def _grid(figure: Figure) -> tuple[int, float]:
    """The columns that show the panels largest, and a panel's height. Side by side wins a near tie."""
    panels, first = len(figure.panels), figure.panels[0][1]
    if not isinstance(first, Picture):
        return panels, figure.height

    def height(columns: int) -> float:
        across = (WIDTH + GUTTER) / columns - GUTTER
        return min(across * first.size[1] / first.size[0], figure.height * columns / panels)

    columns = 1 if height(1) > 1.15 * height(panels) else panels
    return columns, height(columns)


def _figure(figure: Figure, number: int) -> Iterator[Slice]:
    columns, height = _grid(figure)
    across = (WIDTH + GUTTER) / columns - GUTTER
    scaled = any(isinstance(shown, Picture) and shown.millimetres for _, shown in figure.panels)

    def paint(painter: QPainter, first: int) -> None:
        painter.setFont(font(10))
        for column, (label, shown) in enumerate(figure.panels[first : first + columns]):
            rect = QRectF(column * (across + GUTTER), LABEL, across, height)
            painter.setPen(INK)
            LOOKS["label"].lines(label, 2 * WIDTH)[0].draw(painter, rect.left(), LABEL - 6)
            if isinstance(shown, Picture):
                rect.setWidth(height * shown.size[0] / shown.size[1])
                paint_scale(painter, rect, shown)
                shown.draw(painter, rect)
                painter.setPen(QPen(QUIET, 0.4))
                painter.drawRect(rect.adjusted(-0.2, -0.2, 0.2, 0.2))
            else:
                shown(painter, rect)

    yield Slice(4, kept=True)
    for first in range(0, len(figure.panels), columns):
        yield Slice(LABEL + height + (SCALE if scaled else 0) + 6, partial(paint, first=first), kept=True)
    *caption, space = _text(Text(f"Figure {number}. {figure.caption}", "small"))
    yield from (replace(each, kept=True) for each in caption)
    yield replace(space, height=12)


def _fitted(figure: Figure, number: int, room: float) -> Iterator[Slice]:
    """A little smaller, where that saves leaving the rest of a page empty."""
    sizes = [list(_figure(replace(figure, height=figure.height * share), number)) for share in (1, 0.9, 0.8)]
    return iter(next((size for size in sizes if sum(part.height for part in size[:-1]) <= room), sizes[0]))


def _signature(block: Signature) -> Iterator[Slice]:
    def paint(painter: QPainter) -> None:
        for label, left, right in (("Name", 0, 220), ("Signature", 240, 500), ("Date", 520, WIDTH)):
            rule(painter, 2, INK, left, right)
            LOOKS["small"].lines(label, WIDTH)[0].draw(painter, left, 15)

    yield Slice(12, kept=True)
    yield _words([(0, LOOKS["strong"].lines(block.role, WIDTH)[0])], 17, True)
    yield Slice(14, kept=True)
    yield from (_words([(0, line)], 17, True) for line in LOOKS["body"].lines(block.name, 220))
    yield Slice(22, paint, kept=block.role == "Examiner")


def paginate(blocks: Sequence[Block]) -> list[list[tuple[float, Slice]]]:
    """Each page's slices, with their distance from the top of the text."""
    pages: list[list[tuple[float, Slice]]] = [[]]
    y, figures = 0.0, count(1)
    run: list[Slice] = []  # waiting to be placed together

    def turn() -> float:
        if pages[-1]:
            pages.append([])
        return 0.0

    for block in blocks:
        match block:
            case NewPage():
                y = turn()
                continue
            case Text():
                slices = _text(block)
            case Table():
                slices = _table(block)
            case Figure():
                slices = _fitted(block, next(figures), HEIGHT - y - sum(part.height for part in run))
            case Signature():
                slices = _signature(block)
        for each in slices:
            run.append(each)
            if each.kept:
                continue
            if y + sum(part.height for part in run) - (0 if each.paint else each.height) > HEIGHT:
                y = turn()
            for part in run:
                if part.paint:
                    y = turn() if y + part.height > HEIGHT else y  # only a run longer than a page
                    pages[-1].append((y, part))
                y += part.height if pages[-1] else 0
            run = []
    return [page for page in pages if page]
