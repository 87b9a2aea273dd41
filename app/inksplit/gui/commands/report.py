"""The report."""

from inksplit.engine.kind import is_begun
from inksplit.gui.desk import Desk
from inksplit.gui.parts import Command


def _report(desk: Desk) -> None:
    from inksplit.gui.report_dialog import ReportDialog

    ReportDialog(desk).open()


COMMANDS = (
    Command(
        "report",
        "&Report…",
        "Choose the analyses, see the report, and write it as a PDF",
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
