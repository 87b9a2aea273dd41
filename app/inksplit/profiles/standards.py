"""The CIE's observer and illuminants, and the ColorChecker's reference values, as shipped."""

from dataclasses import replace
from functools import cache

import numpy as np

from inksplit import storage
from inksplit.basics import Array, Colours, Refusal
from inksplit.calibration.spectra import match_colour
from inksplit.colour.colorimetry import spectra_to_lab
from inksplit.profiles.tables import PatchTable, read_table

EDITIONS = {"after-2014": "November 2014 and later", "before-2014": "before November 2014"}


@cache
def _curves(name: str) -> dict[str, Array]:
    rows = np.loadtxt(storage.resource(f"colour/{name}.csv"), str, delimiter=",", skiprows=1)
    return {str(row[0]): row[1:].astype(float) for row in rows}


def illuminants() -> list[str]:
    """The names that `weights` takes."""
    return list(_curves("illuminants"))


def weights(illuminant: str = "D50") -> Array:
    """(61, 3): an illuminant times the 2 degree observer, scaled so that a perfect white is (1, 1, 1)."""
    known, name = _curves("illuminants"), illuminant.upper()
    power = known.get(name, known.get(name.replace("F", "FL", 1)))  # F2 is also written FL2
    if power is None:
        raise Refusal(f"There is no illuminant named {illuminant}; choose one of {', '.join(known)}.")
    products = np.array(list(_curves("observer").values())).T * power[:, None]
    return products / products.sum(0)


def colorchecker(edition: str) -> PatchTable:
    """X-Rite's CIELAB for the edition, with average measured spectra bent slightly to agree with it."""
    table = read_table(storage.resource(f"colour/colorchecker-{edition}.csv"))
    assert table.lab is not None
    spectra = match_colour(np.array(list(_curves("colorchecker-spectra").values())), table.lab, weights())
    return replace(table, name=f"the built-in ColorChecker values ({EDITIONS[edition]})", spectra=spectra)


def reference_lab(table: PatchTable) -> Colours:
    """The patches' true CIELAB (D50, 2 degrees), from their spectra where there are any."""
    if table.spectra is not None:
        return spectra_to_lab(table.spectra, weights())
    if table.lab is None:
        raise Refusal(f"{table.name} has no CIELAB, XYZ or spectra; give the chart's reference file.")
    return table.lab
