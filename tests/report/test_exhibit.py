import json
import re
from dataclasses import replace
from itertools import combinations

import cv2
import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QRectF

from casework import result_of
from inksplit import api, cli
from inksplit.basics import Refusal, unwatched
from inksplit.case import edits
from inksplit.case.bench import Annotation, Orientation
from inksplit.case.file import load_case, save_case
from inksplit.engine.sources import Sources
from inksplit.imaging.read import read_scan
from inksplit.imaging.strips import cut
from inksplit.report import Exhibit, Panel, exhibit
from inksplit.report.exhibit import Exhibits
from inksplit.report.pictures import frame
from inksplit.storage import sha256
from report.reported import BLUE, PAPER, RED, analysis, page, pictures, saved, texts

pytestmark = pytest.mark.usefixtures("qapp")


def opened(path):
    with Image.open(path) as image:
        told = image.info["Description"] if image.format == "PNG" else image.tag_v2[270]
        return np.array(image), json.loads(told), image.info["dpi"][0]


@pytest.mark.parametrize(
    ("name", "region"),
    [("e.png", (150, 30, 280, 120)), ("e.tif", (0, 50, 300, 70)), ("e.png", (7, 0, 8, 200))],
)
def test_both_pictures_are_exact_and_the_metadata_says_where_from(tmp_path, name, region):
    case = saved(tmp_path)
    exhibit(case, tmp_path / name, region=region, caption="Façade <b>")
    sheet, told, dpi = opened(tmp_path / name)
    facts = told["exhibit"]
    zoom = facts["enlarged"]
    for place, whole in (
        ("original_at", page()),
        ("enhanced_at", api.pixels(result_of(case))),
    ):
        assert np.array_equal(cut(sheet, facts[place]), cut(whole, region).repeat(zoom, 0).repeat(zoom, 1))
    assert dpi == pytest.approx(254 * zoom, abs=0.1)
    assert (told["enhanced"], told["case"], facts["caption"]) == (True, "C-1", "Façade <b>")
    assert told["evidence"]["sha256"] == sha256(tmp_path / "scan.png")
    assert tmp_path.name not in json.dumps(told)
    assert sheet[facts["enhanced_at"][3] + 40 :].min() < 60  # the words


@pytest.mark.parametrize(
    ("name", "choices", "cause"),
    [
        ("scan.png", {}, "overwrite"),
        ("case.inksplit", {}, "overwrite"),
        ("e.jpg", {}, "lossless"),
        ("e.png", {"region": (0, 0, 301, 10)}, "not on the page"),
        ("e.png", {"analysis": "Other"}, "no finished"),
        ("e.png", {"caption": "x" * 1001}, "too long"),
    ],
)
def test_refusals_change_nothing(tmp_path, name, choices, cause):
    case = saved(tmp_path)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(Refusal, match=cause):
        exhibit(case, tmp_path / name, **choices)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_copy_of_the_evidence_is_not_overwritten(tmp_path):
    case, copy = saved(tmp_path), tmp_path / "copy.png"
    copy.write_bytes((tmp_path / "scan.png").read_bytes())
    with pytest.raises(Refusal, match="overwrite"):
        exhibit(case, copy)


def test_a_picture_in_several_bands_is_whole(tmp_path):
    pixels = np.tile(page(), (7, 4, 1))
    exhibit(saved(tmp_path, pixels=pixels), tmp_path / "e.tif")
    sheet, told, _ = opened(tmp_path / "e.tif")
    assert np.array_equal(cut(sheet, told["exhibit"]["original_at"]), pixels)


def test_reduction_averages_whole_blocks_across_strips(tmp_path):
    (first,) = load_case(saved(tmp_path)).pages.values()
    pixels = np.random.default_rng(2).integers(0, 256, (700, 1000, 3), np.uint8)
    shown = frame(first, read_scan(tmp_path / "scan.png", 1), (0, 0, 1000, 700), 80_000, unwatched)
    padded = cv2.copyMakeBorder(pixels, 0, 2, 0, 2, cv2.BORDER_REPLICATE)
    means = padded.reshape(234, 3, 334, 3, 3).mean((1, 3))
    assert np.abs(shown.reduced(lambda box: cut(pixels, box)) - means).max() <= 0.5
    assert "3 × 3" in shown.words


def test_a_picture_taken_while_checking_is_the_one_that_is_rendered(tmp_path):
    result = result_of(saved(tmp_path, pixels=np.tile(page(), (6, 4, 1))))
    checked, fresh = (
        frame(result.work.page, result.source.scan, (33, 501, 1100, 1150), 2e5, unwatched) for _ in "ab"
    )
    checked.keep(result, result.picture.strips(unwatched))
    assert np.array_equal(checked.pixels_of(result), fresh.pixels_of(result))
    coarse = replace(fresh, shrink=4, kept={}).pixels_of(result)
    assert np.abs(replace(checked, shrink=4).pixels_of(result) - coarse.astype(int)).max() <= 1


