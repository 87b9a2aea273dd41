from argparse import ArgumentParser, Namespace
from pathlib import Path

from inksplit.basics import Refusal
from inksplit.case.file import load_case
from inksplit.case.history import first_break
from inksplit.case.review import HISTORY_COLUMNS, history_rows

PURPOSE = "list a case's saves, findings, exports and reviews"


def add(parser: ArgumentParser) -> None:
    parser.add_argument("case", type=Path, metavar="CASE")


def run(args: Namespace) -> None:
    history = load_case(args.case).history
    for row in (HISTORY_COLUMNS, *history_rows(history)):
        print(*(" ".join(cell.split()) for cell in row), sep="\t")
    if broken := first_break(history):
        raise Refusal(
            f"The history was altered at or just before entry {broken}; restore the case from a backup."
        )
