"""Cases as each release saved them. These files are never written again."""

import base64
import json
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import pages
from case.tampering import members_of, write_members
from casework import labels_of, result_of
from imaging.made import pdf, pdf_image
from inksplit import api
from inksplit.case import review
from inksplit.case.case import Header
from inksplit.case.file import load_case, save_case
from inksplit.cli import main
from inksplit.engine.kind import kind_of
from inksplit.imaging.write import encode_labels
from inksplit.storage import sha256

FIXTURES = Path(__file__).parents[1] / "fixtures"
SHAPES, KINDS = FIXTURES / "case-version-1.inksplit", FIXTURES / "case-version-1-kinds.inksplit"


def counts(work, step=0):
    return np.bincount(labels_of(work, (360, 240), step).ravel(), minlength=5)[1:].tolist()


def test_a_version_1_case_opens_whole():
    case = load_case(SHAPES)
    shapes, calibrated, entries, unfinished = case.analyses
    assert case.header == Header("2027/<1>", "Examiner", notes="two\nlines")
    assert (case.items[0].number, case.items[0].transcription) == ("Pièce 筆", "words")
    assert counts(case.works[0]) == [5096, 7106, 7574, 0]
    assert (shapes.levels, shapes.crop) == (api.Levels(0.1, 0.95, 1.2), (10, 100, 350, 160))
    assert calibrated.profile == api.load_profile(FIXTURES / "profile-version-1.json")
    assert (calibrated.view, calibrated.cleaning) == ("desired-amount", api.Cleaning(0, 1.0, True))
    assert (entries.kind, entries.settings["pooling"], bool(entries.record.finding)) == ("compare", 0.5, True)
    assert unfinished.settings["methods"] == ["overlap", "svm"] and not unfinished.record
    assert [(each.words, each.work.basis) for each in case.exports] == [("result", case.works[0].basis)]
    assert pages.legibility(api.pixels(result_of(SHAPES))) > 0.98


def test_every_kind_keeps_the_pixels_that_release_1_painted_and_its_record():
    case = load_case(KINDS)
    passes, imported, faded, survey, entries = case.works
    assert [counts(passes, step) for step in (0, 1)] == [[7737, 7737, 7277, 0], [7737, 7737, 2560, 0]]
    assert counts(imported) == [8252, 7611, 7277, 0]
    assert (counts(faded), counts(survey)) == ([7737, 7737, 0, 0], [7737, 0, 0, 0])
    assert [counts(entries, step) for step in (0, 1)] == [[8184, 15686, 15686, 15686], [8184, 0, 0, 0]]
    used = [list(each.record.methods) for each in case.analyses]
    assert used == [["overlap"], ["svm"], ["faded"], ["survey"], ["comparison"]]
    assert entries.analysis.record.finding == "different"


def test_a_second_document_does_not_take_the_first_ones_number():
    assert [(item.number, item.transcription) for item in load_case(KINDS).items] == [
        ("Q1", "words"),
        ("", ""),
    ]


def test_a_version_2_case_opens_whole_with_its_fingerprint_chain_and_sign_off():
    case = load_case(FIXTURES / "case-version-2.inksplit")
    shapes, calibrated, infrared, entries, unfinished, copy = case.analyses
    page, state = case.pages[1], review.review_of(case)
    assert review.grouped(review.fingerprint(case)) == "BA67 70A0 6553 177C EE6C 9D85 096C 491F"
    assert review.history_words(case).endswith("link 12 is 38C4 879B 781D 6B43.") and len(case.history) == 12
    assert (state.state, state.comments[0].subject, state.sign_offs[0].name) == (
        "signed",
        "Entries",
        "Reviewer",
    )
    assert review.is_read_only(case, shapes) and not review.is_read_only(case, copy)
    assert case.header == Header("2027/<2>", "Examiner", "Read it", "two\nlines", "Legible")
    assert (page.annotations[0].text, page.orientation.turn, page.scale.ppi) == ("Here", 90, 300)
    assert (page.captures[0].wavelength, page.captures[0].alignment.error, infrared.bands.captures) == (
        850,
        0.5,
        (1,),
    )
    assert [counts(work) for work in case.works[:2]] == [[8581, 7737, 7277, 0], [7737, 7737, 7277, 0]]
    assert calibrated.profile == api.load_profile(FIXTURES / "profile-version-1.json")
    assert (entries.record.finding, unfinished.record, len(case.exhibits[0].panels)) == (
        "inconclusive",
        None,
        3,
    )
    past = [entry.work for entry in case.history if entry.work]
    assert [work.analysis.record.inputs == work.digest for work in (*case.works[:4], *past)] == [True] * 6
    assert pages.legibility(api.pixels(result_of(FIXTURES / "case-version-2.inksplit"))) > 0.98


