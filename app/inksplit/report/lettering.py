"""Plain text broken into lines, for the report and the exhibit alike."""

import sys
import unicodedata
from dataclasses import dataclass
from functools import cache

from PySide6.QtCore import QLoggingCategory, QPointF
from PySide6.QtGui import QFont, QGuiApplication, QPainter, QRawFont, QTextLayout, QTextOption

from inksplit.basics import Refusal

SANS = ["Arial", "Liberation Sans", "Helvetica", "Nimbus Sans", "DejaVu Sans"]
MONO = ["Consolas", "Menlo", "DejaVu Sans Mono", "Liberation Mono"]


def require_fonts() -> None:
    """Start Qt if nobody has. Without a font it would write blank pages, and say nothing."""
    if not QGuiApplication.instance():
        # The widgets' kind, so that the calling program may still open a window later.
        from PySide6.QtWidgets import QApplication

        # Elsewhere there is always a desktop, and only its own plug-in finds the fonts.
        QApplication(["inksplit", *(["-platform", "offscreen"] if sys.platform == "linux" else [])])
    QLoggingCategory.setFilterRules("qt.text.font.db=false")  # a line for each font that lacks a script
    if not QRawFont.fromFont(font(12)).familyName():  # Qt lists generic families even when it has no font
        raise Refusal("No font is installed, so no text can be written; install one, such as DejaVu Sans.")


def font(size: int, bold: bool = False, mono: bool = False) -> QFont:
    chosen = QFont(MONO if mono else SANS)
    chosen.setStyleHint(
        QFont.StyleHint.Monospace if mono else QFont.StyleHint.SansSerif,
        QFont.StyleStrategy.NoSubpixelAntialias,
    )
    chosen.setPixelSize(size)
    chosen.setBold(bold)
    chosen.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    chosen.setFeature(QFont.Tag("liga"), 0)  # a joined "fi" would not be found by a search for "fi"
    return chosen


@dataclass(frozen=True)
class Line:
    layout: QTextLayout
    index: int

    def draw(self, painter: QPainter, x: float, baseline: float) -> None:
        line = self.layout.lineAt(self.index)
        line.draw(painter, QPointF(x, baseline - line.ascent()))


def _laid_out(paragraph: str, face: QFont, width: float) -> QTextLayout:
    option = QTextOption()
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    option.setUseDesignMetrics(True)
    option.setTabStopDistance(3 * face.pixelSize())
    layout = QTextLayout(paragraph, face)
    layout.setTextOption(option)
    layout.setCacheEnabled(True)
    layout.beginLayout()
    while (line := layout.createLine()).isValid():
        line.setLineWidth(width)
    layout.endLayout()
    return layout


@cache
def _legible(letter: str) -> str:
    """A character that no installed font has is given by its number, where Qt would draw an empty box."""
    if letter in "\t\n" or " " <= letter <= "~":
        return letter
    if unicodedata.category(letter) not in ("Cc", "Cs"):
        layout = _laid_out(letter, font(12), 100)
        # For a script that no font can shape, Qt gives nameless black boxes, over any figures beside it too.
        if all(run.rawFont().familyName() and 0 not in run.glyphIndexes() for run in layout.glyphRuns()):
            return letter
    return f"[U+{ord(letter):04X}]"


def legible(text: str) -> str:
    return "".join(map(_legible, text))


def lines(text: str, face: QFont, width: float) -> list[Line]:
    """At least one, even for no text."""
    layouts = [_laid_out(legible(each), face, width) for each in text.splitlines() or [""]]
    return [Line(layout, index) for layout in layouts for index in range(layout.lineCount())]


def shortened(text: str, most: int) -> str:
    """On one line, for places that have no room to wrap."""
    text = " ".join(text.split())
    return text if len(text) <= most else text[: most - 1] + "…"
