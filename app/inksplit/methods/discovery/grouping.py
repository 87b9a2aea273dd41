"""Sorting words by ink.

Neighbouring words join into passages, and passages into groups, for as long as one pen could explain them.
Joining neighbours first keeps chance from sorting one pen's words into two groups. Each word then goes to
the group that it fits best, or to none.
"""

from dataclasses import dataclass

import numpy as np

from inksplit.basics import Array, Points, Values
from inksplit.methods.comparison.description import Description, describe, entry_moments, moments, weights
from inksplit.methods.comparison.division import CUTS
from inksplit.methods.comparison.one_pen import ONE_PEN, ratios
from inksplit.methods.comparison.pieces import SCRAP, Pieces, sums
from inksplit.methods.comparison.verdict import FEWEST_PIECES, SURELY_DIVIDED

UNPLACED, PRINTED = -1, -2

# These were chosen on the cheques in docs/validation.md.
NEIGHBOURS, REACH = 6, (60.0, 12.0)  # a word may join this many, within these stroke widths across and down
PASSAGE, GROUP = 0.8, 1.1  # lots join where their `unlikeness` is less
SMALLEST_WORD, SMALLEST_PASSAGE, SMALLEST_GROUP = 3, 8, 16  # pieces
PRINT_WORD, PRINT_PASSAGE = 3.0, 2.0  # log odds that leave no doubt; a group needs only even odds
LIKE_PRINT, HANDWRITTEN = 1.5, -1.0  # or, within this ratio of print's colour, any odds above these
MOST_DARKNESS = 0.8  # that unequal darkness adds to `unlikeness`, so that darkness alone parts no groups
MOST_PASSAGES = 200  # the largest make the groups
TAILS = 8  # Student's degrees of freedom for a piece about its group's line
FITS = 5.0  # standard deviations from that line, for most of a word
CONTEXT, MOST_CONTEXT = 0.5, 3.0  # the weight of each neighbour's log odds, and their bound
CLEARER = 1.0  # log odds of the best group over the next, for a word to be placed


@dataclass(frozen=True)
class Words:
    pieces: Pieces
    word: Values  # of each piece
    centre: Points  # of each word, in stroke widths
    print_odds: Values
    moments: Array

    @property
    def size(self) -> Values:
        return describe(self.moments).count

    def lots(self, lot: Values) -> tuple[Array, Values]:
        """The moments, without strays, and the mean print odds of the words with each number from 0."""
        count, of_piece = (
            int(lot.max(initial=-1)) + 1,
            np.where(self.pieces.length > SCRAP, lot[self.word], -1),
        )
        rows = [entry_moments(self.pieces.only(of_piece == number)) for number in range(count)]
        size, odds = sums(lot + 1, np.c_[self.size, self.size * self.print_odds], count + 1)[1:].T
        return np.reshape(rows, (count, self.moments.shape[1])), odds / size


def parted(pieces: Pieces, word: Values) -> Values:
    """The words numbered again, with each cut in two where it changes ink, as when letters are added."""
    size = np.bincount(word)
    rank = np.lexsort((pieces.centre[:, 0], word)).argsort() - (np.cumsum(size) - size)[word]
    long = np.flatnonzero(size >= 2 * FEWEST_PIECES)
    rows, place = np.isin(word, long), rank * CUTS // size[word]
    cell = np.searchsorted(long, word[rows]) * CUTS + place[rows]
    totals = sums(cell, moments(pieces, pieces.length > SCRAP)[rows], len(long) * CUTS)
    totals = totals.reshape(len(long), CUTS, totals.shape[1]).cumsum(1)
    before, after = describe(totals), describe(totals[:, -1:] - totals)
    ratio = ratios(before, after).max(-1) * (np.minimum(before.count, after.count) >= FEWEST_PIECES)
    last = np.full(len(size), CUTS)
    last[long] = np.where(ratio.max(1) > SURELY_DIVIDED, ratio.argmax(1), CUTS)
    return np.unique(2 * word + (place > last[word]), return_inverse=True)[1]


def gather_words(pieces: Pieces, word: Values, width: float, print_odds: Values) -> Words:
    count = len(print_odds)
    centre = sums(word, pieces.centre, count) / np.bincount(word)[:, None] / width
    rows = sums(word, moments(pieces, pieces.length > SCRAP), count)
    return Words(pieces, word, centre, print_odds.clip(-6, 6), rows)


def neighbours(centres: Points) -> Array:
    """(N, 2): each word with those near it, above all on its own line."""
    from scipy.spatial import KDTree

    places = centres / REACH
    near = KDTree(places).query(places, NEIGHBOURS + 1, distance_upper_bound=1)[1][:, 1:]
    links = np.c_[np.arange(len(places)).repeat(NEIGHBOURS), near.ravel()]
    return links[links[:, 1] < len(places)]


def unlikeness(a: Description, b: Description) -> Values:
    """The ratio to the one-pen limit, raised somewhat where one lot is darker than chance would make it."""
    error = np.sqrt(0.02**2 + (a.spread + b.spread) * (1 / a.count + 1 / b.count))
    return np.hypot(
        ratios(a, b).max(-1), np.minimum(np.abs(a.darkness - b.darkness) / error / 6, MOST_DARKNESS)
    )


