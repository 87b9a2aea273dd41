import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pypdfium2 as pdfium
import pytest
from PySide6.QtGui import QFontDatabase

from casework import result_of
from inksplit import api
from inksplit.basics import Cancelled, Refusal
from inksplit.case import edits
from inksplit.case.file import load_case
from inksplit.case.history import exported
from inksplit.case.work import Levels
from inksplit.colour.colorimetry import lab_to_wide
from inksplit.methods.cleaning.steps import Cleaning
from inksplit.profiles.build import calibrate
from inksplit.report import report
from inksplit.report.pdf import write_report
from inksplit.storage import resource, sha256
from report.reported import BLUE, GREEN, PAPER, RED, analysis, page, pictures, saved, svm, texts

pytestmark = pytest.mark.usefixtures("qapp")


def reported(case, **choices):
    report(case, case.with_suffix(".pdf"), **choices)
    return case.with_suffix(".pdf")


def test_every_page_is_identified_and_users_text_comes_out_as_typed(tmp_path):
    typed = "<b>Müller</b> &amp; Søn %1 {x} “office” \\n"
    notes = " ".join(f"word{n}" for n in range(2500))
    case = saved(
        tmp_path, case_id="2027/<i>é", examiner=typed, notes=notes, item={"transcription": "Bell\x07 rang"}
    )
    before = case.read_bytes()
    pages = texts(reported(case, annex=True))
    for number, text in enumerate(pages, 1):
        assert f"Case 2027/<i>é Page {number} of {len(pages)}" in text
    text = " ".join(pages)
    assert typed in pages[0]
    assert re.findall(r"word\d+", text) == notes.split()
    assert "Bell[U+0007] rang" in text
    assert sha256(tmp_path / "scan.png") in text
    assert load_case(case).analyses[0].record.sha256 in text
    assert all(word in text for word in ("ENHANCED", "Colour angles", "Colours in RGB", "Reviewer"))
    assert case.read_bytes() == before


def test_chinese_comes_out_where_a_font_has_it(tmp_path):
    if not QFontDatabase.families(QFontDatabase.WritingSystem.SimplifiedChinese):
        pytest.skip("no Chinese font")
    typed = "山田一郎的签名日月"
    assert typed in texts(reported(saved(tmp_path, instructions=typed)))[0]


def test_original_and_result_are_the_same_crop_and_lossless(tmp_path):
    case = saved(tmp_path, svm(crop=(150, 30, 280, 120)))
    original, enhanced, locator, *_ = pictures(reported(case))
    assert np.array_equal(original, page()[30:120, 150:280])
    assert np.array_equal(enhanced, api.pixels(result_of(case))[30:120, 150:280])
    assert locator.shape == page().shape


@pytest.mark.parametrize("crop", [(5, 5, 6, 6), (0, 60, 300, 61), (200, 0, 201, 200)])
def test_sixteen_bits_and_slivers(tmp_path, crop):
    case = saved(tmp_path, svm(crop=crop), pixels=page().astype(np.uint16) * 257)
    assert np.array_equal(pictures(reported(case))[0], page()[crop[1] : crop[3], crop[0] : crop[2]])


def test_the_scale_bar_is_as_long_as_it_says(tmp_path):
    path = reported(saved(tmp_path))
    assert "10 mm" in texts(path)[0]  # a third of 300 pixels at 10 a millimetre
    with pdfium.PdfDocument(path) as pdf:
        boxes = [(each.type, each.get_bounds()) for each in pdf[0].get_objects()]
    at = next(n for n, (kind, _) in enumerate(boxes) if kind == pdfium.raw.FPDF_PAGEOBJ_IMAGE)
    left, bottom, right, _ = boxes[at][1]
    bar = next(b for kind, b in boxes if kind == pdfium.raw.FPDF_PAGEOBJ_PATH and 0 < bottom - b[3] < 10)
    assert (bar[2] - bar[0]) / (right - left) == pytest.approx(1 / 3, rel=0.002)


@pytest.mark.parametrize("dpi", [None, (72, 72)])
def test_an_unknown_resolution_has_no_scale_bar(tmp_path, dpi):
    text = " ".join(texts(reported(saved(tmp_path, dpi=dpi))))
    assert "no scale bar" in text
    assert not re.search(r"\d mm", text)


@pytest.mark.parametrize("method", ["svm", "density"])
def test_the_printed_numbers_redo_the_result(tmp_path, method):
    case = saved(tmp_path, analysis((PAPER, BLUE, RED), methods=[method]))
    text = " ".join(texts(reported(case, annex=True)))
    paper, undesired, weights = (
        np.array(re.search(re.escape(name) + r" (\S+), (\S+), (\S+)", text).groups(), float)
        for name in ("P (R, G, B)", "U (R, G, B)", "Weights for u")
    )
    values = page() / 255 if method == "svm" else -np.log(page() / 255 + 1 / 255)
    rest = values - ((values - paper) @ weights)[..., None] * undesired
    redone = (rest if method == "svm" else np.exp(-rest) - 1 / 255).clip(0, 1) * 255
    assert np.abs(redone - api.pixels(result_of(case))).max() < 1


