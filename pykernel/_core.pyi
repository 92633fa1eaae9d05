from array import array
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from mmap import mmap
from types import CapsuleType
from typing import Final, Self, final, overload

import numpy as np
from numpy.typing import NDArray
from typing_extensions import disjoint_base

from pykernel._container import Tables
from pykernel._types import Text
from pykernel.features.compiled import AnalyzerSettings
from pykernel.features.matcher import ModifierWindow

type _Bytes = bytes | mmap | memoryview
type _Step = Iterable[object]  # a step's features: their names, or a dict of their values

api: object

# constants.pxi

MAX_GRAM: Final[int]
MAX_TEXT_LENGTH: Final[int]
NEGATED_KEY: Final[int]
WEIGHT_PADDING: Final[int]

class TermFlag:
    GRAM: Final[int]
    NEGATED: Final[int]

class Role:
    STOP_WORD: Final[int]
    NEGATOR: Final[int]
    EMPHASIS: Final[int]
    SCOPE_END: Final[int]
    TRANSPARENT: Final[int]

class EntryFlag:
    TERM: Final[int]
    NEGATOR: Final[int]
    CONTRAST: Final[int]
    TRAILING: Final[int]
    RHETORICAL: Final[int]
    QUESTION: Final[int]
    BARRIER: Final[int]
    DRAWN_OUT: Final[int]
    INTERJECTION: Final[int]
    SUBJECT: Final[int]
    SCALE: Final[int]
    CLOSING: Final[int]
    OPENING: Final[int]

class CharacterKind:
    OTHER: Final[int]
    HAN: Final[int]
    NUMERAL: Final[int]
    PUNCTUATION: Final[int]
    SPACE: Final[int]
    LETTER: Final[int]
    DIGIT: Final[int]
    EMOJI: Final[int]
    FLAG_HALF: Final[int]
    MARK: Final[int]
    JOINER: Final[int]

class CharacterLayout:
    PAGE_SIZE: Final[int]
    KIND_SHIFT: Final[int]
    UNIT_RULES: Final[int]

class TaggerLayout:
    BEGIN: Final[int]
    MIDDLE: Final[int]
    END: Final[int]
    SINGLE: Final[int]
    GAP: Final[int]
    OTHER_UNIT: Final[int]
    RARE_HAN: Final[int]
    LATIN_LETTER: Final[int]
    LATIN_WORD: Final[int]
    EMOJI: Final[int]
    SYMBOL_CLASSES: Final[int]
    ROW_SIZE: Final[int]
    TYPES: Final[int]
    WORD_ROWS: Final[int]
    DECISIVE: Final[int]

class Matching:
    UNIGRAM: Final[int]
    FORWARD: Final[int]
    BACKWARD: Final[int]
    BIDIRECTIONAL: Final[int]

class Transition:
    FORBIDDEN: Final[int]
    LEARNT: Final[int]
    ZERO: Final[int]

class JiebaLayout:
    IN_BLOCK: Final[int]
    SPACE: Final[int]
    DECIMAL: Final[int]
    FIRST_HAN: Final[int]
    HAN_COUNT: Final[int]
    POSITIONS: Final[str]

# core.pyx, buffers.pxi and text.pxi

def instruction_sets() -> list[str]: ...
def instruction_set() -> str: ...
def thread_count(n_jobs: int | None) -> int: ...
def is_missing(value: object) -> bool: ...
def plain_column[T](column: Iterable[T]) -> Iterable[T]: ...
def iter_texts[T](texts: Iterable[T]) -> Iterator[T]: ...
def as_texts[T](texts: Iterable[T]) -> tuple[T, ...]: ...

@final
class CsrArrays:
    indptr: Final[memoryview[int]]
    indices: Final[memoryview[int]]
    data: Final[memoryview[float]]

# sequence.pxi

def read_crfsuite(contents: _Bytes) -> Tables: ...
def write_crfsuite(tables: Tables) -> memoryview: ...

@disjoint_base
class Items:
    def __new__(cls, sequence: Iterable[_Step] | Items) -> Self: ...
    def __len__(self) -> int: ...

@final
class ItemRows:
    def append(self, sequence: Iterable[_Step] | Items, steps: int, strict: bool) -> None: ...
    def matrix(self) -> CsrArrays: ...
    def names(self) -> Tables: ...

@final
class CrfModel[T]:
    def __new__(cls, tables: Tables, labels: tuple[T, ...], strict: bool) -> Self: ...
    @property
    def stride(self) -> int: ...
    def tag(self, sequence: Iterable[_Step] | Items, /) -> list[T]: ...
    def marginals(self, sequence: Iterable[_Step] | Items, /) -> list[dict[T, float]]: ...
    def emissions(self, sequence: Iterable[_Step] | Items, /) -> bytes: ...

