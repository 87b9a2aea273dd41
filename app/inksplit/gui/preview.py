"""What the window shows of an analysis, worked out away from its thread. No Qt here."""

from contextlib import suppress
from dataclasses import dataclass, field, replace

from inksplit.basics import BACKGROUND, DESIRED, UNDESIRED, Array, Progress, Refusal
from inksplit.case.case import Analysis
from inksplit.case.fitting import NAMES, fit_passes, painted_colours
from inksplit.case.result import Result, evaluate
from inksplit.case.screen import Viewer, viewer
from inksplit.case.source import Colours, Source, prepare
from inksplit.colour.table import Table, lattice, to_floats
from inksplit.imaging.marks import rasterise
from inksplit.imaging.pyramid import Level, pyramid
from inksplit.imaging.scan import Scan
from inksplit.methods.removal.features import fit_boundary
from inksplit.methods.removal.histograms import FeatureHistogram, feature_histogram
from inksplit.methods.samples import InkTest, Samples, gather, ink_test


@dataclass(frozen=True, eq=False)
class Sheet:
    """A source at every zoom."""

    source: Source
    originals: tuple[Level, ...]
    levels: tuple[Level, ...]  # after cleaning
    uncorrected: Viewer
    corrected: Viewer
    outside: Table | None  # above 1 beyond the calibration chart's colours

    def suits(self, analysis: Analysis) -> bool:
        return (self.source.cleaning, self.source.profile) == (analysis.cleaning, analysis.profile)


def make_sheet(scan: Scan, analysis: Analysis, progress: Progress, earlier: Sheet | None = None) -> Sheet:
    source = prepare(scan, analysis, progress, earlier.source if earlier else None)
    known = [earlier.originals, earlier.levels] if earlier else []
    for pixels in (scan.pixels, source.pixels):
        if not any(levels[0] is pixels for levels in known):
            known.append(pyramid(pixels))
    originals, levels = (next(p for p in known if p[0] is each) for each in (scan.pixels, source.pixels))
    profile = analysis.profile
    outside = Table.of(profile.outside(lattice())[:, None]) if profile else None
    return Sheet(source, originals, levels, viewer(scan.icc), viewer(scan.icc, profile), outside)


@dataclass(frozen=True, eq=False)
class Glance:
    """The quick part: what is under the brushes of the pass being painted, and the SVM's line through it."""

    colours: Colours | None = None  # as that pass is given them
    brushed: tuple[Array, ...] = ()
    tests: dict[int, InkTest] = field(default_factory=dict)
    inks: dict[int, Array] = field(default_factory=dict)  # mean colours, in the file's own values
    samples: Samples | None = None
    histogram: FeatureHistogram | None = None


def take_glance(source: Source, analysis: Analysis, index: int) -> Glance:
    """As much as the marks so far allow."""
    marks = rasterise(analysis.passes[index].strokes, source.scan.size)
    glance = Glance(source.colours)
    with suppress(Refusal):
        before = fit_passes(source, analysis.passes, index)[-1].after if index else source.colours
        glance = Glance(before)
        if not marks.painted & NAMES.keys():
            return glance
        brushed, page = painted_colours(source, before, marks)
        glance = replace(glance, brushed=tuple(brushed))
        for label, brush in zip((DESIRED, UNDESIRED), brushed[1:]):
            with suppress(Refusal):
                glance.tests[label] = ink_test(brushed[0], brush, NAMES[label])
        for label in marks.painted & {BACKGROUND, *glance.tests}:
            pixels = source.at(marks.points(label, 5000))
            kept = glance.tests[label].passes(before.of(pixels)) if label in glance.tests else slice(None)
            glance.inks[label] = to_floats(pixels[kept] if pixels[kept].size else pixels).mean(0)
        samples = gather(brushed[0], brushed[1], brushed[2], page)
        glance = replace(glance, samples=samples)
        glance = replace(glance, histogram=feature_histogram(samples, fit_boundary(samples)))
    return glance


@dataclass(frozen=True, eq=False)
class Preview:
    result: Result | None = None
    refusal: str = ""  # why there is no result, or why it stops short of the last pass
    limits: Table | None = None


def make_preview(source: Source, analysis: Analysis, limits: bool) -> Preview:
    """While a later pass is being painted, the passes before it stay on show."""
    try:
        result = evaluate(source, analysis)
    except Refusal as refusal:
        if analysis.mode != "separate" or len(analysis.passes) == 1:
            return Preview(refusal=str(refusal))
        shorter = make_preview(source, replace(analysis, passes=analysis.passes[:-1]), limits)
        return replace(shorter, refusal=str(refusal))
    viewer(result.icc)  # its table is built here rather than at the first paint
    return Preview(result, limits=result.limits if limits else None)
