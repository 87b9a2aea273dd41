"""A picture of a 24-patch colour chart."""

import numpy as np

from inksplit.basics import Array
from validation.simulation.optics import SCANNER, WHITE_PAPER, Device

PATCH, GAP, MARGIN = 120, 22, 90  # pixels
FRAME = 0.025  # reflectance


def patch_centres() -> Array:
    """(24, 2) x, y in the picture, row by row from dark skin to black."""
    rows, columns = np.divmod(np.arange(24), 6)
    return MARGIN + 2 * GAP + PATCH // 2 + (PATCH + GAP) * np.column_stack([columns, rows])


def chart(reflectances: Array, device: Device = SCANNER, seed: int = 0) -> Array:
    """The chart lying on white paper, from its (24, 61) reflectances; float32 on 0-1."""
    width, height = patch_centres()[0] + patch_centres()[-1]
    light = np.tile(WHITE_PAPER @ device.sensitivities, (height, width, 1))
    light[MARGIN:-MARGIN, MARGIN:-MARGIN] = FRAME * device.sensitivities.sum(0)
    for (x, y), response in zip(
        patch_centres() - PATCH // 2, reflectances @ device.sensitivities, strict=True
    ):
        light[y : y + PATCH, x : x + PATCH] = response
    return device.record(light, seed)
