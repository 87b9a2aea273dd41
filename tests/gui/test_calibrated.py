import numpy as np
import tifffile
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

import pages
from examiner import LEFT
from inksplit import api
from inksplit.case.samples import sample_case
from inksplit.colour.colorimetry import lab_to_srgb
from inksplit.imaging.icc import adobe_rgb_profile, is_srgb
from inksplit.imaging.read import read_scan
from inksplit.profiles import library
from inksplit.profiles.standards import colorchecker
from inksplit.storage import resource
from validation.simulation.chart import chart
from validation.simulation.optics import CAMERA
from validation.simulation.pages import sample

PROFILE = resource("samples/simulated-scanner.json")


def test_a_profile_built_from_a_chart_is_separated_through(user, talk, qtbot, tmp_path):
    page, scan = sample("address"), resource("samples/simulated-address.png")
    user.open(scan)
    for label, width, points in page.strokes:
        user.stroke(label, points, width)

    def build():
        builder = QApplication.activeModalWidget()
        for button in (builder.picture_button, builder.build_button, builder.save_button):
            qtbot.mouseClick(button, LEFT)
        if not builder.result():
            builder.reject()

    talk.replies += [resource("samples/simulated-chart.png"), tmp_path / "profile.json"]
    QTimer.singleShot(0, build)
    qtbot.mouseClick(user.panels["Calibration"].build_button, LEFT)
    user.settle()
    talk.replies += [tmp_path / "out.tif"]
    user.do("export")

    profile, exported = api.load_profile(tmp_path / "profile.json"), tifffile.imread(tmp_path / "out.tif")
    assert user.session.analysis.profile == profile and profile.held_out_delta_e < 2
    assert np.array_equal(exported, api.pixels(api.separate(scan, user.labels(), profile=profile)))
    truth = 255 * lab_to_srgb(profile.to_lab(page.truth[page.undesired > 0.5]))
    assert np.abs(exported[page.undesired > 0.5] - truth).mean() < 6


def test_a_profile_takes_the_place_of_an_embedded_one(tmp_path, scan, masks):
    tagged = pages.write(tmp_path / "adobe.tif", pages.page(), iccprofile=adobe_rgb_profile())
    api.separate(tagged, masks, tmp_path / "out.tif", profile=PROFILE)
    written = read_scan(tmp_path / "out.tif")
    assert np.array_equal(written.pixels, api.pixels(api.separate(scan, masks, profile=PROFILE)))
    assert is_srgb(written.icc)


def test_a_damaged_profile_leaves_the_active_one(painted, talk, tmp_path):
    (tmp_path / "cut.json").write_bytes(PROFILE.read_bytes()[:5000])
    talk.replies += [PROFILE, tmp_path / "cut.json"]
    painted.do("load-profile", "load-profile")
    assert "damaged" in talk.shown[-1] and painted.live.preview.result.source.profile == api.load_profile(
        PROFILE
    )


def test_a_batch_carries_the_inks_to_another_device_through_its_profile(user, talk, tmp_path):
    def saved(name, rgb):
        return pages.write(tmp_path / name, (255 * rgb).round().astype(np.uint8))

    camera = api.calibrate(saved("chart.tif", chart(colorchecker("after-2014").spectra, CAMERA)))
    library.add(camera)
    page = sample("stamp", CAMERA)
    user.open(sample_case("stamp"))
    user.session.change(profile=(own := api.load_profile(PROFILE)))
    user.settle()
    choice = 1 + [each for each in library.profiles() if each != own].index(camera)
    talk.replies += [[saved("photo.tif", page.rgb)], tmp_path / "out", choice]
    user.do("batch")
    truth = 255 * lab_to_srgb(camera.to_lab(page.truth[page.undesired > 0.5]))
    assert (
        np.abs(tifffile.imread(tmp_path / "out/photo-enhanced.tif")[page.undesired > 0.5] - truth).mean() < 8
    )
