"""A page as it was read."""

from dataclasses import replace
from pathlib import Path

from inksplit.api.reading import files, profile_of
from inksplit.api.running import READING, Outputs
from inksplit.basics import File, Progress, unwatched
from inksplit.engine.export import write_srgb
from inksplit.engine.sources import plain_source
from inksplit.imaging.read import read_scan
from inksplit.imaging.scan import Scan
from inksplit.profiles.profile import Profile
from inksplit.repeatable import repeatable


@repeatable()
def convert(
    scan: File,
    output: File,
    *,
    page: int = 1,
    profile: File | Profile | None = None,
    ppi: float | None = None,
    progress: Progress = unwatched,
) -> Scan:
    """Write the upright page as 16-bit sRGB, and give what was read."""
    Outputs(output).check(files(scan, profile))
    read = read_scan(Path(scan), page, lambda share: progress(READING * share), ppi)
    source = replace(plain_source(read), profile=profile_of(profile))
    write_srgb(source, read.dpi, Path(output), lambda share: progress(READING + (1 - READING) * share))
    return read
