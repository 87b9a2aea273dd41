"""Adding captures to the open page."""

from inksplit.gui import dialogs
from inksplit.gui.desk import Desk
from inksplit.gui.parts import Command
from inksplit.gui.tasks.captures import add_captures

FILES = dialogs.SCANS.replace("Scans (", "Pictures, stacks and cubes (*.hdr ")


def is_stack(desk: Desk) -> bool:
    scan = desk.session.scan
    return scan.pages > 1 and scan.pixels.shape[2] == 1


def _add_folder(desk: Desk) -> None:
    if folder := dialogs.choose_folder(desk.window, "Add a folder of bands to this page"):
        add_captures(desk, [folder])


COMMANDS = (
    Command(
        "add-captures",
        "Add ca&ptures to page…",
        "Add infrared, ultraviolet or other pictures of this page",
        "File",
        3,
        lambda desk: add_captures(
            desk, dialogs.choose_files(desk.window, "Add captures to this page", FILES)
        ),
        label="Add captures…",
    ),
    Command(
        "add-bands",
        "Add folder of bands…",
        "Add every picture in a folder as a capture of this page",
        "File",
        3.1,
        _add_folder,
        label="Add folder…",
    ),
    Command(
        "own-captures",
        "Use other pages as bands",
        "This file is a stack: add its other pictures as captures of this one",
        "File",
        3.2,
        lambda desk: add_captures(desk, [desk.session.scan.path]),
        enabled=is_stack,
    ),
)
