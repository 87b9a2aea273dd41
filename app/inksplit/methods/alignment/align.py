"""Aligning a capture to its scan: roughly by features, then closely by patches, from coarse to fine."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from inksplit.basics import Points, Progress, Refusal, Values, unwatched
from inksplit.methods.alignment.features import Features, find_features, rough_homographies
from inksplit.methods.alignment.fit import fit
from inksplit.methods.alignment.geometry import lattice, magnification, to_capture, to_scan, within
from inksplit.methods.alignment.levels import Levels, size_of
from inksplit.methods.alignment.marks import unshared_marks
from inksplit.methods.alignment.patches import SIDE, Matches, measure
from inksplit.methods.alignment.transform import Alignment

OVERVIEW = 0.6e6  # pixels of each picture in which features are sought first
CLOSER, CLOSE_UP = 4e6, 0.04e6  # and then, in case one picture shows only a small part of the other
COARSE = 1.2e6  # the most pixels of the shared part on the first level that is measured
PATCHES = 450  # the most on a level
WIDE_SEARCH, NEAR_SEARCH = 10, 4  # pixels of the measured level
AGREEING = 1.5  # pixels of the measured level; by chance, one match in fifty of a wide search is so near
FEWEST = 10  # agreeing patches
LEAST_SHARE = 0.2  # of the patches in which both pictures show marks
# Shares of marks on the other picture's bare paper. Another page exceeds both: other cheques of one bank
# gave at least 0.09 and 0.08, and bands of one page anything and under 0.01. The second limit lies midway
# between those, as a ratio.
VANISHING, APPEARING = 0.05, 0.03
NEGLIGIBLE = 0.5  # pixels: resampling would blur more than so small a shift

NO_MATCH = "shares too few marks with the scan to be aligned, and may show another page"
OTHER_WRITING = "has the scan's layout but other writing, so it seems to show another page"


class Mismatch(Refusal):
    """A capture that could not be aligned. The message follows its name."""


@dataclass(frozen=True, eq=False)
class _Stage:
    alignment: Alignment
    matches: Matches
    misses: Values  # in pixels of the scan
    level: int

    @property
    def agreeing(self) -> int:
        return int((self.misses < AGREEING * 2**self.level).sum())


def align(
    scan: Levels,
    capture: Levels,
    guess: Alignment | None = None,
    progress: Progress = unwatched,
    negligible: float = NEGLIGIBLE,
) -> Alignment:
    """Where the capture lies on the scan; both are pyramids. Raises Mismatch if it is of another page.

    A `guess` is tried first: a neighbouring band's alignment or, for a capture of the scan's size, the
    scan's own frame. It is kept if measuring moves nine in ten places by under `negligible` pixels. It is
    also kept, with no `error`, for a capture too blank to be measured, if no mark contradicts it.
    """
    own_frame = Alignment() if size_of(scan[0]) == size_of(capture[0]) else None
    guess = guess or own_frame
    cause = NO_MATCH
    for start in _starts(scan, capture, guess, progress):
        if stage := _coarse(scan, capture, start):
            vanishing, appearing = unshared_marks(scan, capture, stage.alignment, stage.level)
            if vanishing < VANISHING or appearing < APPEARING:
                progress(0.8)
                return _recorded(
                    _fine(scan, capture, stage), [each for each in (own_frame, guess) if each], negligible
                )
            cause = OTHER_WRITING
            if start is not guess:
                break
    if guess and cause is NO_MATCH and _too_blank(scan, capture, guess):
        return replace(guess, matches=0, error=None)
    raise Mismatch(cause)


def refined(scan: Levels, capture: Levels, start: Alignment) -> Alignment:
    """An alignment by hand, made closer by measuring. The examiner has said that it is the same page."""
    if stage := _coarse(scan, capture, start):
        return replace(_recorded(_fine(scan, capture, stage), [], 0), points=start.points)
    raise Mismatch("shares too few marks with the scan for the points to be improved on")


def checked(scan: Levels, capture: Levels, alignment: Alignment) -> Alignment:
    """The same transform, with the error that remains where the two pictures can be matched."""
    matches = measure(scan, capture, alignment, *_grid(scan, capture, alignment), WIDE_SEARCH)
    if len(matches.on_scan) < max(FEWEST, LEAST_SHARE * matches.compared):
        return replace(alignment, matches=0, error=None)
    misses = np.hypot(*(to_scan(alignment, matches.on_capture) - matches.on_scan).T)
    return _with_error(alignment, misses)


def _too_blank(scan: Levels, capture: Levels, guess: Alignment) -> bool:
    """Whether the capture shows next to nothing, on the scan's marks or beside them."""
    centres, level = _grid(scan, capture, guess)
    if measure(scan, capture, guess, centres, level, NEAR_SEARCH).compared >= 2 * FEWEST:
        return False
    return unshared_marks(scan, capture, guess, level)[1] < APPEARING


