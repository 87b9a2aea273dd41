"""Painted pages as a PDF, and a PDF's pages as pictures."""

from collections.abc import Callable

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QSizeF
from PySide6.QtGui import QImage, QPageLayout, QPageSize, QPainter, QPdfWriter

from inksplit import __version__
from inksplit.basics import Progress
from inksplit.drawing.images import to_image


def to_pdf(
    title: str, paper: tuple[float, float], count: int, paint: Callable[[QPainter, int], None]
) -> bytes:
    """`paint` is given each page's index. It draws in 96ths of an inch, the unit of `paper`."""
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setPageSize(QPageSize(QSizeF(*sorted(paper)) / 96, QPageSize.Unit.Inch))
    if paper[0] > paper[1]:
        writer.setPageOrientation(QPageLayout.Orientation.Landscape)
    writer.setPageMargins(QMarginsF())
    writer.setResolution(96)
    writer.setTitle(title)
    writer.setCreator(f"InkSplit {__version__}")
    with QPainter(writer) as painter:
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        for index in range(count):
            if index:
                writer.newPage()
            painter.save()
            paint(painter, index)
            painter.restore()
    return bytes(buffer.data().data())


def page_images(pdf: bytes, width: int, progress: Progress) -> list[QImage]:
    """Each page as a reader will see it, `width` pixels across."""
    import pypdfium2

    from inksplit.imaging.formats.pdf import PDFIUM

    images = []
    with PDFIUM, pypdfium2.PdfDocument(pdf) as document:
        for index, page in enumerate(document):
            progress(index / len(document))
            bitmap = page.render(width / page.get_width(), rev_byteorder=True)
            images.append(to_image(bitmap.to_numpy()))
            bitmap.close()  # here, under the lock, and not whenever it is collected
            page.close()
    return images
