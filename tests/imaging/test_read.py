"""What holds for every format: refusals, warnings, the hash, progress and memory."""

import errno
import hashlib
import os
import struct
import subprocess
import sys
import tempfile
import threading
import time
import tracemalloc
from pathlib import Path

import imagecodecs
import numpy as np
import pytest
import tifffile

from imaging.made import opened, pdf, picture, refusal, saved, stream, warns
from inksplit.basics import Cancelled, Refusal
from inksplit.imaging import read
from inksplit.imaging.formats import png
from inksplit.imaging.read import count_pages, read_labels, read_scan
from inksplit.imaging.write import write_labels


def test_refusals_name_their_cause(tmp_path):
    assert "empty" in refusal(tmp_path, b"")
    for text in (b"<html>Not found</html>", b"BMW service record", b"PK\3\4 %PDF-1.4"):
        assert "not a picture" in refusal(tmp_path, text)
    assert "only one page" in refusal(tmp_path, saved(picture(), "PNG"), 2)
    for action in (read_scan, count_pages):
        for path, cause in ((tmp_path / "missing.tif", "could not be opened"), (tmp_path, "is a folder")):
            with pytest.raises(Refusal, match=cause):
                action(path)


READERS = [read_scan, count_pages, lambda path: read_labels(path, (96, 64))]


@pytest.mark.parametrize("action", READERS)
def test_an_over_long_name_is_refused(tmp_path, action):
    with pytest.raises(Refusal, match="check its name"):
        action(tmp_path / f"{'n' * 300}.tif")


@pytest.fixture
def ordinary_user():
    """A folder, and a way to act as somebody whom permissions bind, as they do not bind root."""

    def act(job, *arguments):
        user = os.geteuid()
        os.seteuid(user or 65534)
        try:
            return job(*arguments)
        finally:
            os.seteuid(user)

    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o755)
        yield Path(name), act


@pytest.mark.skipif(sys.platform == "win32", reason="the permissions are POSIX's")
@pytest.mark.parametrize("locked", ["file", "folder"])
def test_a_forbidden_file_is_not_called_damaged(ordinary_user, locked):
    folder, act = ordinary_user
    path = folder / "scan.png"
    path.write_bytes(saved(picture(), "PNG"))
    (path if locked == "file" else folder).chmod(0)
    for action in READERS:
        with pytest.raises(Refusal, match="Permission denied"):
            act(action, path)
    folder.chmod(0o555)
    with pytest.raises(Refusal, match="Permission denied"):
        act(write_labels, np.zeros((2, 2)), folder / "masks.png")


def test_a_failing_drive_is_not_called_damage(tmp_path, monkeypatch):
    def fail(*_):
        raise OSError(errno.EIO, "Input/output error")

    monkeypatch.setattr(png, "chunks", fail)
    assert "could not be read (Input/output error)" in refusal(tmp_path, saved(picture(), "PNG"))


def test_one_small_coloured_mark_is_colour(tmp_path):
    page = np.full((1500, 1500, 3), 200, np.uint8)
    page[::2, :, 0] += 1  # a decoder's rounding
    assert "no colour" in refusal(tmp_path, saved(page, "TIFF"))
    page[1499, 1499] = 200, 200, 206
    assert np.array_equal(opened(tmp_path, saved(page, "TIFF")).pixels, page)


def test_warnings_of_clipping_and_low_resolution(tmp_path):
    page = picture()
    assert opened(tmp_path, saved(page, "PNG", dpi=(300, 300))).warnings == ()
    page[:16, :, 0], page[-8:, :48, 2] = 255, 0
    scan = opened(tmp_path, saved(page, "PNG", dpi=(150, 150)))
    assert warns(scan, "25% of pixels have a channel clipped at white")
    assert warns(scan, "6.2% of pixels have a channel clipped at black")
    assert warns(scan, "150 ppi")


def test_the_hash_is_of_the_whole_file(tmp_path):
    data = saved(picture(), "JPEG") + bytes(20_000_000)
    assert opened(tmp_path, data).sha256 == hashlib.sha256(data).hexdigest()


@pytest.mark.parametrize("change", ["rewritten", "replaced"])
def test_a_file_that_changes_while_being_read_is_refused(tmp_path, change):
    path, other = tmp_path / "scan.tif", tmp_path / "other.tif"
    tifffile.imwrite(path, picture())
    os.utime(path, (1, 1))

    def meddle(share):
        if share == 1:
            tifffile.imwrite(path if change == "rewritten" else other, ~picture())
            if change == "replaced":
                os.utime(other, (1, 1))
                other.replace(path)

    with pytest.raises((Refusal, PermissionError), match=r"changed while|denied"):  # Windows denies it
        read_scan(path, progress=meddle)


