"""Segmentation by a trained CRFSegmenter's tables, one feature at a time, and by a dictionary."""

import math
import struct
from collections.abc import Callable

from benchmarks.baselines.sequence import viterbi
from pykernel import _core
from pykernel.segment import CRFSegmenter

B, M, E, S = range(4)
GAP = 0
WORD = (1 << 64) - 1

Records = list[tuple[int, ...]]


def look_up(symbols: list[int], records: Records, pilots: Records) -> tuple[int, ...] | None:
    """The pattern's record in a perfect hash table. A record ends with its fingerprint."""
    key = sum(symbol << 16 * i for i, symbol in enumerate(symbols))
    key = (key ^ key >> 31) * 0x9E3779B97F4A7C15 & WORD
    (pilot,) = pilots[(key >> 32) * len(pilots) >> 32]
    steered = (key ^ pilot * 0x9E3779B97F4A7C15) * 0xD6E8FEB86659FD93 & WORD
    record = records[(steered >> 32) * len(records) >> 32]
    return record if record[-1] >> 8 == key >> 16 & 0xFFFFFF else None


class PlainCRF:
    def __init__(self, segmenter: CRFSegmenter) -> None:
        self.segmenter = segmenter
        tables = {name: bytes(table) for name, table in segmenter._tables.items()}

        def records(name: str, layout: str) -> Records:
            return list(struct.iter_unpack(layout, tables[name]))

        rows = records("symbol_weights", "16h")
        self.symbols = [rows[row] for (row,) in records("symbol_rows", "H")]
        self.pairs = records("pairs", "12bI")
        self.pair_pilots = records("pairs_pilots", "H")
        self.type_pairs = records("type_pair_weights", "16h")
        self.words, self.word_pilots = records("words", "I"), records("words_pilots", "H")
        self.word_weights = records("word_weights", "16h")
        self.transitions = [
            [
                weight if (i in (B, M)) == (j in (M, E)) else -math.inf
                for j, weight in enumerate(row)
            ]
            for i, row in enumerate(records("transitions", "4h"))
        ]

    def pair_row(self, symbols: list[int]) -> tuple[int, ...]:
        record = look_up(symbols, self.pairs, self.pair_pilots)
        return record[:12] if record else ()

    def word_row(self, symbols: list[int]) -> tuple[int, ...]:
        record = look_up(symbols, self.words, self.word_pilots) if symbols[-1] != GAP else None
        return self.word_weights[record[0] & 255][:15] if record else ()

    def emissions(self, units: list[int]) -> list[list[float]]:
        symbols = [GAP] * 4 + units + [GAP] * 4
        scores = [[0.0] * 4 for _ in symbols]
        for i in range(1, len(units) + 5):
            first, second = symbols[i : i + 2]
            types = self.symbols[first][15] * 16 + self.symbols[second][15]
            for row in (
                self.symbols[second][:15],
                self.pair_row([first, second]),
                self.type_pairs[256 if first == second != GAP else types][:15],
                self.word_row(symbols[i : i + 3]),
                self.word_row(symbols[i : i + 4]),
            ):
                for k, weight in enumerate(row):
                    scores[i - 1 + k // 3][k % 3] += weight
        return scores[4:-4]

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
        words, end = [], len(text)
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
        words, start = [], 0
        while start < len(text):
            words.append(word_at(start))
            start += len(words[-1])
        return words
