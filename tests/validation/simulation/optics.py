"""Light on inked paper, and the devices that record it. Spectra run from 400 to 700 nm in steps of 5."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from inksplit.basics import Array
from validation.simulation.marks import clouds

WAVELENGTHS = np.arange(400, 701, 5)
GLARE = 0.018  # the share of light that the surface returns before any ink absorbs it
MIXING = 1.3  # layers' absorbances add as a p-norm: 1 is stacked filters, infinity the darker layer alone

Layer = tuple[Array, Array]  # a coverage map and its ink's absorbance


def bands(level: float, *peaks: tuple[float, float, float]) -> Array:
    """A flat level plus Gaussian peaks, each (centre in nm, deviation in nm, height)."""
    spectrum = np.full(len(WAVELENGTHS), float(level))
    for centre, deviation, height in peaks:
        spectrum += height * np.exp(-0.5 * ((WAVELENGTHS - centre) / deviation) ** 2)
    return spectrum


# Natural-log absorbance at a coverage of 1. The shapes are plausible, not measured.
INKS = {
    "blue": bands(0.35, (585, 55, 2.3), (670, 40, 0.7)),
    "similar-blue": bands(0.35, (570, 48, 2.3), (650, 40, 0.55)),
    "black": bands(2.1, (580, 60, 0.6), (430, 30, 0.3)),
    "red": bands(0.15, (525, 38, 2.2), (430, 45, 1.2)),
    "green": bands(0.5, (635, 50, 2.2), (410, 40, 1.2)),
    "violet": bands(0.2, (555, 42, 1.9)),
    "faded": bands(0.3, (420, 130, 0.14)),
    "coffee": bands(0.08, (380, 115, 1.35)),
    "highlighter": bands(0.01, (440, 35, 1.6)),
}
WHITE_PAPER = bands(0.86, (390, 40, -0.1))
AGED_PAPER = bands(0.82, (390, 90, -0.27))


@dataclass(frozen=True)
class Device:
    name: str
    peaks: tuple[float, float, float]  # of the red, green and blue sensitivities, in nm
    deviations: tuple[float, float, float]
    gains: tuple[float, float, float]
    flare: float
    gamma: float
    blur: float  # pixels
    noise: float  # deviation on white, on the 0-1 scale

    @property
    def sensitivities(self) -> Array:
        """(61, 3); each column sums to its channel's gain."""
        curves = np.column_stack([bands(0.004, (*peak, 1)) for peak in zip(self.peaks, self.deviations)])
        return curves / curves.sum(0) * self.gains

    def record(self, light: Array, seed: int = 0) -> Array:
        """Blur, tone curve and noise: from (H, W, 3) linear responses to float32 on 0-1."""
        light = cv2.GaussianBlur(light.astype(np.float32), (0, 0), self.blur)
        rgb = np.maximum(light * (1 - self.flare) + self.flare, 0) ** (1 / self.gamma)
        noise = np.random.default_rng([seed, 1]).standard_normal(rgb.shape, np.float32)
        return np.clip(rgb + self.noise * (1.5 - 0.5 * rgb) * noise, 0, 1)


SCANNER = Device(
    "Simulated flatbed scanner", (612, 540, 455), (24, 30, 23), (1.02, 1.02, 1.02), 0.004, 2.1, 0.65, 0.004
)
CAMERA = Device("Simulated camera", (596, 528, 468), (33, 41, 32), (1.0, 0.92, 0.78), 0.015, 1.8, 0.9, 0.007)


def render(
    layers: Sequence[Layer],
    device: Device = SCANNER,
    seed: int = 0,
    paper: Array = WHITE_PAPER,
    lighting: Array | float = 1.0,
) -> Array:
    """A picture of the layers on paper. `lighting`, (H, W) about 1, makes a shadow or a watermark.

    The seed alone decides grain and noise, so a page without one layer is that page's exact truth.
    """
    shape = layers[0][0].shape
    seen = paper[:, None] * device.sensitivities
    light = np.tile(seen.sum(0).astype(np.float32), (*shape, 1))
    inked = np.any([coverage > 1e-3 for coverage, _ in layers], axis=0)
    amounts = np.column_stack([np.maximum(coverage[inked], 0) for coverage, _ in layers]) ** MIXING
    inks = np.array([ink for _, ink in layers], np.float32) ** MIXING
    light[inked] = np.vstack(
        [
            (GLARE + (1 - GLARE) * np.exp(-((part @ inks) ** (1 / MIXING)))) @ seen.astype(np.float32)
            for part in np.array_split(amounts, len(amounts) // 8192 + 1)
        ]
    )
    rng = np.random.default_rng([seed, 0])
    grain = 1 + sum(
        depth * clouds(shape, size, rng) for size, depth in ((1.7, 0.012), (7, 0.005), (90, 0.004))
    )
    return device.record(light * np.asarray(grain * lighting)[..., None], seed)
