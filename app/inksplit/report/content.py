"""What a report says, from its title to its signatures."""

from collections.abc import Iterator
from datetime import datetime
from pathlib import PureWindowsPath

from inksplit.basics import Progress
from inksplit.case.case import Case
from inksplit.case.work import Record
from inksplit.engine.agreement import PAGE_MEAN, WORST
from inksplit.engine.kind import evaluate, is_begun, title_of
from inksplit.engine.records import software
from inksplit.engine.result import Result
from inksplit.engine.sources import Sources
from inksplit.report.analysis import section
from inksplit.report.appendix import PREFACE
from inksplit.report.blocks import Block, Signature, Table, Text, paragraphs
from inksplit.report.checks import confirm
from inksplit.report.figures import Figures
from inksplit.report.section import Method, section_of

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
    f"{WORST} levels of 255, and {PAGE_MEAN} on average. The hashes are as recorded."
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


def _facts(result: Result) -> str:
    scan = result.source.scan
    size = "{} × {} pixels".format(*scan.size)
    dpi = "{:.5g} × {:.5g} pixels an inch".format(*result.dpi) if result.dpi else "no resolution stated"
    facts = f"{scan.format}; {size}; {scan.bits} bits a channel; {dpi}; colour space {scan.colour_space}."
    return "\n".join([facts, *(f"Caution: {warning}" for warning in result.source.warnings)])


def _evidence(case: Case, facts: dict[int, str]) -> Iterator[Block]:
    for number, item in enumerate(case.evidence, 1):
        own = {at: page for at, page in case.pages.items() if page.evidence.sha256 == item.sha256}
        rows: list[tuple[str, str | Text]] = [
            (f"File {number}", item.name),
            ("SHA-256", Text(item.sha256, "hash")),
            ("Size", f"{item.length:,} bytes; {len(own)} page{'s' * (len(own) > 1)} in the case"),
        ]
        rows += [(f"Page {page.number}", facts[at]) for at, page in own.items() if at in facts]
        yield Table(rows)


def _notes(case: Case) -> Iterator[Block]:
    transcriptions = ((f"Transcription of {item.title}", item.transcription) for item in case.items)
    for heading, text in (("Notes", case.header.notes), *transcriptions):
        if text.strip():
            yield from (Text(heading, "heading"), Text(text))


def _method(method: Method) -> list[Block]:
    said = Text(f"{method.plain} {method.publication}")
    return [Text(method.title, "heading"), said, *method.errors, *paragraphs(method.formulae)]


def _exports(case: Case) -> list[Block]:
    rows = []
    for export in case.exports:
        of = f" of {title_of(export.work)}" if export.work else ""
        rows.append(
            (export.date, f"{PureWindowsPath(export.path).name} ({export.words}{of})\n{export.sha256}")
        )
    if not rows:
        return [Text("The case's log holds no earlier export.")]
    return [Table(rows, (1.1, 3), ("Date", "File, and its SHA-256"))]


def _records(case: Case) -> list[Record]:
    return [each.record for each in case.analyses if each.record]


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
    works = sorted(filter(is_begun, case.works), key=lambda work: list(case.pages).index(work.page.id))
    total, sources = len(_records(case)), Sources()
    most = min(MOST_PIXELS, SHARED_PIXELS / total)
    sections: list[Block] = []
    summary: list[tuple[str, str, str, str]] = []
    methods: dict[str, Method] = {}
    facts: dict[int, str] = {}
    done = 0

    def working(share: float) -> None:
        progress((done + share) / total)

    files = {item.sha256: number for number, item in enumerate(case.evidence, 1)}  # names may be alike
    for work in works:
        item = case.item_of(work.page.id).number
        title = f"Item {item}. " * bool(item) + f"File {files[work.page.evidence.sha256]}: {work.page.title}"
        if not work.analysis.record:
            summary.append(("–", title_of(work), title, "Unfinished: no result is reported."))
            continue
        result, number = evaluate(work, sources, lambda share: working(0.4 * share)), FIRST_ANALYSIS + done
        remark = confirm(result, lambda share: working(0.4 + 0.4 * share))
        facts[work.page.id] = _facts(result)
        outcome = [result.statement or f"{result.title}.", result.treatment, remark]
        summary.append((str(number), title_of(work), title, "\n".join(filter(None, outcome))))
        sections += section(number, title, Figures(result, sources, most, lambda _: working(0.8)), remark)
        methods |= {method.title: method for method in section_of(work.analysis.kind).methods(result)}
        done += 1

    explained = [block for method in methods.values() for block in _method(method)]
    details, now = case.header, datetime.now().astimezone()
    named = {
        "Case": details.case_id,
        "Item": "; ".join(item.number for item in case.items if item.number),
        "Examiner": details.examiner,
    }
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
        "Methods": [*explained, Text(PREFACE)],
        "Limits": paragraphs(LIMITS),
        "Exports": _exports(case),
        "Software": _software(case),
        "References": _references(sections + explained),
        "Signatures": [Signature("Examiner", details.examiner), Signature("Reviewer")],
    }
    for number, heading in enumerate(filter(closing.get, closing), FIRST_ANALYSIS + done):
        blocks += [Text(f"{number}  {heading}", "section"), *closing[heading]]
    return blocks
