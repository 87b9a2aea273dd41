"""Whether a page has colour, and what in its pixels would weaken an examination."""

from collections.abc import Iterator

import cv2
import numpy as np

from inksplit.basics import Array, Progress
from inksplit.imaging.formats.page import Page
from inksplit.imaging.formats.samples import bands_of

LOW_RESOLUTION = 300  # ppi; below it a ballpoint line is under four pixels wide


def _sample(pixels: Array) -> Array:
    """A regular grid of about 300,000 of the values."""
    step = 1 + int((pixels.size / 3e5) ** 0.5)
    return np.ascontiguousarray(pixels[::step, ::step])


def has_colour(page: Page, progress: Progress) -> bool:
    """Whether any pixel is further from grey than a decoder's rounding could put it."""
    if page.pixels.shape[2] == 1:
        return False
    rounding = -(-np.iinfo(page.pixels.dtype).max // (2**page.bits - 1))
    for band in (_sample(page.pixels), *bands_of(page.pixels)):
        red, green, blue = cv2.split(band)
        if (
            max(
                cv2.norm(one, other, cv2.NORM_INF)
                for one, other in ((red, green), (green, blue), (blue, red))
            )
            > rounding
        ):
            return True
        progress(1)
    return False


def weaknesses(page: Page) -> Iterator[str]:
    """Warnings about exposure and resolution, whatever the format."""
    channels, white = cv2.split(_sample(page.pixels)), np.iinfo(page.pixels.dtype).max
    lightest = np.maximum.reduce(channels)
    bright, dark = np.mean(lightest == white), np.mean(np.minimum.reduce(channels) == 0)
    if bright >= 0.02:
        yield f"About {bright:.0%} of pixels have a channel clipped at white, which hides faint ink."
    if dark >= 0.002:  # ink covers little of a page
        yield f"About {dark:.1%} of pixels have a channel clipped at black, which merges dark inks."
    if lightest.max() < white / 8:
        yield "The picture is very dark, as 12-bit values in a 16-bit file are; rescale it to the full range."
    if page.dpi and min(page.dpi) < LOW_RESOLUTION - 1:
        yield (
            f"The stated resolution is only {min(page.dpi):.0f} ppi, at which thin strokes blend with the "
            "paper; scan at 600 ppi if you can."
        )
    if page.dpi and max(page.dpi) > 1.02 * min(page.dpi):
        yield "The resolution differs across and down the page, so the picture looks stretched."
