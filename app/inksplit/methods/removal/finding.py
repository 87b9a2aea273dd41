"""Find the paper, the inks under each brush, and those that nobody painted."""

from dataclasses import replace
from itertools import product

import numpy as np

from inksplit.basics import Points, Refusal
from inksplit.colour.srgb import OFFSET
from inksplit.methods.paper import ORDINARY_INK, PaperMap, cell_for, map_paper
from inksplit.methods.removal.curves import Grain, cloud
from inksplit.methods.removal.inks import (
    CORE,
    DISTINCT,
    HUE,
    MINOR_LEVELS,
    RAREST,
    Ink,
    Inked,
    commonest,
    commonest_ink,
    covered,
    further_inks,
    furthest_ink,
    off_mixtures,
)
from inksplit.methods.removal.marks import BROAD, MOST_PAINTED, REACH, Brush, Marks, Reading
from inksplit.methods.removal.page import Evened, Page, beside, lattice, lengths, stroke_width, whole
from inksplit.methods.removal.tracing import trace
from inksplit.methods.samples import FEWEST, draw

MOST_AROUND = 24_000  # pixels read from the page around the cover
SURROUND = 100  # stroke widths: the page is sampled this far from the cover's brush
MEANT = 8  # an ink that is so many times commoner under a brush than on the page was painted on purpose
ALIKE = 0.8  # two things that agree by this share are taken to be one
SAME = (
    "The desired and undesired masks cover the same colour of ink; paint each ink where it stands alone, or "
    "add a capture in which they differ."
)


def faintest_ink(page: Page, marks: Marks) -> float:
    """How far the faintest painted ink is from the paper, to a power of two, and at most ORDINARY_INK."""
    for name, points in [
        ("background", marks.paper),
        *((b.name, b.points) for b in marks.keep + marks.remove),
    ]:
        if len(points) < FEWEST:
            raise Refusal(f"The {name} mask has fewer than {FEWEST} pixels; paint more of it.")
    paper = np.median(page.at(draw(marks.paper, 1000)), axis=0)
    offsets = [np.abs(page.at(draw(each.points, 1000)) - paper).max(1) for each in marks.keep + marks.remove]
    faintest = max(min(float(np.quantile(each, 0.98)) for each in offsets), 2**-14)
    return ORDINARY_INK * min(2.0 ** round(np.log2(faintest / ORDINARY_INK)), 1.0)


def paper_of(page: Page, painted: Points | None, faintest: float = ORDINARY_INK) -> PaperMap:
    """Paper must keep close to its hue here, or a pale marker would pass for it."""
    cell = cell_for(page.size)
    cells = page.read(whole(page, cell), cell)
    return map_paper(cells, cell, painted, channels=page.channels, tint=HUE, faintest=faintest)


