from dataclasses import replace

import pytest

from inksplit import api
from inksplit.basics import Refusal
from inksplit.engine.rates import Rates, all_rates, rates_of
from inksplit.report.sections.separate import SECTION
from validation.benchmarks.rates import counted, figure, revisions
from validation.publishing import BLOCK, MANUAL, with_real_kept, with_tables

UNMEASURED = {"survey"}  # it is for looking, and has no result that could be wrong
REMEDY = "run tests/validation/run --data FOLDER"


def test_every_method_has_rates():
    for method in revisions().keys() - UNMEASURED:
        assert method in all_rates(), REMEDY
        assert rates_of(method).rows and method in rates_of(method).revisions


@pytest.mark.parametrize("method", all_rates())
def test_no_method_is_newer_than_its_rates(method):
    assert rates_of(method).revisions.items() <= revisions().items(), REMEDY


def test_the_manual_shows_all_the_rates_as_the_file_has_them():
    manual = MANUAL.read_text("utf-8")
    assert with_tables(manual, all_rates()) == manual, REMEDY
    shown = {(block[2], method) for block in BLOCK.finditer(manual) for method in block[3].split()}
    for method, rates in all_rates().items():
        assert (("rates", method) in shown) == bool(rates.rows)
        assert (("figures", method) in shown) == bool(rates.figures)


@pytest.mark.parametrize("method", ["overlap", "svm", "density"])
def test_a_report_quotes_the_rates_of_the_method_used(scan, masks, method):
    (described,) = SECTION.methods(api.separate(scan, masks, method=method))
    said = [block.text for block in described.errors]
    assert all(row.words in said for row in rates_of(method).of(""))


def test_a_count_carries_its_exact_interval():
    rate = counted("Real", "pairs called different", [False] * 42, simulated=False)
    assert rate.words == "Real: 0 of 42 pairs called different (95% interval 0.0% to 8.4%)."


def test_a_block_is_written_afresh_and_the_prose_is_left():
    rates = {"a": Rates({}, "", "", figures=(figure("Flat|bed", "Error", 1.2, False),))}
    manual = "Before\n<!-- figures a -->\n{}<!-- end -->\nAfter"
    table = "| Data | Error |\n|---|---|\n| Flat\\|bed | 1.20 |\n"
    assert with_tables(manual.format("stale\n"), rates) == manual.format(table)


def test_real_figures_are_kept_only_for_the_revision_that_they_measured():
    published = rates_of("overlap")
    simulated = replace(
        published,
        real="",
        rows=tuple(row for row in published.rows if row.simulated),
        figures=tuple(each for each in published.figures if each.simulated),
    )
    assert with_real_kept("overlap", simulated) == published
    with pytest.raises(Refusal, match="earlier revision"):
        with_real_kept("overlap", replace(simulated, revisions={"overlap": 99}))
