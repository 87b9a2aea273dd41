import shutil
import sys
from dataclasses import dataclass, replace
from pathlib import Path

import pytest

from case.tampering import failures, rewrite
from inksplit import api
from inksplit.api.cases import amend
from inksplit.case import edits, review
from inksplit.case.file import load_case, save_case
from inksplit.case.history import Entry, first_break
from inksplit.cli import main
from inksplit.engine.records import recorded, with_results_logged
from inksplit.engine.sources import Sources
from inksplit.imaging.marks import Stroke
from inksplit.storage import digest_of


@pytest.fixture
def sent(saved, tmp_path_factory):
    api.hand_over(saved, path := tmp_path_factory.mktemp("away") / "sent.inksplit")
    return path


def reopened(path):
    case = load_case(path)
    return edits.with_entries(case, review.vouching(case, "reopened", "Ben"))


def with_a_stroke(case, ink=1):
    painted = edits.with_strokes(case, 1, {ink: (*case.ink(ink).on(1), Stroke(((9, 9),), 3))})
    return edits.without_stale_records(case, painted)


def test_the_history_is_dated_and_named(sent):
    api.comment(sent, " Agreed. ", name=" Ben  Li", analysis=load_case(sent).history[0].subject)
    api.sign_off(sent, name="Ben Li")
    history = api.verify(sent).history
    assert [(entry.event, entry.name) for entry in history] == [
        *((event, "Ana") for event in ("result", "export", "save", "hand-over")),
        *((event, "Ben Li") for event in ("comment", "sign-off")),
    ]
    assert (history[4].words, history[4].analysis) == ("Agreed.", 1) and all(
        e.date and e.link for e in history
    )


def test_fingerprint_and_links_survive_moving_packing_saving_elsewhere_and_review(saved, tmp_path_factory):
    first, links = api.verify(saved), lambda found: [entry.link for entry in found.history]
    moved = Path(shutil.move(saved.parent, tmp_path_factory.mktemp("moved"))) / saved.name
    elsewhere, packed, copy = (tmp_path_factory.mktemp("x") / "a.inksplit" for _ in range(3))
    save_case(load_case(moved), elsewhere)
    assert api.hand_over(elsewhere, packed) == api.sign_off(packed, name="Ben") == first.fingerprint
    save_case(load_case(packed), copy)
    for found in map(api.verify, (moved, elsewhere, packed, copy)):
        assert found.passed and (found.fingerprint, links(found)[:3]) == (first.fingerprint, links(first))


@pytest.mark.parametrize(
    "change",
    [
        with_a_stroke,
        lambda case: replace(case, header=replace(case.header, opinion="Other")),
        lambda case: edits.with_item(case, replace(case.items[0], number="Q2")),
        lambda case: edits.with_changes(case, case.analyses[0], crop=(0, 0, 9, 9)),
        lambda case: edits.with_ink(case, replace(case.ink(2), name="The suspect's pen")),
    ],
)
def test_any_change_voids_a_sign_off_until_it_is_signed_again(sent, change):
    api.sign_off(sent, name="Cy")
    assert "Signed off by Cy" in api.verify(sent).summary
    assert not review.may_become(load_case(sent), change(load_case(sent)))
    save_case(recorded(change(reopened(sent)), Sources()), sent)
    found = api.verify(sent)
    assert not found.passed and "VOID" in found.summary and found.history[-1].name == "Ben"
    api.sign_off(sent, name="Di")
    found = api.verify(sent)
    assert found.passed and [entry.name for entry in found.review.sign_offs] == ["Di"]


def test_a_finding_that_changes_after_a_hand_over_is_pointed_out(sent):
    case = reopened(sent)
    case = edits.with_changes(
        case, own := case.analyses[0], record=replace(own.record, finding="inconclusive")
    )
    save_case(with_results_logged(case), sent)
    found = api.verify(sent)
    assert "CHANGED since" in found.summary and "became inconclusive when saved by Ben" in str(
        found.checks[-1]
    )


def test_a_reviewers_copy_leaves_the_examiners_work_and_its_sign_off(sent):
    signed, case = api.sign_off(sent, name="Cy"), load_case(sent)
    copied = review.with_reviewers_copy(case, case.analyses[0], "the address", "Ben")
    painted = with_a_stroke(copied, copied.inks[-1].id)
    assert review.may_become(case, painted) and not review.may_become(painted, with_a_stroke(painted))
    save_case(recorded(painted, Sources()), sent)
    found = api.verify(sent)
    assert (found.results, found.review.state, found.fingerprint) == (3, "signed", signed)
    assert "Ben's copy of the address" in str(found.checks[2])


