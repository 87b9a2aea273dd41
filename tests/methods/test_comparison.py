import json
from dataclasses import replace
from functools import cache

import cv2
import numpy as np
import pytest

from inksplit.engine.rates import rates_of
from inksplit.methods.comparison.description import describe, moments
from inksplit.methods.comparison.entry import read_entry
from inksplit.methods.comparison.explanation import explain
from inksplit.methods.comparison.finding import Comparison, compare_entries
from inksplit.methods.comparison.one_pen import ONE_PEN, Gap, gap, limits, thickening
from inksplit.methods.comparison.picture import COLOUR_A, COLOUR_B, in_colours, leanings, on_grey
from inksplit.methods.comparison.pieces import Pieces
from inksplit.methods.comparison.table import compare_all
from inksplit.methods.comparison.verdict import finding_and_reason
from inksplit.storage import from_json, to_json
from validation.benchmarks.comparison_fit import Pairs, most_likely
from validation.benchmarks.comparison_pages import brushed, captured_page, page_of, patchy_page, through_jpeg
from validation.simulation import captures
from validation.simulation.handwriting import write
from validation.simulation.marks import clouds, pen
from validation.simulation.optics import INKS, bands, render

SHAPE = (400, 520)
ROWS = [(10, top, 510, top + 120) for top in (20, 140, 260)]
BLUES = ("blue", "similar-blue")
BELOW = np.tile(np.clip((np.arange(SHAPE[0])[:, None] - 130) / 20, 0, 1), SHAPE[1])  # the first line


@cache
def lines(seed=0, pressures=(1, 1, 1)):
    rng = np.random.default_rng(seed)
    return [
        pen(SHAPE, write("nine hundred", (20, row[1] + 80), 26, rng), rng, pressure=pressure)
        for row, pressure in zip(ROWS, pressures)
    ]


@cache
def page(*pens):
    return render(list(zip(lines(), (INKS[name] for name in pens))))


def entry(pixels, box, scan_bands=3):
    left, top, right, bottom = box
    return read_entry(page_of(pixels, scan_bands), np.mgrid[left:right, top:bottom].reshape(2, -1).T)


def compare(pixels, a=ROWS[0], b=ROWS[1], control=None, **options):
    return compare_entries(entry(pixels, a), entry(pixels, b), control and entry(pixels, control), **options)


def picture(found, pixels, colours=False, box=None):
    leaning = leanings(
        page_of(pixels), box or (0, 0, *SHAPE[::-1]), found.gauge, found.palette, found.pooling_px
    )
    return in_colours(leaning, COLOUR_A, COLOUR_B) if colours else on_grey(leaning, (0, 0))


def line_of(darkness=0.6, tint=(0.0, 0.5), slope=(0.0, -0.5), paper=(0, 0, 0), count=40):
    """Pieces that lie about a known line."""
    darker = np.resize([-0.05, -0.05, 0.05, 0.05], count)
    tints = tint + darker[:, None] * slope + np.resize([0.01, -0.01], count)[:, None]
    length, papers = 1 / (darkness + darker), np.tile(paper, (count, 1))
    return describe(moments(Pieces(np.zeros((count, 2)), length, darkness + darker, tints, papers)).sum(0))


def test_a_line_is_recovered_from_its_pieces():
    line = line_of()
    assert (line.count, line.darkness, *line.tint) == pytest.approx((40, 0.6, 0, 0.5))
    assert line.slope == pytest.approx([0, -0.5], abs=0.02)
    assert (line.variance[0], line.covariance) == pytest.approx((1e-4, 1e-4), rel=0.1)


def test_a_thickening_layer_keeps_grey_and_dulls_blue():
    assert thickening(np.array(0.5), np.zeros(2)) == pytest.approx([0, 0], abs=1e-6)
    passed = np.array([0.2, 0.2, 0.8]) ** np.array([[1], [1.001]])
    darkness = (1 - passed) @ [0.299, 0.587, 0.114]
    blueness = (passed[:, 2] - passed[:, 0]) / darkness
    slope = np.diff(blueness) / np.diff(darkness)
    assert thickening(darkness[0], np.array([0, blueness[0]])) == pytest.approx([0, slope[0]], abs=1e-3)


def test_distances_and_limits_have_their_textbook_values():
    assert Gap(np.array([3, 8, 1.0]), np.diag([1, 4]), np.array([0.25])).distances() == pytest.approx([5, 2])
    assert limits(1) == pytest.approx([3.717, 3.291], abs=1e-3)
    assert limits(200, True)[[0, 200]] == pytest.approx([3.377, 4.565], abs=1e-3)


