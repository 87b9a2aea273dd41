"""Everything that the window writes, by the code that the command line uses. Each file is logged."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMainWindow

from inksplit.api import verify
from inksplit.basics import Progress
from inksplit.case.case import Export
from inksplit.case.evidence import protect_evidence
from inksplit.case.export import export_result, logged, provenance, write_srgb
from inksplit.case.file import sealed
from inksplit.case.result import Result, evaluate
from inksplit.case.source import prepare
from inksplit.drawing.images import SHARPNESS, Paint, to_picture
from inksplit.gui import dialogs
from inksplit.gui.jobs import Jobs
from inksplit.gui.live import Live
from inksplit.gui.plots.cube import CubePlot
from inksplit.imaging.write import write_labels, write_picture
from inksplit.profiles import library
from inksplit.storage import protect

Writer = Callable[[Path, Progress], Export | None]


class Exports(QObject):
    def __init__(self, window: QMainWindow, live: Live, jobs: Jobs) -> None:
        super().__init__(window)
        self.window, self.live, self.session, self.jobs = window, live, live.session, jobs

    def _evaluation(self) -> Callable[[Progress], Result]:
        """Of the analysis as it stands now, never of a preview that may be a stroke behind."""
        scan, analysis, source = (
            self.session.scan,
            self.session.analysis,
            self.live.sheet.source if self.live.sheet else None,
        )
        return lambda progress: evaluate(prepare(scan, analysis, progress, source), analysis)

    def _log(self, export: Export) -> None:
        case = self.session.case
        self.session.amend(replace(case, exports=(*case.exports, export)))
        self.window.statusBar().showMessage(f"Wrote {Path(export.path).name}", 8000)

    def _write(self, kind: str, ending: str, kinds: str, write: Writer) -> None:
        session = self.session
        name = session.scan.path.stem + f"-page{session.scan.page}" * (session.scan.pages > 1) + ending
        if not (path := dialogs.choose_target(self.window, f"Export the {kind}", name, kinds)):
            return
        inputs, page = (
            [*session.case.inputs, session.scan.path, *filter(None, [session.path])],
            session.place.page,
        )

        evidence = session.case.evidence

        def job(progress: Progress) -> Export:
            protect(path, inputs)
            protect_evidence(path, evidence)
            return write(path, progress) or logged(kind, path, page)

        self.jobs.start(f"Writing the {kind}", job, self._log)

    def result(self) -> None:
        evaluation, page, details = self._evaluation(), self.session.place.page, self.session.case.details

        def write(path: Path, progress: Progress) -> Export:
            return export_result(evaluation(progress), path, page, details, progress)

        self._write("result", f"-{self.session.analysis.view}.tif", dialogs.PICTURES, write)

    def exhibit(self) -> None:
        evaluation, details = self._evaluation(), self.session.case.details
        region = (
            "the cropped region"
            if self.session.analysis.crop
            else "the whole page (the Crop tool picks a part)"
        )
        caption = dialogs.ask_text(
            self.window, "Exhibit", f"Caption for {region}:", self.session.analysis.name
        )

        def write(path: Path, progress: Progress) -> None:
            from inksplit.report.exhibit import write_exhibit

            write_exhibit(evaluation(progress), details, path, caption or "", progress)

        if caption is not None:
            self._write("exhibit", "-exhibit.tif", dialogs.PICTURES, write)

    def report(self) -> None:
        case, scan = self.session.case, self.session.scan

        def write(path: Path, progress: Progress) -> None:
            from inksplit.report.pdf import write_report

            write_report(sealed(case, progress, scan), path, progress)

        self._write("report", "-report.pdf", "PDF (*.pdf)", write)

    def page(self) -> None:
        scan, profile = self.session.scan, self.session.analysis.profile
        self._write("page", "-srgb.tif", dialogs.PICTURES, lambda path, p: write_srgb(scan, profile, path, p))

    def masks(self) -> None:
        marks = self.session.marks

        def write(path: Path, _: Progress) -> None:
            write_labels(marks.within((0, 0, *marks.size)), path)

        self._write("masks", "-masks.png", "PNG (*.png)", write)

    def _plot(self, kind: str, paint: Paint) -> None:
        session = self.session
        scan, analysis, details = session.scan, session.analysis, session.case.details

        def write(path: Path, _: Progress) -> None:
            picture, told = to_picture(paint), provenance(scan, analysis, details, plot=kind)
            write_picture(path, [picture], (picture.shape[1], picture.shape[0]), None, None, told)

        self._write(kind, f"-{kind.replace(' ', '-')}.png", "PNG (*.png);;TIFF (*.tif *.tiff)", write)

    def features(self) -> None:
        from inksplit.drawing.features import paint_features

        if histogram := self.live.glance.histogram:
            names = self.session.names
            self._plot(
                "feature histogram", lambda on, rect, ink: paint_features(on, rect, histogram, ink, names)
            )

    def cube(self, plot: CubePlot) -> None:
        if paint := plot.painter(SHARPNESS):
            self._plot("colour histogram", paint)

    def comparison(self) -> None:
        from inksplit.drawing.comparison import paint_comparison

        if (result := self.live.preview.result) and (found := result.comparison):
            self._plot("comparison plot", lambda on, rect, ink: paint_comparison(on, rect, found, ink))

    def verify(self) -> None:
        """It is the saved file that is checked, since an edit has no record to be checked against."""
        from inksplit.case.verification import Verification

        if not (path := self.session.path):
            dialogs.tell(self.window, "This case has no file to verify yet; save it first.")
            return
        since = " This is the case as last saved, without your changes since." * self.session.unsaved

        def show(found: Verification) -> None:
            dialogs.show_lines(
                self.window, "Verification", found.summary + since, list(map(str, found.checks))
            )

        self.jobs.start("Verifying", lambda progress: verify(path, progress), show)

    def batch(self) -> None:
        from inksplit.case.batch import Outcome, run_batch

        evaluation, details = self._evaluation(), self.session.case.details
        scans = dialogs.choose_files(self.window, "Scans to apply these inks to", dialogs.SCANS)
        if not (folder := scans and dialogs.choose_folder(self.window, "Folder for the results")):
            return

        own, profile = self.session.analysis.profile, None
        if own and (others := [each for each in library.profiles() if each != own]):
            names = [f"{own.name} (as in this case)", *(each.name for each in others)]
            if (
                index := dialogs.ask_choice(self.window, "Batch", "The profile of these scans:", names)
            ) is None:
                return
            profile = [own, *others][index]

        def show(done: tuple[Path, list[Outcome]]) -> None:
            manifest, outcomes = done
            self._log(logged("batch manifest", manifest))
            written, flagged = sum(not o.error for o in outcomes), sum(bool(o.flag) for o in outcomes)
            summary = f"{written} of {len(outcomes)} pages written, {flagged} flagged. See {manifest.name}."
            dialogs.show_lines(self.window, "Batch", summary, [str(outcome) for outcome in outcomes])

        self.jobs.start(
            "Batch",
            lambda p: run_batch(evaluation(p), scans, Path(folder), details, p, profile=profile),
            show,
        )
