"""What comparisons, tables and ink maps share: a page as their methods take it, and their pictures."""

import io
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from inksplit.basics import Array, Box, Image, Plane, Refusal
from inksplit.case.work import Levels
from inksplit.colour.table import to_floats
from inksplit.engine.renderers import NeighbourRenderer
from inksplit.engine.sources import Source
from inksplit.imaging.marks import Mask, Stroke
from inksplit.imaging.pyramid import halve
from inksplit.imaging.strips import cut
from inksplit.methods.comparison.entry import Entry, read_entry
from inksplit.methods.comparison.strokes import Page
from inksplit.storage import replacing

MOST_PAINTED = 1_000_000  # pixels of an entry that are looked at
MADE_BY_MAP = "InkSplit ink map"

# What a row of the comparison's error rates is for.
ONE_PAGE, ACROSS_PAGES, CAPTURES = "one page", "across pages", "captures"
ONE_PEN_PAIRS, TWO_PEN_PAIRS = "one-pen pairs called different", "two-pen pairs told apart"


def page_of(source: Source) -> Page:
    def at_any_shrink(read: Callable[[Box, int], Image], box: Box, shrink: int) -> Image:
        """A small page with broad strokes is wanted smaller than its pyramid goes."""
        if shrink == 1 or shrink < 2 ** len(source.page.levels):
            return read(box, shrink)
        return np.atleast_3d(
            halve(at_any_shrink(read, (2 * box[0], 2 * box[1], 2 * box[2], 2 * box[3]), shrink // 2))
        )

    captures = tuple(band.name for band in source.bands[source.channels :])
    recorded = partial(at_any_shrink, lambda box, shrink: to_floats(source.page.cut(box, shrink)))
    return Page(
        source.size,
        partial(at_any_shrink, source.read),
        source.channels,
        captures,
        recorded if source.profile else None,
    )


def entry_under(mask: Mask, page: Page) -> Entry:
    return read_entry(page, mask.around(MOST_PAINTED))


def map_picture(labels: Plane) -> bytes:
    """A PNG of labels that says where it came from, so that any comparison of its groups can say so too."""
    from PIL.Image import fromarray
    from PIL.PngImagePlugin import PngInfo

    file, text = io.BytesIO(), PngInfo()
    text.add_text("Software", MADE_BY_MAP)
    fromarray(labels).save(file, "PNG", pnginfo=text, compress_level=1)
    return file.getvalue()


def check_map_name(path: Path) -> None:
    if path.suffix.lower() != ".png":
        raise Refusal(f"A map's labels are a PNG file, and {path.name} is not; end its name in .png.")


def write_map(labels: Plane, path: Path) -> None:
    check_map_name(path)
    with replacing(path) as file:
        file.write(map_picture(labels))


def chosen_by_map(strokes: Iterable[Stroke]) -> bool:
    return any(stroke.picture and MADE_BY_MAP.encode() in stroke.picture.data[:100] for stroke in strokes)


def one_scale_renderer(
    source: Source, finest: int, draw: Callable[[Box, int], Array], levels: Levels
) -> NeighbourRenderer:
    """For a picture that `draw` gives at a shrink of `finest` or more. Closer views enlarge that."""

    def at_any_scale(box: Box, shrink: int) -> Array:
        if shrink >= finest:
            return draw(box, shrink)
        times, (width, height) = finest // shrink, source.page.size_at(finest)
        left, top = min(box[0] // times, width - 1), min(box[1] // times, height - 1)
        small = draw((left, top, min(box[2] // times + 1, width), min(box[3] // times + 1, height)), finest)
        # A last row and column stand in for the page's own, which halving may have left out.
        small = cv2.copyMakeBorder(small, 0, 1, 0, 1, cv2.BORDER_REPLICATE)
        x, y = left * times, top * times
        return cut(
            cv2.resize(small, None, fx=times, fy=times), (box[0] - x, box[1] - y, box[2] - x, box[3] - y)
        )

    return NeighbourRenderer(source.page, finest - 1, at_any_scale, levels)
