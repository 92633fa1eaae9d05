"""jieba's character classes and HMMs, as the tables of csrc/core/jieba/.

The headers there give the shapes: cutter.hpp for "kinds", and hmm.hpp for the rest. For example:

    kinds[ord("7")]         IN_BLOCK | DECIMAL
    kinds[ord("，")]        0: it ends a block
    words' transitions[1]   log P(E | B): the positions are B, E, M, S, and [from][to] is 0 · 4 + 1
    tags' state 65          position 1 (E) with tag 1, since each position has 64 tags
    tags' allowed[4r + 1]   has bit 1 set if the character of row r may be in state 65 = 64 + 1
"""

from __future__ import annotations

import functools
from array import array

from pykernel import _core
from pykernel._container import map_file
from pykernel._core import JiebaLayout
from pykernel.compat.jieba._data import path_of, unpickle

TYPE_CHECKING = False
if TYPE_CHECKING:
    import re

    from pykernel._container import Tables

    TagState = tuple[str, str]  # a position in a word, and the word's part of speech

UNSEEN = -3.14e100  # jieba's log probability for what its HMMs have not seen

_LAST_SPACE = 0x3000  # the ideographic space: no later character is white space
_ASCII_SIZE = 128
_UNICODE_SIZE = 0x110000

# A word, its frequency and its part of speech.
user_line: str | re.Pattern[str] = "(.+?)( [0-9]+)?( [a-z]+)?$"
_kinds: dict[str, bytearray] = {}  # where the user has set the pattern for blocks


@functools.cache
def for_words() -> _core.JiebaRules:
    """The rules for cutting, whose HMM's states are the positions in a word."""
    start: dict[str, float] = unpickle("finalseg/prob_start.p")
    transitions: dict[str, dict[str, float]] = unpickle("finalseg/prob_trans.p")
    emissions = map_file(path_of("finalseg/prob_emit.p"))
    states = JiebaLayout.POSITIONS
    scores = [transitions[source].get(target, UNSEEN) for source in states for target in states]
    tables: Tables = {
        "kinds": _kinds.get("words") or _default_kinds("+#&._%-"),
        "start": array("d", map(start.__getitem__, states)),
        "transitions": array("d", scores),
        "emissions": _core.read_jieba_emissions(emissions, UNSEEN),
    }
    return _core.JiebaRules(tables)


@functools.cache
def for_tags() -> _core.JiebaRules:
    """The rules for tagging, whose HMM has a state for each position and part of speech."""
    start: dict[TagState, float] = unpickle("posseg/prob_start.p")
    transitions: dict[TagState, dict[TagState, float]] = unpickle("posseg/prob_trans.p")
    emissions = map_file(path_of("posseg/prob_emit.p"))
    states_of = map_file(path_of("posseg/char_state_tab.p"))

    states = sorted(transitions)
    numbers = {state: number for number, state in enumerate(states)}
    tags = [tag for position, tag in states if position == "B"]
    tables: Tables = {
        "kinds": _kinds.get("tags") or _default_kinds("+#&._"),
        "start": array("d", [start[state] for state in states]),
        "transitions": _transition_table(transitions, numbers),
        **_core.read_jieba_tag_hmm(emissions, states_of, tags, UNSEEN),
    }
    return _core.JiebaRules(tables, (*tags, "x", "m", "eng"))  # in the order of cutter.hpp's Tag


def _transition_table(
    transitions: dict[TagState, dict[TagState, float]], numbers: dict[TagState, int]
) -> array[float]:
    """[to][from], with -inf where there is no transition."""
    size = len(numbers)
    table = array("d", [-float("inf")]) * size**2
    for state, number in numbers.items():
        for target, score in transitions[state].items():
            table[numbers[target] * size + number] = score
    return table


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
    """Blocks are made of Han characters, ASCII letters and digits, and these signs."""
    han = bytes([JiebaLayout.IN_BLOCK]) * JiebaLayout.HAN_COUNT
    kinds = bytearray(JiebaLayout.FIRST_HAN) + han + bytes(1)  # the last stands for all later ones
    # Decoding makes the characters sooner than a call of `chr` for each.
    candidates = array("H", range(_LAST_SPACE + 1)).tobytes().decode("utf-16")
    for char in filter(str.isspace, candidates):
        kinds[ord(char)] = JiebaLayout.SPACE
    for code in range(_ASCII_SIZE):
        char = chr(code)
        if char.isalnum() or char in signs:
            kinds[code] |= JiebaLayout.IN_BLOCK
        if char.isdigit():
            kinds[code] |= JiebaLayout.DECIMAL
    return kinds


def _kinds_for(pattern: re.Pattern[str]) -> bytearray:
    """Blocks are made of the characters that a user's pattern matches."""
    import re

    if not re.fullmatch(r"\((\[(\\.|[^]\\])+]|\\\w|\.)\+\)", pattern.pattern, re.DOTALL):
        raise NotImplementedError(
            f"pykernel follows only patterns like ([…]+), not {pattern.pattern}: use jieba"
        )
    every_character = "".join(map(chr, range(_UNICODE_SIZE)))
    kinds = bytearray(_UNICODE_SIZE)
    patterns = {
        JiebaLayout.IN_BLOCK: pattern,
        JiebaLayout.SPACE: re.compile(r"\s+"),
        JiebaLayout.DECIMAL: re.compile(r"\d+"),
    }
    for flag, runs in patterns.items():
        with_flag = bytes(kind | flag for kind in range(256))
        for run in runs.finditer(every_character):
            start, end = run.span()
            kinds[start:end] = kinds[start:end].translate(with_flag)
    return kinds
