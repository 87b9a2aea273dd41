import json
from dataclasses import replace
from functools import cache

import cv2
import numpy as np
import pytest

from inksplit.basics import Refusal
from inksplit.methods.comparison.contrast import Contrast, matching, thinning
from inksplit.methods.comparison.finding import (
    ERROR_RATES,
    Comparison,
    Painted,
    compare_entries,
    decide,
    explain,
)
from inksplit.methods.comparison.picture import resemblance
from inksplit.storage import from_json, to_json
from validation.simulation.handwriting import write
from validation.simulation.marks import clouds, pen
from validation.simulation.optics import INKS, bands, render

SHAPE = (400, 520)
ROWS = [slice(top, top + 120) for top in (20, 140, 260)]
TWO_BLUES = ("blue", "similar-blue")


@cache
def lines(seed, pressures=(1, 1, 1)):
    rng = np.random.default_rng(seed)
    return [
        pen(SHAPE, write("nine hundred", (20, row.start + 80), 26, rng), rng, pressure=pressure)
        for row, pressure in zip(ROWS, pressures)
    ]


def page(pens, seed=0, pressures=(1, 1, 1), lighting=1.0, others=()):
    return render(
        [*zip(lines(seed, pressures), (INKS[name] for name in pens)), *others], seed=seed, lighting=lighting
    )


def box(rows, left=10, right=510):
    y, x = np.mgrid[rows, left:right]
    return np.c_[x.ravel(), y.ravel()]


def painted(rgb, **brushes):
    usual = {
        "paper": box(slice(2, 18)),
        "a": box(ROWS[0]),
        "b": box(ROWS[1]),
        "control": np.empty((0, 2), int),
    }
    return Painted(
        read=lambda box: rgb[box[1] : box[3], box[0] : box[2]].astype(np.float32),
        clipped=lambda points: np.isin(rgb[points[:, 1], points[:, 0]], (0, 1)).any(1),
        size=rgb.shape[1::-1],
        **usual | brushes,
    )


def compare(rgb, pooling=1.0, **brushes):
    return compare_entries(painted(rgb, **brushes), None, pooling)


def jpeg(rgb, quality):
    packed = cv2.imencode(
        ".jpg", np.rint(255 * rgb[..., ::-1]).astype(np.uint8), [cv2.IMWRITE_JPEG_QUALITY, quality]
    )
    return cv2.imdecode(packed[1], cv2.IMREAD_COLOR_RGB) / np.float32(255)


def below_first_line():
    return np.tile(np.clip((np.arange(SHAPE[0])[:, None] - 130) / 20, 0, 1), SHAPE[1])


def test_matching_gives_both_one_histogram():
    a, b = matching(np.array([0.1, 0.1, 0.1, 0.9]), np.array([0.1, 0.9]), bins=2)
    assert a == pytest.approx([2 / 3, 2 / 3, 2 / 3, 1])
    assert b == pytest.approx([1, 0.5])


def test_thinning_leaves_grey_alone_and_strengthens_blue():
    assert thinning(np.full(3, 0.2), 0.5) == pytest.approx([0, 0])
    # (0.04, 0.04, 0.64) thins to (0.2, 0.2, 0.8).
    assert thinning(np.array([0.04, 0.04, 0.64]), 0.5) == pytest.approx(
        [0, 0.6 / 0.7316 - 0.6 / 0.8916], abs=1e-6
    )


@pytest.mark.parametrize(("difference", "ratio"), [((0, 3), 0), ((0, 8), 2), ((0, -4), 2), ((1.5, 2), 1.5)])
def test_pressure_explains_a_difference_only_in_its_own_direction(difference, ratio):
    none = np.empty((0, 2))
    contrast = Contrast(none, none, np.array(difference), np.eye(2), np.array([0, 4]), np.diag([1, 4]), 1, 1)
    assert contrast.ratio == pytest.approx(ratio)


def test_a_difference_that_single_strokes_do_not_bear_out_is_inconclusive():
    measured = compare(page(TWO_BLUES)).contrast
    assert decide(replace(measured, accuracy=0.8), None, 0) == ("different", "")
    assert decide(replace(measured, accuracy=0.79), None, 0) == ("inconclusive", "the strokes vary too much")


