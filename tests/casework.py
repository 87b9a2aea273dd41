"""Cases made without the window, by the code that it paints with. A mark is a brush's number and a stroke."""

from dataclasses import replace

from inksplit.case import edits
from inksplit.case.case import Header
from inksplit.case.evidence import evidence_at
from inksplit.case.file import load_case
from inksplit.engine.kind import evaluate, kind_of, new_analysis, with_settings
from inksplit.engine.painting import Target, with_brush_ink, with_overpainting, with_stroke
from inksplit.engine.sources import Sources, mask_of
from inksplit.imaging.marks import to_labels
from inksplit.storage import sha256


def case_of(*scans, **header):
    """Each scan is an item of one page."""
    first, *rest = (evidence_at(scan, sha256(scan)) for scan in scans)
    case = replace(edits.new_case(first, 1), header=Header(**header))
    for evidence in rest:
        case = edits.with_file(case, evidence, 1)
    return case


def analysed(case, *passes, page=1, kind="separate", methods=None, size=None, **fields):
    """With one more analysis. Mark 0 erases; given the page's `size`, marks paint over one another."""
    analysis = replace(new_analysis(case, page, kind_of(kind)), **fields)
    case = edits.with_analysis(case, with_settings(analysis, methods=methods) if methods else analysis)
    for step, marks in enumerate(passes):
        for label, stroke in marks:
            ink = None
            if label:
                brush = kind_of(kind).brushes[label - 1]
                if not case.works[-1].playing(brush.role, step):
                    case = with_brush_ink(case, case.analyses[-1], brush, step)
                ink = case.works[-1].playing(brush.role, step)[0].id
            case = with_stroke(case, target := Target(analysis.id, step, page, ink), stroke)
            case = with_overpainting(case, target, stroke, size) if size else case
    return case


def labels_of(work, size, step=0):
    roles = ("paper", "desired", "undesired", "control")
    masks = (mask_of(work.playing(role, step), work.page, size) for role in roles)
    return to_labels(enumerate(masks, 1), (0, 0, *size))


def result_of(path, index=0):
    return evaluate(load_case(path).works[index], Sources())
