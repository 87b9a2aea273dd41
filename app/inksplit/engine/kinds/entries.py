"""Many entries, on any pages: the finding for every pair."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

import numpy as np

from inksplit.basics import Array, Box, Progress, Refusal
from inksplit.case.capture import Bands
from inksplit.case.page import Page
from inksplit.case.work import Analysis, Ink, Work
from inksplit.colour.table import to_floats
from inksplit.engine.devices import device_of, for_page, named_in_file
from inksplit.engine.kind import BLUE, Brush, Kind
from inksplit.engine.rates import Rate, rates_of
from inksplit.engine.renderers import NeighbourRenderer, Renderer
from inksplit.engine.result import Result
from inksplit.engine.sources import Source, Sources, mask_of
from inksplit.engine.writing import (
    ACROSS_PAGES,
    CAPTURES,
    ONE_PAGE,
    ONE_PEN_PAIRS,
    chosen_by_map,
    entry_under,
    page_of,
)
from inksplit.imaging.marks import rasterise
from inksplit.memo import Memo
from inksplit.methods.comparison import verdict, wording
from inksplit.methods.comparison.entry import Entry
from inksplit.methods.comparison.one_pen import BEYOND, BEYOND_ACROSS, ONE_PEN, REVISION
from inksplit.methods.comparison.table import MOST_ENTRIES, PairTable, compare_all

ENTRY = Brush("desired", "Entry", BLUE, "the strokes of one entry", "Entry")
COLUMNS = ("a", "b", "finding", "reason", "difference_over_limit", "differs_most_in", "a_page", "b_page")
UNPAINTED = 0.25  # of the page's own contrast, in the picture


@dataclass(frozen=True, eq=False)
class Measured:
    entry: Entry
    box: Box
    bands: tuple[str, ...]
    device: str  # as its file names it
    colour_space: str
    warnings: tuple[str, ...]  # about its page


@dataclass(frozen=True, eq=False)
class Passage:
    """One entry: an ink's paint on one page."""

    name: str
    ink: Ink
    page: Page
    profile: str  # the digest of the one that it was read through, if any
    measured: Measured

    @property
    def caption(self) -> str:
        return self.name if self.page.title in self.name else f"{self.name}, on {self.page.title}"

    @property
    def device(self) -> tuple[str, str]:
        """One device's files in two colour spaces are not on one scale either."""
        return device_of(self.page, self.measured.device), self.measured.colour_space


# Painting one entry must not read again the pages of all the others.
_MEASURED = Memo[Measured](2**26, lambda measured: 4 * measured.entry.pieces.tint.nbytes + 2000)


