"""The turns of phrase that a matcher reads, beyond a lexicon's own negators and degree words."""

import re

from pykernel._core import EntryFlag

# Just after a term these negate it: 高兴不起来. Anywhere else they negate the next: 给不了好评.
TRAILING = (
    "不起来 不了 不上 不到哪 不到哪去 不到哪里去 不到哪儿去 才怪 个屁 个鬼 个啥 个毛 个头啊".split()
)

# These do so only where they end the clause: 一点问题都没有.
CLOSING = "都没有 也没有 都没 也没 全无".split()

# These turn the sense as 但是 does, but only where they open a clause.
OPENING = "就是 唯一 唯独".split()

# A question that denies what it asks.
DENIALS = "也叫 也配 也能叫 还敢说 还好意思说 谈何 何来 哪来的 哪有 怎么可能".split()
RHETORICAL = "难道 难不成 莫非".split()
QUESTIONS = "吗 么".split()

# A negation before these is about what one has met before: 没见过这么差的.
BARRIERS = "这么 如此".split()

# These hold a negator or a polar word, and yet neither negate nor judge.
IDIOMS = (
    "不得不 不得不说 不能不 不知 不知道 没想到 想不到 没料到 不禁 忍不住 不由得 不仅 不但 "
    "不光 不止 不只 不管 不论 无论 要不 要不是 不然 差不多 动不动 时不时 是不是 有没有 "
    "会不会 能不能 好不好 不一会 没多久 没几天 不久 不到 好吗 好么 好不容易 别提 别说 "
    "不用说 不说 谁不 谁能不 怎能不 怎么能不"
).split()

# 价格~高 is a pair: 高 where it is said of 价格.
PAIR = re.compile(r"(\w+)~(\w+)")

# An emoji, an emoticon such as [泪], or a cry such as 呜呜.
_INTERJECTION = re.compile(r"[^\w]+|\[\w+\]|([哈呜嘿嘻呵唉啊哼])\1*")


def constructions() -> dict[str, int]:
    """Each of these words, with its EntryFlags."""
    flags = dict.fromkeys(IDIOMS, 0)
    flags |= dict.fromkeys(TRAILING, EntryFlag.NEGATOR | EntryFlag.TRAILING)
    flags |= dict.fromkeys(CLOSING, EntryFlag.NEGATOR | EntryFlag.TRAILING | EntryFlag.CLOSING)
    flags |= dict.fromkeys(OPENING, EntryFlag.CONTRAST | EntryFlag.OPENING)
    flags |= dict.fromkeys(DENIALS, EntryFlag.NEGATOR)
    flags |= dict.fromkeys(RHETORICAL, EntryFlag.RHETORICAL)
    flags |= dict.fromkeys(QUESTIONS, EntryFlag.QUESTION)
    flags |= dict.fromkeys(BARRIERS, EntryFlag.BARRIER)
    return flags


def flags_of_term(term: str) -> int:
    """What a term's own spelling adds to its EntryFlags."""
    if _INTERJECTION.fullmatch(term):
        return EntryFlag.INTERJECTION | EntryFlag.DRAWN_OUT
    return EntryFlag.DRAWN_OUT if len(set(term)) == 1 else 0