def _starts(
    scan: Levels, capture: Levels, guess: Alignment | None, progress: Progress
) -> Iterator[Alignment]:
    """Rough alignments, the cheapest first."""
    if guess:
        yield guess
    for pair in _feature_pairs(scan, capture, progress):
        for homography in rough_homographies(*pair)[:2]:
            yield Alignment(tuple(homography.ravel().tolist()))


def _feature_pairs(scan: Levels, capture: Levels, progress: Progress) -> Iterator[tuple[Features, Features]]:
    progress(0.1)
    ours, theirs = find_features(scan, OVERVIEW), find_features(capture, OVERVIEW)
    yield ours, theirs
    if ours.pixel > 1.4:
        progress(0.4)
        yield find_features(scan, CLOSER), find_features(capture, CLOSE_UP)
    if theirs.pixel > 1.4:
        progress(0.6)
        yield find_features(scan, CLOSE_UP), find_features(capture, CLOSER)


def _finest_level(scan: Levels, capture: Levels, alignment: Alignment) -> int:
    """The level of the scan below which the capture has no more detail to offer."""
    coarseness = 1 / max(magnification(alignment, size_of(capture[0])), 1e-3)
    return int(np.clip(np.log2(coarseness) + 0.25, 0, len(scan) - 1))


def _grid(scan: Levels, capture: Levels, alignment: Alignment) -> tuple[Points, int]:
    """Centres of patches, spaced for the part that both pictures show, and the level to begin on."""
    width, height = size_of(scan[0])
    probes = lattice(np.linspace(0, width - 1, 64), np.linspace(0, height - 1, 64))
    area = width * height * max(within(to_capture(alignment, probes), size_of(capture[0])).mean(), 0.005)
    level = int(np.ceil(np.log2(area / COARSE) / 2))
    level = min(max(level, _finest_level(scan, capture, alignment)), len(scan) - 1)
    step = max(np.sqrt(area / PATCHES), SIDE / 2 * 2**level)
    return lattice(*(np.arange(side % step / 2, side, step) for side in (width, height))), level


def _step(
    scan: Levels, capture: Levels, start: Alignment, centres: Points, level: int, search: int
) -> _Stage | None:
    matches = measure(scan, capture, start, centres, level, search)
    if len(matches.on_scan) < FEWEST:
        return None
    fitted = fit(matches, start, size_of(scan[0]), 2**level)
    stage = _Stage(fitted.alignment, matches, fitted.misses, level)
    return stage if stage.agreeing >= FEWEST else None


def _coarse(scan: Levels, capture: Levels, start: Alignment) -> _Stage | None:
    """Spread the fit from where the start was right to the whole page; None if too little agrees."""
    agreed = 0
    for _ in range(5):
        if not (stage := _step(scan, capture, start, *_grid(scan, capture, start), WIDE_SEARCH)):
            return None
        settled = _apart(stage.alignment, start, stage.matches.on_scan).max() < NEAR_SEARCH * 2**stage.level
        if settled or stage.agreeing < 1.05 * agreed:
            break
        start, agreed = stage.alignment, stage.agreeing
    assert stage
    enough = max(LEAST_SHARE * stage.matches.compared, len(stage.misses) / 2)
    return stage if stage.agreeing >= enough else None


def _fine(scan: Levels, capture: Levels, stage: _Stage) -> _Stage:
    """Look closer at the matched places, for as long as most still match: blur and grain end that."""
    finest = _finest_level(scan, capture, stage.alignment)
    for level in range(max(stage.level - 1, finest), finest - 1, -1):
        centres = stage.matches.busiest if level < stage.level else stage.matches.on_scan
        closer = _step(scan, capture, stage.alignment, centres, level, NEAR_SEARCH)
        if not closer or closer.agreeing < stage.agreeing / 2:
            break
        stage = closer
    return stage


def _apart(one: Alignment, other: Alignment, places: Points) -> Values:
    """How far two alignments differ at places on the scan, in its pixels."""
    return np.hypot(*(to_scan(other, to_capture(one, places)) - places).T)


def _recorded(stage: _Stage, simpler: list[Alignment], negligible: float) -> Alignment:
    """The fit with its error; or the first of some `simpler` alignments that is as good, with its own."""
    near = stage.misses < 2 * AGREEING * 2**stage.level  # the others are mismatches, not errors
    for other in simpler:
        apart = _apart(stage.alignment, other, stage.matches.on_scan[near])
        if np.percentile(apart, 90) < negligible:
            return _with_error(other, np.hypot(apart, stage.misses[near]))
    return _with_error(replace(stage.alignment, method="automatic"), stage.misses[near])


def _with_error(alignment: Alignment, misses: Values) -> Alignment:
    return replace(alignment, matches=len(misses), error=round(float(np.percentile(misses, 90)), 2))
