"""The window's part of an ink map: its legend, and the ways from a lead to a finding."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QSizePolicy, QVBoxLayout, QWidget

from inksplit.basics import Box, Progress
from inksplit.case import edits
from inksplit.case.case import Case
from inksplit.engine.kind import Kind, evaluate, new_analysis, settings_of, with_settings
from inksplit.engine.kinds.inks import KIND, LEAD, Mapped, Settings, with_groups
from inksplit.engine.rates import rates_of
from inksplit.engine.result import Result
from inksplit.engine.tables import write_csv
from inksplit.engine.writing import write_map
from inksplit.gui import dialogs
from inksplit.gui.desk import Desk
from inksplit.gui.kind_view import KindView
from inksplit.gui.kinds.compare import ErrorRates
from inksplit.gui.parts import Command, Drag, Tool
from inksplit.gui.tasks.exports import evaluation, export
from inksplit.gui.tasks.worker import run_task
from inksplit.gui.widgets import button, described, form, row, text
from inksplit.methods.discovery.ink_map import PAPER_MARK, UNPLACED_COLOUR, Group

VALUE = Qt.ItemDataRole.UserRole
MAPPING = "Mapping the inks"
ICON = "M4 6l5-2 6 2 5-2v14l-5 2-6-2-5 2zM9 4v14M15 6v14"
SWATCH = QSize(34, 16)


def _mapped(desk: Desk) -> Mapped | None:
    result = desk.live.preview.result
    return result if isinstance(result, Mapped) else None


def _handwriting(desk: Desk) -> list[Group]:
    return (
        [group for group in result.ink_map.groups if not group.printed] if (result := _mapped(desk)) else []
    )


def _isolated(desk: Desk) -> Group | None:
    result, only = _mapped(desk), desk.session.analysis.settings.get("only")
    return next((group for group in result.ink_map.groups if group.value == only), None) if result else None


def _swatch(on_map: str, own: str) -> QIcon:
    """The group's colour on the map, beside its ink's own."""
    picture = QPixmap(SWATCH)
    picture.fill(QColor(own))
    with QPainter(picture) as painter:
        painter.fillRect(0, 0, SWATCH.width() * 2 // 3, SWATCH.height(), QColor(on_map))
    icon = QIcon(picture)
    icon.addPixmap(picture, QIcon.Mode.Selected)  # or selection would tint it
    return icon


class Legend(QWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.desk, self.headline, self.rates = desk, text(bold=True), ErrorRates()
        tip = "Each group's colour on the map, its ink's own, and its share. Click to isolate one."
        self.groups = described(QListWidget(), "Legend", tip)
        self.groups.setIconSize(SWATCH)
        self.groups.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.groups.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.groups.itemClicked.connect(self._isolate)
        self.groups.itemActivated.connect(
            lambda item: desk.session.adjust(only=item.data(VALUE), unlike=None)
        )
        self._listed: object = None
        column = QVBoxLayout(self)
        for widget in (self.headline, text(LEAD), self.groups):
            column.addWidget(widget)
        for name in ("show-groups", "compare-groups", "table-groups", "remove-group"):
            column.addWidget(button(desk.actions[name]))
        column.addWidget(self.rates)
        column.addStretch()
        self._mapping = False
        desk.live.changed.connect(self._follow)
        desk.session.changed.connect(self._change_tool)

    def _change_tool(self) -> None:
        """A map is clicked on, and whatever follows it is painted."""
        session, hand, was = self.desk.session, self.desk.hand, self._mapping
        self._mapping = session.is_open and session.kind is KIND
        if self._mapping and not was:
            hand.take_tool("unlike")
        elif was and not self._mapping and hand.tool == "unlike":
            hand.take_tool("brush")

    def _add(self, value: int, name: str, share: float, swatch: QIcon) -> None:
        QListWidgetItem(swatch, f"{share:.0%}  {name}", self.groups).setData(VALUE, value)

    def _isolate(self, item: QListWidgetItem) -> None:
        """A second click shows them all again."""
        value, was = item.data(VALUE), self.desk.session.analysis.settings.get("only")
        self.desk.session.adjust(only=0 if value == was else value, unlike=None)
        self._follow()

    def _follow(self) -> None:
        result, count = _mapped(self.desk), len(_handwriting(self.desk))
        found = f"{count} group{'s' * (count > 1)} of handwriting" if count else "No handwriting was grouped"
        self.headline.setText(found if result else "No map yet")
        if (ink_map := result and result.ink_map) is not self._listed:
            self._listed = ink_map
            self.groups.clear()
            if ink_map:
                for group in ink_map.groups:
                    self._add(group.value, group.name, group.share, _swatch(group.colour, group.swatch))
                self._add(0, "Unassigned", ink_map.unplaced, _swatch(UNPLACED_COLOUR, UNPLACED_COLOUR))
                self.groups.setFixedHeight(self.groups.count() * self.groups.sizeHintForRow(0) + 6)
                self.rates.show_rates(rates_of("ink-map").rows)
        if result:
            with QSignalBlocker(self.groups):
                self.groups.setCurrentRow(only.value - 1 if (only := _isolated(self.desk)) else -1)


def _map(desk: Desk, region: Box | None) -> None:
    """In an analysis of its own, unless the open one is a map or has nothing to lose."""
    session = desk.session
    case, analysis = session.case, session.analysis
    earlier = next((each for each in case.analyses_on(session.place.page) if each.kind == KIND.key), None)
    if session.kind is not KIND:
        fresh = new_analysis(case, session.place.page, KIND)
        blank = not analysis.uses and analysis.kind != "survey"
        fresh = replace(
            fresh, id=analysis.id if blank else fresh.id, profile=analysis.profile, bands=analysis.bands
        )
        if earlier and region is None:
            session.go(replace(session.place, analysis=earlier.id, step=0))
            return
        analysis = fresh
    case = edits.with_analysis(case, analysis := with_settings(analysis, mapped=region, only=0, unlike=None))
    work, sources = case.work(analysis), session.sources
    if run_task(desk.window, MAPPING, lambda progress: evaluate(work, sources, progress)):
        session.edit(case, analysis=analysis.id, step=0)


def _use_groups(desk: Desk, kind: str, roles: dict[int, str], **changes: str) -> None:
    result, session = _mapped(desk), desk.session
    assert result
    before = session.case

    def job(_: Progress) -> Case:
        case = with_groups(before, result, result.strokes(), kind, roles)
        return edits.with_changes(case, case.analyses[-1], **changes)

    if case := run_task(desk.window, "Making inks of the groups", job):
        session.edit(case, analysis=case.analyses[-1].id, step=0)
        desk.hand.take_brush("desired")


def _compare(desk: Desk) -> None:
    """The largest group against the one that is isolated; or else against one that the examiner picks."""
    first, *others = _handwriting(desk)
    second = _isolated(desk) if len(others) > 1 else others[0]
    if second not in others:
        question = f"Compare {first.name} with:"
        chosen = dialogs.ask_choice(desk.window, "Compare groups", question, [group.name for group in others])
        second = None if chosen is None else others[chosen]
    if second:
        _use_groups(desk, "compare", {first.value: "desired", second.value: "undesired"}, view="colours")


def _remove(desk: Desk) -> None:
    unwanted = _isolated(desk)
    assert unwanted
    roles = {group.value: "desired" for group in _handwriting(desk)} | {unwanted.value: "undesired"}
    _use_groups(desk, "separate", {PAPER_MARK: "paper"} | roles)


def _export(desk: Desk, labels: bool) -> None:
    evaluated = evaluation(desk)

    def write(path: Path, progress: Progress) -> None:
        result = evaluated(progress)
        assert isinstance(result, Mapped)
        write_map(result.labels(), path) if labels else write_csv(result.rows(), path)

    export(
        desk,
        *(
            ("map's labels", "-inks.png", "PNG (*.png)")
            if labels
            else ("map's groups", "-inks.csv", "CSV (*.csv)")
        ),
        write,
    )


class Picking(Drag):
    """Shows everything unlike the stroke that is clicked, making the map first if need be."""

    def release(self) -> None:
        desk, point = self.desk, self.start.pixel
        if desk.session.kind is not KIND:
            _map(desk, None)
        result = run_task(desk.window, MAPPING, evaluation(desk)) if desk.session.kind is KIND else None
        if isinstance(result, Mapped):
            desk.session.adjust(only=0, unlike=point if result.ink_map.word_at(*point) else None)


class MapView(KindView):
    keys = "Ctrl+Shift+M"

    def settings(self, desk: Desk) -> QWidget:
        widget = QWidget()
        form(widget).addRow(row(*(button(desk.actions[name]) for name in ("map-view", "map-page"))))
        return widget

    def findings(self, desk: Desk) -> QWidget:
        return Legend(desk)

    def choose(self, desk: Desk, kind: Kind) -> None:
        if desk.session.kind is not kind:
            _map(desk, None)

    def next_step(self, desk: Desk, result: Result) -> tuple[str, bool]:
        settings = settings_of(result.analysis, Settings)
        if settings.only or settings.unlike:
            return result.reading, False
        return (
            f"{LEAD} Click a stroke to see what is unlike it, or a row of the legend to isolate a group.",
            False,
        )


VIEW = MapView()
TOOLS = (
    Tool(
        "unlike",
        "&Unlike this stroke",
        "Click a stroke to show all the handwriting that is unlike it",
        "Analysis",
        29,
        Picking,
        "U",
        "M5 9h14M5 15h14M16 4L8 20",
    ),
)
MENU = "Analysis/Ink map"
COMMANDS = (
    Command(
        "find-inks",
        "Find the inks",
        KIND.purpose,
        "Marks",
        31,
        lambda desk: _map(desk, None),
        enabled=lambda desk: desk.live.ready,
        shown_as=lambda desk: ("Ink map", ICON) if desk.session.kind.key in ("compare", "entries") else None,
        icon=ICON,
        bar=("top", 51),
        label="",
    ),
    Command(
        "map-view",
        "Map the view",
        "Map only the part of the page in view",
        MENU,
        21,
        lambda desk: _map(desk, desk.display.visible()),
        enabled=lambda desk: desk.live.ready,
    ),
    Command(
        "map-page",
        "Map the page",
        "Map the whole page",
        MENU,
        22,
        lambda desk: _map(desk, None),
        enabled=lambda desk: desk.session.kind is KIND and desk.session.analysis.settings.get("mapped"),
    ),
    Command(
        "show-groups",
        "Show all groups",
        "Stop isolating a group or a stroke",
        MENU,
        23,
        lambda desk: desk.session.adjust(only=0, unlike=None),
        enabled=lambda desk: (
            desk.session.kind is KIND and any(map(desk.session.analysis.settings.get, ("only", "unlike")))
        ),
    ),
    Command(
        "compare-groups",
        "Compare two groups",
        "Make the groups named inks, to correct with the brush and compare",
        MENU,
        24,
        _compare,
        enabled=lambda desk: len(_handwriting(desk)) > 1,
    ),
    Command(
        "table-groups",
        "Make groups into entries",
        "Make the groups named inks, in a table to which other pages' entries can be added",
        MENU,
        25,
        lambda desk: _use_groups(desk, "entries", {group.value: "desired" for group in _handwriting(desk)}),
        enabled=_handwriting,
    ),
    Command(
        "remove-group",
        "Remove the isolated group",
        "Make the groups named inks, and take this one out of the picture",
        MENU,
        26,
        _remove,
        enabled=lambda desk: (group := _isolated(desk)) and set(_handwriting(desk)) - {group},
    ),
    Command(
        "export-map",
        "Ink map's &labels…",
        "Write the map as a PNG with one value for each group",
        "File/Export other",
        3,
        lambda desk: _export(desk, labels=True),
        enabled=_mapped,
    ),
    Command(
        "export-groups",
        "Ink map's &groups…",
        "Write the legend as CSV",
        "File/Export other",
        4,
        lambda desk: _export(desk, labels=False),
        enabled=_mapped,
    ),
)
