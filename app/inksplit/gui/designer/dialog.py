"""The designer's controls, beside the exhibit that they give."""

from collections.abc import Sequence
from functools import partial
from string import ascii_lowercase

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QLineEdit,
    QListWidget,
    QMenu,
    QPlainTextEdit,
    QRadioButton,
    QWidget,
)

from inksplit.basics import Box, Progress
from inksplit.case.exhibit import MOST_COLUMNS, MOST_PANELS, Exhibit
from inksplit.gui import dialogs
from inksplit.gui.designer.design import Design, panels_of
from inksplit.gui.designer.proof import Proof, ProofView
from inksplit.gui.desk import Desk
from inksplit.gui.preview import Job, Preview, exported_from, push_button, side_by_side
from inksplit.gui.widgets import PROBLEM, Choice, described, form, row, text
from inksplit.report.choices import remembered
from inksplit.report.exhibit import MOST_LETTERS, Exhibits
from inksplit.report.items import page_name
from inksplit.report.lettering import shortened
from inksplit.report.panels import title

COLUMNS = {0: "Automatic"} | {count: str(count) for count in range(1, MOST_COLUMNS + 1)}


def _tick(words: str, tip: str) -> QCheckBox:
    return described(QCheckBox(words), words, tip)


class Designer(QDialog):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk.window)
        self.setWindowTitle("Exhibits")
        self.desk, self.design = desk, (design := Design(desk, self))
        self._exhibits = Exhibits(desk.session.case, desk.session.sources)
        self._drawn: Exhibit | None = None
        self.proof = ProofView()
        self.preview = Preview(self.proof, self._job)
        self.saved = Choice("Exhibit", "The exhibits that are kept in the case", self._pick)
        self.new = push_button("New", "Another exhibit, of what the window shows", design.new)
        self.delete = push_button("Delete", "Take this exhibit out of the case", design.delete)
        self.title = described(
            QLineEdit(maxLength=200), "Title", "Heads the exhibit, and is its name in the case"
        )
        self.caption = described(QPlainTextEdit(tabChangesFocus=True), "Caption", "Under all the panels")
        self.caption.setFixedHeight(7 * self.fontMetrics().height() // 2)
        self.columns = Choice("Columns", "Panels side by side", lambda count: design.change(columns=count))
        self.panels = described(QListWidget(), "Panels", "")
        self.panels.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.panels.setMinimumHeight(60)
        self.add = push_button(
            "Add", "A page, a capture or an analysis, from anywhere in the case", lambda: None
        )
        self.add.setMenu(self._menu())
        self.remove = push_button("Remove", "Take this panel out", partial(design.move, None))
        self.earlier = push_button("Up", "Move this panel earlier", partial(design.move, -1))
        self.later = push_button("Down", "Move this panel later", partial(design.move, 1))
        self.words = described(QLineEdit(maxLength=MOST_LETTERS), "Panel's caption", "Under this panel")
        self.annotated = _tick("Annotations", "The arrows, labels and measurements drawn on the page")
        self.scale_bar = _tick("Scale bar", "It needs the page's resolution")
        self.crops = described(QRadioButton("crop it"), "Drag to crop", "")
        self.enlarges = described(QRadioButton("enlarge an inset"), "Drag for an inset", "")
        self.linked = _tick("Likewise in matching panels", "Those that show the same part of the same page")
        self.whole = push_button("Whole page", "Undo the crop", lambda: self._frame(region=None))
        self.no_inset = push_button("No inset", "Remove the inset", lambda: self._frame(inset=None))
        self.write = push_button("Export…", "As a PDF, a TIFF or a PNG", self._write)
        self.crops.setChecked(True)
        self.linked.setChecked(True)
        side_by_side(self, self._controls(), self.preview, self.write)
        self._connect()
        self._show()

    def _controls(self) -> QWidget:
        rows = form(controls := QWidget())
        if self.design.notice:
            rows.addRow(notice := text(self.design.notice))
            notice.setStyleSheet(PROBLEM)
        rows.addRow(row(self.saved, self.new, self.delete))
        rows.addRow("Title", self.title)
        rows.addRow("Caption", self.caption)
        rows.addRow("Columns", self.columns)
        rows.addRow(text("Panels", bold=True))
        rows.addRow(self.panels)
        rows.addRow(row(self.add, self.remove, self.earlier, self.later))
        rows.addRow("Its caption", self.words)
        rows.addRow(row(self.annotated, self.scale_bar))
        rows.addRow(text("Drag on a picture to", bold=True))
        rows.addRow(row(self.crops, self.enlarges))
        rows.addRow(self.linked)
        rows.addRow(row(self.whole, self.no_inset))
        return controls

    def _connect(self) -> None:
        design = self.design
        design.changed.connect(self._show)
        self.title.textEdited.connect(lambda words: design.change(title=words))
        self.caption.textChanged.connect(lambda: design.change(caption=self.caption.toPlainText()))
        self.words.textEdited.connect(lambda words: design.change_panel(caption=words))
        self.annotated.clicked.connect(lambda on: design.change_panel(annotated=on))
        self.scale_bar.clicked.connect(lambda on: design.change_panel(scale_bar=on))
        for picked in (self.panels.currentRowChanged, self.proof.picked):
            picked.connect(lambda index: design.show(design.exhibit, index))
        self.proof.dragged.connect(
            lambda box: self._frame(**{"region" if self.crops.isChecked() else "inset": box})
        )

    def _menu(self) -> QMenu:
        case, menu = self.desk.session.case, QMenu(self)
        for page in case.pages.values():
            own = menu.addMenu(page_name(case, page.id).replace("&", "&&")) if len(case.pages) > 1 else menu
            for panel in panels_of(case, page):
                words = shortened(title(case, panel), 80).replace("&", "&&")
                own.addAction(words, partial(self.design.add, panel))
        return menu

    def _pick(self, id_: int) -> None:
        self.design.show(next(each for each in self.design.exhibits if each.id == id_))

    def _frame(self, **boxes: Box | None) -> None:
        self.design.change_panel(self.linked.isChecked(), **boxes)

    def _show(self) -> None:
        design, case = self.design, self.desk.session.case
        exhibit, panel, count = design.exhibit, design.panel, len(design.exhibit.panels)
        self.saved.offer({each.id: each.title or "Untitled" for each in design.exhibits}, exhibit.id)
        self.columns.offer(COLUMNS, exhibit.columns)
        for editor, words in (self.title, exhibit.title), (self.words, panel.caption if panel else ""):
            if editor.text() != words:
                editor.setText(words)
        with QSignalBlocker(self.caption), QSignalBlocker(self.panels):
            if self.caption.toPlainText() != exhibit.caption:
                self.caption.setPlainText(exhibit.caption)
            if exhibit != self._drawn:
                self.panels.clear()
                for letter, each in zip(ascii_lowercase, exhibit.panels):
                    self.panels.addItem(f"({letter}) {title(case, each)} · {page_name(case, each.page)}")
            self.panels.setCurrentRow(design.index)
        self.annotated.setChecked(bool(panel and panel.annotated))
        self.scale_bar.setChecked(bool(panel and panel.scale_bar))
        usable: dict[QWidget, object] = dict.fromkeys(
            (self.remove, self.words, self.annotated, self.scale_bar), panel
        )
        usable |= {
            self.add: count < MOST_PANELS,
            self.earlier: design.index,
            self.later: design.index < count - 1,
        }
        usable |= {self.whole: panel and panel.region, self.no_inset: panel and panel.inset}
        for widget, enabled in usable.items():
            widget.setEnabled(bool(enabled))
        self.proof.current = design.index
        self.proof.update()
        if exhibit != self._drawn:
            self._drawn, self.proof.stale = exhibit, True
            self.preview.refresh()

    def _job(self, room: QSize) -> Job:
        exhibits, exhibit = self._exhibits, self.design.exhibit

        def job(progress: Progress) -> tuple[Sequence[QImage], str]:
            proof = Proof(exhibits, exhibit, room, progress)
            return [proof], "{} × {} pixels as a picture, or one page as a PDF".format(*proof.full_size)

        return job

    def _write(self) -> None:
        exhibits, exhibit, paper = self._exhibits, self.design.exhibit, remembered().paper
        if not self.design.notice:
            self.design.keep()
        kinds = f"PDF (*.pdf);;{dialogs.PICTURES}"
        exported_from(
            self, self.desk, "exhibit", kinds, lambda to, told: exhibits.write(exhibit, to, paper, told)
        )
