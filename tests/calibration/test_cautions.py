"""A scanner's ICC profile, and the warnings about any profile."""

import sys
from dataclasses import replace

import numpy as np
import pytest

from inksplit.colour.adaptation import D50, D65
from inksplit.colour.colorimetry import srgb_to_lab
from inksplit.imaging import icc
from inksplit.profiles.cautions import profile_warnings
from inksplit.profiles.profile import load_profile, save_profile

RGB = np.random.default_rng(0).random((20, 3))


def scanner_profile(folder, white, patches=""):
    """sRGB's curves and primaries, as the input profile of a chart with this white."""
    data = icc.srgb_profile()
    entries = [data[start : start + 12] for start in range(132, 132 + 12 * data[131], 12)]
    tags = {each[:4]: data[int.from_bytes(each[4:8]) :][: int.from_bytes(each[8:])] for each in entries}
    tags[b"wtpt"] = icc._numbers(b"XYZ \0\0\0\0", white)
    tags[b"targ"] = b"text\0\0\0\0" + patches.encode() + b"\0"
    (folder / "scanner.icc").write_bytes(icc._assemble(tags).replace(b"mntr", b"scnr"))
    return load_profile(folder / "scanner.icc")


def test_the_charts_white_keeps_its_own_lightness(tmp_path):
    profile = scanner_profile(tmp_path, D50 * 0.7805)
    assert profile.to_lab(np.ones((1, 3)))[0] == pytest.approx([90.8, 0, 0], abs=0.02)
    assert "absolute" in profile.explain()[0]


def test_a_lamps_white_point_does_not_tint_the_page(tmp_path):
    assert scanner_profile(tmp_path, D65).to_lab(RGB) == pytest.approx(srgb_to_lab(RGB), abs=0.05)


@pytest.mark.parametrize("error", [0, 10])
def test_an_icc_profile_is_judged_on_the_patches_that_it_holds(tmp_path, error):
    rows = np.hstack([RGB * 100, srgb_to_lab(RGB) + np.array([0, error, 0])])
    heading = "CTI3\nBEGIN_DATA_FORMAT\nRGB_R RGB_G RGB_B LAB_L LAB_A LAB_B\nEND_DATA_FORMAT\nBEGIN_DATA"
    text = "\n".join([heading, *(" ".join(map(str, row)) for row in rows), "END_DATA"])
    profile = scanner_profile(tmp_path, D50, text)
    assert ["Delta E of 10.0" in each for each in profile_warnings(profile)] == [True] * bool(error)
    assert "On the 20 patches" in profile.explain()[1]


def test_a_large_error_draws_a_warning_from_measure_too(bench, profile, command, monkeypatch):
    assert profile_warnings(profile) == []
    save_profile(replace(profile, held_out_delta_e=10.0), path := bench.folder / "poor.json")
    monkeypatch.setattr("sys.stderr", sys.stdout)
    printed = command("measure", "--profile", path, "--patches", bench.table("ink.csv", "RGB", [[90] * 3]))
    assert "mean Delta E of 10.0" in printed


@pytest.mark.parametrize(("paper", "count"), [(200, 0), (240, 1)])
def test_paper_brighter_than_a_perfect_white_draws_a_warning(tmp_path, paper, count):
    profile = scanner_profile(tmp_path, D50 * 1.5)  # as from a chart that was captured darker
    page = np.full((300, 200, 3), paper, np.uint8)
    page[:60], page[-20:] = 30, 255  # ink, and the scanner's lid
    for pixels in (page, page.astype(np.uint16) * 257, page.reshape(-1, 3), np.full(3, paper / 255)):
        assert ["brighter than any surface" in each for each in profile_warnings(profile, pixels)] == [
            True
        ] * count
