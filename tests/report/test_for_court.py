import re
from dataclasses import replace

import cv2
import numpy as np
import pypdfium2 as pdfium
import pytest
from PIL import Image

from inksplit import cli
from inksplit.basics import Refusal
from inksplit.case import edits, review
from inksplit.case.bench import Annotation, Orientation
from inksplit.case.file import load_case, save_case
from inksplit.engine.sources import Sources
from inksplit.imaging.pyramid import Pyramid
from inksplit.report import Exhibit, Laboratory, Panel, exhibit, read_logo, report
from inksplit.report.choices import Choices, remembered
from inksplit.report.cropping import uncut, words_on
from inksplit.report.pdf import Draft
from inksplit.storage import resource
from report.reported import BLUE, PAPER, RED, analysis, page, pictures, saved, svm, texts

pytestmark = pytest.mark.usefixtures("qapp")


def words(case, saved=True, **choices):
    return " ".join(texts(Draft(case, Sources(), saved).pdf(Choices(**choices))))


@pytest.mark.parametrize("kind", ["separate", "compare"])
def test_one_analysis_takes_four_pages_and_says_what_a_court_asks(tmp_path, kind):
    one = analysis((PAPER, BLUE, RED), kind=kind, opinion="It reads 18.")
    item = {"number": "Q1", "description": "A will", "transcription": "I leave"}
    path = saved(tmp_path, one, item=item, instructions="Read it.", opinion="Altered.", examiner="A. N.")
    case = load_case(path)
    save_case(edits.with_page(case, replace(case.pages[1], device="Flatbed 9")), path)
    report(path, tmp_path / "r.pdf", paper="Letter", laboratory=Laboratory("Ink Lab", "1 High St"))
    pages = texts(tmp_path / "r.pdf")
    wanted = ["Ink Lab 1 High St", "Read it.", "Item Q1 (A will)", "I leave", "Captured with: Flatbed 9"]
    wanted += ["It reads 18.", "Altered.", "published", "Signature", "found identical"]
    wanted += [review.grouped(review.fingerprint(load_case(path))), "does not prove"]
    assert [each for each in wanted if each not in " ".join(pages)] == []
    assert len(pages) <= 4 and "Annex" not in " ".join(pages)
    assert pdfium.PdfDocument(tmp_path / "r.pdf")[0].get_size() == (612, 792)


def test_thirteen_analyses_explain_their_method_once(tmp_path):
    case = load_case(saved(tmp_path, *[svm()] * 13))
    pages = texts(Draft(case, Sources()).pdf(Choices(annex=True)))
    assert len(pages) < 25
    assert [" ".join(pages).count(said) for said in ("It is published", "linear support vector")] == [1, 1]


def test_analyses_that_are_left_out_are_named(tmp_path):
    path = saved(tmp_path, svm(), analysis((PAPER, RED, BLUE), methods=["density"], name="Other"))
    for chosen in ("Other", [2]):
        report(path, tmp_path / "r.pdf", analyses=chosen)
        text = " ".join(texts(tmp_path / "r.pdf"))
        assert "left out of this report by the examiner: “Red line”" in text
        assert "3.1 Document 1 (scan.png): Other" in text and "3.2 Document" not in text


def test_only_a_recorded_result_is_called_identical(tmp_path):
    case = load_case(saved(tmp_path, svm(), svm()))
    case = edits.with_changes(case, case.analyses[1], record=None)
    assert "The result of 3.1 was computed again, and found identical" in words(case)
    text = words(case, saved=False, analyses=frozenset({2}))
    assert "identical" not in text and "has not been saved" in text
    assert review.grouped(review.fingerprint(case)) not in text


def test_a_reviewers_words_are_printed_but_not_their_trials(tmp_path):
    case = load_case(saved(tmp_path))
    case = review.with_reviewers_copy(case, case.analyses[0], "Red line", "B")
    case = edits.with_entries(case, review.comment("B", "Too dark."), review.vouching(case, "sign-off", "B"))
    text = words(case)
    assert "Signed off by B" in text and "Too dark." in text and "3.2 Document" not in text
    assert "VOID" in words(edits.with_changes(case, case.analyses[0], opinion="Second thoughts."))


