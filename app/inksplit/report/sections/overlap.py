"""How the marks are read and how the overlap model works, in words that take their numbers from the code."""

from inksplit.colour.srgb import GAMMA, OFFSET
from inksplit.methods.removal import bells, chart, curves, finding, inks, marks, overlap, page, picture

_BROAD = "; ".join(", ".join(map(str, row)) for row in curves.BROAD)
PLAIN = (
    "The paper's colour is measured all over the page, and each ink is measured against the paper beside "
    "it. The inks are told apart by hue, whether or not they were painted. A chart is made of the colours "
    "that they give, alone and one over another. Near the covering ink, each pixel is matched to the chart "
    "and redrawn as the ink that lies beneath, if any. The rest of the page is left as it is. No shape is "
    "recognised and no gap is filled in."
)
READING = (
    "Bare paper was found on a reduced copy of the page: it is the lightest thing nearby, has the painted "
    "paper's hue, and joins that paper without an edge. Its colour P was carried under the inks by "
    f"normalised convolution, and each colour c was taken as the ratio r = (c + {OFFSET}) / (P + {OFFSET}). "
    f"Its light is r^{GAMMA}, mixed into broader bands (rows {_BROAD}) plus {curves.DARK}; its density is "
    "minus the logarithm of that, and its hue is the density's direction.",
    f"Up to {marks.MOST_PAINTED:,} pixels were read under each brush, and {finding.MOST_AROUND:,} from the "
    "page around the cover. An ink to keep is the commonest hue under its brush. An ink to remove is the "
    "hue under its brush that is furthest from those, since overlaps lie between. Each ink was followed "
    f"from there through its lighter and heavier levels, keeping the pixels within about {curves.WIDTH:g} "
    "standard deviations of the course that Beer's law sets. Further inks are hues that none of these "
    f"accounts for and that make up {inks.RAREST:.0%} of the ink under a brush or on the page. One under a "
    "brush for removal is set aside unless it is much commoner there than elsewhere.",
)
FORMULAE = (
    f"The chart has {chart.KEPT_LEVELS} levels of each main ink to keep, {chart.COVER_LEVELS} of each main "
    f"cover and {chart.MINOR_LEVELS} of any other ink, each continued by {chart.HEAVIER:.0%}. With d and u "
    "as the light of a kept ink and a cover alone, their overlap's is u − max(u − g, 0) exp(−h t) min((1 − "
    "d) / (1 − g), 1), where t is the cover's mean density. The glare g and the hiding power h are the "
    f"pair, of {len(chart.LAWS)}, under which the pixels near the cover were most likely. Each swatch's "
    "share of those pixels was fitted by expectation-maximisation, with covered writing as heavy as the "
    f"painted writing. Where a cover is over {marks.BROAD} times as broad as the writing and has its "
    f"colours, one more band was used: the page's lightness after a closing {page.LIFTED:g} strokes wide.",
    "A pixel's coordinates are (r − 1) times the frame. At a Mahalanobis distance D from a swatch of "
    f"covariance C, that swatch's weight is its share times (1 + D² / {bells.FREEDOM})^−8 / √det C. A swatch "
    "without cover proposes the pixel unchanged; any other proposes its level of the kept ink, with the "
    "paper's grain. The result is the weighted mean, so doubt appears as a tint. From D = "
    f"{overlap.FOREIGN[0]} to {overlap.FOREIGN[1]} for the nearest swatch, a colour goes over to being left "
    f"alone. The change is made only where {picture.NEAR[0]:.1%} to {picture.NEAR[1]:.1%} or more of the "
    f"pixels within {marks.REACH:g} stroke widths are surely cover.",
    "The shade of recovered writing is an estimate. A third ink beside the cover, whose colour lies between "
    "the two, can be drawn as the desired ink. A wholly opaque cover looks the same as a cover with nothing "
    "beneath, so blank paper in the result does not show that nothing was written.",
)
LIMITS = (
    "Black is where, with a stroke under the cover taken to be as likely as none, each has a probability "
    f"over {overlap.DOUBTFUL:.0%}; mid grey is where a colour is over {sum(overlap.FOREIGN) / 2:g} standard "
    "deviations from every swatch."
)
