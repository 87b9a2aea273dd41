"""The rule that turns measurements into findings, for one pair of entries or for thousands."""

from dataclasses import dataclass, fields

import numpy as np

from inksplit.basics import Array
from inksplit.methods.comparison.description import Description, describe
from inksplit.methods.comparison.entry import Entry

DIFFERENT, NOT_DISTINGUISHED, INCONCLUSIVE = "different", "not-distinguished", "inconclusive"

# Why a finding is inconclusive.
LITTLE_INK = "too little ink"
NO_COLOUR = "no colour in the scan"
DIFFERENT_DEVICES = "scans from different devices"
TWO_INKS = "an entry holds two inks"
CLIPPING = "clipping"
BORDERLINE = "close to the one-pen limit"
NO_COMMON_DARKNESS = "no darkness in common"
DIFFERENT_PAPER = "different paper beneath"
CONTROL_VARIES = "the control varies too much"

# A pair's outcome is stored as its place in this list.
OUTCOMES = (
    DIFFERENT,
    NOT_DISTINGUISHED,
    LITTLE_INK,
    NO_COLOUR,
    DIFFERENT_DEVICES,
    TWO_INKS,
    CLIPPING,
    BORDERLINE,
    NO_COMMON_DARKNESS,
    DIFFERENT_PAPER,
    CONTROL_VARIES,
)

UNMEASURED = (LITTLE_INK, NO_COLOUR, DIFFERENT_DEVICES)  # the ratio of such a pair means nothing

FEWEST_PIECES = 5  # about 20 stroke widths of line, or 7 mm of ballpoint
NEAR_LIMIT = 0.75  # of the one-pen limit; repainting or rescanning moves a ratio by less than the rest
SURELY_DIVIDED = 1.25  # times the limit: the widest of an entry's many divisions is wider than a chosen one
MUCH_CLIPPED, MOST_CLIPPED = 0.5, 0.8
SAME_PAPER, UNLIKE_PAPER = 0.02, 0.1  # log differences between the papers, in lightness or tint


@dataclass(frozen=True)
class Conditions:
    """What, besides its line, bears on a finding about an entry; or on each of many."""

    pieces: Array
    division: Array  # the ratio of its widest, or 0
    clipped: Array
    burnt: Array
    grey: Array

    def __getitem__(self, rows: Array | int) -> "Conditions":
        return Conditions(*(getattr(self, field.name)[rows] for field in fields(self)))


def gathered(entries: list[Entry]) -> tuple[Description, Conditions]:
    rows = [
        (len(e.pieces), e.division.ratio if e.division else 0, e.clipped, e.burnt, e.grey) for e in entries
    ]
    return describe(np.array([entry.moments for entry in entries])), Conditions(*np.array(rows, float).T)


def outcomes(
    ratio: Array,
    lines: tuple[Description, Description],
    conditions: tuple[Conditions, Conditions],
    comparable: Array | bool = True,
) -> Array:
    """Places in `OUTCOMES`. `ratio` is the largest of any band, and the first rule that holds decides.

    `comparable` is false where two scans' colours have no common scale.
    """
    (a, b), (first, second) = lines, conditions
    division, clipped = np.maximum(first.division, second.division), np.maximum(first.clipped, second.clipped)
    paper_change = np.abs(a.paper - b.paper)[..., :3].max(-1)
    # Paper that is burnt out under one entry differs from the other's by an unknown amount.
    paper_unknown = (np.maximum(first.burnt, second.burnt) > MUCH_CLIPPED) & (paper_change > SAME_PAPER)
    apart = np.abs(a.darkness - b.darkness) > 2 * (np.sqrt(a.spread) + np.sqrt(b.spread))
    rules = [
        (np.minimum(first.pieces, second.pieces) < FEWEST_PIECES, LITTLE_INK),
        ((first.grey + second.grey > 0) & ((a.tint.shape[-1] == 2) | (first.grey != second.grey)), NO_COLOUR),
        (np.logical_not(comparable), DIFFERENT_DEVICES),
        ((clipped > MOST_CLIPPED) | paper_unknown, CLIPPING),
        (division > SURELY_DIVIDED, TWO_INKS),
        (ratio > 1, DIFFERENT),
        # Finding nothing says little where the method could hardly have found anything.
        (division > 1, TWO_INKS),
        (ratio > NEAR_LIMIT, BORDERLINE),
        (clipped > MUCH_CLIPPED, CLIPPING),
        (apart, NO_COMMON_DARKNESS),
        (paper_change > UNLIKE_PAPER, DIFFERENT_PAPER),
    ]
    places = [OUTCOMES.index(outcome) for _, outcome in rules]
    return np.select([holds for holds, _ in rules], places, OUTCOMES.index(NOT_DISTINGUISHED)).astype(
        np.uint8
    )


def finding_and_reason(place: int) -> tuple[str, str]:
    outcome = OUTCOMES[place]
    return (outcome, "") if outcome in (DIFFERENT, NOT_DISTINGUISHED) else (INCONCLUSIVE, outcome)
