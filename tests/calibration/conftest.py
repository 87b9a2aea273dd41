"""A simulated camera and the charts that it sees."""

import cv2
import numpy as np
import pytest

from inksplit.calibration.chart import LAYOUTS
from inksplit.cli.arguments import parse
from inksplit.colour.colorimetry import WAVELENGTHS
from inksplit.profiles.build import calibrate
from inksplit.profiles.standards import colorchecker


def bands(*centres, width):
    return np.exp(-0.5 * ((WAVELENGTHS - np.array(centres)[:, None]) / width) ** 2)


class Bench:
    checker = colorchecker("after-2014").spectra

    def __init__(self, folder):
        self.folder = folder

    def record(self, spectra, gains=(1, 1, 1), gamma=2.2):
        sensor = bands(605, 540, 455, width=28)
        return ((spectra @ sensor.T / sensor.sum(1) + 0.004) * gains) ** (1 / gamma)

    def dyes(self, count, seed=0):
        amounts = np.random.default_rng(seed).random((count, 3)) ** 2 * 3
        return 0.88 * np.exp(-amounts @ bands(650, 540, 440, width=48))

    def table(self, name, columns, rows, ids=None):
        ids = [f"P{n}" for n in range(len(rows))] if ids is None else ids
        lines = [["id", *columns], *([label, *np.round(row, 4)] for label, row in zip(ids, rows))]
        (self.folder / name).write_text("\n".join(",".join(map(str, line)) for line in lines))
        return self.folder / name

    def tables(self, spectra, ids=None):
        return {
            "patches": self.table("rgb.csv", "RGB", self.record(spectra) * 255, ids),
            "reference": self.table("spectra.csv", WAVELENGTHS, spectra, ids),
        }

    def picture(self, kind, rgb):
        """The chart, and the corners of its block of patches."""
        layout, step, half = LAYOUTS[kind], *((70, 29) if kind == "colorchecker" else (20, 10))
        pixels = np.full((460, 620, 3), 0.6) * rgb.max(0)
        pixels[75:395, 75:535] = rgb.min(0) * 0.8
        for (x, y), colour in zip((layout.centres * step + 95).astype(int), rgb):
            pixels[y - half : y + half, x - half : x + half] = colour
        pixels += np.random.default_rng(0).normal(0, 0.003, pixels.shape)
        corners = np.array([(0, 0), (1, 0), (1, 1), (0, 1.0)]) * (layout.columns, layout.rows) * step + 95
        return pixels, corners

    def save(self, pixels):
        cv2.imwrite(str(self.folder / "chart.png"), (pixels.clip(0, 1)[..., ::-1] * 65535).astype(np.uint16))
        return self.folder / "chart.png"

    def it8(self):
        spectra = self.dyes(288)
        pixels, corners = self.picture("it8", self.record(spectra))
        return self.save(pixels), corners, self.table("it8.csv", WAVELENGTHS, spectra, LAYOUTS["it8"].ids)


@pytest.fixture
def bench(tmp_path):
    return Bench(tmp_path)


@pytest.fixture(scope="session")
def profile(tmp_path_factory):
    bench = Bench(tmp_path_factory.mktemp("profile"))
    return calibrate(**bench.tables(bench.dyes(80)), device="Simulated camera")


@pytest.fixture
def command(capsys):
    def run(*words):
        args = parse(list(map(str, words)))
        args.run(args)
        return capsys.readouterr().out

    return run
