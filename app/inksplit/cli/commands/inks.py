import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from inksplit import api
from inksplit.cli import options
from inksplit.cli.terminal import warn, watching
from inksplit.engine.kinds.inks import LEAD

PURPOSE = "group the strokes by ink, with no masks"


def add(parser: ArgumentParser) -> None:
    options.add_scan(
        parser, "a .png of labels: 0 for paper and unassigned ink, then one value for each group"
    )
    parser.add_argument("--region", type=options.region, metavar="L,T,R,B", help="map only here, in pixels")
    parser.add_argument("--table", type=Path, metavar="GROUPS.csv", help="write the groups as a table too")
    parser.add_argument("--json", action="store_true", help="print the groups as JSON")
    options.add_saving(parser)


def run(args: Namespace) -> None:
    settings = options.reading(args) | options.saving(args) | {"region": args.region, "table": args.table}
    with watching() as progress:
        result = api.inks(args.scan, args.output, progress=progress, **settings)
    warn(warnings := result.source.warnings)
    if args.json:
        print(json.dumps(result.ink_map.summary() | {"statement": LEAD, "warnings": warnings}))
        return
    for group in result.ink_map.groups:
        print(
            f"{group.value}  {group.name}: {group.share:.0%} of the ink, within "
            f"{','.join(map(str, group.box))}"
        )
    print(f"0  Unassigned: {result.ink_map.unplaced:.0%} of the ink\n{LEAD}")
