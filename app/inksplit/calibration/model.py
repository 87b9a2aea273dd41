"""The whole mapping from a device's RGB to colour, how it is fitted, and its held-out error."""

from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from inksplit.basics import Array, Progress, unwatched
from inksplit.calibration.gamut import Gamut, fit_gamut
from inksplit.calibration.kernel import Kernels, fit_kernels
from inksplit.calibration.matrix import Matrix, fit_matrix
from inksplit.calibration.polynomial import Polynomial, fit_polynomial
from inksplit.calibration.spectra import Spectra, fit_spectra
from inksplit.colour.cielab import compress_impossible
from inksplit.colour.colorimetry import spectra_to_lab
from inksplit.colour.lookup import cube, look_up

MODELS = ("auto", "kernel", "matrix", "polynomial")
_SIDE, _SPAN = 25, 1.2  # the kernel correction is tabulated from black to beyond the chart's white


@dataclass(frozen=True, eq=False)
class Patches:
    """What a device recorded for some patches, and what they truly are."""

    ids: tuple[str, ...]
    rgb: Array  # on 0-1
    lab: Array
    spectra: Array | None = None

    def take(self, rows: Array) -> "Patches":
        ids = tuple(np.array(self.ids)[rows].tolist())
        spectra = None if self.spectra is None else self.spectra[rows]
        return Patches(ids, self.rgb[rows], self.lab[rows], spectra)


@dataclass(frozen=True, eq=False)
class Recipe:
    model: str  # one of MODELS, but not "auto"
    weights: Array  # (61, 3): D50 times the observer
    terms: int | None = None
    regularisation: str = "tikhonov"
    test: Patches | None = None


@dataclass(frozen=True, eq=False)
class Published:
    """The polynomials of Jetsu et al., and the device RGB within which they are trusted."""

    lab: Polynomial
    spectra: Polynomial | None
    trusted: Gamut


@dataclass(frozen=True, eq=False)
class Model:
    matrix: Matrix
    gamut: Gamut  # over Matrix.place
    kernels: Kernels | None = None  # CIELAB to add, over Matrix.place
    spectra: Spectra | None = None
    published: Published | None = None

    @cached_property
    def _table(self) -> Array:
        assert self.kernels is not None
        return self.kernels(cube(_SIDE).astype(float) * _SPAN).astype(np.float32).reshape(*[_SIDE] * 3, 3)

    def _base(self, rgb: Array, *, tabulated: bool = True) -> Array:
        place = self.matrix.place(rgb)
        lab = self.matrix.lab_at(place)
        if self.kernels is not None:
            lab += look_up(self._table, place / _SPAN) if tabulated else self.kernels(place)
        return lab

    def to_lab(self, rgb: Array, *, tabulated: bool = True) -> Array:
        """Without `tabulated` the kernels are summed directly, which is quicker for a few colours once."""
        lab = self._base(rgb, tabulated=tabulated)
        if self.published is not None:
            # A polynomial runs wild beyond its patches, so from there on follow the slope of the matrix.
            near = self.published.trusted.nearest(rgb)
            lab += self.published.lab(near) - self._base(near)
        return compress_impossible(lab)

    def to_spectra(self, rgb: Array, *, tabulated: bool = True) -> Array | None:
        if self.spectra is None:
            return None
        spectra = self.spectra(compress_impossible(self._base(rgb, tabulated=tabulated)))
        if self.published is not None and self.published.spectra is not None:
            near = self.published.trusted.nearest(rgb)
            spectra += self.published.spectra(near) - self.spectra(compress_impossible(self._base(near)))
        return np.clip(spectra, 0, self.spectra.ceiling)

    def outside(self, rgb: Array) -> Array:
        return self.gamut.score(self.matrix.place(rgb))


def fit_model(patches: Patches, recipe: Recipe) -> Model:
    rgb, lab, spectra = patches.rgb, patches.lab, patches.spectra
    matrix = fit_matrix(rgb, lab, plain=recipe.model == "matrix")
    place = matrix.place(rgb)
    model = Model(matrix, fit_gamut(place))
    if spectra is not None:
        model = replace(model, spectra=fit_spectra(lab, spectra, recipe.weights))
    if recipe.model == "kernel":
        return replace(model, kernels=fit_kernels(place, lab - matrix.lab_at(place), (0.25, 0.5, 1)))
    if recipe.model == "polynomial":
        test = None if recipe.test is None else (recipe.test.rgb, recipe.test.lab)
        fit = partial(fit_polynomial, terms=recipe.terms, regularisation=recipe.regularisation, test=test)
        to_lab = partial(spectra_to_lab, weights=recipe.weights)
        spectral = None if spectra is None else fit(rgb, spectra, to_lab=to_lab)
        return replace(model, published=Published(fit(rgb, lab), spectral, fit_gamut(rgb)))
    return model


def estimate(model: Model, patches: Patches) -> Patches:
    rgb = patches.rgb
    return replace(
        patches, lab=model.to_lab(rgb, tabulated=False), spectra=model.to_spectra(rgb, tabulated=False)
    )


def fold_count(patches: Patches) -> int:
    different = len(np.unique(patches.rgb, axis=0))
    return different if different <= 40 else 8


def held_out(patches: Patches, recipe: Recipe, progress: Progress = unwatched) -> Patches:
    """Each patch as estimated by a model fitted and tuned afresh without it, or any repeat of it."""
    count = fold_count(patches)
    folds = np.unique(patches.rgb, axis=0, return_inverse=True)[1] % count
    lab = np.empty_like(patches.lab)
    spectra = None if patches.spectra is None else np.empty_like(patches.spectra)
    for fold in range(count):
        progress(fold / count)
        left_out = folds == fold
        found = estimate(fit_model(patches.take(~left_out), recipe), patches.take(left_out))
        lab[left_out] = found.lab
        if spectra is not None:
            spectra[left_out] = found.spectra
    return replace(patches, lab=lab, spectra=spectra)
