import gc
import shutil
import weakref
from pathlib import Path

import numpy as np
import pypdfium2
import pytest
import tifffile
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication

import pages
from examiner import LEFT, wait_for
from inksplit import api
from inksplit.case.file import load_case
from inksplit.case.samples import SAMPLES
from inksplit.gui.launch import Sweeper, catch_errors
from inksplit.gui.table import TableDialog
from inksplit.gui.tasks import recovery
from inksplit.gui.tasks.recovery import abandoned
from report.previews import written


def table(user):
    return user.window.findChildren(TableDialog)[-1]


def test_paint_save_move_reopen_verify_and_report(painted, talk, tmp_path, tmp_path_factory, qtbot):
    qtbot.keyClicks(painted.panels["Case"].editors["Case number"], "K-17 <b>")
    talk.replies += [tmp_path / "first.tif", tmp_path / "a.inksplit"]
    painted.do("export", "save", "close")
    moved = Path(shutil.move(tmp_path, tmp_path_factory.mktemp("elsewhere")))
    painted.open(moved / "a.inksplit")
    painted.do("verify")
    assert "verifies: 5 of 5" in table(painted).words
    assert [not table(painted).table.item(row, 1).icon().isNull() for row in range(4)] == [True] * 3 + [False]
    talk.replies += [moved / "second.tif", moved / "report.pdf"]
    painted.do("export")
    written(painted, "report")
    assert np.array_equal(tifffile.imread(moved / "first.tif"), tifffile.imread(moved / "second.tif"))
    assert "K-17 <b>" in pypdfium2.PdfDocument(moved / "report.pdf")[0].get_textpage().get_text_bounded()
    assert [export.words for export in painted.session.case.exports] == ["result", "result", "report"]


def test_closing_with_unsaved_painting_asks_first(painted, talk):
    talk.replies += ["Cancel", "Save", None]
    assert not painted.window.close() and not painted.window.close()
    assert "unsaved" in talk.shown[0] and painted.painted() == {1, 2, 3}


@pytest.mark.parametrize(
    "command", ["export", "export-masks", "export-features", "convert", "report", "save-as"]
)
def test_nothing_is_written_onto_the_scan(painted, talk, scan, command):
    before = scan.read_bytes()
    talk.replies += [scan]
    written(painted, command) if command == "report" else painted.do(command)
    assert "overwrite" in talk.shown[-1] and scan.read_bytes() == before


@pytest.mark.parametrize(
    ("content", "cause"), [(b"", "empty"), (b"II*\0junk", "damaged"), (b"hello", "format")]
)
def test_a_bad_file_leaves_the_open_work_as_it_was(painted, talk, tmp_path, content, cause):
    case = painted.session.case
    (tmp_path / "bad.tif").write_bytes(content)
    painted.open(tmp_path / "bad.tif")
    assert cause in talk.shown[-1] and painted.session.case is case and painted.live.preview.result


def test_imported_masks_of_another_size_change_nothing(painted, talk, tmp_path):
    labels = painted.labels()
    talk.replies += [pages.write_masks(tmp_path / "m.png", labels[1:])]
    painted.do("import-masks")
    assert "size" in talk.shown[-1] and np.array_equal(painted.labels(), labels)


def test_work_is_recovered_after_a_crash(painted, launch, talk):
    autosave = painted.desk.cases.autosave
    wait_for(autosave.path.exists)
    assert not list(abandoned())  # its program is still running
    shutil.copy(autosave.path, autosave.path.with_stem("crashed"))
    second = launch()
    talk.replies += ["Recover"]
    second.desk.cases.offer_recovery()
    assert np.array_equal(second.labels(), painted.labels()) and second.session.unsaved
    assert second.desk.cases.autosave.path.exists() and not list(abandoned())


