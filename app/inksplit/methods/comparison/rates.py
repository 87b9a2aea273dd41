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


ONE_PEN, TWO_PENS = "one-pen pairs called different", "two-pen pairs told apart"
CHEQUES = "21 IDRBT cheques, all used in tuning"
HELD_OUT = "10 of them, held out from an earlier version of the method"
SIMULATED = "Simulated pressure, shadow, watermark or JPEG"
TROUBLED = "Simulated similar blues with all four at once"
PATCHY = "Simulated patchy ink in two thicknesses, through JPEG"

ERROR_RATES = (
    ErrorRate(CHEQUES, ONE_PEN, 0, 42, (0.0, 0.0841), simulated=False, tuned=True),
    ErrorRate(CHEQUES, TWO_PENS, 38, 42, (0.7738, 0.9734), simulated=False, tuned=True),
    ErrorRate(HELD_OUT, ONE_PEN, 0, 20, (0.0, 0.1684), simulated=False, tuned=False),
    ErrorRate(HELD_OUT, TWO_PENS, 16, 20, (0.5634, 0.9427), simulated=False, tuned=False),
    ErrorRate(SIMULATED, ONE_PEN, 0, 1000, (0.0, 0.0037), simulated=True, tuned=False),
    ErrorRate(TROUBLED, TWO_PENS, 109, 200, (0.4733, 0.6154), simulated=True, tuned=False),
    ErrorRate(PATCHY, ONE_PEN, 8, 200, (0.0174, 0.0773), simulated=True, tuned=False),
)
