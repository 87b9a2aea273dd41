"""A case's report, as a PDF with selectable text and lossless pictures."""

from pathlib import Path

from PySide6.QtGui import QFontMetricsF, QPainter

from inksplit import __version__
from inksplit.basics import Progress, Refusal, unwatched
from inksplit.case.case import Case
from inksplit.case.evidence import Id
from inksplit.case.locating import protect_case
from inksplit.case.review import examiners_work
from inksplit.case.work import Work
from inksplit.engine.kind import evaluate, is_begun, title_of
from inksplit.engine.sources import Sources
from inksplit.memo import Memo
from inksplit.report.analysis import Chapter, chapter
from inksplit.report.checks import confirm, confirm_evidence
from inksplit.report.choices import PAPERS, Choices
from inksplit.report.content import TITLE, contents
from inksplit.report.figures import MOST_PIXELS, Figures
from inksplit.report.layout import INK, QUIET, WIDTH, Page, rule, within
from inksplit.report.lettering import font, lines, require_fonts, shortened
from inksplit.report.printing import to_pdf
from inksplit.storage import replacing

WORKING = 0.75  # of the time goes to recomputing, and the rest to compressing pictures
TOP, BOTTOM = 76, 68  # margins, in 96ths of an inch
# The pixels of all the analyses' enhanced pictures together, which keeps a report to about 15 MB. With very
# many, each still has FEWEST_PIXELS, and the file grows.
SHARED_PIXELS, FEWEST_PIXELS = 4_400_000, 330_000
FIRST_PAGES, FURTHER_PAGES = 4, 5 / 3  # aimed at: for a report of one analysis, and for each one more


def reportable(case: Case) -> list[Work]:
    """The examiner's own analyses that have been begun, in the order of their pages."""
    return sorted(
        filter(is_begun, examiners_work(case).works), key=lambda work: list(case.pages).index(work.page.id)
    )


def _margins(painter: QPainter, case_id: str, place: str, height: float) -> None:
    face = font(10)
    rule(painter, -14)
    rule(painter, height + 12)
    painter.setPen(QUIET)
    identity = lines(
        f"Case {shortened(case_id, 200)}" if case_id.strip() else "No case number", face, WIDTH - 110
    )
    for index, line in enumerate(reversed(identity[:3])):
        line.draw(painter, 0, -21 - 12 * index)
    lines(place, face, WIDTH)[0].draw(painter, WIDTH - QFontMetricsF(face).horizontalAdvance(place), -21)
    lines(f"{TITLE} · InkSplit {__version__}", face, WIDTH)[0].draw(painter, 0, height + 26)


class Draft:
    """Reports of one case. What they share is worked out once, so that a preview follows the choices."""

    def __init__(self, case: Case, sources: Sources, saved: bool = True) -> None:
        """`saved` is whether a case file holds this work."""
        self.case, self._sources, self._saved = case, sources, saved
        self._remarks: dict[Id, str] = {}
        self._chapters = Memo[Chapter | None](2 * len(case.analyses))

    def _chapter(self, work: Work, most: float, annex: bool, progress: Progress) -> Chapter | None:
        """None for an analysis that is unfinished."""
        for page in work.pages:  # evidence that cannot be read must not pass for that
            self._sources.plain(page, lambda share: progress(0.2 * share))
        try:
            result = evaluate(work, self._sources, lambda share: progress(0.2 + 0.2 * share))
        except Refusal as refusal:
            if work.analysis.record:
                raise Refusal(f"“{title_of(work)}” no longer gives a result. {refusal}") from refusal
            return None
        figures, id_ = Figures(result, self._sources, most, lambda _: progress(0.8)), work.analysis.id
        if id_ not in self._remarks:
            self._remarks[id_] = confirm(
                result, figures.frame(figures.box), lambda s: progress(0.4 + 0.4 * s)
            )
        return chapter(figures, self._remarks[id_], annex)

    def _pages(self, choices: Choices, height: float, progress: Progress) -> list[Page]:
        """One page of evidence is in memory at a time."""
        works = reportable(self.case)
        chosen = [w for w in works if choices.analyses is None or w.analysis.id in choices.analyses]
        omitted = [(work, "left out of this report by the examiner") for work in works if work not in chosen]
        most = min(MOST_PIXELS, max(SHARED_PIXELS / max(len(chosen), 1), FEWEST_PIXELS))
        chapters = []
        for done, work in enumerate(chosen):

            def make(work: Work = work, done: int = done) -> Chapter | None:
                return self._chapter(work, most, choices.annex, lambda s: progress((done + s) / len(chosen)))

            if made := self._chapters.recall((work.analysis.id, most, choices.annex), make):
                chapters.append(made)
            else:
                omitted.append((work, "unfinished, with no result"))
        if not chapters:
            raise Refusal("There is no finished analysis to report; choose one, or paint the masks and save.")
        aim = FIRST_PAGES + FURTHER_PAGES * (len(chapters) - 1)
        return within(contents(self.case, chapters, omitted, choices, self._saved), height, aim)

    def pdf(self, choices: Choices, progress: Progress = unwatched) -> bytes:
        """Safe in any thread once Qt runs."""
        require_fonts()
        confirm_evidence(self.case.evidence, self.case)
        across, down = PAPERS[choices.stationery.paper]
        pages = self._pages(choices, down - TOP - BOTTOM, lambda share: progress(WORKING * share))

        def paint(painter: QPainter, index: int) -> None:
            painter.translate((across - WIDTH) / 2, TOP)
            place = f"Page {index + 1} of {len(pages)}"
            _margins(painter, self.case.header.case_id, place, down - TOP - BOTTOM)
            for y, draw in pages[index]:
                progress(WORKING + (1 - WORKING) * index / len(pages))
                painter.save()
                painter.translate(0, y)
                painter.setPen(INK)
                draw(painter)
                painter.restore()

        return to_pdf(TITLE, (across, down), len(pages), paint)

    def write(self, path: Path, choices: Choices, progress: Progress = unwatched) -> None:
        protect_case(path, self.case)
        if path.suffix.lower() != ".pdf":
            raise Refusal(f"A report is a PDF file, and {path.name} is not; end its name in .pdf.")
        with replacing(path) as file:
            file.write(self.pdf(choices, progress))


def write_report(case: Case, path: Path, progress: Progress = unwatched, annex: bool = False) -> None:
    """Every analysis, on A4 with no letterhead."""
    Draft(case, Sources()).write(path, Choices(annex=annex), progress)
