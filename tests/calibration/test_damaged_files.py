"""Whatever a table or a profile holds, it is read to finite numbers or refused in words.

FUZZ_ROUNDS sets the number of damaged copies of each file, for a longer run.
"""

import json
import os
import random
from contextlib import suppress
from pathlib import Path

import imagecodecs
import msgspec
import numpy as np
import pytest

from inksplit import storage
from inksplit.basics import Refusal
from inksplit.imaging.icc import name_of, srgb_profile
from inksplit.profiles.cautions import profile_warnings
from inksplit.profiles.pairing import pair_table
from inksplit.profiles.profile import Profile, load_profile
from inksplit.profiles.tables import parse_table

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "200"))
SAVED = (Path(__file__).parents[1] / "fixtures" / "profile-version-1.json").read_bytes()
CGATS = (
    b'CGATS.17\nDESCRIPTOR "Chart (D65)"\nOBSERVER_ANGLE 2\nILLUMINANT_WHITE_POINT_XYZ "96.4 100 82.5"\n'
    b"NUMBER_OF_SETS 2\nBEGIN_DATA_FORMAT\nSAMPLE_ID RGB_R RGB_G RGB_B XYZ_X XYZ_Y XYZ_Z\nEND_DATA_FORMAT\n"
    b'BEGIN_DATA\nA1 10 20 230 11 10 5\n"A 2" 200 210 220 80 84 70\nEND_DATA\n'
)
CSV = f"Chart\nid,R,G,B,L,a,b,{','.join(map(str, range(400, 701, 20)))}\nx,1,2,3,50,1,2{',0.5' * 16}".encode()
PIECES = [
    *(bytes([byte]) for byte in b'\0\xff\n\r\t ,;"#%([{-.0'),
    *(b"1e308", b"nan", b"9" * 5000, "٤٠٠²".encode(), b"null", b"[]", b"BEGIN_DATA\n", b"END_DATA\n"),
]


def damaged_copies(data):
    chance = random.Random(0)
    for _ in range(ROUNDS):
        copy = bytearray(data)
        for _ in range(chance.randint(1, 4)):
            start, other = (chance.randrange(len(copy) + 1) for _ in range(2))
            piece = chance.choice([b"", chance.randbytes(1), copy[other : other + 20], chance.choice(PIECES)])
            copy[start : start + chance.choice([0, 1, len(piece), len(piece), 9])] = piece
        yield bytes(copy)


def use(profile):
    assert np.isfinite(profile.to_lab(np.full((1, 3), 0.5))).all()
    assert profile.explain() and len(profile_warnings(profile, np.full(3, 0.5))) <= 2


@pytest.mark.parametrize("sample", [CGATS, CSV], ids=["cgats", "csv"])
def test_damaged_tables(sample):
    read = 0
    for data in damaged_copies(sample):
        try:
            table = parse_table(data, "table")
            patches = pair_table(table, table)
        except Refusal as refusal:
            assert "\0" not in str(refusal) and len(str(refusal)) < 400
        else:
            assert np.isfinite(patches.lab).all() and 0 <= patches.rgb.min() <= patches.rgb.max() <= 1.1
            read += 1
    assert 0 < read < ROUNDS


@pytest.mark.parametrize("sample", [SAVED, srgb_profile(), imagecodecs.cms_profile("srgb")], ids=range(3))
def test_damaged_profiles(sample, tmp_path):
    for data in damaged_copies(sample):
        (tmp_path / "profile").write_bytes(data)
        assert name_of(data)
        with suppress(Refusal):
            use(profile := load_profile(tmp_path / "profile"))
            assert profile.icc or profile.digest == json.loads(SAVED)["digest"]


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_profiles_with_a_part_replaced_as_a_case_might_hold_them():
    chance = random.Random(0)
    for _ in range(ROUNDS):
        holder = content = json.loads(SAVED)["profile"]
        key = chance.choice(["fit", "fit", "fit", "review"])
        while isinstance(holder[key], dict | list) and chance.random() < 0.8:
            holder = holder[key]
            key = chance.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
        holder[key] = chance.choice([None, 0, -1, 1e308, 10**400, "x", [], [[]], [1], {}, [holder[key]] * 2])
        try:
            profile = storage.from_json(json.dumps(content).encode(), Profile)
        except (msgspec.DecodeError, OverflowError):
            continue
        use(profile)


@pytest.mark.parametrize(
    ("rest", "cause"),
    [
        (b"[" * 100_000 + b"]" * 100_000, "damaged"),
        (b'{"fit":{"matrix":{"white":' + b"[" * 200 + b"]" * 200 + b"}}}", "damaged"),
        (b'{"fit":{"matrix":{"white":[' + b"[]," * 1_000_000 + b"[]]}}}", "too many"),
    ],
    ids=["deep", "deep array", "wide"],
)
def test_huge_and_deep_profiles_are_refused(tmp_path, rest, cause):
    (tmp_path / "bad").write_bytes(b'{"format":"InkSplit profile","version":1,"profile":' + rest + b"}")
    with pytest.raises(Refusal, match=cause):
        load_profile(tmp_path / "bad")


def test_more_kernels_than_a_fit_can_have_are_refused():
    content = json.loads(SAVED)["profile"]
    content["fit"]["kernels"] = {"centres": [[0] * 3] * 321, "weights": [[0] * 3] * 321, "reach": 1}
    with pytest.raises(msgspec.DecodeError, match="kernels"):
        storage.from_json(json.dumps(content).encode(), Profile)


@pytest.mark.parametrize(
    "data",
    [b"\n" * 300_000, b"(" * 60_000, b"b," * 3000, b"R,G,B" + b"," * 1000 + b"\n1" * 10_000],
    ids=["lines", "line", "columns", "cells"],
)
def test_huge_tables_are_refused(data):
    with pytest.raises(Refusal, match="has over"):
        parse_table(data, "table")
