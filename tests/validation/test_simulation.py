import string

import cv2
import numpy as np
import pytest

from inksplit.basics import BACKGROUND, DESIRED, UNDESIRED, Refusal
from inksplit.profiles.standards import colorchecker
from validation.simulation import chart, handwriting, marks, pages
from validation.simulation.optics import CAMERA, INKS, SCANNER, bands, render


@pytest.mark.parametrize("name", pages.SAMPLES)
def test_a_sample_has_its_truth_and_strokes_on_the_right_inks(name):
    page = pages.sample(name)
    assert page.rgb.shape == (640, 1200, 3) and page.rgb.dtype == np.float32
    assert page.rgb.min() >= 0 and page.rgb.max() <= 1
    clear = cv2.dilate(page.undesired, np.ones((9, 9))) == 0
    assert np.abs(page.rgb - page.truth)[clear].max() < 1e-5
    assert (page.truth - page.rgb)[page.undesired > 0.5].mean() > 0.1
    labels = page.labels()
    assert (page.desired + page.undesired)[labels == BACKGROUND].max() < 0.01
    for label, own, other in (
        (DESIRED, page.desired, page.undesired),
        (UNDESIRED, page.undesired, page.desired),
    ):
        assert (own[labels == label] > 0.3).mean() > 0.15
        assert (other[labels == label] > 0.3).mean() < 0.01


def test_the_seed_and_the_device_decide_the_picture():
    first = pages.sample("stamp")
    assert np.array_equal(first.rgb, pages.sample("stamp").rgb)
    assert not np.array_equal(first.undesired, pages.sample("stamp", seed=1).undesired)
    photograph = pages.sample("stamp", CAMERA)
    assert np.array_equal(first.desired, photograph.desired)
    assert np.abs(first.rgb - photograph.rgb).mean() > 0.03


def test_an_unknown_sample_is_refused():
    with pytest.raises(Refusal, match="addition"):
        pages.sample("will")


def test_every_letter_can_be_written_and_pressure_darkens_it():
    for letter in string.ascii_letters + string.digits + ".,-/":
        rng = np.random.default_rng(0)
        paths = handwriting.write(letter, (20, 60), 20, rng)
        light, heavy = (marks.pen((90, 90), paths, rng, pressure=p).sum() for p in (0.5, 1.2))
        assert heavy > 2 * light > 0


def test_overlap_lies_between_the_darker_layer_and_a_product():
    full, none = np.ones((20, 20), np.float32), np.zeros((20, 20), np.float32)
    paper, red, blue, both = (
        render([(a, 0.4 * INKS["red"]), (b, 0.4 * INKS["blue"])]).mean((0, 1))[1]
        for a, b in ((none, none), (full, none), (none, full), (full, full))
    )
    assert red * blue / paper + 0.02 < both < min(red, blue) - 0.02


@pytest.mark.parametrize("device", [SCANNER, CAMERA])
def test_the_chart_is_found(device):
    reflectances = colorchecker("after-2014").spectra
    picture = chart.chart(reflectances, device)
    detector = cv2.mcc.CCheckerDetector_create()
    assert detector.process(np.rint(255 * picture[..., ::-1]).astype(np.uint8))
    centre = detector.getBestColorChecker().getBox().mean(0)
    assert np.allclose(centre, chart.patch_centres().mean(0), atol=10)


def test_a_patch_and_a_page_of_one_spectrum_look_alike():
    spectrum = bands(0.2, (600, 50, 0.4))
    x, y = chart.patch_centres()[0]
    patch = chart.chart(np.tile(spectrum, (24, 1)))[y - 30 : y + 30, x - 30 : x + 30]
    page = render([(np.zeros((200, 200)), INKS["blue"])], paper=spectrum)
    assert np.allclose(patch.mean((0, 1)), page.mean((0, 1)), atol=0.003)
