"""Files that are dropped on the window."""

from pathlib import Path

from inksplit.case.file import SUFFIX
from inksplit.gui import dialogs
from inksplit.gui.commands.items import add_scans
from inksplit.gui.desk import Desk


def take_dropped(desk: Desk, paths: list[Path]) -> None:
    """A case is opened. Scans join the open case or start a new one, as the examiner says."""
    adding = desk.session.is_open and paths[0].suffix.lower() != SUFFIX
    if adding:
        answer = dialogs.ask(
            desk.window, "What is this for?", "Add to this case", "Start a new case", "Cancel"
        )
        if answer == "Cancel":
            return
        adding = answer == "Add to this case"
    if not adding:
        before = desk.session.is_open and desk.session.sources
        desk.cases.open(paths[0])
        if not desk.session.is_open or desk.session.sources is before:
            return
    add_scans(desk, paths if adding else paths[1:])
