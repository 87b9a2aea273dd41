"""The self-test passes on a sound installation, and fails when a result is wrong."""

import sys
import threading
from dataclasses import replace
from datetime import date

import numpy as np
import pytest

from inksplit import __version__
from inksplit.basics import Cancelled
from inksplit.calibration.model import DeviceModel
from inksplit.cli import main
from inksplit.methods.removal.linear import Deconvolution
from inksplit.selftest import checks as selftest
from inksplit.selftest import formats
from inksplit.selftest.checks import CHECKS, run_check, run_self_test

SAMPLES = [subject for subject in CHECKS if "sample" in subject]


def only(monkeypatch, *subjects):
    monkeypatch.setattr(selftest, "CHECKS", {subject: CHECKS[subject] for subject in subjects})


def spoil(monkeypatch, owner, name, change):
    sound = getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *args, **options: change(sound(*args, **options)))


@pytest.mark.parametrize("subject", [subject for subject in CHECKS if subject not in SAMPLES])
def test_each_check_passes(qapp, subject):
    check = run_check(subject)
    assert check.passed, check.outcome


@pytest.mark.parametrize("subject", SAMPLES)
def test_the_samples_are_up_to_date(subject):
    check = run_check(subject)
    assert check.passed, f"{check.outcome}. If a method was meant to change, make the samples again."


def test_the_record_is_dated_and_ends_in_its_verdict(qapp, monkeypatch):
    only(monkeypatch, "CIELAB", "Report")
    outcome, shares = [], []
    worker = threading.Thread(target=lambda: outcome.extend(run_self_test(shares.append)))
    worker.start()
    worker.join()
    passed, (title, *_, software, first, second, verdict) = outcome[0], outcome[1].splitlines()
    assert passed
    assert title.startswith(f"InkSplit {__version__} self-test, {date.today().year}-")
    assert f"numpy {np.__version__}" in software
    assert (first[:10], second[:10]) == ("ok: CIELAB", "ok: Report")
    assert verdict == "The self-test passed all 2 checks."
    assert shares == [0, 0.5]


@pytest.mark.parametrize(
    ("subject", "owner", "name", "change"),
    [
        ("Berger and Veenman's angles", selftest, "angles", lambda found: found + 1e-4),
        ("Exact mixture, svm method", Deconvolution, "_part", lambda amount: 0.95 * amount),
        ("Exact mixture, density method", Deconvolution, "_part", lambda amount: 0.95 * amount),
        ("CIELAB", selftest, "srgb_to_lab", lambda lab: lab * np.nan),
        ("Colour management", selftest, "to_srgb", lambda rgb: 0.99 * rgb),
        ("Calibration from exact patches", DeviceModel, "to_lab", lambda lab: lab + 1),
        ("Reading PNG", formats, "read_scan", lambda scan: replace(scan, pixels=scan.pixels ^ 1)),
        ("Reading JPEG", formats, "read_scan", lambda scan: replace(scan, pixels=scan.pixels[..., ::-1])),
        (
            "Writing 16-bit PNG",
            formats,
            "read_scan",
            lambda scan: replace(scan, pixels=scan.pixels & 0xFF00),
        ),
        ("Report", selftest, "sha256", lambda digest: digest[::-1]),
    ],
)
def test_a_wrong_result_fails(qapp, monkeypatch, subject, owner, name, change):
    spoil(monkeypatch, owner, name, change)
    check = run_check(subject)
    assert check.passed is False
    assert "Error" not in check.outcome


def test_a_sample_that_has_changed_fails(monkeypatch):
    spoil(monkeypatch, selftest, "record_of", lambda record: replace(record, finding="inconclusive"))
    check = run_check("Simulated sample 'addition'")
    assert check.passed is False and "has changed" in check.outcome


def test_a_missing_library_fails_the_command_and_the_rest_is_still_tried(monkeypatch, capsys):
    only(monkeypatch, "Reading TIFF, LZW", "CIELAB")
    monkeypatch.setitem(sys.modules, "tifffile", None)
    assert main(["self-test"]) == 1
    *_, broken, sound, verdict = capsys.readouterr().out.splitlines()
    assert broken.startswith("FAILED: Reading TIFF, LZW: ModuleNotFoundError")
    assert sound.startswith("ok: CIELAB")
    assert verdict.startswith("The self-test FAILED 1 of 2 checks")


def test_it_can_be_cancelled():
    def stop(share):
        if share:
            raise Cancelled

    with pytest.raises(Cancelled):
        run_self_test(stop)


@pytest.mark.filterwarnings("ignore")
def test_the_known_cielab_agrees_with_another_library():
    import colour

    white = colour.XYZ_to_xy([0.9642, 1, 0.8249])
    xyz = colour.sRGB_to_XYZ(np.array(list(selftest.CIELAB)) / 255, white, "Bradford")
    assert colour.XYZ_to_Lab(xyz, white) == pytest.approx(np.array(list(selftest.CIELAB.values())), abs=0.03)
