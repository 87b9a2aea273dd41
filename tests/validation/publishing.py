"""The file of rates, and the tables that the manual makes from it.

In the manual, `<!-- rates overlap svm -->` opens a block for those methods, and `<!-- end -->` closes it.
"""

import json
import re
from dataclasses import replace
from pathlib import Path

from inksplit.basics import Refusal
from inksplit.engine.rates import RATES, rates_of
from inksplit.storage import replacing, to_plain

MANUAL = Path(__file__).parents[2] / "docs" / "validation.md"
BLOCK = re.compile(r"(<!-- (rates|figures|source) ([\w -]+) -->\n).*?(<!-- end -->)", re.DOTALL)


def with_real_kept(method, simulated):
    """Newly simulated rates with the published real ones, which must be of the same revisions."""
    published = rates_of(method)
    if published.real and published.revisions != simulated.revisions:
        raise Refusal(f"The real figures for {method} are of an earlier revision; measure them with --data.")
    return replace(
        simulated,
        real=published.real,
        rows=(*(row for row in published.rows if not row.simulated), *simulated.rows),
        figures=(*(each for each in published.figures if not each.simulated), *simulated.figures),
    )


def _table(headings, cells):
    """`cells` are (the row's labels, a column's heading, text). A repeated first label is left blank."""
    rows, columns = {}, list(dict.fromkeys(column for _, column, _ in cells))
    for labels, column, text in cells:
        rows.setdefault(labels, {})[column] = text
    lines, above = [(*headings, *columns)], None
    for (first, *others), row in rows.items():
        lines.append((first * (first != above), *others, *(row.get(column, "") for column in columns)))
        above = first
    head, *body = ("| " + " | ".join(cell.replace("|", r"\|") for cell in line) + " |" for line in lines)
    return "\n".join([head, "|---" * len(lines[0]) + "|", *body])


def _rates(methods):
    cells = [
        (
            (row.data, row.counted),
            f"`{method}`" if len(methods) > 1 else "Count",
            f"{row.count:,}/{row.total:,} ({100 * row.interval[0]:.1f}-{row.interval[1]:.1%})",
        )
        for method, rates in methods.items()
        for row in rates.rows
    ]
    return _table(("Data", "Counted"), cells)


def _figures(methods):
    figures = [figure for rates in methods.values() for figure in rates.figures]
    return _table(
        ("Data",), [((each.data,), each.measure, f"{each.value:.{each.places}f}") for each in figures]
    )


def _source(methods):
    return " ".join(rates.source for rates in methods.values())


def with_tables(manual, rates):
    """The manual's text with each block written afresh from `rates`, which are by method."""

    def written(block):
        opening, kind, methods, closing = block.groups()
        write = {"rates": _rates, "figures": _figures, "source": _source}[kind]
        return f"{opening}{write({method: rates[method] for method in methods.split()})}\n{closing}"

    return BLOCK.sub(written, manual)


def publish(rates, manual, rates_file=RATES, manual_file=MANUAL):
    for path, text in ((rates_file, json.dumps(to_plain(rates), indent=1) + "\n"), (manual_file, manual)):
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as file:
            file.write(text.encode())
