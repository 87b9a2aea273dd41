"""Turning the page, stating its scale, editing annotations, and taking the picture away."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QImage, QPagedPaintDevice, QPageLayout, QPainter
from PySide6.QtWidgets import QApplication

from inksplit.case.bench import Orientation, Scale
from inksplit.case.history import Entry, now
from inksplit.case.locating import protect_case
from inksplit.gui.canvas.tools.annotating import ask_words, with_annotation
from inksplit.gui.desk import Desk
from inksplit.gui.parts import Command
from inksplit.gui.tasks.snapshot import take_snapshot
from inksplit.gui.widgets import ask_number
from inksplit.imaging.read import STATED_PPI

USUAL_PPI = 600


def _orienting(change: Callable[[Orientation], Orientation]) -> Callable[[Desk], None]:
    return lambda desk: desk.orient(change(desk.display.orientation))


def _type_turn(desk: Desk) -> None:
    old = desk.display.orientation
    if (turn := ask_number(desk.window, "Turn", "Degrees clockwise:", old.turn, -180, 180)) is not None:
        desk.orient(replace(old, turn=turn))


def _type_scale(desk: Desk) -> None:
    ppi_now = desk.dpi[0] if desk.dpi else USUAL_PPI
    if ppi := ask_number(desk.window, "Resolution", "Pixels an inch of the document:", ppi_now, *STATED_PPI):
        desk.session.change_page(scale=Scale(ppi))


def _edit(desk: Desk) -> None:
    if (index := desk.hand.selected) is not None:
        old = desk.session.page.annotations[index]
        if (words := ask_words(desk, old.text)) is not None:
            with_annotation(desk, index, replace(old, text=words) if words or old.shape != "label" else None)


def _delete(desk: Desk) -> None:
    if (index := desk.hand.selected) is not None:
        desk.hand.select(None)
        with_annotation(desk, index, None)


def _log(desk: Desk, done: str) -> None:
    page = desk.session.page
    desk.session.log(Entry(now(), "print", f"a picture of {page.title} was {done}", page=page.id))


def _copy(desk: Desk) -> None:
    if picture := take_snapshot(desk):
        QApplication.clipboard().setImage(picture)
        _log(desk, "copied")
        desk.say("The picture was copied, with its captions.")


def print_on(paper: QPagedPaintDevice, picture: QImage) -> None:
    """As large as fits, on paper turned to suit it."""
    ways = QPageLayout.Orientation
    paper.setPageOrientation(ways.Landscape if picture.width() > picture.height() else ways.Portrait)
    with QPainter(paper) as painter:
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        size = QSizeF(picture.size()).scaled(
            QSizeF(painter.viewport().size()), Qt.AspectRatioMode.KeepAspectRatio
        )
        painter.drawImage(QRectF(QPointF(), size), picture)


def _print(desk: Desk) -> None:
    from PySide6.QtPrintSupport import QPrintDialog, QPrinter

    printer = QPrinter(QPrinter.PrinterMode.HighResolution)
    if (picture := take_snapshot(desk)) and QPrintDialog(printer, desk.window).exec():
        if name := printer.outputFileName():
            protect_case(Path(name), desk.session.case)
        print_on(printer, picture)
        _log(desk, "printed")


def _selected(desk: Desk) -> bool:
    return desk.hand.selected is not None


def _orientation(desk: Desk) -> Orientation:
    return desk.display.orientation


COMMANDS = (
    Command(
        "turn-left",
        "Turn le&ft",
        "Turn the view a quarter anticlockwise",
        "Bench",
        0,
        _orienting(lambda old: old.turned(-90)),
        "Ctrl+[",
        icon="M4 4v5h5M4 9a8 8 0 11-1 5",
        bar=("view", 20),
    ),
    Command(
        "turn-right",
        "Turn righ&t",
        "Turn the view a quarter clockwise",
        "Bench",
        1,
        _orienting(lambda old: old.turned(90)),
        "Ctrl+]",
        icon="M20 4v5h-5M20 9a8 8 0 101 5",
        bar=("view", 21),
    ),
    Command("turn", "T&urn by an angle…", "Type the angle of the view", "Bench", 2, _type_turn),
    Command(
        "flip",
        "&Mirror",
        "Flip the view left to right, as for an offset or the back of a sheet",
        "Bench",
        3,
        _orienting(Orientation.mirrored),
        "Ctrl+M",
        checked=lambda desk: _orientation(desk).flipped,
        icon="M12 3v18M9 7v11H2zM15 7v11h7z",
        bar=("view", 22),
    ),
    Command(
        "invert",
        "&Invert",
        "Show the page as a negative",
        "Bench",
        4,
        _orienting(lambda old: replace(old, inverted=not old.inverted)),
        "Ctrl+I",
        checked=lambda desk: _orientation(desk).inverted,
        icon="M12 3a9 9 0 100 18a9 9 0 000-18v18M15 4v16M18 6v12",
        bar=("view", 23),
    ),
    Command(
        "upright",
        "As the file &holds it",
        "Undo every turn, flip and inversion",
        "Bench",
        5,
        _orienting(lambda _: Orientation()),
        enabled=lambda desk: _orientation(desk).words,
    ),
    Command(
        "edit-annotation",
        "Edit its &words…",
        "Change the selected annotation's words; or double-click it",
        "Bench",
        48,
        _edit,
        enabled=_selected,
    ),
    Command(
        "delete-annotation",
        "&Delete annotation\tDel",
        "Delete the selected annotation",
        "Bench",
        49,
        _delete,
        enabled=_selected,
    ),
    Command(
        "resolution",
        "Type the res&olution…",
        "State a resolution that the file lacks or has wrong",
        "Bench",
        55,
        _type_scale,
    ),
    Command(
        "file-resolution",
        "Use the file's resolution",
        "Drop the scale that you set",
        "Bench",
        56,
        lambda desk: desk.session.change_page(scale=None),
        enabled=lambda desk: desk.session.page.scale,
    ),
    Command(
        "copy",
        "&Copy the picture",
        "Copy what is in view, in full detail and with captions",
        "Edit",
        10,
        _copy,
        "Ctrl+C",
        lambda desk: desk.live.prepared,
    ),
    Command(
        "print",
        "&Print…",
        "Print what is in view, in full detail and with captions",
        "File",
        28,
        _print,
        "Ctrl+P",
        lambda desk: desk.live.prepared,
    ),
)
