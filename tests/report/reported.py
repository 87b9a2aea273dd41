"""A small page with two inks, cases made from it, and a way to read a PDF."""

from dataclasses import replace

import numpy as np
import pypdfium2 as pdfium

from casework import analysed, case_of
from inksplit.case import edits
from inksplit.case.file import save_case
from inksplit.engine.records import recorded
from inksplit.engine.sources import Sources
from inksplit.imaging.marks import Stroke
from inksplit.imaging.write import write_picture

PAPER = 1, Stroke(((10, 10), (150, 30)), shape="rectangle")
BLUE = 2, Stroke(((20, 60), (120, 60)), 12)
RED = 3, Stroke(((200, 90), (200, 180)), 12)
GREEN = 3, Stroke(((260, 90), (260, 180)), 12)


def analysis(*passes, **fields):
    return lambda case: analysed(case, *passes, **fields)


def svm(**fields):
    return analysis((PAPER, BLUE, RED), methods=["svm"], name="Red line", **fields)


def page():
    rgb = np.full((200, 300, 3), (235.0, 230, 220))
    rgb[57:64, 10:290] *= (0.3, 0.4, 0.8)
    rgb[40:190, 197:204] *= (0.9, 0.3, 0.3)
    rgb[40:190, 257:264] *= (0.3, 0.8, 0.4)
    return (rgb + np.random.default_rng(1).normal(0, 1.5, rgb.shape)).round().astype(np.uint8)


def saved(folder, *analyses, item=None, dpi=(254, 254), pixels=None, **header):
    scan, pixels = folder / "scan.png", page() if pixels is None else pixels
    write_picture(scan, [pixels], pixels.shape[1::-1], dpi, None, "")
    case = case_of(scan, **{"case_id": "C-1"} | header)
    case = edits.with_item(case, replace(case.items[0], **item or {}))
    for add in analyses or [svm()]:
        case = add(case)
    save_case(recorded(case, Sources()), folder / "case.inksplit")
    return folder / "case.inksplit"


def texts(path):
    with pdfium.PdfDocument(path) as pdf:
        return [" ".join(each.get_textpage().get_text_range().split()) for each in pdf]


def pictures(path):
    with pdfium.PdfDocument(path) as pdf:
        return [
            np.array(image.get_bitmap().to_pil().convert("RGB"))
            for each in pdf
            for image in each.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE])
        ]
