"""Growing a lexicon from unlabelled texts (Zhang 2013)."""

from collections.abc import Iterable

import numpy as np

from pykernel._checks import require_count
from pykernel._sparse import Csr
from pykernel._types import Doubles, Mask, SparseMatrix
from pykernel.features.matcher import Matcher
from pykernel.features.stream import WordStream
from pykernel.segment import Segmenter
from pykernel.sentiment.binary import binary_proba
from pykernel.sentiment.binary_crf import BinaryCRF
from pykernel.sentiment.lexicon.entry import Entry
from pykernel.sentiment.lexicon.lexicon import Lexicon

# These two bound a round's time. The CRF learns from the first so many words, and tags all.
TRAINING_WORDS = 500_000
MAX_ITERATIONS = 40

# The thesis gives no figures for the rest, so they were set by judgement.
CONTEXT = (-2, -1, 1, 2)  # the places, around a word, that the CRF sees
LEAST_LIKENESS = 2  # a new word's contexts are so many times as like the seeds' as the average
LEAST_ORIENTATION = 0.25  # a word between the two sides is left out
PMI_SMOOTHING = 2
LEAST_GROWTH = 0.01  # a round that adds a smaller share of the words is the last
INTENSITY_PER_PMI = 4
MAX_INTENSITY = 9  # as in DUTIR


def grow_lexicon(
    texts: Iterable[str],
    seeds: Lexicon | None = None,
    *,
    rounds: int = 3,
    min_count: int = 3,
    segmenter: Segmenter | None = None,
    n_jobs: int | None = 1,
) -> Lexicon:
    """Add to a lexicon the words of some texts that are used as its polar words are (Zhang 2013).

    A CRF learns to find the polar words from their neighbours alone. The other words that it tags
    often and confidently join them, and it learns again. A new word's polarity is the sign of its
    PMI with the positive seeds less that with the negative, and its intensity grows with the
    difference.

    Parameters
    ----------
    texts : iterable of str
        Unlabelled texts of one field. They are read once, so a generator will do.
    seeds : Lexicon or None, default=None
        None is the bundled lexicon.
    rounds : int, default=3
        The most; it stops sooner when a round adds few words.
    min_count : int, default=3
        The texts that a new word must be in.
    segmenter : Segmenter or None, default=None
        None is the bundled CRF.
    n_jobs : int or None, default=1
        Threads for cutting the texts, or -1 for every core.

    Returns
    -------
    Lexicon
        The new words, the likeliest first, and then the seeds. `save` it as CSV to review them.
    """
    seeds = Lexicon.bundled() if seeds is None else seeds
    polar = seeds.polarity_scores()
    stream = Matcher.of(polar, segmenter=segmenter).stream(texts, n_jobs)
    signs = np.sign([polar.get(word, 0) for word in stream.words])
    if not (len(signs) and signs.min() < 0 < signs.max()):
        raise ValueError("the texts must hold both positive and negative seed words")

    presence = stream.presence()
    orientations = _orientations(presence, signs)
    reserved = {*seeds, *seeds.clues}.union(*seeds.modifiers())
    eligible = np.array(
        [len(word) > 1 and word.isalpha() and word not in reserved for word in stream.words]
    )
    eligible &= presence.sum(axis=0) >= require_count("min_count", min_count)
    eligible &= abs(orientations) >= LEAST_ORIENTATION

    contexts = _contexts(stream)
    tagged = signs != 0
    added: list[int] = []
    for _ in range(require_count("rounds", rounds)):
        likeness = _likeness(stream, contexts, tagged)
        found = np.flatnonzero(eligible & ~tagged & (likeness >= LEAST_LIKENESS))
        added += found[np.argsort(-likeness[found], kind="stable")].tolist()
        tagged[found] = True
        if len(found) < LEAST_GROWTH * tagged.sum():
            break

    spelt = [stream.spellings.get(word, word) for word in stream.words]
    return Lexicon(_entry(spelt[i], float(orientations[i])) for i in added) + seeds


def _entry(word: str, orientation: float) -> Entry:
    intensity = min(round(1 + INTENSITY_PER_PMI * abs(orientation)), MAX_INTENSITY)
    return Entry(word, 1 if orientation > 0 else -1, intensity)


def _orientations(presence: SparseMatrix, signs: Doubles) -> Doubles:
    """Turney's semantic orientation: PMI(word, positive seeds) - PMI(word, negative seeds)."""
    sides = presence @ np.stack([signs > 0, signs < 0], axis=1).astype(float)
    together = presence.T @ (sides / np.maximum(sides.sum(axis=1, keepdims=True), 1))
    shares = together.sum(axis=0) / together.sum()
    lifts = np.log(together / shares + PMI_SMOOTHING)
    return np.asarray(lifts[:, 0] - lifts[:, 1])


def _contexts(stream: WordStream) -> SparseMatrix:
    """A row for each word of the stream, which marks the words around it, and never itself."""
    beyond_text = len(stream.words)
    slot_width = beyond_text + 1
    owners = stream.owners()
    columns = []
    for slot, offset in enumerate(CONTEXT):
        is_same_text = np.roll(owners, -offset) == owners
        neighbours = np.where(is_same_text, np.roll(stream.ids, -offset), beyond_text)
        columns.append(slot * slot_width + neighbours)
    indptr = np.arange(len(owners) + 1) * len(CONTEXT)
    indices = np.stack(columns, axis=1).ravel()
    ones = np.ones(len(indices), np.float32)
    return Csr(indptr, indices, ones, len(CONTEXT) * slot_width).to_matrix()


def _likeness(stream: WordStream, contexts: SparseMatrix, tagged: Mask) -> Doubles:
    """Each word's mean probability of being tagged, over that of all words."""
    lengths = np.diff(stream.starts)
    truth = tagged[stream.ids]
    n_texts = max(int(np.searchsorted(stream.starts, TRAINING_WORDS, "right")) - 1, 1)
    n_words = stream.starts[n_texts]
    crf = BinaryCRF.fit(contexts[:n_words], truth[:n_words], lengths[:n_texts], MAX_ITERATIONS)
    chances = binary_proba(crf.log_odds(contexts, lengths))[:, 1]
    return np.asarray(np.bincount(stream.ids, chances) / np.bincount(stream.ids) / truth.mean())
