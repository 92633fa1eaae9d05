"""Cosine search through an inverted index of dicts."""

import heapq
import math
from collections import defaultdict
from typing import Any

Row = dict[int, float]


def unit_rows(matrix: Any) -> list[Row]:
    """The rows of a CSR matrix, at unit length."""
    rows = []
    for start, end in zip(matrix.indptr, matrix.indptr[1:], strict=False):
        row: Row = defaultdict(float)
        for column, value in zip(
            matrix.indices[start:end].tolist(), matrix.data[start:end].tolist(), strict=True
        ):
            row[column] += value
        length = math.hypot(*row.values())
        rows.append({column: value / length for column, value in row.items() if value})
    return rows


class PlainIndex:
    def __init__(self, rows: list[Row]) -> None:
        self.size = len(rows)
        self.postings: dict[int, list[tuple[int, float]]] = defaultdict(list)
        for number, row in enumerate(rows):
            for column, value in row.items():
                self.postings[column].append((number, value))

    def search(self, query: Row, k: int) -> list[tuple[float, int]]:
        scores = [0.0] * self.size
        for column, weight in query.items():
            for number, value in self.postings[column]:
                scores[number] += weight * value
        return [(scores[i], i) for i in heapq.nlargest(k, range(self.size), scores.__getitem__)]
