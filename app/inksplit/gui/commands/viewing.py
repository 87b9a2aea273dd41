"""How the page is shown."""

from inksplit.gui.desk import Desk
from inksplit.gui.parts import Command
from inksplit.gui.shell.beside import sights
from inksplit.gui.shell.theme import THEMES, apply_theme, chosen_theme

ARRANGEMENTS = {  # words, tip and icon
    "original": ("&Original", "Show the original alone", "M3 5h18v14H3zM6 15c3-9 4 3 7-3s3 3 5 0M7 9l10 7"),
    "result": ("&Result", "Show the result alone", "M3 5h18v14H3zM6 15c3-9 4 3 7-3s3 3 5 0"),
    "side": ("&Side by side", "Show both, zooming together", "M2 5h9v14H2zM13 5h9v14h-9z"),
    "wipe": (
        "&Wipe",
        "Drag a divider between original and result",
        "M3 5h18v14H3zM12 2v20M8 10l-2 2 2 2M16 10l2 2-2 2",
    ),
}


def _arrangement(index: int, name: str) -> Command:
    words, tip, icon = ARRANGEMENTS[name]
    return Command(
        name,
        words,
        tip,
        "View",
        index,
        lambda desk: desk.display.set(arrangement=name),
        f"F{5 + index}",
        checked=lambda desk: desk.display.arrangement == name,
        icon=icon,
        bar=("view", index),
    )


def _look(name: str, words: str, tip: str, keys: str = "") -> Command:
    return Command(
        name,
        words,
        tip,
        "View",
        50,
        lambda desk: desk.display.restyle(**{name: not getattr(desk.display.look, name)}),
        keys,
        checked=lambda desk: getattr(desk.display.look, name),
    )


def _theme(name: str) -> Command:
    return Command(
        name,
        THEMES[name],
        "Dark text on light, or light on dark",
        "View/Theme",
        0,
        lambda _: apply_theme(name),
        needs_case=False,
        checked=lambda _: chosen_theme() == name,
    )


def _beside(desk: Desk) -> None:
    """It opens on the next page or analysis, and another can be chosen above the pane."""
    place, choices = desk.session.place, list(sights(desk.session))
    others = [each for each in choices if each[0] != place.page or each[1] not in (None, place.analysis)]
    desk.display.set(beside=None if desk.display.beside else (others or choices)[0])


COMMANDS = (
    Command(
        "beside",
        "Another page or analysis besi&de",
        "Show a second page or analysis beside this one",
        "View",
        4,
        _beside,
        "F9",
        checked=lambda desk: bool(desk.display.beside),
        icon="M2 3h9v18H2zM13 3h9v18h-9zM5 8h3M5 12h3M16 8h3M16 12h3M16 16h3",
        bar=("view", 4),
    ),
    *(_arrangement(index, name) for index, name in enumerate(ARRANGEMENTS)),
    Command(
        "blink",
        "&Blink\tHold Q",
        "Show the original in the result's place",
        "View",
        5,
        lambda desk: desk.display.set(blinking=not desk.display.blinking),
        checked=lambda desk: desk.display.blinking,
    ),
    Command(
        "zoom-in",
        "Zoom &in",
        "Look closer",
        "View",
        20,
        lambda desk: desk.display.zoom_step(1),
        "Ctrl++; Ctrl+=",
    ),
    Command(
        "zoom-out",
        "Zoom ou&t",
        "See more of the page",
        "View",
        21,
        lambda desk: desk.display.zoom_step(-1),
        "Ctrl+-",
    ),
    Command(
        "fit",
        "&Fit page",
        "Show the whole page",
        "View",
        22,
        lambda desk: desk.display.fit(),
        "Ctrl+0",
        icon="M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
        bar=("view", 10),
    ),
    Command(
        "actual",
        "&Actual pixels",
        "One pixel of the scan to one of the screen",
        "View",
        23,
        lambda desk: desk.display.zoom(1),
        "Ctrl+1",
        icon="M4 9l3-2v10M16 9l3-2v10M12 10v1M12 15v1",
        bar=("view", 11),
    ),
    _look("marks", "Show &marks", "Show or hide the paint", "V"),
    _look("counted", "Show what &counts as ink", "Tint the painted pixels that are used more strongly"),
    *map(_theme, THEMES),
)
