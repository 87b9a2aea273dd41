"""The facts of one capture, and the buttons that act on it."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import (
    QDoubleSpinBox,
    QLineEdit,
    QPushButton,
    QWidget,
)

from inksplit.case import edits
from inksplit.case.capture import Capture
from inksplit.engine.captures import alignment_in_words
from inksplit.gui.desk import Desk
from inksplit.gui.tasks.captures import check_alignment, remove_capture
from inksplit.gui.widgets import Choice, Folding, described, form, row, text
from inksplit.imaging.captures import WAVELENGTHS

KINDS = {"reflectance": "Reflectance", "luminescence": "Luminescence"}


def push_button(words: str, tip: str, run: Callable[[], object]) -> QPushButton:
    widget = described(QPushButton(words, autoDefault=False), words, tip)
    widget.setMinimumWidth(40)
    widget.clicked.connect(lambda: run())
    return widget


class CaptureDetails(QWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.session = desk.session
        self.capture: Capture | None = None
        self.error, self.file = text(), text(quiet=True)
        self.check = push_button(
            "Alignment…",
            "Check it by eye, or place points by hand",
            lambda: check_alignment(desk, self.capture) if self.capture else None,
        )
        self.remove = push_button(
            "Remove",
            "Take it off this page",
            lambda: remove_capture(desk, self.capture) if self.capture else None,
        )
        self.name = described(QLineEdit(), "Name", "What the report calls it")
        self.name.editingFinished.connect(self._rename)
        self.wavelength = described(QDoubleSpinBox(), "Wavelength", "Of the light that it recorded")
        self.wavelength.setRange(0, WAVELENGTHS[1])
        self.wavelength.setDecimals(1)
        self.wavelength.setSuffix(" nm")
        self.wavelength.setSpecialValueText("Unknown")
        self.wavelength.setKeyboardTracking(False)
        self.wavelength.valueChanged.connect(lambda value: self._change(wavelength=value or None))
        self.kind = Choice(
            "Kind", "In luminescence, ink may be lighter than the paper", lambda kind: self._change(kind=kind)
        )
        self.more = Folding("Name, wavelength and kind", "What this capture is, and its file")
        for label, widget in (("Name", self.name), ("Wavelength", self.wavelength), ("Kind", self.kind)):
            self.more.rows.addRow(label, widget)
        self.more.rows.addRow(self.file)
        rows = form(self)
        rows.addRow(self.error)
        rows.addRow(row(self.check, self.remove))
        rows.addRow(self.more)

    def _rename(self) -> None:
        if self.capture and self.session.is_open and self.name.isModified():
            others = (each.name for each in self.session.page.captures if each.id != self.capture.id)
            self.name.setModified(False)
            self._change(name=edits.unused(self.name.text().strip() or self.capture.name, others))
        self.name.clearFocus()  # or the brush keys would be typed into it

    def _change(self, **changes: Any) -> None:
        if self.capture:
            self.session.change_page(
                captures=edits.put(self.session.page.captures, replace(self.capture, **changes))
            )

    def show_capture(self, capture: Capture | None) -> None:
        self.setVisible(bool(capture))
        self.capture = capture
        if capture:
            self.error.setText(alignment_in_words(capture.alignment))
            if not self.name.isModified():
                self.name.setText(capture.name)
            with QSignalBlocker(self.wavelength):
                self.wavelength.setValue(capture.wavelength or 0)
            self.kind.offer(KINDS, capture.kind)
            # A long name or a hash may break anywhere.
            self.file.setText(
                "\n".join("\u200b".join(f"{each.name}, SHA-256 {each.sha256}") for each in capture.files)
            )
