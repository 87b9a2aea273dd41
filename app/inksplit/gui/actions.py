"""Every command of the window in one table: its words, key, tooltip, icon and place in the menus."""

from dataclasses import dataclass

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from inksplit.basics import BACKGROUND, CONTROL, DESIRED, UNDESIRED
from inksplit.drawing.style import BRUSHES
from inksplit.gui.theme import ICONS, icon


@dataclass(frozen=True)
class Command:
    words: str
    tip: str
    keys: str = ""  # alternatives are parted by "; "
    group: str | None = None  # a name for one-of-several, or "" for on and off


LABELS = {
    "background": BACKGROUND,
    "desired": DESIRED,
    "undesired": UNDESIRED,
    "control": CONTROL,
    "eraser": 0,
}
TOOLS = ("brush", "rectangle", "lasso", "pan", "crop")
ARRANGEMENTS = ("original", "result", "side", "wipe")
THEMES = ("system", "light", "dark")

COMMANDS = {
    "open": Command("&Open…", "Open a scan or a case", "Ctrl+O"),
    "add-scan": Command("&Add scan to case…", "Add another file's pages to this case", "Ctrl+Shift+O"),
    "remove-scan": Command("Re&move scan from case…", "Take this file, and the work on it, out of the case"),
    "save": Command("&Save", "Save the case", "Ctrl+S"),
    "save-as": Command("Save &as…", "Save the case under another name", "Ctrl+Shift+S"),
    "pack": Command("Save for &hand-over…", "Save the case with its evidence packed inside"),
    "export": Command("&Export result…", "Write the result at full size, losslessly", "Ctrl+E"),
    "exhibit": Command("E&xhibit…", "Write a captioned before-and-after picture of the crop", "Ctrl+Shift+E"),
    "export-features": Command("&Feature histogram…", "Write the 2-D histogram as a picture"),
    "export-cube": Command("&Colour histogram…", "Write the 3-D histogram as a picture"),
    "export-comparison": Command("Com&parison plot…", "Write the comparison's plot as a picture"),
    "convert": Command("&Page as 16-bit sRGB…", "Write the upright page, calibrated if a profile is active"),
    "report": Command("&Report…", "Write the case's report as a PDF", "Ctrl+P"),
    "verify": Command("&Verify case", "Check the hashes and recompute every result"),
    "batch": Command("&Batch…", "Apply these inks to other scans"),
    "close": Command("&Close case", "Return to the start page", "Ctrl+W"),
    "quit": Command("&Quit", "Leave InkSplit", "Ctrl+Q"),
    "undo": Command("&Undo", "Undo the last change", "Ctrl+Z"),
    "redo": Command("&Redo", "Redo what was undone", "Ctrl+Shift+Z; Ctrl+Y"),
    "background": Command("Background", "Paint bare paper", "1", "label"),
    "desired": Command("Desired ink", "Paint the ink to keep, or entry A", "2", "label"),
    "undesired": Command("Undesired ink", "Paint the ink to remove, or entry B", "3", "label"),
    "control": Command(
        "Control", "Paint undisputed writing in one pen, to show its own variation", "4", "label"
    ),
    "eraser": Command("Eraser", "Remove paint", "E", "label"),
    "brush": Command("&Brush", "Paint freehand", "B", "tool"),
    "rectangle": Command("&Rectangle", "Fill a rectangle", "R", "tool"),
    "lasso": Command("&Lasso", "Fill an outline", "L", "tool"),
    "pan": Command("&Pan", "Move the page; or hold Space, or drag with another button", "H", "tool"),
    "crop": Command(
        "&Crop", "Drag out the region for exhibits and the report; click to clear it", "C", "tool"
    ),
    "smaller": Command("S&maller brush", "Make the brush smaller", "["),
    "larger": Command("Lar&ger brush", "Make the brush larger", "]"),
    "suggest": Command(
        "&Suggest marks", "Find the paper and the main inks in view, and paint them", "Ctrl+G"
    ),
    "swap": Command("S&wap the two inks", "Exchange the desired and undesired masks", "X"),
    "clear-one": Command("Clear &this mask", "Remove all paint of the chosen brush", "Del"),
    "clear": Command("Clear &all masks", "Remove all paint in this pass", "Shift+Del"),
    "import-masks": Command("&Import masks…", "Replace the marks with a label picture"),
    "export-masks": Command("E&xport masks…", "Write the marks as a label picture"),
    "separate": Command("&Separate", "Remove an ink, or enhance a faded one", "Ctrl+Shift+R", "mode"),
    "compare": Command("&Compare", "Tell whether two entries differ in ink colour", "Ctrl+Shift+C", "mode"),
    "survey": Command(
        "S&urvey…", "Pick from channels and components, with no painting", "Ctrl+Shift+U", "mode"
    ),
    "methods": Command("Methods side by side…", "See every method on the part in view, and pick one", "M"),
    "published": Command("Published false colour", "Berger and Veenman's picture, with no pooling", "F", ""),
    "add-pass": Command("Add pass", "Remove a further ink from this result"),
    "delete-pass": Command("Delete pass", "Delete the pass being painted"),
    "new-analysis": Command(
        "&New analysis", "Start again on this page, keeping the other analyses", "Ctrl+N"
    ),
    "copy-analysis": Command("Cop&y analysis", "Try a variation, keeping this one"),
    "rename-analysis": Command("&Rename analysis…", "Its name appears in the report", "F2"),
    "delete-analysis": Command("&Delete analysis", "Delete this analysis; Undo brings it back"),
    "load-profile": Command("&Load profile…", "Load an InkSplit or ICC profile"),
    "build-profile": Command("&Build profile from a chart…", "Calibrate a scanner or camera"),
    "original": Command("&Original", "Show the original alone", "F5", "arrangement"),
    "result": Command("&Result", "Show the result alone", "F6", "arrangement"),
    "side": Command("&Side by side", "Show both, zooming together", "F7", "arrangement"),
    "wipe": Command("&Wipe", "Drag a divider between original and result", "F8", "arrangement"),
    "blink": Command("&Blink\tHold Q", "Show the original in the result's place", "", ""),
    "zoom-in": Command("Zoom &in", "Look closer", "Ctrl++; Ctrl+="),
    "zoom-out": Command("Zoom ou&t", "See more of the page", "Ctrl+-"),
    "fit": Command("&Fit page", "Show the whole page", "Ctrl+0"),
    "actual": Command("&Actual pixels", "One pixel of the scan to one of the screen", "Ctrl+1"),
    "marks": Command("Show &marks", "Show or hide the paint", "V", ""),
    "counted": Command(
        "Show what &counts as ink", "Tint the painted pixels that are used more strongly", "", ""
    ),
    "limits": Command(
        "Mark where it ca&nnot see", "Hatch dense cover, and colours that neither ink explains", "W", ""
    ),
    "previous-page": Command("&Previous page", "Go to the page before", "PgUp"),
    "next-page": Command("Ne&xt page", "Go to the page after", "PgDown"),
    "system": Command("Follow the &system", "Light or dark, as the desktop is", "", "theme"),
    "light": Command("&Light", "Dark text on light", "", "theme"),
    "dark": Command("&Dark", "Light text on dark", "", "theme"),
    "reset-layout": Command("&Reset layout", "Put the panels back where they started"),
    "guide": Command("&Quick guide", "The steps and the mouse, in a few lines", "F1"),
    "self-test": Command("&Self-test", "Check this installation against known results"),
    "about": Command("&About InkSplit", "The version and the methods' sources"),
}

