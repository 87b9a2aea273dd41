"""Patch tables and reference files: CSV as spreadsheets save it, and CGATS as chart makers ship it."""

import csv
import math
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from inksplit import storage
from inksplit.basics import Array, Refusal
from inksplit.colour.adaptation import D50, D65, adapted_lab
from inksplit.colour.cielab import lab_to_xyz, xyz_to_lab
from inksplit.colour.colorimetry import WAVELENGTHS

FILTER = "Tables (*.csv *.tsv *.txt *.cie *.it8 *.q60 *.ti3 *.cgats);;All files (*)"
_LARGEST = 64 * 2**20
_LABELS = ("id", "sampleid", "patchid", "samplename", "sampleloc", "name", "patch", "sample", "label")
_SYNONYMS = {
    "red": "rgbr",
    "green": "rgbg",
    "blue": "rgbb",
    "r": "rgbr",
    "g": "rgbg",
    "l": "labl",
    "a": "laba",
}
_SYNONYMS |= {axis: f"xyz{axis}" for axis in "xyz"}
_GROUPS = {"rgb": ("rgbr", "rgbg", "rgbb"), "lab": ("labl", "laba", "labb"), "xyz": ("xyzx", "xyzy", "xyzz")}

Rows = list[tuple[int, list[str]]]  # each with its line number


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    labels: tuple[tuple[str, ...], ...]  # every column that names the patches, the main one first
    rgb: Array | None  # on 0-1
    lab: Array | None  # D50
    spectra: Array | None  # on 0-1, at WAVELENGTHS

    @property
    def ids(self) -> tuple[str, ...]:
        return self.labels[0]


def read_table(path: Path) -> Table:
    with storage.reading(path) as file:
        data = file.read(_LARGEST + 1)
    if len(data) > _LARGEST:
        raise Refusal(f"{path.name} is over 64 MB, too large for a table of patches; choose a smaller one.")
    text = data.decode("utf-8-sig", errors="replace")
    lines = re.split(r"\r\n|\r|\n", text)
    cgats = "BEGIN_DATA_FORMAT" in text
    heading, rows = _cgats(lines, path.name) if cgats else _csv(lines, path.name)
    if not rows:
        raise Refusal(f"{path.name} has a heading but no patches; add a row for each patch.")
    columns = _columns(heading)
    if repeated := [key for key, count in Counter(columns).items() if count > 1 and _holds_values(key)]:
        raise Refusal(f"{path.name} has two columns named {heading[columns.index(repeated[0])]}; keep one.")

    def numbers(keys: tuple[str, ...]) -> Array | None:
        if not keys or not set(keys) <= set(columns):
            return None
        places = [columns.index(key) for key in keys]
        return np.array(
            [[_number(row[i], heading[i], line, path.name) for i in places] for line, row in rows]
        )

    rgb, lab, xyz = map(numbers, _GROUPS.values())
    bands = tuple(sorted(filter(str.isdecimal, columns), key=int))
    spectra = numbers(bands)
    if lab is not None or xyz is not None:
        preamble = text.partition("BEGIN_DATA")[0] if cgats else ""
        lab = _lab(lab, xyz, "D65" in preamble and "D50" not in preamble, path.name)
    named = [columns.index(key) for key in _LABELS if key in columns]
    named = named or ([] if _holds_values(columns[0]) else [0])
    labels = tuple(tuple(row[i].strip() for _, row in rows) for i in named)
    return Table(
        path.name,
        labels or (tuple(str(n + 1) for n in range(len(rows))),),
        None if rgb is None else _rgb(rgb, cgats, text.startswith("CTI"), path.name),
        lab,
        None if spectra is None else _spectra(spectra, np.array(bands, int), path.name),
    )


def _columns(heading: list[str]) -> list[str]:
    """One spelling for each column: "LAB_L" and "L*" are "labl", and "SPECTRAL_NM_400" is "400"."""
    keys = [re.sub(r"\(.*?\)|\[.*?\]|[.,]0+\s*$|[\W_]", "", cell).lower() for cell in heading]
    for place, key in enumerate(keys):
        if band := re.fullmatch(r"(?:spectral|spec|r|x)?(?:nm)?(\d{3})(?:nm)?", key):
            keys[place] = band[1]
        elif key == "b":  # blue or b*: letter case cannot be trusted, but its company can
            if keys.count("b") == 1 and not {"rgbb", "labb"} & set(keys):
                keys[place] = "labb" if {"a", "laba"} & set(keys) else "rgbb"
            elif "rgbb" in keys or "labb" in keys:
                keys[place] = "labb" if "rgbb" in keys else "rgbb"
            else:
                beside = keys[max(place - 1, 0) : place + 2]
                keys[place] = "rgbb" if {"g", "rgbg"} & set(beside) and beside[0] != "laba" else "labb"
        else:
            keys[place] = _SYNONYMS.get(key, key)
    return keys


def _holds_values(key: str) -> bool:
    return key.isdecimal() or any(key in group for group in _GROUPS.values())


def _is_heading(cells: list[str]) -> bool:
    keys = set(_columns(cells))
    return any(set(group) <= keys for group in _GROUPS.values()) or sum(map(str.isdecimal, keys)) >= 8


