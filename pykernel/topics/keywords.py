"""The words that set each group of texts apart."""

from collections.abc import Sequence

import numpy as np

from pykernel._types import Indices
from pykernel.classify.linear import class_sums
from pykernel.features import TextVectorizer
from pykernel.features.vectorizer import learn_terms
from pykernel.segment import Segmenter, default_stop_words


def keywords_of(
    texts: Sequence[str],
    groups: Indices,
    n_groups: int,
    count: int,
    segmenter: Segmenter,
    n_jobs: int | None,
) -> list[list[str]]:
    """Those whose mean weight in the group is furthest above that elsewhere."""
    sizes = np.bincount(groups, minlength=n_groups)
    training = learn_terms(TextVectorizer(segmenter, n_jobs=n_jobs), texts)
    terms = training.vectorizer.terms()
    sums = class_sums(training.rows, groups.astype(np.int32), len(sizes)).tocsc()
    totals = sums @ np.ones(len(sizes))
    lengths = np.diff(terms.text_ends, prepend=0)

    keywords = []
    for group, size in enumerate(sizes.tolist()):
        own = slice(sums.indptr[group], sums.indptr[group + 1])
        columns = sums.indices[own]
        elsewhere = (totals[columns] - sums.data[own]) / max(len(texts) - size, 1)
        leads = (sums.data[own] / max(size, 1) - elsewhere) * (lengths[columns] > 1)
        best = np.argsort(-leads, kind="stable")[: np.count_nonzero(leads > 0)]
        # Enough to fill the count, even if every stop word is among them.
        candidates = terms.take(columns[best[: 2 * count + len(default_stop_words())]]).names()
        keywords.append([word for word in candidates if _is_keyword(word)][:count])
    return keywords


def _is_keyword(word: str) -> bool:
    stands_for_a_detail = word.startswith("<")  # such as <url>
    is_empty = word in default_stop_words() or not any(map(str.isalpha, word))
    return not (stands_for_a_detail or is_empty)
