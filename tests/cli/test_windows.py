"""What Windows does differently: wildcards, programs with no console, and files that are held open."""

import errno
import shutil
import sys
from pathlib import Path

import pytest

from inksplit.basics import Refusal
from inksplit.cli import main
from inksplit.storage import replacing, resource

CASE, SCAN = resource("samples/address.inksplit"), resource("samples/simulated-address.png")


def test_batch_expands_wildcards_and_takes_brackets_literally(tmp_path):
    scans = tmp_path / "Дело [12]"
    scans.mkdir()
    for name in ("a.png", "b.png", "c.other"):
        shutil.copy(SCAN, scans / name)
    assert main(["batch", str(CASE), str(scans / "*.png"), "-o", str(tmp_path / "out")]) == 0
    assert sorted(path.name[0] for path in (tmp_path / "out").glob("*.tif")) == ["a", "b"]


def test_a_command_runs_with_no_console(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "stdout", None)
    monkeypatch.setattr(sys, "stderr", None)
    assert main(["convert", str(SCAN), "-o", str(tmp_path / "out.tif"), "--json"]) == 0
    assert (tmp_path / "out.tif").exists()


@pytest.mark.parametrize(
    ("number", "remedy"),
    [
        (errno.EACCES, "close it if it is open in another program"),
        (errno.ENOSPC, "free some space"),
        (errno.ENAMETOOLONG, "choose a shorter name"),
        (errno.EROFS, "choose another name or folder"),
    ],
)
def test_a_failure_to_write_has_its_own_remedy(tmp_path, monkeypatch, number, remedy):
    def fail(*_):
        raise OSError(number, "failed")

    report = tmp_path / "report.pdf"
    report.write_bytes(b"earlier")
    monkeypatch.setattr(Path, "replace", fail)
    with pytest.raises(Refusal, match=remedy), replacing(report) as file:
        file.write(b"later")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"earlier"]


@pytest.mark.skipif(sys.platform != "win32", reason="only Windows holds an open file")
def test_a_report_that_is_open_in_a_viewer(tmp_path):
    with (tmp_path / "report.pdf").open("wb"), pytest.raises(Refusal, match="close it"):  # noqa: SIM117
        with replacing(tmp_path / "report.pdf"):
            pass
