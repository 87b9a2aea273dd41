"""A quick look under the brushes of one pass, for the paint's tint and the paper's two histograms."""

from contextlib import suppress
from dataclasses import dataclass, field, replace

from inksplit.basics import Box, Colours, Plane, Refusal, Values, Vector
from inksplit.case.work import Work
from inksplit.colour.table import to_floats
from inksplit.engine.kind import settings_of
from inksplit.engine.kinds.separate import Settings
from inksplit.engine.passes import ROLES, fit_passes, masks_of, painted_colours
from inksplit.engine.recolouring import Recolouring
from inksplit.engine.sources import Source
from inksplit.methods.removal.features import fit_boundary
from inksplit.methods.removal.histograms import FeatureHistogram, feature_histogram
from inksplit.methods.samples import InkTest, Samples, gather, ink_test

MEAN_OF = 5000  # pixels


@dataclass(frozen=True, eq=False)
class Glance:
    source: Source
    colours: Recolouring  # as that pass is given them
    brushed: tuple[Colours, ...] = ()
    tests: dict[str, InkTest] = field(default_factory=dict)  # by role
    means: dict[str, Vector] = field(default_factory=dict)  # by role, in the file's own values
    samples: Samples | None = None
    histogram: FeatureHistogram | None = None

    def counts(self, role: str, box: Box, shrink: int, painted: Plane) -> Values:
        """Whether each painted pixel of a box counts as ink, for a role that has a test."""
        return self.tests[role].passes(self.colours.of(self.source.page.cut(box, shrink)[painted]))


def take_glance(work: Work, source: Source, step: int = 0) -> Glance:
    """As much as the marks so far allow."""
    masks, glance = masks_of(work, source, step), Glance(source, source.colours)
    with suppress(Refusal):
        if step:
            earlier = fit_passes(work, source, settings_of(work.analysis, Settings).methods, step)
            glance = Glance(source, earlier[-1].after)
        if not any(masks):
            return glance
        brushed, page = painted_colours(source, glance.colours, masks)
        glance = replace(glance, brushed=tuple(brushed))
        for (role, name), mask, brush in zip(ROLES.items(), masks, brushed):
            with suppress(Refusal):
                pixels = source.at(mask.points(MEAN_OF))
                if role != "paper":
                    test = glance.tests[role] = ink_test(brushed[0], brush, name)
                    ink = pixels[test.passes(glance.colours.of(pixels))]
                    pixels = ink if ink.size else pixels
                if mask:
                    glance.means[role] = to_floats(pixels).mean(0)
        samples = gather(brushed[0], brushed[1], brushed[2], page)
        glance = replace(glance, samples=samples)
        glance = replace(glance, histogram=feature_histogram(samples, fit_boundary(samples)))
    return glance
