"""Turning, scaling and annotating a page of a saved case."""

from collections.abc import Sequence
from dataclasses import replace

from inksplit.api.cases import amend
from inksplit.basics import File, Refusal
from inksplit.case import edits
from inksplit.case.bench import Annotation, Orientation, Scale
from inksplit.case.case import Case
from inksplit.engine.measuring import caption, known_resolution
from inksplit.engine.sources import Sources


def annotate(
    case: File,
    annotations: Sequence[Annotation] = (),
    *,
    page: int = 1,
    orientation: Orientation | None = None,
    scale: Scale | None = None,
) -> list[str]:
    """Add to a page of the case, counted from 1, and save it in place.

    Gives each of the page's annotations in words, with its measurement.
    """
    words: list[str] = []

    def change(old: Case) -> Case:
        if not 1 <= page <= len(old.pages):
            raise Refusal(f"There is no page {page} in the case; choose one from 1 to {len(old.pages)}.")
        was = list(old.pages.values())[page - 1]
        new = replace(
            was,
            annotations=(*was.annotations, *annotations),
            orientation=orientation or was.orientation,
            scale=scale or was.scale,
        )
        dpi = known_resolution(new, Sources().plain(new).scan)
        words.extend(f"{each.shape} {caption(each, dpi)}".strip() for each in new.annotations)
        return edits.with_page(old, new)

    amend(case, change)
    return words
