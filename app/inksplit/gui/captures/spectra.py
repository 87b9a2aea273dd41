"""The plot of the painted inks' spectra, and of the pixel under the cursor."""

from html import escape

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QShowEvent
from PySide6.QtWidgets import QLabel, QWidget

from inksplit.drawing.spectra import paint_spectra
from inksplit.engine.sources import Source
from inksplit.engine.spectra import Spectrum, ink_spectrum, pixel_spectrum
from inksplit.gui.desk import Desk
from inksplit.gui.tasks.worker import Latest
from inksplit.gui.widgets import described


class SpectraPlot(QWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        tip = "Each band's value as a share of the paper's. A ribbon holds eight in ten of an ink's pixels"
        described(self, "Spectra", tip)
        self.setMinimumHeight(120)
        self.desk, self.legend = desk, QLabel(wordWrap=True, textFormat=Qt.TextFormat.RichText)
        self.source: Source | None = None
        self.inks: list[Spectrum] = []
        self.under_cursor: Spectrum | None = None
        self._ink_lane, self._cursor_lane = Latest(self), Latest(self)
        self._asked: object = None
        desk.live.changed.connect(self._follow)
        desk.display.hovered.connect(self._hover)

    def showEvent(self, event: QShowEvent) -> None:
        self._follow()

    def _follow(self) -> None:
        ready = self.desk.live.ready if self.desk.session.is_open else None
        source = ready.source if ready and ready.source.stack else None
        if source is not self.source:
            self._ink_lane.drop()
            self._cursor_lane.drop()
            self.source, self.under_cursor, self._asked = source, None, None
            self._show_inks([])
        if source and self.isVisible():
            painted = [
                (mask, ink.name, ink.colour, brush.role == "paper")
                for ink, brush, mask in self.desk.session.painted
            ]
            if painted != self._asked:
                self._asked = painted
                self._ink_lane.submit(
                    lambda _: [ink_spectrum(source, *each) for each in painted], self._show_inks
                )

    def _show_inks(self, spectra: list[Spectrum | None]) -> None:
        self.inks = [each for each in spectra if each]
        names = [f'<span style="color:{each.colour}">■</span>&nbsp;{escape(each.name)}' for each in self.inks]
        self.legend.setText(" &nbsp;".join([*names, "┅&nbsp;Cursor"]))
        self.update()

    def _hover(self, pixel: tuple[int, int] | None) -> None:
        if (source := self.source) and pixel and self.isVisible():
            self._cursor_lane.submit(lambda _: pixel_spectrum(source, pixel), self._show_cursor)
        else:
            self._cursor_lane.drop()
            self._show_cursor(None)

    def _show_cursor(self, spectrum: Spectrum | None) -> None:
        self.under_cursor = spectrum
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.source:
            spectra = [*self.inks, *filter(None, [self.under_cursor])]
            with QPainter(self) as painter:
                paint_spectra(
                    painter, QRectF(self.rect()), self.palette().text().color(), self.source.bands, spectra
                )
