"""The live 2-D feature histogram."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from inksplit.basics import DESIRED, UNDESIRED
from inksplit.drawing.features import paint_features
from inksplit.gui.state.live import Live
from inksplit.gui.state.session import Session
from inksplit.gui.widgets import described
from inksplit.methods.removal.histograms import FeatureHistogram

WAITING = "Paint the paper and both inks to see the SVM's line between them."
LETTERING = 0.85  # of the window's font, so that the legend leaves the plot some room


def ink_names(session: Session) -> dict[int, str]:
    """What the plots call the two inks."""
    brushes = {
        label: session.kind.brush(role) for label, role in ((DESIRED, "desired"), (UNDESIRED, "undesired"))
    }
    return {label: brush.name if brush else "Ink" for label, brush in brushes.items()}


class FeaturePlot(QWidget):
    def __init__(self, live: Live) -> None:
        super().__init__()
        self.live = live
        self.histogram: FeatureHistogram | None = None
        tip = "Each painted pixel's direction from the paper's colour, and the line that parts the inks"
        described(self, "Feature histogram", tip)
        self.setMinimumHeight(200)
        font = self.font()
        font.setPointSizeF(LETTERING * font.pointSizeF())
        self.setFont(font)
        live.changed.connect(self._follow)

    def _follow(self) -> None:
        if (histogram := self.live.glance.histogram if self.live.glance else None) is not self.histogram:
            self.histogram = histogram
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if self.histogram:
                ink, names = self.palette().text().color(), ink_names(self.live.session)
                paint_features(painter, QRectF(self.rect()), self.histogram, ink, names)
            else:
                painter.setPen(self.palette().placeholderText().color())
                painter.drawText(
                    self.rect(), Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, WAITING
                )
