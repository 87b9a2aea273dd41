"""An exhibit laid out in its own pixels: the title, a grid of panels, the caption and the notes."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import groupby
from string import ascii_lowercase

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QTransform

from inksplit.basics import Box, Size
from inksplit.case.exhibit import Exhibit, Panel
from inksplit.report.lettering import font, lines
from inksplit.report.panels import Shown
from inksplit.report.pictures import Picture, paint_scale

SMALLEST = 600  # pixels; a shorter long side is enlarged
LETTERS = 70  # of the labels' size would span the sheet
NEARLY = 1.25  # pixels are repeated, not interpolated, if that leaves a panel no more than this too small
STRONGEST = 8  # times its panel's magnification, for an inset
BLACK, FRAME = QColor("black"), QColor("#8B2FC9")


@dataclass(frozen=True)
class Place:
    rect: QRectF  # of a panel's picture
    onto: QTransform  # from its page to the sheet
    zoom: float  # the sheet's pixels to one of the picture's


@dataclass
class Sheet:
    """It grows downwards as things are put on it."""

    letters: int  # the size of its labels, in pixels
    markup: int  # and at most that of words on a picture, which hide what is beneath
    size: Size = (0, 0)
    places: list[Place] = field(default_factory=list)
    strokes: list[Callable[[QPainter], None]] = field(default_factory=list)

    def paint(self, painter: QPainter) -> None:
        for stroke in self.strokes:
            painter.save()
            painter.setFont(font(self.letters))
            painter.setPen(BLACK)
            stroke(painter)
            painter.restore()

    def words(self, text: str, left: int, top: int, width: int, share: float = 1, bold: bool = False) -> int:
        """Gives the bottom of the words, which are a `share` of the labels' size."""
        size = round(share * self.letters)
        for line in lines(text, font(size, bold), width) if text.strip() else ():
            self.strokes.append(partial(line.draw, x=left, baseline=top + size))
            top += size * 7 // 5
        return top

    def picture(self, picture: Picture, rect: QRectF, scaled: bool) -> int:
        """Gives the bottom of it, with any scale bar."""

        def paint(painter: QPainter) -> None:
            painter.fillRect(rect.adjusted(-1, -1, 1, 1), BLACK)
            painter.setRenderHint(
                painter.RenderHint.SmoothPixmapTransform, bool(rect.width() % picture.size[0])
            )
            painter.setFont(font(min(self.letters, self.markup)))
            picture.draw(painter, rect)
            if scaled:
                paint_scale(painter, rect, picture)

        self.strokes.append(paint)
        return round(rect.bottom()) + (3 if scaled and picture.millimetres else 1) * self.letters // 2

    def frames(self, part: QRectF, inset: QRectF) -> None:
        """Round a part and its enlargement. A line that joined them could pass for a stroke."""

        def paint(painter: QPainter) -> None:
            for colour, width in (QColor("white"), 1 / 5), (FRAME, 1 / 9):
                painter.setPen(QPen(colour, width * self.letters, j=Qt.PenJoinStyle.MiterJoin))
                painter.drawRects([part, inset])

        self.strokes.append(paint)


def edges_of(rect: QRectF) -> Box:
    return round(rect.left()), round(rect.top()), round(rect.right()), round(rect.bottom())


def _rect_of(box: Box) -> QRectF:
    return QRectF(QPointF(*box[:2]), QPointF(*box[2:]))


def _columns(count: int, size: Size) -> int:
    if size[0] > 1.5 * size[1]:
        return 1 if count <= 4 else 2
    return min(count, 2) if count in (1, 2, 4) else 3


def _sized(picture: Picture, zoom: float) -> QSizeF:
    return QSizeF(*(max(round(zoom * side), 1) for side in picture.size))


def _inset(sheet: Sheet, panel: Panel, shown: Shown, place: Place, top: int, across: int) -> int:
    """Beneath its panel, so that it hides nothing. Gives the bottom of it."""
    assert shown.inset and panel.inset
    part, inset = place.onto.mapRect(_rect_of(panel.inset)), shown.inset
    tallest = max(0.75 * place.rect.height(), 0.4 * across)
    times = min(across / part.width(), tallest / part.height(), STRONGEST)
    rect = QRectF(place.rect.topLeft(), _sized(inset, times * part.width() / inset.size[0]))
    rect.moveTo(
        round(min(max(part.center().x() - rect.width() / 2, rect.x()), rect.x() + across - rect.width())), top
    )
    bottom = sheet.picture(inset, rect, panel.scale_bar)
    sheet.frames(part, rect)
    said = f"Inset: the part framed in violet, at {times:.1f} times the size above, interpolated."
    return sheet.words(said, round(place.rect.x()), bottom, across, 0.8)


