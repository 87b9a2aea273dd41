"""Pictures and files made for the tests of reading."""

import io
import struct
import zlib

import numpy as np
import pytest
import tifffile
from PIL import Image

from inksplit.basics import Refusal
from inksplit.imaging.read import read_scan

# What each Exif orientation stores for an upright picture.
STORED = {
    1: lambda a: a,
    2: np.fliplr,
    3: lambda a: np.rot90(a, 2),
    4: np.flipud,
    5: lambda a: a.swapaxes(0, 1),
    6: np.rot90,
    7: lambda a: np.rot90(a, 2).swapaxes(0, 1),
    8: lambda a: np.rot90(a, -1),
}


def picture(bits=8, width=96, height=64):
    """Smooth enough for lossy formats, unlike itself under any turn, and using every bit."""
    y, x = np.mgrid[0 : 1 : height * 1j, 0 : 1 : width * 1j]
    rgb = np.dstack([0.15 + 0.7 * x, 0.2 + 0.6 * y, 0.8 - 0.3 * x * y - 0.2 * x])
    return np.rint(rgb * (2**bits - 1)).astype(np.uint8 if bits <= 8 else np.uint16)


def saved(pixels, kind, mode=None, **options):
    file = io.BytesIO()
    image = Image.fromarray(np.ascontiguousarray(pixels))
    (image.convert(mode) if mode else image).save(file, kind, **options)
    return file.getvalue()


def tiff(pixels, orientation=1, **options):
    file = io.BytesIO()
    options = {"photometric": "rgb", "extratags": [(274, "H", 1, orientation)]} | options
    if options.get("planarconfig") == "separate":
        pixels = np.moveaxis(pixels, 2, 0)
    tifffile.imwrite(file, np.ascontiguousarray(pixels), **options)
    return file.getvalue()


def rationals(code, values, kind="2I"):
    return code, kind, len(values), [part for value in values for part in (round(value * 1e4), 10000)]


def fed(jpeg, stated):
    """A baseline JPEG as a sheet feeder writes it: `stated` in the header, and the height at the end."""
    at = jpeg.index(b"\xff\xc0") + 5
    ending = b"\xff\xdc\0\4" + jpeg[at : at + 2] + b"\xff\xd9"
    return jpeg[:at] + stated.to_bytes(2) + jpeg[at + 2 : -2] + ending


def gain_map(gains, area=(0, 0, 64, 96), step=1, planes=1):
    """The DNG opcode for a grid (down, across, planes) that spans the picture."""
    down, across, depth = gains.shape
    grid = down, across, 1 / max(down - 1, 1), 1 / max(across - 1, 1), 0, 0, depth
    body = struct.pack(">10I4dI", *area, 0, planes, step, step, *grid) + gains.astype(">f4").tobytes()
    return struct.pack(">4I", 9, 0x01030000, 1, len(body)) + body


def exif(tags):
    made = Image.Exif()
    made.update(tags)
    return made.tobytes()


def opened(folder, data, page=1, **options):
    path = folder / "evidence"
    path.write_bytes(data)
    return read_scan(path, page, **options)


def refusal(folder, data, page=1, **options):
    with pytest.raises(Refusal) as caught:
        opened(folder, data, page, **options)
    return str(caught.value)


def error(scan, expected):
    """Mean error in 8-bit steps."""
    assert scan.pixels.shape == expected.shape
    got, want = (a / np.iinfo(a.dtype).max for a in (scan.pixels, expected))
    return 255 * abs(got - want).mean()


def warns(scan, words):
    return any(words in warning for warning in scan.warnings)


def stream(entries, data):
    return b"<<%s/Length %d>>\nstream\n%s\nendstream" % (entries.encode(), len(data), data)


def pdf_image(pixels, entries="/ColorSpace/DeviceRGB", data=None, packing="FlateDecode"):
    data = data or zlib.compress(pixels.astype(pixels.dtype.newbyteorder(">")).tobytes())
    shape = f"/Width {pixels.shape[1]}/Height {pixels.shape[0]}/BitsPerComponent {8 * pixels.itemsize}"
    return stream(f"/Subtype/Image{shape}/Filter/{packing}{entries}", data)


def pdf(
    objects, content="96 0 0 64 0 0 cm /X3 Do", entries="", size=(96, 64), pages=1, trailer="", resources=""
):
    """Pages measured in pixels at 300 ppi. The objects are numbered from 3 and named X3 and so on."""
    first = 3 + len(objects)
    names = "".join(f"/X{n} {n} 0 R" for n in range(3, first))
    kids = " ".join(f"{first + 1 + n} 0 R" for n in range(pages))
    page = (
        f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 {size[0] * 0.24:.2f} {size[1] * 0.24:.2f}]"
        f"/Contents {first} 0 R/Resources<<{resources}/XObject<<{names}>>"
        f"/Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>{entries}>>"
    )
    bodies = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Count {pages}/Kids[{kids}]>>".encode(),
        *objects,
        stream("", f"0.24 0 0 0.24 0 0 cm {content}".encode()),
        *[page.encode()] * pages,
    ]
    data, table = b"%PDF-1.7\n", f"xref\n0 {len(bodies) + 1}\n0000000000 65535 f \n"
    for number, body in enumerate(bodies, 1):
        table += f"{len(data):010} 00000 n \n"
        data += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    ending = f"trailer\n<</Size {len(bodies) + 1}/Root 1 0 R{trailer}>>\nstartxref\n{len(data)}\n%%EOF\n"
    return data + (table + ending).encode()