def test_a_file_that_changes_before_it_is_hashed_has_no_hash(tmp_path, monkeypatch):
    go, start = threading.Event(), read.in_background
    monkeypatch.setattr(read, "QUICK_TO_HASH", 0)
    monkeypatch.setattr(read, "in_background", lambda job: start(lambda: go.wait() and job()))
    scan = opened(tmp_path, saved(picture(), "TIFF"))
    scan.path.write_bytes(b"something else")
    go.set()
    with pytest.raises(Refusal, match="changed while"):
        _ = scan.sha256


@pytest.fixture(scope="module")
def large():
    return np.tile(picture(16, 100, 100), (30, 30, 1))


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"byteorder": ">", "extratags": [(274, "H", 1, 6)]},
        {"compression": "zlib", "compressionargs": {"level": 1}, "predictor": True},
        {"rowsperstrip": 3000, "planarconfig": "separate"},
        {"compression": "zstd", "tile": (256, 256), "planarconfig": "separate"},
    ],
    ids=["plain", "turned", "deflated", "planes", "planar tiles"],
)
def test_a_large_tiff_is_held_once_and_reports_progress(tmp_path, large, options):
    path, shares = tmp_path / "large.tif", []
    tifffile.imwrite(
        path, np.moveaxis(large, 2, 0) if "planarconfig" in options else large, photometric="rgb", **options
    )
    tracemalloc.start()
    scan = read_scan(path, progress=shares.append)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < large.nbytes + 35e6  # the allowance does not grow with the page
    assert np.array_equal(scan.pixels, np.rot90(large, -1) if "extratags" in options else large)
    assert shares == sorted(shares)
    assert shares[-1] == 1
    assert np.diff(shares).max() < 0.3


def test_cancelling_does_not_wait_for_the_decoder(tmp_path, monkeypatch):
    release, path = threading.Event(), tmp_path / "scan.png"
    path.write_bytes(saved(picture(), "PNG", "P"))
    monkeypatch.setattr(imagecodecs, "png_decode", lambda _: release.wait(10))

    def cancel(share):
        if share > 0:
            raise Cancelled

    start = time.monotonic()
    with pytest.raises(Cancelled):
        read_scan(path, progress=cancel)
    release.set()
    assert time.monotonic() - start < 5


def giants(folder):
    """Small files whose headers claim 40,000 by 40,000 pixels."""
    yield png.Header(40000, 40000, 8, png.RGB).opening() + saved(picture(), "PNG")[33:]
    for kind, marker, offset, form in (
        ("JPEG", b"\xff\xc0", 5, ">HH"),
        ("BMP", b"BM", 18, "<II"),
        ("GIF", b"GIF", 6, "<HH"),
        ("JPEG2000", b"\xff\x51", 6, ">II"),
    ):
        data = bytearray(saved(picture(), kind))
        struct.pack_into(form, data, data.index(marker) + offset, 40000, 40000)
        yield data
    yield pdf(
        [stream("/Subtype/Image/Width 40000/Height 40000/BitsPerComponent 8/ColorSpace/DeviceRGB", b"abc")]
    )
    tifffile.imwrite(folder / "small.tif", picture())
    with tifffile.TiffFile(folder / "small.tif", mode="r+") as file:
        for code in (256, 257, 278):
            file.pages[0].tags[code].overwrite(40000)
    yield (folder / "small.tif").read_bytes()


CAPPED = """
import resource, sys
from pathlib import Path
from inksplit.basics import Refusal
from inksplit.imaging.read import read_scan
used = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 800_000_000,) * 2)
for name in sys.argv[1:]:
    try:
        read_scan(Path(name))
    except Refusal as refusal:
        print(refusal)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="the memory cap is Linux's")
def test_under_a_memory_cap_giants_are_refused_from_their_headers(tmp_path):
    paths = []
    for number, data in enumerate(giants(tmp_path)):
        paths.append(tmp_path / str(number))
        paths[-1].write_bytes(data)
    allowed = tmp_path / "allowed.png"
    allowed.write_bytes(png.Header(20000, 20000, 16, png.RGB, 1).opening() + saved(picture(), "PNG")[33:])
    done = subprocess.run(
        [sys.executable, "-c", CAPPED, *paths, allowed], capture_output=True, text=True, check=True
    )
    *said, last = done.stdout.splitlines()
    assert ["limit of 600 megapixels" in line for line in said] == [True] * len(paths)
    assert "more memory" in last


def test_a_tiff_loads_no_other_formats_library(tmp_path):
    path = opened(tmp_path, saved(picture(), "TIFF")).path
    script = (
        "import sys, pathlib; from inksplit.imaging.read import read_scan; "
        "read_scan(pathlib.Path(sys.argv[1])); print(*sys.modules)"
    )
    loaded = subprocess.run([sys.executable, "-c", script, path], capture_output=True, text=True, check=True)
    assert not {"PIL", "pypdfium2", "pikepdf", "rawpy", "pi_heif"} & set(loaded.stdout.split())
