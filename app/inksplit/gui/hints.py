"""The line above the page that names the next step."""

from inksplit.basics import BACKGROUND, DESIRED, UNDESIRED
from inksplit.gui.live import Live

WHAT = {
    "separate": {
        BACKGROUND: "some bare paper near the writing",
        DESIRED: "the ink you want to read, where it stands alone",
        UNDESIRED: "the ink that is in the way, with its heaviest parts",
    },
    "compare": {
        BACKGROUND: "some bare paper near the entries",
        DESIRED: "the strokes of the first entry",
        UNDESIRED: "the strokes of the second entry",
    },
}
LIMITS = (
    "Red hatching ╱: the cover is too dense to see under. Pink hatching ╲: neither ink explains the colour."
)
DONE = "Paint more to refine it. Hold Q to blink, press W to mark where blank may hide writing, then export."


def hint(live: Live) -> tuple[str, bool]:
    """The words, and whether they tell of a problem."""
    session, preview = live.session, live.preview
    analysis, result = session.analysis, preview.result
    if analysis.mode == "survey":
        return (
            "A survey needs no painting. Pick another view, or choose Separate to paint and remove an ink.",
            False,
        )
    for step, (label, what) in enumerate(WHAT[analysis.mode].items(), 1):
        if label not in session.marks.painted:
            words = (
                f"Step {step} of 3: with the {session.names[label]} brush (key {label}), paint over {what}."
            )
            if result and result.fits and result.fits[0].method == "faded":
                words += " Until then, the one ink is enhanced."
            return words, False
    if preview.refusal:
        return preview.refusal, True
    if not result:
        return "Working…", False
    if comparison := result.comparison:
        if analysis.view == "false-colour" and comparison.finding != "different":
            return (
                "No difference was found. This false colour splits even one ink in two, so it shows none.",
                True,
            )
        return (
            "Paint all of each entry, read the Finding panel, and then write the report.",
            False,
        )
    if preview.limits:
        return LIMITS, False
    return DONE, False
