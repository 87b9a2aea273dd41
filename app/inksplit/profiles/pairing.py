"""Pair each recorded patch with its reference value, from a table or from a picture of a chart."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np

from inksplit.basics import Array, Colours, Points, Refusal
from inksplit.calibration import checks
from inksplit.calibration.chart import LAYOUTS, best_order, read_quarters
from inksplit.calibration.finder import find_colorchecker
from inksplit.calibration.model import Patches
from inksplit.imaging.scan import Scan
from inksplit.profiles.standards import colorchecker, reference_lab
from inksplit.profiles.tables import PatchTable

_ALIASES = {"DMIN": "GS0", "DMAX": "GS23"}
_ON_EVERY_IT8 = 12 * 19  # patches; the other three columns are the maker's choice
_LEAST_PLACED = 0.95  # of a reference's patches must have a place on the IT8
_MOST_CLIPPED = 1 / 3  # of a chart's patches
# The L* of a chart's white, and the least share of full scale at which a device records it.
_WHITE, _DIMMEST_WHITE = 80, 0.6


def _key(label: str) -> str:
    """One spelling for each patch: "a01" is "A1"."""
    key = re.sub(r"(?<!\d)0+(?=\d)", "", re.sub(r"[\s_]", "", label).upper())
    return _ALIASES.get(key, key)


def _rows(labels: tuple[str, ...], wanted: tuple[str, ...]) -> Array:
    """Where each wanted patch is among `labels`, or -1."""
    places = {_key(label): row for row, label in enumerate(labels)}
    return np.array([places.get(_key(label), -1) for label in wanted])


def _check_unique(table: PatchTable) -> None:
    label, count = Counter(map(_key, table.ids)).most_common(1)[0]
    if count > 1:
        raise Refusal(f'{table.name} has {count} patches named "{label}"; give each patch its own name.')


def _chart_order(table: PatchTable) -> Array | None:
    """A ColorChecker's rows from dark skin to black, where their names show it."""
    if len(table.ids) != 24:
        return None
    names = colorchecker("after-2014").ids
    namings = (
        LAYOUTS["colorchecker"].ids,  # Argyll's letters are rows
        tuple(f"{column}{row}" for row in "1234" for column in "ABCDEF"),  # and X-Rite's are columns
        names,
        (*names[:18], "white", *names[19:23], "black"),
    )
    for labels in table.labels:
        for naming in namings:
            if (rows := _rows(labels, naming)).min() >= 0:
                return rows
        numbered = [re.fullmatch(r"(\D*)(\d{1,9})", _key(label)) for label in labels]
        if len({match and match[1] for match in numbered}) == 1 and all(numbered):
            return np.argsort([int(match[2]) for match in numbered if match])
    return None


def _patches(ids: tuple[str, ...], rgb: Colours, reference: PatchTable, rows: Array) -> Patches:
    spectra = None if reference.spectra is None else reference.spectra[rows]
    return Patches(ids, rgb, reference_lab(reference)[rows], spectra)


def recorded_rgb(table: PatchTable) -> Colours:
    """The table's device RGB on 0-1. Call `check_scale` before relying on it."""
    if table.rgb is None:
        raise Refusal(f"{table.name} has no R, G and B columns; give a table of id,R,G,B on 0-255.")
    return table.rgb


def check_scale(table: PatchTable, lab: Colours | None) -> None:
    """Refuse RGB that was taken for percentages, unless the patches' true `lab` bears that out.

    It does where there is a white among them, which on 0-255 would lie far above 100. Whole numbers are what
    an 8-bit picture gives, however dark, and percentages seldom are.
    """
    if not table.scale_in_doubt:
        return
    rgb = recorded_rgb(table)
    has_white = lab is not None and ((lab[:, 0] > _WHITE) & (rgb.max(1) > _DIMMEST_WHITE)).any()
    if not has_white or np.allclose(rgb * 100, np.rint(rgb * 100)):
        raise Refusal(
            f"The RGB values in {table.name} could be on 0-100 or 0-255; give them as CSV if they are on "
            "0-255, or make the file's first line CTI3 if they are on 0-100."
        )


