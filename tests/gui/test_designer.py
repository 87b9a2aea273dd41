import pytest
from PySide6.QtCore import QPointF

from examiner import drag
from inksplit.case import edits, review
from inksplit.case.bench import Orientation
from report.previews import click, opened, settled
from report.reported import texts


def dragged(designer, index, box):
    onto = designer.proof.panels[index][0].onto
    drag(designer.proof, [onto.map(QPointF(*box[:2])), onto.map(QPointF(*box[2:]))])
    return settled(designer).design.exhibit.panels


def test_an_exhibit_is_designed_with_the_mouse_kept_and_undone_as_one(painted, talk, tmp_path, qtbot):
    painted.session.change_page(orientation=Orientation(90, flipped=True))
    before, designer = painted.session.case, opened(painted, "exhibit")
    assert painted.session.case is before
    assert [panel.region for panel in dragged(designer, 0, (20, 30, 180, 130))] == [(20, 30, 180, 130)] * 2
    designer.enlarges.click()
    designer.linked.click()
    assert [panel.inset for panel in dragged(designer, 1, (60, 60, 120, 90))] == [None, (60, 60, 120, 90)]
    qtbot.keyClicks(designer.words, "After")
    designer.add.menu().actions()[-1].trigger()
    click(designer, designer.earlier)
    talk.replies += [tmp_path / "e.pdf"]
    click(designer, designer.write)
    painted.settle()
    (text,) = texts(tmp_path / "e.pdf")
    assert all(
        each in text for each in ("(b) ORIGINAL, with the painted", "(c) ENHANCED", "After", "mirrored")
    )
    (kept,) = painted.session.case.exhibits
    assert opened(painted, "exhibit").design.exhibit == kept
    painted.do("undo")
    assert not painted.session.case.exhibits


@pytest.mark.parametrize(("event", "state"), [("hand-over", "awaited"), ("sign-off", "signed")])
def test_exporting_an_exhibit_leaves_a_reviewed_case_as_it_is(painted, talk, tmp_path, event, state):
    session = painted.session
    session.amend(edits.with_entries(session.case, review.vouching(session.case, event, "B")))
    designer = opened(painted, "exhibit")
    talk.replies += [tmp_path / "e.png"]
    click(designer, designer.write)
    painted.settle()
    assert (tmp_path / "e.png").exists() and not session.case.exhibits
    assert review.review_of(session.case).state == state


def test_an_exhibit_without_panels_cannot_be_exported(painted):
    designer = opened(painted, "exhibit")
    for _ in range(2):
        click(designer, designer.remove)
    assert "no panels" in designer.preview.status.text() and not designer.write.isEnabled()
    click(designer, designer.delete)
    assert not painted.session.case.exhibits and designer.write.isEnabled()
