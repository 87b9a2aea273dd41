"""Build a profile from a chart or a table of patches, and measure colours through one."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

import numpy as np

from inksplit import storage
from inksplit.basics import Array, Colours, File, Progress, Refusal, Values, unwatched
from inksplit.calibration import checks
from inksplit.calibration.chart import LAYOUTS
from inksplit.calibration.matrix import fit_matrix
from inksplit.calibration.model import (
    MODELS,
    DeviceModel,
    FitSettings,
    Patches,
    estimate,
    fit_model,
    fold_count,
    held_out,
)
from inksplit.calibration.polynomial import DEGREES, REGULARISATIONS
from inksplit.calibration.spectra import rmse
from inksplit.colour.cielab import delta_e
from inksplit.colour.colorimetry import spectra_to_lab
from inksplit.imaging.read import read_scan
from inksplit.imaging.scan import Scan
from inksplit.profiles.explanation import describe_polynomial
from inksplit.profiles.pairing import check_scale, locate, pair_table, read_chart, recorded_rgb
from inksplit.profiles.profile import HeldOutErrors, Profile
from inksplit.profiles.standards import EDITIONS, colorchecker, reference_lab, weights
from inksplit.profiles.tables import PatchTable, read_table
from inksplit.repeatable import repeatable

_MORE_THAN_COLORCHECKER = 200  # patches in a reference, from which the chart is taken for an IT8
_FURTHEST_CORNER = 1e6  # pixels


@dataclass(frozen=True, eq=False)
class Measurement:
    """Device colours as a profile sees them."""

    ids: tuple[str, ...]
    lab: Colours
    spectra: Array | None  # estimated, at WAVELENGTHS
    outside: Values  # whether each colour is outside the chart's gamut


@dataclass(frozen=True, eq=False)
class _PairedChart:
    patches: Patches
    reference: PatchTable
    chart: str
    notes: tuple[str, ...] = ()


@repeatable()
def calibrate(
    picture: File | Scan | None = None,
    *,
    patches: File | None = None,
    reference: File | None = None,
    chart: str | None = None,
    corners: Sequence[float] | Array | None = None,
    page: int = 1,
    edition: str | None = None,
    model: str = "auto",
    terms: int | None = None,
    regularisation: str | None = None,
    test: File | None = None,
    validation: File | None = None,
    name: str = "",
    device: str = "",
    progress: Progress = unwatched,
) -> Profile:
    """A profile from a `picture` of a chart, or from a table of `patches`.

    `corners` are x, y of the four outer corners of the block of patches. `test` chooses among models, and
    `validation` gives the stated error; both are tables of further patches in the same `reference`.
    """
    _check_choices(chart=chart, edition=edition, model=model, terms=terms, regularisation=regularisation)
    if model != "polynomial" and (terms or regularisation):
        raise Refusal(
            "Terms and regularisation belong to the polynomial model; choose it, or leave them out."
        )
    if edition and reference:
        raise Refusal("An edition selects built-in reference values; give an edition or a reference file.")
    given = read_table(Path(reference)) if reference else None
    if picture is not None and patches is None:
        scan = picture if isinstance(picture, Scan) else read_scan(Path(picture), page)
        source, sources = _from_picture(scan, chart, corners, given, edition), [(scan.path.name, scan.sha256)]
    elif patches is not None and picture is None and corners is None:
        source, sources = _from_table(read_table(Path(patches)), given, edition), []
    else:
        raise Refusal("Give either a picture of a chart, with its corners if needed, or a table of patches.")
    tables = [Path(file) for file in (patches, reference, test, validation) if file]
    sources += [(path.name, storage.sha256(path)) for path in tables]

    training = _in_order(source.patches)
    tuning, unseen = (_further(Path(path), source) if path else None for path in (test, validation))
    settings = FitSettings(model, weights(), terms, regularisation or "tikhonov", tuning)
    if model == "auto":
        settings = _better_model(training, settings, lambda share: progress(share / 2))
    fit = fit_model(training, settings)
    review = _review(fit, training, settings, unseen, lambda share: progress((1 + share) / 2))
    return Profile(
        name=name or device or Path(sources[0][0]).stem,
        device=device,
        date=date.today().isoformat(),
        chart=f"{source.chart}, against {source.reference.name}",
        model=_title(fit),
        held_out_delta_e=round(float(review.delta_e.mean()), 3),
        fit=fit,
        review=review,
        sources=tuple(sources),
        notes=source.notes,
    )


def measure(profile: Profile, patches: File, illuminant: str = "D50") -> Measurement:
    """The colour of each row of a table of device RGB. Other illuminants than D50 need spectra."""
    light, table = weights(illuminant), read_table(Path(patches))
    rgb = recorded_rgb(table)
    check_scale(table, reference_lab(table) if table.has_reference else None)
    spectra = profile.to_spectra(rgb)
    if illuminant.upper() == "D50":
        lab = profile.to_lab(rgb)
    elif spectra is not None:
        lab = spectra_to_lab(spectra, light)
    else:
        raise Refusal(
            f"This profile has no spectra, which colour under illuminant {illuminant} needs; use D50, or "
            "build the profile from a spectral reference."
        )
    return Measurement(table.ids, lab, spectra, profile.outside(rgb) > 1)


def _check_choices(**choices: object) -> None:
    known: tuple[Collection[object], ...] = (LAYOUTS, EDITIONS, MODELS, DEGREES, REGULARISATIONS)
    for (what, choice), allowed in zip(choices.items(), known):
        if choice is not None and choice not in allowed:
            raise Refusal(f"{choice} is no choice for {what}; choose {', '.join(map(str, allowed))}.")


def _built_in(edition: str | None, read: Callable[[PatchTable], _PairedChart]) -> _PairedChart:
    """Under the given edition of the ColorChecker, or else the one that fits better."""
    if edition:
        return read(colorchecker(edition))

    def misfit(source: _PairedChart) -> float:
        rgb, lab = source.patches.rgb, source.patches.lab
        return float(delta_e(fit_matrix(rgb, lab).to_lab(rgb), lab).mean())

    source = min((read(colorchecker(each)) for each in EDITIONS), key=misfit)
    note = "The ColorChecker's edition was not stated, so the one that fits better was used."
    return replace(source, notes=(*source.notes, note))


def _from_picture(
    scan: Scan,
    chart: str | None,
    corners: Sequence[float] | Array | None,
    given: PatchTable | None,
    edition: str | None,
) -> _PairedChart:
    chart = chart or (
        "it8"
        if given and len(given.ids) > _MORE_THAN_COLORCHECKER and corners is not None
        else "colorchecker"
    )
    if chart == "it8" and given is None:
        raise Refusal(
            "Each batch of IT8 charts has its own reference values; give the chart's reference file."
        )
    if corners is not None:
        corners = np.array(corners, float)
        if corners.size != 8 or not (np.abs(corners) < _FURTHEST_CORNER).all():
            raise Refusal("The corners are not four points in the picture; give x,y for each of the four.")
        corners = corners.reshape(4, 2)
    if corners is None and chart == "it8":
        raise Refusal(
            "An IT8 chart is not found automatically; give the four corners of its block of patches."
        )
    placed = locate(scan) if corners is None else corners

    def read(reference: PatchTable) -> _PairedChart:
        patches, notes = read_chart(scan, chart, placed, reference)
        return _PairedChart(patches, reference, f"{LAYOUTS[chart].name}, {len(patches.ids)} patches", notes)

    return read(given) if given else _built_in(edition, read)


def _from_table(table: PatchTable, given: PatchTable | None, edition: str | None) -> _PairedChart:
    recorded_rgb(table)
    if given is None and table.has_reference:
        given = table
    if given is None and len(table.ids) != 24:
        raise Refusal(
            f"{table.name} has {len(table.ids)} patches and no reference values, which are built in only for "
            "the 24 of a ColorChecker; give a reference file."
        )

    notes = (f"The RGB values in {table.name} were read as 0-100.",) if table.scale_in_doubt else ()

    def read(reference: PatchTable) -> _PairedChart:
        patches = _in_order(pair_table(table, reference))
        checks.check_range(patches)
        checks.check_table(patches, reference.name)
        return _PairedChart(patches, reference, f"Table of {len(patches.ids)} patches", notes)

    return read(given) if given else _built_in(edition, read)


def _in_order(patches: Patches) -> Patches:
    """Sorted by value, so that the order of a table's rows changes nothing."""
    return patches.take(np.lexsort(np.hstack([patches.rgb, patches.lab]).T))


