from inksplit.engine.kind import all_kinds
from inksplit.engine.rates import rates_of
from inksplit.storage import resource
from validation.benchmarks.rates import counted


def test_no_method_is_newer_than_its_rates():
    revisions = {method: number for kind in all_kinds() for method, number in kind.revisions.items()}
    measured = {path.stem: rates_of(path.stem).revision for path in resource("rates").glob("*.json")}
    assert measured.items() <= revisions.items()


def test_a_count_carries_its_exact_interval():
    rate = counted("Real", "pairs called different", [False] * 42, simulated=False)
    assert rate.words == "Real: 0 of 42 pairs called different (95% interval 0.0% to 8.4%)."
