"""Lines of cells: CSV and TSV with whichever separator they use, and fastText's lines."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from itertools import islice

from pykernel._core import MAX_TEXT_LENGTH
from pykernel.tables.file import TOP_ROWS, Block, Table, TableFile

SEPARATORS = "\t,;|"  # a tie goes to the format's own, and then to the first
OWN_SEPARATORS = {"csv": ",", "tsv": "\t"}
SAMPLE_LENGTH = 100_000  # of each line that the separator is found from
_FENCE = re.compile(r"\s*```+ ?[A-Za-z]*\s*")
_FASTTEXT_LABEL = re.compile(r"(?<!\S)__label__([^\s,]+)(?:\s*,)?")


def first_lines(file: TableFile, blocks: Iterator[list[str]], least: int) -> list[str]:
    """Enough to show the table's shape. From a pipe, which may be slow, `least` will do."""
    lines: list[str] = []
    filled = 0
    for block in blocks:
        lines += block
        filled += sum(1 for line in block[:10_000] if line.strip())
        if filled >= (TOP_ROWS if file.path else least) or len(lines) > 10_000:
            break
    return lines


def opens_with_a_fence(lines: list[str]) -> bool:
    """As a table does that was copied out of Markdown or a chat, with its ```csv."""
    return _FENCE.fullmatch(next(filter(str.strip, lines), "")) is not None


def without_fences(lines: list[str]) -> list[str]:
    """Each becomes a blank line, so that the others keep their numbers."""
    return ["" if _FENCE.fullmatch(line) else line for line in lines]


def find_separator(lines: list[str], kind: str) -> tuple[str, list[list[str]]]:
    """The one that splits most of the lines most evenly, and those lines as it splits them.

    If none does, it is the format's own, which for plain text is "".
    """
    csv.field_size_limit(MAX_TEXT_LENGTH)
    sample = [line[:SAMPLE_LENGTH] + "\n" for line in islice(filter(str.strip, lines), TOP_ROWS)]
    own = OWN_SEPARATORS.get(kind, "")
    splits = {mark: list(_reader(sample, mark, strict=False)) for mark in own + SEPARATORS}
    # One stray quote would hide all the lines after it.
    plain = {mark: [line.strip("\n").split(mark) for line in sample] for mark in splits}
    splits = {mark: max(splits[mark], plain[mark], key=_evenness) for mark in splits}

    fitting = [mark for mark, rows in splits.items() if _splits_most(rows)]
    best = max(fitting, key=lambda mark: _evenness(splits[mark]), default=own)
    return best, splits.get(best, [])


def usual_width(rows: list[list[str]]) -> int:
    """The commonest number of cells; of equally common ones, the greatest."""
    counts = Counter(map(len, rows))
    return max(counts, key=lambda width: (counts[width], width), default=1)


def _evenness(rows: list[list[str]]) -> int:
    width = usual_width(rows)
    return sum(len(row) == width for row in rows) if width > 1 else 0


def _splits_most(rows: list[list[str]]) -> bool:
    return 2 * sum(len(row) > 1 for row in rows) >= max(len(rows), 1)


def _reader(lines: Iterable[str], separator: str, *, strict: bool) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def read_delimited(
    file: TableFile, blocks: Iterator[list[str]], separator: str, width: int
) -> Table:
    return Table(file, _Parser(file, blocks, separator, width).blocks(), separator=separator)


class _Parser:
    """Hands rows on before it waits for more lines. `width` is that of most rows."""

    def __init__(
        self, file: TableFile, blocks: Iterator[list[str]], separator: str, width: int
    ) -> None:
        self._file = file
        self._blocks = blocks
        self._separator = separator
        self._width = width
        self._waiting: deque[str] = deque()
        self._number = 1  # of the first line that is waiting

    def blocks(self) -> Iterator[Block]:
        for lines in self._blocks:
            try:
                rows = list(_reader(lines, self._separator, strict=True))
            except csv.Error:
                rows = []
            if len(rows) == len(lines):  # as nearly always, each line is one row
                yield Block(range(self._number, self._number + len(rows)), rows)
                self._number += len(rows)
                continue
            self._waiting.extend(lines)
            while self._waiting:
                numbers = []
                rows = []
                while self._waiting and len(rows) < len(lines):
                    numbers.append(self._number)
                    rows.append(self._next_row())
                yield Block(numbers, rows)

    def _next_row(self) -> list[str]:
        taken: list[str] = []
        try:
            cells = next(_reader(self._take_lines(taken), self._separator, strict=True))
        except csv.Error as error:
            if not self._is_whole_row(taken[0]):
                what = "a quoted cell"
                if "field limit" in str(error):
                    raise self._file.too_long(what, self._number) from error
                cause = f'{what} does not end properly; write a " inside one as ""'
                raise self._file.error(cause, self._number) from error
        else:
            # Many programs write TSV unquoted, so there two quotes far apart may be no pair.
            are_rows = self._separator == "\t" and all(map(self._is_whole_row, taken))
            if len(taken) == 1 or not (are_rows and self._width > 1):
                self._number += len(taken)
                return cells
        # The quote is only a character of its text.
        self._waiting.extendleft(reversed(taken[1:]))
        self._number += 1
        return taken[0].split(self._separator)

    def _take_lines(self, taken: list[str]) -> Iterator[str]:
        while True:
            self._waiting.extend(() if self._waiting else next(self._blocks, ()))
            if not self._waiting:
                return
            taken.append(self._waiting.popleft())
            yield taken[-1] + "\n"

    def _is_whole_row(self, line: str) -> bool:
        is_whole = line.count(self._separator) == self._width - 1
        return is_whole and (self._width > 1 or line.count('"') > 1)


def is_fasttext(lines: list[str]) -> bool:
    top = list(islice(filter(str.strip, lines), TOP_ROWS))
    labelled = [_FASTTEXT_LABEL.search(line) is not None for line in top]
    return 2 * sum(labelled) > len(top) and labelled[0]


def read_fasttext(file: TableFile, blocks: Iterator[list[str]]) -> Table:
    """A line's labels are its words that begin with `__label__`. Several are a list."""

    def row_of(line: str) -> list[object]:
        labels = _FASTTEXT_LABEL.findall(line)
        return [
            labels if len(labels) > 1 else "".join(labels),
            _FASTTEXT_LABEL.sub("", line).strip(),
        ]

    def rows() -> Iterator[Block]:
        first = 1
        for lines in blocks:
            yield Block(range(first, first + len(lines)), [row_of(line) for line in lines])
            first += len(lines)

    return Table(file, rows(), ["label", "text"])
