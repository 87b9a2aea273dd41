import json
import os
import subprocess
import sys

import cv2
import numpy as np
import pytest
import tifffile

import pages
from inksplit import api
from inksplit.case.samples import sample_case
from inksplit.cli import main
from validation.simulation.pages import sample


def run(*words):
    return main([str(word) for word in words])


def test_separate_writes_the_apis_pixels_and_nothing_to_stdout(tmp_path, scan, masks, capsys):
    assert run("separate", scan, "--masks", masks, "-o", tmp_path / "out.tif", "--denoise", 1) == 0
    wanted = api.pixels(api.separate(scan, masks, cleaning=api.Cleaning(denoise=1)))
    assert np.array_equal(tifffile.imread(tmp_path / "out.tif"), wanted)
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("small masks", "size"),
        ("no masks", "could not be opened"),
        ("grey", "colour"),
        ("cut", "damaged"),
        ("jpeg", "lossless"),
        ("no folder", "could not be written"),
        ("no case folder", "cannot be a case"),
        ("page", "no page 2"),
        ("levels", "levels"),
    ],
)
def test_a_refusal_is_one_sentence_and_no_file(tmp_path, scan, masks, capsys, fault, cause):
    output = tmp_path / {"jpeg": "out.jpg", "no folder": "none/out.tif"}.get(fault, "out.tif")
    more = {
        "page": ["--page", 2],
        "levels": ["--black", 1],
        "no case folder": ["--save-case", "/none/a.inksplit"],
    }
    if fault == "small masks":
        pages.write_masks(masks, pages.labels()[1:])
    elif fault == "no masks":
        masks.unlink()
    elif fault == "grey":
        tifffile.imwrite(scan, pages.page()[..., 0])
    elif fault == "cut":
        scan.write_bytes(scan.read_bytes()[:9000])
    assert run("separate", scan, "--masks", masks, "-o", output, *more.get(fault, [])) == 1
    said = capsys.readouterr().err
    assert cause in said and said.count("\n") == 1 and not output.exists()


def test_compare_finds_the_simulated_addition(tmp_path, capsys):
    scan, page = sample_case("addition").with_name("simulated-addition.png"), sample("addition")
    masks = pages.write_masks(tmp_path / "m.png", page.labels())
    case = tmp_path / "a.inksplit"
    assert (
        run("compare", scan, "--masks", masks, "-o", tmp_path / "o.tif", "--json", "--save-case", case) == 0
    )
    assert json.loads(capsys.readouterr().out)["finding"] == "different"
    grey = tifffile.imread(tmp_path / "o.tif")
    assert grey[page.desired > 0.6].mean() > 170 and grey[page.undesired > 0.6].mean() < 85
    assert run("verify", case) == 0


def test_convert_gives_16_bits_and_the_facts(tmp_path, scan, capsys):
    assert run("convert", scan, "-o", tmp_path / "out.tif", "--json") == 0
    told = json.loads(capsys.readouterr().out)
    assert (told["dpi"], told["pages"], told["warnings"]) == ([300, 300], 1, [])
    assert np.array_equal(tifffile.imread(tmp_path / "out.tif"), pages.page().astype("u2") * 257)


def test_suggest_marks_only_its_region(tmp_path, scan):
    assert run("suggest", scan, "-o", tmp_path / "m.png", "--region", "0,0,200,240") == 0
    labels = cv2.imread(str(tmp_path / "m.png"), cv2.IMREAD_GRAYSCALE)
    assert set(np.unique(labels)) == {0, 1, 2, 3} and not labels[:, 200:].any()


def test_a_survey_of_blue_hardly_shows_the_blue_cover(tmp_path, scan):
    assert run("survey", scan, "--view", "blue", "-o", tmp_path / "out.tif") == 0
    assert pages.legibility(tifffile.imread(tmp_path / "out.tif")) > 0.98


def test_a_mistyped_command_is_named(capsys):
    with pytest.raises(SystemExit) as stop:
        run("seperate", "a.tif")
    assert stop.value.code == 2 and "no command called seperate" in capsys.readouterr().err


def test_separating_loads_neither_qt_nor_the_slow_libraries(tmp_path, scan, masks):
    script = "import sys; from inksplit.cli import main; main(); print(*sys.modules)"
    words = [sys.executable, "-c", script, "separate", scan, "--masks", masks, "-o", tmp_path / "out.tif"]
    loaded = set(subprocess.run(words, capture_output=True, text=True, check=True).stdout.split())
    assert "cv2" in loaded and not loaded & {"PySide6", "sklearn", "scipy", "colour"}


def test_a_program_with_many_blas_threads_gets_the_commands_pixels(tmp_path):
    case = sample_case("address")
    scan, masks = (
        case.with_name("simulated-address.png"),
        pages.write_masks(tmp_path / "m.png", sample("address").labels()),
    )
    script = "import sys; from inksplit import api; api.separate(*sys.argv[1:])"
    words = [sys.executable, "-c", script, scan, masks, tmp_path / "api.tif"]
    subprocess.run(words, env=os.environ | {"OPENBLAS_NUM_THREADS": "4"}, check=True)
    run("separate", scan, "--masks", masks, "-o", tmp_path / "command.tif")
    assert (tmp_path / "api.tif").read_bytes() == (tmp_path / "command.tif").read_bytes()


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_with_no_display_a_sample_is_separated(tmp_path):
    bare = {k: v for k, v in os.environ.items() if k not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")}
    done = subprocess.run(
        [sys.executable, "-m", "inksplit"], env=bare | {"TMPDIR": str(tmp_path)}, capture_output=True
    )
    assert done.returncode == 0 and b"no display" in done.stderr
    assert len(list(tmp_path.glob("*/address-separated.png"))) == 1


def test_twelve_bits_stored_unscaled_are_pointed_out(tmp_path, capsys):
    scan = pages.write(tmp_path / "dark.tif", pages.page(bits=16) // 16)
    assert run("convert", scan, "-o", tmp_path / "out.tif") == 0 and "very dark" in capsys.readouterr().err
