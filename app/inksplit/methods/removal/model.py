"""What every separation method provides. Each member is a function of one pixel's colour."""

from typing import Protocol

from inksplit.basics import Array


class Model(Protocol):
    """Takes (N, 3) unclipped colours. The other ink's views come from a fit to the swapped samples."""

    def remove(self, rgb: Array) -> Array:
        """The colours without the undesired ink."""

    def amount(self, rgb: Array) -> Array:
        """How much desired ink there is: 0 on paper, 1 in an average painted stroke."""

    def residual(self, rgb: Array) -> Array:
        """The signed part of each colour that neither ink accounts for, on the scale of `amount`."""
