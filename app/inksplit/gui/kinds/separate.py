"""The window's part of a separation: its method, passes, overlay and hints."""

from dataclasses import replace
from html import escape
from itertools import groupby

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QVBoxLayout, QWidget

from inksplit.basics import Box, Pixels, Progress
from inksplit.case import edits
from inksplit.case.evidence import Id
from inksplit.drawing.overlays import hatched, rgb
from inksplit.drawing.style import BLIND, CHANGES, UNEXPLAINED
from inksplit.engine.kind import settings_of, with_settings
from inksplit.engine.kinds.separate import (
    KIND,
    METHODS,
    MOST_PASSES,
    Enhancement,
    Removal,
    Settings,
    with_method,
)
from inksplit.engine.result import Result
from inksplit.engine.sources import Sources
from inksplit.engine.understanding import swatch
from inksplit.gui import gallery
from inksplit.gui.commands.marks import set_marks
from inksplit.gui.desk import Desk
from inksplit.gui.kind_view import Draw, KindView, Preview, Question
from inksplit.gui.parts import Command
from inksplit.gui.tasks.exports import has_result
from inksplit.gui.tasks.worker import run_task
from inksplit.gui.widgets import Choice, button, check_box, described, form, row
from inksplit.imaging.marks import Stroke, label_strokes

DONE = (
    "Red hatching ╱: writing cannot be told from none. Pink ╲: no ink explains the colour. "
    "Press G to see what changed, then export."
)
PLAIN = "Paint more to refine it. Hold Q to blink, press W to mark where blank may hide writing, then export."
WAND = "M4 20L15 9M17 3v4M15 5h4M20 11v3M18.5 12.5h3M9 3v3M7.5 4.5h3"
NO_LIMITS, CHANGED = "no-limits", "changed"  # among the display's flags


def _methods(desk: Desk) -> tuple[str, ...]:
    return settings_of(desk.session.analysis, Settings).methods


def _separating(desk: Desk) -> bool:
    return desk.session.kind is KIND


def _removing(desk: Desk) -> bool:
    return has_result(desk) and isinstance(desk.live.preview.result, Removal)


def _suggest(desk: Desk) -> None:
    page, box = desk.live.ready, desk.display.visible()

    def find(_: Progress) -> dict[int, Stroke]:
        from inksplit.engine.suggestion import suggested_labels

        assert page
        return label_strokes(suggested_labels(page.source, box))

    if marks := run_task(desk.window, "Looking for the inks", find):
        set_marks(desk, marks)


def _choose_method(desk: Desk) -> None:
    case, work = desk.session.case, desk.session.work
    cases = (edits.with_analysis(case, with_method(work, key).analysis) for key in METHODS)
    gallery.offer(desk, "Methods", list(map(gallery.Option, METHODS.values(), cases)))


def _only(desk: Desk) -> str:
    return settings_of(desk.session.analysis, Settings).only if _separating(desk) else ""


def _held(desk: Desk) -> Id | None:
    """The ink in the brush if it is painted, or else the first painted one that is not paper."""
    painted = [ink.id for ink, brush, mask in desk.session.painted if mask and brush.role != "paper"]
    held = desk.hand.ink
    return held.id if held and held.id in painted else next(iter(painted), None)


def _can_keep(desk: Desk) -> bool:
    return _separating(desk) and not desk.session.place.step and _held(desk) is not None


def _keep_only(desk: Desk, only: str) -> None:
    """Every painted ink of the first pass is to be removed, or all but the one in hand."""
    session, kept = desk.session, _held(desk) if only == "desired" else None
    if _only(desk) == only:
        session.adjust(only="")
        return
    painted = {ink.id for ink, brush, mask in session.painted if mask and brush.role != "paper"}
    uses = tuple(
        replace(use, role="desired" if use.ink == kept else "undesired")
        if use.ink in painted and not use.step
        else use
        for use in session.analysis.uses
    )
    session.edit(
        edits.with_analysis(session.case, replace(with_settings(session.analysis, only=only), uses=uses))
    )


