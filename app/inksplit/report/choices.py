"""What the examiner chooses about a report. The laboratory and the paper are remembered between cases."""

import io
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from inksplit.basics import File, Refusal
from inksplit.case.evidence import Id
from inksplit.storage import from_json, reading, replacing, to_json, user_folder

PAPERS = {"A4": (793.7, 1122.5), "Letter": (816.0, 1056.0)}  # across and down, in 96ths of an inch
LOGO = 600  # pixels along its longer side, which is 300 an inch at the largest that it is printed


@dataclass(frozen=True)
class Laboratory:
    name: str = ""
    details: str = ""  # its address, and whatever else heads its letters
    logo: bytes = b""  # a PNG, from `read_logo`


@dataclass(frozen=True)
class Stationery:
    laboratory: Laboratory = field(default_factory=Laboratory)
    paper: str = "A4"

    def __post_init__(self) -> None:
        if self.paper not in PAPERS:
            raise Refusal(f"There is no paper called {self.paper}; choose {' or '.join(PAPERS)}.")


@dataclass(frozen=True)
class Choices:
    stationery: Stationery = field(default_factory=Stationery)
    annex: bool = False
    analyses: frozenset[Id] | None = None  # None for all


def read_logo(path: File) -> bytes:
    """A picture file as a small PNG on white, so that the file itself need not be kept."""
    from PIL import Image, ImageOps

    with reading(Path(path)) as file:
        try:
            picture = ImageOps.exif_transpose(Image.open(file))
            if picture.mode == "I;16":  # which Pillow would clip to white
                picture = picture.point(lambda value: value / 257)
            picture = picture.convert("RGBA")
        except (OSError, ValueError, Image.DecompressionBombError) as error:
            raise Refusal(f"{Path(path).name} cannot be read as a logo; give a PNG or a JPEG.") from error
    picture.thumbnail((LOGO, LOGO))
    png = io.BytesIO()
    Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture).convert("RGB").save(png, "PNG")
    return png.getvalue()


def _file() -> Path:
    return user_folder("settings") / "stationery.json"


def remembered() -> Stationery:
    """As last remembered for this user. A damaged file, or a home that cannot be reached, gives a blank."""
    try:
        return from_json(_file().read_bytes(), Stationery)
    except (OSError, msgspec.DecodeError, Refusal):
        return Stationery()


def remember(stationery: Stationery) -> None:
    with replacing(_file()) as file:
        file.write(to_json(stationery))
