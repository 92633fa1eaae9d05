"""Precision, recall and F1 for each class, as a table or as JSON."""

import json
from collections import Counter
from typing import NotRequired, TypedDict
from unicodedata import east_asian_width

from pykernel._spreadsheet import inert

LARGEST_MATRIX = 12  # classes: past this, it would not fit a terminal
CONFUSIONS_SHOWN = 20


class Scores(TypedDict):
    precision: float
    recall: float
    f1: float
    support: int


class Report(TypedDict):
    accuracy: float
    macro: Scores
    classes: dict[str, Scores]
    micro: NotRequired[Scores]  # with several labels a text
    answered: NotRequired[float]  # the share of the texts that got a label, and are scored
    emotion_score: NotRequired[float]


def score(expected: list[str], predicted: list[str]) -> Report:
    """Score every class that is expected or predicted; an undefined score counts as 0."""
    from sklearn.metrics import accuracy_score, precision_recall_fscore_support

    names = sorted({*expected, *predicted})
    precision, recall, f1, support = precision_recall_fscore_support(
        expected, predicted, labels=names, average=None, zero_division=0
    )
    return Report(
        accuracy=float(accuracy_score(expected, predicted)),
        macro=_scores(precision.mean(), recall.mean(), f1.mean(), support.sum()),
        classes=dict(
            zip(names, map(_scores, precision, recall, f1, support, strict=True), strict=True)
        ),
    )


def score_several(expected: list[list[str]], predicted: list[list[str]]) -> Report:
    """The same for several labels a text. The accuracy is of whole sets of labels."""
    from sklearn.metrics import precision_recall_fscore_support
    from sklearn.preprocessing import MultiLabelBinarizer

    binarizer = MultiLabelBinarizer().fit([*expected, *predicted])
    truth = binarizer.transform(expected)
    found = binarizer.transform(predicted)
    precision, recall, f1, support = precision_recall_fscore_support(
        truth, found, average=None, zero_division=0
    )
    *micro, _ = precision_recall_fscore_support(truth, found, average="micro", zero_division=0)
    by_class = map(_scores, precision, recall, f1, support, strict=True)
    return Report(
        accuracy=float((truth == found).all(axis=1).mean()),
        macro=_scores(precision.mean(), recall.mean(), f1.mean(), support.sum()),
        micro=_scores(micro[0], micro[1], micro[2], support.sum()),
        classes=dict(zip(binarizer.classes_, by_class, strict=True)),
    )


def as_json(report: Report) -> str:
    return json.dumps(report, ensure_ascii=False, indent=2) + "\n"


def as_table(report: Report) -> str:
    rows = [
        ("class", f"{'precision':>11}{'recall':>9}{'F1':>9}{'support':>9}"),
        *((inert(name), _figures(scores)) for name, scores in report["classes"].items()),
        ("", ""),
        ("macro average", _figures(report["macro"])),
        ("accuracy", f"{report['accuracy']:29.3f}{report['macro']['support']:9}"),
    ]
    if "micro" in report:
        rows[-1] = ("whole sets right", f"{report['accuracy']:29.3f}")
        rows.insert(-2, ("micro average", _figures(report["micro"])))
    if "answered" in report:
        rows.append(("share answered", f"{report['answered']:29.3f}"))
    if "emotion_score" in report:
        rows.append(("emotion score", f"{report['emotion_score']:29.3f}"))
    width = max(columns_of(name) for name, _ in rows)
    lines = [name + " " * (width - columns_of(name)) + figures for name, figures in rows]
    return "".join(line.rstrip() + "\n" for line in lines)


def confusions(pairs: list[tuple[str, str]]) -> str:
    """Of (label, prediction) pairs: the matrix, or with many classes the commonest mistakes."""
    counts = Counter(pairs)
    names = sorted({name for pair in counts for name in pair})
    if len(names) <= LARGEST_MATRIX:
        rows = [[name, *(str(counts[name, other]) for other in names)] for name in names]
        return _aligned([["label \\ predicted", *names], *rows])
    mistakes = [[a, b, str(count)] for (a, b), count in counts.most_common() if a != b]
    return _aligned([["label", "predicted", "texts"], *mistakes[:CONFUSIONS_SHOWN]])


def _aligned(rows: list[list[str]]) -> str:
    """The first column to the left, and the others to the right."""
    widths = [max(map(columns_of, column)) for column in zip(*rows, strict=True)]
    lines = []
    for name, *cells in rows:
        line = inert(name) + " " * (widths[0] - columns_of(name))
        for cell, width in zip(cells, widths[1:], strict=True):
            line += " " * (2 + width - columns_of(cell)) + cell
        lines.append(line + "\n")
    return "".join(lines)


def _scores(precision: float, recall: float, f1: float, support: int) -> Scores:
    return Scores(
        precision=float(precision), recall=float(recall), f1=float(f1), support=int(support)
    )


def _figures(scores: Scores) -> str:
    return "{precision:11.3f}{recall:9.3f}{f1:9.3f}{support:9}".format_map(scores)


def columns_of(text: str) -> int:
    """Terminal columns: a Chinese character takes two."""
    return sum(2 if east_asian_width(character) in "WF" else 1 for character in text)
