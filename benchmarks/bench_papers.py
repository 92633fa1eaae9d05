"""The papers' claims about accuracy."""

import numpy as np
import pytest
from sklearn.metrics import f1_score

from pykernel import features
from pykernel.classify import KNNClassifier
from pykernel.features.selection import SCORES
from pykernel.segment import CRFSegmenter, HMMSegmenter, score_segmenter

TRAINERS = {
    "CRF": CRFSegmenter.train,
    "HMM": HMMSegmenter.train,
    "HMM, from raw text": lambda sentences: HMMSegmenter.train_raw(map("".join, sentences)),
}


@pytest.mark.parametrize("method", TRAINERS)
@pytest.mark.parametrize("name", ["msr", "pku"])
def test_segmenters(report, corpora, name, method):
    train = corpora.sentences(name, "train")
    seen = {word for words in train for word in words}
    cut = TRAINERS[method](train).cut
    scores = score_segmenter(cut, corpora.sentences(name, "test"), seen.__contains__)
    cell = f"{scores.f1:.4f} ({scores.unseen_recall:.2f})"
    report.add("segmenters", method, corpora.title(name), cell)


@pytest.mark.parametrize("score", SCORES[:4])
def test_feature_selection(report, corpora, score):
    (train, y), (test, truth) = (corpora.labelled("fudan", part) for part in ("train", "test"))
    vectorizer = features.TextVectorizer(min_df=5)
    X, Q = vectorizer.fit_transform(train), vectorizer.transform(test)
    ranking = np.argsort(-getattr(features, score)(X, y), kind="stable")
    for count in 500, 1000, 2000, 5000, 10_000:
        kept = ranking[:count]
        found = KNNClassifier().fit(X[:, kept], y).predict(Q[:, kept])
        cell = f"{np.mean(found == truth):.3f} ({f1_score(truth, found, average='macro'):.3f})"
        report.add("feature selection", f"`{score}`", f"{count:,} terms", cell)
