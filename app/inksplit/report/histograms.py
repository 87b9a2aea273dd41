"""The paper's two histograms, as a figure."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from inksplit.basics import Box
from inksplit.drawing.cube import Viewpoint, make_cloud, paint_cube
from inksplit.drawing.features import paint_features
from inksplit.engine.glance import Glance
from inksplit.report.blocks import Figure, Plot
from inksplit.report.layout import INK

SHARPNESS = 3  # pixels of the colour cube to a 96th of an inch


def histograms(glance: Glance, around: Box, names: dict[int, str], remark: str = "") -> Figure:
    """The colours of a box, and the painted inks' angles if there are two. `remark` follows the latter."""
    source, samples, histogram = glance.source, glance.samples, glance.histogram
    cloud = make_cloud(source, glance.spread(around), samples, SHARPNESS)

    def cube(painter: QPainter, rect: QRectF) -> None:
        # Drawn as one picture, since thousands of translucent ones would choke a printer.
        image = QImage((rect.size() * SHARPNESS).toSize(), QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(SHARPNESS)
        image.fill("white")
        with QPainter(image) as inner:
            inner.setFont(painter.font())
            paint_cube(inner, rect.translated(-rect.topLeft()), cloud, Viewpoint(), INK, names)
        painter.drawImage(rect, image)

    panels: list[tuple[str, Plot]] = [("Colours in RGB", cube)]
    caption = "The colour histogram: each halo is a bin of colours, larger where it holds more pixels."
    if samples:
        caption += " Arrows run from the paper to each ink's mean."
        caption += " The SVM finds no line between the inks' angles to plot." * (not histogram)
    if histogram:
        panels.append(
            ("Colour angles", lambda painter, rect: paint_features(painter, rect, histogram, INK, names))
        )
        caption += (
            " In the histogram of their angles from the paper (Berger and Veenman), the first ink lightens "
            f"the grey and the second darkens it; crosses are the samples given to the SVM. {remark}"
        )
    return Figure(panels, caption.strip(), 280)
