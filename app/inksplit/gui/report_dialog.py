"""The report's choices, beside the pages that they give."""

from collections.abc import Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QImage, QPixmap
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QLabel,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QPlainTextEdit,
    QWidget,
)

from inksplit.basics import Progress, Refusal
from inksplit.case.review import fingerprint
from inksplit.engine.kind import title_of
from inksplit.gui import dialogs
from inksplit.gui.desk import Desk
from inksplit.gui.preview import Job, Pages, Preview, exported_from, push_button, side_by_side
from inksplit.gui.tasks.worker import run_task
from inksplit.gui.widgets import PROBLEM, Choice, described, form, plain_tip, row, text
from inksplit.report.choices import PAPERS, Choices, Laboratory, Stationery, read_logo, remember, remembered
from inksplit.report.items import page_name
from inksplit.report.pdf import Draft, reportable
from inksplit.report.printing import page_images

UNSAVED = "The case has changes that are not saved, and the report will say so."
LOGOS = "Pictures (*.png *.jpg *.jpeg *.tif *.tiff *.bmp *.gif *.webp)"


class ReportDialog(QDialog):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk.window)
        self.setWindowTitle("Report")
        self.desk, self._usual = desk, remembered()
        self._logo = self._usual.laboratory.logo
        self.preview = Preview(Pages(), self._job)
        self.notice, self.save_case = text(UNSAVED), push_button("Save the case", "", self._save_case)
        self.notice.setStyleSheet(PROBLEM)
        self.analyses = described(QListWidget(), "Analyses", "The report names any that you leave out")
        self.analyses.setWordWrap(True)
        self.analyses.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for work in reportable(case := desk.session.case):
            item = QListWidgetItem(f"{page_name(case, work.page.id)}: {title_of(work)}", self.analyses)
            item.setData(Qt.ItemDataRole.UserRole, work.analysis.id)
            item.setToolTip(plain_tip(item.text()))
            item.setCheckState(Qt.CheckState.Checked)
        self.annex = described(
            QCheckBox("Add the annex of formulae and numbers"), "Annex", "For another expert"
        )
        self.paper = Choice("Paper", "The size of the pages", lambda _: self.preview.refresh())
        self.paper.offer({name: name for name in PAPERS}, self._usual.paper)
        self.name = described(QLineEdit(self._usual.laboratory.name), "Laboratory", "Heads the report")
        self.details = described(QPlainTextEdit(self._usual.laboratory.details), "Address", "Under its name")
        self.details.setTabChangesFocus(True)
        self.details.setFixedHeight(5 * self.fontMetrics().height())
        self.logo = described(QLabel(), "Logo", "")
        self.choose_logo = push_button("Choose…", "A picture for the head of the report", self._choose_logo)
        self.no_logo = push_button("Remove", "Have no logo", lambda: self._show_logo(b""))
        self.write = push_button("Write the PDF…", "Choose where the report goes", self._write)
        for changed in (self.analyses.itemChanged, self.annex.toggled, self.name.textChanged):
            changed.connect(lambda _: self.preview.refresh())
        self.details.textChanged.connect(self.preview.refresh)
        side_by_side(self, self._controls(), self.preview, self.write)
        self._show_logo(self._logo)
        self._take_case()

    def _controls(self) -> QWidget:
        rows = form(controls := QWidget())
        rows.addRow(self.notice)
        rows.addRow(self.save_case)
        rows.addRow(text("Analyses", bold=True))
        rows.addRow(self.analyses)
        rows.addRow(self.annex)
        rows.addRow(text("The instructions, items and your opinion come from the Case panel.", quiet=True))
        rows.addRow(text("Remembered for every case", bold=True))
        rows.addRow("Laboratory", self.name)
        rows.addRow("Address", self.details)
        rows.addRow("Logo", row(self.logo, self.choose_logo, self.no_logo))
        rows.addRow("Paper", self.paper)
        return controls

    @property
    def choices(self) -> Choices:
        items = map(self.analyses.item, range(self.analyses.count()))
        ticked = (i.data(Qt.ItemDataRole.UserRole) for i in items if i.checkState() == Qt.CheckState.Checked)
        laboratory = Laboratory(self.name.text(), self.details.toPlainText(), self._logo)
        return Choices(
            Stationery(laboratory, self.paper.currentText()), self.annex.isChecked(), frozenset(ticked)
        )

    def _take_case(self) -> None:
        session = self.desk.session
        saved = bool(
            session.path and session.as_saved and fingerprint(session.as_saved) == fingerprint(session.case)
        )
        self._draft = Draft(session.case, session.sources, saved)
        self.notice.setVisible(not saved)
        self.save_case.setVisible(not saved)
        self.preview.refresh()

    def _save_case(self) -> None:
        if self.desk.cases.save():
            self._take_case()

    def _show_logo(self, logo: bytes) -> None:
        self._logo, picture = logo, QPixmap.fromImage(QImage.fromData(logo))
        fit = Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
        self.logo.setPixmap(picture.scaled(60, 28, *fit)) if logo else self.logo.setText("None")
        self.no_logo.setEnabled(bool(logo))
        self.preview.refresh()

    def _choose_logo(self) -> None:
        path = dialogs.choose_file(self, "Choose a logo", LOGOS)
        if path and (logo := run_task(self, "Reading the logo", lambda _: read_logo(path))):
            self._show_logo(logo)

    def _job(self, room: QSize) -> Job:
        draft, choices = self._draft, self.choices

        def job(progress: Progress) -> tuple[Sequence[QImage], str]:
            images = page_images(pdf := draft.pdf(choices, progress), room.width(), progress)
            return images, f"{len(images)} pages, {len(pdf) / 1e6:.1f} MB"

        return job

    def _write(self) -> None:
        draft, choices = self._draft, self.choices
        exported_from(
            self, self.desk, "report", "PDF (*.pdf)", lambda to, told: draft.write(to, choices, told)
        )

    def done(self, result: int) -> None:
        if self.choices.stationery != self._usual:
            try:
                remember(self.choices.stationery)
            except Refusal as refusal:
                dialogs.tell(self, str(refusal))
        super().done(result)
