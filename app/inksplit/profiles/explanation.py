"""What a profile does to a colour, in words and formulas for the report."""

from inksplit.basics import Values, in_brackets
from inksplit.calibration.matrix import ToneMatrix
from inksplit.calibration.model import TABLE_SIDE, DeviceModel
from inksplit.calibration.polynomial import Polynomial
from inksplit.colour.cielab import LIGHTEST, MOST_CHROMA
from inksplit.colour.colorimetry import WAVELENGTHS

_INSTEAD = (
    "The profile is applied to the file's own RGB values, in place of any profile embedded in the file."
)
_LIMITS = (
    f"Nothing is clipped: values that no real surface has (L* below 0 or above {LIGHTEST}, chroma above "
    f"{MOST_CHROMA}) are compressed smoothly."
)


def describe_polynomial(polynomial: Polynomial) -> str:
    """Its size and regularisation, in a few words."""
    how = {
        "tikhonov": f"Tikhonov lambda {polynomial.strength:.2g}",
        "tsvd": f"truncated SVD keeping {polynomial.strength:.0f}",
    }
    return f"{len(polynomial.weights)} terms, {how.get(polynomial.regularisation, 'plain least squares')}"


def explain_icc(errors: Values | None) -> list[str]:
    """Paragraphs for an ICC profile, given its Delta E on the patches that it holds, if any."""
    accuracy = (
        "It records neither its chart nor its error, so its accuracy is not known here."
        if errors is None
        else f"On the {len(errors)} patches that it was built from, its mean Delta E (CIE 1976) is "
        f"{errors.mean():.2f}; on other colours, and on ink and paper, it may be several times larger."
    )
    return [
        f"{_INSTEAD} It is an ICC profile, converted by Little CMS to CIELAB (D50) in which L* 100 is a "
        f"perfect white, not the chart's white (absolute colorimetry). {_LIMITS}",
        f"An ICC profile gives no reflectance. {accuracy}",
    ]


def _explain_matrix(matrix: ToneMatrix) -> str:
    terms = "r, g, b"
    if len(matrix.rows) > 3:
        terms += ", (√r - √g)², (√g - √b)², (√b - √r)², 1"
    x, y, z = map(in_brackets, matrix.rows.T)
    return (
        f"Each channel v, on 0-1, is made proportional to light: p = ((v / {matrix.white.max():.4f} + t) / "
        "(1 + t))^γ, then p / (p + s(1 - p)), or 1 + s(p - 1) where p exceeds 1, with γ = "
        f"{in_brackets(matrix.tone[:3])}, t = {matrix.tone[3]:.4f} and s = {matrix.tone[4]:.4f}. Dividing "
        f"by the result for the chart's white {in_brackets(matrix.white)} gives r, g and b. X/Xn, Y/Yn and "
        f"Z/Zn are sums of the terms ({terms}) with the weights {x}, {y} and {z}, and give CIELAB (D50)."
    )


def explain_model(model: DeviceModel) -> list[str]:
    """Paragraphs for a fitted profile, one for each of its parts."""
    paragraphs = [f"{_INSTEAD} {_LIMITS}"]
    if model.published is not None:
        paragraphs.append(
            "Within the range of the chart's patches, CIELAB (D50, 2 degrees) is XW, where X holds R, G, B "
            "and, beyond 3 terms, their products and a constant, and W was fitted to the patches as "
            f"described by Jetsu et al. ({describe_polynomial(model.published.lab)}). Beyond that range the "
            "value at its boundary is continued by the following matrix model."
        )
    paragraphs.append(_explain_matrix(model.matrix))
    if model.kernels is not None:
        paragraphs.append(
            "What that leaves unexplained on the chart is added as a smooth correction, Σ w(1 + d + d²/3) "
            f"exp(-d) over {len(model.kernels.centres)} patches, where d is √5 / {model.kernels.reach:g} "
            "times the distance to the patch in the cube roots of r, g and b. The weights w come from ridge "
            "regression, tuned by leaving out one patch at a time. The correction is interpolated from a "
            f"table of {TABLE_SIDE} nodes a side, and fades away from the patches."
        )
    if model.spectra is not None:
        spectral = model.published.spectra if model.published else None
        how = (
            f"from RGB by a second polynomial ({describe_polynomial(spectral)})"
            if spectral
            else "from CIELAB by kernel ridge regression on the square roots of the chart's spectra"
        )
        paragraphs.append(
            f"Reflectance from {WAVELENGTHS[0]} to {WAVELENGTHS[-1]} nm is estimated {how}. It is not "
            "measured: three channels cannot tell apart inks that look alike to the device but differ in "
            "spectrum."
        )
    return paragraphs