def _notes(exhibit: Exhibit, shown: Sequence[Shown], places: Sequence[Place]) -> Iterator[str]:
    """Each sentence once, after the letters of the panels of which it is true."""

    def fitting(panel: Panel, each: Shown, zoom: float) -> list[str]:
        how = "by interpolation" if zoom % 1 else "by repeating pixels"
        enlarged = [f"Enlarged {zoom:.3g} times {how}."] * (zoom != 1)
        return [*each.framing, *enlarged, *[each.scale_words] * panel.scale_bar]

    fitted = [fitting(panel, each, place.zoom) for panel, each, place in zip(exhibit.panels, shown, places)]
    for said in [each.findings for each in shown], fitted, [[each.evidence] for each in shown]:
        about: dict[str, str] = {}
        for letter, sentences in zip(ascii_lowercase, said):
            about |= {sentence: about.get(sentence, "") + letter for sentence in sentences}
        for letters, same in groupby(sorted(about, key=about.__getitem__), about.__getitem__):
            yield f"({', '.join(letters)}) " * (len(letters) < len(shown)) + " ".join(same)


def _with_outlines(exhibit: Exhibit, shown: Sequence[Shown]) -> Iterator[Shown]:
    """A finding is never shown without what it is about: on a panel of its own, or else on the result."""
    outlined = {panel.analysis for panel in exhibit.panels if panel.painted}
    for panel, each in zip(exhibit.panels, shown):
        drawn = each.picture.outlines if panel.painted or panel.analysis not in outlined else []
        region = _rect_of(each.region)
        cut = [
            o.name
            for o in drawn
            if not all(region.contains(loop.boundingRect().center()) for loop in o.loops)
        ]
        said = [f"Paint for {' and '.join(cut)} lies outside this picture."] * bool(cut)
        yield replace(each, picture=replace(each.picture, outlines=drawn), findings=(*each.findings, *said))


def _label(shown: Sequence[Shown], index: int) -> str:
    several = len({each.page for each in shown}) > 1
    return shown[index].label + f" · {shown[index].page}" * several


def lay_out(exhibit: Exhibit, panels: Sequence[Shown], footer: str) -> Sheet:
    """The largest picture keeps its pixels, and the others are enlarged to match it. None is reduced."""
    shown = list(_with_outlines(exhibit, panels))
    sizes = [each.picture.size for each in shown]
    largest, widest, tallest = max(sizes, key=math.prod), *map(max, zip(*sizes))
    zoom = -(-SMALLEST // max(widest, tallest))
    columns = min(exhibit.columns, len(shown)) or _columns(len(shown), largest)
    across = max(zoom * widest, SMALLEST * (2 if columns == 1 else 1), zoom * tallest // 3)  # room for words
    down = max(zoom * tallest, min(across // 2, 2 * SMALLEST))
    sheet = Sheet(letters := across * columns // LETTERS, across // (LETTERS // 2))
    gap = 2 * letters
    measure = columns * (across + gap) - gap
    top = sheet.words(exhibit.title, gap, letters, measure, 1.5, bold=True)
    for first in range(0, len(shown), columns):
        row = [
            (n, gap + (n - first) * (across + gap)) for n in range(first, min(first + columns, len(shown)))
        ]
        labels = ((f"({ascii_lowercase[n]}) " * (len(shown) > 1) + _label(shown, n), left) for n, left in row)
        level = max(
            [sheet.words(label, left, top + letters // 2, across, bold=True) for label, left in labels]
        )
        for index, left in row:
            panel, each, (width, height) = exhibit.panels[index], shown[index], sizes[index]
            own = zoom if sizes[index] == largest else min(zoom * widest / width, down / height)
            own = int(own) if own < NEARLY * int(own) else own
            rect = QRectF(left, level + letters // 4, *_sized(each.picture, own).toTuple())
            sheet.places.append(place := Place(rect, each.picture.onto(rect), own))
            bottom = sheet.picture(each.picture, rect, panel.scale_bar)
            if each.inset:
                bottom = _inset(sheet, panel, each, place, bottom + letters // 2, across)
            top = max(top, sheet.words(panel.caption, left, bottom, across))
    top = sheet.words(exhibit.caption, gap, top + letters // 2, measure, 1.2)
    notes = "\n".join([*_notes(exhibit, shown, sheet.places), footer])
    sheet.size = measure + 2 * gap, sheet.words(notes, gap, top + letters // 2, measure, 0.8) + letters
    return sheet
