"""Blocks cut into slices, and the slices dealt onto pages. Lengths are in 96ths of an inch."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import accumulate, dropwhile

from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QColor, QFontMetricsF, QImage, QPainter, QPen

from inksplit.report.blocks import Block, Figure, Letterhead, NewPage, Signature, Style, Table, Text
from inksplit.report.lettering import Line, font, lines
from inksplit.report.pictures import Picture, paint_scale

WIDTH = 642
GUTTER = 18
INK, QUIET, RULE = QColor("#111111"), QColor("#4A4A4A"), QColor("#C4C4C4")
LABEL, SCALE, ROW = 17, 16, 14  # heights of a panel's label, its scale bar, and a line in a table
KEPT_LINES, KEPT_ROWS = 8, 9  # a taller row, or a longer table, may run over the end of a page
LOCATOR, LOGO = (110, 84), (190, 64)  # the most room that each has, across and down
NARROWEST = 200  # a caption stands beside its pictures where they leave it this much
INTRODUCTION = 700  # letters; a shorter paragraph stays with a figure or a signature that follows it
SQUEEZES = (1, 0.85, 0.7, 0.55, 0.5, 0.45)  # of the figures' heights, tried in turn
Draw = Callable[[QPainter], None]  # from its own top left
Page = list[tuple[float, Draw]]  # each with its distance from the top of the text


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
    "title": Look(22, 28, 6, 8, bold=True),
    "section": Look(15, 20, 10, 6, bold=True),
    "heading": Look(13, 18, 8, 3, bold=True),
    "minor": Look(11, ROW, 3, 2, bold=True),
    "body": Look(12, 16),
    "strong": Look(12, 16, bold=True),
    "small": Look(11, ROW, after=5),
    "label": Look(11, ROW, bold=True),
    "hash": Look(10, ROW, mono=True),
    "numbers": Look(8, 10, after=3, mono=True),
}


@dataclass(frozen=True)
class Slice:
    height: float
    paint: Draw | None = None  # None is blank space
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
            room, texts = edges[column + 1] - edges[column] - 8, cell if isinstance(cell, list) else [cell]
            cells.append([line for text in texts for line in LOOKS[text.style].lines(text.text, room)])
        tall = max(map(len, cells))
        yield Slice(2, kept=True)
        for index in range(tall):
            placed = [(x, cell[index]) for x, cell in zip(edges, cells) if index < len(cell)]
            yield _words(placed, ROW, tall <= KEPT_LINES or index in (0, tall - 1))
        colour = INK if table.headings and not number else RULE
        kept = number < len(rows) - 1 and (len(rows) <= KEPT_ROWS or number in (0, len(rows) - 2))
        yield Slice(3, partial(rule, y=2.5, colour=colour), kept)
    yield Slice(7)


def _aspect(picture: Picture) -> float:
    return picture.size[0] / picture.size[1]


def _grid(figure: Figure) -> tuple[int, float, float]:
    """The columns that show the panels largest, and a panel's width and height. Fewer rows win a near tie."""
    count = len(figure.panels)
    aspects = [_aspect(shown) for _, shown in figure.panels if isinstance(shown, Picture)]
    if len(aspects) < count:
        return count, (WIDTH + GUTTER) / count - GUTTER, figure.height

    def height(columns: int) -> float:
        across = (WIDTH + GUTTER) / columns - GUTTER
        return min(across / min(aspects), figure.height / -(-count // columns))

    columns = max(range(1, count + 1), key=lambda each: height(each) / 1.15 ** -(-count // each))
    face = QFontMetricsF(font(LOOKS["label"].size, bold=True))
    needed = max(height(columns) * max(aspects), *(face.horizontalAdvance(s) + 2 for s, _ in figure.panels))
    return columns, min(needed, (WIDTH + GUTTER) / columns - GUTTER), height(columns)


def _fitted_in(room: QRectF, aspect: float) -> QRectF:
    width = min(room.width(), room.height() * aspect)
    return QRectF(room.x(), room.y(), width, width / aspect)


def _framed(painter: QPainter, room: QRectF, picture: Picture) -> None:
    rect = _fitted_in(room, _aspect(picture))
    paint_scale(painter, rect, picture)
    picture.draw(painter, rect)
    painter.setPen(QPen(QUIET, 0.4))
    painter.drawRect(rect.adjusted(-0.2, -0.2, 0.2, 0.2))


def _caption(figure: Figure, number: int, left: float, top: float) -> Slice:
    """With any locator: beside the words where they have the page's width, and otherwise below them."""
    place = (
        _fitted_in(QRectF(left, top + 3, *LOCATOR), _aspect(figure.locator)) if figure.locator else QRectF()
    )
    indent = place.width() + 10 if figure.locator and not left else left
    words = LOOKS["small"].lines(f"Figure {number}. {figure.caption}", WIDTH - indent) * bool(figure.caption)
    if figure.locator and left:
        place.translate(0, ROW * len(words) + 4)

    def paint(painter: QPainter) -> None:
        painter.setPen(INK)
        for index, line in enumerate(words):
            line.draw(painter, indent, top + ROW * (index + 0.75))
        if figure.locator:
            _framed(painter, place, figure.locator)

    return Slice(max(top + ROW * len(words), place.bottom()), paint, kept=True)


def _figure(figure: Figure, number: int) -> Iterator[Slice]:
    columns, across, height = _grid(figure)
    scaled = any(isinstance(shown, Picture) and shown.millimetres for _, shown in figure.panels)
    labels = [LOOKS["label"].lines(label, across) for label, _ in figure.panels]
    above = LABEL + ROW * (max(map(len, labels)) - 1)
    row, rows = above + height + SCALE * scaled + 4, -(-len(figure.panels) // columns)
    beside = (across + GUTTER) * columns <= WIDTH - NARROWEST
    caption = _caption(figure, number, *(((across + GUTTER) * columns, above) if beside else (0, row * rows)))

    def paint(painter: QPainter) -> None:
        painter.setFont(font(10))
        for index, (_, shown) in enumerate(figure.panels):
            rect = QRectF(index % columns * (across + GUTTER), index // columns * row + above, across, height)
            painter.setPen(INK)
            for up, line in enumerate(reversed(labels[index])):
                line.draw(painter, rect.left(), rect.top() - 5 - up * ROW)
            _framed(painter, rect, shown) if isinstance(shown, Picture) else shown(painter, rect)
        assert caption.paint
        caption.paint(painter)

    yield Slice(max(row * rows, caption.height), paint, kept=True)
    yield Slice(9)


def _fitted(figure: Figure, number: int, room: float, squeeze: float) -> Iterator[Slice]:
    """A little smaller, where that saves leaving the rest of a page empty. Plots shrink less."""
    plotted = not all(isinstance(shown, Picture) for _, shown in figure.panels)
    columns, _, height = _grid(replace(figure, height=figure.height * max(squeeze, 0.7 * plotted)))
    taken = height * -(-len(figure.panels) // columns)  # less than it may have, if the page's width binds
    heights = (taken * share for share in ((1, 0.9) if plotted else (1, 0.9, 0.8, 0.7)))
    sizes = [list(_figure(replace(figure, height=height), number)) for height in heights]
    return iter(next((size for size in sizes if size[0].height <= room), sizes[0]))


def _letterhead(block: Letterhead) -> Iterator[Slice]:
    laboratory, logo = block.laboratory, QImage.fromData(block.laboratory.logo)
    room = WIDTH - (LOGO[0] + GUTTER) * (not logo.isNull())
    texts = [(LOOKS["section"], laboratory.name.strip()), (LOOKS["small"], laboratory.details.strip())]
    slices = [
        _words([(0, line)], look.leading, False) for look, t in texts if t for line in look.lines(t, room)
    ]
    if not logo.isNull():
        rect = _fitted_in(QRectF(0, 0, *LOGO), logo.width() / logo.height())
        rect.moveRight(WIDTH)
        yield Slice(0, lambda painter: painter.drawImage(rect, logo))
        slices.append(Slice(max(rect.height() - sum(each.height for each in slices), 0)))
    yield from slices


def _signature(block: Signature) -> Iterator[Slice]:
    def paint(painter: QPainter) -> None:
        for label, left, right in (("Name", 80, 280), ("Signature", 300, 500), ("Date", 520, WIDTH)):
            rule(painter, 2, INK, left, right)
            LOOKS["small"].lines(label, WIDTH)[0].draw(painter, left, 14)

    role, name = LOOKS["strong"].lines(block.role, WIDTH), LOOKS["body"].lines(block.name, 200)
    yield Slice(18, kept=True)
    for index, line in enumerate(name):
        yield _words([(0, role[0])] * (index == len(name) - 1) + [(80, line)], 16, True)
    yield Slice(20, paint, kept=block.role == "Examiner")


def _introduces(blocks: Sequence[Block]) -> bool:
    """Whether these begin with a few short paragraphs that lead to a figure or a signature."""
    rest = dropwhile(lambda block: isinstance(block, Text) and len(block.text) < INTRODUCTION, blocks)
    return isinstance(next(rest, None), Figure | Signature)


def paginate(blocks: Sequence[Block], height: float, squeeze: float) -> list[Page]:
    pages: list[Page] = [[]]
    y, number = 0.0, 1
    run: list[Slice] = []  # waiting to be placed together

    def turn() -> float:
        if pages[-1]:
            pages.append([])
        return 0.0

    for index, block in enumerate(blocks):
        slices: Iterator[Slice]
        match block:
            case NewPage():
                y = turn()
                continue
            case Text() if _introduces(blocks[index : index + 4]):
                slices = (replace(each, kept=True) for each in _text(block))
            case Text():
                slices = _text(block)
            case Table():
                slices = _table(block)
            case Figure():
                slices = _fitted(block, number, height - y - sum(part.height for part in run), squeeze)
                number += bool(block.caption)  # one without shares the next one's
            case Signature():
                slices = _signature(block)
            case Letterhead():
                slices = _letterhead(block)
        for each in slices:
            run.append(each)
            if each.kept:
                continue
            if y + sum(part.height for part in run) - (0 if each.paint else each.height) > height:
                y = turn()
            for part in run:
                if part.paint:
                    y = turn() if y + part.height > height else y  # only a run longer than a page
                    pages[-1].append((y, part.paint))
                y += part.height if pages[-1] else 0
            run = []
    return [page for page in pages if page]


def within(blocks: Sequence[Block], height: float, most: float) -> list[Page]:
    """With the figures as large as `most` pages allow. If no size would do, they keep their own."""
    tries = (paginate(blocks, height, squeeze) for squeeze in SQUEEZES)
    natural = next(tries)
    return (
        natural if len(natural) <= most else next((pages for pages in tries if len(pages) <= most), natural)
    )