# segment.pxi and segment_tables.pxi

@disjoint_base
class Segmenter:
    def __init__(self, tagger: str, tables: Tables, user_words: Tables) -> None: ...
    def cut(self, text: str, /) -> list[str]: ...
    def spans(self, text: str, /) -> list[tuple[int, int]]: ...
    def cut_batch(self, texts: Iterable[str], n_jobs: int | None = 1) -> list[list[str]]: ...
    def knows(self, word: str, /) -> bool: ...

@final
class CorpusUnits:
    symbols: Final[memoryview[int]]
    ends: Final[memoryview[int]]
    counts: Final[memoryview[int]]

def cut_to_lines(segmenter: Segmenter, texts: Iterable[str], n_jobs: int | None) -> str: ...
def sentence_spans(segmenter: Segmenter, text: str) -> list[tuple[int, int]]: ...
def fold_words(segmenter: Segmenter, words: Iterable[str]) -> list[str]: ...
def word_confidence(segmenter: Segmenter, text: str, start: int, end: int) -> float: ...
def split_units(segmenter: Segmenter, texts: Iterable[str]) -> CorpusUnits: ...
def build_crf_maps(
    pair_keys: NDArray[np.uint64],
    pair_weights: NDArray[np.int8],
    word_keys: NDArray[np.uint64],
    word_rows: NDArray[np.uint8],
) -> Tables: ...
def build_word_set(segmenter: Segmenter, words: Iterable[str]) -> Tables: ...
def build_word_costs(
    segmenter: Segmenter, words: Iterable[str], frequencies: array[float]
) -> Tables: ...
def build_user_words(segmenter: Segmenter, words: Iterable[str], force: bool) -> Tables: ...

# parts_of_speech.pxi

class PosLayout:
    LANES: Final[int]
    AFFIXES: Final[int]

@disjoint_base
class PosTagger:
    def __init__(self, segmenter: Segmenter, tables: Tables, tags: tuple[str, ...]) -> None: ...
    def tag(self, text: str, /) -> list[tuple[str, str]]: ...
    def tag_batch(
        self, texts: Iterable[str], n_jobs: int | None = 1
    ) -> list[list[tuple[str, str]]]: ...
    def tag_words(self, words: Iterable[str], /) -> list[str]: ...

def pos_keys(segmenter: Segmenter, words: Iterable[str]) -> memoryview[int]: ...
def build_pos_maps(
    word_keys: NDArray[np.uint64], word_rows: NDArray[np.uint16], affix_keys: NDArray[np.uint64]
) -> Tables: ...

# jieba_types.pxi, jieba.pxi and keywords.pxi

@disjoint_base
class pair:
    word: str
    flag: str
    def __init__(self, word: str, flag: str) -> None: ...
    def __iter__(self) -> Iterator[str]: ...
    def __lt__(self, other: pair, /) -> bool: ...
    def __unicode__(self) -> str: ...
    def encode(self, arg: str) -> bytes: ...

@final
class JiebaRules:
    def __new__(cls, tables: Tables, tags: tuple[str, ...] = ()) -> Self: ...

@final
class JiebaWords:
    total: int
    def __new__(cls, source: _Bytes | dict[str, int] | JiebaWords) -> Self: ...
    @overload
    def get(self, word: object, default: None = None) -> int | None: ...
    @overload
    def get[T](self, word: object, default: T) -> int | T: ...
    def set(self, word: str, frequency: int) -> None: ...
    def forbid(self, word: str, forbidden: bool) -> None: ...
    def first_words(self) -> list[str]: ...

@final
class JiebaTags:
    edits: Final[dict[str, str]]
    def __new__(cls, contents: _Bytes | None, edits: dict[str, str]) -> Self: ...
    def to_dict(self) -> dict[str, str]: ...

class NotText(TypeError, AttributeError): ...

@disjoint_base
class JiebaCutter:
    initialized: bool
    _words: JiebaWords
    _rules: Callable[[], JiebaRules]
    _jobs: int
    def lcut(
        self,
        sentence: str | bytes,
        cut_all: bool = False,
        HMM: bool = True,
        use_paddle: bool = False,
    ) -> list[str]: ...
    def cut(
        self,
        sentence: str | bytes,
        cut_all: bool = False,
        HMM: bool = True,
        use_paddle: bool = False,
    ) -> Iterator[str]: ...
    def lcut_for_search(self, sentence: str | bytes, HMM: bool = True) -> list[str]: ...
    def cut_for_search(self, sentence: str | bytes, HMM: bool = True) -> Iterator[str]: ...
    def tokenize(
        self, unicode_sentence: str, mode: str = "default", HMM: bool = True
    ) -> Iterator[tuple[str, int, int]]: ...

