"""A page made ready for analysis: read, cleaned, calibrated and joined by its captures, as asked."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from inksplit.basics import (
    Array,
    Box,
    Colours,
    Image,
    Pixels,
    Points,
    Progress,
    Refusal,
    Size,
    unwatched,
)
from inksplit.case.capture import Capture
from inksplit.case.locating import read_page
from inksplit.case.page import Page
from inksplit.case.work import Analysis, Ink
from inksplit.colour.colorimetry import wide_to_srgb
from inksplit.colour.table import to_floats, to_integers
from inksplit.engine.bands import (
    Band,
    Layer,
    Picture,
    Stack,
    binned,
    layer_of,
    paper_of_bands,
    picture_of,
    scan_bands,
)
from inksplit.engine.captures import capture_warnings, read_file
from inksplit.engine.cleaning import cleaned
from inksplit.engine.recolouring import Recolouring, calibrated
from inksplit.imaging.icc import srgb_profile, to_srgb
from inksplit.imaging.marks import Mask, rasterise, union
from inksplit.imaging.pyramid import Pyramid
from inksplit.imaging.read import COLOURLESS, GREY
from inksplit.imaging.scan import Scan
from inksplit.imaging.strips import cut
from inksplit.memo import Memo
from inksplit.methods.cleaning.steps import Cleaning
from inksplit.methods.paper import cell_for
from inksplit.profiles.cautions import profile_warnings
from inksplit.profiles.profile import Profile

MOST_SAMPLES = 60_000  # pixels taken from a mask, or from the page
KEPT_BYTES = 2**28  # of pages' pixels, so that going back to a page of ordinary size does not read it again
KEPT_CAPTURES = 2  # pages whose captures stay in memory
KEPT_FITS = 16  # more than the passes of a separation


@dataclass(frozen=True, eq=False)
class Overview:
    paper: Image  # of every band, in the files' own colours
    reached: float  # the share of the page that is in every capture
    shrink: int  # of `paper`


@dataclass(frozen=True, eq=False)
class Source:
    scan: Scan
    original: Pyramid
    page: Pyramid  # the same, unless it was cleaned
    cleaned: tuple[str, ...] = ()  # what cleaning did, in words
    profile: Profile | None = None
    captures: tuple[Capture, ...] = ()  # that the analysis chose
    stack: Stack | None = None  # their bands
    chosen_three: tuple[int, ...] = ()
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
            *(warning for warning in self.scan.warnings if warning != GREY or not self.stack),
            *(profile_warnings(self.profile, self.scan.pixels) if self.profile else ()),
            *(capture_warnings(self.captures, self.overview.reached) if self.stack else ()),
        ]

    @property
    def channels(self) -> int:
        """The scan's own: 3, or 1 for a grey page. They are the first of its bands."""
        return int(self.pixels.shape[2])

    @property
    def bands(self) -> tuple[Band, ...]:
        return scan_bands(self.channels) + (self.stack.bands if self.stack else ())

    def read(self, box: Box, shrink: int = 1, working: bool = False) -> Image:
        """Every band of a box. The scan's colours are as `srgb_scaled` gives them, or the `working` ones.

        Where a capture does not reach, all bands read as bare paper, so that no ink seems to vanish there.
        """
        own = (self.colours if working else self.srgb_scaled).of(self.page.cut(box, shrink))
        if not self.stack:
            return own
        further, reached = self.stack.read(box, shrink)
        values = np.concatenate([own, further], axis=2)
        if not reached.all():
            y, x = np.nonzero(~reached)
            values[y, x] = self._blank(np.column_stack([x + box[0], y + box[1]]) * shrink, working)
        return values

    def read_at(self, points: Points, working: bool = False) -> Colours:
        """The same at whole pixels."""
        own = (self.colours if working else self.srgb_scaled).of(self.at(points))
        if not self.stack:
            return own
        further, reached = self.stack.at(points)
        values = np.hstack([own, further])
        values[~reached] = self._blank(points[~reached], working)
        return values

    def read_spread(self, box: Box | None = None, most: int = MOST_SAMPLES, working: bool = False) -> Colours:
        """The same on an even grid over a box, or over the page."""
        return self.read_at(grid_over(box or (0, 0, *self.size), most), working)

    @cached_property
    def overview(self) -> Overview:
        """Of a page with captures."""
        assert self.stack
        shrink = min(cell_for(self.size), 2 ** (len(self.page.levels) - 1))
        box = (0, 0, *self.page.size_at(shrink))
        further, reached = self.stack.read(box, shrink)
        paper = paper_of_bands(to_floats(self.page.cut(box, shrink)), further, reached, shrink)
        return Overview(paper, float(reached.mean()), shrink)

    def paper_at(self, points: Points) -> Colours:
        """Every band's bare paper near these pixels, in the files' own colours."""
        paper, shrink = self.overview.paper, self.overview.shrink
        x, y = np.minimum(points // shrink, np.subtract(paper.shape[1::-1], 1)).T
        return paper[y, x]

    def _blank(self, points: Points, working: bool) -> Colours:
        paper = self.paper_at(points)
        if self.profile and len(points):
            own = to_integers(paper[:, :3], self.pixels.dtype)
            paper[:, :3] = (self.colours if working else self.srgb_scaled).of(own)
        return paper

    @cached_property
    def uncalibrated(self) -> "Source":
        return replace(self, profile=None) if self.profile else self

    @property
    def three_places(self) -> tuple[int, ...]:
        """The chosen three among `bands`. Unchosen, they are infrared film's: last capture, red, green."""
        last = len(self.bands) - 1
        if self.chosen_three and max(self.chosen_three) <= last:
            return self.chosen_three
        return (last, 0, 1) if self.channels == 3 else (last, (last + 1) // 2, 0)

    @cached_property
    def three(self) -> "Source":
        """A page of three bands, for methods that take no more: this one, or else the chosen three."""
        from inksplit.engine.three import three_of  # which builds on this class

        return three_of(self) if self.stack else self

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


def grid_over(box: Box, most: int) -> Points:
    left, top, right, bottom = box
    step = int(np.ceil(np.sqrt((right - left) * (bottom - top) / most)))
    return np.mgrid[top:bottom:step, left:right:step][::-1].reshape(2, -1).T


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


@dataclass(frozen=True, eq=False)
class _Captured:
    """What has been read of one page's captures."""

    files: dict[object, list[Picture]] = field(default_factory=dict)  # by their hashes
    joined: Memo[Source] = field(default_factory=lambda: Memo(2))


class Sources:
    """Gives the same Source for the same page and settings, while it is recent. Safe in any thread."""

    def __init__(self, *at_hand: Scan) -> None:
        self._pages = Memo[_Opened](KEPT_BYTES, lambda opened: opened.plain.pixels.nbytes)
        self._captured = Memo[_Captured](KEPT_CAPTURES)
        for scan in at_hand:
            self.adopt(scan)

    def adopt(self, scan: Scan) -> None:
        """A page that has been read already."""
        self._pages.recall((scan.sha256, scan.page), lambda: _Opened(plain_source(scan)))

    def _opened(self, page: Page, progress: Progress) -> _Opened:
        key = page.evidence.sha256, page.number
        return self._pages.recall(key, lambda: _Opened(plain_source(read_page(page, progress, True))))

    def plain(self, page: Page, progress: Progress = unwatched) -> Source:
        """As its file holds it, checked against the case's hash."""
        return self._opened(page, progress).plain

    def _captures_of(self, page: Page) -> _Captured:
        return self._captured.recall((page.evidence.sha256, page.number), _Captured)

    def adopt_capture(self, page: Page, capture: Capture, pictures: list[Picture]) -> None:
        """Every picture in a capture's file, which has been read already."""
        self._captures_of(page).files[capture.digests] = pictures

    def picture(self, page: Page, capture: Capture, progress: Progress = unwatched) -> Picture:
        """A capture as its file holds it, checked against the case's hashes."""
        files = self._captures_of(page).files
        if capture.digests not in files:
            files[capture.digests] = [picture_of(scan) for scan in read_file(capture, progress)]
        return files[capture.digests][capture.number - 1]

    def layer(self, page: Page, capture: Capture, progress: Progress = unwatched) -> Layer:
        if not capture.alignment:
            raise Refusal(f"{capture.name} is not aligned to the scan; place points on it, or leave it out.")
        return layer_of(capture, self.picture(page, capture, progress))

    def of(self, page: Page, analysis: Analysis, progress: Progress = unwatched) -> Source:
        """As an analysis sees it. One grey band alone is refused, since it cannot tell inks apart."""
        source, three = self._scan_of(page, analysis, progress), analysis.bands.three
        captures = tuple(each for each in page.captures if each.id in analysis.bands.captures)

        if source.channels == 1 and not captures:
            raise Refusal(f"{page.evidence.name} {COLOURLESS.removesuffix('.')}, or add a capture.")

        def join() -> Source:
            stack = Stack(tuple(binned([self.layer(page, each, progress) for each in captures])))
            return replace(source, captures=captures, stack=stack, chosen_three=three, fits=Memo(KEPT_FITS))

        return self._captures_of(page).joined.recall((source, captures, three), join) if captures else source

    def _scan_of(self, page: Page, analysis: Analysis, progress: Progress) -> Source:
        opened = self._opened(page, progress)
        source, cleaning, profile = opened.plain, analysis.cleaning, analysis.profile

        def clean() -> Source:
            pixels, words = cleaned(source.original, cleaning, progress)
            return Source(source.scan, source.original, Pyramid(pixels), words)

        if source.channels == 1 and (profile or cleaning != Cleaning()):
            raise Refusal("Cleaning and calibration need a scan in colour; turn them off for a grey page.")
        if cleaning != Cleaning():
            source = opened.cleaned.recall(cleaning, clean)
        if not profile:
            return source
        return opened.calibrated.recall(
            (cleaning, profile), lambda: replace(source, profile=profile, fits=Memo(KEPT_FITS))
        )
