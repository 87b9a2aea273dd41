import json

import numpy as np
import pytest

from inksplit.basics import Refusal
from inksplit.calibration.chart import LAYOUTS
from inksplit.colour.cielab import delta_e
from inksplit.colour.colorimetry import WAVELENGTHS, spectra_to_lab
from inksplit.profiles.build import calibrate
from inksplit.profiles.pairing import pair_table
from inksplit.profiles.profile import save_profile
from inksplit.profiles.standards import colorchecker, weights
from inksplit.profiles.tables import read_table
from inksplit.storage import to_json


def read(folder, text):
    (folder / "table.txt").write_bytes(text.encode())
    return read_table(folder / "table.txt")


def cgats(fields, *rows, preamble=""):
    parts = ["CGATS.17", preamble, "BEGIN_DATA_FORMAT", fields, "END_DATA_FORMAT", "BEGIN_DATA", *rows]
    return "\r".join([*parts, "END_DATA\x1a"])


def test_tables_saved_from_a_spreadsheet_give_the_same_profile(bench):
    given = bench.tables(bench.checker)
    clean = calibrate(**given)
    for path, respell in zip(given.values(), (str.lower, str.upper)):
        heading, *rows = respell(path.read_text()).replace(",", ";").replace(".", ",").splitlines()
        np.random.default_rng(len(heading)).shuffle(rows)
        path.write_bytes("\r\n".join(["\ufeffChart, May;;", ";;", heading, *rows, ";;;"]).encode())
    assert to_json(calibrate(**given).fit) == to_json(clean.fit)


@pytest.mark.parametrize(
    "text",
    [
        "id,R,G,B,L,a,b\nx,51,102,204,50,1.5,-2",
        "ID\tL*\tA*\tB*\tR\tG\tB\nx\t50\t1,5\t−2\t51\t102\t204",
        "b,a,L,B,G,R,id\n-2,1.5,50,204,102,51,x",
        cgats("SAMPLE_ID RGB_R RGB_G RGB_B\nLab_L Lab_a Lab_b", "# note", '"x" 51 102 204 50 1,5 -2'),
    ],
)
def test_blue_is_told_from_b_star(tmp_path, text):
    table = read(tmp_path, text)
    assert (table.ids, table.rgb.tolist(), table.lab.tolist()) == (("x",), [[0.2, 0.4, 0.8]], [[50, 1.5, -2]])


@pytest.mark.parametrize(
    ("white", "preamble"),
    [("96.42 100 82.49", ""), (".9642 1 .8249", ""), ("95.046 100 108.906", 'DESCRIPTOR "Chart (D65)"')],
)
def test_xyz_comes_on_either_scale_and_under_d65(tmp_path, white, preamble):
    table = read(tmp_path, cgats("SAMPLE_ID XYZ_X XYZ_Y XYZ_Z", f"A1 {white}", preamble=preamble))
    assert table.lab[0] == pytest.approx([100, 0, 0], abs=0.01)


@pytest.mark.parametrize("form", ["{:.2f}", "{:.2E}", "{} nm"])
def test_wavelengths_may_be_formatted(tmp_path, form):
    heading = ",".join(form.format(band) for band in WAVELENGTHS)
    assert read(tmp_path, f"id,{heading},\nx{',0.5' * 61},a note").spectra.tolist() == [[0.5] * 61]


def test_argyll_gives_rgb_in_percent(tmp_path):
    text = cgats("SAMPLE_ID RGB_R RGB_G RGB_B", "ink 20 40 80").replace("CGATS.17", "CTI3")
    assert read(tmp_path, text).rgb.tolist() == [[0.2, 0.4, 0.8]]


