"""The four sample pages, and `compose` to make others."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from inksplit.basics import BACKGROUND, DESIRED, UNDESIRED, Array, Refusal
from validation.simulation.handwriting import line, scribble, write
from validation.simulation.marks import pen, printed, ruled, stain, stamp
from validation.simulation.optics import AGED_PAPER, INKS, SCANNER, WHITE_PAPER, Device, Layer, render

SHAPE = (640, 1200)
DPI = 300

Stroke = tuple[int, int, tuple[tuple[int, int], ...]]  # label, brush diameter, points


@dataclass(frozen=True)
class Simulated:
    rgb: Array  # (H, W, 3) float32 on 0-1
    truth: Array  # the same page without the undesired ink
    desired: Array  # coverage maps
    undesired: Array
    dpi: int
    strokes: tuple[Stroke, ...]

    def labels(self) -> Array:
        """The strokes as a label picture."""
        labels = np.zeros(self.desired.shape, np.uint8)
        for label, diameter, points in self.strokes:
            cv2.polylines(labels, [np.array(points, np.int32)], False, (label,), diameter)
        return labels


def compose(
    desired: Layer,
    undesired: Layer,
    strokes: Sequence[Stroke] = (),
    device: Device = SCANNER,
    seed: int = 0,
    paper: Array = WHITE_PAPER,
    lighting: Array | float = 1.0,
    others: Sequence[Layer] = (),
) -> Simulated:
    """A page of two inks, each (coverage, absorbance). `others`, such as print, stay in the truth."""
    rgb = render([desired, *others, undesired], device, seed, paper, lighting)
    truth = render([desired, *others], device, seed, paper, lighting)
    return Simulated(rgb, truth, desired[0], undesired[0], DPI, tuple(strokes))


def _sweep(label: int, diameter: int, start: tuple[int, int], end: tuple[int, int]) -> Stroke:
    """A brush stroke with the slight wobble of a hand on a mouse."""
    points = np.linspace(start, end, 9)
    points[:, 1] += 4 * np.sin(np.arange(9) * 1.1 + start[0])
    return label, diameter, tuple((round(x), round(y)) for x, y in points)


def _addition(device: Device, seed: int) -> Simulated:
    rng = np.random.default_rng(seed)
    entry = write("Received for repairs", (90, 205), 30, rng) + write("the sum of", (90, 330), 30, rng)
    entry += write("seven hundred", (500, 455), 30, rng) + write("700.00", (850, 575), 30, rng)
    added = write("two thousand", (90, 455), 29, rng, 0.34) + write("2", (805, 575), 31, rng)
    added += write("and parts", (745, 205), 29, rng, 0.34)
    form = 0.5 * ruled(SHAPE, [215, 340, 465], 70, 1130) + 0.5 * ruled(SHAPE, [585], 740, 1130)
    form += printed(SHAPE, "R E C E I P T", (600, 85), 44, 600) + printed(SHAPE, "Total", (670, 580), 30)
    strokes = [
        _sweep(BACKGROUND, 40, (110, 550), (520, 560)),
        _sweep(DESIRED, 34, (100, 188), (640, 186)),
        _sweep(UNDESIRED, 34, (100, 438), (440, 434)),
    ]
    return compose(
        (pen(SHAPE, entry, rng), INKS["blue"]),
        (pen(SHAPE, added, rng), INKS["similar-blue"]),
        strokes,
        device,
        seed,
        others=[(form, 0.45 * INKS["black"])],
    )


def _address(device: Device, seed: int) -> Simulated:
    rng = np.random.default_rng(seed)
    words = write("Please deliver the parcel to", (90, 130), 31, rng)
    words += write("48 Harbour Lane", (150, 290), 34, rng) + write(
        "Flat 6, second floor", (150, 420), 34, rng
    )
    words += write("before noon on Friday", (90, 570), 31, rng)
    cover = []
    for pitch in (15, 18, 21, 26):
        cover += scribble((140, 218, 1040, 305), pitch, rng) + scribble((140, 350, 900, 438), pitch, rng)
    strokes = [
        _sweep(BACKGROUND, 44, (930, 520), (1130, 570)),
        _sweep(DESIRED, 44, (100, 114), (800, 110)),
        _sweep(UNDESIRED, 56, (830, 262), (1020, 258)),
    ]
    return compose(
        (pen(SHAPE, words, rng, pressure=0.7), INKS["black"]),
        (pen(SHAPE, cover, rng, width=5.5, pressure=1.1), INKS["blue"]),
        strokes,
        device,
        seed,
    )


def _faded(device: Device, seed: int) -> Simulated:
    rng = np.random.default_rng(seed)
    lines = (
        "The field by the old mill,",
        "with its barn and orchard,",
        "is let for twelve years",
        "from 25 March 1931.",
    )
    words = [
        path for row, text in enumerate(lines) for path in write(text, (90, 130 + 140 * row), 35, rng, 0.45)
    ]
    spills = stain(SHAPE, (800, 390), (330, 200), rng) + 0.8 * stain(SHAPE, (300, 330), (170, 120), rng)
    spills += 0.7 * stain(SHAPE, (620, 330), (190, 130), rng)
    strokes = [
        _sweep(BACKGROUND, 40, (1085, 45), (1150, 210)),
        _sweep(DESIRED, 44, (100, 112), (720, 108)),
        _sweep(UNDESIRED, 30, (700, 325), (1050, 335)),
    ]
    writing = pen(SHAPE, words, rng, width=5, pressure=0.85, streaks=0.15)
    return compose((writing, INKS["faded"]), (spills, INKS["coffee"]), strokes, device, seed, AGED_PAPER)


def _stamp(device: Device, seed: int) -> Simulated:
    rng = np.random.default_rng(seed)
    impression = stamp(SHAPE, ["RECEIVED", "14 MAR 2019", "ACCOUNTS OFFICE"], (220, 130, 880, 510), 4, rng)
    cover = line((170, 560), (960, 80), rng) + line((160, 130), (980, 560), rng)
    for pitch in (19, 24, 31):
        cover += scribble((250, 268, 1090, 372), pitch, rng)
    strokes = [
        _sweep(BACKGROUND, 44, (60, 60), (420, 56)),
        _sweep(DESIRED, 44, (440, 208), (690, 192)),
        _sweep(UNDESIRED, 56, (940, 322), (1070, 316)),
    ]
    crossing = pen(SHAPE, cover, rng, width=5.5)
    return compose((impression, INKS["red"]), (crossing, INKS["blue"]), strokes, device, seed)


SAMPLES: dict[str, Callable[[Device, int], Simulated]] = {
    "addition": _addition,
    "address": _address,
    "faded": _faded,
    "stamp": _stamp,
}


def sample(name: str, device: Device = SCANNER, seed: int = 0) -> Simulated:
    if name not in SAMPLES:
        raise Refusal(f"There is no sample called {name}; choose one of {', '.join(SAMPLES)}.")
    return SAMPLES[name](device, seed)
