"""Pen paths: joined-up writing, scribbles and loops. A path is (N, 2) x, y in pixels, finely spaced."""

import cv2
import numpy as np

from inksplit.basics import Array

SPACING = 0.35  # pixels between the points of a path

# Points that the pen passes through: the baseline is y = 0 and a small letter is 10 high.
# "!" is a sharp turn and "|" lifts the pen. A small letter's first stroke joins its neighbours.
LETTERS = {
    "a": "7,9! 4,10 1,7 0,3 2,0 5,2 8,9! 7,3 9,0",
    "b": "0,6 4,16 3,21 1,17 0,1! 2,7 5,10 8,6 6,1 2,0! 8,1",
    "c": "6,8! 4,10 1,7 0,3 3,0 6,1",
    "d": "7,9! 4,10 1,7 0,3 2,0 5,2 8,10 9,20! 7,5 9,0",
    "e": "0,3 4,6 5,9 3,10 0,7 0,2 3,0 6,1",
    "f": "0,6 4,16 4,21 2,18 1,4 0,-9! 1,3 3,5 6,5",
    "g": "7,9! 4,10 1,7 0,3 2,0 5,2 8,9! 7,-3 4,-10 1,-8 3,-4 8,0",
    "h": "0,6 4,16 3,21 1,17 0,0! 2,6 5,10 7,8 7,2 9,0",
    "i": "1,10! 0,3 2,0|1,15 2,16",
    "j": "3,10! 2,-3 0,-10 -3,-8 -1,-4 3,0|3,15 4,16",
    "k": "0,6 4,16 3,21 1,17 0,0! 2,7 6,10 7,7 2,4! 5,2 8,0",
    "l": "0,5 4,15 4,21 1,18 0,5 3,0",
    "m": "1,10! 0,0! 2,7 5,10 6,7 6,0! 8,7 11,10 12,7 12,2 14,0",
    "n": "1,10! 0,0! 2,7 5,10 7,8 7,2 9,0",
    "o": "5,10! 2,9 0,4 2,0 6,2 7,7 5,10 4,9 8,8",
    "p": "1,10! 0,-10! 1,4 5,10 8,6 6,1 2,0! 8,1",
    "q": "7,9! 4,10 1,7 0,3 2,0 5,2 8,9! 7,-10! 8,-2",
    "r": "1,10! 0,0! 2,7 4,10 7,9",
    "s": "4,11! 3,8 6,3 4,0 0,1! 6,0",
    "t": "1,8 2,18! 1,4 3,0 5,1|-2,11 3,11 7,12",
    "u": "1,10! 0,3 2,0 5,3 7,10! 7,3 9,0",
    "v": "0,10! 3,0! 6,6 7,10! 9,8",
    "w": "1,10! 0,3 2,0 5,3 6,8! 6,3 8,0 11,4 12,10! 13,8",
    "x": "0,10! 4,4 8,0|8,10 0,0",
    "y": "1,10! 0,3 2,0 5,3 7,10! 6,-3 3,-10 0,-8 2,-4 7,0",
    "z": "0,10! 7,10! 0,0! 7,0",
    "A": "0,0 7,20! 12,0|1,7 13,8",
    "B": "1,19 0,0|-1,18 6,20 10,16 3,11! 9,10 11,4 6,0 0,1",
    "C": "12,17 9,20 3,16 0,7 4,0 12,3",
    "D": "1,19 0,0|-1,19 7,19 13,11 9,2 0,0",
    "E": "11,20 1,19! 0,0! 11,1|0,10 8,11",
    "F": "12,20 1,19! 0,0|0,10 8,11",
    "G": "12,17 9,20 3,16 0,7 4,0 10,2 12,9! 6,9",
    "H": "1,20 0,0|12,20 11,0|0,9 12,11",
    "I": "2,20 1,0",
    "J": "9,20 8,4 4,0 0,4",
    "K": "1,20 0,0|11,20 1,9! 6,6 11,0",
    "L": "2,20 0,0! 5,1 11,0",
    "M": "0,0 2,20! 8,5! 15,20! 16,0",
    "N": "0,0 1,20! 11,0! 13,21",
    "O": "8,20 2,16 0,6 5,0 12,5 13,15 8,20 5,18",
    "P": "1,19 0,0|-1,18 6,20 11,16 8,10 1,9",
    "Q": "8,20 2,16 0,6 5,0 12,5 13,15 8,20|7,5 13,-2",
    "R": "1,19 0,0|-1,18 6,20 11,16 8,11 2,10! 7,6 12,0",
    "S": "11,18 7,20 2,17 4,11 10,7 9,1 4,0 0,3",
    "T": "7,19 6,0|0,19 7,20 14,20",
    "U": "1,20 0,6 4,0 10,4 12,20",
    "V": "0,20 5,0! 13,21",
    "W": "0,20 3,0! 9,14! 12,0! 19,21",
    "X": "0,20 11,0|12,20 0,0",
    "Y": "0,20 6,10|12,20 6,10 4,0",
    "Z": "1,20 12,20! 0,0! 12,0",
    "0": "6,17 1,13 0,4 4,0 8,5 9,13 6,17 4,16",
    "1": "0,12 4,17! 3,0",
    "2": "1,13 5,17 9,14 6,6 0,0! 5,1 10,0",
    "3": "1,15 5,17 8,14 3,9! 8,7 8,2 4,0 0,2",
    "4": "5,17 0,5! 10,6|8,13 7,-1",
    "5": "9,17 2,17! 1,9! 6,10 9,5 5,0 0,1",
    "6": "7,17 2,12 0,4 4,0 8,4 6,9 1,6",
    "7": "0,16 10,17! 6,9 3,0",
    "8": "8,15 5,17 1,14 4,9 8,4 4,0 0,3 4,9 8,15",
    "9": "8,15 5,17 1,14 2,9 6,10 9,16! 8,6 5,0",
    ".": "1,0 2,1",
    ",": "2,1 0,-4",
    "-": "0,6 7,7",
    "/": "7,19 0,-2",
}


