"""A first, rough homography, from features that two pictures share.

Features are SIFT's (Lowe, IJCV 60, 2004). One match implies a turn, a scale and a shift, so matches vote for
each other, which finds the few true ones among the many that repeated letters and vanished inks give.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from inksplit.basics import Array, Plane, Values
from inksplit.methods.alignment.levels import Levels, cut, grey, level_within, size_of

PIXELS_A_FEATURE = 150  # caps their number. The largest are kept, since the smallest are mostly grain
VOTERS = 3000  # the most distinctive matches
PROPOSERS = 600  # of those, the ones whose transform is put to the vote
# How far perspective and curl may take a true match from another's transform.
TURN_AND_SCALE = 0.35  # radians, and natural log of scale
DRIFT = 0.15  # of the distance between the two
TOLERANCE = 4.0  # pixels of the reduced scan, from a homography
FEWEST = 6  # matches; any four fit a homography


@dataclass(frozen=True, eq=False)
class Features:
    places: Values  # x + iy on the whole picture
    frames: Values  # complex: size and direction
    descriptors: Array  # (N, 4, 4, 8): rows, columns and directions of the gradient, of unit length
    pixel: float  # of the reduced picture, in pixels of the whole


def find_features(picture: Levels, pixels: float) -> Features:
    """The features of a picture that is first brought to about so many pixels."""
    level = level_within(picture, 4 * pixels)
    plane = grey(cut(picture[level], (0, 0, *size_of(picture[level]))))
    zoom = min(np.sqrt(pixels / plane.size), 1)
    plane = cv2.resize(plane, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    points, histograms = cv2.SIFT.create(enable_precise_upscale=True).detectAndCompute(
        _equalised(plane), None
    )
    x, y, size, angle = np.reshape([(*point.pt, point.size, point.angle) for point in points], (-1, 4)).T
    histograms = histograms if points else np.ones((0, 128), np.float32)
    # Square roots compare better than counts (Arandjelovic and Zisserman, CVPR 2012).
    descriptors = np.sqrt(histograms / np.maximum(histograms.sum(1, keepdims=True), 1)).reshape(-1, 4, 4, 8)
    pixel = 2**level / zoom
    places = (x + 0.5) * pixel - 0.5 + 1j * ((y + 0.5) * pixel - 0.5)
    kept = np.argsort(-size, kind="stable")[: round(pixels / PIXELS_A_FEATURE)]
    return Features(
        places[kept], (size * pixel * np.exp(1j * np.radians(angle)))[kept], descriptors[kept], pixel
    )


def _equalised(plane: Plane) -> Plane:
    """Detail over its local strength, as uint8, so that faint pencil counts beside black ink."""
    detail = np.log(plane + 0.02 * plane.max() + 1)
    detail -= cv2.stackBlur(detail, (41, 41))
    strength = np.sqrt(np.maximum(cv2.stackBlur(detail**2, (61, 61)), 0))
    floor = np.median(strength[::4, ::4]) + 0.003  # keeps bare paper's grain from being raised as far
    return np.clip(128 + 64 * detail / (strength + floor), 0, 255).astype(np.uint8)


def _inverted(features: Features) -> Features:
    """The features of the negative: every gradient is reversed, so each frame turns by half a circle."""
    return Features(features.places, -features.frames, features.descriptors[:, ::-1, ::-1], features.pixel)


def _mirrored(features: Features) -> Features:
    """The features of the picture with y negated."""
    descriptors = features.descriptors[:, ::-1][..., -np.arange(8)]
    return Features(features.places.conj(), features.frames.conj(), descriptors, features.pixel)


def rough_homographies(scan: Features, capture: Features) -> list[Array]:
    """3 x 3 matrices from scan to capture that enough matches support, the best supported first."""
    if min(len(scan.places), len(capture.places)) < FEWEST:
        return []
    found = [
        (support, np.diag([1, sign, 1]) @ homography)
        for sign, seen in ((1, capture), (-1, _mirrored(capture)))
        for support, homography in _voted(*_matches(scan, seen), max(scan.pixel, 1))
    ]
    return [homography for _, homography in sorted(found, key=lambda one: -one[0])]


def _matches(scan: Features, capture: Features) -> tuple[Values, Values, Values]:
    """Places on the scan, on the capture, and the complex ratio of their frames; most distinctive first.

    Each feature of the capture is matched twice, since its ink may be darker or lighter than the paper.
    """
    parts = []
    for seen in (capture, _inverted(capture)):
        likeness = seen.descriptors.reshape(-1, 128) @ scan.descriptors.reshape(-1, 128).T
        rows, nearest = np.arange(len(likeness)), likeness.argmax(1)
        best = likeness[rows, nearest]
        likeness[rows, nearest] = 0
        ambiguity = (1.001 - best) / (1.001 - likeness.max(1))  # Lowe's ratio, squared
        parts.append((ambiguity, scan.places[nearest], seen.places, seen.frames / scan.frames[nearest]))
    ambiguity, here, there, ratios = (np.concatenate(column) for column in zip(*parts))
    order = np.argsort(ambiguity, kind="stable")[:VOTERS]
    return here[order], there[order], ratios[order]


def _voted(here: Values, there: Values, ratios: Values, pixel: float) -> list[tuple[int, Array]]:
    """Homographies through the largest groups of matches that agree, each with the number that it fits."""
    here, there, ratios = (values.astype(np.complex64) for values in (here, there, ratios))
    proposers, voters = np.nonzero(abs(ratios / ratios[:PROPOSERS, None] - 1) < TURN_AND_SCALE)
    apart = here[voters] - here[proposers]
    miss = (there[voters] - there[proposers]) / np.sqrt(ratios[voters] / ratios[proposers])
    agree = abs(miss / ratios[proposers] - apart) < DRIFT * abs(apart) + TOLERANCE * pixel
    votes = np.zeros((PROPOSERS, len(here)), bool)
    votes[proposers[agree], voters[agree]] = True
    found = []
    for _ in range(4):
        leader = votes.sum(1).argmax()
        group = votes[leader].copy()
        if group.sum() < FEWEST:
            break
        votes[:, group] = False
        on_scan, on_capture = (np.column_stack([z[group].real, z[group].imag]) for z in (here, there))
        tolerance = TOLERANCE * max(pixel * abs(ratios[leader]), 1)
        homography, fitted = cv2.findHomography(on_scan, on_capture, cv2.RANSAC, tolerance)
        if homography is None:
            continue
        inliers = on_scan[fitted.ravel() > 0]
        depths = inliers @ homography[2, :2] + homography[2, 2]
        support = len(np.unique(np.rint(inliers / (TOLERANCE * pixel)), axis=0))
        if support >= FEWEST and depths.min() * depths.max() > 0:  # no horizon runs through a page
            found.append((support, homography / depths.mean()))
    return found
