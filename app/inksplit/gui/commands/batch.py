"""Applying the open separation to other scans."""

from pathlib import Path

from inksplit.case.history import exported
from inksplit.engine.batch import Outcome, run_batch
from inksplit.gui import dialogs
from inksplit.gui.desk import Desk
from inksplit.gui.parts import Command
from inksplit.gui.table import BAD, DOUBTFUL, GOOD, Row, TableDialog
from inksplit.gui.tasks.exports import evaluation, has_result, log
from inksplit.profiles import library


def _row(outcome: Outcome) -> Row:
    word, flag = (
        ("Failed", BAD) if outcome.error else ("Flagged", DOUBTFUL) if outcome.flag else ("Written", GOOD)
    )
    return Row(
        (word, outcome.output, outcome.subject, outcome.error or outcome.flag), flag, outcome.thumbnail
    )


def _batch(desk: Desk) -> None:
    evaluated, case, window = evaluation(desk), desk.session.case, desk.window
    scans = dialogs.choose_files(window, "Scans to apply these inks to", dialogs.SCANS)
    if not (scans and (folder := dialogs.choose_folder(window, "Folder for the results"))):
        return
    own, profile = desk.session.analysis.profile, None
    if own and (others := [each for each in library.profiles() if each != own]):
        names = [f"{own.name} (as in this case)", *(each.name for each in others)]
        if (index := dialogs.ask_choice(window, "Batch", "The profile of these scans:", names)) is None:
            return
        profile = [own, *others][index]

    def show(done: tuple[Path, list[Outcome]]) -> None:
        manifest, outcomes = done
        log(desk, exported("batch manifest", manifest))
        written, flagged = sum(not o.error for o in outcomes), sum(bool(o.flag) for o in outcomes)
        summary = f"{written} of {len(outcomes)} pages written, {flagged} flagged. See {manifest.name}."
        rows = map(_row, sorted(outcomes, key=lambda each: (not each.error, not each.flag)))
        TableDialog(window, "Batch", summary, ("Page", "Result", "From", "Remarks"), list(rows)).show()

    desk.jobs.start(
        "Batch",
        lambda p: run_batch(evaluated(p), scans, folder, case, p, profile=profile, pictured=True),
        show,
    )


COMMANDS = (
    Command(
        "batch",
        "&Batch…",
        "Apply these inks to other scans",
        "File",
        35,
        _batch,
        enabled=lambda desk: has_result(desk) and desk.session.kind.carries,
    ),
)
