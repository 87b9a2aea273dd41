from functools import cache

import cv2
import numpy as np
import pytest

from inksplit.basics import BACKGROUND, DESIRED, UNDESIRED, Refusal
from inksplit.methods.removal import checks
from inksplit.methods.removal.chart import overlap
from inksplit.methods.removal.curves import Grain
from inksplit.methods.removal.finding import faintest_ink, paper_of, read_marks
from inksplit.methods.removal.marks import Brush, Marks
from inksplit.methods.removal.overlap import fit_overlap
from inksplit.methods.removal.page import Held, whole
from inksplit.methods.removal.picture import Uncovered
from validation.benchmarks.removal_pages import known
from validation.benchmarks.removal_scores import SPOILT, errors
from validation.simulation.busy import HANDS, busy_page, painted

PAPER = np.float32([0.92, 0.91, 0.87])
# Optical densities of a full stroke.
BLACK, BLUE, RED, GREEN = np.float32([[1.1, 1.1, 1.05], [1.3, 0.8, 0.15], [0.1, 1.2, 1.1], [1.2, 0.3, 0.9]])
YELLOW, BROWN = np.float32([[0.02, 0.05, 0.7], [0.4, 0.5, 0.7]])
SHAPE = (200, 420)
Y, X = np.indices(SHAPE)
# Upright strokes of writing, a band of slanting lines over their right-hand part, and a spare row.
WRITING = (X % 16 < 5) & (Y > 30) & (Y < 110) & (X > 10) & (X < 270)
BAND = (Y > 20) & (Y < 120) & (X > 130) & (X < 400)
LINES = BAND & ((X + Y) % 14 < 6)
SPARE = (X % 16 < 5) & (Y > 150) & (Y < 190) & (X > 10) & (X < 120)


def read(image, labels, channels=3):
    page, (paper, *inks) = (
        Held(image, channels),
        (np.argwhere(labels == n)[:, ::-1] for n in (BACKGROUND, DESIRED, UNDESIRED)),
    )
    marks = Marks(
        paper,
        *(
            [Brush(name, points)] if len(points) else []
            for name, points in zip(("desired", "undesired"), inks)
        ),
    )
    faintest = faintest_ink(page, marks)
    return read_marks(page, marks, paper_of(page, paper, faintest), faintest)


def uncover(image, labels, channels=3):
    reading = read(image, labels, channels)
    return Uncovered(reading.evened, fit_overlap(reading))


def drawn(uncovered):
    return uncovered.read(whole(uncovered, 1))[..., : uncovered.channels]


def page(*layers, paper=PAPER, noise=0.004, light=1.0):
    """Each layer is where an ink lies, and its density."""
    rng, density = np.random.default_rng(0), 0
    for where, ink in layers:
        pressure = cv2.resize(rng.uniform(0.8, 1.1, (8, 16)), SHAPE[::-1])
        density = density + cv2.GaussianBlur(where * pressure, (0, 0), 0.6)[..., None] * ink
    image = paper * np.exp(-density) * np.atleast_3d(light)
    return np.float32(image + rng.normal(0, noise, image.shape))


def marks(cover=np.s_[30:110, 290:390], desired=np.s_[30:110, 10:120]):
    labels = np.zeros(SHAPE, np.uint8)
    labels[170:195, 200:400], labels[desired], labels[cover] = 1, 2, 3
    return labels


def inner(where):
    return cv2.erode(np.uint8(where), np.ones((3, 3))) > 0


def clear_of(where):
    return cv2.dilate(np.uint8(where), np.ones((5, 5))) == 0


def assert_uncovered(result, truth, cover, scale=1.0):
    error = np.abs(result - truth[..., : result.shape[2]]).max(2) / scale
    assert np.quantile(error[cover & clear_of(WRITING)], 0.99) < 0.04
    assert np.quantile(error[inner(cover & WRITING)], 0.9) < 0.12
    assert np.quantile(error[clear_of(cover)], 0.999) < 0.04


@pytest.mark.parametrize("brush", [np.s_[30:110, 290:390], np.s_[60:80, 140:260]], ids=["alone", "along"])
@pytest.mark.parametrize(
    ("writing", "cover", "ink"), [(BLACK, LINES, BLUE), (BLUE, LINES, RED), (BLACK, BAND, YELLOW)]
)
def test_the_cover_leaves_paper_and_writing_of_the_true_shade(writing, cover, ink, brush):
    result = drawn(uncover(page((WRITING, writing), (cover, ink)), marks(brush)))
    assert_uncovered(result, page((WRITING, writing)), cover)


@cache
def busy(seed):
    return busy_page(seed)


