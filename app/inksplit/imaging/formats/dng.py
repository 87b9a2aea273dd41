"""What a DNG file says that LibRaw passes over or misreads (DNG specification 1.7, chapters 4 and 7)."""

import io
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import tifffile
from tifffile import COMPRESSION, PHOTOMETRIC, TiffPage

from inksplit.basics import unwatched
from inksplit.imaging.formats import gain_map, tiff, tiff_rows
from inksplit.imaging.formats.page import FURTHER_CHANNEL, Dpi, check_size
from inksplit.imaging.formats.samples import assemble
from inksplit.imaging.formats.tags import valid_orientation
from inksplit.imaging.formats.tiff_colours import compression_warnings, exif_tags

MAKE, MODEL, ORIENTATION = 271, 272, 274
BLACK_LEVEL, WHITE_LEVEL, COLOUR_MATRIX, ACTIVE_AREA = 50714, 50717, 50721, 50829
AS_STORED, WHEN_LINEAR, WHEN_DEMOSAICED = 51008, 51009, 51022  # the lists of corrections for each stage
# The tags that development needs: from DNGVersion to the white point, the illuminants and the active area.
DEVELOPMENT = (MAKE, MODEL, ORIENTATION, *range(50706, 50730), 50778, 50779, ACTIVE_AREA)

SHADING = "The file's own map of the lens's shading (GainMap) was applied."
UNCORRECTED = (
    "The file lists corrections, such as for lens distortion or faulty pixels, which were not applied."
)


@dataclass(frozen=True, eq=False)
class Notes:
    """What to do besides LibRaw's plain development."""

    has_white_point: bool = False  # the light is stated by its chromaticity
    gain_maps: tuple[gain_map.GainMap, ...] = ()
    active_area: tuple[int, ...] | None = None  # top, left, bottom and right of the sensor's lit part
    without_infrared: bytes | None = None  # a file to develop in place of this one
    dpi: Dpi = None
    warnings: tuple[str, ...] = ()


def read(path: Path) -> Notes:
    """The notes on a RAW file, which are empty unless it is a DNG."""
    with path.open("rb") as start:
        if start.read(4) not in tiff.SIGNATURES:
            return Notes()
    with tiff.opened(path) as file:
        first = file.pages.first
        if tiff.DNG_VERSION not in first.tags:
            return Notes()
        sensor = next((page for page in tiff.raw_directories(file) if not page.subfiletype), first)
        check_size(sensor.imagewidth, sensor.imagelength)
        maps, warnings = _corrections(sensor)
        if sensor.compression in (COMPRESSION.JPEG_LOSSY, COMPRESSION.JPEGXL_DNG):
            warnings += compression_warnings(sensor)
        # A matrix of three rows leaves a fourth channel out of the colours, but LibRaw mixes it in.
        three_colours = COLOUR_MATRIX not in first.tags or first.tags[COLOUR_MATRIX].count == 9
        infrared = sensor.samplesperpixel == 4 and three_colours
        return Notes(
            "AsShotWhiteXY" in first.tags,
            maps,
            sensor.tags.valueof(ACTIVE_AREA),
            _three_channels(first, sensor) if infrared else None,
            _scanner_resolution(first, sensor),
            (*warnings, *[FURTHER_CHANNEL] * infrared),
        )


def _corrections(sensor: TiffPage) -> tuple[tuple[gain_map.GainMap, ...], tuple[str, ...]]:
    """The gain maps among the file's corrections, and what to say of them and of the others."""
    listed = [
        (stage, kind, body)
        for stage in (AS_STORED, WHEN_LINEAR, WHEN_DEMOSAICED)
        for kind, body in gain_map.opcodes(sensor.tags.valueof(stage, b""))
    ]
    maps = tuple(
        gain_map.parse(body, stage == WHEN_DEMOSAICED)
        for stage, kind, body in listed
        if kind == gain_map.OPCODE and stage != AS_STORED
    )
    return maps, (*[SHADING] * bool(maps), *[UNCORRECTED] * (len(listed) > len(maps)))


def _scanner_resolution(first: TiffPage, sensor: TiffPage) -> Dpi:
    """A scanner measures every colour at each pixel and has no focal length. A camera's ppi is nominal."""
    if sensor.photometric != PHOTOMETRIC.LINEAR_RAW or "FocalLength" in exif_tags(first):
        return None
    return tiff.stated_resolution(sensor, valid_orientation(first.tags.valueof(ORIENTATION)))


def _three_channels(first: TiffPage, sensor: TiffPage) -> bytes:
    """The same DNG without its fourth channel."""
    tags = {WHITE_LEVEL: (WHITE_LEVEL, "I", 3, [2**sensor.bitspersample - 1] * 3)}
    for tag in (*first.tags, *sensor.tags):
        if tag.code in (BLACK_LEVEL, WHITE_LEVEL) and tag.count % 4 == 0:  # a value for each channel
            kept = np.reshape(tag.value, (tag.count // 4, 4, -1))[:, :3]
            tags[tag.code] = (tag.code, tag.dtype, tag.count // 4 * 3, kept.ravel().tolist())
        elif tag.code in DEVELOPMENT:
            tags[tag.code] = (tag.code, tag.dtype, tag.count, tag.value)
    bands = (band[..., :3] for band in tiff_rows.bands(sensor, unwatched))
    file = io.BytesIO()
    tifffile.imwrite(
        file,
        assemble(bands, sensor.imagelength, 1, unwatched),
        photometric=PHOTOMETRIC.LINEAR_RAW,
        planarconfig="contig",
        extrasamples=False,  # type: ignore[arg-type]  # or newer tifffile calls two channels extra
        extratags=[(*tag, True) for tag in tags.values()],
        metadata=None,
    )
    return file.getvalue()
