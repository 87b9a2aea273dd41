"""An analysis worked out: the one rendering that the canvas, exports and reports all use."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from inksplit.basics import BACKGROUND, CONTROL, DESIRED, UNDESIRED, Array, Box, Progress
from inksplit.case.case import Analysis, Levels, Pass
from inksplit.case.fitting import Fit, fit_passes, require
from inksplit.case.source import Colours, Source
from inksplit.colour.table import Table, full_scale, remembering, to_integers, without_alpha
from inksplit.imaging.marks import rasterise
from inksplit.imaging.pyramid import Level
from inksplit.imaging.strips import cut, grown, in_parts, in_strips

if TYPE_CHECKING:
    from inksplit.methods.comparison.finding import Comparison
    from inksplit.methods.discovery.survey import Survey

ENTRIES = {BACKGROUND: "background", DESIRED: "entry A", UNDESIRED: "entry B"}
MOST_COMPARED = 1_000_000  # pixels of an entry
AMOUNT_SHADE = 0.75  # how far an average stroke darkens an amount view, leaving room for heavier ones
GREY_SHADE = 0.4  # and how far it takes a view on grey from the middle
COLOUR_VIEWS = ("undesired-removed", "desired-removed")


@dataclass(frozen=True, eq=False)
class Result:
    source: Source
    analysis: Analysis
    table: Table | None  # None where the picture is a comparison's, which looks at neighbours
    fits: tuple[Fit, ...] = ()
    comparison: "Comparison | None" = None
    survey: "Survey | None" = None

    @property
    def icc(self) -> bytes | None:
        """A comparison's greys and colours are its own, and nothing to do with the scanner's."""
        return None if self.analysis.mode == "compare" else self.source.icc

    @property
    def reach(self) -> int:
        return self.comparison.reach if self.comparison and not self.table else 0

    def _finish(self, values: Array) -> Array:
        return to_integers(levelled(values, self.analysis.levels), self.source.pixels.dtype)

    def _recolour(self, pixels: Array) -> Array:
        assert self.table
        return self.table.apply(pixels, lambda values: without_alpha(self._finish(values)))

    def render(self, box: Box, level: Level | None = None, shrink: int = 1) -> Array:
        """Integer RGB or grey, of the page or of a `level` of its pyramid that is `shrink` times smaller."""
        pixels = self.source.pixels if level is None else level
        if self.table:
            picture = self._recolour(cut(pixels, box))
            return np.ascontiguousarray(picture[..., 0]) if self.comparison else picture
        from inksplit.methods.comparison.picture import resemblance

        assert self.comparison
        wide = grown(box, -(-self.reach // shrink), (pixels.shape[1], pixels.shape[0]))
        rgb = self.source.srgb_scaled.of(cut(pixels, wide))
        picture = resemblance(self.comparison, rgb, shrink, self.analysis.view == "colours")
        x, y = wide[:2]
        return self._finish(
            np.ascontiguousarray(cut(picture, (box[0] - x, box[1] - y, box[2] - x, box[3] - y)))
        )

    def strips(self, progress: Progress) -> Iterator[Array]:
        """The whole picture from the top, at full size."""
        pixels, page = self.source.pixels, (0, 0, *self.source.scan.size)
        if self.table and not self.comparison and pixels.dtype == np.uint8:
            recall = remembering(self._recolour)
            return in_strips(lambda box: recall(cut(pixels, box)), page, progress)
        if self.table:
            return in_strips(self.render, page, progress)
        # In pieces, since a whole strip with its margin would fill the memory.
        side = max(512, 4 * self.reach)

        def in_pieces(box: Box) -> Array:
            left, top, right, bottom = box
            pieces = [(x, top, min(x + 2 * side, right), bottom) for x in range(left, right, 2 * side)]
            return np.hstack([self.render(piece) for piece in pieces])

        return in_strips(in_pieces, page, progress, side)

    @cached_property
    def limits(self) -> Table | None:
        """Two scores, flagged above 1: the cover hides what is beneath; no ink explains the colour."""
        if not self.fits or self.fits[0].samples is None:
            return None
        last = self.fits[-1]
        blind = np.max([in_parts(fit.limits.blind, fit.before.nodes) for fit in self.fits], axis=0)
        return Table.of(np.column_stack([blind, in_parts(last.limits.unexplained, last.before.nodes)]))


def levelled(values: Array, levels: Levels) -> Array:
    if levels == Levels():
        return values
    stretched = np.clip((values - np.float32(levels.black)) / np.float32(levels.white - levels.black), 0, 1)
    return stretched if levels.gamma == 1 else stretched ** np.float32(1 / levels.gamma)


def view_of(fit: Fit, view: str) -> Callable[[Array], Array]:
    """A separation's view, as a function of the colours that its last pass is given."""
    model = fit.model
    other = fit.other if view in ("desired-removed", "undesired-amount", "false-colour") else model
    if view in COLOUR_VIEWS:
        return other.remove

    limits = fit.limits if view == "limits" else None

    def shade(rgb: Array) -> Array:
        if limits:  # steps about a score of 1, no steeper than the table can follow
            blind, unexplained = (np.clip(5 * f(rgb) - 4.5, 0, 1) for f in (limits.blind, limits.unexplained))
            return 1 - np.maximum(blind, unexplained / 2)
        if view == "residual":
            return 0.5 + GREY_SHADE * model.residual(rgb)
        if view == "false-colour":
            return 0.5 + GREY_SHADE * (model.amount(rgb) - other.amount(rgb))
        return 1 - AMOUNT_SHADE * other.amount(rgb)

    return lambda rgb: shade(rgb)[:, None].repeat(3, 1)


