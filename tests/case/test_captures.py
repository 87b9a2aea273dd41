"""Captures as bands of a page, through the API and the command line."""

import json

import numpy as np
import pypdfium2 as pdfium
import pytest
import tifffile
from PIL import Image
from spectral.io import envi

from inksplit import api
from inksplit.api.reading import open_scan
from inksplit.basics import Refusal, unwatched
from inksplit.case.file import load_case
from inksplit.case.samples import sample_case
from inksplit.cli import main
from inksplit.engine.bands import MOST_ANALYSED
from inksplit.engine.reach import GROUND, LINE
from inksplit.imaging.read import read_scan
from inksplit.storage import sha256
from validation.simulation import captures as made

PART = np.s_[140:500, 60:760]
HATCHING = {int(GROUND * 255), int(LINE * 255)}


def save(path, picture, full=255):
    pixels = np.rint(picture * full).astype(np.uint8 if full == 255 else np.uint16)
    Image.fromarray(pixels.squeeze()).save(path)
    return path


@pytest.fixture(scope="module")
def page():
    return [(coverage[PART], ink) for coverage, ink in made.black_over_black()[0]]


@pytest.fixture(scope="module")
def folder(page, tmp_path_factory):
    folder = tmp_path_factory.mktemp("captures")
    save(folder / "scan.png", made.scan(page))
    save(folder / "850nm.png", made.photograph(made.band(page, 850), turn=95, scale=1.1, tilt=0.05)[0])
    save(folder / "left.png", made.band(page, 900)[:, :400], 4095)
    return folder


def opened(folder, *captures, scan="scan.png", **options):
    return open_scan(
        folder / scan, "separate", {"captures": [folder / c for c in captures], **options}, unwatched
    )


def test_align_writes_the_capture_in_the_scans_place(folder, page, tmp_path, capsys):
    main(
        [
            "align",
            str(folder / "scan.png"),
            str(folder / "850nm.png"),
            "-o",
            str(tmp_path / "o.png"),
            "--json",
        ]
    )
    told = json.loads(capsys.readouterr().out)
    assert (told["wavelength"], told["kind"], told["method"]) == (850, "reflectance", "automatic")
    assert told["error"] < 0.5 and told["files"][0]["sha256"] == sha256(folder / "850nm.png")
    written = read_scan(tmp_path / "o.png", grey=True).pixels / 255
    assert abs(written - made.band(page, 850))[3:-3, 3:-3].mean() < 0.006


def test_align_takes_points_by_hand_and_measures_what_they_leave(folder, tmp_path, capsys):
    points = ["--point", "2,0,0,0", "--point", "302,300,300,300"]
    main(
        ["align", str(folder / "scan.png"), str(folder / "left.png"), "-o", str(tmp_path / "o.png"), *points]
    )
    said = capsys.readouterr()
    assert "by hand through 2 points" in said.out and "off by up to 2." in said.err


def test_a_capture_is_never_written_over_and_another_page_is_refused(folder, tmp_path):
    with pytest.raises(Refusal, match="overwrite"):
        api.survey(folder / "scan.png", folder / "850nm.png", captures=[folder])
    other = save(tmp_path / "other.png", made.band(made.black_over_black(seed=3)[0], 850)[:140, 200:])
    with pytest.raises(Refusal, match=r"^other .* another page"):
        api.align(folder / "scan.png", other, tmp_path / "o.png")
    assert not (tmp_path / "o.png").exists()


def test_a_source_reads_the_same_bands_by_box_and_by_point(folder, page):
    source = opened(folder, "850nm.png").source()
    assert [band.name for band in source.bands] == ["Red", "Green", "Blue", "850nm"]
    whole = source.read((0, 0, *source.size))
    assert np.array_equal(whole[50:90, 301:444], source.read((301, 50, 444, 90)))
    points = np.random.default_rng(0).integers((5, 5), (690, 350), (700, 2))
    assert source.read_at(points) == pytest.approx(whole[points[:, 1], points[:, 0]], abs=0.015)


def test_where_a_capture_does_not_reach_nothing_is_analysed_and_the_result_is_hatched(folder):
    source = opened(folder, "left.png").source()
    whole = source.read((0, 0, *source.size))
    assert whole[:, :400, 3].max() > 0.5  # 12 bits were brightened
    assert whole[:, :400, 0].min() < 0.3 and whole[:, 402:].min() > 0.65
    assert any("Only 57%" in warning for warning in source.warnings)
    picture = api.pixels(api.survey(folder / "scan.png", view="red", captures=[folder / "left.png"]))
    assert set(np.unique(picture[:, 402:])) == HATCHING and len(np.unique(picture[:, :398])) > 50