@pytest.mark.parametrize("size", [name for name in vars(ONE_PEN) if name != "gain"])
def test_every_fitted_size_widens_the_limit(size):
    slope = (0, 0.01, 0) if size == "film" else (0, -0.5, 0)
    a = line_of(tint=(0, 0.5, 0.5), slope=slope, paper=(0, 0, 0, 0))
    b = line_of(0.4, (0.05, 0.4, 0.3), slope, (0.1, 0.1, 0.1, 0.1))
    across = size == "pages"
    without = gap(a, b, across, replace(ONE_PEN, **{size: 0})).distances()
    assert (gap(a, b, across).distances() < without - 1e-6).any()


def test_pressure_moves_a_pen_along_its_line_and_a_short_entry_proves_less():
    assert gap(line_of(), line_of(0.45, (0, 0.575))).distances() < 1
    assert gap(line_of(), line_of(0.45, (0, 0.425))).distances() > limits(0)
    long, short = (gap(line_of(), line_of(tint=(0.02, 0.5), count=n)).distances() for n in (80, 8))
    assert long > 1.5 * short


def test_the_fit_finds_how_much_pens_vary():
    rng, base = np.random.default_rng(0), line_of()
    across = np.arange(600) % 2 == 0
    a = replace(base, **{name: np.repeat([value], 600, 0) for name, value in vars(base).items()})
    truth = gap(a, a, across, replace(ONE_PEN, place=0.01)).colour
    b = replace(a, tint=a.tint + (np.linalg.cholesky(truth) @ rng.normal(size=(600, 2, 1)))[..., 0])
    fitted = most_likely(Pairs((a, b), (), across))
    assert gap(a, a, across, fitted).colour[:2, 0, 0] == pytest.approx(truth[:2, 0, 0], rel=0.3)


def test_the_published_rates_are_of_this_model():
    assert rates_of("comparison").fitted == vars(ONE_PEN)


@pytest.mark.parametrize("pens", [BLUES, ("blue", "black"), ("red", "green"), ("violet", "blue")])
def test_two_pens_are_told_apart_whichever_is_a(pens):
    found, swapped = compare(page(*pens)), compare(page(*pens), ROWS[1], ROWS[0])
    assert found.finding == swapped.finding == "different"
    assert swapped.contrast.ratio == pytest.approx(found.contrast.ratio)


@pytest.mark.parametrize("trouble", ["none", "pressure", "shadow", "watermark", "jpeg", "rule"])
def test_one_pen_is_not_called_different(trouble):
    for seed, name in enumerate(["blue", "black", "red", "green"]):
        rng, rule = np.random.default_rng(seed), np.zeros(SHAPE)
        rule[220:222] = trouble == "rule"
        mark = 0.15 * (clouds(SHAPE, 40, rng) > -0.5) * BELOW * (trouble == "watermark")
        layers = [
            (line, INKS[name]) for line in lines(seed, (0.65, 1.3) if trouble == "pressure" else (1, 1))
        ]
        lighting = 1 - 0.5 * BELOW * (trouble == "shadow")
        rgb = render([*layers, (mark, INKS["coffee"]), (rule, bands(2))], seed=seed, lighting=lighting)
        found = compare(through_jpeg(np.uint8(255 * rgb), rng) if trouble == "jpeg" else rgb)
        assert found.finding != "different"
        assert found.finding == "not-distinguished" or trouble in ("pressure", "shadow", "watermark")


def test_an_even_film_in_two_thicknesses_is_not_different():
    assert all(compare_entries(*brushed(*patchy_page(seed))).finding != "different" for seed in (0, 2, 3, 4))


@pytest.mark.parametrize("times", [2, 4])
def test_neither_enlarging_nor_a_tighter_box_changes_the_finding(times):
    large = cv2.resize(page(*BLUES), None, fx=times, fy=times, interpolation=cv2.INTER_CUBIC)
    found = compare(large, *((times * np.add(row, (20, 35, -20, -30))).tolist() for row in ROWS[:2]))
    usual = compare(page(*BLUES))
    assert found.contrast.ratio == pytest.approx(usual.contrast.ratio, rel=0.25)
    assert found.gauge.width == pytest.approx(times * usual.gauge.width, rel=0.1)


