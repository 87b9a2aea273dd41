"""The window's part of a separation: its method, passes, overlay and hints."""

from dataclasses import replace

from PySide6.QtWidgets import QWidget

from inksplit.basics import Box, Pixels, Progress
from inksplit.case import edits
from inksplit.drawing.overlays import hatched
from inksplit.drawing.style import BLIND, UNEXPLAINED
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
from inksplit.gui import gallery
from inksplit.gui.commands.marks import set_marks
from inksplit.gui.desk import Desk
from inksplit.gui.kind_view import KindView, Preview, Question
from inksplit.gui.parts import Command
from inksplit.gui.tasks.exports import has_result
from inksplit.gui.tasks.worker import run_task
from inksplit.gui.widgets import Choice, button, check_box, form, row
from inksplit.imaging.marks import Stroke, label_strokes

LIMITS = (
    "Red hatching ╱: the cover is too dense to see under. Pink hatching ╲: neither ink explains the colour."
)
DONE = "Paint more to refine it. Hold Q to blink, press W to mark where blank may hide writing, then export."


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
        rows.addRow("Method", self.method)
        rows.addRow("", button(actions["methods"]))
        rows.addRow(
            "Pass",
            row(self.passes, button(actions["add-pass"], False), button(actions["delete-pass"], False)),
        )
        rows.addRow(check_box(actions["limits"]))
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


class SeparationView(KindView):
    panel = "Histograms"
    keys = "Ctrl+Shift+R"

    def settings(self, desk: Desk) -> QWidget:
        return Controls(desk)

    def preview(self, question: Question, sources: Sources, progress: Progress) -> Preview:
        """While a later pass is being painted, the passes before it stay on show."""
        preview, work = super().preview(question, sources, progress), question.work
        result, draw = preview.result, preview.draw
        if not result and len(methods := work.analysis.settings.get("methods", ())) > 1:
            shorter = work.changed(settings=with_settings(work.analysis, methods=methods[:-1]).settings)
            return replace(
                self.preview(replace(question, work=shorter), sources, progress), refusal=preview.refusal
            )
        if not (isinstance(result, Removal) and draw and "limits" in question.flags):
            return preview
        limits, page = result.limits, result.source.page

        def with_limits(box: Box, shrink: int) -> Pixels:
            flags = limits.apply(page.cut(box, shrink)) > 1
            return hatched(
                hatched(draw(box, shrink), flags[..., 1], UNEXPLAINED, -1), flags[..., 0], BLIND, 1
            )

        return replace(preview, draw=with_limits)

    def hint(self, desk: Desk) -> tuple[str, bool]:
        words, problem = super().hint(desk)
        enhanced = isinstance(desk.live.preview.result, Enhancement)
        return words + " Until then, the one ink is enhanced." * enhanced, problem

    def next_step(self, desk: Desk, result: Result) -> tuple[str, bool]:
        return LIMITS if "limits" in desk.display.flags else DONE, False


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
        lambda desk: desk.live.ready and desk.session.kind.brushes,
        icon="M4 20L15 9M17 3v4M15 5h4M20 11v3M18.5 12.5h3M9 3v3M7.5 4.5h3",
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
        "Hatch dense cover, and colours that neither ink explains",
        "View",
        52,
        lambda desk: desk.display.toggle("limits"),
        "W",
        _separating,
        checked=lambda desk: "limits" in desk.display.flags,
    ),
)
