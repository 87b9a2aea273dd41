"""The live 2-D feature histogram."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QRectF, Qt

from inksplit.basics import DESIRED, UNDESIRED
from inksplit.drawing.style import ON_GREY
from inksplit.methods.removal.histograms import FeatureHistogram

GREY = "#808080"


class FeaturePlot(pg.PlotWidget):
    def __init__(self) -> None:
        super().__init__(background=None, enableMenu=False)
        self.histogram: FeatureHistogram | None = None
        plot = self.getPlotItem()
        plot.hideButtons()
        plot.vb.setMouseEnabled(False, False)
        plot.vb.setBackgroundColor(GREY)
        plot.vb.disableAutoRange()
        self._image = pg.ImageItem(axisOrder="row-major")
        # Crosses as pairs of line ends, which Qt draws many times faster than a scatter plot's symbols.
        self._samples = [
            pg.PlotCurveItem(pen=ON_GREY[label], connect="pairs") for label in (DESIRED, UNDESIRED)
        ]
        self._line = pg.InfiniteLine(pen=pg.mkPen("k", width=2))
        self._margins = [pg.InfiniteLine(pen=pg.mkPen("k", style=Qt.PenStyle.DashLine)) for _ in range(2)]
        self._means = pg.ScatterPlotItem(symbol="o", size=10, pen="k", brush="w")
        self._points = pg.ScatterPlotItem(symbol="d", size=14, pen="w", brush="k")
        self._items = [self._image, *self._samples, self._line, *self._margins, self._means, self._points]
        for item in self._items:
            plot.addItem(item)
        self._colour_axes()
        self.show_histogram(None)

    def _colour_axes(self) -> None:
        ink = self.palette().text().color()
        for side, title in (("bottom", "x (radians)"), ("left", "y (radians)")):
            axis = self.getPlotItem().getAxis(side)
            axis.enableAutoSIPrefix(False)
            axis.setPen(ink)
            axis.setTextPen(ink)
            axis.setStyle(maxTickLevel=0)
            axis.setLabel(title, color=ink.name())
        self.setBackground(self.palette().window().color())

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and "_items" in vars(self):
            self._colour_axes()
        super().changeEvent(event)

    def show_histogram(self, histogram: FeatureHistogram | None) -> None:
        self.histogram = histogram
        for item in self._items:
            item.setVisible(histogram is not None)
        if histogram is None:
            return
        boundary, span = histogram.boundary, histogram.high - histogram.low
        rect = QRectF(*histogram.low, *span)
        self._image.setImage((255 * histogram.shade).astype(np.uint8), levels=(0, 255), rect=rect)
        view = self.getPlotItem().vb
        arm = 2.5 * span / np.maximum([view.width(), view.height()], 100)
        plus, cross = np.array([[(-1, 0), (1, 0), (0, -1), (0, 1)], [(-1, -1), (1, 1), (-1, 1), (1, -1)]])
        for item, points, ends in zip(
            self._samples, (boundary.desired, boundary.undesired), (plus, 0.8 * cross)
        ):
            item.setData(*(points[:, None] + ends * arm).reshape(-1, 2).T, connect="pairs")
        for line, side in zip((self._line, *self._margins), (0, 1, -1)):
            line.setAngle(90 + float(np.degrees(np.arctan2(*boundary.normal[::-1]))))
            line.setPos((boundary.crossing + side * boundary.margin * boundary.normal).tolist())
        self._means.setData(*boundary.means.T)
        self._points.setData(*boundary.points.T)
        view.setRange(rect, padding=0)