def grain_of(evened: Evened, faintest: float = ORDINARY_INK) -> Grain:
    """From bare paper all over the page, so that it does not matter which part was painted."""
    paper = evened.paper
    rows, columns = np.divmod(draw(np.flatnonzero(paper.bare), 2000), paper.bare.shape[1])
    centre, scatter = cloud(
        evened.at(np.column_stack([columns, rows]) * paper.cell + paper.cell // 2), faintest / 100
    )
    black = evened.ratios(0 * paper.usual, paper.usual + OFFSET, np.zeros(1) if evened.ground else None)
    return Grain(scatter + np.outer(centre - 1, centre - 1), black.astype(np.float64), evened.page.channels)


def _inked(evened: Evened, points: Points, grain: Grain) -> Inked:
    return Inked.among(points, evened.at(points), grain)


def _is_blank(pixels: Inked) -> bool:
    return len(pixels) < max(FEWEST, RAREST / 2 * pixels.area)


def _painted(evened: Evened, brush: Brush, grain: Grain) -> Inked:
    pixels = _inked(evened, draw(brush.points, MOST_PAINTED), grain)
    if _is_blank(pixels):
        raise Refusal(
            f"The {brush.name} mask covers nothing that differs from the paper; paint over the ink."
        )
    return pixels


def _width(evened: Evened, pixels: Inked) -> float:
    return stroke_width(evened, pixels.points[pixels.amounts >= np.median(pixels.amounts)])


def _meant(found: list[Ink], pixels: Inked, reading: Reading) -> list[Ink]:
    """Of the inks under a brush, those that it was painted for. Ruling is there as it is everywhere."""

    def enrichment(ink: Ink, among: Inked) -> float:
        on_page = (reading.page.cores(ink).sum() + 1) / reading.page.area
        return among.cores(ink).sum() / among.area / on_page

    if len(found) == 1 or not reading.marks.remove:
        return found
    main = max(found, key=lambda ink: ink.share * min(enrichment(ink, pixels), MEANT))

    def is_meant(ink: Ink) -> bool:
        on_page = reading.page.points[reading.page.cores(ink)]
        if beside(on_page, pixels.points, reading.spacing).sum() > len(on_page) / 2:  # most of it is painted
            return True
        elsewhere = max(enrichment(ink, kept) for kept in reading.keep)
        pale = main.curve.strength(ink.curve.stroke) < ALIKE
        minor = ink.share < main.share / 2 and (pale or elsewhere > 0.5)
        least = MEANT if minor else min(enrichment(main, pixels) / 2, MEANT)
        return enrichment(ink, pixels) > max(least, 3 * elsewhere)

    others = [ink for ink in found if ink is not main and ink.share > RAREST and is_meant(ink)]
    return [replace(main, main=True), *(replace(ink, main=False) for ink in others)]


def _variation(cover: Ink, pixels: Inked, reading: Reading) -> list[Ink]:
    """A second curve for a cover whose hue varies, so that it looks as if writing lay beneath.

    Writing under a pen's line comes out on either side. So where such colours lie on lone strokes, with bare
    paper and no writing beside them, they are the cover's own.
    """
    kept, strength = [ink for ink in reading.inks if ink.main and not ink.removed], cover.curve.strength
    own, strengths = pixels.cores(cover), strength(pixels.ratios)
    odd = (strengths > 0.5) & (strengths < 1.3 * strength(cover.curve.colours[-1]))
    odd &= beside(pixels.points, pixels.points[own], reading.reach)
    odd &= off_mixtures(pixels, [*kept, cover]) < DISTINCT
    for ink in kept:  # what is nearly the writing's own hue is never put down to the cover
        odd &= lengths(pixels.hues - ink.hue) > lengths(cover.hue - ink.hue) / 3
    odd &= ~np.any([pixels.of(ink) for ink in reading.inks], axis=0)
    if odd.sum() < max(2 * FEWEST, RAREST * own.sum()):
        return []
    steps = (np.indices((11, 11)).reshape(2, -1).T - 5) * 0.6 * reading.widths[0]
    around = reading.evened.around(draw(pixels.points[odd], 40), steps).reshape(-1, len(cover.hue))
    written = np.any([ink.curve.holds(around) & (ink.curve.strength(around) > 0.5) for ink in kept], axis=0)
    written, bare = (
        each.reshape(-1, len(steps))
        for each in (written & ~cover.curve.holds(around), strength(around) < 0.25)
    )
    if np.mean((written.sum(1) < 2) & (bare.mean(1) > 0.4)) < 0.6:
        return []
    ratios = pixels.ratios[odd]
    curve = trace(ratios, ratios, ratios[:0], None, reading.grain, MINOR_LEVELS)
    return [replace(cover, curve=curve, share=pixels.share(odd), main=False)]


def _is_more_of(cover: Ink, ink: Ink, reading: Reading) -> bool:
    """Whether an ink has a cover's own hue, or would pass for it."""
    angle, stroke, channels = lengths(cover.hue - ink.hue), ink.curve.stroke, reading.grain.channels
    if angle < 2 * HUE:
        return True
    if cover.curve.strength(stroke) < CORE:
        return False
    # Heavy strokes of one ink clear less in the infrared than light ones, so the scan's own colour decides.
    own, other = (each.hue[:channels] / lengths(each.hue[:channels]).clip(1e-9) for each in (cover, ink))
    nearest = min(lengths(each.hue - ink.hue) for each in reading.inks if not each.removed)
    return bool(
        cover.curve.holds(stroke[None])[0]
        or (channels > 1 and lengths(own - other) < HUE and angle < nearest)
    )


def _others(pixels: Inked, brush: int | None, reading: Reading) -> list[Ink]:
    """Further inks to keep; and on the page, further curves of a cover, unless they are its pale parts."""
    found, covers = [], [ink for ink in reading.inks if ink.removed]
    for ink in further_inks(pixels, brush, False, reading.inks, reading.reach, reading.grain):
        cover = min(covers, key=lambda cover: lengths(cover.hue - ink.hue))
        if not _is_more_of(cover, ink, reading):
            found.append(ink)
        elif brush is None and cover.curve.strength(ink.curve.stroke) > CORE:
            found.append(replace(ink, removed=True, hue=cover.hue, brush=cover.brush))
    return found


def _main_inks(marks: Marks, evened: Evened, faintest: float, widths: tuple[float, float] | None) -> Reading:
    grain = grain_of(evened, faintest)
    keep, remove = ([_painted(evened, each, grain) for each in role] for role in (marks.keep, marks.remove))
    first = (keep or remove)[0]
    width = (
        widths[0]
        if widths
        else _width(evened, first[commonest(first, first.amounts, 2 * HUE, remove if keep else [])[1]])
    )
    box = whole(evened.page, 1)
    if keep and remove:
        painted = np.vstack([each.points for each in remove])
        low, high = painted.min(0) - SURROUND * width, painted.max(0) + SURROUND * width
        box = max(int(low[0]), 0), max(int(low[1]), 0), min(int(high[0]), box[2]), min(int(high[1]), box[3])
    points, spacing = lattice(box, MOST_AROUND)
    page = _inked(evened, points, grain)

    def rest(brushes: list[Inked]) -> list[Inked]:
        """The page without the inks under these brushes, in the place of a brush that was not used."""
        inks = [commonest_ink(each, None, True, grain) for each in brushes]
        left = page[~np.any([page.of(ink, 2) for ink in inks], axis=0)]
        away = left[~beside(left.points, covered(page, inks), max(REACH * width, 1.5 * spacing))]
        if len(left) < FEWEST:
            raise Refusal("No other ink was found on the page; paint the one that you mean.")
        return [away if not keep and len(away) > len(left) / 10 else left]

    keep, remove = keep or rest(remove), remove or rest(keep)
    kept = [commonest_ink(pixels, brush, False, grain, remove) for brush, pixels in enumerate(keep)]
    covers = [
        furthest_ink(pixels, brush, kept, page, max(REACH * width, 1.5 * spacing), grain)
        for brush, pixels in enumerate(remove, len(keep))
    ]
    widths = widths or (
        width if marks.keep else _width(evened, keep[0]),
        _width(evened, remove[0][remove[0].of(covers[0], 1)] or remove[0]),
    )
    return Reading(marks, evened, grain, keep, remove, page, spacing, widths, kept + covers, [])


def _without_stain(reading: Reading, faintest: float) -> Reading:
    """Where a broad cover has the writing's own colours, its breadth must tell it apart."""
    (writing, breadth), evened, first = reading.widths, reading.evened, len(reading.keep)
    kept, cover = reading.inks[0], reading.inks[first]
    pixels = reading.remove[0]

    def mistaken(more: float) -> float:
        """The share of either ink's cores that lie within `more` deviations of the other's cloud."""
        pairs = (reading.keep[0], kept, cover), (pixels, cover, kept)
        return max(
            (each.cores(a) & each.of(b, more)).sum() / max(each.cores(a).sum(), 1) for each, a, b in pairs
        )

    alike = max(mistaken(0.5), pixels.share(pixels.of(kept, 1))) > ALIKE
    if not alike and (breadth < BROAD * writing or mistaken(2) < 1 - ALIKE):
        return reading
    grounded = evened.with_ground(writing)
    darkening = 1 - grounded.at(draw(pixels.points if alike else pixels.points[pixels.of(cover)], 1000))
    solid = darkening[:, -1] > ALIKE * darkening[:, : evened.page.channels].mean(1)
    if solid.sum() <= (1 / 3 if alike else ALIKE) * len(solid):  # a pen's line, or a scribble with gaps
        return reading
    return _main_inks(reading.marks, grounded, faintest, reading.widths)


def _by_darkness(reading: Reading) -> Reading:
    """Where a brush for removal holds only a kept ink's hue, darkness alone must divide them."""
    inks, first = list(reading.inks), len(reading.keep)
    for (kept, painted), (brush, pixels) in product(
        zip(inks, reading.keep), enumerate(reading.remove, first)
    ):
        own, elsewhere = (each.share(each.cores(inks[brush], [kept])) for each in (pixels, painted))
        if pixels.share(pixels.of(kept, 1)) > ALIKE and own < 2 * (RAREST + elsewhere):
            inks[brush] = commonest_ink(pixels, brush, True, reading.grain)
            if ALIKE < kept.curve.strength(inks[brush].curve.stroke) < 1 / ALIKE:
                raise Refusal(SAME)
            reading = replace(reading, inks=inks, one_hue=True)
    return reading


def read_marks(page: Page, marks: Marks, paper: PaperMap, faintest: float) -> Reading:
    """Find the inks that the marks mean. `paper` is from `paper_of`, and `faintest` from `faintest_ink`."""
    reading = _without_stain(_main_inks(marks, Evened(page, paper), faintest, None), faintest)
    if not reading.evened.ground:
        reading = _by_darkness(reading)
    kept, covers = reading.inks[: len(reading.keep)], reading.inks[len(reading.keep) :]
    inks, aside = list(kept), []
    for number, (first, pixels) in enumerate(zip(covers, reading.remove)):
        found = [
            first,
            *further_inks(pixels, first.brush, True, inks + covers[number:], reading.reach, reading.grain),
        ]
        meant = _meant(found, pixels, reading)
        inks += meant
        aside += [ink for ink in found if all(ink.curve is not each.curve for each in meant)]
    reading = replace(reading, inks=inks, aside=aside)
    for brush, pixels in enumerate(reading.keep):
        inks += _others(pixels, brush, reading)
    if marks.remove:
        for ink, pixels in zip([ink for ink in inks if ink.removed and ink.main], reading.remove):
            inks += _variation(ink, pixels, reading) or _variation(ink, reading.page, reading)
        inks += _others(reading.page, None, reading)
    return reading
