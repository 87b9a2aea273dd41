import numpy as np
import pytest

from inksplit.methods.paper import cell_for, map_paper

PAPER = np.float32([0.85, 0.82, 0.74])
Y, X = np.indices((120, 200))
WRITING = (X % 9 < 2) & (Y % 20 < 10)


def written(light=1.0):
    return np.float32(PAPER * np.where(WRITING, 0.3, 1)[..., None] * np.atleast_3d(light))


def test_it_follows_a_shadow_under_the_writing_and_a_marker():
    light = np.interp(X, [0, 200], [1, 0.6])
    cells = written(light)
    cells[50:70, 40:160, 2] *= 0.7
    found = map_paper(cells, 1, np.array([[5, 15], [6, 15]]), tint=0.04).colours
    assert np.abs(found - PAPER * light[..., None])[:, 10:-10].max() < 0.02


def test_a_white_lid_and_a_dark_desk_are_not_the_sheet():
    cells = written()
    cells[:, 90:], cells[:30] = 1, 0.2
    paper = map_paper(cells, 1)
    assert paper.usual == pytest.approx(PAPER)
    assert paper.sheet((200, 120))[40:, :80].all() and not paper.sheet((200, 120))[:, 92:].any()


def test_a_capture_is_measured_where_the_scan_is_bare():
    vignetted = np.interp(Y, [0, 120], [0.1, 0.2])
    found = map_paper(np.dstack([written(), np.float32(vignetted + 0.5 * WRITING)]), 1).colours[..., 3]
    assert np.abs(found - vignetted).max() < 0.01


def test_points_and_boxes_agree_in_any_number_of_bands():
    paper = map_paper(np.dstack([written(np.interp(X, [0, 200], [1, 0.6]))] * 2), 4)
    assert paper.at(np.array([[333, 77]]))[0] == pytest.approx(paper.over((330, 70, 340, 80))[7, 3], abs=1e-5)


def test_doubling_a_page_doubles_its_cells():
    assert [cell_for(size) for size in ((500, 300), (1000, 600), (4961, 7016), (9000, 1))] == [1, 2, 16, 1]