# "-" is a separator, and a name with "&" is a submenu, filled here or by the window.
MENUS = {
    "&File": (
        "open Open_re&cent add-scan remove-scan - save save-as pack - export exhibit Export_o&ther - "
        "report verify batch - close quit"
    ),
    "Export_o&ther": "export-features export-cube export-comparison - convert",
    "&Edit": "undo redo",
    "&Marks": (
        "background desired undesired control eraser - brush rectangle lasso smaller larger - suggest "
        "swap clear-one clear - import-masks export-masks"
    ),
    "&Analysis": (
        "separate compare survey - methods published add-pass delete-pass - new-analysis copy-analysis "
        "rename-analysis delete-analysis - load-profile build-profile"
    ),
    "&View": (
        "original result side wipe blink - zoom-in zoom-out fit actual pan crop - marks counted limits - "
        "previous-page next-page - T&heme Pane&ls"
    ),
    "T&heme": "system light dark",
    "&Help": "guide self-test about",
}
BAR = ("&File", "&Edit", "&Marks", "&Analysis", "&View", "&Help")
WITHOUT_A_CASE = {"open", "quit", "load-profile", "build-profile", "guide", "self-test", "about", *THEMES}


def make_actions(window: QMainWindow) -> dict[str, QAction]:
    actions, groups = {}, {}
    for name, command in COMMANDS.items():
        actions[name] = action = QAction(command.words, window)
        action.setShortcuts(QKeySequence.listFromString(command.keys) if command.keys else [])
        key = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        action.setToolTip(command.tip + f" ({key})" * bool(key))
        action.setStatusTip(command.tip)
        action.setCheckable(command.group is not None)
        action.setIconVisibleInMenu(command.group is None)
        if command.group:
            if command.group not in groups:
                groups[command.group] = QActionGroup(window)
            groups[command.group].addAction(action)
    actions["add-pass"].setIconText("Add")
    actions["delete-pass"].setIconText("Delete")
    actions["export"].setIconText("Export")
    actions["suggest"].setIconText("Suggest")
    return actions


def draw_icons(actions: dict[str, QAction]) -> None:
    for name, action in actions.items():
        if name in ICONS or name in LABELS:
            action.setIcon(icon(name if name in ICONS else BRUSHES[LABELS[name]]))


def make_menus(window: QMainWindow, actions: dict[str, QAction]) -> dict[str, QMenu]:
    """Every menu, by its plain title."""
    menus = {}

    def fill(menu: QMenu, title: str) -> None:
        menus[title.replace("&", "").replace("_", " ")] = menu
        for name in MENUS.get(title, "").split():
            if name == "-":
                menu.addSeparator()
            elif "&" in name:
                fill(menu.addMenu(name.replace("_", " ")), name)
            else:
                menu.addAction(actions[name])

    for title in BAR:
        fill(window.menuBar().addMenu(title), title)
    return menus
