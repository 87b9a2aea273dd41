"""A page made ready for analysis: read, cleaned where asked, and seen through its calibration profile."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from inksplit.basics import Array, Box, Colours, Image, Pixels, Points, Progress, Size, unwatched
from inksplit.case.locating import read_page
from inksplit.case.page import Page
from inksplit.case.work import Analysis, Ink
from inksplit.colour.colorimetry import wide_to_srgb
from inksplit.engine.cleaning import cleaned
from inksplit.engine.recolouring import Recolouring, calibrated
from inksplit.imaging.icc import srgb_profile, to_srgb
from inksplit.imaging.marks import Mask, rasterise, union
from inksplit.imaging.pyramid import Pyramid
from inksplit.imaging.scan import Scan
from inksplit.imaging.strips import cut
from inksplit.memo import Memo
from inksplit.methods.cleaning.steps import Cleaning
from inksplit.profiles.cautions import profile_warnings
from inksplit.profiles.profile import Profile

MOST_SAMPLES = 60_000  # pixels taken from a mask, or from the page
KEPT_BYTES = 2**28  # of pages' pixels, so that going back to a page of ordinary size does not read it again
KEPT_FITS = 16  # more than the passes of a separation


@dataclass(frozen=True, eq=False)
class Source:
    scan: Scan
    original: Pyramid
    page: Pyramid  # the same, unless it was cleaned
    cleaned: tuple[str, ...] = ()  # what cleaning did, in words
    profile: Profile | None = None
    # What has been fitted to it lately, so that a change of view fits nothing again.
    fits: Memo[Any] = field(default_factory=lambda: Memo(KEPT_FITS))

    @property
    def size(self) -> Size:
        return self.scan.size

    @property
    def pixels(self) -> Pixels:
        return self.page.pixels

    @property
    def colours(self) -> Recolouring:
        """The working space, in which inks are separated."""
        return calibrated(self.profile)

    @cached_property
    def srgb_scaled(self) -> Recolouring:
        """Unclipped, but as saturated as a scan's own colours, on which comparisons were measured."""
        return self.colours.then(wide_to_srgb) if self.profile else self.colours

    @property
    def icc(self) -> bytes | None:
        """The colour space of results."""
        return srgb_profile() if self.profile else self.scan.icc

    @cached_property
    def warnings(self) -> list[str]:
        """What weakens a colour examination of this page."""
        return [
            *self.scan.warnings,
            *(profile_warnings(self.profile, self.scan.pixels) if self.profile else ()),
        ]

    def read(self, box: Box, shrink: int = 1) -> Image:
        """Every band of a box, with the scan's colours as `srgb_scaled` gives them."""
        return self.srgb_scaled.of(self.page.cut(box, shrink))

    def to_output(self, rgb: Colours) -> Colours:
        return wide_to_srgb(rgb) if self.profile else rgb

    def to_screen(self, rgb: Colours) -> Colours:
        return to_srgb(self.to_output(rgb), self.icc).clip(0, 1)

    def at(self, points: Points) -> Array:
        """(N, bands) integers."""
        _, width, bands = self.pixels.shape
        return self.pixels.reshape(-1, bands).take(points[:, 1] * width + points[:, 0], axis=0)

    def spread(self, box: Box | None = None, most: int = MOST_SAMPLES) -> Array:
        """(N, bands) integers on an even grid over a box, or over the page."""
        area = cut(self.pixels, box) if box else self.pixels
        step = int(np.ceil(np.sqrt(area.shape[0] * area.shape[1] / most)))
        return area[::step, ::step].reshape(-1, area.shape[2])


def plain_source(scan: Scan) -> Source:
    pyramid = Pyramid(scan.pixels)
    return Source(scan, pyramid, pyramid)


def mask_of(inks: list[Ink], page: Page, size: Size) -> Mask:
    """Wherever any of these inks is painted on a page."""
    return union([rasterise(ink.on(page.id), size) for ink in inks], size)


def resolution(page: Page, scan: Scan) -> tuple[float, float] | None:
    """Pixels an inch, across and down: as the examiner stated it, or else as the file does."""
    return (page.scale.ppi, page.scale.ppi) if page.scale else scan.dpi


@dataclass(frozen=True, eq=False)
class _Opened:
    plain: Source
    cleaned: Memo[Source] = field(default_factory=lambda: Memo(1))
    calibrated: Memo[Source] = field(default_factory=lambda: Memo(2))


class Sources:
    """Gives the same Source for the same page and settings, while it is recent. Safe in any thread."""

    def __init__(self, *at_hand: Scan) -> None:
        self._pages = Memo[_Opened](KEPT_BYTES, lambda opened: opened.plain.pixels.nbytes)
        for scan in at_hand:
            self.adopt(scan)

    def adopt(self, scan: Scan) -> None:
        """A page that has been read already."""
        self._pages.recall((scan.sha256, scan.page), lambda: _Opened(plain_source(scan)))

    def _opened(self, page: Page, progress: Progress) -> _Opened:
        key = page.evidence.sha256, page.number
        return self._pages.recall(key, lambda: _Opened(plain_source(read_page(page, progress))))

    def plain(self, page: Page, progress: Progress = unwatched) -> Source:
        """As its file holds it, checked against the case's hash."""
        return self._opened(page, progress).plain

    def of(self, page: Page, analysis: Analysis, progress: Progress = unwatched) -> Source:
        opened = self._opened(page, progress)
        source, cleaning, profile = opened.plain, analysis.cleaning, analysis.profile

        def clean() -> Source:
            pixels, words = cleaned(source.original, cleaning, progress)
            return Source(source.scan, source.original, Pyramid(pixels), words)

        if cleaning != Cleaning():
            source = opened.cleaned.recall(cleaning, clean)
        if not profile:
            return source
        return opened.calibrated.recall(
            (cleaning, profile), lambda: replace(source, profile=profile, fits=Memo(KEPT_FITS))
        )
