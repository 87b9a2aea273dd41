"""Writing the result, and the page itself."""

from pathlib import Path

from inksplit.basics import Progress
from inksplit.case.history import Entry
from inksplit.engine.export import export_result, write_srgb
from inksplit.engine.sources import resolution
from inksplit.gui import dialogs
from inksplit.gui.desk import Desk
from inksplit.gui.parts import Command
from inksplit.gui.tasks.exports import evaluation, export, has_result


def _result(desk: Desk) -> None:
    evaluated, case = evaluation(desk), desk.session.case

    def write(path: Path, progress: Progress) -> Entry:
        return export_result(evaluated(progress), path, case, progress)

    export(desk, "result", f"-{desk.session.analysis.view}.tif", dialogs.PICTURES, write)


def _page(desk: Desk) -> None:
    page, analysis, sources = desk.session.page, desk.session.analysis, desk.session.sources

    def write(path: Path, progress: Progress) -> None:
        source = sources.of(page, analysis, progress)
        write_srgb(source, resolution(page, source.scan), path, progress)

    export(desk, "page", "-srgb.tif", dialogs.PICTURES, write)


COMMANDS = (
    Command(
        "export",
        "&Export result…",
        "Write the result at full size, losslessly",
        "File",
        20,
        _result,
        "Ctrl+E",
        has_result,
        icon="M12 15V3M8 7l4-4 4 4M4 13v7h16v-7",
        bar=("top", 60),
        label="Export",
    ),
    Command(
        "convert",
        "&Page as 16-bit sRGB…",
        "Write the upright page, calibrated if a profile is active",
        "File/Export other",
        20,
        _page,
    ),
)
