"""The report's list of what was examined, and how it was captured."""

from collections.abc import Iterator, Mapping

from inksplit.case.case import Case
from inksplit.case.evidence import Evidence, Id
from inksplit.case.page import Item, Page
from inksplit.engine.measuring import known_resolution
from inksplit.engine.sources import Source
from inksplit.report.blocks import Block, Table, Text
from inksplit.report.lettering import shortened


def item_name(case: Case, item: Item) -> str:
    """One without a number goes by its place in the case, since files' names may be alike."""
    return f"Item {item.number.strip()}" if item.number.strip() else f"Document {case.items.index(item) + 1}"


def page_name(case: Case, page: Id) -> str:
    item = case.item_of(page)
    place = [each.id for each in item.pages].index(page) + 1
    name = shortened(item_name(case, item), 60) + f", page {place}" * (len(item.pages) > 1)
    return f"{name} ({shortened(item.description.strip() or case.pages[page].evidence.name, 60)})"


def facts_of(page: Page, source: Source) -> list[str]:
    """What the file says of a page, and then each caution."""
    scan = source.scan
    size = "{} × {} pixels".format(*scan.size)
    stated = "resolution not known"
    if dpi := known_resolution(page, scan):
        stated = " × ".join(dict.fromkeys(f"{each:.5g}" for each in dpi)) + " pixels an inch"
        if page.scale:
            stated += f", as the examiner {'measured on a ruler' if page.scale.ruler else 'stated'}"
    facts = f"{scan.format}; {size}; {scan.bits} bits a channel; {stated}; colour space {scan.colour_space}."
    return [facts, *(f"Caution: {warning}" for warning in source.warnings)]


def _file(file: Evidence, what: str = "") -> Iterator[Text]:
    yield Text(f"{what}{file.name} ({file.length:,} bytes), with the SHA-256", "small")
    yield Text(file.sha256, "hash")


def _files(item: Item, facts: Mapping[Id, list[str]]) -> Iterator[Text]:
    for file in {page.evidence.sha256: page.evidence for page in item.pages}.values():
        yield from _file(file)
        for place, page in enumerate(item.pages, 1):
            if page.evidence.sha256 != file.sha256 or page.id not in facts:
                continue
            where = f"Page {place}" + f" ({page.number} in the file)" * (page.number != place) + ": "
            device = f"Captured with: {page.device.strip() or 'not recorded'}"
            said = where * (len(item.pages) > 1 or page.number > 1) + "\n".join([*facts[page.id], device])
            yield Text(said, "small")
            for each in {f.sha256: f for capture in page.captures for f in capture.files}.values():
                yield from _file(each, "Further capture: ")
    if not any(page.id in facts for page in item.pages):
        yield Text("No analysis of it is reported here.", "small")


def items(case: Case, facts: Mapping[Id, list[str]]) -> Iterator[Block]:
    """`facts` are those of the pages whose analyses are reported."""
    rows = []
    for item in case.items:
        described = [Text(item.description, "small")] * bool(item.description.strip())
        rows.append(([Text(item_name(case, item), "label"), *described], list(_files(item, facts))))
    yield Table(rows, (1, 3))
    for item in case.items:
        if item.transcription.strip():
            yield Text(f"{item_name(case, item)}, as the examiner reads it", "minor")
            yield Text(item.transcription)
