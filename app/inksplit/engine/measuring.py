"""Lengths and angles on a page, and the outlines of its annotations."""

import math

import numpy as np

from inksplit.basics import Points, Refusal
from inksplit.case.bench import Annotation, Orientation, Point, Scale
from inksplit.case.page import Page
from inksplit.engine.sources import resolution
from inksplit.imaging.scan import Scan

Dpi = tuple[float, float] | None
MM_AN_INCH = 25.4
UNSET_DPI = (72, 96)  # what programs write when they do not know
ELLIPSE_POINTS = 96


def known_resolution(page: Page, scan: Scan) -> Dpi:
    """Pixels an inch, across and down, if anything can be measured by them."""
    dpi = resolution(page, scan)
    return dpi if page.scale or (dpi and round(dpi[0]) not in UNSET_DPI) else None


def from_ruler(ends: tuple[Point, Point], millimetres: float) -> Scale:
    """The scale at which two points of the page lie so far apart on the document."""
    if not millimetres > 0:
        raise Refusal(f"A ruler cannot be {millimetres:g} mm long; give a length above 0.")
    return Scale(round(math.dist(*ends) * MM_AN_INCH / millimetres, 2), ends)


def measurement(annotation: Annotation, dpi: Dpi) -> str:
    """A length or an angle in words; empty for other shapes. Pixels that are not square are allowed for."""
    first, *others = np.divide(annotation.points, dpi or 1)
    if annotation.shape == "length":
        length = math.dist(first, others[0])
        return f"{length * MM_AN_INCH:.2f} mm" if dpi else f"{length:.1f} px"
    if annotation.shape == "angle":
        (ax, ay), (bx, by) = (end - first for end in others)
        return f"{abs(math.degrees(math.atan2(ax * by - ay * bx, ax * bx + ay * by))):.1f}°"
    return ""


def caption(annotation: Annotation, dpi: Dpi) -> str:
    return ": ".join(filter(None, [annotation.text, measurement(annotation, dpi)]))


def upright_slant(orientation: Orientation) -> float:
    """The slant on the page of a line that lies level in the view."""
    return orientation.turn if orientation.flipped else -orientation.turn


def straightened(orientation: Orientation, ends: tuple[Point, Point]) -> Orientation:
    """Turned by the least that makes a line on the page level or upright."""
    x, y = orientation.axes @ np.subtract(ends[1], ends[0])
    return orientation.turned(45 - (math.degrees(math.atan2(y, x)) + 45) % 90)


def outline(annotation: Annotation) -> Points:
    """Its line, on the page. That of a box or an ellipse ends where it began."""
    points = np.array(annotation.points)
    if annotation.shape == "angle":
        return points[[1, 0, 2]]
    if annotation.shape not in ("box", "ellipse"):
        return points
    sides = Orientation(annotation.slant % 360).axes  # one in each column
    half = (points[1] - points[0]) @ sides / 2
    turns = np.linspace(0, 2 * np.pi, ELLIPSE_POINTS + 1)
    circle = np.column_stack([np.cos(turns), np.sin(turns)])
    square = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)])
    return points.mean(0) + ((square if annotation.shape == "box" else circle) * half) @ sides.T


def scale_bar(most: float) -> float:
    """The longest round length, of 1, 2 or 5 times a power of ten, that is at `most` so long."""
    power = 10.0 ** math.floor(math.log10(most))
    return next(power * factor for factor in (5, 2, 1) if power * factor <= most * 1.000001)
