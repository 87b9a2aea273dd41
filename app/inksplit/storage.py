"""Files on disk: atomic writing, hashing, JSON, and where the program's own files live."""

import hashlib
import json
import os
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, TypeVar

import msgspec
import numpy as np

from inksplit.basics import Refusal

T = TypeVar("T")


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
        raise Refusal(
            f"{path.name} could not be written ({error.strerror or error}); choose another folder or free "
            "some space."
        ) from error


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


def to_plain(value: object) -> Any:
    """Frozen values and their arrays, as JSON's own types."""
    return msgspec.to_builtins(value, enc_hook=lambda array: array.tolist())


def to_json(value: object) -> bytes:
    """Bytes of a file's name that are not text become "?"; evidence is found by its hash all the same."""
    text = json.dumps(to_plain(value), ensure_ascii=False, allow_nan=False, separators=(",", ":"))
    return text.encode(errors="replace")


def from_json(data: bytes, kind: type[T]) -> T:
    """Arrays come back as float64. Raises msgspec.DecodeError where the data is not a `kind`."""
    return msgspec.json.decode(data, type=kind, dec_hook=lambda _, rows: np.array(rows, np.float64))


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
