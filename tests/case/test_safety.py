"""No work is lost, no name leaks, and an awkward disk gets a sentence."""

import errno
import json
import os
import shutil
import signal
import stat
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
import tifffile

import pages
from case.tampering import failures, members_of
from inksplit import api, storage
from inksplit.case import file
from inksplit.case.file import load_case, save_case
from inksplit.case.locating import protect_case
from inksplit.cli import main

posix = pytest.mark.skipif(sys.platform == "win32", reason="the permissions are POSIX's")


def test_a_packed_case_of_another_scan_is_never_replaced(tmp_path, scan, masks):
    api.separate(scan, masks, method="density", save_case=(case := tmp_path / "a.inksplit"), pack=True)
    before, other = case.read_bytes(), pages.write(tmp_path / "other.tif", pages.page(seed=1))
    for source, pack in ((other, True), (other, False), (scan, False)):
        with pytest.raises(api.Refusal, match="holds evidence"):
            api.separate(source, masks, method="density", save_case=case, pack=pack)
    assert case.read_bytes() == before


@pytest.mark.parametrize("step", ["writing", "renaming"])
def test_an_export_is_not_replaced_unless_its_case_is(saved, scan, masks, monkeypatch, step):
    def fail(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    before, rename = {path: path.read_bytes() for path in saved.parent.iterdir()}, Path.replace
    if step == "writing":
        monkeypatch.setattr(file.zipfile.ZipFile, "writestr", fail)
    else:
        monkeypatch.setattr(Path, "replace", lambda a, b: fail() if b == saved else rename(a, b))
    with pytest.raises(api.Refusal, match=r"a\.inksplit could not be written"):
        more = {"view": "desired-removed", "details": api.Details(examiner="Ana")}
        api.separate(scan, masks, saved.with_name("out.tif"), method="density", save_case=saved, **more)
    assert {path: path.read_bytes() for path in saved.parent.iterdir()} == before


def test_a_write_protected_file_is_never_replaced(tmp_path, scan, saved):
    other = pages.write(tmp_path / "other.tif", pages.page(seed=1))
    before = other.read_bytes(), saved.read_bytes()
    other.chmod(0o444), saved.chmod(0o444)
    for write in (lambda: api.convert(scan, other), lambda: save_case(load_case(saved), saved)):
        with pytest.raises(api.Refusal, match="write-protected"):
            write()
    assert (other.read_bytes(), saved.read_bytes()) == before


@posix
@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_saving_keeps_a_files_permissions_from_its_first_byte(saved, mode):
    saved.chmod(mode)
    with storage.replacing(saved) as draft:
        assert stat.S_IMODE(os.fstat(draft.fileno()).st_mode) == mode
    assert stat.S_IMODE(saved.stat().st_mode) == mode


def test_a_logged_result_is_protected_under_any_name(saved):
    moved = saved.with_name("out.tif").rename(saved.with_name("renamed.tif"))
    with pytest.raises(api.Refusal, match="logged result"):
        protect_case(moved, load_case(saved))


def test_a_hand_over_names_no_folder_even_after_a_reviewer_saves_it(tmp_path, scan, masks):
    for name in ("Private matter", "jsmith", "out"):
        (tmp_path / name).mkdir()
    scan, case = shutil.move(scan, tmp_path / "Private matter"), tmp_path / "out/a.inksplit"
    api.separate(scan, masks, tmp_path / "jsmith/r.tif", method="density", save_case=case, pack=True)
    pages.write(case.with_name("r.tif"), pages.page())  # the recipient's own, and no business of the case's
    api.comment(case, "Seen.", name="Ben")
    assert not failures(case)
    for word in ("Private matter", "jsmith", tmp_path.name):
        assert not any(word.encode() in name.encode() + data for name, data in members_of(case).items())


def test_what_a_killed_program_left_goes_and_what_a_running_one_holds_stays(saved, tmp_path, monkeypatch):
    script = (
        "import sys, pathlib; from inksplit import storage; from inksplit.case import file, locating\n"
        "case = pathlib.Path(sys.argv[1]); locating.locate(file.load_case(case).evidence[0])\n"
        "with storage.replacing(case): print(flush=True); input()"
    )
    (temporary := tmp_path / "temporary").mkdir()
    api.hand_over(saved, packed := tmp_path / "packed.inksplit")
    monkeypatch.setattr(storage, "SETTLED", -60)

    def left():
        with monkeypatch.context() as patch:
            patch.setattr(tempfile, "tempdir", str(temporary))
            save_case(load_case(saved), saved)
        return len(list(tmp_path.glob(".*"))), len(list(temporary.rglob("scan.tif")))

    pipes, place = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}, {"TMPDIR": str(temporary)}
    with subprocess.Popen([sys.executable, "-c", script, packed], env=os.environ | place, **pipes) as other:
        other.stdout.readline()
        assert left() == (1, 1)
        other.send_signal(getattr(signal, "SIGKILL", signal.SIGTERM))
    assert left() == (0, 0) and not list(temporary.iterdir())


LONG = "n" * 300


@pytest.mark.parametrize(
    "words",
    [
        f"verify {LONG}.inksplit",
        f"history {LONG}/a.inksplit",
        f"recompute a.inksplit -o {LONG}.inksplit",
        f"hand-over a.inksplit -o {LONG}/b.inksplit",
        f"convert scan.tif -o {LONG}.tif",
        f"separate scan.tif --masks masks.png -o b.tif --save-case {LONG}.inksplit",
        f"batch a.inksplit {LONG}.tif -o results",
        f"batch a.inksplit scan.tif -o {LONG}",
    ],
    ids=lambda words: words.replace(LONG, "long"),
)
def test_an_over_long_name_gets_one_sentence(saved, monkeypatch, capsys, words):
    monkeypatch.chdir(saved.parent)
    assert main(words.split()) == 1
    assert capsys.readouterr().err.count("\n") == 1 and not Path("b.tif").exists()


def test_a_second_examiner_who_may_not_enter_the_first_ones_folder_is_told_so(saved, scan, monkeypatch):
    def forbidding(real):
        def call(path, *more, **options):
            if str(path).endswith(".tif"):
                raise PermissionError(errno.EACCES, "Permission denied", str(path))
            return real(path, *more, **options)

        return call

    api.hand_over(saved, packed := saved.with_name("packed.inksplit"))
    assert api.verify(packed).passed
    monkeypatch.setattr(os, "stat", forbidding(os.stat))
    monkeypatch.setattr(Path, "stat", forbidding(Path.stat))
    evidence, *_ = failures(saved)
    assert "scan.tif could not be opened (Permission denied)" in evidence


def test_a_picture_says_what_made_it(saved, scan):
    with tifffile.TiffFile(saved.with_name("out.tif")) as picture:
        told = json.loads(picture.pages[0].description)
    assert told["evidence"] == {"name": "scan.tif", "page": 1, "sha256": storage.sha256(scan)}
    assert (list(told["methods"]), told["view"], told["profile"]) == (["density"], "undesired-removed", None)
    assert told["inputs_sha256"] == load_case(saved).analyses[0].record.inputs != told["strokes_sha256"]
