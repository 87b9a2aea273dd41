"""A small made-up page whose every pixel is known: a word, and a bar of cover across its middle."""

import cv2
import numpy as np
import tifffile

PAPER, WRITING, COVER = (236, 232, 222), (110, 84, 62), (70, 120, 205)
WIDTH, HEIGHT = 360, 240
# Loose strokes as (label, points): bare paper, the writing alone, the cover alone.
STROKES = [(1, ((20, 20), (340, 20))), (2, ((20, 70), (340, 70))), (3, ((30, 200), (330, 200)))]
BRUSH = 22


def layers():
    writing, cover = np.zeros((2, HEIGHT, WIDTH), np.uint8)
    for x in range(20, 340, 16):
        cv2.line(writing, (x, 55), (x + 6, 85), 255, 4)
        cv2.line(writing, (x + 6, 115), (x, 145), 255, 4)
    cover[105:155, 10:350] = cover[180:220, 10:350] = 255
    return writing > 0, cover > 0


def page(paper=PAPER, writing=WRITING, cover=COVER, bits=8, noise=1.0, seed=0, hidden=True):
    rng = np.random.default_rng(seed)
    written, covered = layers()
    written &= hidden | ~covered
    rgb = np.full((HEIGHT, WIDTH, 3), paper, float)
    for where, ink in ((written, writing), (covered, cover)):
        amount = cv2.GaussianBlur(where * rng.uniform(0.8, 1.1, where.shape), (0, 0), 0.7)
        rgb *= (np.array(ink) / paper) ** amount[..., None]
    rgb = np.clip(rgb + rng.normal(0, noise, rgb.shape), 0, 255)
    return rgb.round().astype(np.uint8) if bits == 8 else (rgb * 257).round().astype(np.uint16)


def labels(strokes=STROKES):
    out = np.zeros((HEIGHT, WIDTH), np.uint8)
    for label, points in strokes:
        cv2.polylines(out, [np.array(points, np.int32)], False, label, BRUSH)
    return out


def write(path, pixels, **more):
    tifffile.imwrite(path, pixels, photometric="rgb", resolution=(300, 300), **more)
    return path


def write_masks(path, values=None):
    cv2.imwrite(str(path), labels() if values is None else values)
    return path


def legibility(result):
    """The share of covered pixels that one threshold on lightness puts on the right side."""
    written, covered = layers()
    inner = cv2.erode(covered.astype(np.uint8), np.ones((5, 5))) > 0
    core = cv2.erode(written.astype(np.uint8), np.ones((3, 3))) > 0
    clear = cv2.dilate(written.astype(np.uint8), np.ones((5, 5))) == 0
    ink, bare = (result[inner & where].mean(1) for where in (core, clear))
    middle = (ink.mean() + bare.mean()) / 2
    return ((ink < middle).mean() + (bare > middle).mean()) / 2


def ghost(result, paper=PAPER):
    """How far the bar with nothing beneath is from the paper, in 8-bit levels."""
    full = np.iinfo(result.dtype).max
    return np.abs(result[185:215, 20:340].mean((0, 1)) * 255 / full - paper).max()