def test_each_obstacle_is_named():
    rgb, blue = page(*BLUES), page("blue", "blue")
    stained = render([*((line, INKS["green"]) for line in lines()[:2]), (0.3 * BELOW, INKS["coffee"])])
    heavy = render([(line, INKS["black"]) for line in lines(0, (0.4, 1.5))])
    for reason, found in [
        ("too little ink", compare(rgb, b=(10, 140, 30, 260))),
        ("too little ink", compare(rgb, b=ROWS[2])),
        ("different paper beneath", compare(blue * (1 - BELOW[..., None] * (0, 0.05, 0.4)))),
        ("clipping", compare(np.clip(rgb - (0.85, 0, 0), 0, 1))),
        ("clipping", compare(np.minimum(1.2 * stained, 1))),
        ("no darkness in common", compare(heavy)),
        ("no colour in the scan", compare(rgb[..., [1, 1, 1]])),
    ]:
        assert (found.finding, found.reason) == ("inconclusive", reason)
        assert reason in found.statement and explain(found, 300)
        assert from_json(to_json(found), Comparison).summary() == found.summary()


def test_a_finding_passes_through_inconclusive_as_two_inks_draw_apart():
    first, second = (entry(page("blue", "blue"), row) for row in ROWS[:2])
    found = []
    for step in np.linspace(0, 0.04, 41):
        pieces = replace(second.pieces, tint=second.pieces.tint + np.array([step, 0]))
        found.append(compare_entries(first, replace(second, moments=moments(pieces).sum(0))).finding)
    assert list(dict.fromkeys(found)) == ["not-distinguished", "inconclusive", "different"]


def altered(row=0, start=230):
    """Blue writing, whose one line goes on in the similar blue."""
    rgb, (_, top, _, bottom) = page("blue", "blue", "blue").copy(), ROWS[row]
    rgb[top:bottom, start:] = page(*3 * ["similar-blue"])[top:bottom, start:]
    return rgb


def test_an_entry_of_two_pens_is_inconclusive_and_shows_where_it_divides():
    found = compare(altered())
    assert (found.finding, found.reason) == ("inconclusive", "an entry holds two inks")
    assert found.summary()["divides"]["entry"] == "A"
    assert found.divide.box[0] == pytest.approx(230, abs=30)
    tone = picture(found, altered())
    inked = lines()[0] > 0.6
    assert tone[:, :190][inked[:, :190]].mean() > 0.7 > 0.3 > tone[:, 270:][inked[:, 270:]].mean()


def test_a_control_can_only_make_the_finding_more_cautious():
    assert compare(page(*BLUES, "blue"), control=ROWS[2]).finding == "different"
    rgb = page(*BLUES, "blue").copy()
    rgb[260:] = altered(2)[260:]
    assert compare(rgb, control=ROWS[2]).reason == "the control varies too much"
    blank = compare(page(*BLUES), control=ROWS[2])
    assert blank.finding == "different" and "not used" in blank.statement


@pytest.mark.parametrize("colour", [(0.1, 0.2, 0.6), (0, 0, 0), (1, 1, 1), (-0.1, 0.2, 1.3)])
@pytest.mark.parametrize("thickness", [1, 6, 120])
def test_one_flat_colour_is_not_different(colour, thickness):
    rgb = np.full((*SHAPE, 3), 0.8, np.float32)
    rgb[20 : 20 + thickness] = rgb[140 : 140 + thickness] = colour
    found = compare(rgb, *((10, top, 510, top + thickness) for top in (20, 140)))
    assert found.finding != "different"
    json.dumps(found.summary(), allow_nan=False)
    assert np.isfinite(picture(found, rgb)).all()


def test_a_vast_page_is_read_only_in_part():
    tile, areas = page(*BLUES), []

    def read(box, shrink):
        areas.append((box[2] - box[0]) * (box[3] - box[1]))
        return tile[20 + np.arange(box[1], box[3]) % 120][:, np.arange(box[0], box[2]) % 520]

    vast = replace(page_of(tile), size=(12000, 12000), read=read)
    assert len(read_entry(vast, np.mgrid[:6000:4, :6000:4].reshape(2, -1).T).pieces) > 100
    assert sum(areas) < 4_000_000


def test_captures_tell_two_blacks_apart_and_name_the_bands():
    pixels, *inked = captured_page(1, (captures.CARBON, captures.DYE))
    assert compare_entries(*brushed(pixels[..., :3], *inked)).finding != "different"
    found = compare_entries(*brushed(pixels, *inked), captures=("850 nm", "glow"))
    assert found.carrying[0] == "850 nm" and "colour" not in found.carrying
    assert "850 nm" in found.statement and "850 nm" in " ".join(explain(found, None))
    grey = pixels[..., [1, 3]]
    lines_ = [entry(grey, (0, top, 640, top + 130), 1) for top in (10, 145)]
    assert compare_entries(*lines_, captures=("850 nm",)).carrying == ["850 nm"]


