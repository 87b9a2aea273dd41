"""Undo, and the commands that make, name and delete analyses or change their kind."""

from dataclasses import replace

from inksplit.case import edits
from inksplit.engine.kind import Kind, all_kinds, kind_of, new_analysis, title_of
from inksplit.gui import dialogs
from inksplit.gui.desk import Desk
from inksplit.gui.kind_view import view_of
from inksplit.gui.parts import Command
from inksplit.gui.tasks import navigation


def _kind(kind: Kind) -> Command:
    view = view_of(kind.key)
    return Command(
        kind.key,
        kind.title,
        kind.purpose,
        "Analysis",
        kind.order / 100,
        lambda desk: view.choose(desk, kind),
        view.keys,
        lambda desk: desk.live.ready,
        checked=lambda desk: desk.session.kind is kind,
    )


def _new(desk: Desk) -> None:
    session = desk.session
    analysis = new_analysis(session.case, session.place.page, kind_of("separate"))
    analysis = replace(analysis, profile=session.analysis.profile, bands=session.analysis.bands)
    session.edit(edits.with_analysis(session.case, analysis), analysis=analysis.id, step=0)


def _copy(desk: Desk) -> None:
    case = edits.with_copy(desk.session.case, desk.session.analysis)
    desk.session.edit(case, analysis=case.analyses[-1].id)


def _rename(desk: Desk) -> None:
    session, question = desk.session, "Name of this analysis (with none, it is named after its inks):"
    name = dialogs.ask_text(desk.window, "Rename", question, title := title_of(session.work))
    if name not in (None, title):
        # The command line picks analyses by name, so no two share one.
        session.change(name=name and edits.unused(name, (each.name for each in session.case.analyses)))


def _delete(desk: Desk) -> None:
    session = desk.session
    case = edits.without_analysis(session.case, session.analysis)
    place = session.place_on(session.place.page, case)
    session.edit(case, analysis=place.analysis, step=place.step)


def _in_case(desk: Desk) -> object:
    return desk.session.case.analysis(desk.session.place.analysis)


COMMANDS = (
    Command(
        "undo",
        "&Undo",
        "Undo the last change",
        "Edit",
        0,
        lambda desk: navigation.step(desk.window, desk.session, back=True),
        "Ctrl+Z",
        lambda desk: desk.session.undo.done,
        icon="M8 5l-4 4 4 4M4 9h10a5 5 0 010 10H9",
        bar=("top", 10),
    ),
    Command(
        "redo",
        "&Redo",
        "Redo what was undone",
        "Edit",
        1,
        lambda desk: navigation.step(desk.window, desk.session, back=False),
        "Ctrl+Shift+Z; Ctrl+Y",
        lambda desk: desk.session.undo.undone,
        icon="M16 5l4 4-4 4M20 9H10a5 5 0 000 10h5",
        bar=("top", 11),
    ),
    *map(_kind, all_kinds()),
    Command(
        "new-analysis",
        "&New analysis",
        "Start again on this page, keeping the other analyses",
        "Analysis",
        50,
        _new,
        "Ctrl+N",
        _in_case,
    ),
    Command(
        "copy-analysis",
        "Cop&y analysis",
        "Try a variation with copies of its inks, keeping this one",
        "Analysis",
        51,
        _copy,
        enabled=_in_case,
    ),
    Command(
        "rename-analysis",
        "&Rename analysis…",
        "Its name appears in the report",
        "Analysis",
        52,
        _rename,
        "F2",
    ),
    Command(
        "delete-analysis",
        "&Delete analysis",
        "Delete this analysis; Undo brings it back",
        "Analysis",
        53,
        _delete,
        enabled=_in_case,
    ),
)