def merged(rows: Array, links: Array, limit: float) -> Values:
    """A number for each row of moments. `links` is (N, 2): the rows that may join.

    In each round, every two lots that are each other's closest join, if their unlikeness is under `limit`.
    """
    lot = np.arange(len(rows))
    while True:
        links = np.sort(links[links[:, 0] != links[:, 1]], 1)
        links = np.c_[np.divmod(np.unique(links[:, 0] * len(rows) + links[:, 1]), len(rows))]
        lines = describe(rows)
        cost = unlikeness(lines[links[:, 0]], lines[links[:, 1]])
        close = links[np.argsort(cost, kind="stable")[: np.count_nonzero(cost < limit)]]
        if not len(close):
            return lot
        closest = np.full(len(rows), len(close))
        np.minimum.at(closest, close.ravel(), np.arange(len(close)).repeat(2))
        first, second = close[(closest[close] == np.arange(len(close))[:, None]).all(1)].T
        joins = np.arange(len(rows))
        joins[second] = first
        joins = np.unique(joins, return_inverse=True)[1]
        lot, links, rows = joins[lot], joins[links], sums(joins, rows, joins.max() + 1)


def largest(lot: Values, size: Values, smallest: int, most: int) -> Values:
    """The lots numbered again from the largest down, and -1 for those left out."""
    total = np.bincount(lot + 1, size)[1:]
    kept = np.argsort(-total, kind="stable")[: min(most, np.count_nonzero(total >= smallest))]
    number = np.full(len(total) + 1, -1)
    number[kept] = np.arange(len(kept))
    return number[lot]


def fit_to(words: Words, line: Description) -> tuple[Values, Values]:
    """Each piece's log likelihood under one group, and whether it lies near that group's line."""
    pieces = words.pieces
    steadiness = weights(pieces) / np.average(weights(pieces), weights=weights(pieces))
    variance = line.variance + 0.002**2
    squares = (pieces.tint - line.tint_at(pieces.darkness)) ** 2 / variance * steadiness[:, None]
    darkness = (pieces.darkness - line.darkness) ** 2 / line.spread * steadiness
    bands = len(variance)
    surprise = (TAILS + bands) * np.log1p(squares.sum(1) / TAILS) + np.log(variance).sum()
    surprise += ((TAILS + 1) * np.log1p(darkness / TAILS) + np.log(line.spread)) / 2  # at half weight
    return -surprise / 2, squares.sum(1) < FITS**2 + bands - 2


def placed(words: Words, lines: Description, printed: Values, near: Array) -> Values:
    """Each word's group, by its own pieces, its shape and its neighbours."""
    count, length = len(words.centre), words.pieces.length
    likelihood, fits = (
        np.stack(part, 1) for part in zip(*(fit_to(words, lines[n]) for n in range(len(printed))))
    )
    likelihood = np.maximum(likelihood - likelihood.max(1, keepdims=True), -6)  # no piece decides alone
    score = sums(words.word, likelihood * np.minimum(length / 3, 1)[:, None], count) / ONE_PEN.sampling
    score += np.where(printed, 0.5, -0.5) * words.print_odds[:, None]
    score -= score.max(1, keepdims=True)
    score += CONTEXT * sums(near[:, 0], np.maximum(score, -MOST_CONTEXT)[near[:, 1]], count)
    best, names = score.argmax(1), np.where(printed, PRINTED, np.arange(len(printed)))
    next_best = np.where(names == names[best][:, None], -np.inf, score).max(1)
    fitting = np.bincount(words.word, length * (fits[np.arange(len(length)), best[words.word]] - 0.5)) > 0
    return np.where(
        fitting & (score.max(1) - next_best > CLEARER) & (words.size > 1.5), names[best], UNPLACED
    )


def sort_words(words: Words, palest: float) -> Values:
    """Each word's group from 0 up, PRINTED or UNPLACED. Groups under `palest` are the paper's pattern."""
    used = np.flatnonzero(words.size >= SMALLEST_WORD)
    lot = np.full(len(words.centre), UNPLACED)
    if not len(used):
        return lot
    near = neighbours(words.centre[used])
    odds = words.print_odds[used][near]
    lot[used] = merged(
        words.moments[used], near[(odds.min(1) > -PRINT_WORD) | (odds.max(1) < PRINT_WORD)], PASSAGE
    )
    lot = largest(lot, words.size, SMALLEST_PASSAGE, MOST_PASSAGES)
    rows, odds = words.lots(lot)
    printed = odds > PRINT_PASSAGE
    lot = np.append(merged(rows, np.argwhere(printed[:, None] == printed), GROUP), UNPLACED)[lot]
    lot = largest(lot, words.size, SMALLEST_GROUP, MOST_PASSAGES)
    rows, odds = words.lots(lot)
    if len(rows):
        lines = describe(rows)
        like_print = (
            ratios(describe(rows[:, None]), describe(rows[None, odds > 0])).max(-1) < LIKE_PRINT
        ).any(1)
        printed = (odds > np.where(like_print, HANDWRITTEN, 0)) | (lines.darkness < palest)
        # A long word's colour would outweigh any shape, so what is plainly type stays with its print.
        typed = np.append(printed, False)[lot] & (words.print_odds > PRINT_WORD)
        lot = np.where(typed, PRINTED, placed(words, lines, printed, used[near]))
    return np.where((lot == UNPLACED) & (words.print_odds > PRINT_WORD), PRINTED, lot)
