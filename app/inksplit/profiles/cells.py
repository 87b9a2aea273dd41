"""The text of a table, cut into cells: CSV as spreadsheets save it, and CGATS as chart makers ship it."""

import codecs
import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass

from inksplit.basics import Refusal
from inksplit.profiles.columns import is_heading

# Far above any chart: 10,000 patches with spectra at every nanometre have 4 million values.
MOST_LINES, MOST_COLUMNS, MOST_CELLS, LONGEST_LINE = 200_000, 2_000, 5_000_000, 50_000
_MOST_TITLES = 50  # lines above a CSV's heading

Row = tuple[int, list[str]]  # with its line number
Header = list[tuple[str, str]]  # CGATS keywords with their values; a comment's keyword is "#"


@dataclass(frozen=True)
class Cells:
    form: str  # "CSV", "CGATS", or "Argyll" for that program's kind of CGATS
    header: Header
    heading: list[str]
    rows: list[Row]  # each as wide as the heading


def split_cells(data: bytes, name: str) -> Cells:
    """From the bytes of the file called `name`."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or b"\0" in data[:32]:
        raise Refusal(f"{name} is UTF-16 text or is not text at all; save it as UTF-8 text or CSV.")
    text = data.decode("utf-8-sig", errors="replace")
    lines = re.split(r"\r\n|\r|\n", text, maxsplit=MOST_LINES)
    if len(lines) > MOST_LINES or max(map(len, lines)) > LONGEST_LINE:
        raise Refusal(
            f"{name} has over {MOST_LINES:,} lines or a line of over {LONGEST_LINE:,} characters, too much "
            "for a table of patches; choose a smaller one."
        )
    return _cgats(lines, name) if "BEGIN_DATA_FORMAT" in text else _csv(lines, name)


def _check_size(rows: int, columns: int, name: str) -> None:
    if columns > MOST_COLUMNS or rows * columns > MOST_CELLS:
        raise Refusal(
            f"{name} has over {MOST_COLUMNS:,} columns or {MOST_CELLS:,} values, too many for a table of "
            "patches; choose a smaller one."
        )


def _csv(lines: list[str], name: str) -> Cells:
    try:
        for start, line in enumerate(lines[:_MOST_TITLES]):
            for delimiter in ";\t,|":
                heading = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
                _check_size(0, len(heading), name)
                if is_heading(heading):
                    _check_size(len(lines) - start, len(heading), name)
                    reader = csv.reader(lines[start + 1 :], delimiter=delimiter, skipinitialspace=True)
                    rows = ((start + 1 + reader.line_num, _trimmed(row)) for row in reader)
                    titles = [("DESCRIPTOR", title) for title in lines[: start + 1]]
                    return Cells("CSV", titles, heading, list(_patch_rows(rows, heading, name)))
    except csv.Error as error:
        raise Refusal(f"{name} is not a readable table; save it as CSV in UTF-8.") from error
    raise Refusal(
        f"{name} has no heading row such as id,R,G,B or id,L,a,b or id,400,405,...,700; add one and save the "
        "table as CSV in UTF-8, or use the chart maker's CGATS file."
    )


def _trimmed(row: list[str]) -> list[str]:
    """Without the empty cells that a spreadsheet adds at the end."""
    while row and not row[-1].strip():
        row.pop()
    return row


def _patch_rows(rows: Iterator[Row], heading: list[str], name: str) -> Iterator[Row]:
    """Rows as wide as the heading, without blanks, comments or repeats of the heading."""
    named = _trimmed(heading.copy())
    for line, row in rows:
        if not row or row == named or (row[0].startswith("#") and len(row) <= 2):
            continue
        if len(row) > len(heading):
            raise Refusal(
                f"Line {line} of {name} has more values than the heading has columns; correct it, and use "
                "semicolons between numbers that have decimal commas."
            )
        yield line, row + [""] * (len(heading) - len(row))


def _words(line: str) -> list[str]:
    return [word.strip('"') for word in re.findall(r'"[^"]*"|#.*|\S+', line) if word[0] != "#"]


def _cgats(lines: list[str], name: str) -> Cells:
    """The first table of the file: keywords, then its fields' names, then its rows."""
    header: Header = []
    heading: list[str] = []
    rows: list[Row] = []
    section = ""
    for number, line in enumerate(lines, 1):
        words = _words(line)
        if words and words[0].rstrip("\x1a") == "END_DATA":  # old files end with the DOS mark
            return _whole(header, heading, rows, name)
        if words and words[0] in ("BEGIN_DATA_FORMAT", "END_DATA_FORMAT", "BEGIN_DATA"):
            section = words.pop(0)
        if section == "BEGIN_DATA_FORMAT":
            heading += words
        elif section != "BEGIN_DATA":
            header.append((words[0].upper(), " ".join(words[1:])) if words else ("#", line))
        elif words:
            rows.append((number, _values(words, line, len(heading), f"Line {number} of {name}")))
        _check_size(len(rows), len(heading), name)
    raise Refusal(f"{name} is cut short before END_DATA; get a whole copy from the chart's maker.")


def _values(words: list[str], line: str, count: int, where: str) -> list[str]:
    if len(words) != count:  # names with spaces, unquoted between tabs
        words = [word.strip('" ') for word in line.strip().split("\t")]
    if len(words) != count:
        raise Refusal(f"{where} does not have the {count} values stated; correct it, or get a whole copy.")
    return words


def _whole(header: Header, heading: list[str], rows: list[Row], name: str) -> Cells:
    stated = dict(header).get("NUMBER_OF_SETS", "")
    if re.fullmatch(r"\d{1,9}", stated) and int(stated) != len(rows):
        raise Refusal(f"{name} states {stated} patches but holds {len(rows)}; get a whole copy of it.")
    if not is_heading(heading):
        raise Refusal(f"{name} has no RGB, CIELAB, XYZ or spectral fields; choose a file that has.")
    first = next((keyword for keyword, _ in header if keyword != "#"), "")
    return Cells("Argyll" if first.startswith("CTI") else "CGATS", header, heading, rows)
