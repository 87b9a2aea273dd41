"""Files that are dropped on the window."""

from pathlib import Path

from inksplit.case.file import SUFFIX
from inksplit.gui import dialogs
from inksplit.gui.commands.items import add_scans
from inksplit.gui.desk import Desk
from inksplit.gui.tasks.captures import add_captures, page_for
from inksplit.imaging.envi import is_cube
from inksplit.storage import is_folder

CAPTURE, ITEM, NEW, CANCEL = "A capture of this page", "Add to this case", "Start a new case", "Cancel"


def take_dropped(desk: Desk, paths: list[Path]) -> None:
    """A case is opened. Pictures join the open page or case, or start a new one, as the examiner says."""
    answer, bands = NEW, is_folder(paths[0]) or is_cube(paths[0])
    if desk.session.is_open and paths[0].suffix.lower() != SUFFIX:
        answer = dialogs.ask(desk.window, "What is this for?", CAPTURE, *[ITEM] * (not bands), NEW, CANCEL)
    if answer == NEW:
        before = desk.session.is_open and desk.session.sources
        if first := page_for(desk, paths[0]) if bands else paths[0]:
            desk.cases.open(first)
        if not desk.session.is_open or desk.session.sources is before:
            return
        answer, paths = (CAPTURE, paths) if bands else (ITEM, paths[1:])
    if answer != CANCEL:
        (add_captures if answer == CAPTURE else add_scans)(desk, paths)
