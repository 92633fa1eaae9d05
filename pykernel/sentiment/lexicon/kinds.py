"""What a list of words is a list of, by the name of its file or its sheet, or by its title."""

import re

POLAR_KINDS = {"positive": 1, "negative": -1}
FUNCTION_KINDS = "negator", "degree", "clue"
KINDS = "word", *POLAR_KINDS, *FUNCTION_KINDS


def _whole(word: str) -> str:
    """An English word, but not as part of another: `pos` is not in `post`."""
    return rf"(?<![a-z])(?:{word})(?:dict|words?|list)?(?![a-z])"


_PATTERNS = {
    "positive": f"positive|{_whole('pos')}|正面|正向|正[负負]|褒|积极|積極",
    "negative": f"negative|{_whole('neg')}|[负負]面|[负負]向|贬|貶|消极|消極",
    "negator": f"negat(?:ion|or|ing)|{_whole('not|deny|inverse')}|否定",
    "degree": f"degree|intensifier|{_whole('adverbs?')}|程度",
    "clue": f"{_whole('clues?')}|主[张張]",
}
names_a_list = re.compile("[词詞]|word|term|list|lexicon", re.IGNORECASE).search
mentions_sentiment = re.compile("情感|[极極]性|sentiment|polarity", re.IGNORECASE).search


def kinds_named(name: str) -> set[str]:
    """Those that a file's or a sheet's name mentions."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()
    return {kind for kind, pattern in _PATTERNS.items() if re.search(pattern, words)}


def kinds_in_title(line: str) -> set[str]:
    """Those of a line such as 正面情感词语. Alone, 积极 is a word of the list, not its title."""
    return kinds_named(line) if names_a_list(line) else set()
