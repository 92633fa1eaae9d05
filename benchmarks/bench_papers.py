"""The papers' claims about accuracy."""

import pytest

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
