"""Functions of one pixel's colour, composed at a lattice so that any number of them cost one look-up."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache

from inksplit.basics import Array, Colours
from inksplit.colour.colorimetry import lab_to_wide
from inksplit.colour.table import ColourTable, lattice, to_floats
from inksplit.imaging.strips import in_parts
from inksplit.profiles.profile import Profile


@dataclass(frozen=True, eq=False)
class Recolouring:
    """What each of a file's colours has become at some stage of an analysis; unclipped floats."""

    nodes: Colours  # at the lattice
    unchanged: bool = False

    @cached_property
    def table(self) -> ColourTable:
        return ColourTable.of(self.nodes)

    def of(self, pixels: Array) -> Array:
        """For (..., bands) integers of the file."""
        return to_floats(pixels) if self.unchanged else self.table.colours(pixels)

    def then(self, function: Callable[[Colours], Colours]) -> "Recolouring":
        return Recolouring(in_parts(function, self.nodes))


@lru_cache(maxsize=4)
def calibrated(profile: Profile | None) -> Recolouring:
    """The profile is applied to the file's own values, so never on top of an embedded one."""
    colours = Recolouring(lattice(), unchanged=True)
    return colours.then(lambda rgb: lab_to_wide(profile.to_lab(rgb))) if profile else colours
