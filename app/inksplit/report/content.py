"""What a report says, from its title to its appendix."""

from collections.abc import Iterator
from datetime import datetime
from pathlib import PureWindowsPath

from inksplit.basics import Progress
from inksplit.case.agreement import AVERAGE, WORST
from inksplit.case.case import Case, Page, Record
from inksplit.case.evidence import read_page
from inksplit.case.export import software
from inksplit.case.result import Result, evaluate
from inksplit.case.source import prepare
from inksplit.imaging.scan import Scan
from inksplit.report.analysis import numbers, section
from inksplit.report.appendix import PREFACE
from inksplit.report.blocks import Block, NewPage, Signature, Table, Text, paragraphs
from inksplit.report.checks import confirm
from inksplit.report.summary import treatment, view_title

TITLE = "Report on ink colour processing"
FIRST_ANALYSIS = 4  # the number of its section
# A picture's pixels; and those of all analyses' pictures of one kind, which bounds memory and the file.
MOST_PIXELS, SHARED_PIXELS = 3_000_000, 18_000_000
CHECKED = (
    "For this report each evidence file was checked against its SHA-256 hash, and each result was computed "
    "again from it and found identical to the one recorded in the case. A result's hash is of the whole "
    "page's pixels, row by row from the top, as 8-bit or little-endian 16-bit values. InkSplit never writes "
    "to evidence."
)
ELSEWHERE = (
    " The case was recorded on another installation, so “identical” here allows for rounding: at most "
    f"{WORST} levels of 255, and {AVERAGE} on average, at a grid of check pixels. The hashes are as recorded."
)
LIMITS = [
    "The work compares colours as three channels recorded them. It does not identify an ink or a pen, date "
    "an entry, or show who wrote it or in what order. Different inks can have colours that a scanner cannot "
    "tell apart, and one ink's colour changes with pressure, paper and age.",
    "Results depend on the areas that the examiner painted. Writing under an opaque ink, or where the scan "
    "is clipped, cannot be recovered, so a blank area does not show that nothing was written. Colour "
    "fringes and lossy compression can leave traces along strokes that are not writing.",
    "An enhanced picture is an aid to examining the original, and should be read beside it. Pictures here "
    "are converted to 8-bit sRGB and stored without lossy compression. A screen or printer changes colours "
    "and sizes, so lengths should be read from the scale bars.",
]
# Each is listed where the report's text has the word.
REFERENCES = {
    "Berger and others": (
        "Berger CEH, de Koeijer JA, Glas W, Madhuizen HT (2006). Color separation in forensic image "
        "processing. Journal of Forensic Sciences 51, 100–102."
    ),
    "Veenman": ("Berger CEH, Veenman CJ (2009). Color deconvolution and support vector machines."),
    "Jetsu": (
        "Jetsu T, Heikkinen V, Parkkinen J, Hauta-Kasari M, Martinkauppi B, Lee SD, Ok HW, Kim CY. "
        "Color calibration of digital camera using polynomial transformation."
    ),
    "Otsu": (
        "Otsu N (1979). A threshold selection method from gray-level histograms. IEEE Transactions on "
        "Systems, Man, and Cybernetics 9, 62–66."
    ),
    "Ruifrok": (
        "Ruifrok AC, Johnston DA (2001). Quantification of histochemical staining by color deconvolution. "
        "Analytical and Quantitative Cytology and Histology 23, 291–299."
    ),
}


def _results(page: Page, progress: Progress) -> Iterator[Result]:
    """Each finished analysis, once it has been found to be as recorded."""
    source = None
    for analysis in page.analyses:
        if analysis.record:
            scan = source.scan if source else read_page(page, lambda share: progress(0.2 * share))
            source = prepare(scan, analysis, lambda share: progress(0.2 + 0.2 * share), source)
            result = evaluate(source, analysis)
            confirm(result, lambda share: progress(0.4 + 0.4 * share))
            yield result


def _facts(scan: Scan) -> str:
    size = "{} × {} pixels".format(*scan.size)
    dpi = "{:.5g} × {:.5g} pixels an inch".format(*scan.dpi) if scan.dpi else "no resolution stated"
    facts = f"{scan.format}; {size}; {scan.bits} bits a channel; {dpi}; colour space {scan.colour_space}."
    return "\n".join([facts, *(f"Caution: {warning}" for warning in scan.warnings)])


