"""The side panel: the library of profiles, and what the chosen one says."""

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QPushButton,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from inksplit.basics import Array, Progress, Refusal
from inksplit.colour.colorimetry import spectra_to_lab
from inksplit.gui import dialogs
from inksplit.gui.calibration.plots import PatchPlot, ReflectancePlot, details
from inksplit.gui.tasks.worker import run_task
from inksplit.gui.widgets import Choice, described, row, text
from inksplit.profiles import library
from inksplit.profiles.profile import FILTER, Profile, load_profile
from inksplit.profiles.standards import illuminants, weights

_OPTIONAL = (
    "Calibration is optional. Without a profile, the file's own RGB values are examined. Use a profile only "
    "on scans made with its device and settings."
)


class CalibrationPanel(QWidget):
    chosen = Signal(object)  # a Profile or None, and only by the examiner's action
    uncorrected_toggled = Signal(bool)
    outside_toggled = Signal(bool)

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.profile: Profile | None = None
        self._library: list[Profile] = []  # read when the panel is shown, to spare start-up
        self._listed: list[Profile | None] = []
        self._colours: dict[str, tuple[Array, str]] = {}

        self.choice = described(QComboBox(), "Profile", "The profile that corrects this case's colours")
        self.choice.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.load_button = described(QPushButton("Load…"), "Load a profile", "Add an InkSplit or ICC profile")
        self.remove_button = described(
            QPushButton("Remove"), "Remove the profile", "Take this profile out of the library"
        )
        self.build_button = described(
            QPushButton("Build from a chart…"), "Build a profile", "From a ColorChecker, an IT8 or a table"
        )
        self.uncorrected = described(
            QCheckBox("Show before correction"), "Show before correction", "The page as the file holds it"
        )
        self.outside = described(
            QCheckBox("Highlight colours outside the chart"),
            "Highlight colours outside the chart",
            "Colours beyond the chart's gamut are corrected less surely",
        )
        self.details, self.heading = text(""), text("", bold=True)
        self.details.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.details.setMinimumWidth(1)  # a long file name must not widen the dock
        self.patches, self.reflectance = PatchPlot(), ReflectancePlot()

        self.illuminant = Choice("Illuminant", "The light for which CIELAB is estimated", self._light)
        self._illuminant = "D50"

        column = QVBoxLayout(self)
        column.addWidget(self.choice)
        column.addLayout(row(self.load_button, self.remove_button))
        for widget in (self.build_button, self.uncorrected, self.outside, self.heading, self.reflectance):
            column.addWidget(widget)
        self._lighting = QWidget()
        self._lighting.setLayout(row(text("Illuminant"), self.illuminant))
        column.addWidget(self._lighting)
        column.addWidget(self.details)
        column.addWidget(self.patches)
        column.addStretch(1)

        self.choice.activated.connect(lambda index: self._choose(self._listed[index]))
        self.load_button.clicked.connect(self.load)
        self.remove_button.clicked.connect(self._remove)
        self.build_button.clicked.connect(self.build)
        self.uncorrected.toggled.connect(self.uncorrected_toggled)
        self.outside.toggled.connect(self.outside_toggled)
        self._refresh()

    def showEvent(self, _event: QShowEvent) -> None:
        self._read_library()

    def show_profile(self, profile: Profile | None) -> None:
        """Reflect the case's profile, even one that is not in the library."""
        if profile != self.profile:
            self.profile = profile
            self._refresh()

    def show_colours(self, colours: dict[str, tuple[Array, str]]) -> None:
        """By label: the file's RGB on 0-1, and the colour of the pen that draws it."""
        self._colours = colours
        if self.profile is None:
            return
        rgb = np.array([rgb for rgb, _ in colours.values()], float).reshape(-1, 3)
        lab, spectra = self.profile.to_lab(rgb), self.profile.to_spectra(rgb)
        self._lighting.setVisible(spectra is not None)
        if spectra is not None:
            self.illuminant.offer({name: name for name in illuminants()}, self._illuminant)
            lab = lab if self._illuminant == "D50" else spectra_to_lab(spectra, weights(self._illuminant))
        readings = [
            (label, pen, lab[index], None if spectra is None else spectra[index])
            for index, (label, (_, pen)) in enumerate(colours.items())
        ]
        self.heading.setText(
            "Estimated CIELAB (this profile has no spectra)"
            if spectra is None
            else "Estimated CIELAB and reflectance"
        )
        self.reflectance.show_readings(readings, spectra is not None)

    def _light(self, illuminant: str) -> None:
        self._illuminant = illuminant
        self.show_colours(self._colours)

    def load(self) -> None:
        if (path := dialogs.choose_file(self, "Load a profile", FILTER)) is None:
            return

        def job(_progress: Progress) -> Profile:
            profile = load_profile(path)
            library.add(profile)
            return profile

        self._adopt(run_task(self, "Loading the profile", job))

    def build(self) -> None:
        from inksplit.gui.calibration.builder import Builder

        builder = Builder(self)
        if builder.exec():
            self._adopt(builder.profile)
        builder.deleteLater()

    def _adopt(self, profile: Profile | None) -> None:
        if profile is not None:
            self._read_library()
            self._choose(profile)

    def _choose(self, profile: Profile | None) -> None:
        self.show_profile(profile)
        self.chosen.emit(profile)

    def _remove(self) -> None:
        question = "Remove this profile from the library? Saved cases keep their own copy of it."
        if self.profile is None or dialogs.ask(self, question, "Remove", "Keep") != "Remove":
            return
        try:
            library.remove(self.profile)
        except Refusal as refusal:
            dialogs.tell(self, str(refusal))
            return
        self._read_library()
        self._choose(None)

    def _read_library(self) -> None:
        self._library = library.profiles()
        self._refresh()

    def _refresh(self) -> None:
        profile = self.profile
        self._listed = list(dict.fromkeys([None, *self._library, profile]))
        self.choice.clear()
        for each in self._listed:
            where = each and (each.date if each in self._library else "in this case")
            self.choice.addItem("No profile" if each is None else f"{each.name} ({where or 'undated'})")
        self.choice.setCurrentIndex(self._listed.index(profile))
        self.remove_button.setEnabled(profile is not None and library.holds(profile))
        self.uncorrected.setEnabled(profile is not None)
        self.outside.setEnabled(profile is not None and profile.fit is not None)
        for box in (self.uncorrected, self.outside):
            box.setChecked(box.isChecked() and box.isEnabled())
        self.details.setText(_OPTIONAL if profile is None else details(profile))
        self.patches.show_profile(profile)
        self.patches.setVisible(profile is not None and profile.review is not None)
        self._lighting.hide()
        self.heading.setVisible(profile is not None)
        self.reflectance.setVisible(profile is not None)
        self.show_colours(self._colours)
