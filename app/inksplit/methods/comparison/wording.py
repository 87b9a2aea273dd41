"""The finding in words, and its working for the report."""

from inksplit.methods.comparison import contrast as limits
from inksplit.methods.comparison.contrast import Contrast
from inksplit.methods.comparison.result import (
    CLIPPING,
    CONTROL_MARGIN,
    CONTROL_VARIES,
    DIFFERENT,
    DIFFERENT_PAPER,
    LEAST_ACCURACY,
    LITTLE_INK,
    NO_COLOUR,
    NO_COMMON_DARKNESS,
    NOT_DISTINGUISHED,
    STROKES_VARY,
    Comparison,
)

FINDINGS = {
    DIFFERENT: "A difference in ink colour was found between entries A and B.",
    NOT_DISTINGUISHED: (
        "No difference in ink colour was found by this method. That does not show that the inks are the same."
    ),
}
REASONS = {
    LITTLE_INK: "An entry is too short or too faint; paint more of its strokes.",
    NO_COMMON_DARKNESS: (
        "One entry is much heavier than the other, which alone changes an ink's colour; paint strokes of "
        "like weight."
    ),
    DIFFERENT_PAPER: "The paper or its lighting differs too much between the entries to be allowed for.",
    CLIPPING: "Too much of the ink or paper is at the end of the file's range; scan with less contrast.",
    NO_COLOUR: "The entries and their paper are recorded in grey; scan the original in colour.",
    STROKES_VARY: "The entries differ on average, but their single strokes cannot be told apart reliably.",
    CONTROL_VARIES: "Parts of the control differ nearly as much as the entries do, or more.",
}


def statement(finding: str, reason: str, unused_control: bool) -> str:
    words = FINDINGS.get(finding) or f"Inconclusive: {reason}. {REASONS[reason]}"
    return words + (" The control has too little ink and was not used." if unused_control else "")


def explain(comparison: Comparison) -> list[str]:
    """Paragraphs on how the finding was reached and how the picture was drawn."""
    strokes = comparison.strokes
    paragraphs = [
        f"The strokes measure about {length(strokes.width, comparison.dpi)} across. Each pixel's red, green "
        "and blue were divided by those of the bare paper around it, giving R, G and B. Darkness is "
        "1 − (0.299 R + 0.587 G + 0.114 B); colour is the pair R − G and B − (R + G) / 2. Painted pixels "
        f"darker than {strokes.faintest:.2f} counted as ink, except those more than 3.5 standard deviations "
        "from their own entry's colour. A large entry is sampled evenly."
    ]
    if comparison.contrast:
        paragraphs += working(comparison.contrast)
    if any(share >= 0.005 for share in comparison.clipped):
        ink, paper = comparison.clipped
        paragraphs.append(
            f"Up to {ink:.0%} of an entry's ink and {paper:.0%} of the paper beside it has a channel at the "
            "end of the file's range. Clipping can hide a difference, and clipped paper widens the limit."
        )
    if comparison.control:
        paragraphs.append(
            "The control, undisputed writing in one pen, was compared with itself in the same way: left half "
            "against right, top against bottom and light against heavy. Its largest ratio was "
            f"{comparison.control.ratio:.2f}. A difference between the entries is reported only if their "
            f"ratio is at least {CONTROL_MARGIN:g} times that."
        )
    return [*paragraphs, picture(comparison)]


def length(pixels: float, dpi: float | None) -> str:
    # 72 and 96 are what programs write when they do not know.
    return f"{pixels:.1f} pixels" + (f" ({25.4 * pixels / dpi:.2f} mm)" if dpi and dpi > 100 else "")


def working(contrast: Contrast) -> list[str]:
    red, blue = 100 * contrast.difference
    (rr, rb), (_, bb) = 100**2 * contrast.limit
    return [
        "An ink's colour changes with its darkness, so the pixels were weighted to give both entries the "
        "same spread of darkness, and one curve of colour against the darkness of a pixel and its neighbours "
        "was fitted to both and subtracted. What remained was averaged over stretches of stroke: "
        f"{len(contrast.a)} in entry A and {len(contrast.b)} in entry B. The difference d between the "
        f"entries' means, A less B, is {red:+.2f}% in red − green and {blue:+.2f}% in blue − yellow, which "
        f"is {contrast.separation:.1f} standard deviations of the stretches within an entry.",
        "The one-pen limit holds the differences that one pen is taken to be capable of. By the Beer-Lambert "
        f"law, with a margin, the entries' unequal weight could make a difference of up to p = "
        f"({100 * contrast.pressure[0]:+.2f}%, {100 * contrast.pressure[1]:+.2f}%). Around that lies an "
        f"ellipse L, which adds in squares at least {limits.SAMPLING:g} standard errors of d, a floor of "
        f"{limits.FLOOR:.2%}, {limits.STRENGTH:.0%} of the ink's own colour, and allowances for stroke cores "
        f"of unlike darkness (they overlap by {contrast.shared_cores:.0%}) and for the paper beneath. Here "
        f"L = [{rr:.3f}, {rb:.3f}; {rb:.3f}, {bb:.3f}] in squared per cent. The ratio is the least value of "
        f"√(e′ inv(L) e), where e = d − t p and t runs from 0 to 1: it is {contrast.ratio:.2f}.",
        "Each stretch was also assigned to an entry by a linear discriminant fitted without it and its "
        f"neighbours: {contrast.accuracy:.0%} were assigned rightly, where chance gives 50%. A difference is "
        f"reported only if the ratio exceeds 1 and this accuracy is at least {LEAST_ACCURACY:.0%}. Neither "
        "number is the probability that two pens were used.",
    ]


def picture(comparison: Comparison) -> str:
    if comparison.finding != DIFFERENT:
        return (
            "As no difference is reported, the picture assigns no stroke to either entry: all ink is drawn "
            "alike, in relief or in grey."
        )
    pooled = (
        f"pooled over the ink within {length(comparison.pooling_px, comparison.dpi)} across and down"
        if comparison.pooling_px
        else "pixel by pixel, without pooling"
    )
    return (
        f"The picture shows every stroke by the entry whose colour it is nearer at its darkness, {pooled}: "
        "A light or blue, B dark or orange. Ink far from both is drawn in relief or in grey. Pooling has no "
        "effect on the finding. The picture can err on single strokes, above all where two inks meet, and "
        "resembling an entry does not show that a stroke is in the same ink."
    )
