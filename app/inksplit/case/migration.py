"""Version 1 of the case file, which release 1.0.0 wrote, and how it becomes today's case.

Version 1 kept one list of labelled strokes in each pass of each analysis, and one item number for the case.
"""

from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal

import msgspec

from inksplit.basics import BACKGROUND, CONTROL, DESIRED, UNDESIRED, UNMARKED, Box
from inksplit.case import edits
from inksplit.case.case import Case, Header, next_id
from inksplit.case.enlarging import OLD_PIXELS
from inksplit.case.evidence import Digest, Evidence, Id
from inksplit.case.history import Entry
from inksplit.case.page import Item, Page
from inksplit.case.work import Analysis, Levels, Record
from inksplit.imaging.marks import WIDEST, Coordinate, Stroke, picture_strokes
from inksplit.methods.cleaning.steps import Cleaning
from inksplit.profiles.profile import Profile
from inksplit.storage import Blob

READ_ALIKE = (".tif", ".tiff", ".png", ".bmp")  # files that give the same pixels as they did
# What each label became: its role, its name in a separation and in a comparison, and its paint's colour.
INKS = {
    BACKGROUND: ("paper", "Background", "Background", "#009E73"),
    DESIRED: ("desired", "Desired ink", "Entry A", "#0072B2"),
    UNDESIRED: ("undesired", "Undesired ink", "Entry B", "#E69F00"),
    CONTROL: ("control", "Control", "Control", "#CC79A7"),
}


@dataclass(frozen=True)
class OldStroke:
    label: Annotated[int, msgspec.Meta(ge=UNMARKED, le=CONTROL)]  # 0 erased
    points: tuple[tuple[Coordinate, Coordinate], ...]
    width: Annotated[int, msgspec.Meta(ge=1, le=WIDEST)]
    shape: Literal["brush", "rectangle", "lasso", "picture", "clear", "swap"]
    png: bytes


@dataclass(frozen=True)
class OldPass:
    strokes: tuple[OldStroke, ...]
    method: str


@dataclass(frozen=True)
class OldRecord:
    sha256: Digest
    probe: bytes
    parameters: dict[str, Any]
    software: dict[str, str]


@dataclass(frozen=True)
class OldAnalysis:
    name: str
    mode: Literal["separate", "compare", "survey"]
    view: str
    passes: Annotated[tuple[OldPass, ...], msgspec.Meta(min_length=1, max_length=100)]
    levels: Levels
    cleaning: Cleaning
    profile: Profile | None
    pooling: float
    crop: Box | None
    record: OldRecord | None


UNTOUCHED = OldAnalysis(
    "Analysis 1",
    "separate",
    "undesired-removed",
    (OldPass((), "overlap"),),
    Levels(),
    Cleaning(),
    None,
    1.0,
    None,
    None,
)  # every page had one, whether or not it was ever looked at


@dataclass(frozen=True)
class OldPage:
    evidence: Evidence
    number: int
    analyses: tuple[OldAnalysis, ...]


@dataclass(frozen=True)
class OldExport:
    date: str
    kind: str
    path: str
    sha256: Digest
    page: int | None  # an index into the case's pages
    analysis: OldAnalysis | None


@dataclass(frozen=True)
class OldDetails:
    case_id: str
    item_id: str
    examiner: str
    notes: str
    transcription: str


@dataclass(frozen=True)
class OldCase:
    pages: Annotated[tuple[OldPage, ...], msgspec.Meta(min_length=1)]
    details: OldDetails
    exports: tuple[OldExport, ...]

    @property
    def passes(self) -> int:
        """Of the analyses that were worked on."""
        analyses = (each for page in self.pages for each in page.analyses if each != UNTOUCHED)
        return sum(len(each.passes) for each in analyses)


@dataclass(frozen=True)
class OldFile:
    case: OldCase


def _by_label(strokes: tuple[OldStroke, ...]) -> dict[int, list[Stroke]]:
    """Each label's own strokes, giving the same pixels: painting one label erased the others beneath it."""
    inks: dict[int, list[Stroke]] = {label: [] for label in INKS}
    for old in strokes:
        if old.shape == "swap":
            inks[DESIRED], inks[UNDESIRED] = inks[UNDESIRED], inks[DESIRED]
        elif old.shape == "clear":
            inks.get(old.label, []).clear()
        elif old.shape == "picture":
            held = picture_strokes(picture := Blob(old.png), None)
            for label, own in inks.items():
                if own or label in held:
                    own.append(Stroke(shape="picture", picture=picture, value=label))
        else:
            for label, own in inks.items():
                if own or label == old.label:
                    own.append(Stroke(old.points, old.width, old.shape, erases=label != old.label))
    return inks


def _record(old: OldRecord, profile: Profile | None, scan: Evidence) -> Record:
    """Every method of release 1.0.0 counts as its revision 1."""
    used = [each["method"] for each in old.parameters.get("passes", ())]
    used += [name for name in ("cleaning", "comparison", "survey") if name in old.parameters]
    used += ["reading"] * bool((profile and profile.icc) or not scan.name.lower().endswith(READ_ALIKE))
    finding = str(old.parameters.get("finding", ""))
    methods = dict.fromkeys(map(str, used), 1)
    return Record(old.sha256, None, methods, finding, Blob(old.probe), None, old.parameters, old.software)


def _with_analysis(case: Case, page: Id, old: OldAnalysis) -> Case:
    maybe_pdf = not case.pages[page].evidence.name.lower().endswith(READ_ALIKE)
    settings = {"methods": [each.method for each in old.passes], "pooling": old.pooling}
    analysis = Analysis(
        next_id(case.analyses),
        (page,),
        old.mode,
        old.view,
        settings=settings | ({OLD_PIXELS: True} if maybe_pdf else {}),
        levels=old.levels,
        cleaning=old.cleaning,
        profile=old.profile,
        name=old.name,
        crop=old.crop,
        record=_record(old.record, old.profile, case.pages[page].evidence) if old.record else None,
    )
    case = edits.with_analysis(case, analysis)
    for step, each in enumerate(old.passes):
        for label, strokes in _by_label(each.strokes).items():
            if strokes:
                role, separating, comparing, colour = INKS[label]
                name = comparing if old.mode == "compare" else separating
                case = edits.with_new_ink(case, case.analyses[-1], name, colour, role, step)
                case = edits.with_strokes(case, page, {case.inks[-1].id: tuple(strokes)})
    return case


def _items(old: OldCase) -> tuple[Item, ...]:
    """One for each file. The case's single item number and transcription go to the first."""
    files: dict[str, list[Page]] = {}
    for id_, page in enumerate(old.pages, 1):
        files.setdefault(page.evidence.sha256, []).append(Page(id_, page.evidence, page.number))
    first, *rest = (Item(id_, tuple(pages)) for id_, pages in enumerate(files.values(), 1))
    return replace(first, number=old.details.item_id, transcription=old.details.transcription), *rest


def migrated(old: OldCase) -> Case:
    details = old.details
    case = bare = Case(_items(old), header=Header(details.case_id, details.examiner, notes=details.notes))
    for id_, page in enumerate(old.pages, 1):
        for analysis in page.analyses:
            if analysis != UNTOUCHED:
                case = _with_analysis(case, id_, analysis)
    history = []
    for export in old.exports:
        on = None if export.page is None else export.page + 1
        work = _with_analysis(bare, on, export.analysis).works[0] if on and export.analysis else None
        entry = Entry(export.date, "export", export.kind, export.path, export.sha256, on, work)
        history.append(replace(entry, name=details.examiner.strip()))
    return edits.with_entries(case, *history)