def wander(count: int, period: float, rng: np.random.Generator) -> Array:
    """Smooth noise of about unit size that changes over `period` samples."""
    knots = rng.standard_normal((int(count / period) + 3, 1))
    return cv2.resize(knots, (1, int(len(knots) * period) + 1), interpolation=cv2.INTER_CUBIC)[:count, 0]


def curve(points: Array) -> Array:
    """A Catmull-Rom path through the points. A point given twice is a sharp turn."""
    steps = np.diff(points, axis=0)
    lengths = np.linalg.norm(steps, axis=1, keepdims=True)
    padded = np.vstack([points[:1], points, points[-1:]])
    heading = padded[2:] - padded[:-2]
    heading /= np.maximum(np.linalg.norm(heading, axis=1, keepdims=True), 1e-9)
    t = np.linspace(0, 1, 24)[:, None, None]
    bend = t * (1 - t) * ((1 - t) * (heading[:-1] * lengths - steps) - t * (heading[1:] * lengths - steps))
    fine = (points[:-1] + t * steps + bend).transpose(1, 0, 2).reshape(-1, 2)
    along = np.r_[0, np.cumsum(np.linalg.norm(np.diff(fine, axis=0), axis=1))]
    even = np.linspace(0, along[-1], int(along[-1] / SPACING) + 3)
    return np.column_stack([np.interp(even, along, fine[:, axis]) for axis in (0, 1)])


def _letter(letter: str, rng: np.random.Generator) -> list[Array]:
    """One letter's strokes, never quite the same twice."""
    warp = np.eye(2) + rng.normal(0, 0.05, (2, 2))
    strokes = []
    for stroke in LETTERS[letter].split("|"):
        words = stroke.split()
        points = np.array([word.rstrip("!").split(",") for word in words], float)
        points = points @ warp + rng.normal(0, 0.2, points.shape)
        strokes.append(np.repeat(points, [1 + word.endswith("!") for word in words], axis=0))
    return strokes


def write(
    text: str, origin: tuple[float, float], size: float, rng: np.random.Generator, slant: float = 0.3
) -> list[Array]:
    """A line of writing. Its baseline starts at `origin`, and a small letter is `size` pixels high."""
    strokes: list[Array] = []
    x, joining = 0.0, None
    for letter, rise in zip(text, 0.6 * wander(len(text), 4, rng)):
        if letter == " ":
            x, joining = x + rng.uniform(8, 11), None
            continue
        first, *rest = (stroke + np.array([x, rise]) for stroke in _letter(letter, rng))
        x = max(s[:, 0].max() for s in ([first] if letter.islower() else [first, *rest])) + rng.uniform(
            3, 4.2
        )
        if letter.islower() and joining is not None and letter not in "acdgoq":
            strokes[joining] = np.vstack([strokes[joining], first])
        else:
            joining = len(strokes) if letter.islower() else None
            strokes.append(first)
        strokes += rest
    to_page = np.array([[1, rng.normal(-0.004, 0.006)], [slant, -1]]) * size / 10
    return [curve(stroke @ to_page + origin) for stroke in strokes]


def scribble(box: tuple[float, float, float, float], pitch: float, rng: np.random.Generator) -> list[Array]:
    """Leaning loops, `pitch` pixels apart, that fill the box (left, top, right, bottom)."""
    left, top, right, bottom = box
    count = 4 * max(int((right - left) / pitch), 1) + 1
    turn = np.arange(count) * np.pi / 2
    half = (bottom - top) / 2
    y = half * np.cos(turn) * (1 + 0.12 * wander(count, 3, rng)) + 0.08 * half * wander(count, 30, rng)
    x = np.linspace(left, right, count) + pitch * 0.35 * wander(count, 4, rng)
    x += np.sin(turn) * half * (0.2 + 0.08 * wander(count, 6, rng)) - y * rng.uniform(0.2, 0.7)
    return [curve(np.column_stack([x, top + half + y]))]


def line(start: tuple[float, float], end: tuple[float, float], rng: np.random.Generator) -> list[Array]:
    """A line drawn freehand."""
    points = np.linspace(start, end, 4)
    return [curve(points + rng.normal(0, 0.006 * np.linalg.norm(points[-1] - points[0]), (4, 2)))]
