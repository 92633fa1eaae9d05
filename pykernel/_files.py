"""Writing a file whole or not at all."""

import errno
import os
import shutil
import stat
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import BinaryIO

_ANY_WRITER = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH


def replacing(path: str | os.PathLike[str]) -> AbstractContextManager[BinaryIO]:
    """A new file that takes the place of `path` only if the block finishes.

    A device, a pipe or an open descriptor such as /dev/stdout is written to, not replaced.
    """
    require_writable(path)
    descriptor = _descriptor_of(Path(path))
    if descriptor is not None:  # opened anew, it would empty a file that the shell appends to
        return os.fdopen(os.dup(descriptor), "wb")
    if Path(path).exists() and not Path(path).is_file():
        return Path(path).open("wb")
    return _drafting(path)


def require_writable(path: str | os.PathLike[str]) -> None:
    """Renaming over a read-only file would succeed, so its permissions are checked here."""
    try:
        mode = Path(path).stat().st_mode  # raises for a loop of links
    except FileNotFoundError:
        return
    is_read_only = not (mode & _ANY_WRITER and os.access(path, os.W_OK))
    if is_read_only and _descriptor_of(Path(path)) is None:
        raise PermissionError(errno.EACCES, "the file is read-only", os.fspath(path))
    if os.name == "nt" and stat.S_ISREG(mode):
        with _blaming_another_program(path):
            Path(path).open("r+b").close()


@contextmanager
def _blaming_another_program(path: str | os.PathLike[str]) -> Iterator[None]:
    """Windows refuses to write or replace a file that is open, and says only "access is denied"."""
    try:
        yield
    except PermissionError as error:
        if os.name != "nt":
            raise
        cause = "it is in use or protected: if Excel or another program has it open, close it there"
        raise PermissionError(errno.EACCES, cause, os.fspath(path)) from error


def _descriptor_of(path: Path) -> int | None:
    """The number of the open descriptor that `path` leads to, if it leads to one."""
    while path.exists():
        folder = path.parent.resolve()
        if folder == Path("/dev/fd").resolve():
            return int(path.name)
        if not path.is_symlink():
            break
        path = folder / path.readlink()
    return None


@contextmanager
def _drafting(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    target = Path(path).resolve()
    draft = target.with_name(f".pykernel-{os.urandom(8).hex()}.tmp")
    try:
        with draft.open("xb", buffering=0) as held:
            if target.exists():
                shutil.copymode(target, draft)
            with open(held.fileno(), "wb", closefd=False) as file:  # the block may close it
                yield file
            os.fsync(held.fileno())
        with _blaming_another_program(path):
            draft.replace(target)
    except OSError as error:
        if error.filename == str(draft):
            error.filename = os.fspath(path)
        raise
    finally:
        draft.unlink(missing_ok=True)
