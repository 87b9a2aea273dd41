"""Light and dark, and icons drawn in the theme's colours."""

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication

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
# Outlines on a 24-unit square.
ICONS = {
    "open": "M3 19V5h6l2 2h8v3M3 19l3-9h16l-3 9z",
    "save": "M4 4h13l3 3v13H4zM8 4v5h7V4M8 20v-7h8v7",
    "export": "M12 15V3M8 7l4-4 4 4M4 13v7h16v-7",
    "report": "M6 3h9l4 4v14H6zM9 11h7M9 14h7M9 17h4",
    "undo": "M8 5l-4 4 4 4M4 9h10a5 5 0 010 10H9",
    "redo": "M16 5l4 4-4 4M20 9H10a5 5 0 000 10h5",
    "brush": "M20 3l-9 9 2 2 8-10zM10 14c-4-1-3 5-7 6 4 2 9 0 9-4z",
    "rectangle": "M4 6h16v12H4z",
    "lasso": "M8 15C0 12 4 4 13 4s11 10 0 11c-3 0-5-2-6 0s3 3 0 6",
    "pan": "M12 3v18M3 12h18M9 6l3-3 3 3M9 18l3 3 3-3M6 9l-3 3 3 3M18 9l3 3-3 3",
    "crop": "M7 2v15h15M2 7h15v15",
    "eraser": "M14 4l7 7-9 9H7l-4-4zM9 10l6 7M12 20h9",
    "suggest": "M4 20L15 9M17 3v4M15 5h4M20 11v3M18.5 12.5h3M9 3v3M7.5 4.5h3",
    "fit": "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
    "actual": "M4 9l3-2v10M16 9l3-2v10M12 10v1M12 15v1",
    "original": "M3 5h18v14H3zM6 15c3-9 4 3 7-3s3 3 5 0M7 9l10 7",
    "result": "M3 5h18v14H3zM6 15c3-9 4 3 7-3s3 3 5 0",
    "side": "M2 5h9v14H2zM13 5h9v14h-9z",
    "wipe": "M3 5h18v14H3zM12 2v20M8 10l-2 2 2 2M16 10l2 2-2 2",
}


def apply_theme(name: str) -> None:
    """ "light", "dark", or "system" for whichever the desktop uses."""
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


def icon(name: str) -> QIcon:
    """One of ICONS, or a dab of the colour "#rrggbb"."""
    if name.startswith("#"):
        return QIcon(_drawn(f'<circle cx="12" cy="12" r="8" fill="{name}"/>'))
    drawn, ink = QIcon(), QApplication.palette().text().color().name()
    pen = f'fill="none" stroke="{ink}" stroke-width="1.7" stroke-linecap="round" stroke-linejoin="round"'
    for mode, opacity in ((QIcon.Mode.Normal, 1), (QIcon.Mode.Disabled, 0.35)):
        drawn.addPixmap(_drawn(f'<path d="{ICONS[name]}" {pen} opacity="{opacity}"/>'), mode)
    return drawn
