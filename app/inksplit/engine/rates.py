"""How often each method was right and wrong when it was measured, from resources/rates/METHOD.json."""

from dataclasses import dataclass, field
from functools import cache

from inksplit.storage import from_json, resource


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
class Rates:
    revision: int  # of the method that was measured
    source: str  # a few sentences: what the data were, and whether they tuned the method
    rows: tuple[Rate, ...]
    fitted: dict[str, float] = field(default_factory=dict)  # any constants that the measurement also fitted

    def of(self, *uses: str) -> list[Rate]:
        return [row for row in self.rows if row.use in uses]


@cache
def rates_of(method: str) -> Rates:
    """`method` is its key among a kind's revisions."""
    return from_json(resource(f"rates/{method}.json").read_bytes(), Rates)
