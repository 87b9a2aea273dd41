"""Light and dark, and icons drawn in the theme's colours."""

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication

from inksplit.gui.dialogs import settings

Role = QPalette.ColorRole
# Light, then dark.
COLOURS = {
    (Role.Window,): ("#f1f2f4", "#2b2d30"),
    (Role.Base, Role.ToolTipBase): ("#ffffff", "#43464c"),
    (Role.AlternateBase,): ("#e3edf8", "#2c4058"),
    (Role.Button,): ("#f7f8fa", "#3a3d42"),
    (Role.WindowText, Role.Text, Role.ButtonText, Role.ToolTipText): ("#1c1e21", "#e4e6ea"),
    (Role.PlaceholderText,): ("#62666d", "#a0a4ab"),
    (Role.Highlight, Role.Accent): ("#1f6fc5", "#3574c9"),
    (Role.HighlightedText,): ("#ffffff", "#ffffff"),
    (Role.Link,): ("#175aa3", "#7db4ff"),
    (Role.Mid,): ("#c3c6cc", "#55585e"),
}
STYLE = """
QToolBar { spacing: 2px; padding: 2px; border: none; }
QToolBar QToolButton { padding: 3px; border: 1px solid transparent; border-radius: 4px; }
QToolBar QToolButton:hover { border-color: palette(mid); }
QToolBar QToolButton:checked { background: palette(alternate-base); border-color: palette(highlight); }
"""
THEMES = {"system": "Follow the &system", "light": "&Light", "dark": "&Dark"}


def chosen_theme() -> str:
    name = QApplication.instance().property("theme") or settings().value("theme")  # type: ignore[union-attr]
    return name if name in THEMES else "system"


def apply_theme(name: str) -> None:
    """One of THEMES, which is remembered."""
    settings().setValue("theme", name)
    QApplication.instance().setProperty("theme", name)  # type: ignore[union-attr]
    system = QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    dark = system if name == "system" else name == "dark"
    palette = QPalette(QColor(COLOURS[Role.Button,][dark]), QColor(COLOURS[Role.Window,][dark]))
    for roles, colours in COLOURS.items():
        for role in roles:
            palette.setColor(role, QColor(colours[dark]))
    for role in (Role.WindowText, Role.Text, Role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, role, QColor("#85898f"))
    if QApplication.style().name() != "fusion":
        QApplication.setStyle("Fusion")
    QApplication.setPalette(palette)


def _drawn(shapes: str) -> QPixmap:
    pixmap = QPixmap(60, 60)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        QSvgRenderer(QByteArray(f'<svg viewBox="0 0 24 24">{shapes}</svg>'.encode())).render(painter)
    return pixmap


def icon(shape: str) -> QIcon:
    """An SVG path on a 24-unit square, or a dab of the colour "#rrggbb"."""
    if shape.startswith("#"):
        return QIcon(_drawn(f'<circle cx="12" cy="12" r="8" fill="{shape}"/>'))
    drawn, ink = QIcon(), QApplication.palette().text().color().name()
    pen = f'fill="none" stroke="{ink}" stroke-width="1.7" stroke-linecap="round" stroke-linejoin="round"'
    for mode, opacity in ((QIcon.Mode.Normal, 1), (QIcon.Mode.Disabled, 0.35)):
        drawn.addPixmap(_drawn(f'<path d="{shape}" {pen} opacity="{opacity}"/>'), mode)
    return drawn
