"""The whole mapping from a device's RGB to colour, how it is fitted, and its held-out error.

RGB is the file's own, on 0-1, and CIELAB is for D50 and the 2 degree observer. The names of the fields of
`DeviceModel` and its parts are the keys of a profile's file.
"""

from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from inksplit.basics import Array, Colours, Progress, Values, unwatched
from inksplit.calibration.gamut import Gamut, fit_gamut
from inksplit.calibration.kernel import KernelSum, fit_kernels
from inksplit.calibration.matrix import ToneMatrix, fit_matrix
from inksplit.calibration.polynomial import Polynomial, fit_polynomial
from inksplit.calibration.spectra import SpectrumEstimator, fit_spectra
from inksplit.colour.cielab import compress_impossible
from inksplit.colour.colorimetry import spectra_to_lab
from inksplit.colour.lookup import cube, look_up

MODELS = ("auto", "kernel", "matrix", "polynomial")
# The kernel correction is tabulated at this many cube roots a side, from black to beyond the white's 1.
TABLE_SIDE, _TABLE_SPAN = 25, 1.2
_REACHES = (0.25, 0.5, 1)  # of the kernels, as shares of the way from black to white
_MOST_SINGLY, _FOLDS = 40, 8  # a larger chart is held out in folds, which bounds the time taken


@dataclass(frozen=True, eq=False)
class Patches:
    """What a device recorded for some patches, and what they truly are."""

    ids: tuple[str, ...]
    rgb: Colours
    lab: Colours
    spectra: Array | None = None  # (N, 61)

    def take(self, rows: Values) -> "Patches":
        """Those chosen by index or by truth."""
        ids = tuple(np.array(self.ids)[rows].tolist())
        spectra = None if self.spectra is None else self.spectra[rows]
        return Patches(ids, self.rgb[rows], self.lab[rows], spectra)


@dataclass(frozen=True, eq=False)
class FitSettings:
    model: str  # one of MODELS, but not "auto"
    weights: Array  # (61, 3): D50 times the observer
    terms: int | None = None  # of the polynomial; None takes the number with the least error
    regularisation: str = "tikhonov"
    test: Patches | None = None  # on which to judge that error, in place of leave-one-out


@dataclass(frozen=True, eq=False)
class JetsuPolynomials:
    """The polynomials of Jetsu et al., and the device RGB within which they are trusted."""

    lab: Polynomial
    spectra: Polynomial | None
    trusted: Gamut


@dataclass(frozen=True, eq=False)
class DeviceModel:
    """One device's colours: a tone curve and matrix, refined by kernels or overruled by polynomials."""

    matrix: ToneMatrix
    gamut: Gamut  # over ToneMatrix.cube_roots
    kernels: KernelSum | None = None  # CIELAB to add, over ToneMatrix.cube_roots
    spectra: SpectrumEstimator | None = None
    published: JetsuPolynomials | None = None

    @cached_property
    def _correction_table(self) -> Array:
        assert self.kernels is not None
        corrections = self.kernels(cube(TABLE_SIDE).astype(float) * _TABLE_SPAN)
        return corrections.astype(np.float32).reshape(*[TABLE_SIDE] * 3, 3)

    def _matrix_and_kernels(self, rgb: Colours, *, tabulated: bool = True) -> Colours:
        roots = self.matrix.cube_roots(rgb)
        lab = self.matrix.lab_at(roots)
        if self.kernels is not None:
            lab += look_up(self._correction_table, roots / _TABLE_SPAN) if tabulated else self.kernels(roots)
        return lab

    def to_lab(self, rgb: Colours, *, tabulated: bool = True) -> Colours:
        """CIELAB. Without `tabulated` the kernels are summed directly, which is quicker for a few colours."""
        lab = self._matrix_and_kernels(rgb, tabulated=tabulated)
        if self.published is not None:
            # A polynomial runs wild beyond its patches, so from there on follow the slope of the matrix.
            near = self.published.trusted.drawn_inside(rgb)
            lab += self.published.lab(near) - self._matrix_and_kernels(near)
        return compress_impossible(lab)

    def to_spectra(self, rgb: Colours, *, tabulated: bool = True) -> Array | None:
        """Estimated reflectance (N, 61) on 0-1, or None if the chart's reference had no spectra."""
        if self.spectra is None:
            return None
        spectra = self.spectra(compress_impossible(self._matrix_and_kernels(rgb, tabulated=tabulated)))
        if self.published is not None and self.published.spectra is not None:
            near = self.published.trusted.drawn_inside(rgb)
            by_matrix = self.spectra(compress_impossible(self._matrix_and_kernels(near)))
            spectra += self.published.spectra(near) - by_matrix
        return np.clip(spectra, 0, self.spectra.ceiling)

    def outside(self, rgb: Colours) -> Values:
        """0 at the centre of the chart's colours, 1 at their boundary, and more beyond it."""
        return self.gamut.relative_distance(self.matrix.cube_roots(rgb))


def fit_model(patches: Patches, settings: FitSettings) -> DeviceModel:
    """The tone curve and matrix, then whatever `settings.model` adds to them."""
    matrix = fit_matrix(patches.rgb, patches.lab, plain=settings.model == "matrix")
    roots = matrix.cube_roots(patches.rgb)
    model = DeviceModel(matrix, fit_gamut(roots))
    if patches.spectra is not None:
        model = replace(model, spectra=fit_spectra(patches.lab, patches.spectra, settings.weights))
    if settings.model == "kernel":
        return replace(model, kernels=fit_kernels(roots, patches.lab - matrix.lab_at(roots), _REACHES))
    if settings.model == "polynomial":
        return replace(model, published=_fit_polynomials(patches, settings))
    return model


def _fit_polynomials(patches: Patches, settings: FitSettings) -> JetsuPolynomials:
    test = None if settings.test is None else (settings.test.rgb, settings.test.lab)
    fit = partial(fit_polynomial, terms=settings.terms, regularisation=settings.regularisation, test=test)
    to_lab = partial(spectra_to_lab, weights=settings.weights)
    spectral = None if patches.spectra is None else fit(patches.rgb, patches.spectra, to_lab=to_lab)
    return JetsuPolynomials(fit(patches.rgb, patches.lab), spectral, fit_gamut(patches.rgb))


def estimate(model: DeviceModel, patches: Patches) -> Patches:
    """The patches, with the model's CIELAB and spectra in place of the true ones."""
    rgb = patches.rgb
    return replace(
        patches, lab=model.to_lab(rgb, tabulated=False), spectra=model.to_spectra(rgb, tabulated=False)
    )


def fold_count(patches: Patches) -> int:
    """Into how many groups `held_out` divides the patches."""
    different = len(np.unique(patches.rgb, axis=0))
    return different if different <= _MOST_SINGLY else _FOLDS


def held_out(patches: Patches, settings: FitSettings, progress: Progress = unwatched) -> Patches:
    """Each patch as estimated by a model fitted and tuned afresh without it, or any repeat of it."""
    count = fold_count(patches)
    folds = np.unique(patches.rgb, axis=0, return_inverse=True)[1] % count
    lab = np.empty_like(patches.lab)
    spectra = None if patches.spectra is None else np.empty_like(patches.spectra)
    for fold in range(count):
        progress(fold / count)
        left_out = folds == fold
        found = estimate(fit_model(patches.take(~left_out), settings), patches.take(left_out))
        lab[left_out] = found.lab
        if spectra is not None:
            spectra[left_out] = found.spectra
    return replace(patches, lab=lab, spectra=spectra)
