"""The options that several commands share, and their values as the API's keywords."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from inksplit import api
from inksplit.basics import Box
from inksplit.engine.kind import Kind

MASKS = "a grey or palette PNG the size of the scan: 0 unmarked, 1 background, "
PICTURE = "a .tif or .png"


def region(text: str) -> Box:
    left, top, right, bottom = map(int, text.split(","))
    return left, top, right, bottom


def add_reading(parser: ArgumentParser, profile: bool = True) -> None:
    parser.add_argument("--page", type=int, default=1, metavar="N", help="counted from 1")
    if profile:
        parser.add_argument("--profile", type=Path, metavar="P", help="a calibration profile, JSON or ICC")
    parser.add_argument(
        "--ppi", type=float, metavar="N", help="a resolution that the file lacks or has wrong"
    )


def add_captures(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("further captures of the page, such as infrared ones").add_argument
    files = (
        "a picture, folder of bands, TIFF stack or ENVI cube; a name such as 850nm.png gives the wavelength"
    )
    add("--capture", type=Path, action="append", default=[], metavar="FILE", help=files)
    three = "the bands for svm, by name, such as 850nm,red,green"
    add("--three", type=lambda names: names.split(","), default=[], metavar="A,B,C", help=three)


def add_scan(parser: ArgumentParser, output: str = PICTURE, captures: bool = True) -> None:
    parser.add_argument("scan", type=Path, metavar="SCAN")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="OUT", help=output)
    add_reading(parser)
    if captures:
        add_captures(parser)


def reading(args: Namespace) -> dict[str, Any]:
    further = {"captures": args.capture, "three": args.three} if "capture" in args else {}
    return {"page": args.page, "profile": args.profile, "ppi": args.ppi} | further


def add_view(parser: ArgumentParser, kind: Kind) -> None:
    views = list(kind.views)
    parser.add_argument("--view", choices=views, default=views[0], help="default: %(default)s")


def add_levels(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("levels of the result").add_argument
    add("--black", type=float, default=0.0, help="black point, 0 to 1")
    add("--white", type=float, default=1.0, help="white point, 0 to 1")
    add("--gamma", type=float, default=1.0, help="above 1 lightens")


def levels(args: Namespace) -> dict[str, Any]:
    return {"levels": api.Levels(args.black, args.white, args.gamma)}


def add_saving(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("case").add_argument
    add("--save-case", type=Path, metavar="NAME.inksplit", help="record the work, to verify and report")
    add("--pack", action="store_true", help="put a copy of the evidence in the case file")
    for name in ("case-id", "item-id", "examiner", "notes", "transcription"):
        add(f"--{name}", default="", metavar="TEXT")


def saving(args: Namespace) -> dict[str, Any]:
    details = api.Details(args.case_id, args.item_id, args.examiner, args.notes, args.transcription)
    return {"save_case": args.save_case, "pack": args.pack, "details": details}
