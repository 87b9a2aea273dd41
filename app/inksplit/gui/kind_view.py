"""How the window shows a kind of analysis. The defaults suit one that has only a picture."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from importlib import import_module
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from inksplit.basics import Box, Pixels, Progress, Refusal
from inksplit.case import edits
from inksplit.case.case import Case
from inksplit.case.page import Page
from inksplit.case.work import Analysis, Work
from inksplit.engine.kind import Kind, as_kind, evaluate, new_analysis
from inksplit.engine.result import Result
from inksplit.engine.screen import viewer
from inksplit.engine.sources import Sources
from inksplit.plugins import names_in

if TYPE_CHECKING:
    from inksplit.gui.desk import Desk

PACKAGE = "inksplit.gui.kinds"
Draw = Callable[[Box, int], Pixels]  # 8-bit sRGB of a box, at a shrink


@dataclass(frozen=True)
class Question:
    """What the window wants to see."""

    work: Work
    page: Page  # the one on screen
    flags: frozenset[str]  # the overlays that are turned on


@dataclass(frozen=True, eq=False)
class Preview:
    result: Result | None = None
    draw: Draw | None = None  # of the page on screen
    refusal: str = ""  # why there is no result, or why it stops short


def starting(desk: "Desk", kind: Kind) -> tuple[Case, Analysis]:
    """The open analysis as another kind; or, where that would lose it, a new one to stand beside it."""
    session, old = desk.session, desk.session.analysis
    if session.kind.stands_alone:
        new = new_analysis(session.case, session.place.page, kind)
        return session.case, replace(new, profile=old.profile, bands=old.bands)
    case = as_kind(session.case, old, kind)
    return case, case.analysis(old.id) or old


class KindView:
    panel = "Finding"  # the right-hand panel that is brought up with it
    keys = ""  # that choose it

    def settings(self, desk: "Desk") -> QWidget | None:
        """Its own controls, for the Analysis panel."""
        return None

    def findings(self, desk: "Desk") -> QWidget | None:
        """What the Finding panel shows of it."""
        return None

    def choose(self, desk: "Desk", kind: Kind) -> None:
        """Its button has been clicked."""
        if desk.session.kind is not kind:
            case, analysis = starting(desk, kind)
            desk.session.edit(edits.with_analysis(case, analysis), analysis=analysis.id, step=0)

    def preview(self, question: Question, sources: Sources, progress: Progress) -> Preview:
        """Called away from the window's thread."""
        try:
            result = evaluate(question.work, sources, progress)
        except Refusal as refusal:
            return Preview(refusal=str(refusal))
        show = viewer(result.icc)  # its table is built here rather than at the first paint
        if result.work.page.id != question.page.id:
            return Preview(result)
        return Preview(result, lambda box, shrink: show(result.picture.render(box, shrink)))

    def hint(self, desk: "Desk") -> tuple[str, bool]:
        """The line above the page, and whether it tells of a problem."""
        session, preview = desk.session, desk.live.preview
        if brush := session.next_brush:
            needed = [each for each in session.kind.brushes if each.needed]
            step, key = needed.index(brush) + 1, session.kind.brushes.index(brush) + 1
            return (
                f"Step {step} of {len(needed)}: with the {brush.name} brush (key {key}), "
                f"paint over {brush.hint}.",
                False,
            )
        if preview.refusal:
            return preview.refusal, True
        if not preview.result:
            return "Working…", False
        if preview.result.warnings:
            return " ".join(preview.result.warnings), True
        return self.next_step(desk, preview.result)

    def next_step(self, desk: "Desk", result: Result) -> tuple[str, bool]:
        """The hint once there is a result."""
        return result.reading, False


def view_of(kind: str) -> KindView:
    return import_module(f"{PACKAGE}.{kind}").VIEW if kind in names_in(PACKAGE) else KindView()
