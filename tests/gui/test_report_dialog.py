from PIL import Image
from PySide6.QtCore import Qt

from inksplit.report.choices import remembered
from report.previews import click, opened, settled
from report.reported import texts


def test_choices_are_previewed_written_and_remembered(painted, talk, tmp_path, qtbot):
    Image.new("RGB", (40, 20), "navy").save(tmp_path / "logo.png")
    dialog = opened(painted, "report")
    pages = len(dialog.preview.pages.images)
    assert 0 < pages <= 4 and dialog.notice.isVisible()
    dialog.analyses.item(0).setCheckState(Qt.CheckState.Unchecked)
    assert not settled(dialog).write.isEnabled() and "choose one" in dialog.preview.status.text()
    dialog.analyses.item(0).setCheckState(Qt.CheckState.Checked)
    qtbot.keyClicks(dialog.name, "Ink <b>Lab")
    talk.replies += [tmp_path / "logo.png", tmp_path / "a.inksplit", None, tmp_path / "r.pdf"]
    for button in (dialog.choose_logo, dialog.save_case, dialog.write):
        click(dialog, button)
    assert dialog.isVisible() and not dialog.notice.isVisible()
    dialog.annex.click()
    assert len(settled(dialog).preview.pages.images) > pages
    qtbot.mouseClick(dialog.write, Qt.MouseButton.LeftButton)
    painted.settle()
    text = " ".join(texts(tmp_path / "r.pdf"))
    assert all(each in text for each in ("Ink <b>Lab", "Annex", "found identical"))
    assert remembered().laboratory.name == "Ink <b>Lab" and remembered().laboratory.logo
