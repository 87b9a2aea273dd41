"""Recording a result, so that it can be checked."""

import hashlib
import platform
from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

import numpy as np

from inksplit import __version__
from inksplit.basics import Array, Pixels, Progress, Refusal, unwatched
from inksplit.case import edits, review
from inksplit.case.case import Case
from inksplit.case.history import Entry, now
from inksplit.case.locating import Lost
from inksplit.case.work import Record, Work
from inksplit.colour.table import full_scale
from inksplit.engine.kind import evaluate, is_begun, kind_of, title_of
from inksplit.engine.result import Result
from inksplit.engine.sources import Sources
from inksplit.methods.cleaning import steps as cleaning
from inksplit.storage import Blob, to_plain

PROBE = 64  # pixels along each side of the grid that a record keeps
BLOCKS, SMALLEST_BLOCK = 128, 8  # a record's blocks along the page's longer side, at most; pixels across one
READING = 2  # the revision of how files and ICC profiles become colours
LIBRARIES = ("numpy", "opencv-python-headless", "scikit-learn", "scipy", "tifffile", "imagecodecs", "pillow")


@cache
def _arithmetic() -> str:
    """A fingerprint of how this computer rounds, which differs between families of processor."""
    values = np.linspace(0.1, 3, 40 * 467).reshape(40, 467)
    sums = [np.log(each.T @ np.exp(each)).tobytes() for each in (values, values.astype(np.float32))]
    return hashlib.sha256(b"".join(sums)).hexdigest()[:8]


def software() -> dict[str, str]:
    from importlib.metadata import version

    system = {"Python": platform.python_version(), "system": f"{platform.system()} {platform.machine()}"}
    system["arithmetic"] = _arithmetic()
    return {"InkSplit": __version__, **system, **{name: version(name) for name in LIBRARIES}}


def revisions(kind: str) -> dict[str, int]:
    """Of every method that this release could use in such an analysis."""
    return {"cleaning": cleaning.REVISION, "reading": READING} | kind_of(kind).revisions


class Recorder:
    """Summarises a result's strips as they go by."""

    def __init__(self, result: Result) -> None:
        self._result = result
        self._hash = hashlib.sha256()
        self._probe: list[Array] = []
        self._side = max(-(-max(result.source.size) // BLOCKS), SMALLEST_BLOCK)
        self._blocks: list[Array] = []
        self._waiting: list[Pixels] = []  # rows that do not yet fill a row of blocks

    def _summarise(self, rows: Pixels) -> None:
        """Each block's least, greatest and mean value in each channel, all on 0 to 65535."""
        starts = np.arange(0, rows.shape[1], self._side)
        rows = rows.reshape(*rows.shape[:2], -1)
        counts = len(rows) * np.diff(starts, append=rows.shape[1])[:, None]
        least, most = np.minimum.reduceat(rows.min(0), starts), np.maximum.reduceat(rows.max(0), starts)
        mean = np.add.reduceat(rows.sum(0, np.uint32), starts, dtype=np.uint64) / counts
        self._blocks.append(np.rint(np.stack([least, most, mean], -1) * (65535 / full_scale(rows))))

    def _add(self, strip: Pixels) -> None:
        while len(strip):
            room = self._side - sum(map(len, self._waiting))
            self._waiting.append(strip[:room])
            if len(strip) >= room:
                self._summarise(np.concatenate(self._waiting))
                self._waiting = []
            strip = strip[room:]

    def strips(self, progress: Progress) -> Iterator[Pixels]:
        columns, rows = (
            (2 * np.arange(PROBE) + 1) * side // (2 * PROBE) for side in self._result.source.size
        )
        top = 0
        for strip in self._result.picture.strips(progress):
            self._hash.update(np.ascontiguousarray(strip, strip.dtype.newbyteorder("<")).data)
            inside = rows[(rows >= top) & (rows < top + len(strip))] - top
            self._probe.append(strip[inside][:, columns])
            self._add(strip)
            top += len(strip)
            yield strip
        if self._waiting:
            self._summarise(np.concatenate(self._waiting))

    def record(self) -> Record:
        """Once every strip has gone by."""
        result, cleaned = self._result, self._result.source.cleaned
        used, known = (
            ["reading", *["cleaning"] * bool(cleaned), *result.methods],
            revisions(result.analysis.kind),
        )
        probe, blocks = (Blob(np.concatenate(p).astype("<u2").tobytes()) for p in (self._probe, self._blocks))
        return Record(
            self._hash.hexdigest(),
            result.work.digest,
            {method: known[method] for method in used},
            result.finding,
            probe,
            blocks,
            to_plain(({"cleaning": cleaned} if cleaned else {}) | result.parameters),
            software(),
        )


def record_of(result: Result, progress: Progress = unwatched) -> Record:
    recorder = Recorder(result)
    deque(recorder.strips(progress), maxlen=0)
    return recorder.record()


def with_record(work: Work, record: Record) -> Work:
    return replace(work, analysis=replace(work.analysis, record=record))


def _record_if_finished(work: Work, sources: Sources, progress: Progress) -> Record | None:
    for page in work.pages:
        sources.plain(page, lambda _: progress(0))
    try:
        return record_of(evaluate(work, sources, lambda _: progress(0)), progress)
    except Lost:
        raise
    except Refusal:
        return None


def recorded(case: Case, sources: Sources, progress: Progress = unwatched, saved: Case | None = None) -> Case:
    """The case with a record for every analysis that gives a result. Unfinished ones are kept as they are.

    Evidence that cannot be read is refused, since that must not pass for an unfinished analysis, unless the
    analysis was unfinished already in the case as last `saved`.
    """
    begun = [work for work in case.works if is_begun(work) and not work.analysis.record]
    waiting = [work for work in begun if not review.is_read_only(case, work.analysis)]
    for done, work in enumerate(sorted(waiting, key=lambda work: work.page.id)):

        def advance(share: float, done: int = done) -> None:
            progress((done + share) / len(waiting))

        try:
            record = _record_if_finished(work, sources, advance)
        except Refusal:
            if not saved or all(old.analysis.record or old.basis != work.basis for old in saved.works):
                raise
            continue
        if record:
            case = edits.with_analysis(case, with_record(work, record).analysis)
    return case


def with_replaced_logged(saved: Case, case: Case) -> Case:
    """The history gains the results that the case has lost since it was `saved`, unless it has them."""
    kept = [
        entry.work.analysis.record
        for entry in case.history[len(saved.history) :]
        if entry.work and entry.event == "superseded"
    ]
    analyses = tuple(each for each in saved.analyses if each.record not in kept)
    return edits.with_superseded(replace(saved, analyses=analyses), case)


def with_results_logged(case: Case) -> Case:
    """The history gains each recorded result that is not the last it holds for that analysis."""
    logged = {e.analysis: (e.sha256, e.words) for e in case.history if e.event == "result"}
    entries = (
        Entry(now(), "result", record.finding, "", record.sha256, analysis=id_, subject=title_of(work))
        for work in case.works
        if (record := work.analysis.record)
        and logged.get(id_ := work.analysis.id) != (record.sha256, record.finding)
    )
    return edits.with_entries(case, *entries)


def recomputed(case: Case, sources: Sources, progress: Progress = unwatched) -> Case:
    """Every analysis recorded afresh by today's methods, with the old records kept in the history."""
    if review.handed_over(case):
        case = edits.with_entries(case, review.vouching(case, "reopened", "", "to be recomputed"))
    bare = replace(case, analyses=tuple(replace(each, record=None) for each in case.analyses))
    return with_results_logged(recorded(edits.with_superseded(case, bare), sources, progress))