@pytest.mark.parametrize("pens", [TWO_BLUES, ("blue", "black"), ("red", "green"), ("violet", "blue")])
def test_two_pens_are_told_apart_whichever_is_a(pens):
    found, swapped = compare(page(pens)), compare(page(pens), a=box(ROWS[1]), b=box(ROWS[0]))
    assert found.finding == swapped.finding == "different"
    assert found.accuracy > 0.95
    assert swapped.contrast.ratio == pytest.approx(found.contrast.ratio, rel=1e-3)


@pytest.mark.parametrize("trouble", ["none", "pressure", "shadow", "watermark", "jpeg", "rule", "all"])
def test_one_pen_is_never_called_different(trouble):
    for seed, name in enumerate(2 * ["blue", "black", "red", "violet", "green"]):
        rng = np.random.default_rng(seed)
        rule = np.zeros(SHAPE)
        rule[220:222] = trouble in ("rule", "all")
        mark = (clouds(SHAPE, 40, rng) > -0.5) * below_first_line() * (trouble in ("watermark", "all"))
        rgb = page(
            (name, name),
            seed,
            (0.65, 1.3) if trouble in ("pressure", "all") else (1, 1),
            1 - 0.5 * below_first_line() * (trouble in ("shadow", "all")),
            [(0.15 * mark, INKS["coffee"]), (rule, bands(2))],
        )
        found = compare(jpeg(rgb, 50 + 4 * seed) if trouble in ("jpeg", "all") else rgb)
        assert found.finding != "different"
        assert found.finding == "not-distinguished" or trouble in ("pressure", "all")


@pytest.mark.parametrize("ink", [(0.12, 0.16, 0.6), (0.1, 0.1, 0.14), (0.7, 0.12, 0.16)])
def test_an_opaque_ink_on_two_papers_or_in_two_thicknesses_is_not_different(ink):
    first, second = (np.minimum(1.3 * line, 1)[..., None] for line in lines(0)[:2])
    paper = 0.94 - below_first_line()[..., None] * (0.02, 0.06, 0.14)
    assert compare(paper + (first + second) * (ink - paper)).finding != "different"
    for power in (0.5, 0.7, 0.9):
        rgb = 0.94 * (1 + first * (np.power(ink, power) - 1) + second * (np.power(ink, 1.2) - 1))
        assert compare(rgb).finding != "different"


def test_each_obstacle_is_named():
    rgb = page(TWO_BLUES)
    hard = np.where(
        (lines(0)[0] > 0.4)[..., None], 0.7, np.where((lines(0)[1] > 0.4)[..., None], 0.1, [0.9] * 3)
    )
    for reason, found in {
        "too little ink": compare(rgb, b=box(ROWS[1], 10, 36)),
        "different paper beneath": compare(rgb * (1 - below_first_line()[..., None] * (0, 0.05, 0.4))),
        "clipping": compare(np.clip(4 * rgb - 2.5, 0, 1)),
        "no darkness in common": compare(hard),
        "no colour in the scan": compare(rgb[..., [1, 1, 1]]),
    }.items():
        assert (found.finding, found.reason) == ("inconclusive", reason)
        assert reason in found.statement
        assert explain(found)
        assert from_json(to_json(found), Comparison).summary() == found.summary()


def test_paper_burnt_out_under_one_entry_is_inconclusive():
    rgb = page(("green", "green"), others=[(0.3 * below_first_line(), INKS["coffee"])])
    assert compare(np.minimum(1.2 * rgb, 1)).reason == "clipping"


@pytest.mark.parametrize("brush", ["paper", "a", "b"])
def test_a_missing_mask_is_refused(brush):
    with pytest.raises(Refusal, match="paint"):
        compare(page(TWO_BLUES), **{brush: np.empty((0, 2), int)})


def test_blank_paper_is_refused():
    for rgb in (page(["blue"]), np.full((*SHAPE, 3), 0.8), np.zeros((*SHAPE, 3))):
        with pytest.raises(Refusal, match="paint"):
            compare(rgb)


