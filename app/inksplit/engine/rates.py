"""How often each method was right and wrong when it was measured. tests/validation/run writes the file."""

from dataclasses import dataclass, field
from functools import cache

from inksplit.storage import from_json, resource

RATES = resource("rates.json")


@dataclass(frozen=True)
class Rate:
    data: str  # such as "Real, on one page"; it says so if they are simulated
    counted: str  # such as "one-pen pairs called different"
    count: int
    total: int
    interval: tuple[float, float]  # exact (Clopper-Pearson) 95%, as shares
    simulated: bool
    use: str = ""  # which use of the method it is for, where there are several

    @property
    def words(self) -> str:
        low, high = self.interval
        return (
            f"{self.data}: {self.count:,} of {self.total:,} {self.counted} "
            f"(95% interval {low:.1%} to {high:.1%})."
        )


@dataclass(frozen=True)
class Figure:
    """A measure that is not a count, such as a mean error."""

    data: str
    measure: str
    value: float
    places: int  # decimals
    simulated: bool


@dataclass(frozen=True)
class Rates:
    revisions: dict[str, int]  # of each method that the figures rest on
    real: str  # sentences: what the real data were, and whether they tuned the method
    simulated: str  # and the same of the simulated
    rows: tuple[Rate, ...] = ()
    figures: tuple[Figure, ...] = ()
    fitted: dict[str, float] = field(default_factory=dict)  # the constants of the model that was measured

    @property
    def source(self) -> str:
        return f"{self.real} {self.simulated}".strip()

    def of(self, *uses: str) -> list[Rate]:
        return [row for row in self.rows if row.use in uses]


@cache
def all_rates() -> dict[str, Rates]:
    """By method, which is named as among a kind's revisions."""
    return from_json(RATES.read_bytes(), dict[str, Rates])


def rates_of(method: str) -> Rates:
    return all_rates()[method]
