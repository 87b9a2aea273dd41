"""The ink map, the table of entries and the comparison, from the command line and the API."""

import csv
import json
from dataclasses import replace

import cv2
import numpy as np
import pytest
from pypdfium2 import PdfDocument

from entries import BLUES, SHAPE, masks_of, scan_of, written
from inksplit import api, report
from inksplit.case import edits
from inksplit.case.file import load_case
from inksplit.cli import main
from inksplit.engine.kind import evaluate
from inksplit.engine.sources import Sources
from inksplit.engine.tables import write_csv
from inksplit.profiles.standards import colorchecker
from pages import write, write_masks
from validation.simulation import captures, handwriting
from validation.simulation.chart import chart
from validation.simulation.marks import pen, printed
from validation.simulation.optics import CAMERA, SCANNER


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """Holds a.tif in two blues, b.tif in the second blue and red, and masks for either."""
    monkeypatch.chdir(tmp_path)
    scan_of(tmp_path / "a.tif"), scan_of(tmp_path / "b.tif", ("similar-blue", "red"), 1)
    masks_of(tmp_path / "m.png")
    return tmp_path


def told(capsys, command):
    assert main([*command.split(), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def rows_of(path):
    return list(csv.reader(path.read_text("utf-8-sig").splitlines()))


def reported(case):
    report.report(case, "report.pdf")
    return " ".join(
        " ".join(page.get_textpage().get_text_range().split()) for page in PdfDocument("report.pdf")
    )


def test_inks_writes_labels_a_table_and_a_case_that_verifies_and_reports(folder, capsys, qapp):
    said = told(capsys, "inks a.tif -o map.png --table map.csv --save-case map.inksplit")
    assert [group["kind"] for group in said["groups"]] == ["handwriting", "handwriting", "print"]
    labels = cv2.imread("map.png", cv2.IMREAD_UNCHANGED)
    assert labels.shape == SHAPE
    assert {np.median(labels[line]) for line in written(BLUES)[1]} == {1, 2}
    assert [row[0] for row in rows_of(folder / "map.csv")] == ["value", "1", "2", "3", "0"]
    assert api.verify("map.inksplit").passed
    assert "lead, and not a finding" in reported("map.inksplit")


def test_a_comparison_of_a_maps_own_labels_says_so(folder):
    api.inks("a.tif", "map.png")
    assert "ink map chose" in api.compare("a.tif", "map.png").comparison.statement
    assert "ink map chose" not in api.compare("a.tif", "m.png").comparison.statement


def test_entries_gives_every_pair_across_pages(folder, capsys, qapp):
    said = told(capsys, "entries a.tif m.png b.tif m.png -o t.csv --save-case t.inksplit")
    findings = {(pair["a"], pair["b"]): pair["finding"] for pair in said["pairs"]}
    assert len(findings) == 6 and findings.pop(("1:3", "2:2")) == "not-distinguished"
    assert set(findings.values()) == {"different"}
    assert abs(said["order"].index("1:3") - said["order"].index("2:2")) == 1
    assert 4 / 200 < said["expected_false"] < 0.2 and "to expect" in said["statement"]
    assert [row[:3] for row in rows_of(folder / "t.csv")[1:]] == [list(p.values())[:3] for p in said["pairs"]]
    assert api.verify("t.inksplit").passed
    words = reported("t.inksplit")
    assert "4 entries make 6 pairs" in words and "2:3" in words


def test_two_devices_need_their_profiles(folder):
    (
        scan_of(folder / "s.tif", ("blue", "red"), 0, "Flatbed"),
        scan_of(folder / "c.tif", ("blue", "green"), 1, "Camera", CAMERA),
    )
    scans = [("s.tif", "m.png"), ("c.tif", "m.png")]
    assert api.entries(scans).pair(0, 2)["reason"] == "scans from different devices"
    charts = (chart(colorchecker("after-2014").spectra, device) for device in (SCANNER, CAMERA))
    profiles = [api.calibrate(write(folder / "chart.tif", np.rint(255 * rgb).astype("u1"))) for rgb in charts]
    result = api.entries(scans, profile=profiles, save_case="two.inksplit")
    assert result.pair(0, 2)["finding"] != "different" and result.pair(1, 3)["finding"] == "different"
    assert api.verify("two.inksplit").passed


def test_the_examiner_can_say_that_devices_differ(folder):
    api.entries([("a.tif", "m.png"), ("b.tif", "m.png")], save_case="t.inksplit")
    case = load_case(folder / "t.inksplit")
    case = edits.with_page(case, replace(case.pages[2], device="The other scanner"))
    assert evaluate(case.works[0], Sources()).pair(0, 3)["reason"] == "scans from different devices"


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("entries a.tif m.png b.tif", "has no masks"),
        ("entries a.tif paper.png", "mark no entry"),
        ("entries a.tif one.png", "two entries or more"),
        ("entries a.tif m.png -o t.txt", ".csv"),
        ("entries a.tif m.png --page 1 --page 1", "one for each"),
        ("inks a.tif -o map.tif", ".png"),
        ("inks m.png -o m.png", "overwrite"),
        ("inks a.tif -o map.png --region 0,0,900,90", "not on the page"),
        ("compare a.tif --masks blank.png -o out.tif", "paint over the ink"),
    ],
)
def test_bad_input_is_refused_and_writes_nothing(folder, capsys, command, cause):
    labels = cv2.imread("m.png", cv2.IMREAD_UNCHANGED)
    write_masks("paper.png", labels.clip(0, 1)), write_masks("one.png", labels.clip(0, 2))
    write_masks("blank.png", np.where(labels == 1, 3, labels.clip(0, 2)).astype("u1"))
    before = set(folder.iterdir())
    assert main(command.split()) == 1
    assert cause in capsys.readouterr().err and set(folder.iterdir()) == before


