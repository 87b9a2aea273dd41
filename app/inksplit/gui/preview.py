"""Pages as they will be written, drawn off the window's thread."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QRectF, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QHBoxLayout,
    QPushButton,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from inksplit.basics import Progress, Refusal
from inksplit.gui.desk import Desk
from inksplit.gui.tasks.exports import Writer, export
from inksplit.gui.tasks.worker import Latest
from inksplit.gui.widgets import PROBLEM, described, text

GAP, CONTROLS = 12, 330  # logical pixels between pages, and across the controls beside them
PATIENCE = 200  # ms after the last change, so that typing does not start a job for each letter
TABLE = QColor("#6B6E73")  # what the pages lie on, in either theme
Job = Callable[[Progress], tuple[Sequence[QImage], str]]  # gives the pages, and a line about them


class Pages(QWidget):
    """One below another, as wide as there is room for; or, if `whole`, one that is all in view."""

    def __init__(self, whole: bool = False) -> None:
        super().__init__()
        self.images: Sequence[QImage] = ()
        self._whole = whole

    def places(self) -> list[QRectF]:
        places, top = [], float(GAP)
        for image in self.images:
            room = QSize(self.width() - 2 * GAP, self.height() - 2 * GAP if self._whole else 10**6)
            size = image.size().scaled(room, Qt.AspectRatioMode.KeepAspectRatio)
            places.append(QRectF((self.width() - size.width()) // 2, top, size.width(), size.height()))
            top += size.height() + GAP
        return places

    def show_images(self, images: Sequence[QImage]) -> None:
        self.images = images
        if not self._whole:
            self.setMinimumHeight(round(self.places()[-1].bottom()) + GAP if images else 0)
        self.update()

    def resizeEvent(self, _: QResizeEvent) -> None:
        self.show_images(self.images)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), TABLE)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            for image, place in zip(self.images, self.places()):
                if place.intersects(event.rect()):
                    painter.drawImage(place, image)


class Preview(QWidget):
    """`job` is asked for the work to do, given the room for it in the screen's own pixels."""

    drawn = Signal(bool)  # whether there is anything to write

    def __init__(self, pages: Pages, job: Callable[[QSize], Job]) -> None:
        super().__init__()
        self.pages, self.status, self._job = pages, text(), job
        self._lane, self._timer = Latest(self), QTimer(self, singleShot=True, interval=PATIENCE)
        self._timer.timeout.connect(self._start)
        self._area = described(QScrollArea(widgetResizable=True), "Preview", "")
        self._area.setWidget(pages)
        self._area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(self._area, 1)
        column.addWidget(self.status)

    @property
    def busy(self) -> bool:
        return self._timer.isActive() or self._lane.busy

    def refresh(self) -> None:
        self._lane.drop()
        self._say("Drawing the preview…")
        self._timer.start()

    def close_with(self, dialog: QDialog) -> None:
        """Cancel the job, and free the dialog once that has ended, since the window must not wait for it."""
        self._timer.stop()
        self._lane.drop()
        watch = QTimer(self, interval=50)
        watch.timeout.connect(lambda: None if self._lane.busy else dialog.deleteLater())
        watch.start()

    def resizeEvent(self, _: QResizeEvent) -> None:
        self.refresh()

    def _say(self, words: str, problem: bool = False) -> None:
        self.status.setText(words)
        self.status.setStyleSheet(PROBLEM if problem else "padding: 3px 0;")

    def _start(self) -> None:
        room = self._area.viewport().size() - QSize(2 * GAP, 2 * GAP)
        job = self._job(room.expandedTo(QSize(100, 100)) * self.devicePixelRatioF())

        def run(progress: Progress) -> tuple[Sequence[QImage], str]:
            try:
                return job(progress)
            except Refusal as refusal:
                return (), str(refusal)

        self._lane.submit(run, lambda answer: self._show(*answer))

    def _show(self, images: Sequence[QImage], words: str) -> None:
        self.pages.show_images(images)
        self._say(words, problem=not images)
        self.drawn.emit(bool(images))


def push_button(words: str, tip: str, pressed: Callable[[], object]) -> QPushButton:
    """One that Enter in a line of text does not press."""
    button = described(QPushButton(words, autoDefault=False), words, tip)
    button.clicked.connect(lambda: pressed())
    return button


def exported_from(dialog: QDialog, desk: Desk, kind: str, filters: str, write: Writer) -> None:
    """Ask where the file goes. Unless that is cancelled, the dialog closes and the window shows the job."""
    running = list(desk.jobs.meters)
    export(desk, kind, f"-{kind}.pdf", filters, write)
    if any(job not in running for job in desk.jobs.meters):
        dialog.accept()


def side_by_side(dialog: QDialog, controls: QWidget, preview: Preview, write: QPushButton) -> None:
    """Lay a dialog out nearly as large as its window, and have it freed once it is closed."""
    buttons, left = QDialogButtonBox(), QVBoxLayout()
    buttons.addButton(write, QDialogButtonBox.ButtonRole.ActionRole)
    buttons.addButton(push_button("Close", "", dialog.reject), QDialogButtonBox.ButtonRole.ActionRole)
    controls.setFixedWidth(CONTROLS)
    left.addWidget(controls, 1)
    left.addWidget(buttons)
    whole = QHBoxLayout(dialog)
    whole.addLayout(left)
    whole.addWidget(preview, 1)
    preview.drawn.connect(write.setEnabled)
    dialog.resize(((dialog.parentWidget() or dialog).size() * 0.92).boundedTo(QSize(1250, 1000)))
    dialog.finished.connect(lambda _: preview.close_with(dialog))
