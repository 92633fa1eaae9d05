"""A folder of documents, one a file. The folders directly inside it name the classes."""

from collections.abc import Iterator
from itertools import compress
from pathlib import Path

from pykernel._core import MAX_TEXT_LENGTH
from pykernel.cli.input.source import Batch, Columns, Source
from pykernel.tables.decoding import text_blocks
from pykernel.tables.file import TableFile

_SYSTEM_FILES = ("thumbs.db", "desktop.ini", "__macosx")
_BATCH_FILES = 128


def read(source: Source) -> Iterator[Batch]:
    if source.text_column or source.label_column or source.file.sheet:
        raise source.error("a folder has no columns or sheets")
    paths = list(documents(source))
    if not paths:
        expected = "a folder of files for each class" if source.labelled else "text files"
        raise source.error(f"holds no documents; expected {expected}")
    texts: list[str] = []
    first = 0
    length = 0
    for end, path in enumerate(paths, 1):
        texts.append(_text(source.file._replace(path=path)))
        length += len(texts[-1])
        if len(texts) == _BATCH_FILES or length > MAX_TEXT_LENGTH or end == len(paths):
            batch = _batch(source, paths[first:end], texts)
            if batch.texts:
                yield batch
            texts = []
            first = end
            length = 0


def _batch(source: Source, paths: list[Path], texts: list[str]) -> Batch:
    labels = []
    if source.labelled:
        for path, text in zip(paths, texts, strict=True):
            if not text:
                source.warn(f"left out {path} for having no text")
        paths = list(compress(paths, texts))
        texts = list(filter(None, texts))
        labels = [path.relative_to(source.file.name).parts[0] for path in paths]
    return Batch(texts, Columns(("file",)), labels=labels, files=[str(path) for path in paths])


def documents(source: Source) -> Iterator[Path]:
    root = Path(source.file.name)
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


def _text(document: TableFile) -> str:
    text = ""
    for block in text_blocks(document):
        text += block
        if len(text) > MAX_TEXT_LENGTH:
            raise document.too_long("the document")
    return text.strip()
