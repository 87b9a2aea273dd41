"""A case's report, as a PDF with selectable text and lossless pictures."""

from pathlib import Path

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF
from PySide6.QtGui import QFontMetricsF, QPageSize, QPainter, QPdfWriter

from inksplit import __version__
from inksplit.basics import Progress, Refusal, unwatched
from inksplit.case.case import Case
from inksplit.case.locating import protect_case
from inksplit.report.checks import confirm_evidence
from inksplit.report.content import TITLE, contents
from inksplit.report.layout import HEIGHT, INK, LEFT, QUIET, TOP, WIDTH, paginate, rule
from inksplit.report.lettering import font, lines, require_fonts, shortened
from inksplit.storage import replacing

WORKING = 0.75  # of the time goes to recomputing, and the rest to compressing pictures


def _margins(painter: QPainter, case_id: str, number: int, total: int) -> None:
    face, place = font(10), f"Page {number} of {total}"
    rule(painter, -18)
    rule(painter, HEIGHT + 14)
    painter.setPen(QUIET)
    identity = lines(
        f"Case {shortened(case_id, 200)}" if case_id.strip() else "No case id", face, WIDTH - 110
    )
    for index, line in enumerate(reversed(identity[:4])):
        line.draw(painter, 0, -25 - 12 * index)
    lines(place, face, WIDTH)[0].draw(painter, WIDTH - QFontMetricsF(face).horizontalAdvance(place), -25)
    lines(f"{TITLE} · InkSplit {__version__}", face, WIDTH)[0].draw(painter, 0, HEIGHT + 28)


def write_report(case: Case, path: Path, progress: Progress = unwatched) -> None:
    """Recompute each finished analysis of a sealed case, and report it. Safe in any thread once Qt runs."""
    protect_case(path, case)
    if path.suffix.lower() != ".pdf":
        raise Refusal(f"A report is a PDF file, and {path.name} is not; end its name in .pdf.")
    require_fonts()
    confirm_evidence(case.evidence, case)
    if not any(analysis.record for analysis in case.analyses):
        raise Refusal("The case has no finished analysis to report; paint the masks and save it.")
    with replacing(path) as file:
        pages = paginate(contents(case, lambda share: progress(WORKING * share)))
        buffer = QBuffer()
        buffer.open(QIODevice.OpenModeFlag.WriteOnly)
        writer = QPdfWriter(buffer)
        writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
        writer.setPageMargins(QMarginsF())
        writer.setResolution(96)
        writer.setTitle(TITLE)
        writer.setCreator(f"InkSplit {__version__}")
        with QPainter(writer) as painter:
            painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
            painter.translate(LEFT, TOP)
            for index, page in enumerate(pages):
                if index:
                    writer.newPage()
                _margins(painter, case.header.case_id, index + 1, len(pages))
                for y, part in page:
                    assert part.paint
                    progress(WORKING + (1 - WORKING) * index / len(pages))
                    painter.save()
                    painter.translate(0, y)
                    painter.setPen(INK)
                    part.paint(painter)
                    painter.restore()
        file.write(buffer.data().data())