@pytest.mark.parametrize("path", [SHAPES, KINDS])
def test_it_is_never_found_changed_nor_rewritten_and_saves_as_it_opened(path, tmp_path):
    copy = Path(shutil.copy(path, tmp_path))
    verification = api.verify(copy)
    assert verification.passed and verification.results >= 4
    saved = save_case(load_case(copy), tmp_path / "new.inksplit")
    again = load_case(tmp_path / "new.inksplit")
    assert again == saved and [a.record for a in again.analyses] == [a.record for a in saved.analyses]
    assert copy.read_bytes() == path.read_bytes()


@pytest.fixture
def layered(tmp_path):
    """A version 1 case on a copier's PDF, which that release drew 24 x 16 and this one draws 96 x 64."""
    layers = [
        pdf_image(np.full((16, 24, 3), colour, np.uint8), f"/ColorSpace/DeviceRGB{link}")
        for colour, link in ((pages.PAPER, ""), (pages.COVER, "/SMask 5 0 R"))
    ]
    mask = pdf_image(np.eye(64, 96, dtype=np.uint8) * 255, "/ColorSpace/DeviceGray")
    (scan := tmp_path / "copier.pdf").write_bytes(pdf([*layers, mask], "96 0 0 64 0 0 cm /X3 Do /X4 Do"))
    labels = np.zeros((16, 24), np.uint8)
    labels[:2] = 1
    strokes = [
        {
            "label": 0,
            "shape": "picture",
            "points": [],
            "png": base64.b64encode(encode_labels(labels)).decode(),
        },
        {"label": 2, "shape": "rectangle", "points": [[9, 6], [4, 4]], "png": ""},
        {"label": 3, "shape": "brush", "points": [[5, 12], [20, 12]], "png": ""},
    ]
    data = json.loads(members_of(SHAPES)["case.json"])
    page = data["case"]["pages"][0]
    page["evidence"] = {
        "name": scan.name,
        "path": scan.name,
        "sha256": sha256(scan),
        "length": scan.stat().st_size,
    }
    passes = [{"method": "svm", "strokes": [stroke | {"width": 1} for stroke in strokes]}]
    page["analyses"] = [page["analyses"][0] | {"passes": passes, "crop": [2, 1, 24, 16]}]
    data["case"] |= {"pages": [page], "exports": []}
    write_members(tmp_path / "old.inksplit", {"case.json": json.dumps(data)})
    return tmp_path / "old.inksplit"


@pytest.mark.parametrize("away", [False, True])
def test_marks_on_a_layered_pdf_move_to_its_finer_pixels_once(layered, away):
    if away:  # it is saved in today's format before its scan has been seen
        data = (scan := layered.with_name("copier.pdf")).read_bytes()
        scan.unlink()
        save_case(load_case(layered), layered)
        scan.write_bytes(data)
    save_case(load_case(layered), layered)
    (work,) = load_case(layered).works
    labels = labels_of(work, (96, 64))
    assert work.analysis.crop == (8, 4, 96, 64) and (labels[:8] == 1).all() and (labels == 1).sum() == 8 * 96
    assert (labels[16:28, 16:40] == 2).all() and (labels == 2).sum() == 12 * 24
    assert np.argwhere(labels == 3).mean(0) == pytest.approx((49.5, 51.5), abs=0.6)
    assert api.verify(layered).passed


@pytest.fixture
def revised(monkeypatch):
    """As if a later release had changed the survey."""
    from inksplit.engine.kinds import survey

    today = survey.KIND.evaluate
    other = replace(
        survey.KIND,
        revisions={"survey": kind_of("survey").revisions["survey"] + 1},
        evaluate=lambda work, *rest: replace(today(work.changed(view="red"), *rest), work=work),
    )
    monkeypatch.setattr(survey, "KIND", other)


def test_a_revised_method_is_told_apart_from_a_change(revised):
    verification = api.verify(KINDS)
    (check,) = (check for check in verification.checks if check.subject.endswith("Survey"))
    assert check.passed is None and verification.passed and "verifies" not in verification.summary
    assert "made by an earlier method, which InkSplit 1.0.0 reproduces" in check.outcome
    assert "differs by at most" in check.outcome


def test_recomputing_records_it_afresh_and_keeps_the_old_records(revised, tmp_path, capsys):
    assert main(["recompute", str(KINDS), "-o", str(new := tmp_path / "new.inksplit")]) == 0
    assert "The case verifies" in api.verify(new).summary
    old = [each.record for each in load_case(KINDS).analyses]
    assert [e.work.analysis.record for e in load_case(new).history if e.event == "superseded"] == old
    assert main(["recompute", str(KINDS), "-o", str(new)]) == 1 and "exists" in capsys.readouterr().err
