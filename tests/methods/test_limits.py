import numpy as np

from inksplit.methods.removal.limits import fit_limits
from inksplit.methods.samples import gather

PAPER = np.array([0.9, 0.9, 0.86])
BLUE, BLACK, RED = np.array([[1.4, 0.9, 0.1], [1.0, 1.0, 1.0], [0.05, 1.6, 1.5]])  # densities


def pixels(*layers, seed=0, count=4000):
    """Each layer is an ink's density and the range of its thickness."""
    rng = np.random.default_rng(seed)
    density = sum(ink * rng.uniform(*thickness, (count, 1)) for ink, thickness in layers)
    return np.clip(PAPER * np.exp(-density) + rng.normal(0, 0.006, (count, 3)), 0, 1).astype(np.float32)


def limits_of(desired, cover, heaviest):
    writing, scribble = (desired, (0.5, 1)), (cover, (0.2, heaviest))
    marks = pixels(), pixels(writing, seed=1), pixels(scribble, seed=2)
    return fit_limits(gather(*marks, np.vstack([*marks, pixels(writing, scribble, seed=3)])))


def flagged(scores):
    return np.mean(scores > 1)


def test_only_dense_cover_is_blind():
    limits = limits_of(BLUE, BLACK, 4)
    assert flagged(limits.blind(pixels((BLACK, (3.2, 4))))) > 0.95
    for clear in (pixels(), pixels((BLUE, (0.5, 1))), pixels((BLACK, (0.3, 1)))):
        assert flagged(limits.blind(clear)) < 0.01


def test_a_cover_of_the_same_hue_is_blind():
    limits = limits_of(BLUE, BLUE, 2.5)
    assert flagged(limits.blind(pixels((BLUE, (1.2, 1.6))))) > 0.5


def test_another_page_of_the_same_inks_is_explained():
    limits = limits_of(BLACK, BLUE, 1.2)
    for layers in ([], [(BLACK, (0, 1.2))], [(BLUE, (0, 1.4))], [(BLACK, (0, 1)), (BLUE, (0, 1.2))]):
        assert flagged(limits.unexplained(0.97 * pixels(*layers, seed=9))) < 0.01


def test_a_third_ink_is_unexplained_and_not_blind():
    limits, red = limits_of(BLACK, BLUE, 1.2), pixels((RED, (0.4, 1)))
    assert flagged(limits.unexplained(red)) > 0.99
    assert flagged(limits.blind(red)) == 0


def test_scores_are_finite_and_change_gradually():
    limits = limits_of(BLUE, BLACK, 4)
    colours = np.random.default_rng(0).random((20_000, 3), np.float32)
    for score in (limits.blind, limits.unexplained):
        assert np.abs(score(colours + 1e-4) - score(colours)).max() < 0.05
