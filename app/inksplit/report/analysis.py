"""The report's section on one analysis."""

from collections.abc import Iterator
from dataclasses import replace

from inksplit.basics import Progress, Refusal
from inksplit.case.fitting import Fit, fit_passes
from inksplit.case.result import Result, evaluate, with_method
from inksplit.colour.table import full_scale
from inksplit.drawing.comparison import paint_comparison
from inksplit.drawing.patches import paint_patches
from inksplit.methods.comparison import finding
from inksplit.methods.comparison.result import Comparison
from inksplit.methods.discovery import survey
from inksplit.methods.removal import sparing
from inksplit.methods.removal.linear import Deconvolution
from inksplit.profiles.profile import Profile
from inksplit.report import steps
from inksplit.report.appendix import listing
from inksplit.report.blocks import Block, Figure, NewPage, Table, Text, paragraphs
from inksplit.report.figures import Figures, histograms
from inksplit.report.layout import INK
from inksplit.report.summary import TITLES, treatment

Part = tuple[str, list[Block]]  # a heading, and what stands under it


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


def _error_rates() -> list[Block]:
    rows = [
        (
            rate.data + " (simulated)" * (rate.simulated and "simulated" not in rate.data.lower()),
            rate.pairs,
            f"{rate.count} of {rate.total}",
            f"{rate.interval[0]:.1%} to {rate.interval[1]:.1%}",
            "yes" if rate.tuned else "no",
        )
        for rate in finding.ERROR_RATES
    ]
    return [
        Text(
            "These counts were measured on other documents, without calibration, and may not hold for "
            "other pens, papers and scanners. Intervals are exact (Clopper-Pearson). Pairs that were used "
            "in tuning the method flatter it."
        ),
        Table(
            rows,
            (2.2, 2.4, 1, 1.3, 0.7),
            ("Data", "What was counted", "Count", "95% interval", "Used in tuning"),
        ),
    ]


def _basis(comparison: Comparison) -> list[Block]:
    blocks = paragraphs(finding.explain(comparison))
    if comparison.contrast:
        caption = (
            "The difference between the entries beside the variation within each. A small mark is one "
            "stretch of stroke and a large one an entry's mean. Entry B's mean must lie outside the dashed "
            "one-pen limit for a difference to be reported."
        )
        plot = Figure(
            [("Colour at matched darkness", lambda p, rect: paint_comparison(p, rect, comparison, INK))],
            caption,
            270,
        )
        blocks.insert(0, plot)
    return blocks


def _comparison(figures: Figures, comparison: Comparison) -> Iterator[Part]:
    result = figures.result
    yield "Painted areas", [figures.painted(0)]
    yield "What the finding rests on", _basis(comparison)
    yield "Measured error rates", _error_rates()
    fit: Fit | None
    try:
        fit = fit_passes(result.source, (replace(result.analysis.passes[0], method="svm"),))[0]
    except Refusal:
        fit = None
    yield "Histograms", [histograms(result, fit, figures.marks[0])]
    for fit in result.fits:
        said = (
            "The picture in this section is the published false colour, in place of the one described above. "
            "Entry A is its desired ink, and entry B its undesired ink."
        )
        yield (
            "The published false colour",
            [Text(said), *steps.selection(fit, True), *steps.method("svm", fit.model)],
        )


def _separation(figures: Figures) -> Iterator[Part]:
    result = figures.result
    for index, fit in enumerate(result.fits):
        prefix = f"Pass {index + 1}. " * (len(result.fits) > 1)
        marks = [figures.painted(index), *steps.selection(fit, index == 0)]
        yield (
            f"{prefix}Painted areas and their colours",
            [*marks, histograms(result, fit, figures.marks[index])],
        )
        spared = paragraphs(sparing.explain(fit.sparing)) if fit.sparing else []
        yield f"{prefix}Method: {TITLES[fit.method]}", [*steps.method(fit.method, fit.model), *spared]


def _published(figures: Figures) -> tuple[list[Block], list[Block]]:
    """The published method's picture from the same marks, and its working."""
    result = figures.result
    try:
        published = evaluate(result.source, with_method(result.analysis, "svm"))
    except Refusal as refusal:
        return [Text(f"The published method gives no result from these marks. It reports: “{refusal}”")], []
    working = paragraphs(steps.WORDS["svm"])
    for number, fit in enumerate(published.fits, 1):
        assert isinstance(fit.model, Deconvolution)
        working += [Text(f"Pass {number}", "heading")] * (len(published.fits) > 1)
        working.append(steps.deconvolution(fit.model))
    return [figures.beside(published)], working


def _parts(figures: Figures) -> Iterator[Part]:
    result = figures.result
    stated = [Text(result.comparison.statement, "strong")] if result.comparison else []
    yield "Finding" if stated else "Result", [*stated, figures.before_and_after(), *figures.locator()]
    picture, working = _published(figures) if any(f.method == "overlap" for f in result.fits) else ([], [])
    yield "Beside the published method", picture
    yield "Where the method cannot see", [*figures.limits()]
    yield "Reading the scan", _input(result)
    if result.source.profile:
        yield "Calibration", _calibration(result.source.profile)
    if result.survey:
        yield "Method: survey", paragraphs(survey.explain(result.survey, result.analysis.view))
    elif result.comparison:
        yield from _comparison(figures, result.comparison)
    else:
        yield from _separation(figures)
    yield "Drawing the picture", steps.drawing(result)
    yield "Working of the published method", working


def section(number: int, evidence: str, result: Result, most: float, progress: Progress) -> list[Block]:
    """`most` is the number of pixels that a picture may have."""
    assert result.analysis.record
    rows: list[tuple[str, str | Text]] = [
        ("Evidence", evidence),
        ("Processing", treatment(result)),
        ("SHA-256 of result pixels", Text(result.analysis.record.sha256, "hash")),
    ]
    blocks: list[Block] = [NewPage(), Text(f"{number}  {result.analysis.name}", "section"), Table(rows)]
    parts = (part for part in _parts(Figures(result, most, progress)) if part[1])
    for index, (heading, under) in enumerate(parts, 1):
        blocks += [Text(f"{number}.{index}  {heading}", "heading"), *under]
    return blocks


def numbers(number: int, result: Result) -> list[Block]:
    """The analysis's part of the appendix."""
    blocks: list[Block] = []
    if (profile := result.source.profile) and profile.fit:
        # Its kernels' weights are large and nearly cancel, so they need more figures.
        blocks += listing(f"Section {number}: calibration", profile.fit, 10)
    for index, fit in enumerate(result.fits, 1):
        blocks += listing(f"Section {number}, pass {index}: {TITLES[fit.method]}", fit.model)
    if steps.needs_exchange(result):
        blocks += listing(
            f"Section {number}, last pass, with the inks' roles exchanged", result.fits[-1].other
        )
    if result.survey:
        blocks += listing(f"Section {number}: survey", result.survey)
    return blocks
