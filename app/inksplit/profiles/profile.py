"""A device's colour profile, and the file that holds it."""

import hashlib
import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import msgspec
import numpy as np

from inksplit import storage
from inksplit.basics import Array, Colours, File, Refusal, Values
from inksplit.calibration.model import DeviceModel
from inksplit.colour.cielab import delta_e
from inksplit.colour.colorimetry import WAVELENGTHS
from inksplit.colour.precision import floats
from inksplit.profiles import icc
from inksplit.profiles.explanation import explain_icc, explain_model

FORMAT, VERSION = "InkSplit profile", 1
FILTER = "Profiles (*.json *.icc *.icm);;All files (*)"
_MOST_MEGABYTES = 64
_MOST_VALUES = 2_000_000  # in the JSON; a profile of 10,000 patches with spectra has under 150,000
_BATCH = 16384  # colours at a time, which keeps the work in the processor's cache


@dataclass(frozen=True, eq=False)
class HeldOutErrors:
    """Patches that the model had not seen, against their reference values."""

    method: str
    ids: tuple[str, ...]
    reference: Colours  # CIELAB
    estimated: Colours
    rmse: Values | None = None  # of each patch's reflectance
    spectral_delta_e: Values | None = None  # of the colour of each estimated reflectance

    def __post_init__(self) -> None:
        count = len(self.ids)
        if not count or not self.reference.shape == self.estimated.shape == (count, 3):
            raise ValueError("the profile's patches are incomplete")
        if any(each is not None and each.shape != (count,) for each in (self.rmse, self.spectral_delta_e)):
            raise ValueError("the profile's errors are incomplete")

    @property
    def delta_e(self) -> Values:
        return delta_e(self.reference, self.estimated)


@dataclass(frozen=True, eq=False)
class Profile:
    """Either a fitted model or an ICC profile. RGB is the file's own, (N, 3) on 0-1."""

    name: str
    device: str
    date: str
    chart: str
    model: str
    held_out_delta_e: float | None
    fit: DeviceModel | None = None
    icc: bytes | None = None
    review: HeldOutErrors | None = None
    sources: tuple[tuple[str, str], ...] = ()  # the name and SHA-256 of each file it was built from
    notes: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        """Try the profile out, so that a damaged one fails as it is decoded, in a case file too."""
        if (self.fit is None) == (self.icc is None):
            raise ValueError("a profile holds either a model or an ICC profile")
        grey = np.full((2, 3), 0.5)
        try:
            with np.errstate(all="ignore"):
                lab, spectra, outside = self.to_lab(grey), self.to_spectra(grey), self.outside(grey)
        except (ArithmeticError, LookupError, RuntimeError, TypeError) as error:
            raise ValueError("the profile cannot be applied") from error
        if lab.shape != grey.shape or not np.isfinite(lab + outside[:, None]).all():
            raise ValueError("the profile gives no colour")
        if spectra is not None and spectra.shape != (2, len(WAVELENGTHS)):
            raise ValueError("the profile gives no spectrum")

    @cached_property
    def digest(self) -> str:
        """SHA-256 of the content, however the file is laid out."""
        return hashlib.sha256(
            json.dumps(json.loads(storage.to_json(self)), sort_keys=True).encode()
        ).hexdigest()

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Profile) and self.digest == other.digest)

    def __hash__(self) -> int:
        return hash(self.digest)

    def to_lab(self, rgb: Colours) -> Colours:
        """CIELAB under D50."""
        if self.fit is None:
            assert self.icc is not None
            return icc.to_lab(self.icc, floats(rgb))
        return np.concatenate([self.fit.to_lab(part) for part in _batches(rgb)])

    def to_spectra(self, rgb: Colours) -> Array | None:
        """Estimated reflectance at WAVELENGTHS, where the chart's reference had spectra."""
        return None if self.fit is None else self.fit.to_spectra(np.asarray(rgb, float))

    def outside(self, rgb: Colours) -> Values:
        """Above 1 outside the chart's gamut. An ICC profile records no chart, and gives 0."""
        if self.fit is None:
            return np.zeros(len(rgb), np.float32)
        return np.concatenate([self.fit.outside(part) for part in _batches(rgb)])

    def explain(self) -> list[str]:
        """Paragraphs for the report."""
        if self.fit is None:
            return explain_icc(icc.chart_errors(self.icc or b""))
        paragraphs = explain_model(self.fit)
        if self.review is not None:
            paragraphs.append(
                f"Chart: {self.chart}. The held-out colour error, by {self.review.method}, is Delta E (CIE "
                f"1976) {spread(self.review.delta_e, 2)}. It describes the chart's material under the "
                "chart's lighting; the error on ink and paper may be several times larger."
            )
        return [*paragraphs, *self.notes]


