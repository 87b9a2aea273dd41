"""What each column of a table holds, however its name is spelt."""

import re

RGB, LAB, XYZ = ("rgbr", "rgbg", "rgbb"), ("labl", "laba", "labb"), ("xyzx", "xyzy", "xyzz")
LABELS = ("id", "sampleid", "patchid", "samplename", "sampleloc", "name", "patch", "sample", "label")

_SYNONYMS = {
    **dict(zip(("red", "green", "blue"), RGB)),
    **dict(zip("rg", RGB)),
    **dict(zip("la", LAB)),
    **dict(zip("xyz", XYZ)),
}
_FEWEST_BANDS = 8  # wavelengths that mark a row as the heading of spectra


def column_keys(heading: list[str]) -> list[str]:
    """One spelling for each column: "LAB_L" and "L*" are "labl", and "SPECTRAL_NM_400" is "400"."""
    keys = [_bare(cell) for cell in heading]
    for place, key in enumerate(keys):
        if band := re.fullmatch(r"(?:spectral|spec|r|x)?(?:nm)?([0-9]{3})(?:nm)?", key):
            keys[place] = band[1]
        else:
            keys[place] = _blue_or_b_star(keys, place) if key == "b" else _SYNONYMS.get(key, key)
    return keys


def _bare(cell: str) -> str:
    """In lower case, without units in brackets, punctuation, or a spreadsheet's formatting of a number."""
    if re.fullmatch(r"\s*\d[.,]\d+[eE]\+?0?[23]\s*", cell):
        cell = f"{float(cell.replace(',', '.')):g}"
    return re.sub(r"\([^()]*\)|\[[^\[\]]*\]|[.,]0+\s*$|[\W_]", "", cell).lower()


def _blue_or_b_star(keys: list[str], place: int) -> str:
    """Letter case cannot be trusted, but the column's company can."""
    if "rgbb" in keys or "labb" in keys:
        return "labb" if "rgbb" in keys else "rgbb"
    if keys.count("b") == 1:
        return "labb" if {"a", "laba"} & set(keys) else "rgbb"
    beside = keys[max(place - 1, 0) : place + 2]
    return "rgbb" if {"g", "rgbg"} & set(beside) and beside[0] != "laba" else "labb"


def is_wavelength(key: str) -> bool:
    return re.fullmatch(r"[1-9][0-9]{2,3}", key) is not None  # "025" is a reflectance of 0.25


def holds_values(key: str) -> bool:
    return is_wavelength(key) or key in RGB + LAB + XYZ


def is_heading(cells: list[str]) -> bool:
    """Whether a row names the columns of RGB, CIELAB, XYZ or spectra."""
    keys = set(column_keys(cells))
    return any(set(group) <= keys for group in (RGB, LAB, XYZ)) or (
        sum(map(is_wavelength, keys)) >= _FEWEST_BANDS
    )
