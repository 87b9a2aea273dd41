"""The Help menu."""

from PySide6.QtWidgets import QMessageBox

from inksplit import __version__
from inksplit.gui import dialogs
from inksplit.gui.desk import Desk
from inksplit.gui.parts import Command
from inksplit.gui.tasks.worker import run_task

GUIDE = """<h3>Remove an ink</h3>
<p>Paint some bare paper (<b>1</b>), the ink you want (<b>2</b>) and the ink in the way (<b>3</b>). Loose
strokes will do. Hatching marks where the result cannot see, and <b>G</b> tints what changed. For one faded
ink, leave out the third. For black under black, drop an infrared picture on the page.</p>
<h3>Find an addition, and test it</h3>
<p>Ink map groups the strokes with nothing painted. Then compare two groups; or choose Compare, and paint some
paper and as much of each entry as you can. Entries compares many at once.</p>
<h3>Move about</h3>
<p>Scroll to zoom. Hold <b>Space</b>, or drag with the middle or right button, to pan. Hold <b>Q</b> to blink
the original. <b>[</b> and <b>]</b> size the brush. The Bench menu turns, measures and annotates.</p>
<h3>Make the bundle</h3>
<p>Fill in the Case panel, and write the exhibits and the report. Choose File, Save for hand-over: a second
examiner opens that file, verifies it and signs off.</p>"""
ABOUT = f"""<h3>InkSplit {__version__}</h3>
<p>Separates and compares inks in scanned documents. It never changes evidence, and never uses a network.</p>
<p>It implements Berger and Veenman, <i>Color deconvolution and support vector machines</i>, and Jetsu et al.,
<i>Color calibration of digital camera using polynomial transformation</i>.</p>
<p>It uses Qt through PySide6, under the LGPL, and other open-source libraries.</p>"""


def _self_test(desk: Desk) -> None:
    from inksplit.selftest.checks import run_self_test

    if outcome := run_task(desk.window, "Testing this installation", run_self_test):
        *lines, summary = outcome[1].splitlines()
        dialogs.show_lines(desk.window, "Self-test", summary, lines)


COMMANDS = (
    Command(
        "guide",
        "&Quick guide",
        "The steps and the mouse, in a few lines",
        "Help",
        0,
        lambda desk: QMessageBox.about(desk.window, "Quick guide", GUIDE),
        "F1",
        needs_case=False,
    ),
    Command(
        "self-test",
        "&Self-test",
        "Check this installation against known results",
        "Help",
        1,
        _self_test,
        needs_case=False,
    ),
    Command(
        "about",
        "&About InkSplit",
        "The version and the methods' sources",
        "Help",
        2,
        lambda desk: QMessageBox.about(desk.window, "About InkSplit", ABOUT),
        needs_case=False,
    ),
)
