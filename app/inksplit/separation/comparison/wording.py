"""The finding in words."""

from inksplit.separation.comparison.result import DIFFERENT, NOT_DISTINGUISHED, Comparison


def statement(finding: str, reason: str, unused_control: bool) -> str:
    if finding == DIFFERENT:
        return "A difference in ink colour was found between entries A and B."
    if finding == NOT_DISTINGUISHED:
        return "No difference in ink colour was found by this method."
    return f"Inconclusive: {reason}."


def explain(comparison: Comparison) -> list[str]:
    return [comparison.statement]