def read_jieba_emissions(pickled: _Bytes, unseen: float) -> memoryview: ...
def read_jieba_tag_hmm(
    emissions: _Bytes, states: _Bytes, tags: list[str], unseen: float
) -> Tables: ...
def lazy_tokens[T](make: Callable[..., list[T]], arguments: tuple[object, ...]) -> Iterator[T]: ...
def jieba_text(sentence: str | bytes) -> str: ...
def jieba_guess(cutter: JiebaCutter, text: str | bytes, /) -> list[str]: ...
def jieba_tag(
    cutter: JiebaCutter, text: str | bytes, hmm: bool, rules: JiebaRules, listed: JiebaTags, /
) -> list[pair]: ...
def may_be_keyword(word: str, stop_words: Container[str]) -> bool: ...
def rank_by_tfidf(
    tokens: Sequence[str | pair],
    stop_words: Container[str],
    idf: Mapping[str, float],
    median: float,
    top: int | None,
    with_weight: bool,
) -> list[str | pair] | list[tuple[str | pair, float]]: ...
def rank_by_textrank(
    keys: Sequence[str | pair | None], span: int, top: int | None, with_weight: bool
) -> list[str | pair] | list[tuple[str | pair, float]]: ...
def textrank_keys(
    pairs: list[pair], flags: Container[str], stop_words: Container[str], with_flag: bool
) -> list[str | pair | None]: ...

# features.pxi

def build_roles(segmenter: Segmenter, roles: dict[str, int]) -> Tables: ...
def build_vocabulary(keys: NDArray[np.uint64], idf: NDArray[np.float32]) -> Tables: ...

@final
class Analyzer:
    def __new__(cls, segmenter: Segmenter, settings: AnalyzerSettings, roles: Tables) -> Self: ...

@final
class CountedTerms:
    keys: Final[memoryview[int]]
    document_counts: Final[memoryview[int]]
    flags: Final[memoryview[int]]
    text: Final[memoryview[int]]
    text_ends: Final[memoryview[int]]

@final
class TermCounts:
    def __new__(cls, analyzer: Analyzer, texts: Iterable[Text], n_jobs: int | None) -> Self: ...
    def terms(self) -> CountedTerms: ...
    def matrix(self, columns: NDArray[np.int32], idf: NDArray[np.float32]) -> CsrArrays: ...

@final
class Vectorizer:
    def __new__(cls, analyzer: Analyzer, vocabulary: Tables, width: int) -> Self: ...
    def transform(self, texts: Iterable[Text], n_jobs: int | None) -> CsrArrays: ...
    def columns(self) -> tuple[memoryview[int], memoryview[float]]: ...

# word_vectors.pxi

VECTOR_LANES: Final[int]

@final
class WordVectors:
    def __new__(cls, tables: Tables) -> Self: ...
    @property
    def dimensions(self) -> int: ...
    def embed(
        self, segmenter: Segmenter, texts: Iterable[Text], n_jobs: int | None
    ) -> memoryview[float]: ...

def build_vector_map(
    segmenter: Segmenter, words: Iterable[str], factors: NDArray[np.float32]
) -> Tables: ...

# classify.pxi

@disjoint_base
class TextFeature: ...

@final
class LinearScorer:
    def __new__(
        cls,
        vectorizer: Vectorizer,
        vectors: WordVectors | None,
        feature: TextFeature | None,
        tables: Tables,
    ) -> Self: ...
    @property
    def n_outputs(self) -> int: ...
    def explain(
        self, text: Text, mixture: NDArray[np.float64], top: int
    ) -> list[tuple[int, int, float]]: ...
    def first_score(self, text: Text, /) -> float: ...
    def scores(self, texts: Iterable[Text], n_jobs: int | None) -> memoryview[float]: ...

@disjoint_base
class Classifier[T]:
    def predict_one(self, text: Text, /) -> tuple[T, float]: ...
    def probabilities(self, texts: Iterable[Text], n_jobs: int | None) -> memoryview[float]: ...
    def likeliest(
        self, texts: Iterable[Text], n_jobs: int | None
    ) -> tuple[memoryview[int], memoryview[float]]: ...

