"""Segmentation by a trained CRFSegmenter's tables, one feature at a time, and by a dictionary."""

import math
import struct
from collections.abc import Callable

from benchmarks.baselines.sequence import viterbi
from pykernel import _core
from pykernel._core import TaggerLayout
from pykernel.segment import CRFSegmenter
from pykernel.segment.base import tables_of

B = TaggerLayout.BEGIN
M = TaggerLayout.MIDDLE
E = TaggerLayout.END
GAP = TaggerLayout.GAP
MARGIN = 4  # gaps on each side of a text: the length of the longest pattern

# csrc/core/segment/crf_tagger.hpp works through a row.
TYPE_COLUMN = TaggerLayout.ROW_SIZE - 1  # the weights come before it
REPEATED = TaggerLayout.TYPES * TaggerLayout.TYPES  # the row for one symbol twice

# The core's hashing is spelt out again here, so that a change to it fails the tests.
KEY_MULTIPLIER = 0x9E3779B97F4A7C15
SLOT_MULTIPLIER = 0xD6E8FEB86659FD93
LOW_64_BITS = (1 << 64) - 1

Records = list[tuple[int, ...]]


def look_up(symbols: list[int], records: Records, pilots: Records) -> tuple[int, ...] | None:
    """The pattern's record in a perfect hash table. A record ends with its fingerprint."""
    key = sum(symbol << (16 * i) for i, symbol in enumerate(symbols))
    hashed = ((key ^ (key >> 31)) * KEY_MULTIPLIER) & LOW_64_BITS
    (pilot,) = _pick(pilots, hashed)
    steered = ((hashed ^ (pilot * KEY_MULTIPLIER)) * SLOT_MULTIPLIER) & LOW_64_BITS
    record = _pick(records, steered)
    fingerprint = (hashed >> 16) & 0xFFFFFF
    return record if record[-1] >> 8 == fingerprint else None


def _pick(records: Records, hashed: int) -> tuple[int, ...]:
    """The hash's upper half, as a fraction, says how far along the records to go."""
    return records[((hashed >> 32) * len(records)) >> 32]


class PlainCRF:
    def __init__(self, segmenter: CRFSegmenter) -> None:
        self.segmenter = segmenter
        tables = tables_of(segmenter)

        def records(name: str, layout: str) -> Records:
            return list(struct.iter_unpack(layout, bytes(tables[name])))

        row_layout = f"{TaggerLayout.ROW_SIZE}h"
        rows = records("symbol_weights", row_layout)
        self.symbols = [rows[row] for (row,) in records("symbol_rows", "H")]
        self.pairs = records("pairs", "12bI")
        self.pair_pilots = records("pairs_pilots", "H")
        self.type_pairs = records("type_pair_weights", row_layout)
        self.words = records("words", "I")
        self.word_pilots = records("words_pilots", "H")
        self.word_weights = records("word_weights", row_layout)
        self.transitions = [
            [
                weight if (before in (B, M)) == (after in (M, E)) else -math.inf
                for after, weight in enumerate(row)
            ]
            for before, row in enumerate(records("transitions", "4h"))
        ]

    def pair_row(self, symbols: list[int]) -> tuple[int, ...]:
        record = look_up(symbols, self.pairs, self.pair_pilots)
        return record[:-1] if record else ()

    def type_pair_row(self, first: int, second: int) -> tuple[int, ...]:
        if first == second != GAP:
            return self.type_pairs[REPEATED][:TYPE_COLUMN]
        first_type = self.symbols[first][TYPE_COLUMN]
        second_type = self.symbols[second][TYPE_COLUMN]
        return self.type_pairs[first_type * TaggerLayout.TYPES + second_type][:TYPE_COLUMN]

    def word_row(self, symbols: list[int]) -> tuple[int, ...]:
        if symbols[-1] == GAP:
            return ()
        record = look_up(symbols, self.words, self.word_pilots)
        return self.word_weights[record[0] & 0xFF][:TYPE_COLUMN] if record else ()

    def emissions(self, units: list[int]) -> list[list[float]]:
        symbols = [GAP] * MARGIN + units + [GAP] * MARGIN
        scores = [[0.0] * 4 for _ in symbols]
        for i in range(1, MARGIN + len(units) + 1):
            first, second = symbols[i : i + 2]
            for row in (
                self.symbols[second][:TYPE_COLUMN],
                self.pair_row([first, second]),
                self.type_pair_row(first, second),
                self.word_row(symbols[i : i + 3]),
                self.word_row(symbols[i : i + 4]),
            ):
                for column, weight in enumerate(row):
                    position, tag = divmod(column, 3)
                    scores[i - 1 + position][tag] += weight
        return scores[MARGIN:-MARGIN]

    def cut(self, text: str) -> list[str]:
        units = _core.split_units(self.segmenter, [text])
        gap = [-math.inf] * 3 + [0.0]
        tags, _ = viterbi([gap, *self.emissions(list(units.symbols)), gap], self.transitions)
        ends = [end for end, tag in zip(units.ends, tags[1:-1], strict=True) if tag >= E]
        return [text[start:end] for start, end in zip([0, *ends], ends, strict=False)]


class PlainDictionary:
    """The textbook's four ways to cut by a dictionary, character by character."""

    def __init__(self, frequencies: dict[str, float]) -> None:
        total = sum(frequencies.values())
        self.logs = {word: math.log(count / total) for word, count in frequencies.items()}
        self.unknown = math.log(min(1, *frequencies.values()) / total / 2)
        self.longest = max(map(len, frequencies))

    def _choices(self, text: str, start: int) -> list[str]:
        pieces = (text[start:end] for end in range(min(start + self.longest, len(text)), start, -1))
        return [piece for piece in pieces if piece in self.logs or len(piece) == 1]

    def score(self, words: list[str]) -> float:
        return sum(self.logs.get(word, self.unknown) for word in words)

    def unigram(self, text: str) -> list[str]:
        best = {len(text): (0.0, "")}
        for start in reversed(range(len(text))):
            best[start] = max(
                (self.logs.get(word, self.unknown) + best[start + len(word)][0], word)
                for word in self._choices(text, start)
            )
        return self._walk(text, lambda start: best[start][1])

    def forward(self, text: str) -> list[str]:
        return self._walk(text, lambda start: self._choices(text, start)[0])

    def backward(self, text: str) -> list[str]:
        words = []
        end = len(text)
        while end:
            pieces = (text[start:end] for start in range(max(end - self.longest, 0), end))
            words.append(next(piece for piece in pieces if piece in self.logs or len(piece) == 1))
            end -= len(words[-1])
        return words[::-1]

    def bidirectional(self, text: str) -> list[str]:
        both = self.backward(text), self.forward(text)
        return min(both, key=lambda words: (len(words), sum(len(word) == 1 for word in words)))

    @staticmethod
    def _walk(text: str, word_at: Callable[[int], str]) -> list[str]:
        words = []
        start = 0
        while start < len(text):
            words.append(word_at(start))
            start += len(words[-1])
        return words