def pair_table(table: PatchTable, reference: PatchTable) -> Patches:
    """Each row of `table` with its true colour from `reference`, which may be the same table."""
    rgb, lab = recorded_rgb(table), reference_lab(reference)
    rows = np.arange(len(rgb)) if reference is table else _matching_rows(table, reference)
    check_scale(table, lab[rows])
    return _patches(table.ids, rgb, reference, rows)


def _matching_rows(table: PatchTable, reference: PatchTable) -> Array:
    """The reference's row for each patch: by name, or else by place on a ColorChecker."""
    _check_unique(reference)
    unique = [labels for labels in reference.labels if len(set(map(_key, labels))) == len(labels)]
    rows = max(
        (_rows(labels, own) for labels in unique for own in table.labels), key=lambda r: (r >= 0).sum()
    )
    if rows.min() < 0:
        ours, theirs = _chart_order(table), _chart_order(reference)
        if ours is None or theirs is None:
            raise Refusal(
                f"{table.name} does not match {reference.name}: there is no reference value for "
                f"{checks.listed(table.ids, rows < 0)}; use this chart's reference and patch names."
            )
        rows[ours] = theirs
    return rows


def _layout_rows(kind: str, reference: PatchTable) -> Array:
    """The reference's row for each place on the chart, or -1 where the maker leaves the place free."""
    _check_unique(reference)
    if kind == "colorchecker" and len(reference.ids) == 24:
        order = _chart_order(reference)
        return np.arange(24) if order is None else order
    if kind == "it8":
        for labels in reference.labels:
            rows = _rows(labels, LAYOUTS[kind].ids)
            if (rows >= 0).sum() >= max(_ON_EVERY_IT8, _LEAST_PLACED * len(labels)):
                return rows
    raise Refusal(
        f"The {len(reference.ids)} patches of the reference {reference.name} do not match the "
        f"{LAYOUTS[kind].name} layout; use the file that came with this chart, or choose the other chart."
    )


def locate(scan: Scan) -> Points:
    """The corners of the ColorChecker in a picture."""
    corners = find_colorchecker(scan.pixels, reference_lab(colorchecker("after-2014")))
    if corners is None:
        raise Refusal(
            f"No ColorChecker chart was found in {scan.path.name}; use a picture that shows the whole chart, "
            "or give its four corners."
        )
    return corners


def read_chart(
    scan: Scan, kind: str, corners: Points, reference: PatchTable
) -> tuple[Patches, tuple[str, ...]]:
    """The patches under a grid, and notes on any left out. `kind` is a key of LAYOUTS."""
    layout, rows = LAYOUTS[kind], _layout_rows(kind, reference)
    layout = replace(
        layout, ids=tuple(np.array(layout.ids)[rows >= 0].tolist()), centres=layout.centres[rows >= 0]
    )
    rows = rows[rows >= 0]
    lab = reference_lab(reference)[rows]
    corners, _ = best_order(scan.pixels, layout, corners, lab)
    quarters = read_quarters(scan.pixels, layout, corners)
    patches = _patches(layout.ids, quarters.mean(1), reference, rows)
    if (missing := np.isnan(patches.rgb[:, 0])).any():
        raise Refusal(
            f"The chart is cut off or the grid is misplaced, with {checks.listed(layout.ids, missing)} "
            "beyond the edge of the picture; use a picture of the whole chart, and check the corners."
        )
    return _usable(patches, quarters, reference.name)


def _usable(patches: Patches, quarters: Array, reference: str) -> tuple[Patches, tuple[str, ...]]:
    """Without the overexposed, shaded and marked patches, and with notes that name them."""
    clipped, notes = patches.rgb.max(1) > checks.CLIPPED, []
    if clipped.mean() > _MOST_CLIPPED:
        raise Refusal(
            f"The chart is overexposed or the grid is off it: {clipped.sum()} patches are at the top of the "
            "range; capture it darker, and check the corners."
        )
    if clipped.any():
        notes.append(f"Left out as overexposed: {checks.listed(patches.ids, clipped)}.")
    patches = patches.take(~clipped)
    checks.check_range(patches)
    if (spoilt := checks.check_picture(patches, quarters[~clipped], reference)).any():
        notes.append(f"Left out as shaded or marked: {checks.listed(patches.ids, spoilt)}.")
    return patches.take(~spoilt), tuple(notes)