@pytest.mark.parametrize("word", ["राशि", "தொகை", "টাকা"])
def test_figures_beside_a_script_with_no_font_are_printed(tmp_path, word):
    case = load_case(saved(tmp_path, item={"transcription": f"{word} 15,000/- on 12.03.2020"}))
    assert "15,000/- on 12.03.2020" in words(case)


def test_pictures_are_turned_as_the_page_is_and_annotated(tmp_path):
    case = load_case(saved(tmp_path))
    ruler = Annotation("length", ((50, 100), (150, 100)))
    turned = replace(case.pages[1], orientation=Orientation(90, inverted=True), annotations=(ruler,))
    pdf = Draft(edits.with_page(case, turned), Sources()).pdf(Choices())
    assert np.array_equal(pictures(pdf)[0], np.rot90(page(), -1))
    assert re.search("10.00 mm.*Shown turned 90° clockwise", " ".join(texts(pdf)))


def test_the_command_remembers_the_stationery_when_asked(tmp_path):
    Image.new("RGBA", (1200, 300), (0, 0, 255, 0)).save(tmp_path / "logo.png")
    run = ["report", str(saved(tmp_path)), "-o", str(tmp_path / "r.pdf")]
    given = ["--laboratory", "Ink Lab", "--address", "1 High St", "--logo", str(tmp_path / "logo.png")]
    assert cli.main([*run, *given, "--paper", "letter", "--remember"]) == 0
    (tmp_path / "logo.png").unlink()
    assert cli.main([*run, "--laboratory", "Once only"]) == 0
    assert "Once only 1 High St" in texts(tmp_path / "r.pdf")[0]
    assert np.array_equal(pictures(tmp_path / "r.pdf")[0], np.full((150, 600, 3), 255))
    assert (remembered().laboratory.name, remembered().paper) == ("Ink Lab", "Letter")
    with pytest.raises(Refusal, match="as a logo"):
        read_logo(tmp_path / "r.pdf")


def test_an_automatic_crop_cuts_no_word_but_may_cut_ruling():
    ink, rng = np.zeros((1800, 2400), np.uint8), np.random.default_rng(3)
    for y in range(200, 1700, 150):
        for x in range(100, 2000, 450):
            cv2.putText(ink, "signed", (x + int(rng.integers(90)), y), cv2.FONT_HERSHEY_SIMPLEX, 2.2, 1, 5)
    pixels = np.where(ink[..., None], (60, 70, 140), (235, 230, 220)).astype(np.uint8)
    pixels[205::150], pixels[206::150] = 120, 120
    found = words_on(Pyramid(pixels))
    for x, y in rng.integers(100, 1200, (20, 2)).tolist():
        left, top, right, bottom = uncut((x, y, x + 500, y + 300), found)
        assert not ink[[top, bottom - 1], left:right].any() and not ink[top:bottom, [left, right - 1]].any()
        assert (right - left) * (bottom - top) < 0.25 * ink.size


def test_a_comparison_shows_which_passages_were_compared(tmp_path):
    case = load_case(saved(tmp_path, analysis((PAPER, BLUE, RED), kind="compare")))
    case = edits.with_ink(case, replace(case.inks[2], name="The nought"))
    assert re.search("passages outlined.* Entry A Entry B: The nought", words(case))


def test_a_capture_is_pictured_and_hashed_in_a_report_and_an_exhibit(tmp_path):
    path = resource("samples") / "black.inksplit"
    (first,) = load_case(path).pages.values()
    capture = first.captures[0]
    report(path, tmp_path / "r.pdf")
    exhibit(path, tmp_path / "e.pdf", design=Exhibit(1, "", (Panel(first.id, capture=capture.id),)))
    for name in ("r.pdf", "e.pdf"):
        text = " ".join(texts(tmp_path / name))
        assert f"CAPTURE: {capture.name}" in text and capture.evidence.sha256 in text
