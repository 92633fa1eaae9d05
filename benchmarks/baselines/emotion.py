"""Emotion by mutual information, with dicts."""

import math
from collections import Counter, defaultdict


class PlainMI:
    """The paper's steps after the choice of tags. `tags` maps each category to {tag: intensity}."""

    def __init__(self, texts: list[list[str]], tags: dict[str, dict[str, float]]) -> None:
        every = {tag for words in tags.values() for tag in words}
        frequencies: Counter[str] = Counter()
        together: dict[str, Counter[str]] = defaultdict(Counter)
        for words in map(set, texts):
            frequencies.update(words)
            for tag in words & every:
                together[tag].update(words)

        self.table = {word: [0.0] * len(tags) for word in frequencies}
        for column, own in enumerate(tags.values()):
            total = sum(own.values())
            for tag, intensity in own.items():
                for word, count in together[tag].items():
                    pmi = math.log(len(texts) * count / (frequencies[tag] * frequencies[word]))
                    self.table[word][column] += pmi * intensity / total

        self.priors = dict.fromkeys(frequencies, 1.0)
        for words in filter(None, texts):
            self._update(self._information(words))

    def _information(self, words: list[str]) -> dict[str, list[float]]:
        counts = Counter(word for word in words if word in self.table)
        return {w: [n * self.priors[w] * x for x in self.table[w]] for w, n in counts.items()}

    def _update(self, rows: dict[str, list[float]]) -> None:
        mean = sum(map(max, rows.values())) / len(rows)
        for word, row in rows.items():
            middle = sum(row) / len(row)
            variance = sum((x - middle) ** 2 for x in row) / len(row)
            factor = 1 + math.tanh(0.5 * variance * (max(row) - mean) / 2)  # 2 · sigmoid
            self.priors[word] = min(max(self.priors[word] * factor, 0.5), 2.0)

    def centralities(self, words: list[str]) -> list[float]:
        columns = list(zip(*self._information(words).values(), strict=True))
        return [
            sum(x * y * (1e-3 if a is b else 1) for b in columns for x, y in zip(a, b, strict=True))
            for a in columns
        ]
