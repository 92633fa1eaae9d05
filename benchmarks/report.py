"""The figures of one run, as Markdown tables."""

import re
from collections import defaultdict
from pathlib import Path


class Report:
    def __init__(self) -> None:
        # table → row → column → a time, which gets a ratio to the row's first; or a finished cell
        self.tables: dict[str, dict[str, dict[str, float | str]]] = defaultdict(dict)

    def add(self, table: str, row: str, column: str, cell: float | str) -> None:
        self.tables[table].setdefault(row, {})[column] = cell

    def markdown(self, table: str) -> str:
        rows = self.tables[table]
        columns = list(dict.fromkeys(column for cells in rows.values() for column in cells))
        lines = [["", *columns], ["---"] * (len(columns) + 1)]
        for name, cells in rows.items():
            ours = cells.get(columns[0])
            shown = [
                _cell(cells.get(column, ""), ours if i else None)
                for i, column in enumerate(columns)
            ]
            lines.append([name, *shown])
        return "".join(f"| {' | '.join(line)} |\n" for line in lines)

    def update(self, page: Path) -> None:
        """Rewrite the table that follows each `<!-- name -->` for which this run has one."""
        text = page.read_text(encoding="utf-8")
        for table in self.tables:
            marker = f"<!-- {table} -->\n"
            text = re.sub(rf"{re.escape(marker)}(\|.*\n)*", marker + self.markdown(table), text)
        page.write_text(text, encoding="utf-8")


def _cell(cell: float | str, ours: float | str | None) -> str:
    if isinstance(cell, str):
        return cell
    return duration(cell) + (ratio(cell, ours) if isinstance(ours, float) else "")


def ratio(theirs: float, ours: float) -> str:
    return f" ({_rounded(theirs / ours, 2)}×)"


def duration(seconds: float) -> str:
    units = (("s", 1.0), ("ms", 1e-3), ("µs", 1e-6))
    unit, size = next((each for each in units if seconds >= each[1]), ("ns", 1e-9))
    return f"{_rounded(seconds / size, 3)} {unit}"


def _rounded(value: float, digits: int) -> str:
    return f"{float(f'{value:.{digits}g}'):,g}"
