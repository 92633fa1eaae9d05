"""The texts and word lists that the bundled models learn from. No test set is among them."""

import json
import lzma
from dataclasses import dataclass
from importlib.metadata import distribution
from pathlib import Path
from typing import NamedTuple

OWN = Path(__file__).with_name("data")


class Listed(NamedTuple):
    frequency: int
    tag: str


class Example(NamedTuple):
    text: str
    label: str


@dataclass(frozen=True)
class Data:
    """The folder of public corpora that docs/benchmarks.md describes."""

    folder: Path

    def lines(self, name: str) -> list[str]:
        return _lines(lzma.decompress((self.folder / name).read_bytes()).decode())

    def examples(self, name: str, field: str = "label") -> list[Example]:
        rows = map(json.loads, self.lines(f"{name}.jsonl.xz"))
        return [Example(row["text"], row.get(field, "")) for row in rows]

    def texts(self, *names: str) -> list[str]:
        return [example.text for name in names for example in self.examples(name)]

    def news(self) -> list[str]:
        return self.lines("text/news-2023.txt.xz")

    def posts(self) -> list[str]:
        return self.lines("emotion/weibo-unlabelled.txt.xz")


REVIEWS = tuple(f"reviews/{name}-train" for name in ("shopping", "books", "phones", "titled"))


def package_lines(package: str, name: str) -> list[str]:
    path = Path(str(distribution(package).locate_file(f"{package}/{name}")))
    return _lines(path.read_text(encoding="utf-8"))


def own_lines(name: str) -> list[str]:
    """Of a file written for these recipes, without its comments."""
    lines = _lines((OWN / name).read_text(encoding="utf-8"))
    return [line for line in lines if not line.startswith("#")]


def word_list(package: str) -> dict[str, Listed]:
    """jieba's dictionary, or cutword's."""
    rows = (line.split() for line in package_lines(package, "dict.txt"))
    return {row[0]: Listed(int(row[1]), row[2]) for row in rows if len(row) == 3}


def _lines(text: str) -> list[str]:
    return [line.strip() for line in text.split("\n") if line.strip()]


def new_words() -> dict[str, str]:
    """Each with its part of speech."""
    rows = (line.split(":", 1) for line in own_lines("new_words.txt"))
    return {word: tag for tag, words in rows for word in words.split()}
