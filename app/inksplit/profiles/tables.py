"""Patch tables and reference files, as names, device RGB, CIELAB and spectra on known scales."""

import math
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from inksplit import storage
from inksplit.basics import Array, Colours, Refusal, Vector
from inksplit.colour.adaptation import D50, adapted_lab
from inksplit.colour.cielab import lab_to_xyz, xyz_to_lab
from inksplit.colour.colorimetry import WAVELENGTHS
from inksplit.profiles.cells import Cells, split_cells
from inksplit.profiles.columns import LAB, LABELS, RGB, XYZ, column_keys, holds_values, is_wavelength
from inksplit.profiles.lighting import stated_white

FILTER = "Tables (*.csv *.tsv *.txt *.cie *.it8 *.q60 *.ti3 *.cgats);;All files (*)"
_MOST_MEGABYTES = 64

# What a chart can hold, with room for fluorescence and for an instrument's noise.
_DARKEST, _LIGHTEST, _MOST_COLOURED = -1, 110, 200  # L*, L*, and a* or b*
_LEAST_SHARE, _MOST_SHARE = -0.05, 2  # of the white, for reflectance and XYZ; more is a percentage
_MOST_PERCENT = 110  # Argyll's RGB can pass 100 a little
_LARGEST_NUMBER = 1e9  # so that no sum or power of a table's values overflows
_WIDEST_STEP = 20  # nm


@dataclass(frozen=True, eq=False)
class PatchTable:
    name: str
    labels: tuple[tuple[str, ...], ...]  # every column that names the patches, the main one first
    rgb: Colours | None  # on 0-1
    lab: Colours | None  # D50, 2 degrees
    spectra: Array | None  # on 0-1, at WAVELENGTHS
    scale_in_doubt: bool = False  # the RGB was taken for 0-100, but could be dark patches on 0-255

    @property
    def ids(self) -> tuple[str, ...]:
        return self.labels[0]

    @property
    def has_reference(self) -> bool:
        return self.lab is not None or self.spectra is not None


def read_table(path: Path) -> PatchTable:
    """A CSV or CGATS file, whatever it is called."""
    with storage.reading(path) as file:
        data = file.read(_MOST_MEGABYTES * 2**20 + 1)
    if len(data) > _MOST_MEGABYTES * 2**20:
        raise Refusal(
            f"{path.name} is over {_MOST_MEGABYTES} MB, too large for a table of patches; choose a smaller "
            "one."
        )
    return parse_table(data, path.name)


def parse_table(data: bytes, name: str) -> PatchTable:
    """From the bytes of the file called `name`. Spectra, which suit every illuminant, displace CIELAB."""
    cells = split_cells(data, name)
    if not cells.rows:
        raise Refusal(f"{name} has a heading but no patches; add a row for each patch.")
    keys = column_keys(cells.heading)
    if repeated := [key for key, count in Counter(keys).items() if count > 1 and holds_values(key)]:
        column = cells.heading[keys.index(repeated[0])]
        raise Refusal(f"{name} has two columns named {_shown(column)}; keep one.")

    bands = tuple(sorted(filter(is_wavelength, keys), key=int))
    rgb, lab, xyz, spectra = (_numbers(cells, keys, wanted, name) for wanted in (RGB, LAB, XYZ, bands))
    if spectra is not None:
        lab, spectra = None, _resampled(spectra, np.array(bands, int), name)
    elif lab is not None or xyz is not None:
        lab = _d50_lab(lab, xyz, stated_white(cells.header, name), name)
    if rgb is None:
        return PatchTable(name, _labels(cells, keys), None, lab, spectra)
    full = _full_scale(rgb, cells.form, name)
    in_doubt = cells.form == "CGATS" and full == 100
    return PatchTable(name, _labels(cells, keys), rgb / full, lab, spectra, in_doubt)


def _labels(cells: Cells, keys: list[str]) -> tuple[tuple[str, ...], ...]:
    """The columns headed as names, or else a first column that holds no values, or else the rows' numbers."""
    named = [keys.index(key) for key in LABELS if key in keys] or ([] if holds_values(keys[0]) else [0])
    labels = tuple(tuple(row[place].strip() for _, row in cells.rows) for place in named)
    return labels or (tuple(str(number + 1) for number in range(len(cells.rows))),)


def _numbers(cells: Cells, keys: list[str], wanted: tuple[str, ...], name: str) -> Array | None:
    """(rows, wanted), if the table has all of those columns."""
    if not wanted or not set(wanted) <= set(keys):
        return None
    places = [keys.index(key) for key in wanted]
    return np.array(
        [[_number(row[i], cells.heading[i], line, name) for i in places] for line, row in cells.rows]
    )


def _number(cell: str, column: str, line: int, name: str) -> float:
    text = cell.strip().replace(",", ".").replace("−", "-")
    try:
        value = float(text.removesuffix("%"))
    except ValueError:
        value = math.nan
    if not abs(value) < _LARGEST_NUMBER or ("%" in text and not re.search(r"\d{3}", column)):
        found = f'"{_shown(cell)}"' if text else "nothing"
        raise Refusal(f"Line {line} of {name} has {found} for {_shown(column)}; put a plain number there.")
    return value


def _shown(cell: str) -> str:
    """For a message: short, and with any control character spelt out."""
    return repr(cell.strip()[:30])[1:-1]


def _full_scale(rgb: Colours, form: str, name: str) -> int:
    """255 or 100. CGATS files come on both scales, and only Argyll's say which."""
    fractions = rgb.max() <= 1 and (rgb % 1).any()
    if rgb.min() < 0 or rgb.max() > 255.5 or fractions:
        raise Refusal(
            f"The RGB values in {name} run from {rgb.min():g} to {rgb.max():g}; give them on 0-255."
        )
    return 255 if form == "CSV" or rgb.max() > (_MOST_PERCENT if form == "Argyll" else 100) else 100


def _d50_lab(lab: Colours | None, xyz: Colours | None, white: Vector, name: str) -> Colours:
    """From a file's CIELAB under `white`, or else from its XYZ."""
    if lab is None:
        assert xyz is not None
        lab = xyz_to_lab(xyz / (100 if xyz.max() > _MOST_SHARE else 1) / white)
    if lab[:, 0].min() < _DARKEST or lab[:, 0].max() > _LIGHTEST or np.abs(lab).max() > _MOST_COLOURED:
        raise Refusal(f"{name} holds colours that no chart has; give L* on 0-100, or XYZ on 0-1 or 0-100.")
    return lab if white is D50 else adapted_lab(lab_to_xyz(lab), white)


def _resampled(values: Array, bands: Array, name: str) -> Array:
    """Reflectance on 0-1 at WAVELENGTHS, interpolated linearly from `values` at `bands` nm."""
    first, last, steps = WAVELENGTHS[0], WAVELENGTHS[-1], np.diff(bands)
    # Steps of 3.33 nm are headed with whole numbers, and so differ by 1.
    if bands[0] > first or bands[-1] < last or steps.max() > min(_WIDEST_STEP, steps.min() + 1):
        raise Refusal(
            f"The spectra in {name} do not cover {first} to {last} nm in even steps up to {_WIDEST_STEP}; "
            "check the heading."
        )
    spectra = np.array([np.interp(WAVELENGTHS, bands, row) for row in values])
    spectra /= 100 if np.median(spectra.max(1)) > _MOST_SHARE else 1
    if spectra.min() < _LEAST_SHARE or spectra.max() > _MOST_SHARE:
        raise Refusal(f"{name} holds reflectances that no chart has; give all of them on 0-1 or on 0-100.")
    return spectra
