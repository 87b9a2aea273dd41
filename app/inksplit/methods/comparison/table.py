"""Every pair among many entries, by the same rule as two."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from inksplit.basics import Array, Progress, Values, unwatched
from inksplit.methods.comparison.entry import Entry
from inksplit.methods.comparison.one_pen import TWO_DEVICES, ratios
from inksplit.methods.comparison.verdict import gathered, outcomes

MOST_ENTRIES = 1000


@dataclass(frozen=True)
class PairTable:
    outcome: Array  # (N, N) places in `verdict.OUTCOMES`
    ratio: Array  # (N, N) difference over the one-pen limit, in the band where that is largest
    band: Array  # (N, N) which band that is: 0 for colour, then the captures

    @cached_property
    def unlikeness(self) -> Array:
        """The ratios, drawn in so that one very different ink does not hide how the others lie."""
        return np.log1p(self.ratio.astype(np.float64))

    @cached_property
    def order(self) -> Values:
        """The entries' numbers with like entries together: the leaves of an average-linkage tree."""
        from scipy.cluster.hierarchy import leaves_list, linkage

        return leaves_list(linkage(self.unlikeness[np.triu_indices(len(self.ratio), 1)], "average"))

    @cached_property
    def places(self) -> Array:
        """(N, 2) points as far apart as the entries are unlike, or nearly: Torgerson's classical scaling."""
        squares = self.unlikeness**2
        values, vectors = np.linalg.eigh(
            (squares.mean(0) + squares.mean(1)[:, None] - squares.mean() - squares) / 2
        )
        places = (vectors * np.sqrt(np.maximum(values, 0)))[:, :-3:-1]
        return places * np.where(places[0] > 0, -1, 1)


def compare_all(
    entries: list[Entry], pages: Values, devices: Values, profiles: Values, progress: Progress = unwatched
) -> PairTable:
    """`pages`, `devices` and `profiles` number each entry's own, with 0 for no profile.

    Two devices can be compared only through a profile of each.
    """
    lines, conditions = gathered(entries)
    shape = (len(entries),) * 2
    outcome, ratio, band = np.zeros(shape, np.uint8), np.zeros(shape, np.float32), np.zeros(shape, np.uint16)
    for row in range(len(entries)):  # a row at a time, to bound the memory
        found, two = ratios(lines[row], lines, pages != pages[row]), profiles != profiles[row]
        found[two] = ratios(lines[row], lines[two], True, TWO_DEVICES)
        ratio[row], band[row] = found.max(1), found.argmax(1)
        comparable = np.where(two, profiles * profiles[row] > 0, devices == devices[row])
        outcome[row] = outcomes(found.max(1), (lines[row], lines), (conditions[row], conditions), comparable)
        progress((row + 1) / len(entries))
    return PairTable(outcome, ratio, band)
