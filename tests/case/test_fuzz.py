"""Whatever a case file holds, it opens or is refused in a sentence, quickly and in little memory."""

import copy
import json
import random
import shutil
import tracemalloc
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest

from case.tampering import members_of, rewrite, write_members
from inksplit import api
from inksplit.case import file
from inksplit.case.file import load_case, save_case
from inksplit.case.review import fingerprint, history_rows, review_of

FIXTURES = sorted((Path(__file__).parents[1] / "fixtures").glob("*.inksplit"))
NUMBERS = [0, 1, -1, 2, 7, 255, 10**6, 2**63, -(10**30), 0.5, -0.0, 1e300, 1e-300]
WORDS = [
    "",
    " ",
    "..",
    "/",
    "a\0b",
    "n" * 300,
    "C:\\a",
    "<b>",
    "\ud800",
    "0" * 64,
    "compare",
    "picture",
    "save",
]
ODD = [*NUMBERS, *WORDS, None, True, [], {}, [[]], [None], [0, 0, 0, 0], {"a": 1}]


def mutated(data, rng):
    """With one to three values replaced, removed or doubled, each found by a random walk from the top."""
    data = copy.deepcopy(data)
    for _ in range(rng.randint(1, 3)):
        holder, key = data, "case"
        while (
            isinstance(inner := holder[key], dict | list) and inner and (holder is data or rng.random() < 0.9)
        ):
            holder, key = inner, rng.choice(list(inner) if isinstance(inner, dict) else range(len(inner)))
        chance = rng.random()
        if chance < 0.15 and holder is not data:
            del holder[key]
        elif chance < 0.3 and isinstance(holder, list):
            holder.append(copy.deepcopy(inner))
        else:
            alike = WORDS if isinstance(inner, str) else NUMBERS if isinstance(inner, int | float) else ODD
            holder[key] = copy.deepcopy(rng.choice(alike if chance < 0.85 else ODD))
    return data


def opens(path):
    try:
        case = load_case(path)
        assert review_of(case).words and len(history_rows(case.history)) == len(case.history)
        again = path.with_name("again.inksplit")
        assert fingerprint(save_case(case, again)) == fingerprint(load_case(again))
    except api.Refusal as refusal:
        assert str(refusal).endswith(".")
        return False
    return True


@pytest.mark.parametrize("fixture", FIXTURES, ids=lambda path: path.stem)
def test_odd_values_anywhere(fixture, tmp_path):
    members, rng, opened = members_of(fixture), random.Random(0), 0
    data = json.loads(members["case.json"])
    for _ in range(30):
        write_members(tmp_path / "a.inksplit", members | {"case.json": json.dumps(mutated(data, rng))})
        opened += opens(tmp_path / "a.inksplit")
    assert 0 < opened < 30


@pytest.mark.parametrize("unit", [b"{},", b"[],", b"0,"])
def test_a_small_file_of_countless_things_is_refused_before_they_are_made(tmp_path, unit):
    with zipfile.ZipFile(
        path := tmp_path / "a.inksplit", "w", zipfile.ZIP_DEFLATED, compresslevel=1
    ) as archive:
        archive.writestr("case.json", b'{"format":"InkSplit case","version":1,"case":[' + unit * 13_000_000)
    tracemalloc.start()
    with pytest.raises(api.Refusal, match="more marks"):
        load_case(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20e6


def test_countless_analyses_are_refused_in_either_version(saved, tmp_path, monkeypatch):
    old = shutil.copy(FIXTURES[0], tmp_path / "old.inksplit")
    case = load_case(saved)
    rewrite(saved, lambda data: data["case"]["analyses"].extend(data["case"]["analyses"] * 3))
    monkeypatch.setattr(file, "MOST_ANALYSES", 3)
    for path in (saved, old):
        with pytest.raises(api.Refusal, match="more marks"):
            load_case(path)
    with pytest.raises(api.Refusal, match="more marks"):  # so what is written can always be read
        save_case(replace(case, analyses=case.analyses * 4), saved)


def test_another_compression_is_never_unpacked(saved):
    write_members(saved, members_of(saved), zipfile.ZIP_BZIP2)
    with pytest.raises(api.Refusal, match="damaged"):
        load_case(saved)
