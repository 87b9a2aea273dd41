"""Random busy pages with their exact truth, and the ordinary ways in which people paint them."""

from dataclasses import dataclass

import cv2
import numpy as np

from inksplit.basics import BACKGROUND, DESIRED, UNDESIRED, Array
from validation.simulation.captures import CARBON, DYE, band
from validation.simulation.handwriting import scribble, write
from validation.simulation.marks import clouds, pen, printed, ruled, stain, stamp
from validation.simulation.optics import AGED_PAPER, CAMERA, INKS, SCANNER, WHITE_PAPER, bands, render

SHAPE = (400, 800)
ROWS = (80, 170, 260)  # baselines of the writing
WRITING_ENDS, COVER_STARTS, COVER_ENDS = 560, 270, 760
WORDS = [
    "paid",
    "to",
    "the",
    "order",
    "of",
    "seven",
    "hundred",
    "pounds",
    "for",
    "repairs",
    "received",
    "with",
    "thanks",
    "on",
    "friday",
    "march",
]
PENS = ("blue", "black", "red", "green", "violet")
MARKERS = (INKS["highlighter"], bands(0.02, (540, 35, 0.8)), bands(0.05, (640, 50, 0.8), (420, 30, 0.5)))
COVERS = ("scribble", "scribble", "scribble", "marker", "stain", "stamp")
HANDS = ("tidy", "along", "boxes", "dabs", "everything", "thin", "stray")


@dataclass(frozen=True)
class Busy:
    name: str
    rgb: Array
    truth: Array  # the same page without the cover
    blank: Array  # and without any ink
    writing: Array  # coverage maps
    cover: Array
    others: Array
    infrared: Array | None  # (H, W, 1), in which the cover clears


def _words(rng: np.random.Generator) -> str:
    return " ".join(rng.choice(WORDS, 8))


def _writing(rng: np.random.Generator) -> Array:
    if rng.random() < 0.6:
        paths = [path for row in ROWS for path in write(_words(rng), (15, row), 26, rng)]
        laid = pen(SHAPE, paths, rng, rng.uniform(3.5, 6), rng.uniform(0.6, 1))
    else:
        weight = int(rng.choice([400, 600, 800]))
        laid = sum(printed(SHAPE, _words(rng), (300, row), 44, weight) for row in ROWS)
        laid = laid * rng.uniform(0.6, 1) * (1 + 0.08 * clouds(SHAPE, 6, rng))
    laid[:, WRITING_ENDS:] = 0
    return laid


def _cover(kind: str, rng: np.random.Generator) -> Array:
    uneven = np.exp(rng.uniform(0.05, 0.3) * clouds(SHAPE, 120, rng))
    if kind == "stain":
        return stain(SHAPE, (520, 160), (230, 130), rng) * rng.uniform(0.6, 1.3)
    if kind == "stamp":
        return stamp(
            SHAPE, ["RECEIVED", "14 MAR 2019", "ACCOUNTS"], (COVER_STARTS, 30, COVER_ENDS, 290), 3, rng
        )
    if kind == "marker":
        laid = np.zeros(SHAPE, np.float32)
        for row in ROWS:
            laid[row - 44 : row + 12, COVER_STARTS:COVER_ENDS] = 1
        return cv2.GaussianBlur(laid, (0, 0), 1.5) * uneven * (1 + 0.06 * clouds(SHAPE, 5, rng))
    boxes = [(COVER_STARTS, row - 50, COVER_ENDS, row + 14) for row in ROWS]
    paths = [path for box in boxes for pitch in (17, 25) for path in scribble(box, pitch, rng)]
    return pen(SHAPE, paths, rng, rng.uniform(4, 7), rng.uniform(0.6, 1.1)) * uneven


def _filed(rgb: Array, vivid: float, fringe: float, quality: int) -> Array:
    """As a file holds it: with stronger colours that may clip, red out of register, and JPEG."""
    light = rgb**2.2
    grey = light.mean(2, keepdims=True)
    rgb = np.clip(grey + vivid * (light - grey), 0, 1) ** (1 / 2.2)
    shift = np.float32([[1, 0, 0], [0, 1, fringe]])
    rgb[..., 0] = cv2.warpAffine(rgb[..., 0], shift, SHAPE[::-1], borderMode=cv2.BORDER_REPLICATE)
    pixels = np.rint(255 * rgb).astype(np.uint8)
    if quality:
        jpeg = cv2.imencode(".jpg", pixels[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, quality])[1]
        pixels = cv2.imdecode(jpeg, cv2.IMREAD_COLOR_RGB)
    return pixels / np.float32(255)