def summary(errors: Values) -> dict[str, float]:
    """The figures that Jetsu et al. give for a set of errors."""
    figures = {"mean": errors.mean(), "deviation": errors.std(), "maximum": errors.max()}
    return {name: round(float(value), 5) for name, value in figures.items()}


def spread(errors: Values, decimals: int) -> str:
    """`summary`, in words."""
    return ", ".join(f"{name} {value:.{decimals}f}" for name, value in summary(errors).items())


def _batches(rgb: Colours) -> list[Array]:
    return np.array_split(floats(rgb), len(rgb) // _BATCH + 1)


@dataclass(frozen=True)
class _Heading:
    format: str = ""
    version: int = 0


@dataclass(frozen=True)
class _File:
    format: str
    version: int
    digest: str
    profile: Profile


def save_profile(profile: Profile, path: File) -> None:
    """As JSON, with a digest by which an edit or damage is noticed."""
    if Path(path).suffix.lower() != ".json":
        raise Refusal(f"A profile is a JSON file, and {Path(path).name} is not; end its name in .json.")
    with storage.replacing(Path(path)) as file:
        file.write(storage.to_json(_File(FORMAT, VERSION, profile.digest, profile)))


def load_profile(path: File) -> Profile:
    """InkSplit's JSON or an ICC profile, whatever the file is called."""
    path = Path(path)
    with storage.reading(path) as file:
        data = file.read(_MOST_MEGABYTES * 2**20 + 1)
    if len(data) > _MOST_MEGABYTES * 2**20:
        raise Refusal(
            f"{path.name} is over {_MOST_MEGABYTES} MB, too large for a profile; choose a .json or .icc "
            "profile."
        )
    try:
        return _from_icc(data, path) if icc.is_icc(data) else _from_json(data, path.name)
    except (msgspec.DecodeError, ValueError, OverflowError, RecursionError) as error:
        raise Refusal(
            f"The profile {path.name} is damaged or was edited; restore it or build it again."
        ) from error


def _from_icc(data: bytes, path: Path) -> Profile:
    name, device, date = icc.describe(data, path.name)
    return Profile(name or path.stem, device, date, "not recorded", "ICC profile", None, icc=data)


def _from_json(data: bytes, name: str) -> Profile:
    heading = storage.from_json(data, _Heading) if FORMAT.encode() in data else _Heading()
    if heading.format != FORMAT:
        raise Refusal(
            f"{name} is neither an InkSplit profile nor an ICC profile; choose one of those, or build a "
            "profile from a chart."
        )
    if heading.version > VERSION:
        raise Refusal(f"The profile {name} was made by a newer InkSplit; update InkSplit to use it.")
    if sum(map(data.count, (b",", b"[", b"{"))) > _MOST_VALUES:  # counted before any of them takes memory
        raise Refusal(f"{name} holds over {_MOST_VALUES:,} values, too many for a profile; build it again.")
    saved = storage.from_json(data, _File)
    if saved.digest != saved.profile.digest:
        raise ValueError("the digest does not agree")
    return saved.profile