def test_spectra_in_percent_are_resampled(tmp_path):
    bands = range(380, 731, 10)
    fields = "\t".join(["SAMPLE_NAME", *(f"SPECTRAL_NM_{band}" for band in bands)])
    table = read(tmp_path, cgats(fields, "\t".join(["dark skin", *(str(band / 10) for band in bands)])))
    assert table.spectra[0] == pytest.approx(WAVELENGTHS / 1000)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1,2,3,4", "no heading"),
        ("x," + ",".join(f"0.{n}" for n in range(20, 36)), "no heading"),
        ("id,R,G,B", "no patches"),
        ("a long title above the table of patches\nR,G,B\0\n1,2,", r"nothing for B\\x00"),
        (
            "id,400,420,oops,460,480,500,520,540,560,580,600,620,640,660,680,700\nx" + ",0.5" * 16,
            "even steps",
        ),
        ("id,R,G,B\nx,1,,3", "Line 2.*nothing for G"),
        ("id,R,G,B\nx,1,nan,3", "Line 2"),
        ("id,R,G,B\nx,1,5,2,5,3,5", "decimal commas"),
        ("id,R,G,B\nx,1000,2,3", "0-255"),
        ("id,R,G,B\nx,0.1,0.2,0.3", "0-255"),
        (cgats("SAMPLE_ID LAB_L LAB_A LAB_B", "A1 1 2 3")[:-9], "cut short"),
        (cgats("SAMPLE_ID LAB_L LAB_A LAB_B", "A1 1 2 3", preamble="NUMBER_OF_SETS 2"), "states 2"),
    ],
)
def test_a_bad_table_is_refused_by_cause(tmp_path, text, cause):
    with pytest.raises(Refusal, match=cause):
        read(tmp_path, text)


def test_letters_as_rows_pair_with_letters_as_columns(bench):
    lab, columns = colorchecker("after-2014").lab, [f"{c}0{r}" for r in "1234" for c in "ABCDEF"]
    table = bench.table("rgb.csv", "RGB", bench.record(bench.checker) * 255, LAYOUTS["colorchecker"].ids)
    reference = bench.table("lab.csv", "Lab", lab[::-1], columns[::-1])
    assert pair_table(read_table(table), read_table(reference)).lab == pytest.approx(lab)


def test_too_few_patches_and_a_mismatched_reference_are_refused(bench):
    with pytest.raises(Refusal, match="too few patches"):
        calibrate(**bench.tables(bench.dyes(5)))
    given = bench.tables(bench.dyes(30))
    bench.table("spectra.csv", WAVELENGTHS, bench.dyes(30, seed=1))
    with pytest.raises(Refusal, match=r"do not match spectra\.csv"):
        calibrate(**given)
    bench.table("spectra.csv", WAVELENGTHS, bench.dyes(29))
    with pytest.raises(Refusal, match="no reference value for patch P29"):
        calibrate(**given)


def test_calibrate_states_validation_error_and_never_overwrites_an_input(bench, command):
    spectra = bench.dyes(90)
    rgb, reference = bench.tables(spectra).values()
    heading, *rows = rgb.read_text().splitlines()
    words = ["calibrate", "--reference", reference, "--model", "polynomial", "--json"]
    for part, option in enumerate(("patches", "test", "validation")):
        (bench.folder / option).write_text("\n".join([heading, *rows[part::3]]))
        words += [f"--{option}", bench.folder / option]
    result = json.loads(command(*words, "-o", bench.folder / "profile.json"))
    assert result["held_out_by"] == "30 validation patches"
    assert result["held_out_delta_e"] == pytest.approx(result["delta_e"]["mean"], abs=1e-3)
    with pytest.raises(Refusal, match="overwrite"):
        command(*words, "-o", reference)
    with pytest.raises(Refusal, match="repeats"):
        command(*words, "--validation", rgb, "-o", bench.folder / "profile.json")


@pytest.mark.parametrize("illuminant", ["D50", "a", "F2"])
def test_measure_gives_colour_under_an_illuminant_and_no_formulas(bench, command, profile, illuminant):
    spectra = bench.dyes(1, seed=3)
    save_profile(profile, path := bench.folder / "profile.json")
    table = bench.table("ink.csv", "RGB", bench.record(spectra) * 255, ["=1+1"])
    printed = command("measure", "--profile", path, "--patches", table, "--illuminant", illuminant)
    heading, row = (line.split(",") for line in printed.splitlines())
    assert heading == ["id", "L", "a", "b", *map(str, WAVELENGTHS)] and row[0] == "'=1+1"
    assert delta_e(np.array(row[1:4], float), spectra_to_lab(spectra, weights(illuminant))) < 1
