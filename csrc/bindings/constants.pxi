# The numbers that Python must share with the core, read from the core's own headers.

cdef extern from "core/features/analyzer.hpp" nogil:
    const uint64_t kNegatedKey "pk::kNegatedKey"
    const int kMaxGram "pk::Analyzer::kMaxGram"
    const int kGram "pk::kGram"
    const int kNegated "pk::kNegated"

    cdef enum class CRole "pk::Role"(uint8_t):
        kStopWord, kNegator, kEmphasis, kScopeEnd, kTransparent

cdef extern from "core/lexicon/lexical_scorer.hpp" nogil:
    const size_t kWeightPadding "pk::LinearScorer::kPadding"
    const int kTermEntry "pk::EntryRole::kTerm"
    const int kNegatorEntry "pk::EntryRole::kNegator"
    const int kContrastEntry "pk::EntryRole::kContrast"
    const int kTrailingEntry "pk::EntryRole::kTrailing"
    const int kRhetoricalEntry "pk::EntryRole::kRhetorical"
    const int kQuestionEntry "pk::EntryRole::kQuestion"
    const int kBarrierEntry "pk::EntryRole::kBarrier"
    const int kDrawnOutEntry "pk::EntryRole::kDrawnOut"
    const int kInterjectionEntry "pk::EntryRole::kInterjection"
    const int kSubjectEntry "pk::EntryRole::kSubject"
    const int kScaleEntry "pk::EntryRole::kScale"
    const int kClosingEntry "pk::EntryRole::kClosing"
    const int kOpeningEntry "pk::EntryRole::kOpening"

cdef extern from "core/text/units.hpp" namespace "pk" nogil:
    const int kPageSize "pk::CharacterTable::kPageSize"
    const int kKindShift "pk::Char::kKindShift"
    const int kGap, kRareHan, kLatinLetter, kLatinWord, kEmojiUnit, kOtherUnit, kSymbolClasses

    cdef enum class Kind(uint8_t):
        kOther, kHan, kNumeral, kPunctuation, kSpace, kLetter, kDigit
        kEmoji, kFlagHalf, kMark, kJoiner

    cdef enum class UnitRules(uint8_t):
        kCompound

cdef extern from "core/segment/crf_tagger.hpp" namespace "pk::crf_layout" nogil:
    const int kBegin, kMiddle, kEnd, kSingle, kRowSize, kTypes, kWordRows, kDecisive

cdef extern from "core/segment/dictionary_tagger.hpp" nogil:
    cdef enum class CMatching "pk::Matching"(uint8_t):
        kUnigram, kForward, kBackward, kBidirectional

cdef extern from "core/sequence/crf_trainer.hpp" nogil:
    cdef enum class CTransition "pk::Transition"(uint8_t):
        kForbidden, kLearnt, kZero

cdef extern from "core/jieba/cutter.hpp" namespace "pk::jieba" nogil:
    const int kInBlock "pk::jieba::Rules::kInBlock"
    const int kJiebaSpace "pk::jieba::Rules::kSpace"
    const int kDecimal "pk::jieba::Rules::kDecimal"
    const int kFirstHan, kHanCount
    const char* kPositionLetters "pk::jieba::kPositionLetters.data()"


MAX_GRAM = kMaxGram
NEGATED_KEY = kNegatedKey
WEIGHT_PADDING = kWeightPadding


class TermFlag:
    """What kind of term a vectorizer's column is."""
    GRAM = kGram
    NEGATED = kNegated


class Role:
    """What a word does in an Analyzer."""
    STOP_WORD = <int>CRole.kStopWord
    NEGATOR = <int>CRole.kNegator
    EMPHASIS = <int>CRole.kEmphasis
    SCOPE_END = <int>CRole.kScopeEnd
    TRANSPARENT = <int>CRole.kTransparent


class EntryFlag:
    """What a word does in a Matcher."""
    TERM = kTermEntry
    NEGATOR = kNegatorEntry
    CONTRAST = kContrastEntry
    TRAILING = kTrailingEntry
    RHETORICAL = kRhetoricalEntry
    QUESTION = kQuestionEntry
    BARRIER = kBarrierEntry
    DRAWN_OUT = kDrawnOutEntry
    INTERJECTION = kInterjectionEntry
    SUBJECT = kSubjectEntry
    SCALE = kScaleEntry
    CLOSING = kClosingEntry
    OPENING = kOpeningEntry


class CharacterKind:
    OTHER = <int>Kind.kOther
    HAN = <int>Kind.kHan
    NUMERAL = <int>Kind.kNumeral
    PUNCTUATION = <int>Kind.kPunctuation
    SPACE = <int>Kind.kSpace
    LETTER = <int>Kind.kLetter
    DIGIT = <int>Kind.kDigit
    EMOJI = <int>Kind.kEmoji
    FLAG_HALF = <int>Kind.kFlagHalf
    MARK = <int>Kind.kMark
    JOINER = <int>Kind.kJoiner


class CharacterLayout:
    """See CharacterTable in csrc/core/text/characters.hpp."""
    PAGE_SIZE = kPageSize
    KIND_SHIFT = kKindShift
    UNIT_RULES = <int>UnitRules.kCompound


class TaggerLayout:
    """See csrc/core/segment/crf_tagger.hpp, and csrc/core/text/units.hpp for the symbols."""
    BEGIN = kBegin
    MIDDLE = kMiddle
    END = kEnd
    SINGLE = kSingle
    GAP = kGap
    OTHER_UNIT = kOtherUnit
    RARE_HAN = kRareHan
    LATIN_LETTER = kLatinLetter
    LATIN_WORD = kLatinWord
    EMOJI = kEmojiUnit
    SYMBOL_CLASSES = kSymbolClasses
    ROW_SIZE = kRowSize
    TYPES = kTypes
    WORD_ROWS = kWordRows
    DECISIVE = kDecisive


class Matching:
    """How a dictionary's words are chosen."""
    UNIGRAM = <int>CMatching.kUnigram
    FORWARD = <int>CMatching.kForward
    BACKWARD = <int>CMatching.kBackward
    BIDIRECTIONAL = <int>CMatching.kBidirectional


class Transition:
    """What a CRF's trainer does with a pair of labels."""
    FORBIDDEN = <int>CTransition.kForbidden
    LEARNT = <int>CTransition.kLearnt
    ZERO = <int>CTransition.kZero


class JiebaLayout:
    """See csrc/core/jieba/cutter.hpp and hmm.hpp."""
    IN_BLOCK = kInBlock
    SPACE = kJiebaSpace
    DECIMAL = kDecimal
    FIRST_HAN = kFirstHan
    HAN_COUNT = kHanCount
    POSITIONS = kPositionLetters.decode()