@pytest.mark.parametrize("seed", range(4))
def test_vignetting_and_pressure_do_not_part_one_pen_in_captures(seed):
    assert compare_entries(*brushed(*captured_page(seed)), captures=("a", "b")).finding != "different"


@pytest.mark.parametrize(("third", "side"), [("blue", 1), ("similar-blue", -1)])
def test_unpainted_writing_is_shown_by_the_ink_it_resembles(third, side):
    grey = picture(compare(page(*BLUES, third)), page(*BLUES, third))
    ink = lines()[2]
    assert np.mean(side * (grey[ink > 0.6] - 0.5) > 0.05) > 0.95
    assert np.abs(grey[:3] - 0.5).max() < 0.002


def test_tiles_join_and_a_third_ink_is_neither():
    rgb = page(*BLUES, "red")
    found = compare(rgb)
    whole = picture(found, rgb, True)
    for left, top, right, bottom in ((91, 77, 300, 290), (30, 90, 31, 91)):
        tile = picture(found, rgb, True, (left, top, right, bottom))
        assert tile == pytest.approx(whole[top:bottom, left:right], abs=0.01)
    for line, colour in zip(lines(), [(0, 114, 178), (230, 159, 0), (112, 112, 112)]):
        assert 255 * np.median(whole[line > 1], 0) == pytest.approx(colour, abs=25)


def test_an_ink_between_the_two_is_drawn_as_doubtful():
    rgb = page(*BLUES, "blue").copy()
    rgb[260:] = (rgb[260:] + page(*BLUES, "similar-blue")[260:]) / 2
    tone = np.abs(picture(compare(rgb), rgb) - 0.5)
    assert tone[lines()[2] > 0.6].mean() < tone[lines()[0] > 0.6].mean() / 3


def test_without_a_difference_the_picture_is_plain_ink():
    rgb = page("blue", "blue")
    shown = picture(compare(rgb), rgb, colours=True)
    assert np.ptp(shown, axis=2).max() == 0 and shown[:10].min() > 0.98
    assert shown[lines()[0] > 1].mean() == pytest.approx(shown[lines()[1] > 1].mean(), abs=0.02)


def test_pooling_changes_the_picture_and_not_the_finding():
    rgb = page(*BLUES)
    none, double = compare(rgb, pooling=0), compare(rgb, pooling=2)
    assert to_json(none.contrast) == to_json(double.contrast)
    assert not np.array_equal(picture(none, rgb), picture(double, rgb))


def test_the_table_agrees_with_each_pair_and_puts_like_entries_together():
    entries = [entry(page(*pens), row) for pens in ((*BLUES, "blue"), ("red", *BLUES)) for row in ROWS]
    pages = np.repeat([0, 1], 3)
    none = np.zeros(6, int)
    table = compare_all(entries, pages, none, none)
    for a, b in ((0, 1), (0, 2), (3, 5)):
        alone = compare_entries(entries[a], entries[b])
        assert finding_and_reason(table.outcome[b, a]) == (alone.finding, alone.reason)
        assert table.ratio[a, b] == pytest.approx(alone.contrast.ratio)
    assert np.count_nonzero(np.diff(np.array([0, 1, 0, 2, 0, 1])[table.order])) == 2
    apart = np.linalg.norm(table.places - table.places[0], axis=1)
    assert max(apart[[2, 4]]) < min(apart[[1, 3, 5]])


@pytest.mark.parametrize(
    ("devices", "profiles", "comparable"),
    [
        ((0, 0), (0, 0), True),
        ((0, 1), (0, 0), False),
        ((0, 1), (1, 1), False),
        ((0, 0), (0, 1), False),
        ((0, 1), (1, 2), True),
    ],
)
def test_two_devices_are_compared_only_through_a_profile_of_each(devices, profiles, comparable):
    entries = [entry(page("blue", "red"), row) for row in ROWS[:2]]
    outcome = compare_all(entries, np.arange(2), np.array(devices), np.array(profiles)).outcome[0, 1]
    assert finding_and_reason(outcome) == (
        ("different", "") if comparable else ("inconclusive", "scans from different devices")
    )
