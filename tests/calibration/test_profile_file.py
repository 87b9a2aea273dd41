from pathlib import Path

import imagecodecs
import numpy as np
import pytest

from inksplit import storage
from inksplit.basics import Refusal
from inksplit.colour.colorimetry import srgb_to_lab
from inksplit.profiles.profile import Profile, load_profile, save_profile

RGB = np.random.default_rng(0).random((20, 3))
SAVED = Path(__file__).parents[1] / "fixtures" / "profile-version-1.json"


def test_a_profile_round_trips_exactly(profile, tmp_path):
    save_profile(profile, tmp_path / "saved.json")
    for copy in (load_profile(tmp_path / "saved.json"), storage.from_json(storage.to_json(profile), Profile)):
        assert copy == profile
        assert np.array_equal(copy.to_lab(RGB), profile.to_lab(RGB))


def test_a_version_1_file_still_gives_its_digest_and_colours():
    assert load_profile(SAVED).digest.startswith("dd684559f9d67a94")
    lab = load_profile(SAVED).to_lab(np.array([[0.2, 0.3, 0.6]]))
    assert lab[0] == pytest.approx([27.71, 17.33, -63.02], abs=0.01)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda data: data[:-50], "damaged"),
        (lambda data: data.replace(b"7", b"8"), "damaged"),
        (lambda data: data.replace(b'"rows":[', b'"rows":[[1,2,3],', 1), "damaged"),
        (lambda data: data.replace(b'"white":[', b'"white":[{},'), "damaged"),
        (lambda data: data.replace(b'"version":1', b'"version":2'), "newer"),
        (lambda data: b'{"other": 1}', "neither"),
        (lambda data: imagecodecs.cms_profile("srgb")[:300], "damaged"),
        (lambda data: imagecodecs.cms_profile("srgb").replace(b"rXYZ", b"none"), "damaged"),
        (lambda data: imagecodecs.cms_profile("xyz"), "RGB scanner"),
    ],
)
def test_a_bad_profile_is_refused_by_cause(tmp_path, spoil, cause):
    (tmp_path / "bad").write_bytes(spoil(SAVED.read_bytes()))
    with pytest.raises(Refusal, match=cause):
        load_profile(tmp_path / "bad")


def test_an_icc_profile_is_known_by_content_and_travels_whole(tmp_path):
    (tmp_path / "scanner.json").write_bytes(imagecodecs.cms_profile("srgb"))
    profile = storage.from_json(storage.to_json(load_profile(tmp_path / "scanner.json")), Profile)
    assert profile.to_lab(RGB) == pytest.approx(srgb_to_lab(RGB), abs=0.05)
    assert profile.to_spectra(RGB) is None and profile.held_out_delta_e is None
