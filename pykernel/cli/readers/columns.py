"""Which column holds the text, and which the label."""

from collections.abc import Sequence
from unicodedata import normalize

from pykernel.cli.readers.source import Source, listing

# Tried when no column has the role's own name.
_USUAL_NAMES = {
    "text": {
        *("content", "review", "comment", "sentence", "body", "message", "headline", "title"),
        *("文本", "内容", "正文", "评论", "评论内容", "评价", "评价内容", "句子", "标题"),
        *("內容", "評論", "評論內容", "評價", "評價內容", "標題"),
    },
    "label": {
        *("class", "category", "sentiment", "polarity", "topic"),
        *("标签", "类别", "分类", "情感", "情感倾向", "主题"),
        *("標籤", "類別", "分類", "情感傾向", "主題"),
    },
    "title": {"headline", "标题", "標題"},
    "secondary": {"次要情绪", "次要情感"},
}


def matching(names: Sequence[str], role: str, chosen: str | None) -> list[int]:
    """The positions of the names that may play `role`."""
    if chosen and chosen in names:
        return [i for i, name in enumerate(names) if name == chosen]
    keys = [name_key(name) for name in names]
    wanted = name_key(chosen or role)
    accepted = {wanted} if chosen or wanted in keys else _USUAL_NAMES[role]
    return [i for i, key in enumerate(keys) if key in accepted]


def find_columns(source: Source, names: Sequence[str], row: int) -> tuple[int, int | None]:
    """The positions of the text and, if the source is labelled, of the label."""
    text = _find(source, names, row, "text", source.text_column)
    label = _find(source, names, row, "label", source.label_column) if source.labelled else None
    if text == label:
        raise source.error(f"column {names[text]!r} cannot be both the text and the label", row)
    return text, label


def find_extra(source: Source, names: Sequence[str], text: int) -> int | None:
    found = matching(names, source.extra, None) if source.extra else []
    return next((place for place in found if place != text), None)


def name_key(name: str) -> str:
    """A name without what people vary: letter case, width, padding, a byte-order mark."""
    return normalize("NFKC", name).replace("\ufeff", "").strip().casefold()


def _find(source: Source, names: Sequence[str], row: int, role: str, chosen: str | None) -> int:
    found = matching(names, role, chosen)
    if len(found) == 1:
        return found[0]
    remedy = f"name one with --{role}-column"
    if found:
        rivals = [names[i] for i in found]
        cause = f"the {role} could be in any of the columns {listing(rivals)}"
        remedy = remedy if len(set(rivals)) > 1 else "rename all but one"
    else:
        missing = f"column {chosen!r}" if chosen else f"{role} column"
        cause = f"no {missing} among {listing([name for name in names if name.strip()])}"
    raise source.error(f"{cause}; {remedy}", row)
