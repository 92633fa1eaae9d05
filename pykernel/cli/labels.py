"""A file's labels: one spelling for each class, and cells that hold several."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from pykernel.tables.cells import cell_text, name_key

SEPARATOR = ";"  # between the labels of one text, as the commands write them
_SURE_SEPARATORS = re.compile("[;；|]")
# These also stand inside the name of one class, such as 军事/历史.
_DOUBTFUL_SEPARATORS = re.compile("[,，、/]")


def join_labels(labels: Iterable[object]) -> str:
    """An empty list is a lone separator, since an empty cell is a missing label."""
    return SEPARATOR.join(cell_text(label).strip() for label in labels) or SEPARATOR


def split_labels(
    cells: Sequence[str], separator: str | None, classes: Sequence[str] = ()
) -> list[list[str]] | None:
    """Each cell's labels, in one spelling; or None if every cell is one label.

    `separator` is the user's, and "" says that there is none. A cell that is one of the model's
    `classes` is never split.
    """
    distinct = set(cells).difference(classes)
    if separator is None:
        pattern = _SURE_SEPARATORS
        if not any(map(pattern.search, distinct)):
            _refuse_doubtful(distinct, {*cells, *classes})
            return None
    elif separator:
        pattern = re.compile(re.escape(separator))
    else:
        return None

    parts = {cell: [*filter(None, map(str.strip, pattern.split(cell)))] for cell in distinct}
    lists = [parts.get(cell, [cell]) for cell in cells]
    unified = iter(unify_labels([label for labels in lists for label in labels], classes))
    return [list(dict.fromkeys([next(unified) for _ in labels])) for labels in lists]


def _refuse_doubtful(cells: set[str], all_cells: set[str]) -> None:
    """A cell may be a list if each of its parts is also found in another cell."""
    parts_of = {cell: {*map(str.strip, _DOUBTFUL_SEPARATORS.split(cell))} for cell in all_cells}
    n_cells = Counter(part for parts in parts_of.values() for part in parts)
    for cell in sorted(cells):
        if len(parts_of[cell]) > 1 and all(n_cells[part] > 1 for part in parts_of[cell]):
            separator = _DOUBTFUL_SEPARATORS.findall(cell)[0]
            raise ValueError(
                f"the label {cell!r} could be one class or several; "
                f"give --label-separator '{separator}', or --label-separator '' for one"
            )


def unify_labels(labels: Sequence[str], classes: Sequence[str] = ()) -> list[str]:
    """Respell `Good` and `good`, or `1.0` and `1`, as in `classes`, else as most rows do."""
    counts = Counter(labels)
    spellings: dict[str, str] = {}
    for label in [*classes, *(label for label, _ in counts.most_common())]:
        spellings.setdefault(_key(label), label)
    unified = {label: label if label in classes else spellings[_key(label)] for label in counts}
    return [unified[label] for label in labels]


def _key(label: str) -> str:
    return re.sub(r"(?<=\d)\.0+$|(?<=\w)[.。]$", "", name_key(label))
