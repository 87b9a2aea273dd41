"""What is shown of a profile: its details, its patches, and estimated reflectance."""

import html

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QWidget

from inksplit.basics import Array
from inksplit.colour.colorimetry import WAVELENGTHS
from inksplit.drawing.patches import paint_patches
from inksplit.gui.widgets import described
from inksplit.profiles.profile import Profile, spread

Reading = tuple[str, str, Array, Array | None]  # label, pen colour, CIELAB, reflectance
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


def details(profile: Profile) -> str:
    lines = [f"Device: {profile.device or 'not stated'}", f"Date: {profile.date or 'not stated'}"]
    lines += [f"Chart: {profile.chart}", f"Model: {profile.model}"]
    if (review := profile.review) is None:
        return "\n".join([*lines, "Held-out error: not recorded"])
    lines.append(f"Held-out ΔE: {spread(review.delta_e, 2)} ({review.method})")
    if review.rmse is not None:
        lines.append(f"Reflectance RMSE: {spread(review.rmse, 3)}")
    return "\n".join([*lines, *profile.notes])


class PatchPlot(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.profile: Profile | None = None
        self._cells: dict[int, QRectF] = {}
        described(self, "Patches against their reference", "Point at a patch for its name and error")
        self.setMinimumHeight(200)
        self.setMouseTracking(True)

    def show_profile(self, profile: Profile | None) -> None:
        self.profile, self._cells = profile, {}
        self.update()

    def paintEvent(self, _event: QPaintEvent) -> None:
        if self.profile is not None:
            with QPainter(self) as painter:
                ink = self.palette().text().color()
                self._cells = paint_patches(painter, QRectF(self.rect()), self.profile, ink)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.profile is None or (review := self.profile.review) is None:
            return
        for index, cell in self._cells.items():
            if cell.contains(event.position()):
                self.setToolTip(f"<p>{html.escape(review.ids[index])}: ΔE {review.delta_e[index]:.2f}</p>")


class ReflectancePlot(QWidget):
    """A line of CIELAB for each colour, over their curves where the profile has spectra."""

    def __init__(self) -> None:
        super().__init__()
        self.readings: list[Reading] = []
        self.curves = False
        described(self, "Estimated colour and reflectance", "Estimated from three channels, not measured")

    def show_readings(self, readings: list[Reading], curves: bool) -> None:
        self.readings, self.curves = readings, curves
        self.setFixedHeight(self._top() + (160 if curves else 0))
        self.setAccessibleDescription(
            "; ".join(f"{label}: CIELAB {lab.round(1).tolist()}" for label, _, lab, _ in readings)
        )
        self.update()

    def _top(self) -> int:
        # Spare rows keep the curves still as the cursor enters and leaves the page.
        return (max(len(self.readings), 4) + 1) * self.fontMetrics().height()

    def paintEvent(self, _event: QPaintEvent) -> None:
        ink, line = self.palette().text().color(), self.fontMetrics().height()
        column = self.fontMetrics().horizontalAdvance(" -000.0")
        rows = [("", "", ["L*", "a*", "b*"])]
        rows += [(label, pen, [f"{v:z.1f}" for v in lab]) for label, pen, lab, _ in self.readings]
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(ink)
            for row, (label, pen, figures) in enumerate(rows):
                if pen:
                    painter.fillRect(QRectF(0, (row + 0.5) * line - 2, 12, 4), QColor(pen))
                room = QRectF(16, row * line, self.width() - 3 * column - 16, line)
                painter.drawText(room, Qt.AlignmentFlag.AlignVCenter, label)
                for place, figure in enumerate(figures):
                    cell = QRectF(room.right() + place * column, room.top(), column, line)
                    painter.drawText(cell, _RIGHT, figure)
            if self.curves:
                frame = QRectF(self.rect()).adjusted(column * 0.7, self._top() + line / 2, -14, -line - 10)
                self._paint_curves(painter, frame, ink, line)

    def _paint_curves(self, painter: QPainter, frame: QRectF, ink: QColor, line: int) -> None:
        for share in (0, 0.5, 1):
            y = frame.bottom() - share * frame.height()
            painter.drawText(QRectF(0, y - line / 2, frame.left() - 4, line), _RIGHT, f"{share:g}")
        for step, label in enumerate(("400", "500", "600 nm", "700")):
            box = QRectF(frame.left() + step * frame.width() / 3 - 40, frame.bottom() + 2, 80, line)
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, label)
        painter.setPen(QColor(ink.red(), ink.green(), ink.blue(), 90))
        painter.drawRect(frame)
        painter.setClipRect(frame.adjusted(-1, -line / 2, 1, 1))
        across = (frame.left() + (WAVELENGTHS - 400) / 300 * frame.width()).tolist()
        for _, pen, _, spectrum in self.readings:
            if spectrum is not None:
                down = (frame.bottom() - spectrum * frame.height()).tolist()
                painter.setPen(QPen(QColor(pen), 1.6))
                painter.drawPolyline(QPolygonF(list(map(QPointF, across, down))))
