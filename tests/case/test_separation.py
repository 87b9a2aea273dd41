import json
import sys

import cv2
import numpy as np
import pytest
import tifffile

import pages
from inksplit import api
from inksplit.basics import Cancelled
from inksplit.engine.kinds.separate import METHODS, VIEWS
from inksplit.imaging.icc import adobe_rgb_profile
from inksplit.imaging.read import read_scan


@pytest.mark.parametrize("method", METHODS)
def test_loose_strokes_uncover_the_writing(scan, masks, method):
    result = api.pixels(api.separate(scan, masks, method=method))
    assert pages.legibility(result) > 0.98
    assert pages.ghost(result) < (25 if method == "svm" else 5) < pages.ghost(pages.page())


@pytest.mark.parametrize("method", METHODS)
def test_paper_whose_ink_straddles_pi_separates(tmp_path, masks, method):
    paper = (240, 200, 210)
    scan = pages.write(tmp_path / "pink.tif", pages.page(paper, (130, 70, 70), (120, 200, 190)))
    result = api.pixels(api.separate(scan, masks, method=method))
    assert pages.legibility(result) > 0.98 and pages.ghost(result, paper) < 20


@pytest.mark.parametrize("method", METHODS)
def test_swapping_the_masks_swaps_the_outputs(scan, method):
    swapped = np.array([0, 1, 3, 2], np.uint8)[pages.labels()]
    for view, mirror in (("undesired-removed", "desired-removed"), ("desired-amount", "undesired-amount")):
        one = api.pixels(api.separate(scan, pages.labels(), method=method, view=view))
        other = api.pixels(api.separate(scan, swapped, method=method, view=mirror))
        assert np.abs(one.astype(int) - other).mean() < 1.5


def test_density_is_the_printed_formula(scan, masks):
    result = api.separate(scan, masks, method="density")
    model, values = result.fits[0].model, -np.log((pages.page() + 1.0) / 255)
    axes = [model.desired, model.undesired, np.cross(model.desired, model.undesired)]
    cover = ((values - model.paper) @ np.linalg.inv(axes))[..., 1:2]
    exact = 255 * np.exp(cover * model.undesired - values) - 1
    assert np.abs(api.pixels(result) - exact.clip(0, 255)).max() < 1


@pytest.mark.parametrize("method", METHODS)
def test_false_colour_is_light_for_desired_and_dark_for_undesired(scan, masks, method):
    grey = api.pixels(api.separate(scan, masks, method=method, view="false-colour"))[..., 0]
    assert grey[70, 23] > 190 and grey[185:215, 20:340].mean() < 60
    assert grey[10:30].mean() == pytest.approx(127.5, abs=3)


@pytest.mark.parametrize("suffix", [".tif", ".png"])
@pytest.mark.parametrize("view", VIEWS)
def test_every_view_keeps_size_depth_resolution_and_profile(tmp_path, masks, view, suffix):
    scan = pages.write(tmp_path / "deep.tif", pages.page(bits=16), iccprofile=adobe_rgb_profile())
    result = api.separate(scan, masks, output := tmp_path / f"out{suffix}", method="density", view=view)
    if view.endswith("removed"):
        written = read_scan(output)
        assert (written.icc, written.dpi) == (adobe_rgb_profile(), pytest.approx((300, 300), abs=0.01))
        assert np.array_equal(written.pixels, api.pixels(result))
    assert (api.pixels(result).dtype, api.pixels(result).shape) == (np.uint16, (240, 360, 3))


@pytest.mark.parametrize("method", METHODS)
def test_the_same_input_gives_the_same_bytes(tmp_path, scan, masks, method):
    for name in ("a.tif", "b.tif"):
        api.separate(scan, masks, tmp_path / name, method=method)
    assert (tmp_path / "a.tif").read_bytes() == (tmp_path / "b.tif").read_bytes()


def test_provenance_names_the_evidence_but_no_folder(tmp_path, scan, masks):
    result = api.separate(scan, masks, tmp_path / "out.tif")
    with tifffile.TiffFile(tmp_path / "out.tif") as file:
        told = json.loads(file.pages[0].description)
    assert told["evidence"] == {"name": "scan.tif", "page": 1, "sha256": result.source.scan.sha256}
    assert tmp_path.name.encode() not in (tmp_path / "out.tif").read_bytes()


def test_levels_stretch_the_result(scan, masks):
    plain = api.pixels(api.separate(scan, masks)) / 255
    levelled = api.pixels(api.separate(scan, masks, levels=api.Levels(0.2, 0.95, 0.5))) / 255
    assert levelled == pytest.approx(((plain - 0.2) / 0.75).clip(0, 1) ** 2, abs=0.01)


