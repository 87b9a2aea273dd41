"""How a finding was reached and its picture drawn, in enough detail to check the arithmetic."""

from inksplit.methods.comparison.finding import CONTROL_MARGIN, Comparison, Contrast
from inksplit.methods.comparison.one_pen import BEYOND, BEYOND_ACROSS
from inksplit.methods.comparison.pieces import SIDE
from inksplit.methods.comparison.verdict import NEAR_LIMIT, SURELY_DIVIDED

METHOD = (
    "Each band of each ink pixel was divided by the bare paper around it, with sRGB's 0.055 added to both, "
    "giving the share of light that the ink absorbs: r, g and b in colour. Darkness is 0.299 r + 0.587 g + "
    f"0.114 b. The writing was cut into pieces {SIDE:g} stroke widths long, leaving out ruled lines. A "
    "piece's tint is what it absorbs for each unit of darkness: redness g − r, blueness (r + g) / 2 − b, "
    "and each capture's own value. Pressure moves a pen's tint along a line against darkness, so a line "
    "was fitted to each entry, without strays such as print, and the lines were compared at equal darkness."
)
LIMIT = (
    "The one-pen limit holds the differences that one pen is taken to be capable of. It allows for the "
    "scatter and number of the pieces, unequal darkness, the paper beneath, and change from place to place "
    "and from page to page, in sizes fitted to writing in known pens. The model puts 1 in "
    f"{1 / BEYOND:,.0f} one-pen pairs beyond it, or 1 in {1 / BEYOND_ACROSS:.0f} across pages. A difference "
    f"is reported above the limit, and a ratio from {NEAR_LIMIT:g} to 1 is inconclusive. The ratio is not "
    "the probability that two pens were used."
)


def explain(comparison: Comparison, dpi: float | None) -> list[str]:
    """This comparison's own figures, which follow METHOD and LIMIT."""
    paragraphs = [f"The strokes measure about {length(comparison.gauge.width, dpi)} across."]
    if comparison.contrast:
        paragraphs += working(comparison.contrast, comparison.bands)
    if comparison.divide:
        paragraphs.append(
            "Runs along and down each entry were compared with the rest of it. In entry "
            f"{'AB'[comparison.divide.entry]}, the widest difference is {comparison.divide.ratio:.2f} times "
            "the limit."
        )
    if any(share >= 0.005 for share in comparison.clipped):
        ink, paper = comparison.clipped
        paragraphs.append(
            f"Up to {ink:.0%} of an entry's ink and {paper:.0%} of its surroundings has a channel at the end "
            "of the file's range. Clipping can hide a difference."
        )
    if comparison.control is not None:
        paragraphs.append(
            "Runs along and down the control, which is undisputed writing in one pen, were compared with "
            f"the rest of it. The largest ratio was {comparison.control:.2f}. A difference between the "
            f"entries is reported only if their ratio is at least {CONTROL_MARGIN:g} times that, and the "
            f"control itself is within {SURELY_DIVIDED:g}."
        )
    return [*paragraphs, picture(comparison, dpi)]


def length(pixels: float, dpi: float | None) -> str:
    # 72 and 96 are what programs write when they do not know.
    return f"{pixels:.1f} pixels" + (f" ({25.4 * pixels / dpi:.2f} mm)" if dpi and dpi > 100 else "")


def working(contrast: Contrast, bands: tuple[str, ...]) -> list[str]:
    red, blue, *captures = 100 * contrast.difference
    (rr, rb), (_, bb) = 100**2 * contrast.limit
    paragraphs = [
        f"Entry A has {contrast.pieces[0]} pieces of darkness {contrast.darkness[0]:.2f}, and entry B "
        f"{contrast.pieces[1]} of {contrast.darkness[1]:.2f}. The difference d, A less B, is {red:+.2f}% in "
        f"redness and {blue:+.2f}% in blueness. The limit is the ellipse L = [{rr:.3f}, {rb:.3f}; {rb:.3f}, "
        f"{bb:.3f}] in squared per cent, and the ratio √(d′ inv(L) d) is {contrast.ratios[0]:.2f}."
    ]
    if captures:
        each = zip(bands[1:], captures, 100 * contrast.capture_limits)
        listed = "; ".join(f"{name} {value:+.1f}% against {limit:.1f}%" for name, value, limit in each)
        paragraphs.append(f"Each capture has a limit of its own, which widens with their number: {listed}.")
    return paragraphs


def picture(comparison: Comparison, dpi: float | None) -> str:
    if not comparison.palette:
        return "As no difference is reported, the picture assigns no stroke to either entry."
    pooled = (
        f"pooled over the ink within {length(comparison.pooling_px, dpi)} across and down"
        if comparison.pooling_px
        else "pixel by pixel, without pooling"
    )
    return (
        f"The picture shows every stroke by the line that its tint is nearer, {pooled}. It is worked out at "
        "one scale, whatever the zoom, and has no effect on the finding. It can err on single strokes, above "
        "all where two inks meet, and resembling an entry does not show that a stroke is in the same ink."
    )
