"""What a table says, or leaves unsaid, about its illuminant, observer, scale and encoding."""

import numpy as np
import pytest

from inksplit.basics import Refusal
from inksplit.colour.cielab import delta_e
from inksplit.colour.colorimetry import WAVELENGTHS, spectra_to_lab
from inksplit.profiles.build import calibrate, measure
from inksplit.profiles.standards import colorchecker, reference_lab, weights
from inksplit.profiles.tables import parse_table

CHART = colorchecker("after-2014")
BLUE = [28.0, 15, -50]


def cgats(header, fields, rows):
    lines = [f"P{number} " + " ".join(f"{value:g}" for value in row) for number, row in enumerate(rows)]
    parts = [header, "BEGIN_DATA_FORMAT", f"SAMPLE_ID {fields}", "END_DATA_FORMAT", "BEGIN_DATA", *lines]
    return "\n".join([*parts, "END_DATA"]).encode()


def lab_under(header, rows=(BLUE,)):
    return parse_table(cgats(f"CGATS.17\n{header}", "LAB_L LAB_A LAB_B", rows), "chart.txt").lab


@pytest.mark.parametrize(
    "header",
    [
        'SERIAL "D65"',
        'SERIAL "R-D6512"\nORIGINATOR "Nikon D65 lab"',
        'DESCRIPTOR "Batch D65-0042, chart A/10"',
        "# D65 values are in the other file",
        'MEASUREMENT_SOURCE "D65"',
        'MEASUREMENT_SOURCE "Illumination=A"\nILLUMINATION_NAME "D50"',
        'INSTRUMENT_FILTER "D65"',
        'DESCRIPTOR "Chart (D65)"\nWEIGHTING_FUNCTION "ILLUMINANT,\tD50"\nOBSERVER_ANGLE "2"',
        'DESCRIPTOR "L* a* b* (light D50, viewing angle 2)"\nCREATED "10/10/2010"',
        'WEIGHTING_FUNCTION "ILLUMINANT, Unknown"\nWEIGHTING_FUNCTION "OBSERVER, Unknown degree"',
        'ILLUMINANT_WHITE_POINT_XYZ "0.96422 1 0.82521"',
    ],
)
def test_d50_values_stay_as_they_are(header):
    assert lab_under(header).tolist() == [BLUE]


@pytest.mark.parametrize(
    ("illuminant", "header"),
    [
        ("D65", 'ILLUMINATION_NAME "D65"\nSERIAL "D50-1"'),
        ("D65", "illuminant d65/2"),
        ("D65", 'WEIGHTING_FUNCTION "ILLUMINANT, D65"'),
        ("D65", 'MEASUREMENT_SOURCE "Illumination=D65\tObserverAngle=2°\tWhiteBase=Abs"'),
        ("D65", 'DESCRIPTOR "Chart (D65)"'),
        ("D65", "# Illuminant: D65"),
        ("D55", 'ILLUMINANT "CIE D55"'),
        ("D75", 'DESCRIPTOR "(light D75, viewing angle 2)"'),
        ("C", 'ILLUMINATION_NAME "C"'),
    ],
)
def test_other_daylights_are_adapted_to_near_what_the_spectra_give(illuminant, header):
    stated, true = spectra_to_lab(CHART.spectra, weights(illuminant)), reference_lab(CHART)
    assert delta_e(lab_under(header, stated), true).mean() < 0.6 * delta_e(stated, true).mean()


def test_a_csv_can_name_its_illuminant_too():
    for text in ("id,L*(D65),a*(D65),b*(D65)", "Illuminant:,D65\nid,L,a,b"):
        found = parse_table(f"{text}\nx,28,15,-50".encode(), "chart.csv").lab
        assert found.tolist() == lab_under("ILLUMINANT D65").tolist() != [BLUE]


@pytest.mark.parametrize(
    ("header", "cause"),
    [
        ('ILLUMINATION_NAME "A"', "illuminant A"),
        ('WEIGHTING_FUNCTION "ILLUMINANT, F11"', "illuminant F11"),
        ('DESCRIPTOR "Values for illuminant A"', "illuminant A"),
        ('OBSERVER_ANGLE "10"', "10-degree"),
        ('WEIGHTING_FUNCTION "OBSERVER, 10 degree"', "10-degree"),
        ('MEASUREMENT_SOURCE "Illumination=D50 ObserverAngle=10°"', "10-degree"),
        ('ILLUMINANT "D65/10"', "10-degree"),
        ('DESCRIPTOR "Chart, D65/10°"', "10-degree"),
        ('DESCRIPTOR "(light D50, viewing angle 10)"', "10-degree"),
        ('ILLUMINANT_WHITE_POINT_XYZ "1.0985 1 0.3558"', "other than D50"),
        ('ILLUMINANT "D50"\nILLUMINATION_NAME "D65"', "more than one"),
        ('DESCRIPTOR "Chart for the D65 booth"', "mentions D65"),
    ],
)
def test_colours_that_cannot_be_converted_are_refused_unless_there_are_spectra(header, cause):
    with pytest.raises(Refusal, match=cause):
        lab_under(header)
    fields = "LAB_L LAB_A LAB_B " + " ".join(f"SPECTRAL_{band}" for band in WAVELENGTHS)
    table = parse_table(cgats(header, fields, [[*BLUE, *CHART.spectra[12]]]), "chart.txt")
    assert reference_lab(table)[0] == pytest.approx(CHART.lab[12], abs=0.01)


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be"])
def test_utf_16_is_named(encoding):
    for text in ("id,R,G,B\nx,1,2,3", cgats("CGATS.17", "LAB_L LAB_A LAB_B", [BLUE]).decode()):
        with pytest.raises(Refusal, match=r"^chart\.txt is UTF-16[^\0]*UTF-8[^\0]*$"):
            parse_table(text.encode(encoding), "chart.txt")


def rgb_file(bench, rgb, first_line="CGATS.17"):
    (bench.folder / "rgb.txt").write_bytes(cgats(first_line, "RGB_R RGB_G RGB_B", rgb))
    return bench.folder / "rgb.txt"


@pytest.mark.parametrize("count", [1, 12, 40])
def test_dark_patches_on_an_unstated_scale_are_refused(bench, profile, count):
    spectra = bench.dyes(count) * 0.12
    rgb = bench.record(spectra) * 255
    reference = bench.table("spectra.csv", WAVELENGTHS, spectra)
    with pytest.raises(Refusal, match="0-100 or 0-255"):
        measure(profile, rgb_file(bench, rgb))
    with pytest.raises(Refusal, match="0-100 or 0-255"):
        calibrate(patches=rgb_file(bench, rgb), reference=reference)


def test_a_charts_white_shows_percentages_but_not_in_a_dark_8_bit_picture(bench):
    rgb, reference = bench.record(CHART.spectra), bench.table("lab.csv", "Lab", CHART.lab)
    built = calibrate(patches=rgb_file(bench, rgb * 100), reference=reference, model="matrix")
    assert delta_e(built.to_lab(rgb), CHART.lab).mean() < 2
    assert "read as 0-100" in built.notes[0]
    with pytest.raises(Refusal, match="0-100 or 0-255"):
        calibrate(patches=rgb_file(bench, np.rint(rgb * 90)), reference=reference)


@pytest.mark.parametrize("rgb", [[20, 40, 80], [51, 102, 204]])
def test_argylls_files_are_in_percent_unless_they_cannot_be(bench, profile, rgb):
    found = measure(profile, rgb_file(bench, [rgb], "\n# a note\nCTI3")).lab
    assert found == pytest.approx(profile.to_lab(np.array([[0.2, 0.4, 0.8]])))