def busy_page(seed: int, plain: bool = False, infrared: bool = False) -> Busy:
    """A `plain` page has two inks under even light. Others may have ruling, a third pen and a shadow."""
    rng = np.random.default_rng([seed, 12])
    kind = COVERS[seed % len(COVERS)]
    first, second, third = rng.permutation(PENS)[:3]
    if kind in ("marker", "stain"):
        first = rng.choice(["blue", "black"])
    ink = {"marker": MARKERS[rng.integers(3)], "stain": INKS["coffee"]}.get(kind, INKS[second])
    writing, cover = (_writing(rng), INKS[first]), (_cover(kind, rng), ink)
    notes = [f"{first} under {kind if kind in ('marker', 'stain') else f'{second} {kind}'}"]
    others, lighting = [(np.zeros(SHAPE, np.float32), INKS["black"])], np.ones(SHAPE, np.float32)
    if not plain and rng.random() < 0.4:
        others.append((ruled(SHAPE, [row + 3 for row in (*ROWS, 350)], 0, 800), 0.25 * INKS["blue"]))
        notes.append("ruled")
    if not plain and rng.random() < 0.5:
        others.append((pen(SHAPE, write("signed here", (30, 350), 26, rng), rng), INKS[third]))
        notes.append(f"{third} pen")
    if not plain and rng.random() < 0.5:
        y, x = np.indices(SHAPE)
        edge = (x - rng.uniform(300, 650) + rng.uniform(-1, 1) * (y - 200)) / rng.uniform(25, 200)
        lighting = 1 - rng.uniform(0.3, 0.6) / (1 + np.exp(-edge))
        notes.append("shadow")
    device, paper = (
        (SCANNER, CAMERA)[int(rng.random() < 0.3)],
        (WHITE_PAPER, AGED_PAPER)[int(rng.random() < 0.3)],
    )
    filing = rng.uniform(1, 1.4), rng.choice([0, 0, 0.4]), int(rng.choice([0, 0, 92, 80]))
    notes += ["fringed"] * bool(filing[1]) + [f"JPEG {filing[2]}"] * bool(filing[2])
    pictures = (
        _filed(render(layers, device, seed, paper, lighting), *filing)
        for layers in ([writing, *others, cover], [writing, *others], others[:1])
    )
    captured = band([(writing[0], CARBON), (cover[0], DYE)], 850, seed) if infrared else None
    return Busy(
        ", ".join(notes), *pictures, writing[0], cover[0], sum(layer[0] for layer in others), captured
    )


def _best_place(wanted: Array, size: tuple[int, int]) -> tuple[int, int]:
    """The centre of the box of this width and height that holds most of what is wanted."""
    return cv2.minMaxLoc(cv2.blur(wanted.astype(np.float32), size, borderType=cv2.BORDER_CONSTANT))[3]


def painted(page: Busy, hand: str) -> Array:
    """A label picture, as one of the `HANDS` would paint it."""
    labels, rng = np.zeros(SHAPE, np.uint8), np.random.default_rng(HANDS.index(hand))
    row = int(rng.choice(ROWS)) - 14

    def stroke(label: int, centre: tuple[int, int], length: int, width: int) -> None:
        x, y = centre
        cv2.line(labels, (x - length // 2, y + 2), (x + length // 2, y - 2), (label,), width)

    covered = page.cover > 0.25
    stroke(BACKGROUND, (600, 375), 0 if hand == "dabs" else 160, 24)
    if hand == "tidy":
        labels[20:290, 10 : COVER_STARTS - 30] = DESIRED
        labels[20:290, WRITING_ENDS + 10 : COVER_ENDS] = UNDESIRED
    elif hand == "boxes":
        labels[row - 35 : row + 30, 15:230], labels[row - 35 : row + 30, 330:540] = DESIRED, UNDESIRED
    elif hand == "dabs":
        stroke(DESIRED, _best_place(page.writing * (np.arange(SHAPE[1]) < 230), (26, 26)), 0, 30)
        stroke(UNDESIRED, _best_place(covered * (1 - page.writing), (26, 26)), 0, 30)
    elif hand == "everything":
        labels[20:200, 10 : COVER_STARTS - 30] = DESIRED
        labels[cv2.dilate(covered.astype(np.uint8), np.ones((9, 9))) > 0] = UNDESIRED
    elif hand == "thin":
        stroke(DESIRED, (125, row), 200, 26)
        thin = covered & (page.cover < np.quantile(page.cover[covered], 0.4))
        stroke(UNDESIRED, _best_place(2.0 * thin - (covered & ~thin) - page.writing, (90, 16)), 80, 16)
    else:
        if hand == "stray":
            stroke(BACKGROUND, (650, ROWS[-1] + 22), 120, 28)
        stroke(DESIRED, (170, row), 290 if hand == "stray" else 130, 26)
        stroke(UNDESIRED, (440, row), 190, 26)
    return labels