def _evidence(case: Case, facts: dict[int, str]) -> Iterator[Block]:
    for number, item in enumerate(case.evidence, 1):
        own = {at: page for at, page in enumerate(case.pages) if page.evidence.sha256 == item.sha256}
        rows: list[tuple[str, str | Text]] = [
            (f"File {number}", item.name),
            ("SHA-256", Text(item.sha256, "hash")),
            ("Size", f"{item.length:,} bytes; {len(own)} page{'s' * (len(own) > 1)} in the case"),
        ]
        rows += [(f"Page {page.number}", facts[at]) for at, page in own.items() if at in facts]
        yield Table(rows)


def _notes(case: Case) -> Iterator[Block]:
    for heading, text in (("Notes", case.details.notes), ("Transcription", case.details.transcription)):
        if text.strip():
            yield from (Text(heading, "heading"), Text(text))


def _exports(case: Case) -> list[Block]:
    rows = []
    for export in case.exports:
        of = f" of {export.analysis.name}" if export.analysis else ""
        rows.append(
            (export.date, f"{PureWindowsPath(export.path).name} ({export.kind}{of})\n{export.sha256}")
        )
    if not rows:
        return [Text("The case's log holds no earlier export.")]
    return [Table(rows, (1.1, 3), ("Date", "File, and its SHA-256"))]


def _records(case: Case) -> list[Record]:
    return [each.record for page in case.pages for each in page.analyses if each.record]


def _software(case: Case) -> list[Block]:
    def listed(versions: dict[str, str]) -> str:
        return "; ".join(f"{name} {version}" for name, version in versions.items())

    now = listed(software())
    then = dict.fromkeys(listed(record.software) for record in _records(case))
    rows = [("Results recorded with", "The same." if each == now else each) for each in then]
    return [Table([("Report made with", now), *rows])]


def _references(blocks: list[Block]) -> list[Block]:
    said = " ".join(getattr(block, "text", "") + getattr(block, "caption", "") for block in blocks)
    return paragraphs([reference for word, reference in REFERENCES.items() if word in said])


def contents(case: Case, progress: Progress) -> list[Block]:
    """One page of evidence is in memory at a time."""
    total = sum(bool(each.record) for page in case.pages for each in page.analyses)
    most = min(MOST_PIXELS, SHARED_PIXELS / total)
    sections: list[Block] = []
    appendix: list[Block] = []
    summary: list[tuple[str, str, str, str]] = []
    facts: dict[int, str] = {}
    done = 0

    def working(share: float) -> None:
        progress((done + share) / total)

    files = {item.sha256: number for number, item in enumerate(case.evidence, 1)}  # names may be alike
    for index, page in enumerate(case.pages):
        title = f"File {files[page.evidence.sha256]}: {page.title}"
        for result in _results(page, working):
            number = FIRST_ANALYSIS + done
            facts[index] = _facts(result.source.scan)
            outcome = result.comparison.statement if result.comparison else f"{view_title(result)}."
            summary.append((str(number), result.analysis.name, title, f"{outcome}\n{treatment(result)}"))
            sections += section(number, title, result, most, lambda _: working(0.8))
            appendix += numbers(number, result)
            done += 1
            del result
        unfinished = [each for each in page.analyses if each.begun and not each.record]
        summary += [("–", each.name, title, "Unfinished: no result is reported.") for each in unfinished]

    details, now = case.details, datetime.now().astimezone()
    named = {"Case": details.case_id, "Item": details.item_id, "Examiner": details.examiner}
    named["Date of report"] = now.isoformat(" ", "minutes")
    blocks: list[Block] = [
        Text(TITLE, "title"),
        Table([(name, value.strip() or "not recorded") for name, value in named.items()]),
        Text("1  Summary", "section"),
        Table(summary, (0.6, 1.6, 1.7, 3), ("Section", "Analysis", "Evidence", "Outcome")),
        Text(CHECKED + ELSEWHERE * any(record.software != software() for record in _records(case))),
        Text("2  Evidence", "section"),
        *_evidence(case, facts),
        Text("3  Examiner's notes and transcription", "section"),
        *(list(_notes(case)) or [Text("None were recorded.")]),
        *sections,
    ]
    closing: dict[str, list[Block]] = {
        "Limits": paragraphs(LIMITS),
        "Exports": _exports(case),
        "Software": _software(case),
        "References": _references(sections),
        "Signatures": [Signature("Examiner", details.examiner), Signature("Reviewer")],
    }
    for number, heading in enumerate(filter(closing.get, closing), FIRST_ANALYSIS + done):
        blocks += [Text(f"{number}  {heading}", "section"), *closing[heading]]
    if appendix:
        blocks += [NewPage(), Text("Appendix: fitted numbers", "section"), Text(PREFACE), *appendix]
    return blocks
