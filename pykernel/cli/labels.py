"""One spelling for each class."""

import re
from collections import Counter
from collections.abc import Sequence

from pykernel.tables.cells import name_key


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
