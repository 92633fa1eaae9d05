"""The model file: a nested dict of JSON values and arrays, in the safetensors layout.

Eight bytes give the length of a JSON header, and the raw arrays follow it. The header opens with
a checksum of every byte after that checksum. See docs/architecture.md.
"""

from __future__ import annotations

import mmap
import os

from pykernel._migrations import upgrade

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Buffer
    from typing import Any

    import numpy as np
    from numpy.typing import NDArray

    # What a file holds. A model touches it only to save its typed parts, and to build them again.
    State = dict[str, Any]
    # Named arrays, which the core reads in place. It checks their dtypes.
    Tables = dict[str, Buffer | NDArray[np.generic]]

FORMAT_VERSION = 2

_OPENING = b'{"__metadata__":{"pykernel_xxh3":"'
_CHECKSUM = slice(8 + len(_OPENING), 8 + len(_OPENING) + 16)
_ALIGNMENT = 64
_FORMATS = {
    **{"U8": "B", "U16": "H", "U32": "I", "U64": "Q"},
    **{"I8": "b", "I16": "h", "I32": "i", "I64": "q"},
    **{"F32": "f", "F64": "d"},
}
_DTYPES = {code: dtype for dtype, code in _FORMATS.items()}


class ModelError(ValueError):
    """A model file is damaged, from a newer version, or not a model at all."""


def encode(state: State) -> list[bytes | memoryview]:
    """The file's contents, in pieces."""
    import json

    import xxhash

    arrays: dict[str, memoryview] = {}
    values = _extract_arrays(state, "", arrays)
    header: State = {
        "__metadata__": {
            "pykernel_xxh3": "0" * 16,
            "format_version": str(FORMAT_VERSION),
            "values": json.dumps(values, default=_plain),
        }
    }
    # The layout allows no gaps. In this order each array is as aligned as its length allows.
    pieces = []
    offset = 0
    for name, view in sorted(arrays.items(), key=lambda item: -_alignment(item[1].nbytes)):
        header[name] = {
            "dtype": _dtype_of(view),
            "shape": view.shape,
            "data_offsets": [offset, offset + view.nbytes],
        }
        offset += view.nbytes
        pieces.append(view.cast("B") if view.nbytes else memoryview(b""))

    text = json.dumps(header, separators=(",", ":")).encode()
    text += b" " * (-(8 + len(text)) % _ALIGNMENT)
    head = bytearray(len(text).to_bytes(8, "little") + text)
    checksum = xxhash.xxh3_64(head[_CHECKSUM.stop :])
    for piece in pieces:
        checksum.update(piece)
    head[_CHECKSUM] = checksum.hexdigest().encode()
    return [bytes(head), *pieces]


def decode(contents: bytes | mmap.mmap | memoryview) -> State:
    """The state, whose arrays are flat views into `contents`."""
    import json  # slow to import, and the jieba drop-in opens no model

    import xxhash

    view = memoryview(contents)
    _require_opening(view)
    if view[_CHECKSUM] != xxhash.xxh3_64_hexdigest(view[_CHECKSUM.stop :]).encode():
        raise ModelError("the model is damaged or incomplete: its checksum does not match")

    header_end = 8 + int.from_bytes(view[:8], "little")
    header = json.loads(view[8:header_end].tobytes())
    metadata = header.pop("__metadata__")
    version = int(metadata["format_version"])
    if version > FORMAT_VERSION:
        raise ModelError("the model was saved by a newer version: upgrade pykernel")

    state: State = json.loads(metadata["values"])
    for name, layout in header.items():
        *parents, leaf = name.split("/")
        node = state
        for parent in parents:
            node = node[parent]
        start, stop = layout["data_offsets"]
        code: Any = _FORMATS[layout["dtype"]]
        node[leaf] = view[header_end:][start:stop].cast(code)
    upgrade(state, version)
    return state


def checksum_of(path: str | os.PathLike[str]) -> str:
    """The checksum that a file's header gives."""
    with open(path, "rb") as file:  # noqa: PTH123 (pathlib is slow to import)
        return file.read(_CHECKSUM.stop)[_CHECKSUM].decode()


def read_file(path: str | os.PathLike[str]) -> bytes | memoryview:
    """A model file's contents, in pages of this process's own, which its forks share."""
    from contextlib import suppress

    with open(os.fspath(path), "rb") as file:  # noqa: PTH123 (pathlib is slow to import)
        opening = file.read(_CHECKSUM.start)
        _require_opening(opening)  # before gigabytes of something else are read
        if not file.seekable():
            return opening + file.read()
        # Unlike bytes, whole pages keep the arrays aligned.
        pages = mmap.mmap(-1, file.seek(0, os.SEEK_END), access=mmap.ACCESS_COPY)
        if hasattr(mmap, "MADV_HUGEPAGE"):  # fewer faults: four times as quick
            with suppress(OSError):
                pages.madvise(mmap.MADV_HUGEPAGE)
        file.seek(0)
        size = file.readinto(pages)
    return memoryview(pages)[:size].toreadonly()


def map_file(path: str | os.PathLike[str]) -> bytes | mmap.mmap:
    with open(os.fspath(path), "rb") as file:  # noqa: PTH123 (pathlib is slow to import)
        if os.fstat(file.fileno()).st_size == 0:  # an empty file or a pipe cannot be mapped
            return file.read()
        return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)


def _dtype_of(view: memoryview) -> str:
    if view.format in ("l", "L"):  # C's long has 32 bits on Windows, and 64 elsewhere
        return f"{'I' if view.format == 'l' else 'U'}{8 * view.itemsize}"
    return _DTYPES[view.format]


def _require_opening(contents: bytes | memoryview) -> None:
    if contents[8 : _CHECKSUM.start] != _OPENING:
        raise ModelError("not a pykernel model")


def _extract_arrays(state: State, prefix: str, arrays: dict[str, memoryview]) -> State:
    """Move the arrays into `arrays`, and return the rest."""
    values = {}
    for key, value in state.items():
        if isinstance(value, dict):
            values[key] = _extract_arrays(value, f"{prefix}{key}/", arrays)
        elif getattr(value, "ndim", 0) > 0:
            arrays[prefix + key] = memoryview(value)
        else:
            values[key] = value
    return values


def _plain(value: object) -> object:
    if hasattr(value, "item"):  # NumPy's scalars
        return value.item()
    raise TypeError(f"a model file cannot hold the {type(value).__name__} {value!r}: use pickle")


def _alignment(size: int) -> int:
    return min(size & -size, _ALIGNMENT) or _ALIGNMENT