def test_an_unexpected_error_shows_a_dialog_and_keeps_the_work(painted, talk, monkeypatch):
    monkeypatch.setattr("sys.excepthook", None)
    catch_errors(painted.window)
    monkeypatch.setattr(painted.display, "zoom", lambda _: 1 / 0)
    painted.do("zoom-in")
    wait_for(lambda: talk.shown and painted.desk.cases.autosave.path.exists())
    assert "unexpected" in talk.shown[0] and painted.painted() == {1, 2, 3}


def test_each_page_keeps_its_own_painting(user, talk, tmp_path, qtbot):
    with tifffile.TiffWriter(tmp_path / "book.tif") as book:
        book.write(pages.page()[..., 0])
        for pixels in (pages.page(), pages.page()[:100]):
            book.write(pixels, photometric="rgb")
    user.open(tmp_path / "book.tif")
    user.click_row("Page 2")
    user.stroke(1, [(20, 20), (90, 20)])
    for number in (1, 3):
        user.click_row(f"Page {number}")
        assert user.session.scan.page == number and not user.painted()
    user.do("previous-page")
    assert user.painted() == {1}
    user.do("next-page", "undo")
    assert user.session.scan.page == 2 and not user.painted()


def test_a_dropped_file_opens_and_is_listed_as_recent(user, scan):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(scan)])
    for event, at in ((QDragEnterEvent, QPoint(9, 9)), (QDropEvent, QPointF(9, 9))):
        keys = Qt.KeyboardModifier.NoModifier
        QApplication.sendEvent(user.window, event(at, Qt.DropAction.CopyAction, data, LEFT, keys))
    wait_for(lambda: user.session.is_open)
    facts = user.panels["File"].values
    assert facts["SHA-256"].text().replace("\n", "") == user.session.scan.sha256
    assert user.window.start.recent.item(0).text().startswith("scan.tif")


@pytest.mark.parametrize("name", SAMPLES)
def test_a_sample_opens_ready_painted_and_is_never_saved_over(user, qtbot, name):
    qtbot.mouseClick(user.window.start.samples[name], LEFT)
    user.settle()
    assert user.live.preview.result and user.session.path is None
    if name == "addition":
        assert user.panels["Finding"].widgets["compare"].headline.text() == "Difference found"


def test_plots_an_exhibit_and_a_batch_are_written_and_logged(painted, talk, tmp_path, scan):
    names = [tmp_path / name for name in ("features.png", "cube.png", "exhibit.png")]
    talk.replies += [*names, [scan], tmp_path / "batch"]
    painted.do("export-features", "export-cube")
    written(painted, "exhibit")
    painted.do("batch")
    logged = [Path(export.path) for export in painted.session.case.exports]
    assert logged == [*names, tmp_path / "batch/manifest.json"]
    assert all(path.stat().st_size > 10_000 for path in names) and "1 of 1 pages" in table(painted).words
    assert (
        result := table(painted).table.item(0, 1)
    ).text() == "scan-enhanced.tif" and not result.icon().isNull()


def test_a_stray_click_does_not_keep_the_saved_result_from_being_verified(painted, talk, tmp_path):
    painted.do("verify")
    assert "save it first" in talk.shown[-1]
    talk.replies += [tmp_path / "a.inksplit"]
    painted.do("save")
    painted.stroke(1, [(9, 9)])
    painted.do("verify")
    assert "is identical" in table(painted).words and "as last saved" in table(painted).words


def test_a_hand_over_is_a_copy_and_another_windows_save_is_not_lost(painted, launch, talk, tmp_path):
    talk.replies += [path := tmp_path / "a.inksplit", tmp_path / "copy.inksplit"]
    painted.do("save", "pack")
    assert painted.session.path == path
    second = launch()
    second.open(path)
    second.do("clear", "save")
    theirs = path.read_bytes()
    talk.replies += ["Cancel"]
    painted.do("save")
    assert "someone else" in talk.shown[-1] and path.read_bytes() == theirs


