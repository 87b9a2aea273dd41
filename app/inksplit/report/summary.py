"""A result in a sentence or two, for captions."""

from inksplit.case.case import Levels
from inksplit.case.choices import METHODS, VIEWS
from inksplit.case.result import Result

TITLES = METHODS | {"faded": "Faded-ink filter"}
BLANK = "A blank area does not show that nothing was written there."
READING = {
    "undesired-removed": f"The ink painted as undesired has been taken away by its colour. {BLANK}",
    "desired-removed": f"The ink painted as desired has been taken away by its colour. {BLANK}",
    "desired-amount": f"Darker means more of the colour painted as desired. {BLANK}",
    "undesired-amount": f"Darker means more of the colour painted as undesired. {BLANK}",
    "limits": "Black marks cover too dense to see under, and grey marks colours that neither ink explains.",
    "residual": "Mid grey is accounted for by the paper and the painted inks; lighter and darker are not.",
    "false-colour": (
        "The desired ink's colour is lighter than mid grey and the undesired ink's darker. One ink can be "
        "divided in this way too, so the picture alone does not show that two were used."
    ),
}


def is_faded(result: Result) -> bool:
    return bool(result.fits) and result.fits[0].method == "faded"


def view_title(result: Result) -> str:
    analysis = result.analysis
    if is_faded(result) and analysis.view == "undesired-removed":
        return "Faded ink strengthened"
    return VIEWS[analysis.mode][analysis.view]


def enhanced_label(result: Result) -> str:
    return f"ENHANCED: {view_title(result)}"


def treatment(result: Result) -> str:
    """Everything that stands between the scan and the picture, in order."""
    analysis, cleaning = result.analysis, result.analysis.cleaning
    methods = [TITLES[fit.method] for fit in result.fits]
    optional = {
        "correction of colour fringes": cleaning.fringes,
        "reduction of colour noise": cleaning.denoise,
        "evening of the paper": cleaning.even_paper,
        "calibration": analysis.profile,
    }
    steps = [name for name, used in optional.items() if used]
    steps.append(
        ", then ".join(methods) or ("survey of colours" if result.survey else "comparison of entries")
    )
    steps += ["adjustment of levels"] * (analysis.levels != Levels())
    said = "; ".join(steps)
    return f"{said[0].upper()}{said[1:]}."


def how_to_read(result: Result) -> str:
    view = result.analysis.view
    if result.survey:
        return "A survey is an aid to looking; its tones are not those of the document."
    if not result.comparison:
        faded = is_faded(result) and view == "undesired-removed"
        return f"Marks of the painted ink's colour have been darkened. {BLANK}" if faded else READING[view]
    if view == "false-colour":
        return (
            "Entry A's side of the SVM's line is lighter than mid grey and entry B's darker. The line "
            "divides one ink as readily as two, so this picture is not the finding."
        )
    if result.comparison.finding != "different":
        return "No stroke is assigned to either entry, and all ink is drawn alike."
    a, b, neither = ("blue", "orange", "grey") if view == "colours" else ("light", "dark", "in relief")
    return (
        f"Ink that resembles entry A is {a}, ink that resembles entry B is {b}, and other ink is {neither}."
    )
