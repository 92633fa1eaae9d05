"""The tagger's features. csrc/core/segment/pos_tagger.hpp says what each is."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pykernel._types import Indices, Integers, Mask
from pykernel.segment.families import Family
from pykernel.segment.pos_corpus import EDGE, TaggedCorpus

# The words that a pattern speaks about, counted from its first.
OWN_OFFSET = range(1)
WORD_OFFSETS = range(-1, 2)
USAGE_OFFSETS = range(-2, 3)
PAIR_OFFSETS = range(2)

MAX_PATTERNS = 65_535  # of one family: a word's record has 16 bits for each
UNSEEN_USAGE = 0
EDGE_USAGE = 1

# These were set by judgement.
COMMON = 3  # a word or a context must occur so often to get weights, and an affix in so many words
SMALL_VOCABULARY = 5_000  # words: with no more than this, once is enough
AMBIGUOUS = 2  # occurrences of a word with other tags than its commonest
SECOND_SHARES = (0.03, 0.25)  # a word's second tag is negligible, minor or major
COUNT_BOUNDS = (2, 6)  # and the word is seen once, a few times or often
FOLDS = 10


class Usages(NamedTuple):
    """A word's usage is its commonest tag, its second, that one's share, and its count's level."""

    of_words: Indices  # each word's
    held_out: Indices  # at each place, as the other folds of the corpus see it
    usual_tags: Indices  # of each usage: its commonest tag, or one past the last
    is_ambiguous: Mask  # of each word


class Patterns(NamedTuple):
    common_words: Indices  # first those that have several tags
    affix_keys: NDArray[np.uint64]
    affixes_of_words: NDArray[np.int32]  # (words, affixes): places in `affix_keys`, or -1
    usages: Usages
    pairs: Indices  # those of usual tags that occur, as first · (tags + 1) + second
    # The same for a common word and the usual tag before it, and after it.
    contexts: tuple[Indices, Indices]
    # Those of words, usages, pairs, listings and both contexts; then one for each kind of affix.
    families: list[Family]


def find_patterns(corpus: TaggedCorpus) -> Patterns:
    places = corpus.places()
    counts = np.bincount(corpus.words[places], minlength=len(corpus.keys))
    least_count = COMMON if np.count_nonzero(counts) > SMALL_VOCABULARY else 1
    usages = _usages(corpus)

    def at_places(ids: Integers) -> Integers:
        return np.append(ids, -1).astype(np.int32)[corpus.words]

    common = np.argsort(-counts, kind="stable")[:MAX_PATTERNS]
    common = common[counts[common] >= least_count]
    common = common[np.argsort(~usages.is_ambiguous[common], kind="stable")]
    word_ids = np.full(len(counts), -1)
    word_ids[common] = np.arange(len(common))

    width = len(corpus.tags) + 1
    usual = usages.usual_tags[usages.held_out]
    pairs, pair_family = _family(usual * width + np.roll(usual, -1), 1, PAIR_OFFSETS)
    ambiguous = at_places(np.where(usages.is_ambiguous, word_ids, -1))  # -1 gives a negative code
    before, before_family = _family(ambiguous * width + np.roll(usual, 1), least_count, OWN_OFFSET)
    after, after_family = _family(ambiguous * width + np.roll(usual, -1), least_count, OWN_OFFSET)
    families = [
        Family(at_places(word_ids), len(common), WORD_OFFSETS),
        Family(usages.held_out, len(usages.usual_tags), USAGE_OFFSETS),
        pair_family,
        Family(at_places(corpus.listings), int(corpus.listings.max()) + 1, OWN_OFFSET),
        before_family,
        after_family,
    ]

    affix_keys = np.empty(0, np.uint64)
    affixes_of_words = np.empty(corpus.affix_keys.shape, np.int32)
    for kind, word_keys in enumerate(corpus.affix_keys.T):
        keys, n_words = np.unique(word_keys[counts > 0], return_counts=True)
        keys = keys[n_words >= least_count]
        ids = np.where(np.isin(word_keys, keys), np.searchsorted(keys, word_keys), -1)
        families.append(Family(at_places(ids), len(keys), OWN_OFFSET))
        affixes_of_words[:, kind] = np.where(ids < 0, -1, ids + len(affix_keys))
        affix_keys = np.append(affix_keys, keys)
    return Patterns(common, affix_keys, affixes_of_words, usages, pairs, (before, after), families)


def _family(codes: Integers, least_count: int, offsets: range) -> tuple[Indices, Family]:
    """The codes, one a place, that are common and not negative; and the family of those."""
    distinct, counts = np.unique(codes[codes >= 0], return_counts=True)
    commonest = np.argsort(-counts, kind="stable")[: MAX_PATTERNS // 2]
    kept = np.sort(distinct[commonest[counts[commonest] >= least_count]])
    ids = np.where(np.isin(codes, kept), np.searchsorted(kept, codes), -1)
    return kept.astype(np.intp), Family(ids, len(kept), offsets)


def _usages(corpus: TaggedCorpus) -> Usages:
    """A tagger that trained on each word's true usage would trust it blindly, and learn nothing of
    unseen words. So each fold sees only the usages in the others, as new text will."""
    n_tags = len(corpus.tags)
    places = corpus.places()
    seen, word_at = np.unique(corpus.words[places], return_inverse=True)
    cells = word_at * n_tags + corpus.labels[places]

    def count(some: Indices) -> Indices:
        return np.bincount(some, minlength=len(seen) * n_tags).reshape(-1, n_tags)

    counts = count(cells)
    word_codes = np.full(len(corpus.keys), UNSEEN_USAGE)
    word_codes[seen] = _usage_codes(counts)
    place_codes = np.where(corpus.words == EDGE, EDGE_USAGE, UNSEEN_USAGE)
    for fold in np.array_split(np.arange(len(places)), FOLDS):
        place_codes[places[fold]] = _usage_codes(counts - count(cells[fold]))[word_at[fold]]

    codes = np.unique(np.concatenate([[UNSEEN_USAGE, EDGE_USAGE], word_codes, place_codes]))
    if len(codes) > MAX_PATTERNS:
        raise ValueError("the words' tags are mixed in too many ways: use fewer tags")
    usual_tags = codes % (n_tags + 1)
    usual_tags[[UNSEEN_USAGE, EDGE_USAGE]] = n_tags
    is_ambiguous = np.zeros(len(corpus.keys), bool)
    is_ambiguous[seen] = counts.sum(axis=1) - counts.max(axis=1) >= AMBIGUOUS
    of_words = np.searchsorted(codes, word_codes)
    return Usages(of_words, np.searchsorted(codes, place_codes), usual_tags, is_ambiguous)


def _usage_codes(counts: Indices) -> Indices:
    """From (words, tags), numbers whose digits in base tags + 1 are the parts of a usage."""
    n_words, n_tags = counts.shape
    totals = counts.sum(axis=1)
    first = counts.argmax(axis=1)
    others = counts.copy()
    others[np.arange(n_words), first] = 0
    share_level = np.digitize(others.max(axis=1) / np.maximum(totals, 1), SECOND_SHARES)
    second = np.where(share_level > 0, others.argmax(axis=1), 0)
    level = 1 + share_level + (len(SECOND_SHARES) + 1) * np.digitize(totals, COUNT_BOUNDS)
    codes = (level * (n_tags + 1) + second) * (n_tags + 1) + first
    return np.where(totals > 0, codes, UNSEEN_USAGE)
