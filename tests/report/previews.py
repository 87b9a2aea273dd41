"""Drives the report's dialog and the exhibit designer."""

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialog

from examiner import LEFT, wait_for


def settled(dialog):
    wait_for(lambda: not dialog.preview.busy)
    return dialog


def opened(user, command):
    user.do(command)
    return settled(
        next(d for d in user.window.findChildren(QDialog) if d.isVisible() and hasattr(d, "preview"))
    )


def click(dialog, widget):
    QTest.mouseClick(widget, LEFT)
    settled(dialog)


def written(user, command):
    """As the dialog first offers it, to the file that the next reply names."""
    dialog = opened(user, command)
    QTest.mouseClick(dialog.write, LEFT)
    if dialog.isVisible():
        dialog.reject()
    user.settle()