def designed(path, *panels, **fields):
    case = load_case(path)
    save_case(replace(case, exhibits=(Exhibit(1, "Figure A", panels, **fields),)), path)
    return path


def test_a_saved_exhibit_is_written_by_its_title_as_a_pdf(tmp_path):
    inset = Panel(1, 1, region=(100, 20, 300, 120), caption="Close <up>", inset=(180, 50, 220, 70))
    case = designed(saved(tmp_path), Panel(1, scale_bar=False), inset, caption="Below.")
    assert cli.main(["exhibit", str(case), "-o", str(tmp_path / "e.pdf"), "--design", "Figure A"]) == 0
    (text,) = texts(tmp_path / "e.pdf")
    wanted = ["Figure A", "(a) ORIGINAL", "(b) ENHANCED", "Close <up>", "Below.", "4.0 times", "5 mm", "1 mm"]
    assert [each for each in [*wanted, sha256(tmp_path / "scan.png")] if each not in text] == []
    whole, _, enlarged = pictures(tmp_path / "e.pdf")
    assert np.array_equal(whole, page())
    assert np.array_equal(enlarged, api.pixels(result_of(case))[50:70, 180:220])
    with pytest.raises(Refusal, match="from: 1, Figure A"):
        exhibit(case, tmp_path / "e.png", design="B")
    with pytest.raises(Refusal, match="its own panels"):
        exhibit(case, tmp_path / "e.png", design="1", page=1)
    with pytest.raises(Refusal, match="no longer in the case"):
        exhibit(case, tmp_path / "e.png", design=Exhibit(1, "", (Panel(1, 7),)))


def test_a_finding_is_never_shown_without_where_its_entries_were_painted(tmp_path):
    case, out = saved(tmp_path, analysis((PAPER, BLUE, RED), kind="compare")), tmp_path / "e.pdf"
    exhibit(case, out)
    assert re.search("painted areas outlined.* Entry A Entry B", texts(out)[0])
    exhibit(case, out, design=Exhibit(1, "", (Panel(1, 1, region=(0, 0, 150, 200)),)))
    assert re.search(r"ENHANCED.* Entry A \d+ mm.*Paint for Entry B lies outside", texts(out)[0])


def test_a_turned_page_keeps_its_pixels_its_annotations_and_its_scale(tmp_path):
    path = saved(tmp_path, dpi=(254, 508))
    case, arrow = load_case(path), Annotation("arrow", ((40, 150), (120, 150)))
    turned = replace(case.pages[1], orientation=Orientation(90), annotations=(arrow,))
    save_case(edits.with_page(case, turned), path)
    exhibit(path, tmp_path / "e.png")
    sheet, told, across = opened(tmp_path / "e.png")
    assert np.array_equal(cut(sheet, told["exhibit"]["original_at"])[::2, ::2], np.rot90(page(), -1))
    assert cut(sheet, told["exhibit"]["enhanced_at"])[2 * 80, 2 * 50].tolist() == [0xD7, 0x19, 0x1C]
    assert across == pytest.approx(2 * 508, abs=0.1)


def test_panels_at_two_magnifications_give_the_file_no_resolution(tmp_path):
    exhibit(
        saved(tmp_path),
        tmp_path / "e.png",
        design=Exhibit(1, "", (Panel(1), Panel(1, region=(0, 0, 70, 50)))),
    )
    with Image.open(tmp_path / "e.png") as image:
        assert "dpi" not in image.info


def test_panels_of_any_shape_and_turn_stay_on_the_sheet_and_apart(tmp_path):
    case, rng = load_case(saved(tmp_path)), np.random.default_rng(5)

    def part(left, top, right, bottom):
        (a, c), (b, d) = (
            sorted(rng.choice(np.arange(s, e + 1), 2, False)) for s, e in ((left, right), (top, bottom))
        )
        return int(a), int(b), int(c), int(d)

    for turn in (0, 90, 33, -170):
        turned = edits.with_page(case, replace(case.pages[1], orientation=Orientation(turn)))
        regions = [part(0, 0, 300, 200) for _ in range(rng.integers(1, 12))] + [(5, 5, 6, 6)]
        panels = tuple(Panel(1, region=box, inset=part(*box), caption="word " * 30) for box in regions)
        design = Exhibit(1, "Title", panels, columns=int(rng.integers(5)))
        sheet, _ = Exhibits(turned, Sources()).laid_out(design, unwatched)
        rects = [place.rect for place in sheet.places]
        assert all(QRectF(0, 0, *sheet.size).contains(rect) for rect in rects)
        assert not any(a.intersects(b) for a, b in combinations(rects, 2))
