"""The HMM alone."""

from __future__ import annotations

from pykernel.compat.jieba._module import stand_in
from pykernel.compat.jieba._tokenizer import dt

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

add_force_split = dt._forbid


def cut(sentence: str | bytes) -> Iterator[str]:
    yield from dt._guess(sentence)


stand_in(__name__)
