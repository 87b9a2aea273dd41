"""Coverage maps: (H, W) float32, 0 on bare paper and about 1 in an ordinary stroke."""

import cv2
import numpy as np

from inksplit.basics import Array
from validation.simulation.handwriting import SPACING, wander

Shape = tuple[int, int]  # height, width
FIBRES = 7  # parallel tracks of ink across a stroke


def clouds(shape: Shape, size: float, rng: np.random.Generator) -> Array:
    """Smooth noise of about unit size, with features `size` pixels across."""
    knots = rng.standard_normal((int(shape[0] / size) + 2, int(shape[1] / size) + 2), np.float32)
    return cv2.resize(knots, shape[::-1], interpolation=cv2.INTER_CUBIC)


def pen(
    shape: Shape,
    paths: list[Array],
    rng: np.random.Generator,
    width: float = 4.5,
    pressure: float = 1.0,
    streaks: float = 0.3,
) -> Array:
    """What a pen leaves along the paths. `streaks` is about 0.3 for a ballpoint and 0 for a felt tip."""
    points, weights = [np.empty((0, 2))], [np.empty(0)]
    for path in paths:
        count = len(path)
        heading = np.gradient(path, axis=0)
        heading /= np.maximum(np.linalg.norm(heading, axis=1, keepdims=True), 1e-9)
        step = np.arange(count) * SPACING / width
        lift = np.minimum(1, 0.55 + np.minimum(0.5 * step, 0.2 * step[::-1]))
        # Writers bear down on the downstroke.
        force = lift * (1 + 0.12 * wander(count, 150, rng) + 0.16 * heading[:, 1])
        breadth = width * (0.6 + 0.4 * force * pressure)
        for across in (np.arange(FIBRES) + 0.5) / FIBRES - 0.5:
            points.append(path + heading[:, ::-1] * [1, -1] * (across * breadth)[:, None])
            flow = np.maximum(1 + streaks * wander(count, 70, rng), 0)
            weights.append(force * flow * breadth * SPACING / FIBRES)
    # Laid down at twice the size, so that edges come out smooth.
    x, y = np.rint(2 * np.vstack(points) + 0.5).astype(int).T
    inside = (x >= 0) & (x < 2 * shape[1]) & (y >= 0) & (y < 2 * shape[0])
    fine: Array = np.zeros((2 * shape[0], 2 * shape[1]), np.float32)
    np.add.at(fine, (y[inside], x[inside]), 4 * np.concatenate(weights)[inside].astype(np.float32))
    fine = cv2.GaussianBlur(fine, (0, 0), max(0.9, 1.2 * width / FIBRES))
    laid = cv2.resize(fine, shape[::-1], interpolation=cv2.INTER_AREA)
    # A second pass adds less than the first, and the paper's tooth takes ink unevenly.
    return pressure * 2 * np.tanh(laid / 1.9) * np.maximum(1 + 0.3 * streaks * clouds(shape, 2, rng), 0)


def printed(shape: Shape, text: str, origin: tuple[float, float], size: int, weight: int = 400) -> Array:
    """Type `size` pixels high, whose baseline is centred on `origin`."""
    font = cv2.FontFace("sans")
    width = cv2.getTextSize(shape[::-1], text, (0, size), font, size, weight)[2]
    canvas = np.zeros(shape, np.uint8)
    cv2.putText(canvas, text, (int(origin[0] - width / 2), int(origin[1])), (255,), font, size, weight)
    return canvas.astype(np.float32) / 255


def ruled(shape: Shape, rows: list[int], left: int, right: int) -> Array:
    """Printed horizontal lines."""
    lines = np.zeros(shape, np.float32)
    for row in rows:
        lines[row : row + 2, left:right] = 1
    return lines


def stamp(
    shape: Shape, lines: list[str], box: tuple[int, int, int, int], angle: float, rng: np.random.Generator
) -> Array:
    """A framed rubber stamp, unevenly inked, turned anticlockwise by `angle` degrees."""
    left, top, right, bottom = box
    die: Array = np.zeros(shape, np.float32)
    for inset, thickness in ((0, 7), (13, 2)):
        cv2.rectangle(die, (left + inset, top + inset), (right - inset, bottom - inset), (1,), thickness)
    pitch = (bottom - top - 50) / len(lines)
    for row, text in enumerate(lines):
        size = int(min(0.85 * pitch, 1.35 * (right - left - 50) / len(text)))
        die += printed(
            shape, text, ((left + right) / 2, top + 25 + (row + 0.5) * pitch + 0.36 * size), size, 600
        )
    turn = cv2.getRotationMatrix2D(((left + right) / 2, (top + bottom) / 2), angle, 1)
    die = cv2.GaussianBlur(cv2.warpAffine(die, turn, shape[::-1]), (0, 0), 1.2)
    edge = np.clip(2.2 * (die * (1 + 0.16 * clouds(shape, 2.5, rng)) - 0.25), 0, 1)
    return edge * np.maximum(0.9 + 0.16 * clouds(shape, 130, rng) + 0.13 * clouds(shape, 3, rng), 0)


def stain(
    shape: Shape, centre: tuple[float, float], radii: tuple[float, float], rng: np.random.Generator
) -> Array:
    """A dried spill, darker at its tide line."""
    y, x = np.ogrid[: shape[0], : shape[1]]
    reach = np.hypot((x - centre[0]) / radii[0], (y - centre[1]) / radii[1]).astype(np.float32)
    size = min(radii)
    reach += 0.09 * clouds(shape, 0.7 * size, rng) + 0.02 * clouds(shape, 0.15 * size, rng)
    depth = (1 - reach) * size + 0.7 * clouds(shape, 4, rng)
    body = 0.8 + 0.15 * clouds(shape, 60, rng) + 0.05 * clouds(shape, 9, rng)
    return np.clip(depth / 3, 0, 1) * np.maximum(body + 0.8 * np.exp(-np.abs(depth) / 9), 0)
