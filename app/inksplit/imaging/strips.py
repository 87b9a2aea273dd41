"""Whole pages, worked through in strips on every core, in little memory."""

import os
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor

import numpy as np

from inksplit.basics import Array, Box, Progress

CORES = min(os.cpu_count() or 1, 16)
STRIP = 200_000  # pixels in a strip, unless it must be taller


def in_strips(
    render: Callable[[Box], Array], box: Box, progress: Progress, least: int = 1
) -> Iterator[Array]:
    """`render` of each strip of `box`, from the top. A strip has at `least` so many rows."""
    left, top, right, bottom = box
    rows = max(STRIP // (right - left), least)
    with ThreadPoolExecutor(CORES) as pool:
        ahead: deque[Future[Array]] = deque()
        for y in range(top, bottom, rows):
            progress((y - top) / (bottom - top))
            ahead.append(pool.submit(render, (left, y, right, min(y + rows, bottom))))
            if len(ahead) > 2 * CORES:
                yield ahead.popleft().result()
        while ahead:
            yield ahead.popleft().result()


def cut(pixels: Array, box: Box) -> Array:
    return pixels[box[1] : box[3], box[0] : box[2]]


def grown(box: Box, by: int, size: tuple[int, int]) -> Box:
    """`box` with a margin, as far as a page of this size allows."""
    return max(box[0] - by, 0), max(box[1] - by, 0), min(box[2] + by, size[0]), min(box[3] + by, size[1])


def in_parts(function: Callable[[Array], Array], colours: Array) -> Array:
    """A function of colour, on every core. The parts are fixed, so the number of cores changes nothing."""
    with ThreadPoolExecutor(CORES) as pool:
        return np.concatenate(list(pool.map(function, np.array_split(colours, 13))), dtype=np.float32)
