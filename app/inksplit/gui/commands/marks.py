"""The brushes, and what can be done to an analysis's paint as a whole."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from inksplit.basics import Progress
from inksplit.case import edits
from inksplit.engine.painting import inks_in_use, with_brush_ink, with_marks
from inksplit.gui import dialogs
from inksplit.gui.desk import Desk
from inksplit.gui.parts import Command, Tool, declared
from inksplit.gui.tasks.exports import export
from inksplit.gui.tasks.worker import run_task
from inksplit.imaging.marks import Stroke, label_strokes, to_labels
from inksplit.imaging.read import read_labels
from inksplit.imaging.write import write_labels

BRUSH_KEYS = 4
EXCHANGED = {"desired": "undesired", "undesired": "desired"}


def take_brush(desk: Desk, role: str | None, ink: int | None = None) -> None:
    """With a tool that paints, and the paint in sight."""
    tools: list[Tool] = declared("TOOLS")
    if not any(tool.paints and tool.name == desk.hand.tool for tool in tools):
        desk.hand.take_tool("brush")
    desk.display.restyle(marks=True)
    desk.hand.take_brush(role, ink)


def set_marks(desk: Desk, marks: dict[int, Stroke]) -> None:
    """A label picture's strokes take the place of the paint, which one Undo brings back."""
    session = desk.session
    session.edit(with_marks(session.case, session.analysis, session.place.page, marks, session.place.step))


def _brush(index: int) -> Command:
    def shown_as(desk: Desk) -> tuple[str, str] | None:
        brushes = desk.session.kind.brushes
        return (brushes[index].name, brushes[index].colour) if index < len(brushes) else None

    return Command(
        f"brush-{index + 1}",
        "Brush",
        "Paint with this brush",
        "Marks",
        index,
        lambda desk: take_brush(desk, desk.session.kind.brushes[index].role),
        str(index + 1),
        checked=lambda desk: desk.hand.brush == desk.session.kind.brushes[index],
        shown_as=shown_as,
        bar=("top", 20 + index),
        label="",
    )


def _scale_brush(desk: Desk, factor: float) -> None:
    width = desk.hand.width
    scaled = round(width * factor)
    desk.hand.resize(max(scaled, width + 1) if factor > 1 else min(scaled, width - 1))


def _new_ink(desk: Desk) -> None:
    """For the brush in hand; or, where that is the paper's or the eraser, for the kind's last needed one."""
    session, held = desk.session, desk.hand.brush
    brush = held if held and held.short else [each for each in session.kind.brushes if each.needed][-1]
    session.edit(with_brush_ink(session.case, session.analysis, brush, session.place.step))
    if not session.locked:
        take_brush(desk, brush.role, session.case.inks[-1].id)


def _rename_ink(desk: Desk) -> None:
    session, ink = desk.session, desk.hand.ink
    if ink and (name := dialogs.ask_text(desk.window, "Rename", "Name of this ink:", ink.name)):
        name = edits.ink_name(session.case, session.analysis, name, ink.id)
        session.edit(edits.with_ink(session.case, replace(ink, name=name)))


def _delete_ink(desk: Desk) -> None:
    session, ink = desk.session, desk.hand.ink
    assert ink
    users = sum(any(use.ink == ink.id for use in each.uses) for each in session.case.analyses)
    question = f"{users} analyses use {ink.name}. Delete it from them all?"
    if users < 2 or dialogs.ask(desk.window, question, "Delete", "Keep") == "Delete":
        session.edit(edits.without_ink(session.case, ink.id))


def _swap(desk: Desk) -> None:
    """The two brushes exchange their paint, so the inks keep their names and colours."""
    session, page = desk.session, desk.session.place.page
    case, step = edits.with_analysis(session.case, session.analysis), session.place.step
    for brush in session.kind.brushes:
        analysis = case.analysis(session.place.analysis) or session.analysis
        if brush.role in EXCHANGED and not case.work(analysis).playing(brush.role, step):
            case = with_brush_ink(case, analysis, brush, step)
    analysis = case.analysis(session.place.analysis) or session.analysis
    first, second = (case.work(analysis).playing(role, step) for role in EXCHANGED)
    shared = {
        use.ink for each in case.analyses for use in each.uses if (each.id, use.step) != (analysis.id, step)
    }
    brushes = {brush.name for brush in session.kind.brushes}
    plain = all(ink.id not in shared and ink.name.rstrip("0123456789 ") in brushes for ink in first + second)
    if plain and len(first) == len(second) == 1:
        strokes = {first[0].id: second[0].on(page), second[0].id: first[0].on(page)}
        session.edit(edits.with_strokes(case, page, strokes))
    else:  # inks that the examiner has named, or uses elsewhere, stay as they are and exchange roles
        uses = (
            replace(u, role=EXCHANGED.get(u.role, u.role)) if u.step == step else u for u in analysis.uses
        )
        session.edit(edits.with_changes(case, analysis, uses=tuple(uses)))


