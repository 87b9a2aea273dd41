"""What a PDF page's dictionaries say that PDFium does not tell or gets wrong (ISO 32000-1)."""

import io
import math
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pikepdf
from pikepdf import Matrix, Name, Pdf, Stream

from inksplit.imaging.formats import jpeg
from inksplit.imaging.formats.page import DAMAGED, Unusable
from inksplit.imaging.formats.pdf_picture import check_deflated
from inksplit.imaging.formats.spaces import LEVELS, chromaticity_profile, tabled_profile

# Slips in a page's drawing, which viewers pass over.
warnings.filterwarnings("ignore", module="pikepdf.models._content_stream")

SWAPPED = "JBIG2 compression in this page can swap characters that look alike; check them against the paper."


class Mask(NamedTuple):
    """A picture that gives a shape to other colours, as a copier's layer of text does."""

    area: float  # in square units of the page
    scale: float  # pixels a unit


@dataclass(frozen=True, eq=False)
class Notes:
    """What to know before PDFium reads the page."""

    units_an_inch: float = 72
    masks: tuple[Mask, ...] = ()
    mended: bytes | None = None  # a file of this page alone, to read in place of the original
    warnings: tuple[str, ...] = ()


class Placed(NamedTuple):
    """A picture where it is painted."""

    image: Any
    matrix: Matrix  # from the unit square to the page
    resources: Any
    is_soft_mask: bool


def read(path: Path, index: int) -> Notes:
    """The notes on the page at `index`, from 0."""
    with path.open("rb") as file, Pdf.open(file) as document:
        page = document.pages[index].obj
        unit = float(page.get("/UserUnit", 1))  # in points
        if not 0 < unit < math.inf:
            raise Unusable(DAMAGED)
        placed = list(_placed(page, Matrix(), pikepdf.Dictionary()))
        masks = tuple(mask for picture in placed for mask in _masks(picture))
        pictures = {picture.image.objgen: picture for picture in placed}.values()
        own_masks = [mask for picture in pictures for mask in _own_masks(picture.image)]
        for mask in own_masks:
            if _filters(mask) == [Name.FlateDecode]:
                check_deflated(mask.read_raw_bytes())  # or the lost part of the text would just not show
        images = [*(picture.image for picture in pictures), *own_masks]
        swapped = (SWAPPED,) * any(Name.JBIG2Decode in _filters(image) for image in images)
        changes = [*map(_give_height, images), *(_give_profile(document, picture) for picture in pictures)]
        return Notes(72 / unit, masks, _alone(document, index) if any(changes) else None, swapped)


def _placed(
    content: Any, matrix: Matrix, resources: Any, within: tuple[object, ...] = (), is_soft_mask: bool = False
) -> Iterator[Placed]:
    """Each picture that a page or form paints. `within` holds the forms round it, which it may not repeat."""
    if content.objgen in within:
        return
    within, resources, saved = (*within, content.objgen), content.get("/Resources", resources), []
    for step in pikepdf.parse_content_stream(content, "q Q cm Do gs"):
        operator, operands = str(step.operator), list(step.operands)
        if operator == "q":
            saved.append(matrix)
        elif operator == "Q" and saved:
            matrix = saved.pop()
        elif operator == "cm" and len(operands) == 6 and all(isinstance(n, int | Decimal) for n in operands):
            matrix = Matrix(*map(float, operands)) @ matrix
        elif operator in ("Do", "gs") and operands:
            keys = (
                ("/XObject", operands[-1])
                if operator == "Do"
                else ("/ExtGState", operands[-1], "/SMask", "/G")
            )
            target, masking = _entry(resources, *keys), is_soft_mask or operator == "gs"
            if _entry(target, "/Subtype") == Name.Image:
                yield Placed(target, matrix, resources, masking)
            elif isinstance(target, Stream):
                own = Matrix(*map(float, target.get("/Matrix", (1, 0, 0, 1, 0, 0))))
                yield from _placed(target, own @ matrix, resources, within, masking)


