"""The small dialogs, and the settings that remember where they were last used."""

import re
from pathlib import Path

from PySide6.QtCore import QSettings, Qt
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QInputDialog,
    QMessageBox,
    QPlainTextEdit,
    QVBoxLayout,
    QWidget,
)

from inksplit.gui.widgets import described, text
from inksplit.storage import exists, user_folder

_ENDINGS = (
    "*.tif *.tiff *.png *.jpg *.jpeg *.pdf *.bmp *.webp *.jp2 *.heic *.heif "
    "*.dng *.cr2 *.cr3 *.nef *.arw *.raf *.orf *.rw2"
)
SCANS = f"Scans ({_ENDINGS});;All files (*)"
SCANS_AND_CASES = f"Scans and cases (*.inksplit {_ENDINGS});;All files (*)"
PICTURES = "TIFF (*.tif *.tiff);;PNG (*.png)"


def settings() -> QSettings:
    return QSettings(str(user_folder("settings") / "window.ini"), QSettings.Format.IniFormat)


def _box(parent: QWidget | None, icon: QMessageBox.Icon, words: str) -> QMessageBox:
    box = QMessageBox(icon, "InkSplit", words, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    return box


def tell(parent: QWidget | None, words: str, details: str = "") -> None:
    box = _box(parent, QMessageBox.Icon.Warning, words)
    box.setDetailedText(details)
    box.exec()
    box.deleteLater()


def ask(parent: QWidget, words: str, *answers: str) -> str:
    """The answer chosen. The first is the default, and the last is what Escape means."""
    box = _box(parent, QMessageBox.Icon.Question, words)
    buttons = [box.addButton(answer, QMessageBox.ButtonRole.ActionRole) for answer in answers]
    box.setDefaultButton(buttons[0])
    box.setEscapeButton(buttons[-1])
    box.exec()
    box.deleteLater()
    return next((a for a, button in zip(answers, buttons) if button is box.clickedButton()), answers[-1])


def ask_text(parent: QWidget, title: str, question: str, suggestion: str) -> str | None:
    words, accepted = QInputDialog.getText(parent, title, question, text=suggestion)
    return words.strip() if accepted else None


def ask_choice(parent: QWidget, title: str, question: str, options: list[str]) -> int | None:
    numbered = [f"{number}. {option}" for number, option in enumerate(options, 1)]
    chosen, accepted = QInputDialog.getItem(parent, title, question, numbered, editable=False)
    return numbered.index(chosen) if accepted else None


def show_lines(parent: QWidget, title: str, summary: str, lines: list[str]) -> None:
    """An outcome, with its details open to read and to copy."""
    dialog = QDialog(parent)
    dialog.setWindowTitle(title)
    dialog.resize(720, 380)
    record = described(QPlainTextEdit(readOnly=True), "Details", "Select to copy")
    record.setPlainText("\n".join(lines))
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
    buttons.rejected.connect(dialog.reject)
    copy = buttons.addButton("Copy", QDialogButtonBox.ButtonRole.ActionRole)
    copy.setToolTip("Copy all of this, for your records")
    copy.clicked.connect(lambda: QApplication.clipboard().setText("\n".join([summary, *lines])))
    column = QVBoxLayout(dialog)
    for widget in (text(summary, bold=True), record, buttons):
        column.addWidget(widget)
    dialog.exec()
    dialog.deleteLater()


def _choose(dialog: QFileDialog) -> list[Path]:
    chosen = [Path(name) for name in dialog.selectedFiles()] if dialog.exec() else []
    dialog.deleteLater()
    if chosen:
        settings().setValue("folder", str(chosen[0].parent))
    return chosen


def _browser(parent: QWidget, title: str, kinds: str, mode: QFileDialog.FileMode) -> QFileDialog:
    dialog = QFileDialog(parent, title, str(settings().value("folder", str(Path.home()))), kinds)
    dialog.setFileMode(mode)
    return dialog


def choose_file(parent: QWidget, title: str, kinds: str) -> Path | None:
    return next(iter(_choose(_browser(parent, title, kinds, QFileDialog.FileMode.ExistingFile))), None)


def choose_files(parent: QWidget, title: str, kinds: str) -> list[Path]:
    return _choose(_browser(parent, title, kinds, QFileDialog.FileMode.ExistingFiles))


def choose_folder(parent: QWidget, title: str) -> Path | None:
    return next(iter(_choose(_browser(parent, title, "", QFileDialog.FileMode.Directory))), None)


def choose_target(parent: QWidget, title: str, name: str, kinds: str) -> Path | None:
    dialog = _browser(parent, title, kinds, QFileDialog.FileMode.AnyFile)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(Path(name).suffix)
    dialog.filterSelected.connect(lambda kind: dialog.setDefaultSuffix(kind.split("*")[1].strip(" )")))
    dialog.selectFile(name)
    path = next(iter(_choose(dialog)), None)
    if path is None or path.suffix.lower() in re.findall(r"\.\w+", kinds):
        return path
    path = path.with_name(f"{path.name}.{dialog.defaultSuffix()}")  # "Item 3.2" has a dot but no ending
    if exists(path) and ask(parent, f"{path.name} exists already.", "Replace it", "Cancel") == "Cancel":
        return None
    return path