def test_missing_evidence_can_be_located(painted, talk, tmp_path, scan, tmp_path_factory):
    talk.replies += [tmp_path / "a.inksplit"]
    painted.do("save", "close")
    talk.replies += ["Locate…", Path(shutil.move(scan, tmp_path_factory.mktemp("archive")))]
    painted.open(tmp_path / "a.inksplit")
    assert painted.live.preview.result and painted.session.unsaved


def test_an_added_scan_can_be_removed(painted, talk, tmp_path):
    with tifffile.TiffWriter(tmp_path / "book.tif") as book:
        book.write(pages.page()[..., 0])
        book.write(pages.page(seed=1), photometric="rgb")
    talk.replies += [[tmp_path / "book.tif"], "Remove"]
    painted.do("add-scan", "previous-page")
    assert painted.session.place.page == 1
    painted.do("next-page", "remove-scan")
    assert len(painted.session.case.pages) == 1 and painted.painted() == {1, 2, 3}


def test_recovered_work_is_saved_to_its_own_case(painted, launch, talk, tmp_path):
    talk.replies += [tmp_path / "a.inksplit"]
    painted.do("save", "swap")
    wait_for(painted.desk.cases.autosave.path.exists)
    painted.desk.cases.autosave._lock.unlock()  # as if its program had ended
    second = launch()
    talk.replies += ["Recover"]
    second.desk.cases.offer_recovery()
    assert "a.inksplit" in talk.shown[-1] and second.session.path == tmp_path / "a.inksplit"


def test_every_chosen_scan_is_added(painted, talk, tmp_path):
    talk.replies += [[pages.write(tmp_path / f"{seed}.tif", pages.page(seed=seed)) for seed in (1, 2)]]
    painted.do("add-scan")
    assert [item.title for item in painted.session.case.items] == ["scan.tif", "1.tif", "2.tif"]


def test_a_hand_over_never_becomes_the_working_file_nor_replaces_it(painted, talk, tmp_path):
    talk.replies += [tmp_path / "sent.inksplit"]
    painted.do("pack")
    assert painted.session.path is None and painted.session.unsaved and not painted.session.locked
    talk.replies += [tmp_path / "a.inksplit"] * 2 + [tmp_path / "sent.inksplit"]
    painted.do("save", "pack", "save-as")
    assert "overwrite" in talk.shown[-3] and "holds evidence" in talk.shown[-1]
    assert [entry.event for entry in load_case(painted.session.path).history] == ["sent", "result", "save"]


def test_a_plot_never_replaces_a_logged_result(painted, talk, tmp_path):
    talk.replies += [tmp_path / "result.png"] * 2
    painted.do("export", "export-features")
    assert "logged result" in talk.shown[-1] and len(painted.session.case.exports) == 1


def test_a_failed_autosave_is_tried_again(painted, monkeypatch):
    def fail_once(*_):
        monkeypatch.setattr(recovery, "autosave_case", real)
        raise api.Refusal

    autosave, real = painted.desk.cases.autosave, recovery.autosave_case
    autosave.discard()
    autosave._timer.setInterval(10)
    monkeypatch.setattr(recovery, "autosave_case", fail_once)
    autosave.write()
    wait_for(autosave.path.exists)
    assert recovery.autosave_case is real and load_case(autosave.path).inks == painted.session.case.inks


def test_recomputing_and_saving_keeps_each_old_record_once(user, talk, tmp_path):
    old = load_case(
        path := Path(shutil.copy(Path(__file__).parents[1] / "fixtures/case-version-1.inksplit", tmp_path))
    )
    user.open(path)
    user.do("recompute", "save")
    kept = [entry.work.analysis.record for entry in load_case(path).history if entry.event == "superseded"]
    assert kept == [each.record for each in old.analyses if each.record]


def test_a_page_that_was_open_at_launch_is_freed_once_it_is_closed(user, scan, request):
    request.addfinalizer(gc.unfreeze)
    user.open(scan)
    page, sweeper = weakref.ref(user.session.scan), Sweeper(user.session)
    sweeper.freeze()
    user.do("close")
    wait_for(lambda: sweeper.sweep() or page() is None, 10)
    assert page() is None
