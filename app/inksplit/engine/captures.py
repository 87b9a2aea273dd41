"""A case's captures: reading them again, and what there is to say about them."""

from collections.abc import Sequence
from typing import Any

from inksplit.basics import Progress
from inksplit.case.capture import Capture
from inksplit.case.locating import locate, lost
from inksplit.imaging.captures import read_captures
from inksplit.imaging.scan import Scan
from inksplit.methods.alignment.transform import Alignment
from inksplit.storage import to_plain

LOOSE = 1.5  # pixels of error, above which the edges of strokes no longer coincide


def read_file(capture: Capture, progress: Progress) -> list[Scan]:
    """Every picture in a capture's file, checked against the hashes."""
    pictures = read_captures(
        locate(capture.evidence), locate(capture.header) if capture.header else None, progress
    )
    if pictures[0].sha256 != capture.evidence.sha256 or not 1 <= capture.number <= len(pictures):
        raise lost(capture.evidence)
    return pictures


def alignment_in_words(alignment: Alignment | None) -> str:
    """How a capture was placed, and the error that remains."""
    if not alignment:
        return "Not aligned."
    bent = " and bent to the page's curl" * bool(alignment.bend)
    how = {
        "same frame": "In the scan's frame, and not resampled",
        "automatic": f"Aligned {'from points by hand, then ' * bool(alignment.points)}automatically{bent}",
        "by hand": f"Aligned by hand through {len(alignment.points)} points{bent}",
    }[alignment.method]
    if alignment.error is None:
        return f"{how}. It shares too few marks with the scan for the error to be measured."
    return f"{how}. Nine in ten of {alignment.matches} matched places lie within {alignment.error:.2f} px."


def capture_in_words(capture: Capture) -> str:
    """Its kind, wavelength and alignment."""
    at = f" at {capture.wavelength:g} nm" if capture.wavelength else ""
    return f"{capture.kind.capitalize()}{at}. {alignment_in_words(capture.alignment)}"


def described(capture: Capture) -> dict[str, Any]:
    """As JSON, for a picture's provenance. It names files, but never the folders they are in."""
    files = [{"name": file.name, "sha256": file.sha256} for file in capture.files]
    facts = {"name": capture.name, "files": files, "band": capture.number, "wavelength": capture.wavelength}
    return facts | {"kind": capture.kind} | to_plain(capture.alignment or {})


def listed(captures: Sequence[Capture]) -> str:
    names = [each.name for each in captures]
    return ", ".join(names) if len(names) <= 4 else f"{names[0]}, {names[1]} and {len(names) - 2} more"


def capture_warnings(captures: Sequence[Capture], reached: float = 1) -> list[str]:
    """What weakens an analysis of these captures, all of which reach this share of the page."""
    errors = [each.alignment.error if each.alignment else None for each in captures]
    warnings = []
    if unchecked := [each for each, error in zip(captures, errors) if error is None]:
        warnings.append(f"The alignment of {listed(unchecked)} could not be measured; check it by eye.")
    if loose := [each for each, error in zip(captures, errors) if error and error > LOOSE]:
        worst = max(error or 0 for error in errors)
        warnings.append(
            f"The alignment of {listed(loose)} is off by up to {worst:.1f} px, which fringes strokes."
        )
    if reached < 0.98:
        warnings.append(
            f"Only {reached:.0%} of the page is in every capture; the rest is hatched, not analysed."
        )
    return warnings
