"""The emotions of the DUTIR ontology: 7 classes, and their 21 categories."""

from typing import NamedTuple


class Category(NamedTuple):
    english: str
    chinese: str
    family: str  # its class
    opposite: str | None  # what it becomes when negated; None is no emotion, as with 不怕


CLASSES = {
    "happiness": Category("happiness", "乐", "happiness", "sadness"),
    "like": Category("like", "好", "like", "disgust"),
    "anger": Category("anger", "怒", "anger", None),
    "sadness": Category("sadness", "哀", "sadness", None),
    "fear": Category("fear", "惧", "fear", None),
    "disgust": Category("disgust", "恶", "disgust", None),
    "surprise": Category("surprise", "惊", "surprise", None),
}

# By DUTIR's codes.
FINE = {
    "PA": Category("joy", "快乐", "happiness", "NB"),
    "PE": Category("ease", "安心", "happiness", "NE"),
    "PD": Category("respect", "尊敬", "like", "NN"),
    "PH": Category("praise", "赞扬", "like", "NN"),
    "PG": Category("trust", "相信", "like", "NL"),
    "PB": Category("fondness", "喜爱", "like", "ND"),
    "PK": Category("wish", "祝愿", "like", None),
    "NA": Category("rage", "愤怒", "anger", None),
    "NB": Category("sorrow", "悲伤", "sadness", None),
    "NJ": Category("disappointment", "失望", "sadness", None),
    "NH": Category("guilt", "疚", "sadness", None),
    "PF": Category("longing", "思", "sadness", None),
    "NI": Category("panic", "慌", "fear", None),
    "NC": Category("dread", "恐惧", "fear", None),
    "NG": Category("shame", "羞", "fear", None),
    "NE": Category("annoyance", "烦闷", "disgust", None),
    "ND": Category("hatred", "憎恶", "disgust", None),
    "NN": Category("blame", "贬责", "disgust", None),
    "NK": Category("envy", "妒忌", "disgust", None),
    "NL": Category("doubt", "怀疑", "disgust", "PG"),
    "PC": Category("amazement", "惊奇", "surprise", None),
}

KNOWN = CLASSES | FINE
_KEYS = {
    name.casefold(): key
    for key, category in KNOWN.items()
    for name in (key, category.english, category.chinese)
}


def key_of(name: str) -> str:
    """The key in KNOWN for a code, or an English or Chinese name; a user's own name stays."""
    return _KEYS.get(name.strip().casefold(), name.strip())


def coarse(key: str) -> str:
    return KNOWN[key].family if key in KNOWN else key


def name_of(key: str, language: str) -> str:
    if key not in KNOWN:
        return key
    return KNOWN[key].chinese if language == "zh" else KNOWN[key].english


def both_names(name: str) -> str:
    key = key_of(name)
    return f"{name_of(key, 'zh')} {name_of(key, 'en')}" if key in KNOWN else name
