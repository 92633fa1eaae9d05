"""Growing a lexicon from unlabelled texts (Zhang 2013)."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pykernel._checks import require_count
from pykernel._sparse import Csr
from pykernel.features.matcher import Matcher, Stream
from pykernel.segment import Segmenter
from pykernel.sentiment.chain import Chain
from pykernel.sentiment.lexicon import Entry, Lexicon
from pykernel.sentiment.rules import polar_words

TRAINING_WORDS = 500_000  # the CRF learns from the first so many, and tags all
LIKELIER = 2  # a new word's contexts are so many times as like the seeds' as the average
LEAST_LEAN = 0.25  # in PMI: a word between the two sides is left out


def grow_lexicon(
    texts: Iterable[str],
    seeds: Lexicon | None = None,
    *,
    rounds: int = 3,
    min_count: int = 3,
    segmenter: Segmenter | None = None,
    n_jobs: int | None = 1,
) -> Lexicon:
    """The seeds, and the words of these texts that are used as they are.

    A CRF learns to find the polar words from their neighbours alone. The other words that it tags
    often and confidently join them, and it learns again. A new word's polarity is the sign of its
    PMI with the positive seeds less that with the negative, and its intensity grows with the
    difference. The new words come first, the likeliest first: `save` them as CSV to review them.

    Parameters
    ----------
    seeds : by default the bundled lexicon.
    rounds : the most; it stops sooner when a round adds few.
    min_count : the texts that a new word must be in.
    """
    seeds = Lexicon.bundled() if seeds is None else seeds
    polar = polar_words(seeds)
    stream = Matcher.of(polar, segmenter=segmenter).stream(texts, n_jobs)
    signs = np.sign([polar.get(word, 0) for word in stream.words])
    if not (len(signs) and signs.min() < 0 < signs.max()):
        raise ValueError("the texts must hold both positive and negative seed words")

    presence = stream.presence()
    leans = _leans(presence, signs)
    reserved = {*seeds, *seeds.clues}.union(*seeds.modifiers())
    eligible = np.array(
        [len(word) > 1 and word.isalpha() and word not in reserved for word in stream.words]
    )
    eligible &= (presence.sum(axis=0) >= require_count("min_count", min_count)) & (
        abs(leans) >= LEAST_LEAN
    )

    contexts, tagged, added = _contexts(stream), signs != 0, []
    for _ in range(require_count("rounds", rounds)):
        likeness = _likeness(stream, contexts, tagged)
        found = np.flatnonzero(eligible & ~tagged & (likeness >= LIKELIER))
        added += found[np.argsort(-likeness[found], kind="stable")].tolist()
        tagged[found] = True
        if len(found) < 0.01 * tagged.sum():
            break
    spelt = [stream.spellings.get(word, word) for word in stream.words]
    new = (
        Entry(spelt[i], int(np.sign(leans[i])), min(round(1 + 4 * abs(float(leans[i]))), 9))
        for i in added
    )
    return Lexicon(new) + seeds


def _leans(presence: Any, signs: NDArray[Any]) -> NDArray[np.float64]:
    """PMI(word, the positive seeds) - PMI(word, the negative seeds), smoothed."""
    sides = presence @ np.stack([signs > 0, signs < 0], axis=1).astype(float)
    together = presence.T @ (sides / np.maximum(sides.sum(axis=1, keepdims=True), 1))
    shares = together.sum(axis=0) / together.sum()
    lifts = np.log(together / shares + 2)
    return np.asarray(lifts[:, 0] - lifts[:, 1])


def _contexts(stream: Stream) -> Any:
    """CSR with a row for each word of the stream: the two words on each side, and never itself."""
    size, owners = len(stream.words) + 1, stream.owners()
    columns = [
        slot * size
        + np.where(np.roll(owners, -offset) == owners, np.roll(stream.ids, -offset), size - 1)
        for slot, offset in enumerate((-2, -1, 1, 2))
    ]
    values, starts = np.ones(4 * len(owners), np.float32), np.arange(len(owners) + 1) * 4
    return Csr(starts, np.stack(columns, axis=1).ravel(), values, 4 * size).to_matrix()


def _likeness(stream: Stream, contexts: Any, tagged: NDArray[np.bool_]) -> NDArray[np.float64]:
    """Each word's mean probability of being tagged, over that of all words."""
    lengths, truth = np.diff(stream.starts), tagged[stream.ids]
    used = max(int(np.searchsorted(stream.starts, TRAINING_WORDS, "right")) - 1, 1)
    end = stream.starts[used]
    chain = Chain.fit(contexts[:end], truth[:end], lengths[:used], max_iterations=40)
    chances = 0.5 + np.tanh(chain.log_odds(contexts, lengths) / 2) / 2
    return np.asarray(np.bincount(stream.ids, chances) / np.bincount(stream.ids) / truth.mean())
