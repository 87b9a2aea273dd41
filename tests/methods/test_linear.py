import numpy as np
import pytest

from inksplit.basics import Refusal
from inksplit.methods.removal.features import angles, direction, fit_boundary
from inksplit.methods.removal.histograms import colour_histogram, feature_histogram
from inksplit.methods.removal.linear import Deconvolution, fit_density, fit_svm
from inksplit.methods.samples import gather


def cloud(paper, ink, rng, count=2000, noise=0.004):
    paper, ink = np.array(paper) / 255, np.array(ink) / 255
    return paper + rng.uniform(0.7, 1.1, (count, 1)) * (ink - paper) + rng.normal(0, noise, (count, 3))


def samples(paper=(235, 230, 220), desired=(90, 70, 60), undesired=(60, 90, 190), seed=0):
    rng = np.random.default_rng(seed)
    clouds = [cloud(paper, colour, rng) for colour in (paper, desired, undesired)]
    return gather(*clouds)


def test_equation_3_uses_the_full_length():
    found = angles(np.array([[1.0, 1, 0], [0, 0, -1], [-3, -4, 12]]))
    wanted = [[np.pi / 4, np.pi / 2], [0, 3 * np.pi / 4], [-2.214297, np.pi / 2 - np.arctan(12 / 13)]]
    assert found == pytest.approx(np.array(wanted))


def test_direction_inverts_the_printed_features():
    vectors = np.random.default_rng(1).normal(size=(200, 3))
    found = np.array([direction(point) for point in angles(vectors, centre=2.0)])
    assert found == pytest.approx(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))


def test_a_parameter_point_beyond_the_valid_range_is_the_nearest_direction():
    assert direction(np.array([1.0, 3.0])) == pytest.approx([0, 0, -1], abs=1e-7)


def test_deconvolution_of_a_worked_mixture():
    paper, desired, undesired = np.array([[0.9, 0.9, 0.8], [-0.5, -0.5, -0.5], [-0.4, -0.3, 0.0]])
    model = Deconvolution(False, paper, desired, undesired)
    mixed = (paper + 0.6 * desired + 1.2 * undesired)[None]
    assert model.remove(mixed)[0] == pytest.approx([0.6, 0.6, 0.5])
    assert (model.amount(mixed)[0], model.residual(mixed)[0]) == pytest.approx((0.6, 0))


def test_the_line_is_the_perpendicular_bisector_of_the_parameter_points():
    line = fit_boundary(samples())
    gap = line.points[0] - line.points[1]
    assert len(line.desired) == len(line.undesired) == 200
    assert line.points.mean(0) == pytest.approx(line.crossing)
    assert gap / np.linalg.norm(gap) == pytest.approx(line.normal)
    assert np.linalg.norm(gap) / 2 == pytest.approx(np.abs((line.means - line.crossing) @ line.normal).mean())
    assert ((line.desired - line.crossing) @ line.normal > 0).all()
    assert ((line.undesired - line.crossing) @ line.normal < 0).all()


def test_a_cluster_that_straddles_pi_stays_whole():
    found = samples(paper=(240, 200, 210), desired=(120, 200, 190), undesired=(150, 60, 60))
    model = fit_svm(found)
    assert np.ptp(model.boundary.desired[:, 0]) < 0.2
    assert model.amount(found.desired).mean() == pytest.approx(1, abs=0.15)
    assert model.amount(found.undesired).mean() == pytest.approx(0, abs=0.15)


@pytest.mark.parametrize("fit", [fit_svm, fit_density])
@pytest.mark.parametrize("seed", range(5))
def test_swapped_samples_swap_the_vectors_exactly(fit, seed):
    found = samples(seed=seed)
    one, other = fit(found), fit(found.swapped())
    assert np.array_equal(one.desired, other.undesired) and np.array_equal(one.undesired, other.desired)


@pytest.mark.parametrize("fit", [fit_svm, fit_density])
def test_one_flat_colour_is_refused(fit):
    paper, ink = np.full((100, 3), 0.9), np.tile(np.array([50, 60, 150]) / 255, (100, 1))
    with pytest.raises(Refusal, match="alike"):
        fit(gather(paper, ink, ink))


def test_the_feature_histogram_is_light_for_desired_and_dark_for_undesired():
    found = samples()
    histogram = feature_histogram(found, fit_boundary(found))
    cells = ((histogram.boundary.means - histogram.low) / (histogram.high - histogram.low) * 100).astype(int)
    assert histogram.shade.shape == (100, 100)
    assert histogram.shade[cells[0, 1], cells[0, 0]] > 0.7 and histogram.shade[cells[1, 1], cells[1, 0]] < 0.3
    assert np.median(histogram.shade) == 0.5


def test_the_colour_histogram_counts_each_bin_at_its_mean_colour():
    histogram = colour_histogram(np.array([[0.1, 0.1, 0.1], [0.11, 0.11, 0.11], [1.0, 0.5, 0.0]]))
    assert histogram.counts.tolist() == [2, 1]
    assert histogram.colours == pytest.approx(np.array([[0.105] * 3, [1, 0.5, 0]]))
