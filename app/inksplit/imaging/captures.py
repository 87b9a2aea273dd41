"""Opening further captures of a page: pictures, folders of bands, stacks and cubes."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from inksplit.basics import Progress, Refusal, unwatched
from inksplit.imaging import envi
from inksplit.imaging.read import count_pages, read_scans
from inksplit.imaging.scan import Scan
from inksplit.storage import is_file, is_folder

MOST_CAPTURES = 512  # of one page; hyperspectral cameras for documents give up to about 450 bands
WAVELENGTHS = (180, 25_000)  # nm, from the vacuum ultraviolet to the end of the mid infrared
# What is taken from a folder. A file that is named by itself may be called anything.
PICTURES = {".tif", ".tiff", ".png", ".jpg", ".jpeg", ".jp2", ".bmp", ".webp", ".heic", ".dng", ".hdr"}
PICTURES |= {".cr2", ".cr3", ".nef", ".arw", ".raf", ".orf", ".rw2"}

WAVELENGTH = re.compile(r"(?<!\d)(\d{3,5}(?:[.,]\d{1,6})?)[ _-]?nm(?![a-z])", re.IGNORECASE)
LUMINESCENCE = re.compile(r"lumin|fluor|(?<![a-z])(irl|irf|uvl|uvf|vil)(?![a-z])", re.IGNORECASE)


@dataclass(frozen=True)
class CaptureFile:
    path: Path
    header: Path | None  # the second file of an ENVI cube
    count: int  # of its pictures or bands

    @property
    def paths(self) -> list[Path]:
        return [self.path, *filter(None, [self.header])]


def capture_files(paths: Iterable[Path], already: int = 0) -> list[CaptureFile]:
    """The files that these files and folders stand for, each once, found without decoding any.

    Refuses if they would give a page that has `already` so many captures more than MOST_CAPTURES.
    """
    found: dict[Path, CaptureFile] = {}
    for path in (each for given in paths for each in (_pictures_in(given) if is_folder(given) else [given])):
        data, header = envi.pair(path) or (path, None)
        if data.resolve() not in found:
            count = envi.count_bands(header) if header else count_pages(data)
            found[data.resolve()] = CaptureFile(data, header, count)
            already += count
        if already > MOST_CAPTURES:
            raise Refusal(
                f"With {path.name} the page would have over {MOST_CAPTURES} captures, which is the limit; "
                "leave out or bin some bands."
            )
    return list(found.values())


def _pictures_in(folder: Path) -> list[Path]:
    """In the order of the numbers in their names, so that 950nm comes before 1000nm."""
    pictures = [
        path
        for path in folder.glob("*")
        if path.suffix.lower() in PICTURES and not path.name.startswith(".") and is_file(path)
    ]
    if not pictures:
        raise Refusal(f"The folder {folder.name} holds no pictures; choose the folder that has the bands.")
    return sorted(pictures, key=lambda path: re.sub(r"\d+", lambda n: n[0].zfill(12), path.name.casefold()))


def read_captures(path: Path, header: Path | None = None, progress: Progress = unwatched) -> list[Scan]:
    """Every picture or band of a file, grey or in colour."""
    return envi.read_cube(path, header, progress) if header else read_scans(path, progress)


def name_of(picture: Scan) -> str:
    """The file's own name for a band, or else the file's name."""
    stem = picture.path.stem.encode(errors="replace").decode()
    if picture.pages == 1:
        return stem
    return picture.label or f"{stem} {picture.page}"


def wavelength_in(name: str) -> float | None:
    """In nm, from a name such as "850nm". Of two, as in "ex450nm-em715nm", the longer is what was seen."""
    stated = [float(number.replace(",", ".")) for number in WAVELENGTH.findall(name)]
    return max((nm for nm in stated if WAVELENGTHS[0] <= nm <= WAVELENGTHS[1]), default=None)


def names_luminescence(name: str) -> bool:
    return bool(LUMINESCENCE.search(name))
