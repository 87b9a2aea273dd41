"""A scan made ready for analysis: cleaned where asked, and seen through its calibration profile."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from inksplit.basics import Array, Box, Progress, unwatched
from inksplit.case.case import Analysis
from inksplit.colour.colorimetry import lab_to_wide, wide_to_srgb
from inksplit.colour.table import Table, lattice, to_floats
from inksplit.imaging.icc import srgb_profile, to_srgb
from inksplit.imaging.scan import Scan
from inksplit.imaging.strips import cut, in_parts
from inksplit.methods.cleaning.steps import Cleaning, clean
from inksplit.profiles.profile import Profile

MOST_SAMPLES = 60_000  # pixels taken from a mask, or from the page


@dataclass(frozen=True, eq=False)
class Colours:
    """What each of a file's colours has become at some stage of the analysis; unclipped floats."""

    nodes: Array  # at the lattice
    unchanged: bool = False

    @cached_property
    def table(self) -> Table:
        return Table.of(self.nodes)

    def of(self, pixels: Array) -> Array:
        return to_floats(pixels) if self.unchanged else self.table.colours(pixels)

    def then(self, function: Callable[[Array], Array]) -> "Colours":
        return Colours(in_parts(function, self.nodes))


@lru_cache(maxsize=4)
def calibrated(profile: Profile | None) -> Colours:
    """The profile is applied to the file's own values, so never on top of an embedded one."""
    colours = Colours(lattice(), unchanged=True)
    return colours.then(lambda rgb: lab_to_wide(profile.to_lab(rgb))) if profile else colours


@dataclass(frozen=True, eq=False)
class Source:
    scan: Scan
    cleaning: Cleaning
    profile: Profile | None
    pixels: Array  # the scan's own, unless it was cleaned
    cleaned: tuple[str, ...]  # what cleaning did, in words
    fits: dict[Any, Any] = field(default_factory=dict)  # the latest, so that a change of view refits nothing

    @property
    def colours(self) -> Colours:
        return calibrated(self.profile)

    @cached_property
    def srgb_scaled(self) -> Colours:
        """Unclipped, but as saturated as a scan's own colours, on which comparisons were measured."""
        return self.colours.then(wide_to_srgb) if self.profile else self.colours

    @property
    def icc(self) -> bytes | None:
        """The colour space of results."""
        return srgb_profile() if self.profile else self.scan.icc

    def to_output(self, rgb: Array) -> Array:
        return wide_to_srgb(rgb) if self.profile else rgb

    def to_screen(self, rgb: Array) -> Array:
        return to_srgb(self.to_output(rgb), self.icc).clip(0, 1)

    def at(self, points: Array) -> Array:
        return self.pixels.reshape(-1, 3).take(points[:, 1] * self.pixels.shape[1] + points[:, 0], axis=0)

    def spread(self, box: Box | None = None, most: int = MOST_SAMPLES) -> Array:
        """(N, 3) pixels on an even grid over a box, or over the page."""
        area = cut(self.pixels, box) if box else self.pixels
        step = int(np.ceil(np.sqrt(area.size / 3 / most)))
        return area[::step, ::step].reshape(-1, 3)


def prepare(
    scan: Scan, analysis: Analysis, progress: Progress = unwatched, earlier: Source | None = None
) -> Source:
    """Whatever an `earlier` source of this scan has worked out already is kept."""
    cleaning, profile = analysis.cleaning, analysis.profile
    if earlier and earlier.scan is scan and earlier.cleaning == cleaning:
        if earlier.profile == profile:
            return earlier
        return Source(scan, cleaning, profile, earlier.pixels, earlier.cleaned)
    pixels, cleaned = clean(scan.pixels, cleaning, progress) if cleaning != Cleaning() else (scan.pixels, [])
    return Source(scan, cleaning, profile, pixels, tuple(cleaned))
