"""How often the finding was right and wrong when it was measured; docs/compare.md gives the method."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ErrorRate:
    data: str
    pairs: str  # the kind of pair, and what was counted
    count: int
    total: int
    interval: tuple[float, float]  # exact (Clopper-Pearson) 95%, as shares
    simulated: bool
    tuned: bool  # whether these pairs were used to set the method's constants


ERROR_RATES: tuple[ErrorRate, ...] = ()