def _further(path: Path, source: _PairedChart) -> Patches:
    """Test or validation patches, none of which may be among those fitted."""
    table = read_table(path)
    patches = _in_order(pair_table(table, table if table.has_reference else source.reference))
    seen = {(label, *rgb) for label, rgb in zip(source.patches.ids, source.patches.rgb)}
    if (repeats := np.array([(label, *rgb) in seen for label, rgb in zip(patches.ids, patches.rgb)])).any():
        raise Refusal(
            f"{path.name} repeats {checks.listed(patches.ids, repeats)} that the profile is fitted to, which "
            "would hide its error; give other patches."
        )
    return patches


def _better_model(training: Patches, settings: FitSettings, progress: Progress) -> FitSettings:
    """Kernel or matrix: whichever has the lower mean Delta E on the test patches, or else held out."""
    choices = [replace(settings, model=model) for model in ("kernel", "matrix")]
    bare = replace(training, spectra=None)  # spectra take most of the time and play no part in the choice

    def error(choice: FitSettings) -> float:
        if (test := settings.test) is not None:
            return float(delta_e(estimate(fit_model(bare, choice), test).lab, test.lab).mean())
        found = held_out(bare, choice, lambda share: progress((choices.index(choice) + share) / len(choices)))
        return float(delta_e(found.lab, bare.lab).mean())

    return min(choices, key=error)


def _review(
    fit: DeviceModel, training: Patches, settings: FitSettings, unseen: Patches | None, progress: Progress
) -> HeldOutErrors:
    """The errors on the `unseen` patches, or else on the training patches, each held out."""
    if unseen is not None:
        truth, found, method = unseen, estimate(fit, unseen), f"{len(unseen.ids)} validation patches"
    else:
        truth, found, folds = training, held_out(training, settings, progress), fold_count(training)
        method = (
            "leaving out each patch in turn" if folds >= checks.FEWEST else f"{folds}-fold cross-validation"
        )
    review = HeldOutErrors(method, truth.ids, truth.lab.round(3), found.lab.round(3))
    if truth.spectra is None or found.spectra is None:
        return review
    colours = delta_e(spectra_to_lab(found.spectra, settings.weights), truth.lab)
    return replace(
        review, rmse=rmse(truth.spectra, found.spectra).round(5), spectral_delta_e=colours.round(3)
    )


def _title(fit: DeviceModel) -> str:
    if fit.published is not None:
        return f"polynomial ({describe_polynomial(fit.published.lab)})"
    return "matrix" if fit.kernels is None else "kernel"
