"""A quick look under the brushes of one pass, for the paint's tint and the paper's two histograms."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from inksplit.basics import Box, Colours, Plane, Points, Refusal, Values, Vector
from inksplit.case.work import Work
from inksplit.colour.table import to_floats
from inksplit.engine.kind import settings_of
from inksplit.engine.kinds.separate import KIND, Settings, source_for
from inksplit.engine.passes import ROLES, Fit, Working, fit_passes, masks_of
from inksplit.engine.sources import MOST_SAMPLES, Source
from inksplit.methods.removal.features import fit_boundary
from inksplit.methods.removal.histograms import FeatureHistogram, feature_histogram
from inksplit.methods.removal.marks import MOST_PAINTED
from inksplit.methods.removal.page import Page, power_of_two, whole
from inksplit.methods.samples import InkTest, Samples, gather, ink_test


@dataclass(frozen=True, eq=False)
class Glance:
    source: Source  # of three bands
    page: Page  # as that pass is given it
    brushed: tuple[Colours, ...] = ()
    tests: Mapping[str, Callable[[Points], Values]] = field(default_factory=dict)  # by role
    means: dict[str, Vector] = field(default_factory=dict)  # by role, in the file's own values
    samples: Samples | None = None
    histogram: FeatureHistogram | None = None

    def counts(self, role: str, box: Box, shrink: int, painted: Plane) -> Values:
        """Whether each painted pixel of a box counts as ink, for a role that has a test."""
        rows, columns = np.nonzero(painted)
        return self.tests[role](np.column_stack([columns + box[0], rows + box[1]]) * shrink + shrink // 2)

    def spread(self, box: Box | None = None, most: int = MOST_SAMPLES) -> Colours:
        """Colours from all over a box, or the page."""
        if isinstance(self.page, Working):
            return self.source.read_spread(box, most, working=True)
        left, top, right, bottom = box or whole(self.page, 1)
        shrink = power_of_two(
            min(np.sqrt((right - left) * (bottom - top) / most), right - left, bottom - top)
        )
        return self.page.read(
            (left // shrink, top // shrink, right // shrink, bottom // shrink), shrink
        ).reshape(-1, 3)


def _passes(test: InkTest, page: Page, points: Points) -> Values:
    return test.passes(page.at(points))


def _plain(glance: Glance, points: list[Points]) -> Glance:
    """Each brush's ink is whatever under it is not paper."""
    brushed = tuple(glance.page.at(each) for each in points)
    glance, tests, counted = replace(glance, brushed=brushed), {}, {"paper": points[0]}
    for role, each, colours in list(zip(ROLES, points, brushed))[1:]:
        with suppress(Refusal):
            test = ink_test(brushed[0], colours, role)
            tests[role] = partial(_passes, test, glance.page)
            counted[role] = each[test.passes(colours)]
    means = {role: to_floats(glance.source.at(each)).mean(0) for role, each in counted.items() if len(each)}
    return replace(glance, tests=tests, means=means, samples=gather(*brushed) if len(tests) == 2 else None)


def _understood(glance: Glance, fit: Fit) -> Glance:
    """Each brush's ink is what the pass found to lie alone there."""
    assert fit.reading
    tests = {role: partial(fit.reading.counts, role == "undesired") for role in ("desired", "undesired")}
    return replace(glance, tests=tests, samples=Samples(*map(glance.page.at, fit.points)))


def take_glance(work: Work, source: Source, step: int = 0) -> Glance:
    """As much as the marks so far allow."""
    masks, glance = masks_of(work, source, step), Glance(source.three, Working(source.three))
    settings = settings_of(work.analysis, Settings) if work.analysis.kind == KIND.key else None

    def last_of(passes: int) -> Fit:
        assert settings
        return fit_passes(work, source_for(settings, source), settings.methods[:passes], settings.only)[-1]

    with suppress(Refusal):
        if settings and step and source_for(settings, source) is source.three:
            glance = replace(glance, page=last_of(step).after)
        if any(masks):
            glance = _plain(glance, [mask.points(MOST_PAINTED) for mask in masks])
        if settings and (settings.only or all(masks)):
            glance = _understood(glance, last_of(step + 1))
    if step:  # a later pass's pixels are slow to draw, so its paint is tinted evenly
        glance = replace(glance, tests={})
    with suppress(Refusal):
        if samples := glance.samples:
            glance = replace(glance, histogram=feature_histogram(samples, fit_boundary(samples)))
    return glance
