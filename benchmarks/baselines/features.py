"""TF-IDF with dicts, and each feature score from its formula."""

import math
from collections import Counter
from collections.abc import Hashable, Sequence

# Documents with the term, in the class and outside it; then those without the term, likewise.
Cells = tuple[int, int, int, int]


def tf_idf(documents: Sequence[Sequence[str]]) -> list[dict[str, float]]:
    bags = [Counter(terms) for terms in documents]
    frequencies = Counter(term for bag in bags for term in bag)
    idf = {term: math.log((1 + len(bags)) / (1 + n)) + 1 for term, n in frequencies.items()}
    rows = []
    for bag in bags:
        weights = {term: (1 + math.log(count)) * idf[term] for term, count in bag.items()}
        length = math.hypot(*weights.values())
        rows.append({term: weight / length for term, weight in weights.items()})
    return rows


def contingencies(
    documents: Sequence[Sequence[int]], labels: Sequence[Hashable], width: int
) -> list[list[Cells]]:
    """For each term, each class's cells."""
    sizes = Counter(labels)
    counts: list[Counter[Hashable]] = [Counter() for _ in range(width)]
    for terms, label in zip(documents, labels, strict=True):
        for term in set(terms):
            counts[term][label] += 1
    tables = []
    for count in counts:
        held = count.total()
        inside = ((count[label], size) for label, size in sizes.items())
        tables.append(
            [(a, held - a, size - a, len(labels) - held - size + a) for a, size in inside]
        )
    return tables


def entropy(counts: list[int]) -> float:
    total = sum(counts)
    return -sum(count / total * math.log(count / total) for count in counts if count)


def information_gain(table: list[Cells]) -> float:
    present, absent, n = [cells[0] for cells in table], [cells[2] for cells in table], sum(table[0])
    remaining = (sum(present) * entropy(present) + sum(absent) * entropy(absent)) / n
    return entropy([a + c for a, _, c, _ in table]) - remaining


def expected_cross_entropy(table: list[Cells]) -> float:
    n = sum(table[0])
    return sum(a / n * math.log(a / (a + b) / ((a + c) / n)) for a, b, c, _ in table if a)


def mutual_information(table: list[Cells], combine: str = "max") -> float:
    rate = sum(table[0][:2]) / sum(table[0])
    scores = [math.log((a + rate) / (a + c + 1) / rate) if rate else 0 for a, _, c, _ in table]
    return _combined(scores, table, combine)


def chi_square(table: list[Cells], combine: str = "max") -> float:
    n = sum(table[0])
    scores = [
        n * (a * d - b * c) ** 2 / ((a + b) * (c + d) * (a + c) * (b + d) or 1)
        for a, b, c, d in table
    ]
    return _combined(scores, table, combine)


def odds_ratio(table: list[Cells], combine: str = "max") -> float:
    scores = [math.log((a + 0.5) * (d + 0.5) / (b + 0.5) / (c + 0.5)) for a, b, c, d in table]
    return _combined(scores, table, combine)


def _combined(scores: list[float], table: list[Cells], combine: str) -> float:
    if combine == "max":
        return max(scores)
    return sum(s * (a + c) for s, (a, _, c, _) in zip(scores, table, strict=True)) / sum(table[0])
