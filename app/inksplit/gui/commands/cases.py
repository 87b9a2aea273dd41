"""Opening, saving, verifying and leaving a case."""

from inksplit.case.file import load_case
from inksplit.case.review import handed_over
from inksplit.engine.records import recomputed
from inksplit.engine.verification import Verification, verify_case
from inksplit.gui import dialogs
from inksplit.gui.desk import Desk
from inksplit.gui.parts import Command
from inksplit.gui.table import BAD, DOUBTFUL, GOOD, Row, TableDialog
from inksplit.gui.tasks.worker import run_task

FLAGS = {False: ("Failed", BAD), None: ("Note", DOUBTFUL), True: ("Passed", GOOD)}  # in the table's order


def _verify(desk: Desk) -> None:
    """It is the saved file that is checked, since an edit has no record to be checked against."""
    if not (path := desk.session.path):
        dialogs.tell(desk.window, "This case has no file to verify yet; save it first.")
        return
    since = " This is the case as last saved, without your changes since." * desk.session.unsaved

    def show(found: Verification) -> None:
        rows = [
            Row((word, check.subject, check.outcome), flag, check.thumbnail)
            for passed, (word, flag) in FLAGS.items()
            for check in found.checks
            if check.passed is passed
        ]
        columns = "Check", "Of", "Outcome"
        TableDialog(desk.window, "Verification", found.summary + since, columns, rows, found.footnotes).show()

    desk.jobs.start("Verifying", lambda p: verify_case(load_case(path), p, pictured=True), show)


def _recompute(desk: Desk) -> None:
    case, sources = desk.session.case, desk.session.sources
    if desk.cases.jobs_ended() and (
        new := run_task(desk.window, "Recomputing", lambda p: recomputed(case, sources, p))
    ):
        desk.session.write(new)
        desk.say(
            "Every analysis was recorded afresh, and the old records are in the history. Save to keep this."
        )


COMMANDS = (
    Command(
        "open",
        "&Open…",
        "Open a scan or a case",
        "File",
        0,
        lambda desk: desk.cases.choose(),
        "Ctrl+O",
        needs_case=False,
        icon="M3 19V5h6l2 2h8v3M3 19l3-9h16l-3 9z",
        bar=("top", 0),
    ),
    Command(
        "save",
        "&Save",
        "Save the case",
        "File",
        10,
        lambda desk: desk.cases.save(),
        "Ctrl+S",
        icon="M4 4h13l3 3v13H4zM8 4v5h7V4M8 20v-7h8v7",
        bar=("top", 1),
    ),
    Command(
        "save-as",
        "Save &as…",
        "Save the case under another name",
        "File",
        11,
        lambda desk: desk.cases.save_as(),
        "Ctrl+Shift+S",
    ),
    Command(
        "pack",
        "Save for &hand-over…",
        "Write a read-only copy for a reviewer, with the evidence packed inside",
        "File",
        12,
        lambda desk: desk.cases.save_as(pack=True),
    ),
    Command("verify", "&Verify case", "Check the hashes and recompute every result", "File", 31, _verify),
    Command(
        "recompute",
        "Recomp&ute case",
        "Record every analysis afresh by today's methods, keeping the old records",
        "File",
        32,
        _recompute,
        enabled=lambda desk: desk.session.case.analyses and not handed_over(desk.session.case),
    ),
    Command(
        "close",
        "&Close case",
        "Return to the start page",
        "File",
        90,
        lambda desk: desk.cases.close(),
        "Ctrl+W",
    ),
    Command(
        "quit",
        "&Quit",
        "Leave InkSplit",
        "File",
        91,
        lambda desk: desk.window.close(),
        "Ctrl+Q",
        needs_case=False,
    ),
)