@pytest.mark.parametrize("method", ["overlap", "density"])
def test_a_second_pass_removes_a_second_ink(tmp_path, method):
    pixels, second = pages.page(), pages.labels(pages.STROKES[:2])
    pixels[228:238] = (pixels[228:238] * np.array([0.95, 0.45, 0.6])).round()
    second[229:237, 20:340] = 3
    scan = pages.write(tmp_path / "three.tif", pixels)
    result = api.pixels(api.separate(scan, [pages.labels(), second], method=method))
    assert np.abs(result[230:236].mean((0, 1)) - pages.PAPER).max() < 6
    assert pages.ghost(result) < 6 and pages.legibility(result) > 0.95


@pytest.mark.parametrize("cover", [pages.COVER, (240, 225, 90), (200, 90, 100)])
def test_a_cover_painted_straight_over_the_hidden_writing_does_not_erase_it(tmp_path, cover):
    scan = pages.write(tmp_path / "a.tif", pages.page(cover=cover))
    result = api.pixels(api.separate(scan, pages.labels([*pages.STROKES[:2], (3, ((30, 130), (330, 130)))])))
    assert pages.legibility(result) > 0.98 and pages.ghost(result) < 5
    assert np.abs(result[130, 23].astype(int) - pages.WRITING).max() < 25


def test_a_first_pass_does_not_redraw_a_similar_second_ink_as_writing(tmp_path):
    pixels = pages.page()
    pixels[:, 180:] = pages.page(cover=(105, 95, 190))[:, 180:]
    passes = [pages.labels([*pages.STROKES[:2], (3, ((x, 200), (x + 120, 200)))]) for x in (30, 210)]
    result = api.pixels(api.separate(pages.write(tmp_path / "blues.tif", pixels), passes))
    assert pages.legibility(result) > 0.98 and pages.ghost(result) < 3
    for x in (23, 215):
        assert np.abs(result[130, x].astype(int) - pages.WRITING).max() < 25


def test_one_painted_ink_is_enhanced(tmp_path):
    faint = pages.page(writing=(226, 220, 206), cover=pages.PAPER)
    result = api.pixels(
        api.separate(pages.write(tmp_path / "faint.tif", faint), pages.labels(pages.STROKES[:2]))
    )
    assert int(result[20, 23, 1]) - int(result[70, 23, 1]) > 100


def test_suggested_marks_are_enough_to_separate(scan):
    labels = api.suggest(scan)
    views = [api.pixels(api.separate(scan, labels, view=view)) for view in list(VIEWS)[:2]]
    assert max(map(pages.legibility, views)) > 0.95


@pytest.mark.parametrize("method", METHODS)
def test_masks_on_blank_paper_are_refused(tmp_path, masks, method):
    scan = pages.write(tmp_path / "blank.tif", pages.page(writing=pages.PAPER, cover=pages.PAPER))
    with pytest.raises(api.Refusal, match="paper"):
        api.separate(scan, masks, method=method)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("noise", [0, 2])
def test_both_masks_on_one_colour_are_refused(tmp_path, masks, method, noise):
    pixels = np.random.default_rng(0).normal(0, noise, (240, 360, 3)) + pages.PAPER
    pixels[50:] += np.subtract((50, 60, 150), pages.PAPER)
    with pytest.raises(api.Refusal, match=r"alike|same colour|told apart"):
        api.separate(pages.write(tmp_path / "flat.tif", pixels.round().astype("u1")), masks, method=method)


@pytest.mark.parametrize(("label", "name"), [(1, "background"), (2, "desired"), (3, "undesired")])
def test_a_missing_mask_is_named(scan, label, name):
    with pytest.raises(api.Refusal, match=f"The {name} mask"):
        api.separate(scan, np.where(pages.labels() == label, 0, pages.labels()), method="svm")


def test_no_route_to_an_input_can_be_written_over(tmp_path):
    scan, masks = pages.write(tmp_path / "a.tif", pages.page()), pages.write_masks(tmp_path / "m.png")
    soft = scan if sys.platform == "win32" else tmp_path / "soft.tif"  # there, a link needs a privilege
    if soft != scan:
        soft.symlink_to(scan)
    (tmp_path / "hard.tif").hardlink_to(scan)
    before = scan.read_bytes()
    for target in (scan, masks, soft, tmp_path / "hard.tif"):
        with pytest.raises(api.Refusal, match="overwrite"):
            api.separate(scan, masks, target)
    assert scan.read_bytes() == before


