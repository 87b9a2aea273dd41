"""Adding, regrouping and removing a case's items, and moving between its pages."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from inksplit.case import edits
from inksplit.case.undo import Place
from inksplit.gui import dialogs
from inksplit.gui.desk import Desk
from inksplit.gui.parts import Command
from inksplit.gui.tasks import navigation
from inksplit.gui.tasks.opening import read_new_scan
from inksplit.gui.tasks.worker import run_task


def add_scans(desk: Desk, paths: Sequence[Path]) -> None:
    """Each file becomes an item. One that is refused does not keep the others out."""
    session = desk.session
    for path in paths:
        if read := run_task(desk.window, f"Opening {path.name}", partial(read_new_scan, path)):
            evidence, scan = read
            session.sources.adopt(scan)
            case = edits.with_file(session.case, evidence, scan.pages)
            page = next(
                p for p in case.pages.values() if (p.evidence.sha256, p.number) == (scan.sha256, scan.page)
            )
            place = (
                Place(page.id, session.place.analysis)
                if session.kind.spans_pages
                else session.place_on(page.id, case)
            )
            session.edit(case, scan=scan, page=place.page, analysis=place.analysis, step=place.step)
            if page.id in session.case.pages:
                session.go(place, scan)


def _remove_item(desk: Desk) -> None:
    session = desk.session
    question = f"Take {session.item.title} and the work on it out of this case?"
    if dialogs.ask(desk.window, question, "Remove", "Keep") != "Remove" or not desk.cases.jobs_ended():
        return
    rest = edits.without_item(session.case, session.item)
    place = session.place_on(next(iter(rest.pages)), rest)
    if scan := navigation.scan_for(desk.window, session, rest, place.page):
        session.edit(rest, scan=scan, page=place.page, analysis=place.analysis, step=place.step)


def _move_page(desk: Desk) -> None:
    session = desk.session
    others = [item for item in session.case.items if item.id != session.item.id]
    choices = ["A new item", *(item.title for item in others)]
    if (index := dialogs.ask_choice(desk.window, "Move page", "This page belongs to:", choices)) is not None:
        session.edit(edits.with_page_in(session.case, session.page, others[index - 1].id if index else None))


def _has_page(desk: Desk, direction: int) -> bool:
    return list(desk.session.case.pages)[::direction][-1] != desk.session.place.page


def _turn(desk: Desk, direction: int) -> None:
    navigation.turn(desk.window, desk.session, direction)


COMMANDS = (
    Command(
        "add-scan",
        "&Add scans to case…",
        "Add other files to this case, each as an item",
        "File",
        2,
        lambda desk: add_scans(
            desk, dialogs.choose_files(desk.window, "Add scans to this case", dialogs.SCANS)
        ),
        "Ctrl+Shift+O",
        label="Add scans…",
    ),
    Command(
        "move-page",
        "Move page to another &item…",
        "Say which document this page belongs to",
        "File",
        4,
        _move_page,
        enabled=lambda desk: len(desk.session.case.pages) > 1,
    ),
    Command(
        "remove-scan",
        "Re&move item from case…",
        "Take this item, and the work on it, out of the case",
        "File",
        5,
        _remove_item,
        enabled=lambda desk: len(desk.session.case.items) > 1,
    ),
    Command(
        "previous-page",
        "&Previous page",
        "Go to the page before",
        "View",
        70,
        partial(_turn, direction=-1),
        "PgUp",
        partial(_has_page, direction=-1),
    ),
    Command(
        "next-page",
        "Ne&xt page",
        "Go to the page after",
        "View",
        71,
        partial(_turn, direction=1),
        "PgDown",
        partial(_has_page, direction=1),
    ),
)
