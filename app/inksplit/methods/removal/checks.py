"""Whether a result did, under the examiner's own brushes, what they were painted for."""

import numpy as np

from inksplit.basics import Points, Values
from inksplit.methods.removal.inks import CORE
from inksplit.methods.removal.marks import Reading
from inksplit.methods.removal.overlap import FOREIGN, OWN
from inksplit.methods.removal.page import Page, lengths
from inksplit.methods.removal.picture import BLOCK, Uncovered
from inksplit.methods.samples import draw

MOST_BLOCKS = 4  # of the result that are drawn for each check


def _some(points: Points) -> Points:
    """Those in a few blocks, which are chosen evenly through the points."""
    blocks = points // BLOCK @ (1, 1 << 16)
    return draw(points[np.isin(blocks, draw(np.sort(blocks), MOST_BLOCKS))], 1000)


def _remaining(reading: Reading, result: Page, points: Points) -> Values:
    """The share of each pixel's contrast with the paper that is left, where the scan shows any."""
    points, evened = _some(points), reading.evened
    paper = evened.paper.at(points)
    before, after = (lengths((page.at(points) - paper)[:, : page.channels]) for page in (evened.page, result))
    shown = before > reading.grain.size
    return after[shown] / before[shown]


def surviving(reading: Reading, result: Page) -> float:
    """The share of the painted cover, where it lies alone, that keeps over half of its contrast."""
    left = _remaining(reading, result, reading.alone[2])
    return np.count_nonzero(left > 0.5) / max(len(left), 1)


def fading(reading: Reading, result: Page) -> float:
    """The share of the painted writing that loses over half of its contrast."""
    left = _remaining(reading, result, reading.alone[1])
    return np.count_nonzero(left < 0.5) / max(len(left), 1)


def _scores(uncovered: Uncovered, points: Points) -> Values:
    model = uncovered.model
    return model.doubts.at(model.places(uncovered.evened.at(points)[None]))[0]


def blind_share(reading: Reading, uncovered: Uncovered) -> float:
    """The share of the ink under the cover's brushes where a stroke cannot be told from none."""
    points = draw(np.vstack([pixels.points for pixels in reading.remove]), 2000)
    return float(np.mean(_scores(uncovered, points)[:, 0] > 1))


def unexplained_share(uncovered: Uncovered, inked: Points) -> float:
    """The share of these pixels whose colour is no swatch's own, or is an overlap's with no cover near.

    The latter is how a cover looks through another scanner or camera, and it would be left in place.
    """
    if not len(inked):
        return 0.0
    foreign = _scores(uncovered, inked)[:, 1] > np.mean(OWN) / np.mean(FOREIGN)
    model, evened = uncovered.model, uncovered.evened
    covered = inked[~foreign & (model.amounts.at(model.places(evened.at(inked)[None]))[0, :, 1] > CORE)]
    some = _some(covered)
    left = np.count_nonzero((uncovered.at(some) == evened.page.at(some)).all(1)) / max(len(some), 1)
    return float(np.mean(foreign) + left * len(covered) / len(inked))
