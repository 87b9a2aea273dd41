"""What a second examiner does with a case."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from PySide6.QtWidgets import QComboBox, QDialog, QDialogButtonBox, QFormLayout, QLineEdit, QPlainTextEdit

from inksplit.case import review
from inksplit.case.history import first_break
from inksplit.engine.kind import title_of
from inksplit.engine.verification import signed_off
from inksplit.gui.desk import Desk
from inksplit.gui.parts import Command
from inksplit.gui.table import BAD, Row, TableDialog
from inksplit.gui.tasks.worker import run_task
from inksplit.gui.widgets import described, text


@dataclass(frozen=True)
class Reply:
    name: str
    words: str
    about: int  # an index into the subjects offered


class ReviewDialog(QDialog):
    """Asks who is acting; and, given a `label`, for their words, which are `needed` or not."""

    def __init__(
        self,
        desk: Desk,
        verb: str,
        why: str,
        label: str = "",
        needed: bool = False,
        subjects: Sequence[str] = (),
    ) -> None:
        super().__init__(desk.window)
        self.setWindowTitle(verb)
        self.setMinimumWidth(460)
        self.name = described(QLineEdit(desk.cases.name), "Your name", "It goes into the case's history")
        self.about = described(QComboBox(), "About", "What the comment is on")
        self.about.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.about.addItems(list(subjects))
        self.words = described(QPlainTextEdit(), label, "It stays in the case's history for good")
        self.words.setTabChangesFocus(True)
        self.words.setFixedHeight(6 * self.fontMetrics().lineSpacing())
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.confirm = buttons.addButton(verb, QDialogButtonBox.ButtonRole.AcceptRole)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        rows = QFormLayout(self)
        rows.addRow(text(why))
        rows.addRow("Your name", self.name)
        if subjects:
            rows.addRow("About", self.about)
        if label:
            rows.addRow(label, self.words)
        rows.addRow(buttons)

        def allow() -> None:
            self.confirm.setEnabled(bool(self.reply.name and (self.reply.words or not needed)))

        self.name.textChanged.connect(allow)
        self.words.textChanged.connect(allow)
        allow()
        if label and desk.cases.name:
            self.words.setFocus()

    @property
    def reply(self) -> Reply:
        return Reply(
            " ".join(self.name.text().split()), self.words.toPlainText().strip(), self.about.currentIndex()
        )


def _ask(desk: Desk, dialog: ReviewDialog) -> Reply | None:
    reply = dialog.reply if dialog.exec() else None
    dialog.deleteLater()
    if reply:
        desk.cases.name = reply.name
    return reply


def _comment(desk: Desk) -> None:
    session, why = desk.session, "A comment goes into the case's history, and leaves the work as it is."
    here = session.case.analysis(session.place.analysis)
    subjects = [(here.id, title_of(session.work))] if here else []
    titles = [*(title for _, title in subjects), "The whole case"]
    if reply := _ask(desk, ReviewDialog(desk, "Add comment", why, "Comment", True, titles)):
        id_, title = [*subjects, (None, "")][reply.about]
        nothing_else = session.path and not session.unsaved
        session.log(review.comment(reply.name, reply.words, id_, title))
        if nothing_else:
            desk.cases.save()


def _sign_off(desk: Desk) -> None:
    session = desk.session
    if (session.unsaved or not session.path) and not desk.cases.save():  # what is signed has its records
        return
    why = "The case will be verified, then saved with your sign-off. Any later change to the work voids it."
    if not (reply := _ask(desk, ReviewDialog(desk, "Sign off", why, "Note"))):
        return
    case = session.case
    if entry := run_task(desk.window, "Verifying", lambda p: signed_off(case, reply.name, reply.words, p)):
        session.log(entry)
        desk.cases.save()


def _copy(desk: Desk) -> None:
    session = desk.session
    why = (
        "You can paint in the copy and change its settings. The examiner's work and report stay as they are."
    )
    if reply := _ask(desk, ReviewDialog(desk, "Make a copy", why)):
        case = review.with_reviewers_copy(session.case, session.analysis, title_of(session.work), reply.name)
        session.edit(case, analysis=case.analyses[-1].id)


def _reopen(desk: Desk) -> None:
    why = "The history will say that you reopened the case. Any change then voids its sign-offs."
    if reply := _ask(desk, ReviewDialog(desk, "Reopen", why)):
        desk.session.log(review.vouching(desk.session.case, "reopened", reply.name))


def _history(desk: Desk) -> None:
    case = desk.session.case
    broken = first_break(case.history)
    rows = [
        Row(cells, BAD if cells[0] == str(broken) else None) for cells in review.history_rows(case.history)
    ]
    summary = (
        f"The history was altered at or just before entry {broken}." if broken else review.history_words(case)
    )
    TableDialog(desk.window, "History", summary, review.HISTORY_COLUMNS, rows, [review.NOT_PROVEN]).show()


def _handed_over(desk: Desk) -> object:
    return review.handed_over(desk.session.case)


def _command(
    name: str,
    words: str,
    tip: str,
    place: int,
    run: Callable[[Desk], None],
    enabled: Callable[[Desk], object],
) -> Command:
    label = words.replace("&", "")
    return Command(name, words, tip, "File/Review", place, run, enabled=enabled, label=label)


COMMANDS = (
    _command("comment", "&Comment…", "Add a comment to the case's history", 0, _comment, lambda _: True),
    _command(
        "review-copy",
        "&Work on a copy…",
        "Try this analysis your own way, leaving the examiner's as it is",
        1,
        _copy,
        lambda desk: _handed_over(desk) and desk.session.case.analysis(desk.session.place.analysis),
    ),
    _command(
        "sign-off",
        "&Sign off…",
        "Verify the case and put your name to it as it stands",
        2,
        _sign_off,
        lambda desk: desk.session.case.analyses,
    ),
    _command(
        "reopen", "&Reopen for editing…", "Make a handed-over case editable again", 10, _reopen, _handed_over
    ),
    _command(
        "history",
        "Full &history…",
        "List every save, finding, export and review",
        20,
        _history,
        lambda _: True,
    ),
)
