import errno
import os
import shutil
import subprocess
import sys
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import pages
from case.tampering import failures, rewrite
from casework import analysed, case_of, labels_of
from inksplit import api
from inksplit.case import edits, review
from inksplit.case.case import Header
from inksplit.case.file import load_case, save_case
from inksplit.case.locating import read_page
from inksplit.engine.kind import as_kind, evaluate, kind_of
from inksplit.engine.records import recorded
from inksplit.engine.sources import Sources
from inksplit.imaging.marks import Stroke
from inksplit.storage import resource

STROKES = tuple((label, Stroke(points, pages.BRUSH)) for label, points in pages.STROKES)


def painted(*scans, strokes=STROKES):
    case = case_of(*scans, case_id="2026/<1> 筆", notes="two\nlines")
    for page in case.pages:
        case = analysed(case, strokes, page=page)
    return recorded(case, Sources())


def test_a_case_comes_back_whole_and_erased_strokes_stay_erased(tmp_path, scan):
    case = painted(scan, strokes=(*STROKES, (0, Stroke(((0, 0), (100, 240)), shape="rectangle"))))
    save_case(case, tmp_path / "a.inksplit")
    again = load_case(tmp_path / "a.inksplit")
    assert replace(again, history=()) == case and again.analyses[0].record == case.analyses[0].record
    assert not labels_of(again.works[0], (360, 240))[:, :101].any()


def test_a_case_holds_no_folder_names(saved, tmp_path):
    assert tmp_path.name.encode() not in zipfile.ZipFile(saved).read("case.json")


def test_a_moved_folder_verifies(saved, tmp_path_factory):
    moved = Path(shutil.move(saved.parent, tmp_path_factory.mktemp("elsewhere")))
    assert [check.passed for check in api.verify(moved / saved.name).checks] == [True] * 5


def test_renamed_evidence_is_found_by_its_hash(saved, scan):
    scan.rename(scan.with_name("other name"))
    assert not failures(saved)


def test_a_changed_scan_fails_even_beside_a_good_copy(saved, scan):
    shutil.copy(scan, scan.with_name("backup.tif"))
    pages.write(scan, pages.page(seed=1))
    assert "has changed" in failures(saved)[0]


def test_a_changed_export_fails(saved, tmp_path):
    pages.write(tmp_path / "out.tif", pages.page())
    assert failures(saved) == ["FAILED: file out.tif: has changed since it was exported"]


def test_a_changed_setting_is_reported(saved):
    rewrite(saved, lambda data: data["case"]["analyses"][0]["levels"].update(black=0.1))
    result, file = failures(saved)
    assert "has changed: its strokes or settings" in result and "altered outside InkSplit" in file


def test_swapped_file_names_never_swap_the_masks(tmp_path):
    one, two = (pages.write(tmp_path / f"{n}.tif", pages.page(seed=n)) for n in (1, 2))
    save_case(painted(one, two), tmp_path / "a.inksplit")
    one.rename(tmp_path / "x"), two.rename(one), (tmp_path / "x").rename(two)
    case = load_case(tmp_path / "a.inksplit")
    assert np.array_equal(read_page(case.pages[1]).pixels, pages.page(seed=1))
    assert not failures(tmp_path / "a.inksplit")


def test_packed_evidence_travels_and_stays_packed(tmp_path, scan, tmp_path_factory):
    away = tmp_path_factory.mktemp("away")
    save_case(painted(scan), away / "a.inksplit", pack=True)
    scan.unlink()
    save_case(load_case(away / "a.inksplit"), away / "b.inksplit")
    (away / "a.inksplit").unlink()
    assert [check.passed for check in api.verify(away / "b.inksplit").checks] == [True] * 4


def test_missing_evidence_is_named(saved, scan):
    scan.unlink()
    assert "scan.tif is missing" in failures(saved)[0]


def test_a_case_is_never_saved_over_its_evidence(scan):
    with pytest.raises(api.Refusal, match="overwrite"):
        save_case(painted(scan), scan)


def test_a_comparison_is_never_made_on_a_cleaned_scan(scan):
    case = analysed(case_of(scan), STROKES, cleaning=api.Cleaning(denoise=2))
    assert as_kind(case, case.analyses[0], kind_of("compare")).analyses[0].cleaning == api.Cleaning()
    with pytest.raises(api.Refusal, match="cleaning"):
        evaluate(case.works[0].changed(kind="compare", view="grey"), Sources())