@dataclass(frozen=True, eq=False)
class Tabled(Result):
    passages: tuple[Passage, ...]
    table: PairTable

    @property
    def methods(self) -> dict[str, str]:
        return {"comparison": "comparison of entries"}

    @property
    def parameters(self) -> dict[str, Any]:
        upper = np.triu_indices(len(self.passages), 1)
        return {
            "entries": [
                {"ink": each.ink.id, "page": each.page.id, "box": each.measured.box} for each in self.passages
            ],
            "outcomes": verdict.OUTCOMES,
            "outcome_of_each_pair": self.table.outcome[upper],
            "ratio_of_each_pair": self.table.ratio[upper].astype(float).round(2),
            "one_pen": ONE_PEN,
            "error_rates": self.rates,
        }

    @property
    def title(self) -> str:
        return "The entries"

    @property
    def reading(self) -> str:
        return "The painted entries on this page are shown as scanned, and the rest is faded."

    @property
    def counts(self) -> Counter[str]:
        """Of pairs, by finding."""
        counts = Counter(dict.fromkeys(wording.HEADLINES, 0))
        for place, count in enumerate(
            np.bincount(self.table.outcome[np.triu_indices(len(self.passages), 1)])
        ):
            counts[verdict.finding_and_reason(place)[0]] += int(count)
        return counts

    @property
    def finding(self) -> str:
        counts = ", ".join(f"{count} {finding}" for finding, count in self.counts.items())
        return f"{counts} (table {hashlib.sha256(self.table.outcome.tobytes()).hexdigest()[:12]})"

    @property
    def warnings(self) -> list[str]:
        """Each names its page, unless it is true of them all."""
        pages = {each.page.title: each.measured.warnings for each in self.passages}
        said = (
            warning if all(warning in others for others in pages.values()) else f"{title}: {warning}"
            for title, warnings in pages.items()
            for warning in warnings
        )
        return list(dict.fromkeys(said))

    @property
    def rates(self) -> list[Rate]:
        return rates_of("comparison").of(
            ONE_PAGE, ACROSS_PAGES, *[CAPTURES] * (len(self.passages[0].measured.bands) > 1)
        )

    @property
    def expected_false(self) -> float:
        """Were all the entries in one pen, at the measured rates or the model's, whichever are higher."""
        on_one = sum(n * (n - 1) // 2 for n in Counter(each.page.id for each in self.passages).values())
        measured = {
            r.use: r.count / r.total for r in self.rates if r.counted == ONE_PEN_PAIRS and not r.simulated
        }
        across = self.counts.total() - on_one
        return on_one * max(measured[ONE_PAGE], BEYOND) + across * max(measured[ACROSS_PAGES], BEYOND_ACROSS)

    @property
    def statement(self) -> str:
        strokes = (stroke for each in self.passages for stroke in each.ink.on(each.page.id))
        said = wording.table_statement(len(self.passages), self.counts, self.expected_false)
        return f"{said} {wording.CHOSEN_BY_MAP}" if chosen_by_map(strokes) else said

    def pair(self, a: int, b: int) -> dict[str, Any]:
        """The value of each of COLUMNS, for two entries by their places in `passages`."""
        finding, reason = verdict.finding_and_reason(self.table.outcome[a, b])
        first, second = self.passages[a], self.passages[b]
        ratio = None if reason in verdict.UNMEASURED else round(float(self.table.ratio[a, b]), 2)
        band = first.measured.bands[self.table.band[a, b]] if finding == verdict.DIFFERENT else None
        return dict(
            zip(
                COLUMNS,
                (
                    first.name,
                    second.name,
                    finding,
                    reason or None,
                    ratio,
                    band,
                    first.page.title,
                    second.page.title,
                ),
            )
        )

    def pair_statement(self, a: int, b: int) -> str:
        pair = self.pair(a, b)
        if pair["differs_most_in"] not in (None, "colour"):
            return wording.difference_in([pair["differs_most_in"]], (pair["a"], pair["b"]))
        said = wording.statement(pair["finding"], pair["reason"], (pair["a"], pair["b"]))
        if pair["reason"] == verdict.TWO_INKS:
            divisions = [self.passages[n].measured.entry.division for n in (a, b)]
            widest = (a, b)[int(np.argmax([each.ratio if each else 0 for each in divisions]))]
            said += f" It is {self.passages[widest].name}; Compare shows where it divides."
        return said

    def pairs(self) -> Iterator[dict[str, Any]]:
        return (self.pair(a, b) for a, b in combinations(range(len(self.passages)), 2))

    def rows(self) -> Iterator[tuple[object, ...]]:
        yield COLUMNS
        yield from (tuple(pair.values()) for pair in self.pairs())

    def summary(self) -> dict[str, Any]:
        return {
            "statement": self.statement,
            "expected_false": round(self.expected_false, 3),
            "order": [self.passages[number].name for number in self.table.order],
            "pairs": [{key: pair[key] for key in COLUMNS[:6]} for pair in self.pairs()],
        }


def painted_entries(work: Work) -> list[tuple[Page, Ink]]:
    inks = work.playing(ENTRY.role)
    return [(page, ink) for page in work.pages for ink in inks if ink.on(page.id)]


def _measure(
    page: Page, ink: Ink, analysis: Analysis, sources: Sources, progress: Progress
) -> Measured | None:
    """None where all the paint has been erased."""
    profile, captures = (
        analysis.profile,
        [(each.name, each.basis) for each in page.captures if each.id in analysis.bands.captures],
    )
    key = page.evidence.sha256, page.number, profile and profile.digest, repr(captures), ink.on(page.id)
    if measured := _MEASURED.get(key):
        return measured
    source = sources.of(page, analysis, progress)
    if not (mask := rasterise(ink.on(page.id), source.size)):
        return None
    bands, device = page_of(source), source.fits.recall("device", lambda: named_in_file(source.scan))
    space = source.scan.colour_space.split(" (")[0]
    return _MEASURED.put(
        key,
        Measured(
            entry_under(mask, bands),
            mask.box,
            ("colour", *bands.captures),
            device,
            space,
            tuple(source.warnings),
        ),
    )


def _passages(work: Work, sources: Sources, progress: Progress) -> list[Passage]:
    painted, passages = painted_entries(work), []
    if len(painted) > MOST_ENTRIES:
        raise Refusal(
            f"A table holds up to {MOST_ENTRIES:,} entries, not {len(painted):,}; compare fewer at once."
        )
    # Captures belong to one page, so a table across pages uses the scans alone.
    analysis = (
        work.analysis if len({page.id for page, _ in painted}) == 1 else replace(work.analysis, bands=Bands())
    )
    own, repeats = (
        {page.id: for_page(analysis, page.id) for page in work.pages},
        Counter(ink.name for _, ink in painted),
    )
    for done, (page, ink) in enumerate(painted):

        def advance(_: float, share: float = done / len(painted)) -> None:
            progress(share)

        advance(0)
        if measured := _measure(page, ink, own[page.id], sources, advance):
            name = f"{ink.name} ({page.title})" if repeats[ink.name] > 1 else ink.name
            passages.append(
                Passage(
                    name, ink, page, profile.digest if (profile := own[page.id].profile) else "", measured
                )
            )
    if len(passages) < 2:
        raise Refusal("A table needs two entries or more; make a new ink for each, and paint it on any page.")
    return passages


def entries_picture(work: Work, page: Page, source: Source) -> Renderer:
    mask = mask_of(work.playing(ENTRY.role), page, source.size)

    def draw(box: Box, shrink: int) -> Array:
        values = to_floats(source.page.cut(box, shrink))
        faded = np.where(mask.within(box, shrink)[..., None], values, 1 - UNPAINTED * (1 - values))
        return faded if faded.shape[2] == 3 else faded[..., 0]

    return NeighbourRenderer(source.page, 0, draw, work.analysis.levels)


def _evaluate(work: Work, sources: Sources, progress: Progress) -> Result:
    passages = _passages(work, sources, lambda share: progress(0.9 * share))
    devices = list(dict.fromkeys(each.device for each in passages))
    profiles = list(dict.fromkeys(["", *(each.profile for each in passages)]))
    table = compare_all(
        [each.measured.entry for each in passages],
        np.array([each.page.id for each in passages]),
        np.array([devices.index(each.device) for each in passages]),
        np.array([profiles.index(each.profile) for each in passages]),
        lambda share: progress(0.9 + share / 10),
    )
    source = sources.plain(work.page, lambda _: progress(1))
    return Tabled(work, source, entries_picture(work, work.page, source), tuple(passages), table)


KIND = Kind(
    "entries",
    "Entries",
    "Compare every pair among many entries, on any pages",
    40,
    {"entries": "The entries"},
    (ENTRY,),
    {"comparison": REVISION},
    _evaluate,
    lambda work: f"Table of {len(painted_entries(work))} entries",
    cleanable=False,
    stands_alone=True,
    spans_pages=True,
)
