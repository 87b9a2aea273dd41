"""A map of the inks on a page, with nothing painted. It is a lead, and never a finding."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import cv2
import numpy as np

from inksplit.basics import Array, Box, Image, Plane, Progress, Refusal, Values, unwatched
from inksplit.methods.comparison.description import describe
from inksplit.methods.comparison.one_pen import ratios
from inksplit.methods.comparison.picture import srgb
from inksplit.methods.comparison.pieces import sums
from inksplit.methods.comparison.strokes import EDGE, Gauge, Page, square
from inksplit.methods.discovery.grouping import PRINTED, gather_words, largest, parted, sort_words
from inksplit.methods.discovery.printing import print_odds
from inksplit.methods.discovery.writing import gauge_region, read_writing, words_of

# Okabe and Ito's colours, then Tol's; a map has no more groups of handwriting than these.
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#D55E00", "#56B4E9", "#332288", "#999933", "#882255")
PRINT_COLOUR, UNPLACED_COLOUR, DIMMED_COLOUR, UNLIKE_COLOUR = "#B4B4B4", "#303030", "#E4E4E4", "#D55E00"
SMALLEST, LARGEST = 32, 60_000_000  # a region's side, and its pixels at the scale of its strokes
PATTERN = 1.25  # a group less than this many times as dark as the faintest ink is the paper's own pattern
PAPER, RULING, FIRST_WORD = range(3)  # values in `InkMap.word`
PAPER_MARK = 255
REVISION = 1  # raised whenever a map changes, as it does with the one-pen model


@dataclass(frozen=True)
class Group:
    value: int  # in the label picture
    printed: bool  # print, ruling and patterns together; otherwise handwriting
    share: float  # of all the ink
    swatch: str  # the ink's own colour, as it would look on white
    box: Box

    @property
    def name(self) -> str:
        return "Print, ruling and pattern" if self.printed else f"Group {self.value}"

    @property
    def colour(self) -> str:
        return PRINT_COLOUR if self.printed else COLOURS[self.value - 1]


@dataclass(frozen=True, eq=False)
class InkMap:
    box: Box
    gauge: Gauge
    groups: tuple[Group, ...]  # handwriting from the largest down, and then print
    word: Plane  # at `gauge.shrink`: PAPER, RULING, or a word's number from FIRST_WORD
    darkness: Plane
    value: Values  # for each number in `word`: its group's, or 0
    moments: Array  # likewise

    @property
    def unplaced(self) -> float:
        """The share of the ink that is in no group."""
        return max(1 - sum(group.share for group in self.groups), 0) if self.word.any() else 0.0

    def summary(self) -> dict[str, Any]:
        groups = [
            {
                "value": group.value,
                "kind": "print" if group.printed else "handwriting",
                "share": round(group.share, 4),
                "swatch": group.swatch,
                "box": list(group.box),
            }
            for group in self.groups
        ]
        return {
            "groups": groups,
            "unassigned": round(self.unplaced, 4),
            "region": list(self.box),
            "stroke_width_px": round(self.gauge.width, 1),
        }

    @cached_property
    def levels(self) -> list[tuple[Plane, Plane]]:
        """`word` and `darkness`, halved again and again. A reduced pixel takes any word that it holds."""
        levels = [(self.word, self.darkness)]
        while min((word := levels[-1][0]).shape) > 1:
            height, width = word.shape[0] // 2, word.shape[1] // 2
            corners = [
                word[row : 2 * height : 2, column : 2 * width : 2] for row in (0, 1) for column in (0, 1)
            ]
            darkness = levels[-1][1][: 2 * height, : 2 * width]
            levels.append(
                (
                    np.maximum.reduce(corners),
                    cv2.resize(darkness, (width, height), interpolation=cv2.INTER_AREA),
                )
            )
        return levels

    def sampled(self, plane: Plane, box: Box, shrink: int = 1, level: int = 0) -> Plane:
        """Part of one of `levels`, and 0 outside the map. `box` is in pixels `shrink` times the page's."""
        step = self.gauge.shrink << level
        rows, columns = (
            (np.arange(box[n], box[n + 2]) * shrink - self.box[n] // step * step) // step for n in (1, 0)
        )
        inside = (
            ((rows >= 0) & (rows < plane.shape[0]))[:, None] & (columns >= 0) & (columns < plane.shape[1])
        )
        return plane.take(rows, 0, mode="clip").take(columns, 1, mode="clip") * inside

    def labels(self, box: Box) -> Plane:
        """Uint8 at full size: 0 for paper and unplaced ink, and otherwise the group's value."""
        return self.sampled(self.value[self.word], box)

    def marks(self, box: Box) -> Plane:
        """As `labels`, but to paint with: strokes with their edges, and paper beside them as PAPER_MARK."""
        width, labels = self.gauge.working_width, self.value[self.word]
        handwriting = np.isin(labels, [group.value for group in self.groups if not group.printed]).view(
            np.uint8
        )
        inked = (self.word > PAPER).view(np.uint8)
        beside = cv2.dilate(handwriting, square(6 * width)) > cv2.dilate(inked, square(3 * width))
        marks = np.where(inked, labels, cv2.dilate(labels, square(EDGE * width)))
        return self.sampled(np.where(beside, np.uint8(PAPER_MARK), marks), box)

    def word_at(self, x: int, y: int) -> int:
        """The word nearest a point of the page, or PAPER if none is within a few stroke widths."""
        reach = round(4 * self.gauge.width)
        words = self.sampled(self.word, (x - reach, y - reach, x + reach + 1, y + reach + 1))
        places = np.argwhere(words >= FIRST_WORD)
        return int(words[*places[((places - reach) ** 2).sum(1).argmin()]]) if len(places) else PAPER

    def unlike(self, word: int) -> Values:
        """Whether each word is in another group than this one or, lacking one, beyond the one-pen limit."""
        value = self.value.astype(int)
        lots = np.where(value[:, None] > 0, sums(value, self.moments, value.max() + 1)[value], self.moments)
        beyond = ratios(describe(lots), describe(lots[word])).max(-1) > 1
        printed = np.isin(value, [group.value for group in self.groups if group.printed])
        unlike = np.where((value > 0) & (value[word] > 0), value != value[word], beyond)
        return unlike & ~printed & (np.arange(len(value)) >= FIRST_WORD)

    def colours(self, only: int = 0, unlike: int = PAPER) -> Array:
        """Each word's sRGB: by group, with `only` one group in colour, or picking out the `unlike`."""
        if unlike:
            return np.where(self.unlike(unlike)[:, None], srgb(UNLIKE_COLOUR), srgb(PRINT_COLOUR))
        names = [
            UNPLACED_COLOUR,
            *(group.colour for group in self.groups),
            PRINT_COLOUR,
        ]  # even with no print
        if only:
            names = [DIMMED_COLOUR if value != only else name for value, name in enumerate(names)]
        return np.array([srgb(name) for name in names])[self.value]

    def picture(self, box: Box, shrink: int, colours: Array) -> Image:
        """sRGB on 0-1: each word in its colour, on white. `box` is in pixels of the page so reduced."""
        level = min(max(shrink // self.gauge.shrink, 1).bit_length(), len(self.levels)) - 1
        word, darkness = (self.sampled(plane, box, shrink, level) for plane in self.levels[level])
        amount = np.minimum(darkness / np.float32(510 * self.gauge.faintest), 1)
        return 1 - amount[..., None] * (1 - colours).take(word, 0)


def map_inks(page: Page, region: Box | None = None, progress: Progress = unwatched) -> InkMap:
    box = region or (0, 0, *page.size)
    if min(box[2] - box[0], box[3] - box[1]) < SMALLEST:
        raise Refusal(f"An ink map needs at least {SMALLEST} pixels each way; choose a larger region.")
    gauge = gauge_region(page, box)
    if (box[2] - box[0]) * (box[3] - box[1]) > LARGEST * gauge.shrink**2:
        raise Refusal("The page is too large to map at once for strokes so fine; choose a region of it.")
    writing = read_writing(page, box, gauge, lambda share: progress(0.7 * share))
    word = parted(writing.pieces, words_of(writing))
    words = gather_words(writing.pieces, word, gauge.working_width, print_odds(writing, word))
    progress(0.8)
    lot = sort_words(words, PATTERN * gauge.faintest)
    value = largest(np.maximum(lot, -1), np.bincount(word, writing.pieces.length), 1, len(COLOURS)) + 1
    print_value = int(value.max(initial=0)) + 1
    value = np.r_[0, print_value, np.where(lot == PRINTED, print_value, value)].astype(np.uint8)
    plane = np.r_[word + FIRST_WORD, RULING, PAPER].astype(np.min_scalar_type(len(value)))[writing.piece]
    labels, inked, groups = value[plane], int(np.count_nonzero(plane)), []
    for number in range(1, print_value + 1):
        pixels, members = (labels == number).view(np.uint8), value[word + FIRST_WORD] == number
        if area := cv2.countNonZero(pixels):
            x, y, width, height = np.multiply(cv2.boundingRect(pixels), gauge.shrink).tolist()
            left, top = writing.box[0] + x, writing.box[1] + y
            colour = np.median(writing.colour[members], 0) if members.any() else np.full(3, 0.5)
            swatch = "#" + np.rint(255 * colour.clip(0, 1)).astype(np.uint8).tobytes().hex()
            groups.append(
                Group(
                    number,
                    number == print_value,
                    area / inked,
                    swatch,
                    (left, top, left + width, top + height),
                )
            )
    progress(1)
    rows = np.pad(words.moments, ((FIRST_WORD, 0), (0, 0)))
    return InkMap(writing.box, gauge, tuple(groups), plane, writing.darkness, value, rows)
