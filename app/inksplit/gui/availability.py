"""Which commands can be used just now, and which are ticked."""

from collections.abc import Mapping

from PySide6.QtGui import QAction

from inksplit.basics import DESIRED, UNDESIRED
from inksplit.case.case import MOST_PASSES
from inksplit.gui.actions import WITHOUT_A_CASE
from inksplit.gui.live import Live


def _conditions(live: Live) -> dict[str, object]:
    session, result = live.session, live.preview.result
    analysis, pages, painted = session.analysis, session.case.pages, session.marks.painted
    ready = result and not live.preview.refusal
    separated = ready and analysis.mode == "separate"
    two_inks = separated and UNDESIRED in painted
    prepared = live.sheet and live.sheet.suits(analysis)
    return {
        "undo": session.history.done,
        "redo": session.history.undone,
        **dict.fromkeys(("export", "exhibit"), ready),
        "report": any(each.begun for page in pages for each in page.analyses),
        "batch": separated,
        "remove-scan": len(session.case.evidence) > 1,
        "methods": two_inks and prepared,
        "add-pass": two_inks and len(analysis.passes) < MOST_PASSES,
        "delete-pass": analysis.mode == "separate" and len(analysis.passes) > 1,
        "delete-analysis": len(session.page.analyses) > 1,
        **dict.fromkeys(("control", "published"), analysis.mode == "compare"),
        **dict.fromkeys(("suggest", "survey"), prepared),
        **dict.fromkeys(("clear", "clear-one", "swap", "export-masks"), painted),
        "export-features": live.glance.histogram,
        "export-cube": live.glance.colours,
        "export-comparison": result and result.comparison,
        "previous-page": session.place.page > 0,
        "next-page": session.place.page < len(pages) - 1,
    }


def refresh(actions: Mapping[str, QAction], live: Live) -> None:
    session = live.session
    conditions = _conditions(live) if session.is_open else {}
    for name, action in actions.items():
        action.setEnabled(bool(conditions.get(name, session.is_open or name in WITHOUT_A_CASE)))
    if not session.is_open:
        return
    comparing = session.analysis.mode == "compare"
    actions[session.analysis.mode].setChecked(True)
    actions["published"].setChecked(comparing and session.analysis.view == "false-colour")
    actions["desired"].setText(session.names[DESIRED])
    actions["undesired"].setText(session.names[UNDESIRED])
    if actions["control"].isChecked() and not comparing:
        actions["background"].trigger()
    actions["control"].setVisible(comparing)
