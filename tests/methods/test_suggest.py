import cv2
import numpy as np
import pytest

from inksplit.basics import BACKGROUND, DESIRED, UNDESIRED, Refusal
from inksplit.methods.removal.suggest import suggest_marks
from validation.simulation import pages
from validation.simulation.handwriting import write
from validation.simulation.marks import pen
from validation.simulation.optics import CAMERA, INKS, SCANNER, render

SHAPE = (300, 600)
SHADOW = np.linspace(0.6, 1, SHAPE[1])


@pytest.mark.parametrize(
    ("name", "device", "view"),
    [
        ("address", SCANNER, np.s_[:]),
        ("stamp", CAMERA, np.s_[:]),
        ("faded", SCANNER, np.s_[:]),
        ("addition", SCANNER, np.s_[130:200]),  # the two blues, without the printed form
    ],
)
def test_each_mark_lies_on_its_own_ink(name, device, view):
    page = pages.sample(name, device)
    rgb, desired, undesired = page.rgb[view], page.desired[view], page.undesired[view]
    labels = suggest_marks(rgb)
    assert labels.dtype == np.uint8 and np.array_equal(labels, suggest_marks(rgb))
    assert ((desired + undesired)[labels == BACKGROUND] > 0.1).mean() < 0.01
    for label, own, other in ((DESIRED, desired, undesired), (UNDESIRED, undesired, desired)):
        assert (own[labels == label] > 0.3).mean() > 0.4
        assert (other[labels == label] > 0.3).mean() < 0.03


def test_writing_that_hardly_shows_alone_is_found():
    page, view = pages.sample("address"), np.s_[200:460, 150:760]
    labels = suggest_marks(page.rgb[view])
    assert (page.desired[view][labels == DESIRED] > 0.3).mean() > 0.7
    assert (page.desired[view][labels == UNDESIRED] > 0.3).mean() < 0.02


@pytest.mark.parametrize("ink", ["blue", "black", "red", "faded"])
def test_one_pen_light_and_heavy_across_a_shadow_in_a_jpeg_is_one_ink(ink):
    rng = np.random.default_rng(11)
    lines = [
        pen(SHAPE, write("seven hundred", (30, y), 28, rng), rng, pressure=p)
        for y, p in ((90, 0.55), (220, 1.3))
    ]
    rgb = render([(sum(lines), INKS[ink])], lighting=SHADOW)
    jpeg = cv2.imencode(
        ".jpg", np.rint(255 * rgb[..., ::-1]).astype(np.uint8), [cv2.IMWRITE_JPEG_QUALITY, 80]
    )[1]
    labels = suggest_marks(cv2.imdecode(jpeg, cv2.IMREAD_COLOR_RGB) / np.float32(255))
    assert set(np.unique(labels)) == {0, BACKGROUND, DESIRED}


def test_views_without_ink_are_refused():
    blank = [(np.zeros(SHAPE, np.float32), INKS["blue"])]
    flat = [np.full((50, 50, 3), value, np.float32) for value in (0, 0.5, 1)]
    for rgb in (render(blank), render(blank, CAMERA, lighting=SHADOW), *flat):
        with pytest.raises(Refusal, match="No ink"):
            suggest_marks(rgb)
    with pytest.raises(Refusal, match="too small"):
        suggest_marks(flat[0][:3])


def test_a_large_view_gets_labels_of_its_own_size():
    rgb = cv2.resize(pages.sample("stamp").rgb, (2401, 1283))
    labels = suggest_marks(rgb)
    assert labels.shape == (1283, 2401) and labels.max() == UNDESIRED