def test_names_stay_text_in_a_table(tmp_path):
    write_csv([("=1+1", " @a", "-x", 'Zoë, "b"\nc', -1.5, None)], tmp_path / "t.csv")
    with (tmp_path / "t.csv").open(encoding="utf-8-sig", newline="") as file:
        assert list(csv.reader(file)) == [["'=1+1", "' @a", "'-x", 'Zoë, "b"\nc', "-1.5", ""]]


@pytest.mark.parametrize("times", [1, 3])
def test_a_comparisons_picture_is_the_same_at_any_zoom_and_in_any_tile(folder, times):
    def enlarged(pixels, how):
        return cv2.resize(pixels, None, fx=times, fy=times, interpolation=how)[:-1, :-1]

    scan = write(folder / "large.tif", enlarged(written(BLUES)[0], cv2.INTER_CUBIC))
    labels = enlarged(cv2.imread("m.png", cv2.IMREAD_UNCHANGED), cv2.INTER_NEAREST)
    result = api.compare(scan, labels, view="colours")
    whole = api.pixels(result).astype(np.float32)
    assert whole.shape[:2] == labels.shape
    assert np.abs(result.picture.render((101, 133, 300, 290)) - whole[133:290, 101:300]).max() <= 1
    small = cv2.resize(whole[:320, :556], (139, 80), interpolation=cv2.INTER_AREA)
    assert np.abs(result.picture.render((0, 0, 139, 80), 4) - small).mean() < 1


@pytest.mark.parametrize("grey", [False, True])
def test_a_capture_parts_two_blacks_in_every_command(folder, capsys, grey):
    rng = np.random.default_rng(0)
    lines = [pen(SHAPE, handwriting.write("nine hundred", (30, y), 28, rng), rng) for y in (160, 280)]
    form = printed(SHAPE, "RECEIPT No. 40718 / B", (280, 50), 36) + printed(
        SHAPE, "Office copy", (450, 322), 22
    )
    layers = [
        (lines[0], captures.CARBON),
        (lines[1], replace(captures.DYE, residue=0.3)),
        (form, captures.CARBON),
    ]
    scan = np.uint8(255 * captures.scan(layers))
    cv2.imwrite("s.png", scan[..., 1] if grey else scan[..., ::-1])
    cv2.imwrite("850nm.png", np.uint8(255 * captures.band(layers, 850)))
    said = told(capsys, "compare s.png --capture 850nm.png --masks m.png -o c.tif")
    assert said["differs_in"] == ["850nm"] and "850nm" in said["statement"]
    labels = api.inks("s.png", captures=["850nm.png"]).labels()
    assert {np.median(labels[line > 0.6]) for line in lines} == {1, 2}
    second = api.pixels(api.survey("s.png", view="pc2", captures=["850nm.png"]))
    assert abs(second[lines[0] > 0.6].mean() - second[lines[1] > 0.6].mean()) > 60
    assert (
        api.pixels(api.compare("s.png", "m.png", view="false-colour", captures=["850nm.png"])).shape == SHAPE
    )


def test_a_survey_is_scaled_to_its_region(folder):
    paper = (0, 0, 560, 15)
    whole, part = (api.pixels(api.survey("a.tif", view="green", region=box))[:15] for box in (None, paper))
    assert part.std() > 3 * whole.std()
