"""A folder of documents, one a file. The folders directly inside it name the classes."""

from collections.abc import Iterator
from pathlib import Path

from pykernel._core import MAX_TEXT_LENGTH
from pykernel.cli.readers.decoding import line_blocks
from pykernel.cli.readers.source import Batch, Source

_SYSTEM_FILES = ("thumbs.db", "desktop.ini", "__macosx")
_BATCH_FILES = 128


def read(source: Source) -> Iterator[Batch]:
    paths = list(documents(source))
    if not paths:
        expected = "a folder of files for each class" if source.labelled else "text files"
        raise source.error(f"holds no documents; expected {expected}")
    texts: list[str] = []
    first = length = 0
    for end, path in enumerate(paths, 1):
        texts.append(_text(source._replace(path=path)))
        length += len(texts[-1])
        if len(texts) == _BATCH_FILES or length > MAX_TEXT_LENGTH or end == len(paths):
            batch = paths[first:end]
            labels = [each.relative_to(source.name).parts[0] for each in batch if source.labelled]
            yield Batch(texts, labels, [str(each) for each in batch])
            texts, first, length = [], end, 0


def documents(source: Source) -> Iterator[Path]:
    root = Path(source.name)
    for entry in _entries(root):
        # A file beside the class folders, such as a README, belongs to no class.
        if entry.is_dir() or not source.labelled:
            yield from _files(entry, (root.resolve(),))


def _files(path: Path, parents: tuple[Path, ...]) -> Iterator[Path]:
    if not path.is_dir():
        yield path
        return
    folder = path.resolve()
    if folder in parents:
        raise ValueError(f"{path}: is a link to a folder that holds it")
    for entry in _entries(path):
        yield from _files(entry, (*parents, folder))


def _entries(folder: Path) -> list[Path]:
    return sorted(
        entry
        for entry in folder.iterdir()
        if not entry.name.startswith(".") and entry.name.lower() not in _SYSTEM_FILES
    )


def _text(document: Source) -> str:
    parts: list[str] = []
    length = -1  # the last line has no end
    for lines in line_blocks(document):
        parts.append("\n".join(lines))
        length += len(parts[-1]) + 1
        if length > MAX_TEXT_LENGTH:
            raise document.too_long("the document")
    return "\n".join(parts).strip()
