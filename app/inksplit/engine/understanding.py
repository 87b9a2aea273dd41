"""What a pass found under each brush, and what the examiner should be warned of, in words."""

from dataclasses import dataclass, replace

import numpy as np

from inksplit.basics import Vector
from inksplit.case.work import Work
from inksplit.colour.srgb import OFFSET
from inksplit.engine.passes import Fit
from inksplit.engine.sources import Source, mask_of
from inksplit.methods.removal import checks
from inksplit.methods.removal.inks import RAREST, Ink, pens

NOTABLE = 0.15  # the share of painted pixels that earns a warning


@dataclass(frozen=True)
class Found:
    """An ink, or the rest of what lies under a brush."""

    where: str  # the painted ink's name, or "Not painted"
    fate: str
    share: float  # of the ink there
    colour: Vector | None  # of an average stroke, in the scan's own channels


def swatch(source: Source, colour: Vector) -> str:
    """As #rrggbb, for the screen."""
    shown = source.to_screen(np.resize(colour, (1, 3)).astype(np.float32))
    return "#" + bytes(np.rint(255 * shown[0]).astype(np.uint8)).hex()


def understood(work: Work, source: Source, step: int, fit: Fit) -> list[Found]:
    reading = fit.reading
    assert reading
    paper, names = reading.evened.paper.usual[: source.channels], []
    for role, brushes in (("desired", reading.marks.keep), ("undesired", reading.marks.remove)):
        painted = [ink.name for ink in work.playing(role, step) if mask_of([ink], work.page, source.size)]
        names += painted if brushes else ["The rest of the page"]

    def found(where: str, fate: str, ink: Ink) -> Found:
        return Found(where, fate, ink.share, ink.curve.stroke[: len(paper)] * (paper + OFFSET) - OFFSET)

    rows = []
    for brush, (name, pixels) in enumerate(zip(names, reading.keep + reading.remove)):
        own, aside = ([ink for ink in inks if ink.brush == brush] for inks in (reading.inks, reading.aside))
        for pen in pens(own):
            share = min(sum(ink.share for ink in own if ink.hue is pen.hue), 1)
            rows.append(found(name, "removed" if pen.removed else "kept", replace(pen, share=share)))
        rows += [found(name, "set aside, as not meant", ink) for ink in aside if ink.share > RAREST]
        if (rest := 1 - pixels.share(np.any([pixels.of(ink, 1) for ink in own + aside], axis=0))) > RAREST:
            rows.append(Found(name, "set aside: overlaps and strays", rest, None))
    return rows + [found("Not painted", "kept", ink) for ink in reading.inks if ink.brush is None]


def warnings_of(fit: Fit) -> list[str]:
    reading, said = fit.reading, []
    if not reading:
        return []
    if (share := checks.surviving(reading, fit.after)) > NOTABLE:
        said.append(f"{share:.0%} of the painted cover survives; paint more of it, where it lies alone.")
    if (share := checks.fading(reading, fit.after)) > NOTABLE:
        said.append(f"{share:.0%} of the painted writing fades, so covered writing may be lost too.")
    if any(ink.share > RAREST for ink in reading.aside):
        said.append("Another ink under the undesired brush stays, as little of it is painted.")
    if reading.one_hue:
        said.append("The inks have one hue, and are told apart by darkness alone.")
    if (share := checks.blind_share(reading, fit.uncovered)) > NOTABLE:
        said.append(f"Under {share:.0%} of the painted cover, writing cannot be told from none.")
    return said
