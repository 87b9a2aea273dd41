"""The commands and their options."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

from inksplit import __version__
from inksplit.case.choices import METHODS, VIEWS
from inksplit.cli import calibration, commands

MASKS = "a grey or palette PNG the size of the scan: 0 unmarked, 1 background, "


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{message[0].upper()}{message[1:]}; see '{self.prog} --help'.\n")


def region(text: str) -> tuple[int, int, int, int]:
    left, top, right, bottom = map(int, text.split(","))
    return left, top, right, bottom


def _reading(parser: Parser, output: str) -> None:
    parser.add_argument("scan", type=Path, metavar="SCAN")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="OUT", help=output)
    parser.add_argument("--page", type=int, default=1, metavar="N", help="counted from 1")
    parser.add_argument("--profile", type=Path, metavar="P", help="a calibration profile, JSON or ICC")


def _view(parser: Parser, mode: str) -> None:
    views = list(VIEWS[mode])
    parser.add_argument("--view", choices=views, default=views[0], help="default: %(default)s")


def _analysing(parser: Parser, mode: str) -> None:
    _reading(parser, "a .tif or .png")
    _view(parser, mode)
    add = parser.add_argument_group("levels of the result").add_argument
    add("--black", type=float, default=0.0, help="black point, 0 to 1")
    add("--white", type=float, default=1.0, help="white point, 0 to 1")
    add("--gamma", type=float, default=1.0, help="above 1 lightens")
    add = parser.add_argument_group("case").add_argument
    add("--save-case", type=Path, metavar="NAME.inksplit", help="record the work, to verify and report")
    add("--pack", action="store_true", help="put a copy of the scan in the case file")
    for name in ("case-id", "item-id", "examiner", "notes", "transcription"):
        add(f"--{name}", default="", metavar="TEXT")


def parse(words: list[str]) -> argparse.Namespace:
    parser = Parser(
        prog="inksplit",
        usage="inksplit [SCAN | CASE]\n       inksplit COMMAND ...",
        description="Separate and compare inks in scanned documents. With no command, the window opens.",
    )
    parser.add_argument("--version", action="version", version=f"InkSplit {__version__}")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", prog="inksplit")

    def command(name: str, run: Callable[[argparse.Namespace], int | None], purpose: str) -> Parser:
        sub = subparsers.add_parser(name, help=purpose, description=f"{purpose[0].upper()}{purpose[1:]}.")
        sub.set_defaults(run=run)
        return sub

    sub = command("separate", commands.separate, "remove an ink, or enhance a faded one")
    chain = "2 desired, 3 undesired; give it again for each further pass"
    sub.add_argument("--masks", type=Path, action="append", required=True, metavar="M", help=MASKS + chain)
    sub.add_argument("--method", choices=METHODS, default="overlap", help="default: %(default)s")
    _analysing(sub, "separate")
    add = sub.add_argument_group("cleaning, which looks at neighbouring pixels").add_argument
    add("--even-paper", type=int, default=0, metavar="PX", help="even out paper and lighting in this window")
    add("--denoise", type=float, default=0.0, metavar="PX", help="smooth colour noise over this radius")
    add("--fringes", action="store_true", help="realign red and blue with green")

    sub = command("compare", commands.compare, "tell whether two entries differ in ink colour")
    entries = "2 entry A, 3 entry B, 4 a control"
    sub.add_argument("--masks", type=Path, required=True, metavar="M", help=MASKS + entries)
    sub.add_argument("--pooling", type=float, default=1.0, help="scales the picture's pooling along strokes")
    sub.add_argument("--json", action="store_true", help="print the finding as JSON")
    _analysing(sub, "compare")

    sub = command("suggest", commands.suggest, "write masks for the paper and the main inks")
    _reading(sub, "a .png of labels")
    sub.add_argument("--region", type=region, metavar="L,T,R,B", help="look only here, in pixels")

    sub = command("survey", commands.survey, "write a channel, component or stretch, with no masks")
    _reading(sub, "a .tif or .png")
    _view(sub, "survey")

    sub = command("convert", commands.convert, "write the upright page as 16-bit sRGB")
    _reading(sub, "a .tif or .png")
    sub.add_argument("--json", action="store_true", help="print what was read as JSON")

    calibration.add_commands(subparsers)

    sub = command("verify", commands.verify, "check a case's hashes and recompute its results")
    sub.add_argument("case", type=Path, metavar="CASE")

    sub = command("report", commands.report, "write a case's report")
    sub.add_argument("case", type=Path, metavar="CASE")
    sub.add_argument("-o", "--output", type=Path, required=True, metavar="REPORT.pdf")

    sub = command("exhibit", commands.exhibit, "write a captioned before-and-after picture")
    sub.add_argument("case", type=Path, metavar="CASE")
    sub.add_argument("-o", "--output", type=Path, required=True, metavar="OUT", help="a .tif or .png")
    sub.add_argument("--analysis", metavar="NAME", help="default: the first that is finished")
    sub.add_argument("--page", type=int, metavar="N", help="of the case, counted from 1")
    sub.add_argument("--region", type=region, metavar="L,T,R,B", help="default: the analysis's crop")
    sub.add_argument("--caption", default="", metavar="TEXT")

    sub = command("batch", commands.batch, "apply a case's inks to many pages")
    sub.add_argument("case", type=Path, metavar="CASE")
    sub.add_argument("scans", type=Path, nargs="+", metavar="SCAN")
    sub.add_argument("-o", "--output", type=Path, required=True, metavar="FOLDER")
    sub.add_argument("--analysis", metavar="NAME", help="default: the first finished separation")
    sub.add_argument("--page", type=int, metavar="N", help="only this page of each scan")
    sub.add_argument("--profile", type=Path, metavar="P", help="the scans' own, where the case has another")

    command("self-test", commands.self_test, "check this installation against known results")

    if words and (words[0] in subparsers.choices or words[0].startswith("-")):
        args = parser.parse_args(words)
        return args if "run" in args else parser.error("a command is missing")
    if len(words) > 1 or (words and not Path(words[0]).exists()):
        parser.error(f"there is no command {'or file ' * (len(words) == 1)}called {words[0]}")
    return argparse.Namespace(run=commands.window, path=Path(words[0]) if words else None)
