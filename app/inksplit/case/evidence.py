"""A file that a case rests on."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import msgspec

Digest = Annotated[str, msgspec.Meta(pattern="^[0-9a-f]{64}$")]  # SHA-256
Id = int  # of an item, page, capture, ink, analysis or exhibit: from 1, and unique among its own kind


@dataclass(frozen=True)
class Evidence:
    """A file, known by its content. The paths say only where to look first."""

    name: str
    sha256: Digest
    length: int  # in bytes
    path: str
    packed_in: str = ""  # a case file that holds a copy


def evidence_at(path: Path, digest: str) -> Evidence:
    name = path.name.encode(errors="replace").decode()
    return Evidence(name, digest, path.stat().st_size, str(path.resolve()))
