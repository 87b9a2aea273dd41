"""How the paper's colour varies over a page, with the ink left out."""

from dataclasses import dataclass

import cv2
import numpy as np

from inksplit.basics import Array, Progress
from inksplit.methods.samples import STEP

MOST_CELLS = 500_000
LIFT = 0.25  # added before taking logarithms, or a dark channel's noise would pass for ink
# Differences of those logarithms, which are about fractions of the paper's value.
EDGE = 0.06  # a step this large between nearby cells is the edge of something lying on the paper
TINT = 0.2  # paper is never further than this from the page's usual hue
SHADE = 0.6  # nor darker than its usual paper by more than this
BARE = 0.025  # on smooth paper, a cell this close to the lightest around it holds no ink


@dataclass(frozen=True)
class PaperMap:
    colours: Array  # (rows, columns, 3) on 0-1, one colour a cell
    cell: int  # pixels
    usual: Array  # the median colour of bare paper
    bare: float  # the share of cells that showed bare paper

    def rows(self, top: int, bottom: int, width: int) -> Array:
        """The paper's colour at every pixel of these rows."""
        last = len(self.colours) - 1
        at = np.clip((np.arange(top, bottom) + 0.5) / self.cell - 0.5, 0, last)
        above = at.astype(int)
        part = (at - above).astype(np.float32)[:, None, None]
        rows = self.colours[above] * (1 - part) + self.colours[np.minimum(above + 1, last)] * part
        return cv2.resize(rows, (rows.shape[1] * self.cell, len(rows)))[:, :width]


def _cell_means(pixels: Array, cell: int, progress: Progress) -> Array:
    rows = []
    for top in range(0, len(pixels), cell):
        progress(top / len(pixels))
        band = pixels[top : top + cell].mean(0, dtype=np.float32)[None]
        band = np.pad(band, ((0, 0), (0, -band.shape[1] % cell), (0, 0)), "edge")
        rows.append(cv2.resize(band, (band.shape[1] // cell, 1), interpolation=cv2.INTER_AREA))
    return np.vstack(rows) / np.float32(np.iinfo(pixels.dtype).max)


def _spread(values: Array, known: Array, radius: float) -> Array:
    """A Gaussian mean of the known cells, which reaches further wherever there are few."""
    level: Array = np.dstack([values, np.ones_like(values[..., 0])]) * known[..., None]
    levels = [cv2.GaussianBlur(level, (0, 0), radius)]
    while max(levels[-1].shape[:2]) > 1:
        levels.append(cv2.pyrDown(levels[-1]))
    filled: Array = levels[-1][..., :3] / levels[-1][..., 3:]
    for level in levels[-2::-1]:
        filled = (level[..., :3] + 0.02 * cv2.resize(filled, level.shape[1::-1])) / (level[..., 3:] + 0.02)
    return filled


def map_paper(pixels: Array, window: int, progress: Progress) -> PaperMap:
    height, width = pixels.shape[:2]
    cell = max(2, window // 16, int(np.ceil(np.sqrt(height * width / MOST_CELLS))))
    cells = np.log(_cell_means(pixels, cell, progress) + LIFT)
    span = max(window // cell, 2) | 1
    # Closing lifts off whatever is narrower than the window. What is broader is known by its edge.
    lifted: Array = cv2.morphologyEx(cells, cv2.MORPH_CLOSE, np.ones((span, span), np.uint8))
    smooth = cv2.morphologyEx(lifted, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)).max(2) < EDGE
    regions = cv2.connectedComponents(smooth.astype(np.uint8), connectivity=4)[1]
    # The paper is the large, light region: a broad ink may cover more of the page than it leaves.
    votes = np.bincount(regions.ravel(), (np.exp(6 * lifted.min(2)) * smooth).ravel())
    main = regions == np.argmax(votes)
    off = lifted - np.median(lifted[main], axis=0)
    plausible = (np.ptp(off, axis=2) < TINT) & (off.mean(2) > -SHADE)
    main &= plausible | ~plausible[main].any()
    # A fold or a thick line cuts the paper up. Its other parts are, somewhere, as light as expected.
    matches = smooth & ((_spread(lifted, main, span / 4) - lifted).max(2) < BARE)
    joins = np.bincount(regions.ravel(), matches.ravel()) > 0.1 * np.bincount(regions.ravel())
    paper = main | (joins[regions] & plausible)
    dip = (lifted - cells).max(2)
    paper &= dip <= max(BARE, 2 * np.quantile(dip[paper], 0.25))
    colours = np.maximum(np.exp(_spread(cells, paper, span / 4)) - LIFT, STEP)
    return PaperMap(colours, cell, np.median(colours[paper], axis=0), float(paper.mean()))
