"""Exhibits."""

from inksplit.gui.desk import Desk
from inksplit.gui.parts import Command


def _exhibit(desk: Desk) -> None:
    from inksplit.gui.designer.dialog import Designer

    Designer(desk).open()


COMMANDS = (
    Command(
        "exhibit",
        "E&xhibits…",
        "Design captioned panels for the court, and export them as a PDF or a picture",
        "File",
        21,
        _exhibit,
        "Ctrl+Shift+E",
        icon="M3 5h8v9H3zM13 5h8v9h-8zM3 18h18",
        bar=("top", 61.5),
        label="Exhibit",
    ),
)