def _entry(value: Any, *keys: Any) -> Any:
    """An entry in nested dictionaries, or None."""
    for key in keys:
        value = value.get(str(key)) if isinstance(value, pikepdf.Dictionary | Stream) else None
    return value


def _filters(image: Any) -> list[Any]:
    return list(image.get("/Filter", pikepdf.Array()).wrap_in_array())


def _own_masks(image: Any) -> list[Any]:
    return [mask for mask in (image.get("/SMask"), image.get("/Mask")) if isinstance(mask, Stream)]


def _masks(picture: Placed) -> Iterator[Mask]:
    """The picture if it is a mask itself, and its own masks if they are finer than its colours."""
    m = picture.matrix
    area = abs(m.a * m.d - m.b * m.c)

    def scale(image: Any) -> float:
        return max(int(image.Width) / math.hypot(m.a, m.b), int(image.Height) / math.hypot(m.c, m.d))

    if not area:
        return
    if picture.is_soft_mask or picture.image.get("/ImageMask", False):
        yield Mask(area, scale(picture.image))
    yield from (
        Mask(area, scale(own)) for own in _own_masks(picture.image) if scale(own) > scale(picture.image)
    )


def _give_height(image: Any) -> bool:
    """Put a sheet feeder's height where PDFium looks for it. Returns whether anything changed."""
    filters = _filters(image)
    if filters[-1:] != [Name.DCTDecode]:
        return False
    data = image.read_raw_bytes()
    if len(filters) > 1:  # the JPEG file is itself compressed, or spelt out as text
        with Pdf.new() as scratch:
            data = Stream(scratch, data, Filter=filters[:-1]).read_bytes()
    mended = jpeg.with_height(data, int(image.Height))
    if mended is data:
        return False
    parameters = image.get("/DecodeParms", pikepdf.Array()).wrap_in_array()[-1:]
    image.write(mended, filter=Name.DCTDecode, decode_parms=next(iter(parameters), None))
    height = jpeg.frame_of(mended).height
    image.Height = min(int(image.Height) or height, height)
    return True


def _give_profile(document: Pdf, picture: Placed) -> bool:
    """Turn CalRGB, which PDFium takes for sRGB, into an ICC profile. Returns whether anything changed."""
    space = picture.image.get("/ColorSpace")
    if space == Name.DeviceRGB:
        space = _entry(picture.resources, "/ColorSpace", "/DefaultRGB")
    if not isinstance(space, pikepdf.Array) or space[0] != Name.CalRGB:
        return False
    icc = _calibrated_profile(space[1])
    if icc:
        picture.image.ColorSpace = pikepdf.Array([Name.ICCBased, Stream(document, icc, N=3)])
    return bool(icc)


def _calibrated_profile(entries: Any) -> bytes | None:
    """The profile for a CalRGB dictionary (8.6.5.3), or None if it means sRGB."""
    if "/Matrix" not in entries and "/Gamma" not in entries:
        return None  # taken at its word this would be linear XYZ, which no writer means
    gammas = [float(gamma) for gamma in entries.get("/Gamma", (1, 1, 1))]
    primaries = np.reshape([float(value) for value in entries.get("/Matrix", ())], (-1, 3))  # rows of XYZ
    if min(gammas) <= 0 or (primaries.sum(1) <= 0).any():
        raise Unusable(DAMAGED)
    xyz = np.vstack([primaries.sum(0), primaries]) if len(primaries) else primaries  # white comes first
    corners = tuple((xyz[:, :2] / xyz.sum(1, keepdims=True)).ravel().tolist())
    if len(set(gammas)) == 1:
        return chromaticity_profile("PDF CalRGB", corners, gammas[0])
    return tabled_profile("PDF CalRGB", corners, LEVELS ** np.reshape(gammas, (3, 1)))


def _alone(document: Pdf, index: int) -> bytes:
    """The document with only this page, and its streams as they are."""
    del document.pages[index + 1 :]
    del document.pages[:index]
    file = io.BytesIO()
    document.save(file, compress_streams=False, fix_metadata_version=False)
    return file.getvalue()
