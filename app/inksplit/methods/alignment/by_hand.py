"""An alignment through points that the examiner placed on both pictures."""

from collections.abc import Sequence

import cv2
import numpy as np

from inksplit.basics import Array, Points, Refusal, Size
from inksplit.methods.alignment.fit import as_bend, bend_terms
from inksplit.methods.alignment.geometry import lattice, project, to_capture, within
from inksplit.methods.alignment.transform import Alignment, Pair

STIFFNESS = 0.003  # supple enough to pass within about a pixel of each point
NARROWEST = 0.02  # the points' spread across their line, over their spread along it
WORST_MISS = 0.03  # of the page's longer side: more than a mild curl explains


def through_points(points: Sequence[Pair], size: Size) -> Alignment:
    """The simplest transform through the points, for a scan of this size.

    Two points fix turn, scale and shift; three, also a flip and a slant; four, perspective. More bend the
    page.
    """
    if len(points) < 2:
        raise Refusal("Alignment needs at least two points; mark the same two places on both pictures.")
    on_scan, on_capture = np.hsplit(np.array(points, float), 2)
    if not np.isfinite(points).all() or not within(on_scan, size, 1).all():
        raise Refusal(f"A point is not on the scan; give places within {size[0]} × {size[1]} pixels.")
    for places in (on_scan, on_capture):
        along, across = np.linalg.svd(places - places.mean(0), compute_uv=False)
        if along < 1 or (len(points) > 2 and across < NARROWEST * along):
            raise Refusal("The points lie on one line; spread them towards the corners of the page.")
    homography = _homography(on_scan, on_capture)
    misses = project(np.linalg.inv(homography), on_capture) - on_scan
    if abs(misses).max() > WORST_MISS * max(size):
        raise Refusal("The points contradict each other; check that each marks one place on both pictures.")
    flat, placed = tuple(homography.ravel().tolist()), tuple(points)
    if len(points) <= 4:
        return Alignment(flat, method="by hand", points=placed)
    terms, roughness, shape, spacing = bend_terms(on_scan, size)
    terms = terms.reshape(misses.size, -1)
    bend = np.linalg.solve(terms.T @ terms + STIFFNESS * roughness, terms.T @ misses.ravel())
    return Alignment(flat, as_bend(bend, shape), spacing, "by hand", placed)


def anchors(alignment: Alignment, scan: Size, capture: Size) -> tuple[Pair, ...]:
    """Up to nine points on an alignment, which hold the rest still while a part is corrected."""
    probes = lattice(*(np.linspace(0, side - 1, 100) for side in scan))
    shared = probes[within(to_capture(alignment, probes), capture)]
    if not len(shared):
        return ()
    places = lattice(*np.percentile(shared, (8, 50, 92), axis=0).T.round())
    pairs = np.hstack([places, to_capture(alignment, places).round(2)])
    return tuple(map(tuple, pairs[within(pairs[:, 2:], capture)].tolist()))


def _homography(on_scan: Points, on_capture: Points) -> Array:
    if len(on_scan) == 2:  # a third point, at a right angle on both, rules out a slant
        on_scan, on_capture = (
            np.vstack([pair, pair[0] + (pair[1] - pair[0])[::-1] * (-1, 1)]) for pair in (on_scan, on_capture)
        )
    lifted = np.column_stack([on_scan, np.ones(len(on_scan))])
    if len(on_scan) == 3:
        return np.vstack([np.linalg.solve(lifted, on_capture).T, (0, 0, 1)])
    homography, _ = cv2.findHomography(on_scan, on_capture)
    if homography is None or np.linalg.matrix_rank(homography) < 3:
        raise Refusal("Three of the points lie on one line; spread them towards the corners of the page.")
    return homography * np.sign(lifted[0] @ homography[2])
