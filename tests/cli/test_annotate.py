from pathlib import Path

import pytest

from inksplit import api
from inksplit.case.file import load_case
from inksplit.cli import main


@pytest.fixture
def case(tmp_path, scan, masks):
    api.separate(scan, masks, method="density", save_case=tmp_path / "a.inksplit")
    return str(tmp_path / "a.inksplit")


def test_a_page_is_turned_scaled_and_measured_and_still_verifies(case, capsys):
    words = [
        "--turn",
        "90",
        "--ruler",
        "0,0,100,0,10",
        "--length",
        "0,0,30,40,Stem, upper",
        "--angle",
        "0,0,9,0,0,9",
    ]
    assert main(["annotate", case, *words]) == 0
    assert capsys.readouterr().out.splitlines() == ["length Stem, upper: 5.00 mm", "angle 90.0°"]
    page = load_case(Path(case)).pages[1]
    assert (page.orientation, page.scale.ppi) == (api.Orientation(90), 254)
    assert "The case verifies" in api.verify(case).summary


@pytest.mark.parametrize(
    "words", [["--page", "2"], ["--ppi", "0"], ["--turn", "nan"], ["--ruler", "1,1,1,1,5"]]
)
def test_what_cannot_be_done_is_refused_and_the_case_is_left(case, words, capsys):
    before = Path(case).read_bytes()
    assert main(["annotate", case, *words]) == 1 and capsys.readouterr().err.count("\n") == 1
    assert Path(case).read_bytes() == before


@pytest.mark.parametrize("points", ["1,2,3", "1,2,x,4", "1,2,inf,4"])
def test_mistyped_points_are_named(case, points, capsys):
    with pytest.raises(SystemExit):
        main(["annotate", case, "--arrow", points])
    assert "2 x,y" in capsys.readouterr().err
