"""Which column holds the text, and which the label."""

from collections.abc import Sequence
from typing import NamedTuple

from pykernel.cli.input.source import Source
from pykernel.tables.cells import name_key
from pykernel.tables.file import listing
from pykernel.tables.rows import are_categories, are_figures, wordiness

# Tried when no column has the role's own name.
_USUAL_NAMES = {
    "text": {
        *("content", "review", "comment", "sentence", "body", "message", "headline", "title"),
        *("文本", "内容", "正文", "评论", "评论内容", "评价", "评价内容", "句子", "标题"),
        *("內容", "評論", "評論內容", "評價", "評價內容", "標題"),
    },
    "label": {
        *("labels", "class", "category", "sentiment", "polarity", "topic"),
        *("标签", "类别", "分类", "情感", "情感倾向", "主题"),
        *("標籤", "類別", "分類", "情感傾向", "主題"),
    },
    "title": {"headline", "标题", "標題"},
    "secondary": {"次要情绪", "次要情感"},
}
_RATINGS = "review", "评价", "評價"  # these may also stand over 好评 and 差评
SHORTEST_SENTENCES = 3  # in Chinese characters or words, on average
LONGEST_TAGS = 4  # the same, for a column of names or classes


class Column(NamedTuple):
    name: str
    sample: list[str]  # its first cells that are not empty

    @property
    def is_numeric(self) -> bool:
        """A few texts that are numbers, such as 666, do not make it so."""
        return are_figures(self.sample) and not any(map(wordiness, self.sample))

    @property
    def mean_length(self) -> float:
        return sum(map(wordiness, self.sample)) / max(len(self.sample), 1)

    @property
    def has_tags(self) -> bool:
        return self.mean_length <= LONGEST_TAGS and are_categories(self.sample)


def is_known_name(source: Source, cell: str) -> bool:
    key = name_key(cell)
    chosen = (name for name in (source.text_column, source.label_column) if name)
    is_chosen = key in map(name_key, chosen) and not key.isdecimal()
    return is_chosen or any(key == role or key in _USUAL_NAMES[role] for role in ("text", "label"))


def find_text(source: Source, columns: Sequence[Column]) -> int:
    names = [column.name for column in columns]
    found = _named(names, "text", source.text_column)
    if source.text_column:
        return _only(columns, found, "text", source.text_column)
    if any(name_key(columns[at].name) == "text" for at in found):
        return _only(columns, found, "text", None)
    found = [at for at in found if not columns[at].is_numeric or len(columns[at].sample) < 2]
    sentences = sentence_columns(columns, leaving_out=_named(names, "label", source.label_column))
    if found:
        if any(name_key(columns[at].name) in _RATINGS and columns[at].has_tags for at in found):
            found = sorted({*found, *sentences})
        return _only(columns, found, "text", None)

    rivals = [at for at, column in enumerate(columns) if column.name and not column.is_numeric]
    if len(sentences) == 1 and len(rivals) > 1 and not columns[sentences[0]].name.isdecimal():
        # Products' names recur, and the real texts may be short, or blank in these first rows.
        is_doubtful = are_categories(columns[sentences[0]].sample)
        if is_doubtful or any(not columns[at].sample for at in rivals):
            sentences = rivals
    text = _only(columns, sentences, "text", None)
    if len(columns) > 1:
        source.warn(f"reading the texts from column {columns[text].name or str(text + 1)!r}")
    return text


def sentence_columns(columns: Sequence[Column], leaving_out: Sequence[int] = ()) -> list[int]:
    """Those that could hold the texts, to judge by their cells alone."""
    places = [
        at
        for at, column in enumerate(columns)
        if column.sample and not column.is_numeric and at not in leaving_out
    ]
    if len(places) < 2:
        return places
    longest = max(columns[at].mean_length for at in places)
    if longest < SHORTEST_SENTENCES:
        return [at for at in places if columns[at].mean_length or not longest]
    return [
        at
        for at in places
        if columns[at].mean_length == longest
        or (columns[at].mean_length > min(longest / 2, LONGEST_TAGS) and not columns[at].has_tags)
    ]


def find_label(source: Source, columns: Sequence[Column], text: int, *, are_named: bool) -> int:
    found = _named([column.name for column in columns], "label", source.label_column)
    if not (found or are_named or source.label_column):
        found = [at for at, column in enumerate(columns) if at != text and column.sample]
    label = _only(columns, found, "label", source.label_column)
    if label == text:
        raise ValueError(f"column {columns[text].name!r} cannot be both the text and the label")
    return label


def find_extra(source: Source, names: Sequence[str], text: int) -> int | None:
    found = _named(names, source.extra, source.extra_column) if source.extra else []
    return next((place for place in found if place != text), None)


def find_named(source: Source, names: Sequence[str], chosen: str) -> int:
    """The one column that the user chose, by its name or its number."""
    found = _named(names, "", chosen)
    if len(found) != 1:
        many = "more than one" if found else "no"
        raise source.error(f"{many} column {chosen!r} among {listing(names)}")
    return found[0]


def has_text_name(source: Source, names: Sequence[str]) -> bool:
    return bool(_named(names, "text", source.text_column))


def _named(names: Sequence[str], role: str, chosen: str | None) -> list[int]:
    """The places of the columns that may play `role`. One may also be chosen by its number."""
    if chosen and chosen in names:
        return [at for at, name in enumerate(names) if name == chosen]
    if chosen and chosen.isdecimal():
        return [int(chosen) - 1] if 0 < int(chosen) <= len(names) else []
    keys = [name_key(name) for name in names]
    wanted = name_key(chosen or role)
    accepted = {wanted} if chosen or wanted in keys else _USUAL_NAMES[role]
    return [at for at, key in enumerate(keys) if key in accepted]


def _only(columns: Sequence[Column], found: list[int], role: str, chosen: str | None) -> int:
    if len(found) == 1:
        return found[0]
    if found:
        rivals = listing([columns[at].name or str(at + 1) for at in found])
        cause = f"the {role} could be in any of the columns {rivals}"
    else:
        missing = f"column {chosen!r}" if chosen else f"{role} column"
        cause = f"no {missing} among {listing([each.name for each in columns if each.name])}"
    raise ValueError(f"{cause}; give its name or its number with --{role}-column")
