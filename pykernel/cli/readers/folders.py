"""A folder of documents, one a file. The folders directly inside it name the classes."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from pykernel.cli.readers.decoding import line_blocks
from pykernel.cli.readers.source import Batch, Source

_SYSTEM_FILES = ("thumbs.db", "desktop.ini", "__macosx")
_BATCH_FILES = 128


def read(source: Source) -> Iterator[Batch]:
    paths = list(documents(source))
    if not paths:
        expected = "a folder of files for each class" if source.labelled else "text files"
        raise source.error(f"holds no documents; expected {expected}")
    for start in range(0, len(paths), _BATCH_FILES):
        batch = paths[start : start + _BATCH_FILES]
        labels = [path.relative_to(source.name).parts[0] for path in batch if source.labelled]
        yield Batch([_text(source, path) for path in batch], labels, [str(p) for p in batch])


def documents(source: Source) -> Iterator[Path]:
    for entry in _entries(Path(source.name)):
        # A file beside the class folders, such as a README, belongs to no class.
        if entry.is_dir() or not source.labelled:
            yield from _files(entry)


def _files(path: Path) -> Iterator[Path]:
    if path.is_dir():
        for entry in _entries(path):
            yield from _files(entry)
    else:
        yield path


def _entries(folder: Path) -> list[Path]:
    return sorted(
        entry
        for entry in folder.iterdir()
        if not entry.name.startswith(".") and entry.name.lower() not in _SYSTEM_FILES
    )


def _text(source: Source, path: Path) -> str:
    return "\n".join(chain.from_iterable(line_blocks(source._replace(path=path)))).strip()
