"""The commands that change an analysis as a whole: its marks, mode, passes and name."""

from dataclasses import replace
from pathlib import Path

from inksplit.basics import Progress
from inksplit.case import edits
from inksplit.case.case import Analysis
from inksplit.case.choices import METHODS, VIEWS
from inksplit.case.edits import Place
from inksplit.case.result import with_method
from inksplit.gui import dialogs
from inksplit.gui.canvas.canvas import Canvas
from inksplit.gui.gallery import Option, pick
from inksplit.gui.session import Session
from inksplit.gui.worker import run_task
from inksplit.imaging.marks import Stroke, picture_stroke, rasterise
from inksplit.imaging.read import read_labels


def set_strokes(session: Session, strokes: tuple[Stroke, ...]) -> None:
    session.edit(edits.with_pass(session.analysis, session.pass_index, strokes=strokes))


def clear_label(canvas: Canvas) -> None:
    if canvas.label in canvas.session.marks.painted:
        canvas.session.paint(Stroke(canvas.label, shape="clear"))


def import_masks(canvas: Canvas) -> None:
    size = canvas.session.scan.size

    def read(path: Path) -> tuple[Stroke, ...]:
        return rasterise((picture_stroke(read_labels(path, size)),), size).strokes

    path = dialogs.choose_file(canvas, "Import masks", "PNG (*.png)")
    if path and (strokes := run_task(canvas, "Reading the masks", lambda _: read(path))):
        set_strokes(canvas.session, strokes)


def suggest(canvas: Canvas) -> None:
    """The suggestion takes the place of the pass's marks, which one Undo brings back."""
    sheet, box = canvas.live.sheet, canvas.visible()

    def find(_: Progress) -> tuple[Stroke, ...]:
        from inksplit.case.suggestion import suggested_labels

        assert sheet
        return rasterise(
            (picture_stroke(suggested_labels(sheet.source, box)),), sheet.source.scan.size
        ).strokes

    if strokes := run_task(canvas, "Looking for the inks", find):
        set_strokes(canvas.session, strokes)


def _offer(canvas: Canvas, title: str, options: list[Option]) -> None:
    assert canvas.live.sheet
    if chosen := pick(canvas.window(), title, canvas.live.sheet, canvas.visible(), options):
        canvas.session.edit(chosen)


def choose_method(canvas: Canvas) -> None:
    analysis = canvas.session.analysis
    _offer(canvas, "Methods", [Option(title, with_method(analysis, key)) for key, title in METHODS.items()])


def survey(canvas: Canvas) -> None:
    analysis = canvas.session.analysis
    views = VIEWS["survey"].items()
    _offer(
        canvas, "Survey", [Option(t, edits.changed(analysis, mode="survey", view=view)) for view, t in views]
    )


def add_pass(session: Session) -> None:
    session.edit(edits.with_next_pass(session.analysis), pass_=len(session.analysis.passes))


def delete_pass(session: Session) -> None:
    passes = edits.without(session.analysis.passes, session.pass_index)
    session.edit(edits.changed(session.analysis, passes=passes), pass_=max(session.pass_index - 1, 0))


def _unused(session: Session, name: str) -> str:
    """The command line picks analyses by name, so no two on a page share one."""
    taken = {each.name for each in session.page.analyses}
    return next(n for n in (name, *(f"{name} ({i})" for i in range(2, len(taken) + 2))) if n not in taken)


def add_analysis(session: Session, copy: bool) -> None:
    analyses, current = session.page.analyses, session.analysis
    added = current if copy else Analysis(f"Analysis {len(analyses) + 1}", profile=current.profile)
    added = replace(added, name=_unused(session, added.name), record=None)
    session.edit_page((*analyses, added), Place(session.place.page, len(analyses)))


def rename_analysis(canvas: Canvas) -> None:
    session = canvas.session
    name = dialogs.ask_text(canvas, "Rename", "Name of this analysis:", session.analysis.name)
    if name and name != session.analysis.name:
        session.change(name=_unused(session, name))


def delete_analysis(session: Session) -> None:
    place = session.place
    session.edit_page(
        edits.without(session.page.analyses, place.analysis), Place(place.page, max(place.analysis - 1, 0))
    )