@pytest.mark.parametrize(
    ("tamper", "number"),
    [
        (lambda history: history[4].update(words="Agreed."), 5),
        (lambda history: history[0].update(date="2020-01-01T00:00:00+00:00"), 1),
        (lambda history: history[1]["work"]["analysis"].update(name="Another"), 2),
        (lambda history: history.pop(4), 5),
        (lambda history: history.insert(1, history.pop(2)), 2),
        (lambda history: history[2].update(link=None), 3),
    ],
)
def test_a_changed_history_fails_and_saving_does_not_mend_it(sent, tamper, number):
    for words in ("I disagree.", "Seen."):
        api.comment(sent, words, name="Ben")
    rewrite(sent, lambda data: tamper(data["case"]["history"]))
    assert first_break(save_case(load_case(sent), sent).history) == number
    assert f"from entry {number}" in failures(sent)[0] and main(["history", str(sent)]) == 1
    with pytest.raises(api.Refusal, match="cannot be signed off"):
        api.sign_off(sent, name="Cy")


@pytest.mark.parametrize(
    "tamper",
    [
        lambda history: history[-1].update(name="Somebody senior"),
        lambda history: history.append(history[-1] | {"name": "Somebody senior", "link": None}),
        lambda history: [entry.update(link=None) for entry in history],
        list.clear,
    ],
)
def test_no_sign_off_stands_in_an_altered_history(sent, tamper):
    api.sign_off(sent, name="Ben")
    rewrite(sent, lambda data: tamper(data["case"]["history"]))
    found = api.verify(sent)
    assert not found.passed and not found.review.sign_offs


@pytest.mark.skipif(sys.platform == "win32", reason="it allows no such names")
@pytest.mark.parametrize("name", ["a:b.png", "a\\b.png", " 筆 .png"])
def test_an_exports_name_does_not_break_the_chain(tmp_path, scan, masks, name):
    api.separate(scan, masks, tmp_path / name, method="density", save_case=tmp_path / "a.inksplit")
    assert [check.passed for check in api.verify(tmp_path / "a.inksplit").checks] == [True] * 5


def test_words_changed_outside_inksplit_fail_and_stay_noted(saved):
    rewrite(saved, lambda data: data["case"]["header"].update(opinion="Other"))
    assert "altered outside InkSplit" in failures(saved)[0]
    save_case(load_case(saved), saved)
    assert "not as it was saved by Ana" in str(api.verify(saved).checks[-2])


def test_no_command_replaces_a_review_or_edits_a_hand_over(saved, sent, scan, masks):
    api.comment(saved, "Seen.", name="Ben")
    with pytest.raises(api.Refusal, match="holds work"):
        api.separate(scan, masks, method="density", save_case=saved, details=api.Details(examiner="Ana"))
    with pytest.raises(api.Refusal, match="read-only"):
        amend(sent, with_a_stroke)
    assert [entry.event for entry in amend(saved, with_a_stroke).history[-2:]] == ["superseded", "save"]


def test_the_commands(saved, tmp_path, capsys):
    def run(*words):
        return main([str(word) for word in words]), capsys.readouterr().out

    code, said = run("hand-over", saved, "-o", sent := tmp_path / "sent.inksplit")
    assert code == 0 and run("hand-over", saved, "-o", sent)[0] == 1
    assert run("comment", sent, "Two\nlines", "--name", "Ben")[0] == 0
    assert run("comment", sent, " ", "--name", "Ben")[0] == run("sign-off", sent, "--name", " ")[0] == 1
    assert run("sign-off", sent, "--name", "Ben", "--note", "Agreed") == (0, f"Signed off. {said}")
    code, verified = run("verify", sent)
    assert code == 0 and all(each in verified for each in (said.strip(), "does not prove", "Two lines"))
    *_, last = (line.split("\t") for line in run("history", sent)[1].splitlines())
    assert (last[0], last[2], last[3]) == ("6", "Ben", "Signed off") and f"link 6 is {last[5]}" in verified


def test_a_field_added_with_a_default_alters_no_hash():
    @dataclass(frozen=True)
    class Later(Entry):
        more: tuple[int, ...] = ()

    assert (
        digest_of(Later("d", "save"))
        == digest_of(Entry("d", "save"))
        != digest_of(Later("d", "save", more=(1,)))
    )
