"""What the report says of the further captures that an analysis used."""

from itertools import groupby

import numpy as np

from inksplit.engine.bands import MOST_ANALYSED
from inksplit.engine.captures import alignment_in_words, capture_in_words, listed
from inksplit.report.blocks import Block, Figure, Table, Text
from inksplit.report.figures import Figures

MOST_SHOWN = 2  # pictures of captures
MOST_LISTED = 8  # captures with a row each; of more, neighbours that were aligned alike share one
PIXELS = 1_000_000  # in each picture
METHOD = (
    "Each capture was brought into the scan's frame by matching the edges of marks that both show, allowing "
    "for turn, scale, perspective and a gentle curl. The error is measured at places that were left out of "
    "the fit. It is not known where the two pictures share no marks."
)


def captures_used(figures: Figures) -> list[Block]:
    """For the findings: the captures as they were aligned, and how well. Nothing if there are none."""
    source = figures.result.source
    if not source.stack:
        return []
    layers, shown = source.stack.layers, figures.frame(figures.box, PIXELS)
    chosen = [layers[int(index)] for index in np.unique(np.linspace(len(layers) - 1, 0, MOST_SHOWN).round())]
    panels = [(f"CAPTURE: {layer.name}", shown.capture(layer)) for layer in chosen]
    caption = f"Aligned to the scan, and hatched where the capture does not reach. {shown.words}"
    caption += " A dark capture is brightened evenly."
    if len(layers) < len(source.captures):
        caption += f" Of more than {MOST_ANALYSED} captures, neighbours are averaged."
    rows = [(each.name, capture_in_words(each)) for each in source.captures]
    if len(rows) > MOST_LISTED:
        runs = groupby(
            source.captures, lambda each: f"{each.kind.capitalize()}. {alignment_in_words(each.alignment)}"
        )
        rows = [(listed(list(run)), words) for words, run in runs]
    return [Figure(panels, caption, 300), Table(rows), Text(METHOD, "small")]
