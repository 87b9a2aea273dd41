import json
import tracemalloc

import cv2
import numpy as np
import pytest
import tifffile
from PIL import Image

from imaging.made import picture
from inksplit.basics import Cancelled, Refusal
from inksplit.imaging import icc, write
from inksplit.imaging.read import read_scan
from inksplit.imaging.write import write_picture

SIZE = (96, 64)
PROVENANCE = json.dumps({"file": "pièce 筆跡 🖋 \\ .tif"}, ensure_ascii=False)


@pytest.fixture(params=["out.tif", "out.TIFF", "out.png"])
def path(request, tmp_path):
    return tmp_path / request.param


@pytest.mark.parametrize("bits", [8, 16])
def test_colour_comes_back_with_its_resolution_profile_and_provenance(path, bits):
    strips = np.split(picture(bits), [1, 1, 40])
    write_picture(path, strips, SIZE, (600, 299.5), icc.adobe_rgb_profile(), PROVENANCE)
    assert np.array_equal(cv2.imread(str(path), cv2.IMREAD_UNCHANGED)[..., ::-1], picture(bits))
    scan = read_scan(path)
    assert scan.dpi == pytest.approx((600, 299.5), abs=0.02)
    assert scan.icc == icc.adobe_rgb_profile()
    with Image.open(path) as image:
        text = image.info["Description"] if image.format == "PNG" else image.tag_v2[270]
    assert json.loads(text) == json.loads(PROVENANCE)


@pytest.mark.parametrize("bits", [8, 16])
def test_grey_comes_back_without_an_rgb_profile(path, bits):
    grey = picture(bits)[..., 2]
    write_picture(path, np.split(grey, 4), SIZE, None, icc.srgb_profile(), "{}")
    with Image.open(path) as image:
        assert np.array_equal(image, grey)
        assert "icc_profile" not in image.info


def test_no_resolution_or_profile_is_invented(path):
    write_picture(path, [picture()], SIZE, None, None, "{}")
    scan = read_scan(path)
    assert (scan.dpi, scan.icc) == (None, None)


def test_the_bytes_do_not_depend_on_how_the_strips_are_cut(path):
    noise = np.random.default_rng(0).integers(0, 2**12, (500, 600, 3), np.uint16)
    noise[100:200] = 0
    written = set()
    for parts in (1, 7, 500):
        write_picture(path, np.array_split(noise, parts), (600, 500), (300, 300), icc.srgb_profile(), "{}")
        written.add(path.read_bytes())
    assert len(written) == 1


def test_the_whole_picture_is_never_held_and_strips_may_share_a_buffer(path):
    buffer = np.empty((20, 2000, 3), np.uint16)

    def strips():
        for number in range(60):
            buffer[:] = number, 500, 900
            yield buffer

    tracemalloc.start()
    write_picture(path, strips(), (2000, 1200), None, None, "{}")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20 * buffer.nbytes
    assert np.array_equal(read_scan(path).pixels[:, 0, 0], np.arange(60).repeat(20))


def test_bigtiff_only_when_needed(tmp_path, monkeypatch):
    path = tmp_path / "out.tif"
    for limit, big in ((write.CLASSIC_TIFF, False), (1000, True)):
        monkeypatch.setattr(write, "CLASSIC_TIFF", limit)
        write_picture(path, [picture()], SIZE, None, None, "{}")
        with tifffile.TiffFile(path) as file:
            assert file.is_bigtiff == big
            assert np.array_equal(file.asarray(), picture())


def test_a_cancelled_export_leaves_the_old_file_and_nothing_else(path):
    def strips():
        yield picture()[:10]
        raise Cancelled

    path.write_bytes(b"old")
    with pytest.raises(Cancelled):
        write_picture(path, strips(), SIZE, None, None, "{}")
    assert [file.read_bytes() for file in path.parent.iterdir()] == [b"old"]


def test_strips_that_do_not_make_the_picture_leave_no_file(path):
    page = picture()
    for strips in (
        [],
        [page[1:]],
        [page, page[:1]],
        [page[:, 1:]],
        [page / 255],
        [page[:9], picture(16)[9:]],
    ):
        with pytest.raises(ValueError, match="strip"):
            write_picture(path, strips, SIZE, None, None, "{}")
    assert not list(path.parent.iterdir())


def test_other_suffixes_are_refused_before_any_work(tmp_path):
    strips = iter([picture()])
    with pytest.raises(Refusal, match=r"\.tif or \.png"):
        write_picture(tmp_path / "out.jpg", strips, SIZE, None, None, "{}")
    assert len(list(strips)) == 1