def test_a_chain_shows_every_step_and_the_published_method(tmp_path):
    passes = (PAPER, BLUE, RED), (PAPER, BLUE, GREEN)
    case = saved(
        tmp_path,
        analysis(
            *passes, methods=["density", "overlap"], cleaning=Cleaning(denoise=1), levels=Levels(0.1, 0.9, 2)
        ),
    )
    text = " ".join(texts(reported(case, annex=True)))
    wanted = ["published method (SVM)", "cannot see", "Colour noise", "power 1/2", "result of pass 1"]
    wanted += ["Pass 1. Method: Density", "Pass 2. Method: Overlap", "Ruifrok AC", "overlap.glare = "]
    assert [each for each in wanted if each not in text] == []


def test_a_calibration_comes_with_its_error(tmp_path):
    reference = resource("colour") / "colorchecker-after-2014.csv"
    rows = [line.split(",") for line in reference.read_text().splitlines()[1:]]
    rgb = 20 + 220 * lab_to_wide(np.array([row[-3:] for row in rows], float))
    table = "".join(f"{row[0]},{r},{g},{b}\n" for row, (r, g, b) in zip(rows, rgb))
    (tmp_path / "patches.csv").write_text(f"id,R,G,B\n{table}")
    profile = calibrate(patches=tmp_path / "patches.csv", reference=reference)
    text = " ".join(texts(reported(saved(tmp_path, svm(profile=profile)), annex=True)))
    wanted = [
        profile.digest,
        f"mean Delta E {profile.held_out_delta_e:.2f}",
        "Calibration error",
        "matrix.rows",
    ]
    assert [each for each in wanted if each not in text] == []


def test_other_kinds_of_analysis_and_unfinished_ones(tmp_path):
    strokes = PAPER, BLUE, RED
    case = saved(
        tmp_path,
        analysis(strokes, kind="compare"),
        analysis(strokes, kind="compare", view="false-colour"),
        analysis(kind="survey", view="pc2"),
        analysis((PAPER, BLUE)),
        analysis((PAPER,)),
    )
    text = " ".join(texts(reported(case, annex=True)))
    wanted = [result_of(case).comparison.statement, "95% interval", "not the finding"]
    wanted += [f"{rate.count} of {rate.total}" for rate in result_of(case).rates]
    wanted += ["principal component 2", "matched filter", "unfinished, with no result"]
    assert [each for each in wanted if each not in text] == []


def test_the_log_names_no_folder_and_its_results_are_not_overwritten(tmp_path):
    case, result = load_case(saved(tmp_path)), tmp_path / "result.pdf"
    result.write_bytes(b"a result")
    case = edits.with_entries(case, exported("result", result, 1, case.works[0]))
    write_report(case, tmp_path / "r.pdf", annex=True)
    text = " ".join(texts(tmp_path / "r.pdf"))
    assert f"result.pdf (result of Red line) {sha256(result)}" in text
    assert tmp_path.name not in text
    with pytest.raises(Refusal, match="overwrite"):
        write_report(case, result)


def test_refusals_leave_no_file(tmp_path):
    path, out = saved(tmp_path), tmp_path / "r.pdf"
    case = load_case(path)
    for target, cause in (
        (path, "overwrite"),
        (tmp_path / "scan.png", "overwrite"),
        (tmp_path / "r.txt", "pdf"),
    ):
        with pytest.raises(Refusal, match=cause):
            report(path, target)
    with pytest.raises(Refusal, match="differs"):
        write_report(edits.with_changes(case, case.analyses[0], levels=Levels(gamma=2)), out)
    with pytest.raises(Refusal, match="no finished"):
        report(path, out, analyses=[])
    with pytest.raises(Refusal, match="from: 1, Red line"):
        report(path, out, analyses="Other")
    with (tmp_path / "scan.png").open("ab") as scan:
        scan.write(b"\0")
    with pytest.raises(Refusal, match="has changed"):
        report(path, out)
    assert sorted(each.name for each in tmp_path.iterdir()) == ["case.inksplit", "scan.png"]


def test_a_worker_thread_reports_progress_and_can_be_cancelled(tmp_path):
    case, shares = load_case(saved(tmp_path)), []

    def stop(share):
        if share > 0.8:
            raise Cancelled

    with ThreadPoolExecutor(1) as pool:
        pool.submit(write_report, case, tmp_path / "r.pdf", shares.append).result()
        with pytest.raises(Cancelled):
            pool.submit(write_report, case, tmp_path / "stopped.pdf", stop).result()
    assert 0 <= min(shares) < 0.8 < max(shares) <= 1
    assert sorted(each.name for each in tmp_path.iterdir()) == ["case.inksplit", "r.pdf", "scan.png"]


@pytest.mark.skipif(sys.platform != "linux", reason="uses fontconfig")
def test_no_display_is_needed_but_a_font_is(tmp_path):
    case, out = saved(tmp_path), tmp_path / "r.pdf"
    code = "import sys; from inksplit.report import report; report(*sys.argv[1:])"
    bare = {k: v for k, v in os.environ.items() if k not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")}
    (tmp_path / "fonts.conf").write_text("<fontconfig></fontconfig>")
    fontless = bare | {"FONTCONFIG_FILE": str(tmp_path / "fonts.conf")}
    run = subprocess.run(
        [sys.executable, "-c", code, case, out], env=fontless, capture_output=True, text=True
    )
    assert "No font is installed" in run.stderr
    assert not out.exists()
    subprocess.run([sys.executable, "-c", code, case, out], env=bare, check=True)
    assert "Page 1 of" in texts(out)[0]
