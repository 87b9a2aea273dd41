"""Files on disk: atomic writing, hashing, JSON, and where the program's own files live."""

import errno
import hashlib
import json
import os
import secrets
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, TypeVar

import msgspec
import numpy as np

from inksplit.basics import Refusal

T = TypeVar("T")
MAX_PATH = 260  # Windows calls a path this long missing, unless an administrator has allowed long paths


def _remedy(error: OSError, path: Path) -> str:
    """What to do about a failure to write `path`."""
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return "free some space or choose another drive"
    if isinstance(error, PermissionError) and os.path.isfile(path):  # noqa: PTH113, which never raises
        return "close it if it is open in another program, or choose another name"
    longest = max(len(str(Path(name).absolute())) for name in (path, error.filename or path))
    if error.errno == errno.ENAMETOOLONG or (sys.platform == "win32" and longest >= MAX_PATH):
        return "choose a shorter name, or a folder with a shorter path"
    return "choose another name or folder"


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is whole and on the disk."""
    draft = path.with_name(f".inksplit-{secrets.token_hex(6)}.part")
    try:
        file = draft.open("x+b")
        try:
            with file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        cause = error.strerror or error
        raise Refusal(f"{path.name} could not be written ({cause}); {_remedy(error, path)}.") from error


@contextmanager
def reading(path: Path) -> Iterator[BinaryIO]:
    if path.is_dir():
        raise Refusal(f"{path.name or path} is a folder; name the files in it instead.")
    try:
        file = path.open("rb")
    except OSError as error:
        raise Refusal(
            f"{path.name or path} could not be opened ({error.strerror}); check its name and permissions."
        ) from error
    with file:
        yield file


def protect(target: Path, sources: Iterable[Path]) -> None:
    """Refuse to write over an input, under whatever name or link it is reached."""
    for source in sources:
        if target.exists() and source.exists() and target.samefile(source):
            raise Refusal(f"Writing there would overwrite the input {source.name}; choose another name.")


def sha256(path: Path) -> str:
    with reading(path) as file:
        return hashlib.file_digest(file, "sha256").hexdigest()  # type: ignore[call-overload]


class Blob:
    """Bytes that a file keeps apart from its JSON, once however often they are used, under their SHA-256."""

    def __init__(self, data: bytes) -> None:
        self.data, self.digest = data, hashlib.sha256(data).hexdigest()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Blob) and other.digest == self.digest

    def __hash__(self) -> int:
        return hash(self.digest)


def to_plain(value: object, blobs: set[Blob] | None = None) -> Any:
    """Frozen values and their arrays, as JSON's own types. The blobs met on the way are added to `blobs`."""

    def plain(part: Any) -> Any:
        if not isinstance(part, Blob):
            return part.tolist()
        if blobs is not None:
            blobs.add(part)
        return part.digest

    return msgspec.to_builtins(value, enc_hook=plain)


def to_json(value: object, blobs: set[Blob] | None = None) -> bytes:
    """Bytes of a file's name that are not text become "?"; evidence is found by its hash all the same."""
    text = json.dumps(to_plain(value, blobs), ensure_ascii=False, allow_nan=False, separators=(",", ":"))
    return text.encode(errors="replace")


def from_json(data: bytes, kind: type[T], blobs: Callable[[str], Blob] | None = None) -> T:
    """Arrays come back as float64. Raises msgspec.DecodeError where the data is not a `kind`."""

    def rebuilt(wanted: type, plain: Any) -> object:
        return blobs(plain) if blobs and wanted is Blob else np.array(plain, np.float64)

    return msgspec.json.decode(data, type=kind, dec_hook=rebuilt)


def digest_of(value: object) -> str:
    """The SHA-256 of a value's JSON, in which 2 and 2.0 are one number and keys are sorted."""

    def number(text: str) -> float:
        return int(exact) if (exact := float(text)).is_integer() else exact

    plain = json.loads(to_json(value), parse_float=number)
    return hashlib.sha256(json.dumps(plain, sort_keys=True, separators=(",", ":")).encode()).hexdigest()


def resource(name: str) -> Path:
    """A shipped file: inside the package when installed, at the top of the repository in a checkout."""
    package = Path(__file__).parent
    inside = package / "resources"
    return (inside if inside.is_dir() else package.parents[1] / "resources") / name


def user_folder(name: str) -> Path:
    """A folder of this user's settings, profiles or recovery files. INKSPLIT_HOME moves them all."""
    from platformdirs import user_data_path

    folder = Path(os.environ.get("INKSPLIT_HOME") or user_data_path("InkSplit", appauthor=False)) / name
    folder.mkdir(parents=True, exist_ok=True)
    return folder