@pytest.mark.parametrize("hand", HANDS)
@pytest.mark.parametrize("seed", [2, 9])
def test_a_busy_page_is_right_however_it_is_painted(seed, hand):
    made = busy(seed)
    assert (errors(known(made), drawn(uncover(made.rgb, painted(made, hand)))) <= SPOILT).all()


def test_a_cover_goes_in_a_shadow_as_in_the_light():
    light = 1 - 0.35 / (1 + np.exp((250 - X) / 25))
    result = drawn(uncover(page((WRITING, BLACK), (LINES, RED), light=light), marks(np.s_[30:110, 135:190])))
    assert_uncovered(result, page((WRITING, BLACK), light=light), LINES)


@pytest.mark.parametrize(
    "third", [GREEN, 0.5 * (BLUE + RED), 0.25 * BLUE], ids=["green", "like an overlap", "ruling"]
)
def test_an_unpainted_ink_is_untouched(third):
    image = page((WRITING, BLUE), (LINES, RED), (SPARE, third))
    assert np.array_equal(drawn(uncover(image, marks()))[SPARE], image[SPARE])


def test_two_pens_under_one_brush_both_go():
    lower, upper = LINES & (Y > 72), LINES & (Y < 68)
    image = page((WRITING, BLACK), (lower, RED), (upper, BLUE))
    assert_uncovered(drawn(uncover(image, marks())), page((WRITING, BLACK)), LINES)


def test_cover_twice_as_heavy_as_was_painted_is_not_drawn_as_writing():
    heavier = LINES * np.interp(X, [200, 340], [2, 1])
    result = drawn(
        uncover(page((WRITING & (X < 120), BLACK), (heavier, 0.6 * BLUE)), marks(np.s_[30:110, 350:390]))
    )
    assert np.abs(result - PAPER)[LINES].max() < 0.06


def test_strokes_that_stray_onto_the_cover_do_no_harm():
    labels = marks(desired=np.s_[30:110, 10:160])
    labels[112:135, 200:400] = 1
    assert_uncovered(
        drawn(uncover(page((WRITING, BLACK), (LINES, BLUE)), labels)), page((WRITING, BLACK)), LINES
    )


def test_a_stain_of_the_writings_own_hue_is_known_by_its_breadth():
    uncovered = uncover(page((WRITING, 1.5 * BROWN), (BAND, BROWN)), marks())
    assert uncovered.model.ground
    lightness = drawn(uncovered).mean(2)
    assert (
        lightness[inner(WRITING & BAND)].mean() < 0.55
        and np.quantile(lightness[inner(BAND) & clear_of(WRITING)], 0.05) > 0.85
    )


def test_everything_but_the_desired_ink_can_go():
    labels = marks()
    result = drawn(uncover(page((WRITING, BLACK), (LINES, BLUE), (SPARE, RED)), labels * (labels != 3)))
    assert np.abs(result - page((WRITING, BLACK)))[LINES | SPARE | WRITING].mean() < 0.02


def test_with_no_desired_ink_all_that_is_not_painted_stays():
    labels = marks()
    result = drawn(uncover(page((WRITING, BLACK), (SPARE, RED), (LINES, BLUE)), labels * (labels != 2)))
    assert_uncovered(result, page((WRITING, BLACK), (SPARE, RED)), LINES)


def test_exchanged_roles_take_print_out_of_a_marker():
    reading = read(page((WRITING, BLUE), (BAND, YELLOW)), marks()).exchanged()
    result = drawn(Uncovered(reading.evened, fit_overlap(reading)))
    assert np.abs(result[inner(WRITING & BAND)] - PAPER * np.exp(-0.95 * YELLOW)).mean() < 0.04


def test_faint_inks_separate_as_strong_ones_do():
    image = page((WRITING, BLACK / 300), (LINES, BLUE / 300), noise=2e-5)
    truth = page((WRITING, BLACK / 300), noise=2e-5)
    assert_uncovered(drawn(uncover(image, marks())), truth, LINES, 1 / 200)


def test_chalk_is_removed_from_dark_paper():
    slate, inks = np.float32([0.25, 0.3, 0.3]), np.float32([[-0.9, -0.7, 0.1], [-0.3, -0.5, -0.6]])
    result = drawn(uncover(page((WRITING, inks[0]), (LINES, inks[1]), paper=slate), marks()))
    assert np.abs(result - slate)[LINES & clear_of(WRITING)].mean() < 0.015