def output_table(source: Source, colours: Colours, view: str) -> Table:
    return (colours.then(source.to_output) if source.profile and view in COLOUR_VIEWS else colours).table


def _separation(source: Source, analysis: Analysis) -> Result:
    fits = fit_passes(source, analysis.passes)
    last, view = fits[-1], analysis.view
    shown = last.after if view == "undesired-removed" else last.before.then(view_of(last, view))
    return Result(source, analysis, output_table(source, shown, view), fits)


def _comparison(source: Source, analysis: Analysis) -> Result:
    from inksplit.methods.comparison.finding import Painted, compare_entries

    strokes, full = analysis.passes[0].strokes, full_scale(source.pixels)
    marks = rasterise(strokes, source.scan.size)
    require(marks, ENTRIES)

    def clipped(points: Array) -> Array:
        values = source.scan.pixels[points[:, 1], points[:, 0]]
        return ((values == 0) | (values == full)).any(1)

    painted = Painted(
        lambda box: source.srgb_scaled.of(cut(source.pixels, box)),
        clipped,
        source.scan.size,
        *(marks.around(label, MOST_COMPARED) for label in (*ENTRIES, CONTROL)),
    )
    comparison = compare_entries(painted, source.scan.dpi and source.scan.dpi[0], analysis.pooling)
    if analysis.view != "false-colour":
        return Result(source, analysis, None, comparison=comparison)
    published = _separation(source, replace(analysis, passes=(Pass(strokes, "svm"),)))
    return replace(published, analysis=analysis, comparison=comparison)


def _survey(source: Source, analysis: Analysis) -> Result:
    from inksplit.methods.discovery.survey import MOST, fit_survey

    survey = fit_survey(source.srgb_scaled.of(source.spread(most=MOST)))
    shown = source.srgb_scaled.then(lambda rgb: survey.show(analysis.view, rgb))
    return Result(source, analysis, shown.table, survey=survey)


def evaluate(source: Source, analysis: Analysis) -> Result:
    """Raises Refusal where the marks do not allow a result."""
    return {"separate": _separation, "compare": _comparison, "survey": _survey}[analysis.mode](
        source, analysis
    )


def with_method(analysis: Analysis, method: str) -> Analysis:
    """The same marks, separated by another method."""
    return replace(
        analysis, passes=tuple(replace(each, method=method) for each in analysis.passes), record=None
    )