def _csv(lines: list[str], name: str) -> tuple[list[str], Rows]:
    try:
        for start, line in enumerate(lines[:50]):
            for delimiter in ";\t,|":
                heading = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
                if _is_heading(heading):
                    reader = csv.reader(lines[start + 1 :], delimiter=delimiter, skipinitialspace=True)
                    rows = [(start + 1 + reader.line_num, row) for row in reader if "".join(row).strip()]
                    return heading, _even(rows, heading, name)
    except csv.Error as error:
        raise Refusal(f"{name} is not a readable table; save it as CSV in UTF-8.") from error
    raise Refusal(
        f"{name} has no heading row such as id,R,G,B or id,L,a,b or id,400,405,...,700; add one and save the "
        "table as CSV in UTF-8, or use the chart maker's CGATS file."
    )


def _even(rows: Rows, heading: list[str], name: str) -> Rows:
    """Rows as wide as the heading, without comments or repeats of the heading."""
    width, even = len(heading), []
    for line, row in rows:
        if row == heading or (row[0].startswith("#") and not "".join(row[2:]).strip()):
            continue
        if "".join(row[width:]).strip():
            raise Refusal(
                f"Line {line} of {name} has more values than the heading has columns; correct it, and use "
                "semicolons between numbers that have decimal commas."
            )
        even.append((line, row + [""] * (width - len(row))))
    return even


def _cgats(lines: list[str], name: str) -> tuple[list[str], Rows]:
    heading: list[str] = []
    rows: Rows = []
    section, stated = "", None
    for number, line in enumerate(lines, 1):
        words = [word.strip('"') for word in re.findall(r'"[^"]*"|#.*|\S+', line) if word[0] != "#"]
        if not words:
            continue
        if words[0].rstrip("\x1a") == "END_DATA":  # old files end with the DOS mark
            break
        if words[0] in ("BEGIN_DATA_FORMAT", "END_DATA_FORMAT", "BEGIN_DATA"):
            section = words.pop(0)
        if section == "BEGIN_DATA_FORMAT":
            heading += words
        elif section == "BEGIN_DATA" and words:
            if len(words) != len(heading):  # names with spaces, unquoted between tabs
                words = [word.strip('" ') for word in line.strip().split("\t")]
            rows.append((number, words))
        elif words[:1] == ["NUMBER_OF_SETS"] and re.fullmatch(r"\d{1,9}", words[-1]):
            stated = int(words[-1])
    else:
        raise Refusal(f"{name} is cut short before END_DATA; get a whole copy from the chart's maker.")
    if uneven := [number for number, words in rows if len(words) != len(heading)]:
        raise Refusal(
            f"Line {uneven[0]} of {name} does not have the {len(heading)} values stated; correct it."
        )
    if stated not in (None, len(rows)):
        raise Refusal(f"{name} states {stated} patches but holds {len(rows)}; get a whole copy of it.")
    if not _is_heading(heading):
        raise Refusal(f"{name} has no RGB, CIELAB, XYZ or spectral fields; choose a file that has.")
    return heading, rows


def _number(cell: str, column: str, line: int, name: str) -> float:
    text = cell.strip().replace(",", ".").replace("−", "-")
    try:
        value = float(text.removesuffix("%"))
    except ValueError:
        value = math.nan
    if not math.isfinite(value) or ("%" in text and not re.search(r"\d{3}", column)):
        found = f'"{cell.strip()[:20]}"' if text else "nothing"
        raise Refusal(f"Line {line} of {name} has {found} for {column.strip()}; put a plain number there.")
    return value


def _rgb(rgb: Array, cgats: bool, argyll: bool, name: str) -> Array:
    fractions = rgb.max() <= 1 and (rgb % 1).any()
    if rgb.min() < 0 or rgb.max() > 255.5 or fractions:
        raise Refusal(
            f"The RGB values in {name} run from {rgb.min():g} to {rgb.max():g}; give them on 0-255."
        )
    if not cgats or (rgb.max() > 100 and not argyll):
        return rgb / 255
    if not argyll and len(rgb) < 12:  # a whole chart has a white, which shows the scale
        raise Refusal(f"The RGB values in {name} could be on 0-100 or 0-255; give them as CSV on 0-255.")
    return rgb / 100


def _lab(lab: Array | None, xyz: Array | None, d65: bool, name: str) -> Array:
    if lab is None:
        assert xyz is not None
        lab = xyz_to_lab(xyz / (100 if xyz.max() > 2 else 1) / (D65 if d65 else D50))
    if lab[:, 0].min() < -1 or lab[:, 0].max() > 110 or np.abs(lab).max() > 200:
        raise Refusal(f"{name} holds colours that no chart has; give L* on 0-100, or XYZ on 0-1 or 0-100.")
    return adapted_lab(lab_to_xyz(lab), D65) if d65 else lab


def _spectra(values: Array, bands: Array, name: str) -> Array:
    if bands[0] > 400 or bands[-1] < 700 or np.diff(bands).max() > min(20, np.diff(bands).min() + 1):
        raise Refusal(
            f"The spectra in {name} do not cover 400 to 700 nm in even steps up to 20; check the heading."
        )
    spectra = np.array([np.interp(WAVELENGTHS, bands, row) for row in values])
    spectra /= 100 if np.median(spectra.max(1)) > 2 else 1
    if spectra.min() < -0.05 or spectra.max() > 2:
        raise Refusal(f"{name} holds reflectances that no chart has; give all of them on 0-1 or on 0-100.")
    return spectra
