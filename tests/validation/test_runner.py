import json

import cv2
import numpy as np
import pytest

from inksplit.basics import Refusal
from inksplit.engine.rates import all_rates
from validation import __main__ as runner
from validation.benchmarks import comparison, removal
from validation.benchmarks.comparison_pages import troubled_page
from validation.benchmarks.removal_pages import Known, known, real_page, saved
from validation.benchmarks.removal_peers import peer_results
from validation.benchmarks.removal_scores import confusion, errors, ghost
from validation.folder import read_folder
from validation.simulation.busy import busy_page, painted

HEADINGS = "scan,left,top,right,bottom,pen,colour,paper\n"


@pytest.fixture
def pens(tmp_path):
    """A laboratory's folder, as Windows saves its text: one page in one pen, and one in two."""
    (folder := tmp_path / "pens").mkdir()
    (tmp_path / "about.toml").write_text('pens.credit = "our own"\r\n', "utf-8-sig")
    lines = [HEADINGS]
    for seed, inks in enumerate((("blue", "blue"), ("blue", "violet"))):
        saved(folder / f"{seed}.tif", troubled_page(seed, (), inks)[0] / 255)
        lines += [f"{seed}.tif,10,{top},630,{top + 120},{ink},blue,a\n" for top, ink in zip((10, 150), inks)]
    (folder / "entries.csv").write_text("".join([*lines, ",,,,,,,\n"]), "utf-8-sig", newline="\r\n")
    return tmp_path


def test_a_laboratory_measures_its_own_pens(pens, monkeypatch):
    monkeypatch.setattr(comparison, "simulated_rates", lambda *_: [])
    assert runner.main(["comparison", "--data", str(pens), "-o", str(pens / "out")]) == 0
    written = json.loads((pens / "out/rates.json").read_bytes())
    assert written.keys() == all_rates().keys()
    assert written["comparison"]["real"] == "The real writing is our own."
    assert [(row["count"], row["total"]) for row in written["comparison"]["rows"][:2]] == [(0, 1), (1, 1)]
    assert "| two-pen pairs told apart | 1/1 (2.5-100.0%) |" in (pens / "out/validation.md").read_text(
        "utf-8"
    )


def test_a_check_fails_on_other_figures_and_writes_nothing(pens, monkeypatch):
    monkeypatch.setattr(runner, "publish", lambda *_: pytest.fail("it wrote"))
    monkeypatch.setattr(comparison, "simulated_rates", lambda *_: [])
    assert runner.main(["calibration", "--check"]) == 0
    assert runner.main(["comparison", "--check"]) == 1


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("about.toml", "pens.credit = ours", "about.toml could not be read"),
        ("about.toml", 'pens.credit = "ours"\npens.tund = true', "tund"),
        ("about.toml", "", "does not describe the pens"),
        ("pens/entries.csv", HEADINGS.replace(",", ";"), "with commas between"),
        ("pens/entries.csv", HEADINGS + "0.tif,1,2,30,40,é,blue,a\n" * 2, "not UTF-8"),
        ("pens/entries.csv", HEADINGS + "0.tif,1,2,3.5,4,a,blue,a\n" * 2, "incomplete"),
        ("pens/entries.csv", HEADINGS + "0.tif,1,2,900,40,a,blue,a\n" * 2, "does not lie within 0.tif"),
    ],
)
def test_a_faulty_folder_is_refused_with_the_cause(pens, name, text, cause):
    (pens / name).write_text(text, "cp1252")
    with pytest.raises(Refusal, match=cause):
        comparison.read_pens(read_folder(pens)["pens"].path)


def test_a_page_from_a_folder_is_scored_as_its_simulation_would_be(tmp_path):
    made = busy_page(3, plain=True)
    (tmp_path / "marks").mkdir()
    saved(tmp_path / "scan.tif", made.rgb)
    cv2.imwrite(tmp_path / "zones.png", np.uint8(known(made).zones))
    cv2.imwrite(tmp_path / "marks/loose.png", painted(made, "along"))
    page = real_page(tmp_path)
    for truth in (known(made), page.known):
        assert errors(truth, made.truth).max() < 0.02
        assert errors(truth, made.blank)[0] == 1
        assert errors(truth, made.rgb)[1] > 0.9
    assert removal.scores_of([page])["overlap"]["spoilt"] == [False]


def test_the_peers_are_exact_where_inks_add():
    paper, writing, cover = np.float32([[0.9, 0.9, 0.9], [-0.4, -0.4, -0.4], [-0.4, -0.2, -0.05]])
    truth = np.array([[paper, paper + writing, paper, paper + writing]])
    rgb = truth + np.float32([0, 0, 1, 1])[:, None] * cover
    page = Known(rgb, np.array([[6, 4, 1, 2]]), np.broadcast_to(paper, rgb.shape), truth)
    results = peer_results(page)
    assert results["colours"] == pytest.approx(truth, abs=1e-5)
    assert results["svm"] == pytest.approx(truth, abs=0.005)
    assert ghost(page, truth) == 0 < ghost(page, results["density"])
    assert (confusion(page, truth), confusion(page, 1 - truth)) == (0, 1)