def _add_pass(desk: Desk) -> None:
    """It shares the last one's paper and desired inks, so only the next ink is left to paint."""
    analysis, methods = desk.session.analysis, _methods(desk)
    kept = (use for use in analysis.uses if use.step == len(methods) - 1 and use.role != "undesired")
    uses = (*analysis.uses, *(replace(use, step=len(methods)) for use in kept))
    longer = replace(with_settings(analysis, methods=[*methods, methods[-1]]), uses=uses)
    desk.session.edit(edits.with_analysis(desk.session.case, longer), step=len(methods))


def _delete_pass(desk: Desk) -> None:
    analysis, methods, gone = desk.session.analysis, _methods(desk), desk.session.place.step
    uses = tuple(replace(use, step=use.step - (use.step > gone)) for use in analysis.uses if use.step != gone)
    shorter = replace(with_settings(analysis, methods=methods[:gone] + methods[gone + 1 :]), uses=uses)
    desk.session.edit(edits.with_analysis(desk.session.case, shorter), step=max(gone - 1, 0))


class Controls(QWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.desk, actions = desk, desk.actions
        self.method = Choice("Method", "How this pass separates its inks", self._use_method)
        self.passes = Choice("Pass", "Each pass works on what the one before leaves", self._go_to_pass)
        rows = form(self)
        rows.addRow(check_box(actions["keep-only"]))
        rows.addRow(check_box(actions["keep-unpainted"]))
        rows.addRow("Method", self.method)
        rows.addRow("", button(actions["methods"]))
        rows.addRow(
            "Pass",
            row(self.passes, button(actions["add-pass"], False), button(actions["delete-pass"], False)),
        )
        rows.addRow(check_box(actions["limits"]))
        rows.addRow(check_box(actions["changed"]))
        desk.session.changed.connect(self._follow)

    def _go_to_pass(self, step: int) -> None:
        self.desk.session.go(replace(self.desk.session.place, step=step))

    def _use_method(self, method: str) -> None:
        step = self.desk.session.place.step
        self.desk.session.adjust(
            methods=[method if n == step else m for n, m in enumerate(_methods(self.desk))]
        )

    def _follow(self) -> None:
        if self.desk.session.is_open and _separating(self.desk):
            methods, step = _methods(self.desk), self.desk.session.place.step
            self.passes.offer({n: f"{n + 1} of {len(methods)}" for n in range(len(methods))}, step)
            self.method.offer(METHODS, methods[step])


class Understood(QWidget):
    """The inks that were found under each brush, and what was set aside."""

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.desk, self.label = desk, described(QLabel(), "Inks found", "Shares are of the ink in each place")
        self.label.setWordWrap(True)
        self.label.setTextFormat(Qt.TextFormat.RichText)
        self.label.setAlignment(Qt.AlignmentFlag.AlignTop)
        QVBoxLayout(self).addWidget(self.label)
        desk.live.changed.connect(self._follow)

    def _follow(self) -> None:
        result = self.desk.live.preview.result
        if not isinstance(result, Removal):
            self.label.setText("Once the inks are painted, those that were found are listed here.")
            return
        rows, found = [], result.found[min(self.desk.session.place.step, len(result.fits) - 1)]
        for where, inks in groupby(found, lambda each: each.where):
            rows.append(f"<tr><td colspan=3><b>{escape(where)}</b></td></tr>")
            for ink in inks:
                fill = "" if ink.colour is None else f' bgcolor="{swatch(result.source, ink.colour)}"'
                rows.append(f"<tr><td width=22{fill}><td align=right>{ink.share:.0%}<td>{ink.fate}</tr>")
        warnings = "".join(f"<p>⚠ {escape(each)}</p>" for each in result.warnings)
        self.label.setText(f"<table cellspacing=4>{''.join(rows)}</table>{warnings}")


def _overlaid(result: Removal, draw: Draw, flags: frozenset[str]) -> Draw:
    def overlaid(box: Box, shrink: int) -> Pixels:
        picture = draw(box, shrink)
        if CHANGED in flags:
            picture = np.where(
                result.changed(box, shrink)[..., None], picture // 2 + rgb(CHANGES) // 2, picture
            )
        if NO_LIMITS in flags or result.analysis.view == "limits":
            return picture
        doubts = result.doubts(box, shrink)
        return hatched(hatched(picture, doubts[..., 1], UNEXPLAINED, -1), doubts[..., 0], BLIND, 1)

    overlaid((0, 0, 1, 1), 1)  # its grids are made here, away from the window's thread
    return overlaid


class SeparationView(KindView):
    panel = "Histograms"
    keys = "Ctrl+Shift+R"

    def settings(self, desk: Desk) -> QWidget:
        return Controls(desk)

    def findings(self, desk: Desk) -> QWidget:
        return Understood(desk)

    def preview(self, question: Question, sources: Sources, progress: Progress) -> Preview:
        """While a later pass is being painted, the passes before it stay on show."""
        preview, work = super().preview(question, sources, progress), question.work
        result, draw = preview.result, preview.draw
        if not result and len(methods := work.analysis.settings.get("methods", ())) > 1:
            shorter = work.changed(settings=with_settings(work.analysis, methods=methods[:-1]).settings)
            return replace(
                self.preview(replace(question, work=shorter), sources, progress), refusal=preview.refusal
            )
        if not (isinstance(result, Removal) and draw):
            return preview
        _ = result.warnings, result.found  # worked out here, so that no frame waits for them
        return replace(preview, draw=_overlaid(result, draw, question.flags))

    def hint(self, desk: Desk) -> tuple[str, bool]:
        words, problem = super().hint(desk)
        result = desk.live.preview.result
        if desk.session.next_brush and isinstance(result, Removal) and not desk.session.place.step:
            return (" ".join(result.warnings), True) if result.warnings else (result.reading, False)
        enhanced = isinstance(desk.live.preview.result, Enhancement)
        return words + " Until then, the one ink is enhanced." * enhanced, problem

    def next_step(self, desk: Desk, result: Result) -> tuple[str, bool]:
        return PLAIN if NO_LIMITS in desk.display.flags else DONE, False


VIEW = SeparationView()
COMMANDS = (
    Command(
        "suggest",
        "&Suggest marks",
        "Find the paper and the main inks in view, and paint them",
        "Marks",
        30,
        _suggest,
        "Ctrl+G",
        lambda desk: desk.live.ready and _separating(desk),
        shown_as=lambda desk: ("&Suggest marks", WAND) if _separating(desk) else None,
        icon=WAND,
        bar=("top", 50),
        label="Suggest",
    ),
    Command(
        "methods",
        "Methods side by side…",
        "See every method on the part in view, and pick one",
        "Analysis",
        10,
        _choose_method,
        "M",
        lambda desk: _removing(desk) and desk.live.ready,
    ),
    Command(
        "add-pass",
        "Add pass",
        "Remove a further ink from this result",
        "Analysis",
        11,
        _add_pass,
        enabled=lambda desk: _removing(desk) and len(_methods(desk)) < MOST_PASSES,
        label="Add",
    ),
    Command(
        "delete-pass",
        "Delete pass",
        "Delete the pass being painted",
        "Analysis",
        12,
        _delete_pass,
        enabled=lambda desk: _separating(desk) and len(_methods(desk)) > 1,
        label="Delete",
    ),
    Command(
        "limits",
        "Mark where it ca&nnot see",
        "Hatch where writing cannot be told from none, and colours that no ink explains",
        "View",
        52,
        lambda desk: desk.display.toggle(NO_LIMITS),
        "W",
        _separating,
        checked=lambda desk: NO_LIMITS not in desk.display.flags,
    ),
    Command(
        "changed",
        "Mark what was c&hanged",
        "Tint every pixel that the removal changed",
        "View",
        53,
        lambda desk: desk.display.toggle(CHANGED),
        "G",
        _separating,
        checked=lambda desk: CHANGED in desk.display.flags,
    ),
    Command(
        "keep-only",
        "Keep only this ink",
        "Remove everything but the ink in the brush, painted or not",
        "Analysis",
        8,
        lambda desk: _keep_only(desk, "desired"),
        enabled=_can_keep,
        checked=lambda desk: _only(desk) == "desired",
    ),
    Command(
        "keep-unpainted",
        "Keep only unpainted inks",
        "Remove every ink that is painted, and keep the rest",
        "Analysis",
        9,
        lambda desk: _keep_only(desk, "unpainted"),
        enabled=_can_keep,
        checked=lambda desk: _only(desk) == "unpainted",
    ),
)