@pytest.mark.parametrize("colour", [(0.1, 0.2, 0.6), (0, 0, 0), (1, 1, 1), (-0.1, 0.2, 1.3)])
@pytest.mark.parametrize("thickness", [1, 6, 120])
def test_one_flat_colour_is_not_different(colour, thickness):
    rgb = np.full((*SHAPE, 3), 0.8, np.float32)
    rows = [slice(row.start, row.start + thickness) for row in ROWS]
    rgb[rows[0]] = rgb[rows[1]] = colour
    found = compare(rgb, a=box(rows[0]), b=box(rows[1]))
    assert found.finding != "different"
    json.dumps(found.summary(), allow_nan=False)
    assert np.isfinite(resemblance(found, rgb)).all()


def test_a_control_can_only_make_the_finding_more_cautious():
    steady = compare(page((*TWO_BLUES, "blue")), control=box(ROWS[2]))
    assert steady.finding == "different"
    assert steady.control.ratio < 1
    assert any("control" in paragraph for paragraph in explain(steady))
    rgb = page((*TWO_BLUES, "blue"))
    half = int(np.median(np.nonzero(lines(0)[2] > 0.3)[1]))
    rgb[ROWS[2], half:] = page((*TWO_BLUES, "similar-blue"))[ROWS[2], half:]
    assert compare(rgb, control=box(ROWS[2])).reason == "the control varies too much"
    blank = compare(page(TWO_BLUES), control=box(ROWS[2]))
    assert blank.finding == "different"
    assert "not used" in blank.statement


def test_pooling_changes_the_picture_and_not_the_finding():
    rgb = page(TWO_BLUES)
    none, double = compare(rgb, 0), compare(rgb, 2)
    assert to_json(none.contrast) == to_json(double.contrast)
    assert (none.pooling_px, double.pooling_px) == (0, pytest.approx(2 * compare(rgb).pooling_px, abs=1))
    assert not np.array_equal(resemblance(none, rgb), resemblance(double, rgb))


def test_a_finer_scan_gives_the_same_finding_with_wider_pooling():
    rgb = page(TWO_BLUES)
    fine = cv2.resize(rgb, None, fx=3, fy=3)
    a, b = (box(slice(3 * row.start, 3 * row.stop), 30, 1530) for row in ROWS[:2])
    coarse, found = compare(rgb), compare(fine, a=a, b=b)
    assert found.contrast.ratio == pytest.approx(coarse.contrast.ratio, rel=0.25)
    assert found.pooling_px == pytest.approx(3 * coarse.pooling_px, rel=0.2)


def test_a_vast_page_is_read_only_in_part():
    tile, areas = page(TWO_BLUES), []

    def read(box):
        areas.append((box[2] - box[0]) * (box[3] - box[1]))
        rows = np.arange(box[1], box[3])
        return tile[20 + rows % 120 + 120 * (rows > 6000)][:, np.arange(box[0], box[2]) % 520]

    entry = box(slice(0, 1000), 0, 2000)
    vast = Painted(
        read,
        lambda points: points[:, 0] < 0,
        (12000, 12000),
        box(slice(0, 8)),
        entry,
        entry + 9600,
        entry[:0],
    )
    assert compare_entries(vast, 72).finding == "different"
    assert sum(areas) < 3_000_000


@pytest.mark.parametrize("shrink", [1, 2, 4])
@pytest.mark.parametrize(("third", "side"), [("blue", 1), ("similar-blue", -1)])
def test_unpainted_writing_is_shown_by_the_ink_it_resembles(third, side, shrink):
    rgb = page((*TWO_BLUES, third))
    small, ink = (
        cv2.resize(plane, None, fx=1 / shrink, fy=1 / shrink, interpolation=cv2.INTER_AREA)
        for plane in (rgb, lines(0)[2])
    )
    grey = resemblance(compare(rgb), small, shrink)
    assert grey.dtype == np.float32
    assert np.mean(side * (grey[ink > 0.6] - 0.5) > 0.05) > 0.95
    assert np.abs(grey[:3] - 0.5).max() < 0.002


