"""The dialog that builds a profile from a chart or a table, shows its errors and saves it."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtGui import QImage
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QFormLayout,
    QHBoxLayout,
    QLineEdit,
    QPlainTextEdit,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from inksplit import storage
from inksplit.basics import Array, Progress, Refusal
from inksplit.gui import dialogs
from inksplit.gui.calibration.grid import GridView, preview
from inksplit.gui.calibration.plots import PatchPlot, details
from inksplit.gui.tasks.worker import run_task
from inksplit.gui.widgets import described, row, text
from inksplit.imaging.read import read_scan
from inksplit.imaging.scan import Scan
from inksplit.profiles import library, tables
from inksplit.profiles.build import calibrate
from inksplit.profiles.cautions import profile_warnings
from inksplit.profiles.pairing import locate, recorded_rgb
from inksplit.profiles.profile import Profile, save_profile
from inksplit.profiles.standards import EDITIONS, reference_lab

_MODELS: dict[str, dict[str, Any]] = {
    "Least held-out error (kernel or matrix)": {},
    "Kernel": {"model": "kernel"},
    "Matrix": {"model": "matrix"},
    "Polynomial (Jetsu et al.), Tikhonov": {"model": "polynomial"},
    "Polynomial, truncated SVD": {"model": "polynomial", "regularisation": "tsvd"},
    "Polynomial, plain least squares": {"model": "polynomial", "regularisation": "none"},
}
_FURTHER = {"None": None, "Open a table…": "open"}
_PLACE = (
    "Drag the corners onto the outer corners of the block of patches, so that each small square lies inside "
    "one patch. On an IT8 the block is A1 to L22, with the grey strip beyond corners 3 and 4."
)


def _choice(name: str, tip: str, items: dict[str, Any]) -> QComboBox:
    box = described(QComboBox(), name, tip)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    for label, value in items.items():
        box.addItem(label, value)
    return box


def _button(label: str, tip: str) -> QPushButton:
    return described(QPushButton(label, autoDefault=False), label.rstrip("…"), tip)


class Builder(QDialog):
    """Once accepted, `profile` has been saved and is in the library."""

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setWindowTitle("Build a profile")
        self.resize(1120, 660)
        self.profile: Profile | None = None
        self._scan: Scan | None = None
        self._table: Path | None = None

        self.grid, self.hint, self.patches = GridView(), text(""), PatchPlot()
        self.picture_button = _button("Open a chart picture…", "Made with the same settings as the evidence")
        self.table_button = _button("Open a table…", "Patches already read, as id,R,G,B on 0-255")
        self.kind = _choice(
            "Chart", "The chart in the picture", {"ColorChecker": "colorchecker", "IT8": "it8"}
        )
        built_in = {f"Built in: {label}": edition for edition, label in EDITIONS.items()}
        self.reference = _choice(
            "Reference", "The chart's true colours", {"Built in: edition that fits better": None, **built_in}
        )
        self.reference_button = _button("Load…", "The chart maker's reference file, as CGATS or CSV")
        self.model = _choice("Model", "How RGB is mapped to colour", dict.fromkeys(_MODELS))
        counts = {f"{count}": count for count in (3, 10, 20, 35)}
        self.terms = _choice("Terms", "The size of the polynomial", {"Least held-out error": None, **counts})
        self.further = {
            "test": _choice("Test set", "Further patches, to choose the model on", _FURTHER),
            "validation": _choice("Validation set", "Further patches, to measure the error on", _FURTHER),
        }
        self.device = described(QLineEdit(), "Device", "The scanner or camera, and its settings")
        self.name = described(QLineEdit(), "Name", "The profile's name in the library")
        self.build_button = _button("Build and review", "Fit the profile and show its held-out errors")
        self.review = described(QPlainTextEdit(readOnly=True), "Errors", "On patches the fit had not seen")
        self.save_button = _button("Save and use…", "Save the profile, add it to the library and apply it")
        cancel = _button("Cancel", "Close without saving")
        self._lay_out(cancel)

        self.picture_button.clicked.connect(self._open_picture)
        self.table_button.clicked.connect(self._open_table)
        self.reference_button.clicked.connect(self._open_reference)
        self.build_button.clicked.connect(self._build)
        self.save_button.clicked.connect(self._save)
        cancel.clicked.connect(self.reject)
        self.grid.moved.connect(self._changed)
        for box in self.further.values():
            box.activated.connect(partial(self._open_further, box))
        for box in (self.kind, self.reference, self.model, self.terms, *self.further.values()):
            box.currentIndexChanged.connect(self._changed)
        self._changed()

    def _lay_out(self, cancel: QPushButton) -> None:
        left, side = QVBoxLayout(), QWidget()
        left.addLayout(row(self.picture_button, self.table_button))
        left.addWidget(self.grid, 1)
        left.addWidget(self.hint)
        side.setFixedWidth(430)
        form, right, reference = QFormLayout(), QVBoxLayout(side), row(self.reference, self.reference_button)
        reference.setStretch(0, 1)
        form.addRow("Chart", self.kind)
        form.addRow("Reference", reference)
        for widget in (self.model, self.terms, *self.further.values(), self.device, self.name):
            form.addRow(widget.accessibleName(), widget)
        right.setContentsMargins(0, 0, 0, 0)
        right.addLayout(form)
        right.addWidget(self.build_button)
        right.addWidget(self.review, 2)
        right.addWidget(self.patches, 3)
        right.addLayout(row(cancel, self.save_button))
        whole = QHBoxLayout(self)
        whole.addLayout(left, 1)
        whole.addWidget(side)

    def _changed(self) -> None:
        """Errors on show must be those of the settings on show."""
        self._show(None)
        self.grid.kind = self.kind.currentData()
        self.grid.update()
        self.kind.setEnabled(self._table is None)
        self.terms.setEnabled(_MODELS[self.model.currentText()].get("model") == "polynomial")
        self.build_button.setEnabled(bool(self._scan or self._table))

    def _show(self, profile: Profile | None) -> None:
        self.profile = profile
        said = [*profile_warnings(profile), details(profile).split("\n", 2)[2]] if profile else []
        self.review.setPlainText("\n\n".join(said))
        self.patches.show_profile(profile)
        self.save_button.setEnabled(profile is not None)

    def _open_picture(self) -> None:
        if (path := dialogs.choose_file(self, "Open a picture of a chart", dialogs.SCANS)) is None:
            return

        def job(progress: Progress) -> tuple[Scan, QImage, Array | None]:
            scan, corners = read_scan(path, progress=progress), None
            with suppress(Refusal):
                corners = locate(scan)
            return scan, preview(scan.pixels), corners

        if opened := run_task(self, "Looking for the chart", job):
            (self._scan, picture, corners), self._table = opened, None
            self.grid.show_picture(picture, self._scan.size, corners)
            if corners is None:
                self.hint.setText(f"No ColorChecker was found. {_PLACE}")
            else:
                self.hint.setText("A ColorChecker was found. Check that each square lies inside one patch.")
                self.kind.setCurrentIndex(0)
            self._changed()

    def _open_table(self) -> None:
        path = dialogs.choose_file(self, "Open a table of patches", tables.FILTER)
        if path and (
            count := run_task(self, "Reading", lambda _: len(recorded_rgb(tables.read_table(path))))
        ):
            self._scan, self._table = None, path
            self.grid.show_message(f"{path.name}: {count} patches")
            self.hint.setText(
                "Load the reference values, unless the table holds them or is a ColorChecker's."
            )
            self._changed()

    def _open_reference(self) -> None:
        path = dialogs.choose_file(self, "Load reference values", tables.FILTER)
        if path and (
            count := run_task(self, "Reading", lambda _: len(reference_lab(tables.read_table(path))))
        ):
            self.reference.addItem(path.name, path)
            self.reference.setCurrentIndex(self.reference.count() - 1)
            self.kind.setCurrentIndex(int(count > 24))

    def _open_further(self, box: QComboBox, _index: int) -> None:
        if box.currentData() == "open":
            if path := dialogs.choose_file(self, "Open a table of patches", tables.FILTER):
                box.addItem(path.name, path)
            box.setCurrentIndex(box.count() - 1 if path else 0)

    def _build(self) -> None:
        reference = self.reference.currentData()
        options = {"reference" if isinstance(reference, Path) else "edition": reference}
        options |= {name: box.currentData() for name, box in self.further.items()}
        if self._scan is not None:
            options |= {"chart": self.grid.kind, "corners": self.grid.corners}
        if self.terms.isEnabled():
            options["terms"] = self.terms.currentData()
        build = partial(
            calibrate, self._scan, patches=self._table, **options, **_MODELS[self.model.currentText()]
        )
        self._show(run_task(self, "Building the profile", lambda progress: build(progress=progress)))

    def _save(self) -> None:
        assert self.profile is not None
        device = self.device.text().strip()
        profile = replace(
            self.profile, device=device, name=self.name.text().strip() or device or self.profile.name
        )
        suggestion = "".join(letter if letter.isalnum() else "-" for letter in profile.name)
        if (
            path := dialogs.choose_target(self, "Save the profile", f"{suggestion}.json", "Profile (*.json)")
        ) is None:
            return
        inputs = (self._scan and self._scan.path, self._table, self.reference.currentData())

        def job(_progress: Progress) -> Profile:
            storage.protect(path, [each for each in inputs if isinstance(each, Path)])
            save_profile(profile, path)
            library.add(profile)
            return profile

        if run_task(self, "Saving the profile", job):
            self.profile = profile
            self.accept()