@final
class LinearClassifier[T](Classifier[T]):
    def __new__(
        cls,
        scorer: LinearScorer,
        labels: tuple[T, ...],
        prior: NDArray[np.float64] | memoryview[float],
        class_weights: array[float],
        *,
        offset: float,
        top_weight: float,
    ) -> Self: ...

@final
class NearestClassifier[T](Classifier[T]):
    def __new__(
        cls,
        vectorizer: Vectorizer,
        index: CapsuleType,
        labels: tuple[T, ...],
        classes: NDArray[np.int32],
        prior: NDArray[np.float64],
        class_weights: NDArray[np.float64],
        *,
        groups: int,
        k: int,
        floor: float,
        slope: float,
        offset: float,
        top_weight: float,
    ) -> Self: ...

@final
class LabelChooser[T]:
    def __new__(
        cls,
        scorer: LinearScorer,
        labels: tuple[T, ...],
        thresholds: list[float],
        may_give_none: bool,
    ) -> Self: ...
    def predict_one(self, text: Text, /) -> tuple[list[T], list[float]]: ...
    def predict_many(
        self, texts: Iterable[Text], n_jobs: int | None
    ) -> list[tuple[list[T], list[float]]]: ...

def logistic(log_odds: float) -> float: ...

# lexicon.pxi

def build_matcher(
    segmenter: Segmenter,
    flags: dict[str, int],
    degrees: dict[str, float],
    pairs: list[tuple[int, int, int]],
    window: ModifierWindow,
) -> Tables: ...
def count_pairs(
    ids: NDArray[np.int32],
    starts: NDArray[np.int64],
    rows: bytes,
    columns: bytes,
    window: int,
    min_count: int,
    n_jobs: int | None,
) -> tuple[CsrArrays, memoryview[int]]: ...

@final
class SentenceArrays:
    texts: Final[memoryview[int]]
    starts: Final[memoryview[int]]
    ends: Final[memoryview[int]]
    opens_paragraph: Final[memoryview[int]]

@final
class MentionArrays:
    texts: Final[memoryview[int]]
    sentences: Final[memoryview[int]]
    places: Final[memoryview[int]]
    starts: Final[memoryview[int]]
    ends: Final[memoryview[int]]
    terms: Final[memoryview[int]]
    plain: Final[memoryview[float]]
    reversed: Final[memoryview[float]]

@final
class NumberedWords:
    words: Final[list[str]]
    spellings: Final[list[str]]
    ids: Final[memoryview[int]]
    starts: Final[memoryview[int]]

@final
class Matcher:
    def __new__(cls, segmenter: Segmenter, tables: Tables) -> Self: ...
    @property
    def n_entries(self) -> int: ...
    def survey(self, texts: Iterable[str]) -> tuple[SentenceArrays, MentionArrays]: ...
    def number_words(
        self, batches: Iterable[Iterable[str]], n_jobs: int | None
    ) -> NumberedWords: ...

# sentiment.pxi

class WordClass:
    OTHER: Final[int]
    NOUN: Final[int]
    VERB: Final[int]
    ADJECTIVE: Final[int]
    NUMBER: Final[int]
    PARTICLE: Final[int]
    PAUSE: Final[int]

@final
class LexicalScorer(TextFeature):
    def __new__(
        cls,
        matcher: Matcher,
        weights: NDArray[np.float32] | memoryview[float],
        terms: LinearScorer | None,
        damping: float,
    ) -> Self: ...
    @property
    def n_outputs(self) -> int: ...
    def score(self, text: str, /) -> list[float]: ...
    def scores(self, texts: Iterable[str], n_jobs: int | None) -> memoryview[float]: ...

@final
class GatedClassifier:
    def __new__(cls, scorer: LexicalScorer, labels: tuple[str, ...]) -> Self: ...
    def predict_one(self, text: str, /) -> tuple[str, float]: ...
    def polarity(self, text: str, /) -> float: ...
    def probabilities(self, texts: Iterable[str], n_jobs: int | None) -> memoryview[float]: ...

@final
class OpinionFinder:
    def __new__(cls, polarity: LexicalScorer, tagger: PosTagger, classes: bytes) -> Self: ...
    def find(self, texts: Iterable[str], n_jobs: int | None) -> memoryview[int]: ...

@final
class HierarchyScorer:
    def __new__(
        cls,
        rules: LexicalScorer,
        svm: LinearScorer,
        subjectivity: Sequence[NDArray[np.float64]],
        polarity: Sequence[NDArray[np.float64]],
        *,
        outer: float,
        title: float,
        length_power: float,
        objective: float,
    ) -> Self: ...
    def total(self, title: str, text: str, /) -> float: ...
