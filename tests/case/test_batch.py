import gc
import json
import signal
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import numpy as np
import pytest
import tifffile

import pages
from inksplit import api
from inksplit.basics import Cancelled
from inksplit.cli import main
from inksplit.engine import batch
from inksplit.storage import sha256


@pytest.fixture
def case(tmp_path, scan, masks):
    api.separate(scan, masks, tmp_path / "own.tif", save_case=tmp_path / "a.inksplit")
    return tmp_path / "a.inksplit"


def test_the_painted_page_comes_out_as_it_did(tmp_path, case, scan):
    manifest, (outcome,) = api.batch(case, [scan], tmp_path / "out")
    assert np.array_equal(
        tifffile.imread(tmp_path / "out/scan-enhanced.tif"), tifffile.imread(tmp_path / "own.tif")
    )
    (listed,) = json.loads(manifest.read_text())["pages"]
    assert (listed["scan_sha256"], listed["output_sha256"]) == (
        sha256(scan),
        sha256(tmp_path / "out/scan-enhanced.tif"),
    )
    assert not outcome.flag


def test_each_page_has_its_own_paper(tmp_path, case):
    tint = np.array([0.9, 0.82, 0.7])
    other = pages.write(tmp_path / "tan.tif", (pages.page(seed=3) * tint).round().astype("u1"))
    _, (outcome,) = api.batch(case, [other], tmp_path / "out")
    result = tifffile.imread(tmp_path / "out/tan-enhanced.tif")
    assert pages.ghost(result, tint * pages.PAPER) < 5 and pages.legibility(result) > 0.98
    assert not outcome.flag


def test_other_inks_are_flagged(tmp_path, case):
    other = pages.write(tmp_path / "red.tif", pages.page(cover=(215, 70, 150)))
    assert "do not explain" in api.batch(case, [other], tmp_path / "out")[1][0].flag


def test_a_bad_file_stops_nothing_and_equal_names_both_survive(tmp_path, case, scan, capsys):
    (tmp_path / "b").mkdir()
    (bad := tmp_path / "bad.tif").write_bytes(b"")
    twin = pages.write(tmp_path / "b/SCAN.tif", pages.page(seed=2))
    book = pages.write(tmp_path / "book.tif", np.stack([pages.page(seed=n) for n in (4, 5)]))
    before = scan.read_bytes()
    assert main(["batch", *map(str, (case, bad, scan, twin, book, "-o", tmp_path))]) == 1
    names = {"scan-enhanced", "SCAN-enhanced-2", "book-page1-enhanced", "book-page2-enhanced"}
    assert names <= {path.stem for path in tmp_path.glob("*.tif")}
    assert "empty" in capsys.readouterr().err and scan.read_bytes() == before


def test_a_cancelled_batch_lists_what_it_did_not_write(tmp_path, case, scan):
    def stop(_):
        raise Cancelled

    manifest, outcomes = api.batch(case, [scan] * 3, tmp_path / "out", progress=stop)
    assert all("Cancelled" in outcome.error for outcome in outcomes)
    assert list((tmp_path / "out").iterdir()) == [manifest]


def test_two_batches_at_once_into_one_folder_lose_nothing(tmp_path, case, scan, monkeypatch):
    both, write = Barrier(2, timeout=60), batch.write_picture
    monkeypatch.setattr(batch, "write_picture", lambda *told: (both.wait(), write(*told)))
    with ThreadPoolExecutor(2) as pool:
        done = list(pool.map(lambda _: api.batch(case, [scan], tmp_path / "out"), "ab"))
    names = {name for manifest, (outcome,) in done for name in (manifest.name, outcome.output)}
    assert len(names) == 4 and names == {path.name for path in (tmp_path / "out").iterdir()}


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_batch_exits_as_cancelled(tmp_path, case, scan, monkeypatch, how):
    monkeypatch.setattr(batch, "count_pages", lambda _: signal.raise_signal(how) or 1)
    assert main(["batch", *map(str, (case, scan, "-o", tmp_path / "out"))]) == 130


@pytest.mark.parametrize("method", ["overlap", "density"])
def test_memory_does_not_grow_with_the_number_of_pages(tmp_path, scan, masks, method, monkeypatch, request):
    monkeypatch.setattr(batch, "PAGES_AT_ONCE", 1)  # or the peak depends on how their work overlaps
    gc.disable()  # the command and the window seldom collect, so no page may be held by a cycle
    request.addfinalizer(gc.enable)
    api.separate(scan, masks, method=method, save_case=tmp_path / "a.inksplit")
    peaks = []
    for count in (3, 12):
        tracemalloc.start()
        api.batch(tmp_path / "a.inksplit", [scan] * count, tmp_path / str(count))
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.3 * peaks[0]