def test_an_ink_that_is_painted_only_beyond_a_capture_is_refused(folder):
    labels = np.zeros((360, 700), np.uint8)
    labels[85:105, 50:350], labels[20:70, 50:350], labels[130:190, 620:690] = 1, 2, 3
    with pytest.raises(Refusal, match="Undesired ink is painted only where a capture does not reach"):
        api.separate(folder / "scan.png", labels, captures=[folder / "left.png"])


def test_three_chosen_bands_are_a_page_with_even_paper(folder, page):
    three = opened(folder, "850nm.png", three=["blue", "850NM", "Red"]).source().three
    assert [band.name for band in three.bands] == ["Blue", "850nm", "Red"]
    pixels, bare = three.page.cut((0, 0, *three.size)), sum(coverage for coverage, _ in page) < 1e-3
    corner, middle = np.s_[3:20, 3:20], np.s_[90:105, 300:400]
    assert abs(np.median(pixels[corner][bare[corner], 1]) - np.median(pixels[middle][bare[middle], 1])) < 5
    assert three.at(np.array([[30, 20]]))[0] == pytest.approx(pixels[20, 30], abs=3)
    with pytest.raises(Refusal, match="choose from Red, Green, Blue, 850nm"):
        opened(folder, "850nm.png", three=["red", "green", "infrared"])


def test_a_grey_scan_needs_a_capture_and_a_stack_may_be_both(page, tmp_path):
    bands = [
        made.band(page, 500),
        made.band(page, 900),
        made.band(made.black_over_black(made.GLOWING_DYE)[0], 850, luminescence=True)[PART],
    ]
    stack = np.rint(np.stack(bands)[..., 0] * 255).astype(np.uint8)
    tifffile.imwrite(tmp_path / "s.tif", stack, imagej=True, metadata={"Labels": ["500nm", "900nm", "third"]})
    with pytest.raises(Refusal, match="no colour"):
        api.survey(tmp_path / "s.tif")
    source = opened(tmp_path, "s.tif", scan="s.tif").source()
    assert [(b.name, b.luminescent) for b in source.bands] == [
        ("Scan", False),
        ("900nm", False),
        ("third", True),
    ]
    assert np.array_equal(np.rint(source.read((0, 0, *source.size)) * 255), stack.transpose(1, 2, 0))


def test_a_cube_is_binned_and_both_its_files_are_packed_and_verified(folder, page, tmp_path):
    wavelengths = np.linspace(500, 990, 50)
    near, far = (made.band(page, nm)[:200] for nm in (500, 990))
    cube = np.dstack([near if nm < 780 else far for nm in wavelengths])
    envi.save_image(str(tmp_path / "c.hdr"), cube, metadata={"wavelength": wavelengths.tolist()})
    labels = np.zeros(page[0][0].shape, np.uint8)
    labels[85:105, 50:650], labels[20:70, 50:650], labels[130:190, 620:690] = 1, 2, 3
    source = api.separate(
        folder / "scan.png",
        labels,
        method="svm",
        captures=[tmp_path / "c.img"],
        save_case=tmp_path / "a.inksplit",
        pack=True,
    ).source
    assert len(source.stack.layers) <= MOST_ANALYSED and source.bands[3].name == "500nm to 520nm"
    for name in ("c.hdr", "c.img"):
        (tmp_path / name).unlink()
    case = load_case(tmp_path / "a.inksplit")
    assert [file.name for file in case.evidence] == ["scan.png", "c.img", "c.hdr"]
    assert len(case.pages[1].captures) == 50 and api.verify(tmp_path / "a.inksplit").passed


def test_the_report_shows_the_capture_with_its_hash_and_error(qapp, tmp_path):
    assert main(["report", str(sample_case("black")), "-o", str(tmp_path / "r.pdf")]) == 0
    with pdfium.PdfDocument(tmp_path / "r.pdf") as report:
        words = "".join("".join(page.get_textpage().get_text_range().split()) for page in report)
    (capture,) = load_case(sample_case("black")).pages[1].captures
    assert capture.evidence.sha256 in words and "CAPTURE:850nm" in words
    assert f"within{capture.alignment.error:.2f}px" in words
