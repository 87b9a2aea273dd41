"""What each command does and prints. Each imports only what it needs, to start quickly."""

import json
import os
import signal
import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from inksplit.basics import Cancelled, Progress


@contextmanager
def _progress() -> Iterator[Progress]:
    """A percentage on a terminal. Ctrl+C stops the job at its next step, so that it can tidy up."""
    interrupted: list[int] = []

    def show(share: float) -> None:
        if interrupted:
            raise Cancelled
        if sys.stderr.isatty():
            print(f"\r{share:4.0%}", end="", file=sys.stderr, flush=True)

    earlier = signal.signal(signal.SIGINT, lambda number, _: interrupted.append(number))
    try:
        yield show
    finally:
        signal.signal(signal.SIGINT, earlier)
        if sys.stderr.isatty():
            print("\r    \r", end="", file=sys.stderr, flush=True)


def _warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        print(f"Warning: {warning}", file=sys.stderr)


def _settings(args: Namespace) -> dict[str, Any]:
    from inksplit.api import Details, Levels

    return {
        "view": args.view,
        "page": args.page,
        "profile": args.profile,
        "levels": Levels(args.black, args.white, args.gamma),
        "save_case": args.save_case,
        "pack": args.pack,
        "details": Details(args.case_id, args.item_id, args.examiner, args.notes, args.transcription),
    }


def separate(args: Namespace) -> None:
    from inksplit import api

    settings = _settings(args)
    settings["cleaning"] = api.Cleaning(args.even_paper, args.denoise, args.fringes)
    with _progress() as progress:
        result = api.separate(
            args.scan, args.masks, args.output, method=args.method, progress=progress, **settings
        )
    _warn(result.source.scan.warnings)
    if result.fits[0].method == "faded":
        _warn(
            ["The undesired mask (value 3) is empty, so the desired ink was enhanced and none was removed."]
        )


def compare(args: Namespace) -> None:
    from inksplit import api

    with _progress() as progress:
        result = api.compare(
            args.scan, args.masks, args.output, pooling=args.pooling, progress=progress, **_settings(args)
        )
    assert result.comparison
    warnings = result.source.scan.warnings
    _warn(warnings)
    told = result.comparison.summary() | {"warnings": warnings}
    print(json.dumps(told) if args.json else result.comparison.statement)


def suggest(args: Namespace) -> None:
    from inksplit import api

    api.suggest(args.scan, args.output, region=args.region, page=args.page, profile=args.profile)


def survey(args: Namespace) -> None:
    from inksplit import api

    with _progress() as progress:
        result = api.survey(
            args.scan, args.output, view=args.view, page=args.page, profile=args.profile, progress=progress
        )
    _warn(result.source.scan.warnings)


def convert(args: Namespace) -> None:
    from inksplit import api

    with _progress() as progress:
        scan = api.convert(args.scan, args.output, page=args.page, profile=args.profile, progress=progress)
    _warn(scan.warnings)
    if args.json:
        facts = ("format", "size", "bits", "dpi", "colour_space", "page", "pages", "sha256", "warnings")
        print(json.dumps({name: getattr(scan, name) for name in facts}))


def verify(args: Namespace) -> int:
    from inksplit import api

    with _progress() as progress:
        verification = api.verify(args.case, progress)
    print(*verification.checks, sep="\n")
    print(verification.summary, file=sys.stdout if verification.passed else sys.stderr)
    return int(not verification.passed)


def report(args: Namespace) -> None:
    from inksplit import report

    with _progress() as progress:
        report.report(args.case, args.output, progress)


def exhibit(args: Namespace) -> None:
    from inksplit import report

    report.exhibit(
        args.case,
        args.output,
        analysis=args.analysis,
        page=args.page,
        region=args.region,
        caption=args.caption,
    )


def batch(args: Namespace) -> int:
    from inksplit import api

    with _progress() as progress:
        choices = {"analysis": args.analysis, "page": args.page, "profile": args.profile}
        manifest, outcomes = api.batch(args.case, args.scans, args.output, progress=progress, **choices)
    for outcome in outcomes:
        print(outcome, file=sys.stderr if outcome.error else sys.stdout)
    _warn(f"{o.scan}, page {o.page}: {o.flag}." for o in outcomes if o.flag)
    print(f"Manifest: {manifest.name}")
    return int(any(outcome.error for outcome in outcomes))


def self_test(_: Namespace) -> int:
    from inksplit.report.selftest import run_self_test

    passed, text = run_self_test()
    print(text)
    return int(not passed)


def window(args: Namespace) -> int:
    if sys.platform == "linux" and not any(map(os.getenv, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        from inksplit.cli.headless import demonstrate

        return demonstrate(args.path)
    from inksplit.gui.launch import launch

    return launch(args.path)
