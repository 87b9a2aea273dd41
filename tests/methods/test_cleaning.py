import re

import cv2
import numpy as np
import pytest

from inksplit.basics import Cancelled, Refusal, unwatched
from inksplit.engine.cleaning import CleaningRenderer
from inksplit.engine.cleaning import cleaned as clean_page
from inksplit.imaging.pyramid import Pyramid
from inksplit.methods.cleaning.steps import Cleaning, fit_steps
from validation.simulation import pages
from validation.simulation.optics import INKS, bands, render

EVERYTHING = Cleaning(even_paper=40, denoise=1.5, fringes=True)


def clean(pixels, cleaning, progress=unwatched):
    return clean_page(Pyramid(pixels), cleaning, progress)


def whole(rgb, dtype=np.uint16):
    return np.rint(np.clip(rgb, 0, 1) * np.iinfo(dtype).max).astype(dtype)


@pytest.fixture(scope="module")
def page():
    return pages.sample("stamp")


def fringed(rgb, red, blue):
    rgb = rgb.copy()
    for channel, (x, y) in ((0, red), (2, blue)):
        frequencies = np.fft.fftfreq(len(rgb))[:, None] * y + np.fft.fftfreq(rgb.shape[1]) * x
        rgb[..., channel] = np.fft.ifft2(
            np.fft.fft2(rgb[..., channel]) * np.exp(-2j * np.pi * frequencies)
        ).real
    return rgb


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
def test_with_nothing_set_the_result_is_a_copy(page, dtype):
    pixels = whole(page.rgb, dtype)
    cleaned, record = clean(pixels, Cleaning())
    assert record == () and cleaned.dtype == dtype
    assert np.array_equal(cleaned, pixels) and not np.shares_memory(cleaned, pixels)


def test_fringes_are_measured_and_undone(page):
    pixels = whole(fringed(page.rgb, (0.4, -0.2), (-0.3, 1.1)))
    cleaned, record = clean(pixels, Cleaning(fringes=True))
    measured = [[float(number) for number in re.findall(r"[+-]\d\.\d\d", line)] for line in record]
    assert np.allclose(measured, [[0.4, -0.2], [-0.3, 1.1]], atol=0.05)
    inked = page.undesired > 0.1
    before, after = (np.abs(picture / 65535 - page.rgb)[inked].mean() for picture in (pixels, cleaned))
    assert after < before / 5


def test_a_page_without_fringes_or_without_edges_is_not_moved(page):
    for pixels in (whole(page.rgb), np.full((200, 200, 3), 200, np.uint8)):
        cleaned, record = clean(pixels, Cleaning(fringes=True))
        assert np.array_equal(cleaned, pixels) and all("not moved" in line for line in record)


def test_colour_noise_falls_while_brightness_and_the_colour_of_strokes_stay(page):
    pixels = whole(page.rgb + np.random.default_rng(0).normal(0, 0.012, page.rgb.shape))
    before, after = pixels / 65535, clean(pixels, Cleaning(denoise=1.5))[0] / 65535
    assert np.allclose(before.mean(2), after.mean(2), atol=0.002)
    tint = [picture[..., 2] - picture[..., 0] for picture in (before, after)]
    assert tint[1][:40].std() < tint[0][:40].std() / 3
    strokes = (page.undesired > 0.5) & (page.desired == 0)
    assert tint[1][strokes].mean() == pytest.approx(tint[0][strokes].mean(), rel=0.03)


@pytest.mark.parametrize("ink", ["highlighter", "black", "faded"])
@pytest.mark.parametrize("window", [16, 120])
def test_a_shadow_goes_and_broad_ink_stays(ink, window):
    coverage = np.zeros((400, 600), np.float32)
    coverage[60:340, 60:540] = 1  # more than half of the page, and far wider than the window
    layers = [(cv2.GaussianBlur(coverage, (0, 0), 1), INKS[ink])]
    cleaned = clean(whole(render(layers, lighting=np.linspace(0.55, 1, 600))), Cleaning(window))[0] / 65535
    even = render(layers)
    assert abs(cleaned[:50, :60].mean() - cleaned[:50, -60:].mean()) < 0.015
    kept, true = (
        picture[150:250, 250:350].mean((0, 1)) / picture[:50].mean((0, 1)) for picture in (cleaned, even)
    )
    assert np.allclose(kept, true, atol=0.03)


def test_bright_paper_is_not_clipped():
    lighting = np.minimum(np.linspace(0.6, 2, 600), 1)
    rgb = render([(np.zeros((300, 600)), INKS["blue"])], paper=bands(0.97), lighting=lighting)
    assert (clean(whole(rgb, np.uint8), Cleaning(60))[0] == 255).mean() < 0.001


def test_strips_leave_no_seams_and_the_scan_is_untouched(page, monkeypatch):
    pixels = whole(fringed(page.rgb, (0, 0.4), (0, -0.4)))
    pixels.flags.writeable = False
    at_once = CleaningRenderer(page := Pyramid(pixels), fit_steps(pixels, EVERYTHING)).render(
        (0, 0, *page.size)
    )
    shares = []
    assert np.abs(clean(pixels, EVERYTHING, shares.append)[0].astype(int) - at_once).max() <= 1
    assert shares == sorted(shares) and shares[-1] > 0.5


@pytest.mark.parametrize("shape", [(1, 1), (3, 200), (200, 3), (40, 40)])
@pytest.mark.parametrize("top", [1, 256])
def test_tiny_black_and_noisy_pictures_survive(shape, top):
    pixels = np.random.default_rng(0).integers(0, top, (*shape, 3), np.uint8)
    with np.errstate(divide="raise", invalid="raise"):
        cleaned, record = clean(pixels, EVERYTHING)
    assert cleaned.shape == pixels.shape and "nan" not in " ".join(record)


def test_it_can_be_cancelled(page):
    def stop(_share):
        raise Cancelled

    with pytest.raises(Cancelled):
        clean(whole(page.rgb), EVERYTHING, stop)


@pytest.mark.parametrize(
    "settings", [{"even_paper": -5}, {"even_paper": 3}, {"denoise": 500}, {"denoise": np.nan}]
)
def test_impossible_settings_are_refused(settings):
    with pytest.raises(Refusal, match="0 for none"):
        Cleaning(**settings)
