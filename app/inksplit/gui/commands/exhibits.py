"""Exhibits."""

from pathlib import Path

from inksplit.basics import Progress
from inksplit.engine.kind import title_of
from inksplit.gui import dialogs
from inksplit.gui.desk import Desk
from inksplit.gui.parts import Command
from inksplit.gui.tasks.exports import evaluation, export, has_result


def _exhibit(desk: Desk) -> None:
    evaluated, session, case = evaluation(desk), desk.session, desk.session.case
    region = "the cropped region" if session.analysis.crop else "the whole page (the Crop tool picks a part)"
    caption = dialogs.ask_text(desk.window, "Exhibit", f"Caption for {region}:", title_of(session.work))

    def write(path: Path, progress: Progress) -> None:
        from inksplit.report.exhibit import write_exhibit

        write_exhibit(evaluated(progress), case, path, caption or "", progress)

    if caption is not None:
        export(desk, "exhibit", "-exhibit.tif", dialogs.PICTURES, write)


COMMANDS = (
    Command(
        "exhibit",
        "E&xhibit…",
        "Write a captioned before-and-after picture of the crop",
        "File",
        21,
        _exhibit,
        "Ctrl+Shift+E",
        has_result,
    ),
)
