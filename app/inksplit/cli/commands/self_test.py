from argparse import ArgumentParser, Namespace

PURPOSE = "check this installation against known results"


def add(parser: ArgumentParser) -> None:
    """It has no options."""


def run(_: Namespace) -> int:
    from inksplit.selftest.checks import run_self_test

    passed, text = run_self_test()
    print(text)
    return int(not passed)
