"""A small page with two inks, cases made from it, and a way to read a PDF."""

from dataclasses import replace

import numpy as np
import pypdfium2 as pdfium

from inksplit.case.case import Analysis, Case, Details, Pass
from inksplit.case.evidence import pages_of
from inksplit.case.file import save_case, sealed
from inksplit.imaging.marks import Stroke
from inksplit.imaging.write import write_picture
from inksplit.storage import sha256

PAPER = Stroke(1, ((10, 10), (150, 30)), shape="rectangle")
BLUE = Stroke(2, ((20, 60), (120, 60)), 12)
RED = Stroke(3, ((200, 90), (200, 180)), 12)
GREEN = Stroke(3, ((260, 90), (260, 180)), 12)
SVM = Analysis("Red line", passes=(Pass((PAPER, BLUE, RED), "svm"),))


def page():
    rgb = np.full((200, 300, 3), (235.0, 230, 220))
    rgb[57:64, 10:290] *= (0.3, 0.4, 0.8)
    rgb[40:190, 197:204] *= (0.9, 0.3, 0.3)
    rgb[40:190, 257:264] *= (0.3, 0.8, 0.4)
    return (rgb + np.random.default_rng(1).normal(0, 1.5, rgb.shape)).round().astype(np.uint8)


def saved(folder, *analyses, details=None, dpi=(254, 254), pixels=None):
    scan, pixels = folder / "scan.png", page() if pixels is None else pixels
    write_picture(scan, [pixels], pixels.shape[1::-1], dpi, None, "")
    pages = (replace(pages_of(scan, sha256(scan), 1)[0], analyses=analyses or (SVM,)),)
    save_case(sealed(Case(pages, details or Details("C-1"))), folder / "case.inksplit")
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