def test_evidence_that_is_briefly_away_does_not_make_an_analysis_unfinished(scan):
    case = analysed(case_of(scan), STROKES)
    scan.rename(scan.parent.parent / "away")
    with pytest.raises(api.Refusal, match="missing"):
        recorded(case, Sources())
    assert recorded(case, Sources(), saved=case) == case  # it was unfinished then, so the rest can be saved


def test_a_newer_case_is_refused_as_newer(saved):
    rewrite(saved, lambda data: data.update(version=3, case="anything"))
    with pytest.raises(api.Refusal, match="newer"):
        load_case(saved)


def test_damage_anywhere_is_refused_or_harmless(saved):
    whole, good = saved.read_bytes(), load_case(saved)
    refused = 0
    for place in [*range(0, len(whole), 97), *range(len(whole) - 80, len(whole))]:
        for data in (whole[:place], whole[:place] + bytes([whole[place] ^ 0x55]) + whole[place + 1 :]):
            saved.write_bytes(data)
            try:
                assert load_case(saved) == good
            except api.Refusal:
                refused += 1
    assert refused > len(whole) / 97


@pytest.mark.parametrize("fault", [errno.ENOSPC, errno.EROFS])
def test_a_full_or_read_only_disk_leaves_the_last_good_file(saved, monkeypatch, fault):
    def fail(*_):
        raise OSError(fault, os.strerror(fault))

    case, before = load_case(saved), saved.read_bytes()
    opener = Path.open
    if fault == errno.ENOSPC:
        monkeypatch.setattr(os, "fsync", fail)
    else:
        monkeypatch.setattr(Path, "open", lambda path, mode: opener(path, mode) if mode == "rb" else fail())
    with pytest.raises(api.Refusal, match=os.strerror(fault)):
        save_case(replace(case, header=Header("new")), saved)
    monkeypatch.undo()
    assert saved.read_bytes() == before and not list(saved.parent.glob(".*"))


def test_being_killed_in_mid_save_leaves_the_last_good_file(saved):
    script = (
        "import os, sys, zipfile, pathlib; from inksplit.case.file import *; p = pathlib.Path(sys.argv[1]);"
        "case = load_case(p); zipfile.ZipFile.writestr = lambda *_: os._exit(9); save_case(case, p)"
    )
    before = saved.read_bytes()
    assert subprocess.run([sys.executable, "-c", script, saved]).returncode == 9
    assert saved.read_bytes() == before


def test_a_command_replaces_its_own_case_but_never_an_examiners_work(saved, scan, masks):
    api.separate(
        scan, masks, save_case=saved, method="svm", details=api.Details(examiner="Ana", notes="kept")
    )
    assert load_case(saved).analyses[0].settings["methods"] == ["svm"]
    for _ in ("for its notes", "for its strokes"):
        before = saved.read_bytes()
        with pytest.raises(api.Refusal, match="holds work"):
            api.separate(scan, masks, saved.with_name("new.tif"), save_case=saved)
        assert saved.read_bytes() == before and not saved.with_name("new.tif").exists()
        save_case(replace(painted(scan), header=Header()), saved)


def test_evidence_added_to_a_packed_case_is_packed_too(tmp_path, scan):
    packed, other = save_case(painted(scan), tmp_path / "a.inksplit", True), tmp_path / "b.tif"
    added = case_of(pages.write(other, pages.page(seed=1))).evidence[0]
    packed = edits.with_entries(packed, review.vouching(packed, "reopened", "Ben"))
    both = analysed(edits.with_file(packed, added, 1), STROKES, page=2)
    save_case(recorded(both, Sources()), tmp_path / "a.inksplit")
    other.unlink()
    assert api.verify(tmp_path / "a.inksplit").results == 2 and not failures(tmp_path / "a.inksplit")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow only Unicode names")
def test_a_name_that_is_not_text_can_be_saved_and_verified(tmp_path, scan, masks):
    odd = scan.rename(tmp_path / os.fsdecode(b"pi\xe8ce.tif"))
    api.separate(odd, masks, odd.with_suffix(".png"), save_case=tmp_path / "a.inksplit")
    assert api.verify(tmp_path / "a.inksplit").results == 2 and not failures(tmp_path / "a.inksplit")


def test_a_case_with_no_result_is_not_said_to_verify(tmp_path, scan):
    save_case(painted(scan, strokes=STROKES[:1]), tmp_path / "a.inksplit")
    assert "no result to verify" in api.verify(tmp_path / "a.inksplit").summary


def test_a_profile_is_never_saved_over_another_kind_of_file(saved):
    with pytest.raises(api.Refusal, match=r"\.json"):
        api.save_profile(api.load_profile(resource("samples/simulated-scanner.json")), saved)
