"""Three documents, from opening to an annotated exhibit, a report and a signed review, with the mouse."""

from PySide6.QtCore import QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QTabBar

import pages
from entries import scan_of
from examiner import LEFT
from gui.test_captures import INFRARED, LAYERS, STROKES, drop, save
from inksplit import api
from inksplit.case.file import load_case
from inksplit.engine.rates import rates_of
from report.previews import click, opened
from report.reported import texts
from validation.simulation import captures


def show_panel(user, title):
    for bar in user.window.findChildren(QTabBar):
        for index in range(bar.count()):
            if bar.isVisible() and bar.tabText(index) == title:
                QTest.mouseClick(bar, LEFT, pos=bar.tabRect(index).center())


def fill_in(user, fields):
    show_panel(user, "Case")
    for name, words in fields.items():
        QTest.keyClicks(user.panels["Case"].editors[name], words)
    show_panel(user, "Analysis")


def sign(name):
    if hasattr(dialog := QApplication.activeModalWidget(), "confirm"):
        QTest.keyClicks(dialog.name, name)
        QTest.mouseClick(dialog.confirm, LEFT)
    else:
        QTimer.singleShot(10, lambda: sign(name))


def examine(user, talk, letter, cheque, deed, look):
    """Each is a scan; the first and last come with their strokes, and the last with its infrared picture."""
    talk.replies += [letter[0]]
    QTest.mouseClick(user.window.start.open, LEFT)
    user.settle()
    for label, width, points in letter[1]:
        user.stroke(label, points, width)
    fill_in(user, {"Case number": "K-9", "Examiner": "A. Examiner", "Item number": "Q1"})
    width, height = user.session.scan.size
    user.click("arrow")
    user.drag([(0.3 * width, 0.2 * height), (0.45 * width, 0.45 * height)])
    talk.replies += ["Hidden word"]
    user.click("edit-annotation")
    look("letter")

    talk.replies += [[cheque, deed[0]]]
    user.click("add-scan")
    fill_in(user, {"Item number": "Q3"})
    talk.replies += ["A capture of this page"]
    drop(user, deed[2])
    for label, width, points in deed[1]:
        user.stroke(label, points, width)
    user.settle()
    look("deed")

    user.click_row(cheque.name)
    fill_in(user, {"Item number": "Q2"})
    user.click("inks", "compare-groups")
    look("cheque")


def bundle(user, talk, folder, look):
    user.click_row("Q1")
    talk.replies += [
        folder / name for name in ("exhibit.pdf", "case.inksplit", "report.pdf", "sent.inksplit")
    ]
    designer = opened(user, "exhibit")
    look("exhibit", designer)
    click(designer, designer.write)
    user.settle()
    user.click("save")
    dialog = opened(user, "report")
    look("report", dialog)
    QTest.mouseClick(dialog.write, LEFT)
    user.settle()
    user.click("pack", "save")
    talk.replies += [folder / "sent.inksplit"]
    user.click("open")
    QTimer.singleShot(0, lambda: sign("A. Reviewer"))
    user.click("sign-off")
    look("review")


def test_a_case_goes_from_its_scans_to_a_signed_bundle(user, talk, scan, tmp_path):
    letter = scan, [(label, pages.BRUSH, points) for label, points in pages.STROKES]
    deed = save(tmp_path / "deed.png", captures.scan(LAYERS)), STROKES, save(tmp_path / "850nm.png", INFRARED)

    def look(_, shown=user.window):
        assert shown.width() <= 1366 and shown.height() <= 768

    user.click("dark")
    examine(user, talk, letter, scan_of(tmp_path / "cheque.tif"), deed, look)
    bundle(user, talk, tmp_path, look)
    case = load_case(tmp_path / "sent.inksplit")
    assert [item.number for item in case.items] == ["Q1", "Q2", "Q3"]
    (exhibit,), report = texts(tmp_path / "exhibit.pdf"), " ".join(texts(tmp_path / "report.pdf"))
    assert "Hidden word" in exhibit and "Q1" in exhibit and "Q2" not in exhibit
    verification = api.verify(tmp_path / "sent.inksplit")
    assert verification.passed and verification.review.state == "signed"
    assert all(each in report for each in ("K-9", "Q3", "850nm", "A difference in ink colour was found"))
    assert verification.fingerprint in report
    for way in ("", "captures"):  # one method, used with a capture and without
        assert all(rate.words[:40] in report for rate in rates_of("overlap").of(way))
    assert [ink.name for ink in case.inks].count("Desired ink") == 2  # each page has its own
