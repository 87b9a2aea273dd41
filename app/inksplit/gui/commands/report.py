"""The report."""

from pathlib import Path

from inksplit.basics import Progress
from inksplit.engine.kind import is_begun
from inksplit.gui.desk import Desk
from inksplit.gui.parts import Command
from inksplit.gui.tasks.exports import export


def _report(desk: Desk) -> None:
    case, sources = desk.session.case, desk.session.sources

    def write(path: Path, progress: Progress) -> None:
        from inksplit.engine.records import recorded
        from inksplit.report.pdf import write_report

        write_report(recorded(case, sources, progress), path, progress)

    export(desk, "report", "-report.pdf", "PDF (*.pdf)", write)


COMMANDS = (
    Command(
        "report",
        "&Report…",
        "Write the case's report as a PDF",
        "File",
        30,
        _report,
        "Ctrl+R",
        lambda desk: any(map(is_begun, desk.session.case.works)),
        icon="M6 3h9l4 4v14H6zM9 11h7M9 14h7M9 17h4",
        bar=("top", 62),
        label="Report",
    ),
)
