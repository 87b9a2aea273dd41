"""The window's part of a table of entries."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QVBoxLayout, QWidget

from inksplit.basics import Progress
from inksplit.case import edits
from inksplit.case.work import Use
from inksplit.drawing.entries import paint_entries
from inksplit.engine.devices import own_profile, with_own_profile
from inksplit.engine.kind import Kind, new_analysis
from inksplit.engine.kinds.entries import ENTRY, KIND, Tabled, entries_picture, painted_entries
from inksplit.engine.result import Result
from inksplit.engine.screen import viewer
from inksplit.engine.sources import Sources
from inksplit.engine.tables import write_csv
from inksplit.gui import dialogs
from inksplit.gui.desk import Desk
from inksplit.gui.kind_view import KindView, Preview, Question
from inksplit.gui.kinds.compare import ErrorRates
from inksplit.gui.pair_table import EntriesPlot, PairTable
from inksplit.gui.parts import Command
from inksplit.gui.tasks.exports import evaluation, export, export_plot
from inksplit.gui.tasks.worker import run_task
from inksplit.gui.widgets import button, form, text
from inksplit.profiles import library

NEXT = "For each further entry, on any page, press N for a new ink and paint it."


def _tabled(desk: Desk) -> Tabled | None:
    result = desk.live.preview.result
    return result if isinstance(result, Tabled) else None


class Summary(QWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.desk, self.statement, self.plot, self.rates = desk, text(), EntriesPlot(), ErrorRates()
        column = QVBoxLayout(self)
        for widget in (self.statement, button(desk.actions["pairs"]), self.plot, self.rates):
            column.addWidget(widget)
        column.addStretch()
        desk.live.changed.connect(self._follow)

    def _follow(self) -> None:
        if (result := _tabled(self.desk)) is self.plot.result and result:
            return
        self.plot.result = result
        self.statement.setText(result.statement if result else "Paint two entries or more.")
        self.rates.show_rates(result.rates if result else ())
        for widget in (self.plot, self.rates):
            widget.setVisible(bool(result))
        self.plot.update()


def _show_pairs(desk: Desk) -> None:
    if _tabled(desk) or run_task(desk.window, "Comparing the entries", evaluation(desk)):
        table = desk.window.findChild(PairTable) or PairTable(desk)
        table.show()
        table.raise_()
        table.follow()


def _export_pairs(desk: Desk) -> None:
    evaluated = evaluation(desk)

    def write(path: Path, progress: Progress) -> None:
        result = evaluated(progress)
        assert isinstance(result, Tabled)
        write_csv(result.rows(), path)

    export(desk, "table of pairs", "-pairs.csv", "CSV (*.csv)", write)


def _export_plot(desk: Desk) -> None:
    if result := _tabled(desk):
        export_plot(desk, "entries plot", lambda on, rect, ink: paint_entries(on, rect, result, ink))


def _choose_profile(desk: Desk) -> None:
    session, profiles = desk.session, library.profiles()
    own = own_profile(session.analysis, session.place.page)
    question = f"This page has {own.name if own else 'no profile of its own'}. Read it through:"
    names = ["The analysis's profile, if it has one", *(profile.name for profile in profiles)]
    if (chosen := dialogs.ask_choice(desk.window, "Profile of this page", question, names)) is not None:
        analysis = with_own_profile(session.analysis, session.place.page, [None, *profiles][chosen])
        session.edit(edits.with_analysis(session.case, analysis))


class EntriesView(KindView):
    keys = "Ctrl+Shift+T"

    def settings(self, desk: Desk) -> QWidget:
        widget = QWidget()
        form(widget).addRow(button(desk.actions["page-profile"]))
        return widget

    def findings(self, desk: Desk) -> QWidget:
        return Summary(desk)

    def choose(self, desk: Desk, kind: Kind) -> None:
        """Work that is open stays as it is, and its inks become the first entries."""
        session, old = desk.session, desk.session.analysis
        if session.kind is kind:
            return
        inks = dict.fromkeys(use.ink for use in old.uses if use.role != "paper")
        analysis = replace(
            new_analysis(session.case, session.place.page, kind), profile=old.profile, bands=old.bands
        )
        blank = session.kind.brushes and not old.uses
        analysis = replace(
            analysis, id=old.id if blank else analysis.id, uses=tuple(Use(ink, ENTRY.role) for ink in inks)
        )
        session.edit(edits.with_analysis(session.case, analysis), analysis=analysis.id, step=0)

    def preview(self, question: Question, sources: Sources, progress: Progress) -> Preview:
        """Whichever page is on screen is drawn."""
        preview = super().preview(question, sources, progress)
        if not isinstance(preview.result, Tabled):
            return preview
        _ = preview.result.table.order, preview.result.table.places  # so that no frame waits for them
        source = sources.plain(question.page, progress)
        picture, show = entries_picture(question.work, question.page, source), viewer(source.scan.icc)
        return replace(preview, draw=lambda box, shrink: show(picture.render(box, shrink)))

    def hint(self, desk: Desk) -> tuple[str, bool]:
        if (count := len(painted_entries(desk.session.work))) < 2:
            return NEXT if count else f"Paint over {ENTRY.hint}.", False
        preview = desk.live.preview
        if preview.refusal:
            return preview.refusal, True
        return self.next_step(desk, preview.result) if preview.result else ("Working…", False)

    def next_step(self, desk: Desk, result: Result) -> tuple[str, bool]:
        return f"{NEXT} Show every pair opens the table.", False


VIEW = EntriesView()
COMMANDS = (
    Command(
        "pairs",
        "Show every pair…",
        "Open the table of entries, to see any two side by side",
        "Analysis",
        27,
        _show_pairs,
        "Shift+T",
        lambda desk: desk.session.kind is KIND and len(painted_entries(desk.session.work)) > 1,
    ),
    Command(
        "page-profile",
        "Profile of this page…",
        "Pages from different devices can be compared only with a profile for each",
        "Analysis",
        28,
        _choose_profile,
        enabled=lambda desk: desk.session.kind is KIND,
    ),
    Command(
        "export-pairs",
        "Pairs as CSV…",
        "Write a row for each pair of entries",
        "File/Export other",
        5,
        _export_pairs,
        enabled=_tabled,
    ),
    Command(
        "export-entries",
        "Plot of entries…",
        "Write the plot of the entries as a picture",
        "File/Export other",
        6,
        _export_plot,
        enabled=_tabled,
    ),
)
