"""What the file is, and what in it weakens a colour examination."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFormLayout, QWidget

from inksplit.case.page import Page
from inksplit.engine.sources import resolution
from inksplit.gui.desk import Desk
from inksplit.gui.parts import Panel
from inksplit.gui.widgets import text
from inksplit.imaging.scan import Scan

FACTS = ("File", "Page", "Format", "Size", "Depth", "Resolution", "Colour space", "SHA-256")


def _facts(page: Page, scan: Scan) -> tuple[str, ...]:
    (width, height), dpi = scan.size, resolution(page, scan)
    size = f"{width} × {height} px ({width * height / 1e6:.1f} MP)"
    if dpi:
        size += f"\n{25.4 * width / dpi[0]:.0f} × {25.4 * height / dpi[1]:.0f} mm"
    return (
        "\u200b".join(scan.path.name),  # a long name may break anywhere
        f"{scan.page} of {scan.pages}",
        scan.format,
        size,
        f"{scan.bits} bits a channel",
        f"{dpi[0]:.0f} × {dpi[1]:.0f} ppi" + ", as you stated" * bool(page.scale)
        if dpi
        else "Not stated in the file",
        scan.colour_space,
        "\n".join(scan.sha256[start : start + 16] for start in range(0, 64, 16)),
    )


class EvidencePanel(QWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.session, self.live = desk.session, desk.live
        self.values = {name: text() for name in FACTS}
        self.warnings = text()
        form = QFormLayout(self)
        for name, value in self.values.items():
            form.addRow(text(name, quiet=True), value)
        self.values["SHA-256"].setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        form.addRow(text("What weakens a colour examination", bold=True))
        form.addRow(self.warnings)
        self.live.changed.connect(self._follow)

    def _follow(self) -> None:
        if self.session.is_open:
            scan = self.session.scan
            for value, fact in zip(self.values.values(), _facts(self.session.page, scan)):
                value.setText(fact)
            warnings = self.live.ready.source.warnings if self.live.ready else scan.warnings
            self.warnings.setText("\n\n".join(warnings) or "Nothing was noticed.")


PANELS = (Panel("File", "left", 2, EvidencePanel),)
