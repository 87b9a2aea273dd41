"""The report's section on one analysis."""

from collections.abc import Iterator

from inksplit.case.work import Levels
from inksplit.colour.table import NODES, SIDE, full_scale
from inksplit.drawing.patches import paint_patches
from inksplit.engine.kind import title_of
from inksplit.engine.renderers import TableRenderer
from inksplit.engine.result import Result
from inksplit.profiles.profile import Profile
from inksplit.report.appendix import listing
from inksplit.report.blocks import Block, Figure, NewPage, Table, Text, paragraphs
from inksplit.report.figures import Figures
from inksplit.report.layout import INK
from inksplit.report.section import Part, section_of

UNEVEN = [f"{255 * node:g}" for node in NODES if node < 20 / 255]
LATTICE = (
    f"All the steps that depend on one pixel's colour were worked out, unclipped, at a lattice of {SIDE} × "
    f"{SIDE} × {SIDE} colours, and each pixel was read from that table by trilinear interpolation. On a "
    f"scale of 0 to 255, each channel's nodes are {', '.join(UNEVEN)}, and {SIDE - len(UNEVEN)} evenly "
    "spaced from 20 to 256. Applying the formulas to each pixel directly gives slightly different values "
    "where they bend sharply. Nothing was filled in or drawn by hand."
)


def _calibration(profile: Profile) -> list[Block]:
    error = profile.held_out_delta_e
    facts = {"Profile": profile.name, "Device": profile.device, "Date": profile.date, "Chart": profile.chart}
    facts |= {"Model": profile.model, "Held-out error": "" if error is None else f"mean Delta E {error:.2f}"}
    rows: list[tuple[str, str | Text]] = [(name, value or "not recorded") for name, value in facts.items()]
    rows.append(("SHA-256 of its content", Text(profile.digest, "hash")))
    rows += [("Built from", f"{name}\n{digest}") for name, digest in profile.sources]
    blocks = [Table(rows), *paragraphs(profile.explain())]
    blocks.append(
        Text(
            "From CIELAB, colours went into the working space in which inks are separated: ROMM RGB "
            "primaries, D50 white and the sRGB tone curve, unclipped. A comparison or a survey converts that "
            "to unclipped sRGB first. The picture marked as the original is not calibrated."
        )
    )
    if profile.review:
        caption = (
            "The chart's patches, as estimated by a model that had not seen them, against the reference."
        )
        blocks.append(
            Figure(
                [("Calibration error", lambda p, rect: paint_patches(p, rect, profile, INK))], caption, 250
            )
        )
    return blocks


def _input(result: Result) -> list[Block]:
    source = result.source
    said = f"The page's own R, G and B values were read, upright, and divided by {full_scale(source.pixels)}."
    if not source.profile:
        said += " No calibration profile was used, so the colours are particular to this scan."
    if not source.cleaned:
        return [Text(f"{said} No cleaning step was used.")]
    said += " These cleaning steps, which look at a pixel's neighbours, came first, in this order."
    return paragraphs([said, *source.cleaned, "The cleaned values were rounded to the scan's depth."])


def _drawing(result: Result) -> list[Block]:
    """From the fitted model to the pixels of the result."""
    levels, full = result.analysis.levels, full_scale(result.source.pixels)
    said = [LATTICE] * isinstance(result.picture, TableRenderer)
    adjusted = (
        f"Levels: each value v became (v − {levels.black:g}) / ({levels.white:g} − {levels.black:g}), "
        f"clipped to 0 to 1 and raised to the power 1/{levels.gamma:g}."
        if levels != Levels()
        else "No levels were adjusted."
    )
    said.append(f"{adjusted} Values were then multiplied by {full}, rounded, and clipped to 0 to {full}.")
    return paragraphs(said)


def _parts(figures: Figures) -> Iterator[Part]:
    result, own = figures.result, section_of(figures.result.analysis.kind)
    stated = [Text(result.statement, "strong")] * bool(result.statement)
    shown = [*stated, figures.before_and_after(), *figures.locator(), *own.findings(figures)]
    yield "Finding" if stated else "Result", shown
    yield "Reading the scan", _input(result)
    if profile := result.source.profile:
        # Its kernels' weights are large and nearly cancel, so they need more figures.
        yield (
            "Calibration",
            _calibration(profile) + (listing("Its numbers", profile.fit, 10) if profile.fit else []),
        )
    yield from own.working(figures)
    yield "Drawing the picture", _drawing(result)


def section(number: int, evidence: str, figures: Figures, remark: str) -> list[Block]:
    """`remark` says how the picture stands to the case's record, if it is not simply that."""
    result = figures.result
    assert result.analysis.record
    rows: list[tuple[str, str | Text]] = [
        ("Evidence", evidence),
        ("Processing", result.treatment),
        ("SHA-256 of result pixels", Text(result.analysis.record.sha256, "hash")),
    ]
    blocks: list[Block] = [NewPage(), Text(f"{number}  {title_of(result.work)}", "section"), Table(rows)]
    blocks += [Text(remark, "strong")] * bool(remark)
    for index, (heading, under) in enumerate((part for part in _parts(figures) if part[1]), 1):
        blocks += [Text(f"{number}.{index}  {heading}", "heading"), *under]
    return blocks
