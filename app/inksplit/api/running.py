"""The one path from a program's request to a result, its picture file and its case."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from inksplit.api.reading import Opened, files
from inksplit.basics import File, Pixels, Progress, Refusal, unwatched
from inksplit.case import edits
from inksplit.case.case import Case, Header
from inksplit.engine.export import export_result, write_result
from inksplit.engine.kind import evaluate
from inksplit.engine.records import record_of, with_record, with_results_logged
from inksplit.engine.result import Result
from inksplit.imaging.write import check_suffix
from inksplit.repeatable import repeatable
from inksplit.storage import is_folder, protect, together

READING = 0.3  # of a job's time


@dataclass(frozen=True)
class Details:
    """What a saved case says of itself, and of the scan's item."""

    case_id: str = ""
    item_id: str = ""
    examiner: str = ""
    notes: str = ""
    transcription: str = ""


@dataclass(frozen=True)
class Outputs:
    picture: File | None = None
    case: File | None = None
    details: Details | None = None
    pack: bool = False

    def check(self, inputs: list[Path]) -> None:
        """Refuse what can be refused before any work is done."""
        for target in files(self.picture, self.case):
            protect(target, inputs)
        if self.picture is not None:
            check_suffix(Path(self.picture))
        if self.case is not None:
            from inksplit.case.file import SUFFIX

            path = Path(self.case)
            if path.suffix != SUFFIX or not is_folder(path.parent):
                raise Refusal(f"{path.name} cannot be a case; end it in {SUFFIX}, in a folder that exists.")
        elif self.pack:
            raise Refusal("There is no case to pack the scan into; name one to save.")


def _with_details(case: Case, details: Details) -> Case:
    item = replace(case.items[0], number=details.item_id, transcription=details.transcription)
    return replace(
        edits.with_item(case, item), header=Header(details.case_id, details.examiner, notes=details.notes)
    )


def _save(result: Result, case: Case, outputs: Outputs, progress: Progress) -> None:
    from inksplit.case.file import protect_work, save_case

    assert outputs.case is not None
    protect_work(Path(outputs.case), case, outputs.pack)
    with together():  # or a case that cannot be written would leave the old one without its export
        if outputs.picture is None:
            entries, work = [], with_record(result.work, record_of(result, progress))
        else:
            entry = export_result(result, Path(outputs.picture), case, progress)
            entries, work = [entry], entry.work or result.work
        case = with_results_logged(edits.with_analysis(case, work.analysis))
        save_case(edits.with_entries(case, *entries), Path(outputs.case), outputs.pack)


@repeatable()
def run(
    inputs: list[Path],
    open_: Callable[[Progress], Opened],
    paint: Callable[[Opened], Case],
    outputs: Outputs,
    progress: Progress,
) -> Result:
    """`paint` gives the opened case with its one analysis. `inputs` are never written over."""
    outputs.check(inputs)
    opened = open_(lambda share: progress(READING * share))
    case = _with_details(paint(opened), outputs.details or Details())
    result = evaluate(case.works[0], opened.sources, lambda _: progress(READING))

    def writing(share: float) -> None:
        progress(READING + (1 - READING) * share)

    if outputs.case is not None:
        _save(result, case, outputs, writing)
    elif outputs.picture is not None:
        write_result(result, Path(outputs.picture), case, writing)
    return result


@repeatable()
def pixels(result: Result) -> Pixels:
    """A result's whole picture, exactly as it is exported."""
    return np.concatenate(list(result.picture.strips(unwatched)))
