"""ENVI cubes: a text header, and a file of bare samples."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from inksplit.basics import Array, Progress, Refusal
from inksplit.imaging.formats.page import DAMAGED, Unusable, check_size
from inksplit.imaging.read import hashing, refusing
from inksplit.imaging.scan import Scan
from inksplit.storage import is_file, reading

DATA_SUFFIXES = ("", ".img", ".dat", ".raw", ".bin", ".bsq", ".bil", ".bip", ".hyspex", ".cube", ".float")
LONGEST_HEADER = 2**20  # bytes
MOST_SAMPLES = 4 * 10**9
NANOMETRES = {"nm": 1, "nanometers": 1, "nanometres": 1, "um": 1000, "micrometers": 1000, "microns": 1000}
AXES = {"bsq": (0, 1, 2), "bil": (1, 0, 2), "bip": (1, 2, 0)}  # the file's order of bands, rows and columns


def pair(path: Path) -> tuple[Path, Path] | None:
    """The data file and header of the cube to which either belongs; None for any other file."""
    if path.suffix.lower() == ".hdr":
        with reading(path):
            pass
        suffixes = (spelling for suffix in DATA_SUFFIXES for spelling in (suffix, suffix.upper()))
        data = [file for suffix in suffixes if is_file(file := path.with_name(path.stem + suffix))]
        if not data:
            raise Refusal(f"The cube's data file is not beside {path.name}; keep both files in one folder.")
        return data[0], path
    if path.suffix.lower() not in DATA_SUFFIXES or not path.name:
        return None
    headers = (path.with_name(stem + end) for stem in (path.name, path.stem) for end in (".hdr", ".HDR"))
    return next(((path, header) for header in headers if is_file(header)), None)


def is_cube(path: Path) -> bool:
    return path.suffix.lower() == ".hdr" or pair(path) is not None


def count_bands(header: Path) -> int:
    with _header(header) as (_, layout):
        return int(layout.nbands)


def read_cube(path: Path, header: Path, progress: Progress) -> list[Scan]:
    """Each band as a grey picture, whose label gives its wavelength."""
    with _header(header) as (fields, layout):
        shape, order = (layout.nbands, layout.nrows, layout.ncols), AXES[fields["interleave"].lower()]
        labels = _labels(fields, layout.nbands)
    with hashing(path) as digest, refusing(path.name):
        check_size(layout.ncols, layout.nrows)
        if layout.nbands * layout.nrows * layout.ncols > MOST_SAMPLES:
            raise Unusable(f"has over {MOST_SAMPLES // 10**9} billion samples; crop it or bin its bands.")
        kind = np.dtype(layout.dtype)
        if path.stat().st_size < layout.offset + kind.itemsize * np.prod(shape):
            raise Unusable(DAMAGED)
        stored = np.memmap(path, kind, "r", layout.offset, tuple(shape[axis] for axis in order))
        bands, notes = _as_pixels(stored.transpose(np.argsort(order)), progress)
    bands.flags.writeable = False
    bits = 8 * kind.itemsize
    return [
        Scan(path, n, len(bands), band[..., None], bits, None, None, "Grey", "ENVI", digest, notes, label)
        for n, (band, label) in enumerate(zip(bands, labels), 1)
    ]


@contextmanager
def _header(path: Path) -> Iterator[tuple[dict[str, Any], Any]]:
    """The header's fields, and the layout of the samples. Missing or senseless fields are refused."""
    from spectral.io import envi

    try:
        if path.stat().st_size > LONGEST_HEADER:
            raise ValueError("it is too long")
        with warnings.catch_warnings(action="ignore"):  # about capitals in the fields' names
            fields = envi.read_envi_header(str(path))
        envi.check_compatibility(fields)
        layout = envi.gen_params(fields)
        if layout.nbands < 1 or np.dtype(layout.dtype).kind == "c":
            raise ValueError("it describes no bands of real numbers")
        yield fields, layout
    except (envi.EnviException, OSError, KeyError, ValueError, TypeError, AttributeError) as error:
        cause = " ".join(str(error).split()).rstrip(".")
        raise Refusal(f"{path.name} is not a usable ENVI header ({cause}); export the cube again.") from error


def _labels(fields: dict[str, Any], count: int) -> list[str]:
    if "wavelength" not in fields:
        names = fields.get("band names", [])
        return names if len(names) == count else [""] * count
    centres = [float(centre) for centre in fields["wavelength"] if centre]
    if len(centres) != count:
        raise ValueError(f"it lists {len(centres)} wavelengths for {count} bands")
    units = fields.get("wavelength units", "unknown").lower()
    # Many cameras state no unit. No document is imaged below 100 nm or beyond 100 micrometres.
    scale = (1000 if max(centres) < 100 else 1) if units == "unknown" else NANOMETRES.get(units)
    return [f"{round(centre * scale, 2):g}nm" if scale else f"{centre:g} {units}" for centre in centres]


def _as_pixels(cube: Array, progress: Progress) -> tuple[Array, tuple[str, ...]]:
    """(bands, rows, columns) as uint8 or uint16, and a note if that took scaling, which all bands share."""
    exact = cube.dtype.kind == "u" and cube.dtype.itemsize <= 2
    pixels = np.empty(cube.shape, f"u{cube.dtype.itemsize}" if exact else np.uint16)
    white = 1.0 if exact else _white(cube)
    rows = max(2**22 // (cube.shape[0] * cube.shape[2]), 1)
    for top in range(0, cube.shape[1], rows):
        progress(top / cube.shape[1])
        part = cube[:, top : top + rows]
        if not exact:
            part = np.rint(np.nan_to_num(part.astype(np.float32)).clip(0, white) * (65535 / white))
        pixels[:, top : top + rows] = part
    return pixels, () if exact else (f"The cube's values from 0 to {white:.4g} were scaled to 16 bits.",)


def _white(cube: Array) -> float:
    """Half as much again as all but the brightest hundredth, which may be glints and dead pixels."""
    step = 1 + int((cube.size / 1e6) ** 0.5)
    sample = np.asarray(cube[:, ::step, ::step], np.float32)
    usable = sample[np.isfinite(sample) & (sample > 0)]
    return 1.5 * float(np.percentile(usable, 99)) if usable.size else 1.0