def test_cancelling_keeps_the_earlier_file(tmp_path, scan, masks):
    def stop(share):
        if list(tmp_path.glob(".*.part")):
            raise Cancelled

    (output := tmp_path / "out.tif").write_bytes(b"earlier")
    with pytest.raises(Cancelled):
        api.separate(scan, masks, output, progress=stop)
    assert output.read_bytes() == b"earlier" and not list(tmp_path.glob(".*"))


def test_the_map_of_limits_marks_a_stray_colour_and_leaves_the_rest_white(tmp_path, masks):
    pixels = pages.page()
    pixels[228:238, :9] = (220, 40, 140)
    shown = api.pixels(api.separate(pages.write(tmp_path / "a.tif", pixels), masks, view="limits"))
    assert np.abs(shown[228:238, :9] - 127.5).max() < 1 and np.mean(shown[:225] == 255) > 0.97


def three_inks(tmp_path):
    pixels = pages.page()
    pixels[226:236] = (pixels[226:236] * np.array([0.95, 0.3, 0.4])).round()
    return pages.write(tmp_path / "three.tif", pixels), pixels


def test_only_the_desired_ink_or_all_that_is_unpainted_can_be_kept(tmp_path):
    scan, pixels = three_inks(tmp_path)
    only = api.pixels(api.separate(scan, pages.labels(pages.STROKES[:2]), only="desired"))
    unpainted = api.pixels(api.separate(scan, pages.labels(pages.STROKES[::2]), only="unpainted"))
    for result in (only, unpainted):
        assert pages.legibility(result) > 0.98 and pages.ghost(result) < 5
    assert np.abs(only[228:234].mean((0, 1)) - pages.PAPER).max() < 5
    assert np.abs(unpainted[228:234].astype(int) - pixels[228:234]).mean() < 1


def test_it_tells_what_it_found_and_set_aside(tmp_path):
    along = pages.labels([*pages.STROKES[:2], (3, ((30, 130), (330, 130)))])
    result = api.separate(three_inks(tmp_path)[0], along)
    assert [(each.where, each.fate.split(":")[0]) for each in result.found[0]] == [
        ("Desired ink", "kept"),
        ("Undesired ink", "removed"),
        ("Undesired ink", "set aside"),
        ("Not painted", "kept"),
    ]
    assert 255 * result.found[0][1].colour == pytest.approx(pages.COVER, abs=12) and not result.warnings


def test_it_warns_of_cover_too_dense_to_see_under(tmp_path, masks):
    scan = pages.write(tmp_path / "a.tif", pages.page(writing=(120, 130, 220), cover=(6, 6, 6), noise=2))
    assert "cannot be told from none" in " ".join(api.separate(scan, masks).warnings)


def test_a_soft_edged_mask_gives_the_hard_ones_result(tmp_path, scan):
    """Smoothing a label picture puts rings of the lower labels around each stroke."""
    soft = np.rint(cv2.GaussianBlur(pages.labels().astype(np.float32), (0, 0), 2)).astype(np.uint8)
    result = api.pixels(api.separate(scan, soft))
    assert pages.legibility(result) > 0.98 and pages.ghost(result) < 3


def test_a_grey_page_is_suggested_and_separated_through_its_capture(tmp_path):
    pixels = pages.page(writing=(60, 60, 60), cover=(70, 70, 70))
    tifffile.imwrite(scan := tmp_path / "grey.tif", pixels[..., 1])
    tifffile.imwrite(
        capture := tmp_path / "850nm.tif", pages.page(writing=(60,) * 3, cover=(215,) * 3)[..., 1]
    )
    assert set(np.unique(api.suggest(scan, captures=[capture]))) == {0, 1, 2, 3}
    for method in METHODS:
        result = np.atleast_3d(
            api.pixels(api.separate(scan, pages.labels(), method=method, captures=[capture]))
        )
        assert result.shape == (240, 360, 1) and pages.legibility(result) > 0.95


def test_a_batch_does_not_take_a_white_lid_for_the_paper(tmp_path, scan, masks):
    framed = np.pad(pages.page(), ((0, 200), (0, 300), (0, 0)), constant_values=255)
    other = api.separate(
        pages.write(tmp_path / "lid.tif", framed), np.pad(pages.labels(), ((0, 200), (0, 300)))
    )
    carried = api.separate(scan, masks).carried_to(other.source)
    result = carried.picture.render((0, 0, 660, 440))
    assert pages.legibility(result[:240, :360]) > 0.98 and pages.ghost(result[:240, :360]) < 3
    assert not carried.flags and result[260:].min() == 255


def test_a_batch_flags_a_cover_that_has_come_to_look_like_an_overlap(tmp_path, scan, masks):
    greyer = api.separate(pages.write(tmp_path / "camera.tif", pages.page(cover=(50, 72, 116))), masks)
    assert api.separate(scan, masks).carried_to(greyer.source).flags
