"""A finding in words."""

from collections.abc import Mapping

from inksplit.methods.comparison import verdict

HEADLINES = {
    verdict.DIFFERENT: "Difference found",
    verdict.NOT_DISTINGUISHED: "No difference found",
    verdict.INCONCLUSIVE: "Inconclusive",
}
FINDINGS = {
    verdict.DIFFERENT: "A difference in ink colour was found between entries {0} and {1}.",
    verdict.NOT_DISTINGUISHED: (
        "No difference in ink colour was found by this method. That does not show that the inks are the same."
    ),
}
REASONS = {
    verdict.LITTLE_INK: "An entry is too short or too faint; paint more of its strokes.",
    verdict.NO_COLOUR: "An entry and its paper are recorded in grey; scan it in colour, or add a capture.",
    verdict.DIFFERENT_DEVICES: (
        "Each device and colour space records colour in its own way; scan both pages alike, or give each "
        "its profile."
    ),
    verdict.TWO_INKS: "One part of it is unlike the rest; paint the parts as separate entries.",
    verdict.CLIPPING: (
        "Too much of the ink or paper is at the end of the file's range; scan with less contrast."
    ),
    verdict.BORDERLINE: (
        "The entries differ about as much as one pen can; paint more of each, if there is more."
    ),
    verdict.NO_COMMON_DARKNESS: (
        "One entry is much heavier than the other, which alone changes an ink's colour; paint strokes of "
        "like weight."
    ),
    verdict.DIFFERENT_PAPER: (
        "The paper or its lighting differs enough between the entries to hide a difference."
    ),
    verdict.CONTROL_VARIES: "Parts of the control differ nearly as much as the entries do, or more.",
}
CHOSEN_BY_MAP = (
    "The ink map chose these strokes for their colour, which favours a difference, so the measured error "
    "rates do not apply; to test the lead, paint whole entries."
)
MOST_NAMED = 6  # bands in a sentence


def statement(finding: str, reason: str, names: tuple[str, str] = ("A", "B")) -> str:
    return (
        FINDINGS[finding].format(*names)
        if finding in FINDINGS
        else f"Inconclusive: {reason}. {REASONS[reason]}"
    )


def difference_in(bands: list[str], names: tuple[str, str] = ("A", "B")) -> str:
    """The finding where there are captures. `bands` are those beyond the limit."""
    more = f" and {len(bands) - MOST_NAMED} more bands" if len(bands) > MOST_NAMED else ""
    listed = ", ".join(bands[:MOST_NAMED]) + more
    return f"A difference in ink was found between entries {names[0]} and {names[1]}, in {listed}."


def table_statement(entries: int, counts: Mapping[str, int], expected_false: float) -> str:
    """`counts` are of pairs, by finding."""
    pairs = sum(counts.values())
    expected = f"{expected_false:,.0f}" if expected_false >= 10 else f"{expected_false:.2g}"
    return (
        f"The {entries:,} entries make {pairs:,} pair{'s' * (pairs > 1)}: {counts[verdict.DIFFERENT]:,} "
        f"with a difference in ink colour, {counts[verdict.NOT_DISTINGUISHED]:,} with none found, and "
        f"{counts[verdict.INCONCLUSIVE]:,} inconclusive. Were every entry in one pen, the number of false "
        f"differences to expect would be about {expected}. Finding none does not show that two inks are the "
        "same."
    )
