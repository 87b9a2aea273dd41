"""The illuminant and observer for which a reference file states its CIELAB or XYZ."""

import re

import numpy as np

from inksplit.basics import Refusal, Vector
from inksplit.colour.adaptation import D50, D65
from inksplit.profiles.cells import Header

# XYZ for the 2 degree observer (ASTM E308). Only daylights are near enough to D50 for adaptation to stand
# in for spectra: on a ColorChecker it leaves a mean Delta E of at most 1.5 from these, and 2.9 from A.
DAYLIGHTS = {
    "D50": D50,
    "D55": np.array([0.95682, 1, 0.92149]),
    "D65": D65,
    "D75": np.array([0.94972, 1, 1.22638]),
    "C": np.array([0.98074, 1, 1.18232]),
}
_SAME_WHITE = 0.002  # tables of one white differ by less than this, and the two observers' by more

_NAME = r"(?:D ?\d\d|FL?\d\d?|TL ?84|[ABCE])"
_PROSE = "DESCRIPTOR|FILE_DESCRIPTOR|#"
_ANGLE = r"(2|10|1931|1964)(?!\d)"
# Keywords, and where in their values to look, the most trusted first. Makers of IT8 charts have no keyword
# for these, and say "(D65)" or "light D50, viewing angle 2" in the description. A MEASUREMENT_SOURCE of just
# "A" or "D65" is the instrument's lamp, which says nothing about the calculation.
_ILLUMINANT = (
    ("ILLUMINATION_NAME|ILLUMINANT|ILLUMINANT_NAME", r"^(?:CIE )?(?:ILLUMINANT )?(D ?\d\d|[\w.-]+)"),
    ("WEIGHTING_FUNCTION", r"ILLUMINANT\W+(D ?\d\d|[\w.-]+)"),
    ("MEASUREMENT_SOURCE", r"ILLUMINATION=([\w.-]+)"),
    (_PROSE, rf"\bILLUMINANT\W+({_NAME})\b"),
    (_PROSE, r"(?:\(|\bLIGHT )(D\d\d)(?![\w-])"),
    (_PROSE, rf"\b({_NAME}) ?/ ?(?:2|10) ?(?:°|DEG|\))"),
)
_OBSERVER = (
    ("OBSERVER_ANGLE|OBSERVER", _ANGLE),
    ("WEIGHTING_FUNCTION", rf"OBSERVER\W+(?:CIE ?)?{_ANGLE}"),
    ("MEASUREMENT_SOURCE", rf"OBSERVERANGLE={_ANGLE}"),
    ("ILLUMINATION_NAME|ILLUMINANT|ILLUMINANT_NAME", rf"[/, ]{_ANGLE}"),
    (_PROSE, rf"(?:\bOBSERVER|\bVIEWING ANGLE)\W+{_ANGLE}"),
    (_PROSE, rf"\b(?:D\d\d ?[/,] ?|{_NAME}/(?=\d\d? ?(?:°|DEG|\)))){_ANGLE}"),
    (_PROSE, rf"\b{_ANGLE}[ -]?(?:°|DEG\w*) (?:STANDARD )?OBSERVER"),
)


def stated_white(header: Header, name: str) -> Vector:
    """XYZ of the white that the header of the file `name` states, or of D50, which ISO 13655 presumes.

    Refuses colours that cannot be turned into those for D50 and the 2 degree observer.
    """
    remedy = "use a reference with spectra, or with values for D50 and 2 degrees."
    if _stated(header, _OBSERVER) & {"10", "1964"}:
        raise Refusal(f"{name} gives colours for the 10-degree observer, which cannot be converted; {remedy}")
    if not all(_is_d50(value) for keyword, value in header if keyword == "ILLUMINANT_WHITE_POINT_XYZ"):
        raise Refusal(f"{name} gives the white point of an illuminant other than D50; {remedy}")
    named = _stated(header, _ILLUMINANT)
    if len(named) > 1:
        raise Refusal(f"{name} states more than one illuminant; keep only the one that its colours are for.")
    if not named and (hints := _stated(header, (("DESCRIPTOR", r"(?<![\w-])(D55|D65|D75)(?![\w-])"),))):
        raise Refusal(
            f"{name} mentions {min(hints)} without saying that it is the illuminant; add a line such as "
            f"ILLUMINANT {min(hints)} or ILLUMINANT D50 above the columns' names."
        )
    illuminant = min(named, default="D50")
    if illuminant not in DAYLIGHTS:
        raise Refusal(
            f"{name} gives colours under illuminant {illuminant[:20]}, and only {', '.join(DAYLIGHTS)} can "
            f"be converted; {remedy}"
        )
    return DAYLIGHTS[illuminant]


def _stated(header: Header, places: tuple[tuple[str, str], ...]) -> set[str]:
    """What the most trusted place that says anything says."""
    for keywords, pattern in places:
        wanted = keywords.split("|")
        values = (value.upper().strip() for keyword, value in header if keyword in wanted)
        found = {word.replace(" ", "") for value in values for word in re.findall(pattern, value)}
        if found := found - {"UNKNOWN", "NONE"}:
            return found
    return set()


def _is_d50(value: str) -> bool:
    try:
        x, y, z = map(float, value.split())
        return abs(x / y - D50[0]) < _SAME_WHITE and abs(z / y - D50[2]) < _SAME_WHITE
    except (ValueError, ZeroDivisionError):
        return False