@pytest.mark.parametrize(
    ("paper", "writing", "cover"),
    [(0.7, 1, 0.05), (0.7, 0.05, 1), (0.1, -1.5, 0)],
    ids=["cover clears", "writing clears", "writing glows"],
)
@pytest.mark.parametrize("channels", [1, 3])
def test_a_capture_parts_black_from_black(paper, writing, cover, channels):
    papers, kept, removed = (
        np.r_[scan[:channels], more] for scan, more in ((PAPER, paper), (BLACK, writing), (BLACK, cover))
    )
    result = drawn(uncover(page((WRITING, kept), (LINES, removed), paper=papers), marks(), channels))
    assert_uncovered(result, page((WRITING, kept), paper=papers), LINES)


def test_many_captures_are_grouped():
    papers, fading = np.r_[PAPER, np.full(30, 0.7)], np.linspace(1, 0, 30)
    image = page((WRITING, np.r_[BLACK, np.ones(30)]), (LINES, np.r_[BLACK, fading]), paper=papers)
    assert_uncovered(drawn(uncover(image, marks())), page((WRITING, BLACK)), LINES)


def test_one_ink_under_both_brushes_is_refused():
    with pytest.raises(Refusal, match="same colour"):
        read(page((WRITING, BLUE), (LINES, BLUE)), marks())


@pytest.mark.parametrize(
    ("glare", "hiding", "light"), [(0, 0, 0.125), (0.05, 0, 0.25 - 0.2 * 0.5 / 0.95), (0, 0.5, 0.1875)]
)
def test_worked_swatches(glare, hiding, light):
    """Stacked filters pass 0.5 * 0.25. Glare keeps 0.05 out of reach; a hiding of 0.5 lets half through."""
    grain = Grain(np.eye(3), np.zeros(3), 3)
    under, over = (grain.ratios(np.full((1, 3), share)) for share in (0.5, 0.25))
    assert grain.light(overlap(under, over, glare, hiding, grain)) == pytest.approx(light)


def test_it_cannot_see_under_dense_cover_and_says_so():
    heavy = BAND * np.where(Y > 70, 5, 0.5)
    reading = read(page((WRITING, BLUE), (heavy, BLACK)), marks())
    uncovered = Uncovered(reading.evened, fit_overlap(reading))
    blind = uncovered.doubts(whole(uncovered, 1))[..., 0]
    assert blind[75:110, 140:260].mean() > 0.8 and blind[30:65, 140:260].mean() < 0.1
    assert checks.blind_share(reading, uncovered) > 0.3


def test_the_checks_see_cover_that_survives_and_writing_that_fades():
    image = page((WRITING, BLACK), (LINES, BLUE))
    reading, same, blank = read(image, marks()), Held(image), Held(page((WRITING, 0 * BLACK)))
    assert [
        check(reading, result) for check in (checks.surviving, checks.fading) for result in (same, blank)
    ] == [1, 0, 0, 1]


@pytest.mark.parametrize("shrink", [1, 2])
def test_no_pixel_depends_on_the_box_that_is_asked_for(shrink):
    uncovered = uncover(busy(2).rgb, painted(busy(2), "along"))
    assert np.array_equal(
        uncovered.read((131, 7, 333, 190), shrink),
        uncovered.read(whole(uncovered, shrink), shrink)[7:190, 131:333],
    )


def test_twice_the_pixels_or_another_dab_of_paper_give_the_same_picture():
    made, labels = busy(2), painted(busy(2), "along")
    first = drawn(uncover(made.rgb, labels))
    doubled = drawn(uncover(*(each.repeat(2, 0).repeat(2, 1) for each in (made.rgb, labels))))[::2, ::2]
    labels[5:20, 770:795] = 1
    for other in (doubled, drawn(uncover(made.rgb, labels))):
        assert np.mean(np.abs(other - first).max(2) > 0.04) < 0.005


@pytest.mark.parametrize("seed", range(24))
def test_any_three_patches_give_a_finite_picture_or_a_refusal(seed):
    rng = np.random.default_rng(seed)
    colours = (
        rng.uniform(-0.2, 1.2, (3, 3)).clip(0, 1)
        if seed % 3
        else rng.permutation([[0], [0.5], [1]]) * np.ones(3)
    )
    labels = np.repeat([1, 2, 3], rng.choice([1, 4, 30]))[:, None].repeat(rng.choice([12, 50]), 1)
    image = np.float32(colours[labels - 1] + rng.normal(0, rng.choice([0, 0.01]), (*labels.shape, 3))).clip(
        0, 1
    )
    try:
        uncovered = uncover(image, labels)
    except Refusal:
        return
    assert np.isfinite([drawn(uncovered), uncovered.amounts(whole(uncovered, 1))]).all()