def test_colours_are_the_brushes_and_a_third_ink_is_neither():
    rgb = page((*TWO_BLUES, "red"))
    found = compare(rgb)
    shown = resemblance(found, rgb, colours=True)
    for line, colour in zip(lines(0), [(0, 114, 178), (230, 159, 0), (96, 96, 96)]):
        assert 255 * np.median(shown[line > 1], 0) == pytest.approx(colour, abs=20)
    assert resemblance(found, rgb)[lines(0)[2] > 0.5].mean() == pytest.approx(0.5, abs=0.01)


def test_without_a_difference_the_picture_shows_the_ink_and_takes_no_side():
    rgb = page(("blue", "blue"), pressures=(0.7, 1.3))
    found = compare(rgb)
    grey, shown = resemblance(found, rgb), resemblance(found, rgb, colours=True)
    for line in lines(0, (0.7, 1.3)):
        assert grey[line > 0.3].mean() == pytest.approx(0.5, abs=0.003)
        assert grey[line > 0.3].std() > 0.03
    assert np.ptp(shown, axis=2).max() == 0


@pytest.mark.parametrize("shrink", [1, 2, 8])
def test_tiles_join_without_a_seam(shrink):
    rgb = page((*TWO_BLUES, "red"), lighting=1 - 0.3 * below_first_line())
    found = compare(rgb)
    small = cv2.resize(rgb, None, fx=1 / shrink, fy=1 / shrink, interpolation=cv2.INTER_AREA)
    margin, start = -(-found.reach // shrink), 91 // shrink
    tile = resemblance(found, small[start:, start:], shrink)[margin:, margin:]
    assert tile == pytest.approx(
        resemblance(found, small, shrink)[start + margin :, start + margin :], abs=1e-3
    )


def test_a_stored_comparison_draws_the_same_picture():
    rgb = page((*TWO_BLUES, "blue"))
    found = compare(rgb, control=box(ROWS[2]))
    stored = from_json(to_json(found), Comparison)
    assert to_json(stored) == to_json(found) == to_json(compare(rgb, control=box(ROWS[2])))
    assert np.array_equal(resemblance(stored, rgb), resemblance(found, rgb))
    assert f"{found.contrast.ratio:.2f}" in " ".join(explain(stored))
    assert " mm" in explain(replace(found, dpi=300))[0]
    assert " mm" not in explain(replace(found, dpi=72))[0]


def test_error_rates_carry_their_exact_intervals():
    from scipy.stats import binomtest

    assert ERROR_RATES
    for row in ERROR_RATES:
        assert row.interval == pytest.approx(binomtest(row.count, row.total).proportion_ci(), abs=5e-4)


@pytest.mark.parametrize("right", [510, 36])
def test_the_plot_stays_in_its_box_and_shows_both_entries_or_a_reason(qapp, right):
    from PySide6.QtCore import QRectF
    from PySide6.QtGui import QColor, QImage, QPainter

    from inksplit.drawing.comparison import paint_comparison

    found = compare(page((*TWO_BLUES, "blue")), b=box(ROWS[1], 10, right), control=box(ROWS[2]))
    image = QImage(352, 270, QImage.Format.Format_RGB888)
    image.fill(QColor("white"))
    with QPainter(image) as painter:
        paint_comparison(painter, QRectF(20, 20, 310, 230), found, QColor("black"))
    pixels = np.array(image.constBits()).reshape(270, 352, 3)
    for colour in [(0, 114, 178), (230, 159, 0)]:
        assert (pixels[50:] == colour).all(2).any() == (right == 510)
    assert pixels.min() < 255
    pixels[19:251, 19:331] = 255
    assert pixels.min() == 255


@pytest.mark.parametrize("shape", [(1, 1), (4, 1), (1, 3), (2, 50)])
def test_a_sliver_of_a_tile_keeps_its_shape(shape):
    rgb = page(TWO_BLUES)
    found, sliver = compare(rgb), rgb[90 : 90 + shape[0], 30 : 30 + shape[1]]
    assert resemblance(found, sliver).shape == shape
    assert resemblance(found, sliver, colours=True).shape == (*shape, 3)
