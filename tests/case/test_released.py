"""Cases as each release saved them. These files are never written again."""

from pathlib import Path

import numpy as np

import pages
from inksplit import api
from inksplit.case.file import load_case
from inksplit.imaging.marks import rasterise

FIXTURES = Path(__file__).parents[1] / "fixtures"


def test_a_version_1_case_opens_whole():
    case = load_case(FIXTURES / "case-version-1.inksplit")
    (shapes, calibrated), (entries, unfinished) = (page.analyses for page in case.pages)
    assert case.details == api.Details("2027/<1>", "Pièce 筆", "Examiner", "two\nlines", "words")
    labels = rasterise(shapes.passes[0].strokes, (360, 240)).within((0, 0, 360, 240))
    assert np.bincount(labels.ravel()).tolist() == [66624, 5096, 7106, 7574]
    assert (shapes.levels, shapes.crop) == (api.Levels(0.1, 0.95, 1.2), (10, 100, 350, 160))
    assert calibrated.profile == api.load_profile(FIXTURES / "profile-version-1.json")
    assert (calibrated.view, calibrated.cleaning) == ("desired-amount", api.Cleaning(0, 1.0, True))
    assert (entries.mode, entries.pooling, "finding" in entries.record.parameters) == ("compare", 0.5, True)
    assert [each.method for each in unfinished.passes] == ["overlap", "svm"] and not unfinished.record
    assert [(export.kind, export.analysis) for export in case.exports] == [("result", shapes)]
    assert pages.legibility(api.pixels(api.recompute(case))) > 0.98


def test_its_density_result_still_verifies_from_the_packed_evidence():
    checks = api.verify(FIXTURES / "case-version-1.inksplit").checks
    assert [check.passed for check in checks[:2]] == [True, True] and "Every shape" in checks[1].subject