def _clear(desk: Desk, everything: bool) -> None:
    session = desk.session
    inks = [ink for ink, _ in inks_in_use(session.case, session.analysis, session.place.step)]
    cleared = {ink.id: () for ink in inks if everything or ink == desk.hand.ink}
    session.edit(edits.with_strokes(session.case, session.place.page, cleared))


def _import_masks(desk: Desk) -> None:
    size, path = desk.session.scan.size, dialogs.choose_file(desk.window, "Import masks", "PNG (*.png)")
    if path and (
        marks := run_task(desk.window, "Reading the masks", lambda _: label_strokes(read_labels(path, size)))
    ):
        set_marks(desk, marks)


def _export_masks(desk: Desk) -> None:
    session = desk.session
    page, brushes = (0, 0, *session.scan.size), session.kind.brushes
    masks = [(brushes.index(brush) + 1, mask) for _, brush, mask in session.painted]

    def write(path: Path, _: Progress) -> None:
        write_labels(to_labels(masks, page), path)

    export(desk, "masks", "-masks.png", "PNG (*.png)", write)


def _paints(desk: Desk) -> bool:
    return bool(desk.session.kind.brushes)


def _painted(desk: Desk) -> bool:
    return bool(desk.session.painted)


COMMANDS = (
    *map(_brush, range(BRUSH_KEYS)),
    Command(
        "eraser",
        "Eraser",
        "Remove paint",
        "Marks",
        9,
        partial(take_brush, role=None),
        "E",
        _paints,
        checked=lambda desk: desk.hand.erasing,
        icon="M14 4l7 7-9 9H7l-4-4zM9 10l6 7M12 20h9",
        bar=("top", 29),
        label="",
    ),
    Command(
        "new-ink",
        "&New ink",
        "Start another named ink, to keep, remove or compare by itself",
        "Marks",
        10,
        _new_ink,
        "N",
        _paints,
    ),
    Command(
        "rename-ink",
        "Rename in&k…",
        "Its name appears in the report",
        "Marks",
        11,
        _rename_ink,
        "Shift+F2",
        lambda desk: desk.hand.ink,
        label="Name it…",
    ),
    Command(
        "delete-ink",
        "&Delete ink",
        "Delete the ink in hand, on every page",
        "Marks",
        12,
        _delete_ink,
        enabled=lambda desk: desk.hand.ink,
    ),
    Command(
        "smaller",
        "S&maller brush",
        "Make the brush smaller",
        "Marks",
        28,
        partial(_scale_brush, factor=0.8),
        "[",
    ),
    Command(
        "larger",
        "Lar&ger brush",
        "Make the brush larger",
        "Marks",
        29,
        partial(_scale_brush, factor=1.25),
        "]",
    ),
    Command(
        "swap",
        "S&wap the two inks",
        "Exchange the desired and undesired inks",
        "Marks",
        31,
        _swap,
        "X",
        lambda desk: desk.session.painted_roles & EXCHANGED.keys(),
    ),
    Command(
        "clear-one",
        "Clear &this ink",
        "Remove this page's paint of the ink in hand",
        "Marks",
        32,
        partial(_clear, everything=False),
        "Del",
        _painted,
    ),
    Command(
        "clear",
        "Clear &all inks",
        "Remove all the paint that is showing",
        "Marks",
        33,
        partial(_clear, everything=True),
        "Shift+Del",
        _painted,
    ),
    Command(
        "import-masks",
        "&Import masks…",
        "Replace the marks with a label picture",
        "Marks",
        40,
        _import_masks,
        enabled=_paints,
    ),
    Command(
        "export-masks",
        "E&xport masks…",
        "Write the marks as a label picture",
        "Marks",
        41,
        _export_masks,
        enabled=_painted,
    ),
)
