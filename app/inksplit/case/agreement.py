"""Whether a recomputed result agrees with its record."""

import numpy as np

from inksplit.case.case import Record
from inksplit.case.export import PROBE

# Another processor adds in another order, which moves a few pixels across a rounding boundary.
WORST, AVERAGE = 2, 0.01  # levels of 255


def agreement(then: Record, now: Record, full: int) -> tuple[bool, str]:
    """The verdict, and words that follow "the result". Only another computer is excused any difference."""
    findings = then.parameters.get("finding"), now.parameters.get("finding")
    if findings[0] != findings[1]:
        return False, "differs: the finding was {} and is now {}".format(*findings)
    if then.sha256 == now.sha256:
        return True, "is identical"
    if len(then.probe) != len(now.probe):
        return False, "differs in its kind of picture"
    gaps = np.abs(np.subtract(*(np.frombuffer(record.probe, "<u2") for record in (then, now)), dtype=int))
    size = (
        f"by at most {gaps.max()} and on average {gaps.mean():.3g} of {full} levels, "
        f"at {PROBE**2} check pixels"
    )
    changes = {name: old for name, old in then.software.items() if old != now.software.get(name)}
    if not changes:
        return False, f"differs {size}"
    causes = "; ".join(f"{name} {old}, now {now.software.get(name)}" for name, old in changes.items())
    if "InkSplit" not in changes and gaps.max() <= WORST * full / 255 and gaps.mean() <= AVERAGE * full / 255:
        return True, f"is NOT identical, but differs only as rounding does: {size} ({causes})"
    return False, f"differs {size} ({causes})"
