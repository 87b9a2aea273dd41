"""Choosing the command. Each is one module of `commands/`, with a PURPOSE, `add(parser)` and `run(args)`."""

import argparse
from importlib import import_module
from pathlib import Path
from typing import NoReturn

from inksplit import __version__
from inksplit.cli import window
from inksplit.plugins import names_in
from inksplit.storage import exists

PACKAGE = "inksplit.cli.commands"


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{message[0].upper()}{message[1:]}; see '{self.prog} --help'.\n")


def parse(words: list[str]) -> argparse.Namespace:
    parser = Parser(
        prog="inksplit",
        usage="inksplit [SCAN | CASE]\n       inksplit COMMAND ...",
        description="Separate and compare inks in scanned documents. With no command, the window opens.",
    )
    parser.add_argument("--version", action="version", version=f"InkSplit {__version__}")
    commands = {name.replace("_", "-"): name for name in names_in(PACKAGE)}
    if not words or not (words[0] in commands or words[0].startswith("-")):
        if len(words) > 1 or (words and not exists(Path(words[0]))):
            parser.error(f"there is no command {'or file ' * (len(words) == 1)}called {words[0]}")
        return argparse.Namespace(run=window.run, path=Path(words[0]) if words else None)

    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", prog="inksplit")
    for name in words[:1] if words[0] in commands else commands:  # one is loaded, to start quickly
        command = import_module(f"{PACKAGE}.{commands[name]}")
        purpose = command.PURPOSE
        sub = subparsers.add_parser(name, help=purpose, description=f"{purpose[0].upper()}{purpose[1:]}.")
        sub.set_defaults(run=command.run)
        command.add(sub)
    args = parser.parse_args(words)
    return args if "run" in args else parser.error("a command is missing")
