"""Further pictures of a page, such as infrared ones, and an analysis's choice among them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

from inksplit.case.evidence import Evidence, Id
from inksplit.methods.alignment.transform import Alignment


@dataclass(frozen=True)
class Capture:
    """One grey or colour picture, or one page of a stack."""

    id: Id
    evidence: Evidence
    number: int = 1  # within the file, from 1
    name: str = ""
    wavelength: float | None = None  # nm
    kind: Literal["reflectance", "luminescence"] = "reflectance"
    alignment: Alignment | None = None  # None until it has been placed
    header: Evidence | None = None  # the second file of an ENVI cube

    @property
    def files(self) -> list[Evidence]:
        return [self.evidence, *filter(None, [self.header])]

    @property
    def digests(self) -> tuple[str, ...]:
        return tuple(each.sha256 for each in self.files)

    @property
    def basis(self) -> tuple[object, ...]:
        """All of it that can alter a result."""
        return self.id, self.digests, self.number, self.kind, self.alignment

    def with_files(self, change: Callable[[Evidence], Evidence]) -> "Capture":
        return replace(self, evidence=change(self.evidence), header=self.header and change(self.header))


@dataclass(frozen=True)
class Bands:
    """What an analysis looks at besides the scan."""

    captures: tuple[Id, ...] = ()
    three: tuple[int, ...] = ()  # for a method that takes just three: places among all its bands, from 0
