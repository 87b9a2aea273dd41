"""Writing rows as CSV."""

import csv
import io
from collections.abc import Iterable, Sequence
from pathlib import Path

from inksplit.basics import Refusal
from inksplit.storage import replacing


def as_text(cell: object) -> object:
    """A spreadsheet would run a cell that starts like a formula; an apostrophe keeps it text."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def check_csv_name(path: Path) -> None:
    if path.suffix.lower() != ".csv":
        raise Refusal(f"Tables are CSV files, and {path.name} is not; end its name in .csv.")


def write_csv(rows: Iterable[Sequence[object]], path: Path) -> None:
    check_csv_name(path)
    with replacing(path) as file:
        # Excel reads UTF-8 only after a byte-order mark.
        text = io.TextIOWrapper(file, "utf-8-sig", "replace", newline="")
        csv.writer(text).writerows(map(as_text, row) for row in rows)
        text.detach()
