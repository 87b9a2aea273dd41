from dataclasses import replace

import numpy as np
import pytest

import pages
from casework import analysed, case_of, labels_of
from inksplit import api
from inksplit.case import edits
from inksplit.case.bench import Scale
from inksplit.case.exhibit import Exhibit, Panel
from inksplit.case.file import load_case, save_case
from inksplit.case.undo import restored
from inksplit.engine.export import provenance
from inksplit.engine.kind import all_kinds, as_kind, evaluate, kind_of, title_of
from inksplit.engine.records import recorded
from inksplit.engine.sources import Sources
from inksplit.imaging.marks import Stroke
from inksplit.memo import Memo

MARKS = [(label, Stroke(points, pages.BRUSH)) for label, points in pages.STROKES]
SIZE = (pages.WIDTH, pages.HEIGHT)


@pytest.fixture
def shared(scan):
    """Two analyses of the same three inks, both recorded."""
    case = analysed(case_of(scan), MARKS, methods=["density"])
    return recorded(edits.with_changes(case, case.analyses[0], id=2, view="desired-amount"), Sources())


def recorded_after(before, after):
    return [bool(each.record) for each in edits.without_stale_records(before, after).analyses]


def test_painting_an_ink_withdraws_the_record_of_every_analysis_that_uses_it(shared):
    more = {2: (*shared.ink(2).on(1), Stroke(((5, 5),)))}
    assert recorded_after(shared, edits.with_strokes(shared, 1, more)) == [False, False]
    assert recorded_after(shared, edits.with_changes(shared, shared.analyses[1], view="residual")) == [
        True,
        False,
    ]


def test_names_crops_and_scales_withdraw_no_record(shared):
    case = edits.with_changes(shared, shared.analyses[0], name="b", crop=(0, 0, 9, 9), opinion="c")
    case = edits.with_ink(case, replace(case.ink(2), name="Signature", colour="#000000"))
    assert (
        recorded_after(shared, edits.with_page(case, replace(case.pages[1], scale=Scale(600)))) == [True] * 2
    )


def test_a_copy_has_inks_of_its_own(shared):
    case = edits.with_copy(shared, shared.analyses[0])
    assert not {ink.id for ink in case.works[2].inks} & {ink.id for ink in case.works[0].inks}
    assert np.array_equal(labels_of(case.works[2], SIZE), pages.labels())


def test_painting_over_an_ink_takes_its_pixels_and_leaves_other_inks_alone(scan):
    across = (3, Stroke(((100, 50), (100, 90)), 9))
    case = analysed(case_of(scan), [*MARKS, across], size=SIZE)
    assert [len(ink.on(1)) for ink in case.inks] == [1, 2, 2]
    assert labels_of(case.works[0], SIZE)[70, [90, 100]].tolist() == [2, 3]


def test_an_analysis_is_named_after_its_inks(shared):
    case = edits.with_ink(shared, replace(shared.ink(3), name="Blue bar"))
    assert title_of(case.works[0]) == "Desired ink without Blue bar"
    assert (
        title_of(as_kind(case, case.analyses[0], kind_of("compare")).works[0]) == "Entry A against Blue bar"
    )


def test_each_item_stamps_its_own_number(tmp_path, scan):
    case = case_of(scan, pages.write(tmp_path / "b.tif", pages.page(seed=1)))
    for item, number in zip(case.items, ("Q1", "Q2")):
        case = edits.with_item(case, replace(item, number=number))
    (work,) = (case := analysed(case, MARKS, page=2)).works
    assert '"item": "Q2"' in provenance(Sources().plain(work.page).scan, work, case)


def test_a_page_moves_between_items_and_an_empty_item_goes(tmp_path, scan):
    case = case_of(scan, pages.write(tmp_path / "b.tif", pages.page(seed=1)))
    joined = edits.with_page_in(case, case.pages[2], 1)
    assert [len(item.pages) for item in joined.items] == [2]
    assert [len(item.pages) for item in edits.with_page_in(joined, joined.pages[1], None).items] == [1, 1]


def test_undoing_leaves_typed_words(shared):
    typed = edits.with_item(replace(shared, inks=(), analyses=()), replace(shared.items[0], number="Q7"))
    back = restored(shared, replace(typed, header=replace(shared.header, notes="kept")))
    assert (back.inks, back.items[0].number, back.header.notes) == (shared.inks, "Q7", "kept")


def test_a_replaced_record_stays_in_the_history_with_its_strokes(shared, tmp_path):
    cleared = edits.without_stale_records(shared, edits.with_strokes(shared, 1, {2: ()}))
    save_case(edits.with_superseded(shared, cleared), tmp_path / "a.inksplit")
    kept = [entry.work for entry in load_case(tmp_path / "a.inksplit").history if entry.work]
    assert [work.analysis.record for work in kept] == [each.record for each in shared.analyses]
    assert [work.digest for work in kept] == [work.analysis.record.inputs for work in kept]


@pytest.mark.parametrize(
    "kind", [kind for kind in all_kinds() if not kind.spans_pages], ids=lambda kind: kind.key
)
def test_no_picture_depends_on_the_box_that_is_asked_for(scan, kind):
    marks = MARKS if len(kind.brushes) >= 3 else []
    result = evaluate(analysed(case_of(scan), marks, kind=kind.key).works[0], Sources())
    part = result.picture.render((101, 57, 290, 171)).astype(int)
    assert np.abs(part - api.pixels(result)[57:171, 101:290]).max() <= 1


def test_a_memo_forgets_the_least_recently_used_first():
    memo = Memo(5, len)
    memo.put("a", "xx"), memo.put("b", "xx"), memo.get("a"), memo.put("c", "xx")
    assert [memo.get(key) for key in "abc"] == ["xx", None, "xx"]
    assert memo.put("d", "x" * 9) == memo.get("d") and not memo.get("c")


def test_a_whole_number_typed_either_way_gives_one_digest(shared):
    first, second = (shared.works[0].changed(levels=api.Levels(0, 1, gamma)) for gamma in (2, 2.0))
    assert first.digest == second.digest != shared.works[0].digest


def test_an_exhibit_loses_the_panel_of_a_deleted_analysis(shared):
    case = replace(shared, exhibits=(Exhibit(1, panels=(Panel(1), Panel(1, 1), Panel(1, 2))),))
    rest = edits.without_analysis(case, case.analyses[1])
    assert rest.exhibits[0].panels == (Panel(1), Panel(1, 1)) and rest.inks == case.inks
