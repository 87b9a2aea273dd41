"""The annex: the formulae, and each analysis's numbers. Nothing in it is said twice."""

from collections.abc import Iterator, Mapping
from pathlib import PureWindowsPath

from inksplit.case.case import Case
from inksplit.colour.table import NODES, SIDE
from inksplit.drawing.patches import paint_patches
from inksplit.engine.kind import title_of
from inksplit.engine.records import software
from inksplit.profiles.profile import Profile
from inksplit.report.analysis import Chapter
from inksplit.report.appendix import PREFACE, listing
from inksplit.report.blocks import Block, Figure, NewPage, Table, Text, paragraphs
from inksplit.report.layout import INK
from inksplit.report.references import references
from inksplit.report.section import Method, Part

UNEVEN = [f"{255 * node:g}" for node in NODES if node < 20 / 255]
COMMON = [
    "A page's own values were read, upright, and divided by 255, or by 65,535 if they have 16 bits. With no "
    "calibration profile the colours are particular to that scan. Any cleaning steps, which look at a "
    "pixel's neighbours, came first, in the order listed, and were rounded to the scan's depth. Cleaning, "
    "calibration and levels were used only where they are listed. At the end, values were multiplied back, "
    "rounded and clipped. A result's SHA-256 is of the whole page's pixels, row by row from the top, as "
    "8-bit or little-endian 16-bit values.",
    f"Where a step depends only on one pixel's colour, it may be worked out, unclipped, at a lattice of "
    f"{SIDE} × {SIDE} × {SIDE} colours, and each pixel read from that table by trilinear interpolation. On "
    f"a scale of 0 to 255, each channel's nodes are {', '.join(UNEVEN)}, and {SIDE - len(UNEVEN)} evenly "
    "spaced from 20 to 256. Applying the formulae to each pixel directly gives slightly different values "
    "where they bend sharply.",
    PREFACE,
]
WORKING_SPACE = (
    "From CIELAB, colours went into the working space in which inks are separated: ROMM RGB primaries, D50 "
    "white and the sRGB tone curve, unclipped. A comparison or a survey converts that to unclipped sRGB "
    "first. The picture marked as the original is not calibrated."
)
MANY = 6  # analyses
BRIEF = (
    f"As there are more than {MANY} analyses, this annex has only the first figure of each. A report of "
    "fewer has them all, such as the histograms and the published method's picture."
)
QUOTED = 160  # letters; a longer paragraph is printed once, and afterwards referred to


def _calibration(profile: Profile) -> list[Block]:
    error = profile.held_out_delta_e
    facts = {"Device": profile.device, "Date": profile.date, "Chart": profile.chart, "Model": profile.model}
    facts["Held-out error"] = "" if error is None else f"mean Delta E {error:.2f}"
    rows: list[tuple[str, str | Text]] = [(name, value or "not recorded") for name, value in facts.items()]
    rows.append(("SHA-256 of its content", Text(profile.digest, "hash")))
    rows += [("Built from", f"{name}\n{digest}") for name, digest in profile.sources]
    blocks = [Table(rows), *paragraphs([*profile.explain(), WORKING_SPACE])]
    if profile.review:
        caption = (
            "The chart's patches, as estimated by a model that had not seen them, against the reference."
        )
        blocks.append(
            Figure(
                [("Calibration error", lambda p, rect: paint_patches(p, rect, profile, INK))], caption, 250
            )
        )
    # Its kernels' weights are large and nearly cancel, so they need more figures.
    return blocks + (listing("Its numbers", profile.fit, 10) if profile.fit else [])


def _exports(case: Case) -> list[Block]:
    rows = []
    for export in case.exports:
        of = f" of {title_of(export.work)}" if export.work else ""
        name = Text(f"{PureWindowsPath(export.path).name} ({export.words}{of})", "small")
        rows.append((export.date, [name, Text(export.sha256 or "", "hash")]))
    return [Table(rows, (1.1, 3), ("Date", "File, and its SHA-256"))] if rows else []


def _software(chapters: Mapping[str, Chapter]) -> list[Block]:
    def listed(versions: dict[str, str]) -> str:
        return "; ".join(f"{name} {version}" for name, version in versions.items())

    now, records = listed(software()), (each.work.analysis.record for each in chapters.values())
    then = dict.fromkeys(listed(record.software) for record in records if record)
    rows = [("Results recorded with", "The same." if each == now else each) for each in then]
    return [Table([("Report made with", now), *rows])]


def _working(chapter: Chapter, is_brief: bool) -> Iterator[Block]:
    figures = [block for _, blocks in chapter.working for block in blocks if isinstance(block, Figure)]
    dropped = set(map(id, figures[1:])) if is_brief else set()
    for heading, blocks in chapter.working:
        if kept := [block for block in blocks if id(block) not in dropped]:
            yield from [Text(heading, "minor")] * bool(heading) + kept


def _parts(case: Case, chapters: Mapping[str, Chapter], methods: list[Method]) -> Iterator[Part]:
    yield "In every analysis", paragraphs(COMMON + [BRIEF] * (len(chapters) > MANY))
    for method in methods:
        yield f"Formulae: {method.title}", paragraphs(method.formulae)
    used = (each.work.analysis.profile for each in chapters.values())
    for profile in {each.digest: each for each in used if each}.values():
        yield f"Calibration: {profile.name}", _calibration(profile)
    for number, each in chapters.items():
        yield f"Working for {number}: {title_of(each.work)}", list(_working(each, len(chapters) > MANY))
    yield "Files exported from the case", _exports(case)
    yield "Software", _software(chapters)


def _once(block: Block, number: str, printed: dict[str, str]) -> Block:
    """`printed` holds the number of the part in which each long paragraph stands."""
    if not isinstance(block, Text):
        return block
    if block.style == "heading":
        return Text(block.text, "minor")
    if block.style != "body":
        return block
    if len(block.text) > QUOTED and (first := printed.setdefault(block.text, number)) != number:
        return Text(f"“{' '.join(block.text.split()[:8])} …”: as in {first}.", "small")
    return Text(block.text, "small")


def annex(case: Case, chapters: Mapping[str, Chapter], methods: list[Method]) -> list[Block]:
    """`chapters` are by the numbers of their findings."""
    blocks: list[Block] = [NewPage(), Text("Annex: formulae and numbers", "section")]
    printed: dict[str, str] = {}
    for index, (heading, under) in enumerate((p for p in _parts(case, chapters, methods) if p[1]), 1):
        blocks += [Text(f"A{index}  {heading}", "heading"), *(_once(b, f"A{index}", printed) for b in under)]
    return blocks + references(blocks)
