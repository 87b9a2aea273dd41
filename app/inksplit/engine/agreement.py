"""Whether a recomputed result agrees with its record."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from inksplit.basics import Array
from inksplit.case.work import Record, Work
from inksplit.engine.records import PROBE, revisions
from inksplit.repeatable import is_repeatable
from inksplit.storage import Blob

# Another processor adds in another order, which moves some pixels across a rounding boundary. In levels of
# 255: how far that can move any one pixel, the mean of a block, and the mean of the whole page.
WORST, BLOCK_MEAN, PAGE_MEAN = 2, 0.25, 0.01

Verdict = Literal["identical", "rounding", "earlier", "unproven", "changed"]


@dataclass(frozen=True)
class Agreement:
    verdict: Verdict
    words: str  # they follow "the result"

    @property
    def passed(self) -> bool | None:
        """None where this release can neither confirm the record nor fault it."""
        return {"identical": True, "rounding": True, "changed": False}.get(self.verdict)


def earlier_method(work: Work) -> str:
    """If a method has been revised since the analysis was recorded, words that say so."""
    record, current = work.analysis.record, revisions(work.analysis.kind)
    if not record or all(current.get(name) == revision for name, revision in record.methods.items()):
        return ""
    release = record.software.get("InkSplit", "")
    later = any(revision > current.get(name, revision) for name, revision in record.methods.items())
    return f"was made by {'a later' if later else 'an earlier'} method, which InkSplit {release} reproduces"


def altered_inputs(work: Work) -> Agreement | None:
    record = work.analysis.record
    if record and record.inputs not in (None, work.digest):
        return Agreement("changed", "has changed: its strokes or settings are not those that were recorded")
    return None


def _gaps(then: Blob, now: Blob) -> Array:
    return np.abs(np.subtract(*(np.frombuffer(blob.data, "<u2") for blob in (then, now)), dtype=int))


def _size(then: Record, now: Record, full: int) -> str:
    if len(then.probe.data) != len(now.probe.data):
        return "in its kind of picture"
    gaps = _gaps(then.probe, now.probe)
    if not gaps.any():
        return f"at none of {PROBE**2} check pixels"
    return (
        f"by at most {gaps.max()} and on average {gaps.mean():.3g} of {full} levels, "
        f"at {PROBE**2} check pixels"
    )


def _within_rounding(then: Record, now: Record, full: int) -> bool:
    if len(then.probe.data) != len(now.probe.data):
        return False
    pixels = _gaps(then.probe, now.probe) * 255 / full
    if not (then.blocks and now.blocks):
        return bool(pixels.max() <= WORST and pixels.mean() <= PAGE_MEAN)
    if len(then.blocks.data) != len(now.blocks.data):
        return False
    least, most, mean = _gaps(then.blocks, now.blocks).reshape(-1, 3).T * 255 / 65535
    worst = max(pixels.max(), least.max(), most.max())
    return bool(worst <= WORST and mean.max() <= BLOCK_MEAN and mean.mean() <= PAGE_MEAN)


def agreement(work: Work, now: Record, full: int) -> Agreement:
    """Of the analysis's record with a new one, for pixels that run to `full`."""
    then = work.analysis.record
    assert then
    if altered := altered_inputs(work):
        return altered
    if (then.sha256, then.finding) == (now.sha256, now.finding):
        return Agreement("identical", "is identical")
    size = _size(then, now, full)
    finding = f"; the finding was {then.finding} and is now {now.finding}" * (then.finding != now.finding)
    if earlier := earlier_method(work):
        return Agreement("earlier", f"{earlier}; today's differs {size}{finding}")
    changes = [
        f"{name} {old}, now {now.software.get(name)}"
        for name, old in then.software.items()
        if old != now.software.get(name)
    ] + ["this computer's arithmetic runs on several threads"] * (not is_repeatable())
    causes = f" ({'; '.join(changes)})" * bool(changes)
    if finding or not changes or not _within_rounding(then, now, full):
        return Agreement("changed", f"has changed: it differs {size}{finding}{causes}")
    if not then.blocks:
        return Agreement(
            "unproven", f"is NOT identical, and its record is too coarse to say why: {size}{causes}"
        )
    return Agreement("rounding", f"is NOT identical, but differs only as rounding does: {size}{causes}")
