"""Raw text as wapic cuts it, with its habits corrected."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from itertools import chain

import wapic

from models.sources import new_words, word_list

# A compound is parted only into words that the teacher cut out this often. The rule was checked
# on gsd-train, msr-train and the held-out People's Daily, none of which any model here learns from.
COMMON = 20
# These often stand before a word, and the teacher then joins them to it: 总面积, 该市镇.
DETERMINERS = "总该此本各每全某其这那很更最太不未已再又也都就还年月日岁"

_is_chinese = re.compile(r"[\u4e00-\u9fff]+").fullmatch
_is_number = re.compile(r"[\d.]*\d").fullmatch


def cut_by_teacher(sentences: Sequence[str]) -> list[list[str]]:
    with ProcessPoolExecutor() as pool:
        return list(pool.map(_cut, sentences, chunksize=5_000))


def _cut(sentence: str) -> list[str]:
    words: list[str] = _teacher().segment_raw(sentence)
    return words


@cache
def _teacher() -> wapic.Segmenter:
    return wapic.Segmenter()


class Corrector:
    def __init__(self, cut: Iterable[Sequence[str]], standard_words: set[str]) -> None:
        self.counts = Counter(word for sentence in cut for word in sentence)
        self.jieba = word_list("jieba")
        self.new_words = new_words()
        self.sure_words = standard_words.union(word_list("cutword"), self.new_words)
        foreign_names = (word for word, entry in self.jieba.items() if entry.tag == "nrt")
        in_names = Counter(char for name in foreign_names for char in name)
        self.transliterating = {char for char, count in in_names.items() if count >= COMMON}

    def correct(self, sentence: Sequence[str]) -> list[str]:
        words: list[str] = []
        for word in chain.from_iterable(map(self._parts, sentence)):
            if len(words) > 1 and words[-1] == "·" and self._are_names(words[-2], word):
                words[-2:] = [f"{words[-2]}·{word}"]
            elif words and self._belong_together(words[-1], word):
                words[-1] += word
            else:
                words.append(word)
        return words

    def with_totals(self, sentence: Sequence[str]) -> list[list[str]]:
        """From 调查 中 发现 三 处, the clause 调查 中 共 发现 三 处.

        In the corpora 中共 is nearly always the party, so a model would learn nothing else.
        """
        clauses = []
        for at in range(1, len(sentence) - 2):
            if sentence[at] == "中":
                before, _, after, *rest = map(self._part_of_speech, sentence[at - 1 : at + 4])
                if before in ("n", "v") and after == "v" and {"m", "u"}.intersection(rest):
                    clauses.append(
                        [*sentence[max(at - 3, 0) : at + 1], "共", *sentence[at + 1 : at + 6]]
                    )
        return clauses

    def _part_of_speech(self, word: str) -> str:
        """The first letter of its tag in jieba's dictionary."""
        if _is_number(word):
            return "m"
        return self.jieba[word].tag[0] if word in self.jieba else ""

    def _parts(self, word: str) -> Sequence[str]:
        """A compound that is no idiom, name or listed word is its two words."""
        if len(word) < 3 or word in self.sure_words or not _is_chinese(word):
            return [word]
        counts = self.counts
        listed = self.jieba.get(word)
        if len(word) == 3:
            is_phrase = not listed and word[0] in DETERMINERS and counts[word[1:]] >= COMMON
            return [word[0], word[1:]] if is_phrase else [word]
        if listed and listed.tag in ("i", "nr", "nrt", "nrfg"):
            return [word]
        halves = [(word[:place], word[place:]) for place in range(2, len(word) - 1)]
        left, right = max(halves, key=lambda pair: min(counts[pair[0]], counts[pair[1]]))
        are_words = min(counts[left], counts[right]) >= max(COMMON, counts[word])
        return [left, right] if are_words else [word]

    def _belong_together(self, left: str, right: str) -> bool:
        both = left + right
        if len(left) == 1 and left.isascii() and left.isalpha():
            return both.upper() in self.jieba or both.upper() in self.new_words  # T恤
        if right in ("万", "亿", "万亿"):
            return bool(_is_number(left))
        if left == "第":
            return bool(_is_number(right))
        if right in ("…", "—"):
            return left.endswith(right)
        return len(both) > 2 and both in self.new_words

    def _are_names(self, *words: str) -> bool:
        letters = "".join(words).replace("·", "")
        n_usual = sum(char in self.transliterating for char in letters)
        return bool(_is_chinese(letters)) and n_usual >= 0.75 * len(letters)
