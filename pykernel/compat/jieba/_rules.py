"""jieba's character classes and HMMs, as the tables of csrc/core/jieba/."""

from __future__ import annotations

import functools
from array import array

from pykernel import _core
from pykernel._container import map_file
from pykernel.compat.jieba._data import path_of, unpickle

TYPE_CHECKING = False
if TYPE_CHECKING:
    import re

    from pykernel._container import Tables

IN_BLOCK, SPACE, DECIMAL = 1, 2, 4  # as in cutter.hpp
FIRST_HAN, HAN_COUNT = 0x4E00, 0x9FD6 - 0x4E00
POSITIONS = "BEMS"
UNSEEN = -3.14e100

# A word, its frequency and its part of speech.
user_line: str | re.Pattern[str] = "(.+?)( [0-9]+)?( [a-z]+)?$"
_kinds: dict[str, bytearray] = {}  # where the user has set the pattern for blocks


@functools.cache
def for_words() -> _core.JiebaRules:
    start, moves = unpickle("finalseg/prob_start.p"), unpickle("finalseg/prob_trans.p")
    emissions = map_file(path_of("finalseg/prob_emit.p"))
    tables: Tables = {
        "kinds": _kinds.get("words") or _default_kinds("+#&._%-"),
        "start": array("d", map(start.get, POSITIONS)),
        "transitions": array("d", [moves[a].get(b, UNSEEN) for a in POSITIONS for b in POSITIONS]),
        "emissions": _core.read_jieba_emissions(emissions, UNSEEN),
    }
    return _core.JiebaRules(tables)


@functools.cache
def for_tags() -> _core.JiebaRules:
    names = "prob_start", "prob_trans", "prob_emit", "char_state_tab"
    start, moves, emitted, states_of = (unpickle(f"posseg/{name}.p") for name in names)
    states = sorted(moves)
    size, numbers = len(states), {state: number for number, state in enumerate(states)}
    rows = {
        char: row for row, char in enumerate(["", *sorted({*states_of}.union(*emitted.values()))])
    }
    emissions = array("d", [UNSEEN]) * (len(rows) * size)
    transitions = array("d", [-float("inf")]) * size**2
    for state, number in numbers.items():
        for char, score in emitted[state].items():
            emissions[rows[char] * size + number] = score
        for target, score in moves[state].items():
            transitions[numbers[target] * size + number] = score
    bit_of = {state: 1 << number for state, number in numbers.items()}.__getitem__
    allowed = (
        sum(map(bit_of, {*states_of[char]})) if char in states_of else 2**size - 1 for char in rows
    )
    tables: Tables = {
        "kinds": _kinds.get("tags") or _default_kinds("+#&._"),
        "start": array("d", map(start.get, states)),
        "transitions": transitions,
        "emissions": emissions,
        "allowed": array("Q", b"".join(mask.to_bytes(32, "little") for mask in allowed)),
        "rows": array("H", [rows.get(chr(FIRST_HAN + i), 0) for i in range(HAN_COUNT)]),
    }
    tags = (tag for position, tag in states if position == "B")
    return _core.JiebaRules(tables, (*tags, "x", "m", "eng"))


def set_word_blocks(pattern: re.Pattern[str]) -> None:
    _kinds["words"] = _kinds_for(pattern)
    for_words.cache_clear()


def set_tag_blocks(pattern: re.Pattern[str]) -> None:
    _kinds["tags"] = _kinds_for(pattern)
    for_tags.cache_clear()


def set_user_line(pattern: re.Pattern[str]) -> None:
    global user_line
    user_line = pattern


def _default_kinds(signs: str) -> bytearray:
    kinds = bytearray(FIRST_HAN) + bytes([IN_BLOCK]) * HAN_COUNT + bytes(1)
    for char in filter(str.isspace, array("H", range(0x3001)).tobytes().decode("utf-16")):
        kinds[ord(char)] = SPACE
    for char in map(chr, range(128)):
        kinds[ord(char)] |= IN_BLOCK * (char.isalnum() or char in signs) | DECIMAL * char.isdigit()
    return kinds


def _kinds_for(pattern: re.Pattern[str]) -> bytearray:
    import re

    if not re.fullmatch(r"\((\[(\\.|[^]\\])+]|\\\w|\.)\+\)", pattern.pattern, re.DOTALL):
        raise NotImplementedError(
            f"pykernel follows only patterns like ([…]+), not {pattern.pattern}: use jieba"
        )
    every = "".join(map(chr, range(0x110000)))
    kinds = bytearray(len(every))
    for flag, runs in (IN_BLOCK, pattern), (SPACE, r"\s+"), (DECIMAL, r"\d+"):
        for start, end in map(re.Match.span, re.finditer(runs, every)):
            kinds[start:end] = kinds[start:end].translate(bytes(k | flag for k in range(256)))
    return kinds
