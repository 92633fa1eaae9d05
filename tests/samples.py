"""One small model of each kind. `python -m tests.samples` saves those that tests/saved lacks.
With a platform's name after it, it saves them all in one file, for the other platforms to open.

A saved file is never made again: later versions must open it, and give its answer.
"""

import json
import lzma
import pickle
import sys
from pathlib import Path
from unittest import mock

import numpy as np

from pykernel import classify, cluster, features, neighbors, segment, sentiment, sequence
from pykernel._model import to_bytes
from pykernel.classify.gated import GatedPredictor
from pykernel.classify.linear import Linear
from pykernel.classify.packing import pack
from pykernel.classify.scorer import scorer_state
from pykernel.classify.weighted_matcher import USUAL_WINDOW, WeightedMatcher
from pykernel.features.matcher import Matcher

FOLDER = Path(__file__).parent / "saved"
SENTENCES = [line.split() for line in ("质量 很 好", "质量 不 好", "非常 满意", "太 失望 了")]
TEXTS, LABELS = ["".join(words) for words in SENTENCES] * 16, ["good", "bad"] * 32
QUERIES = ["质量不太好，非常失望。\n很满意", "", "Wi-Fi 𠮷"]
X = np.array([[1, 0, 2], [0, 3, 1], [2, 1, 0], [0, 1, 1]])


def small_gated(labels, cutter, lexicon):
    """As the bundled models are, with weights of no meaning."""
    draw = np.random.default_rng(0)
    words = [*lexicon, "质量~高", "😡"]
    matcher = Matcher.of(words, lexicon.modifiers(), USUAL_WINDOW, cutter)
    listed = WeightedMatcher.of(matcher, *draw.normal(size=(2, len(words), len(labels))))
    vectorizer = features.TextVectorizer(cutter).fit(TEXTS).compiled_
    weights = draw.normal(size=(vectorizer.n_terms + 1, len(labels)))
    terms = scorer_state(pack(vectorizer, Linear(weights[1:], weights[0])))
    state = {"labels": labels, "damping": 0.5, "terms": terms, **listed.to_state()}
    return GatedPredictor(state, cutter)


def makers():
    cutter = segment.CRFSegmenter.train(SENTENCES)
    lexicon = sentiment.Lexicon(
        [("好", 1, 5, "like"), ("满意", 1, 7, "PE"), ("失望", -1, 7, "NJ")], negators=["甭"]
    )
    given = {"lexicon": lexicon, "segmenter": cutter}
    emotions, sides = (
        ["like", "none", "happiness", "sadness"] * 16,
        ["subjective", "objective"] * 32,
    )
    examples = {
        sentiment.LexiconPolarity: [TEXTS],
        sentiment.MIEmotion: [TEXTS],
        sentiment.HierarchicalPolarity: [TEXTS, LABELS],
        sentiment.BayesEmotion: [TEXTS, emotions],
        sentiment.SubjectivityClassifier: [TEXTS, sides],
    }
    yield "CRFSegmenter", cutter.with_words(["不太好"])
    yield "CRFSegmenter-yielding", cutter.with_words(["量不", "不太好"])
    tagged = [[(word, "n" if len(word) > 1 else "d") for word in words] for words in SENTENCES]
    yield "POSTagger", segment.POSTagger.train(tagged, dictionary={"太好": "a"}, segmenter=cutter)
    yield "HMMSegmenter", segment.HMMSegmenter.train(SENTENCES)
    yield "DictSegmenter", segment.DictSegmenter({"质量": 3, "非常失望": 1, "太好": 2})
    yield "WhitespaceSegmenter", segment.WhitespaceSegmenter()
    yield "CRF", sequence.CRF().fit([[["a"], ["b"]], [["b"]]], ["AB", "B"])
    yield "HMM", sequence.HMM().fit(["ab", "b"], ["AB", "B"])
    yield "TextVectorizer", features.TextVectorizer(cutter, char_ngrams=(1, 2)).fit(TEXTS)
    yield "Cooccurrence", features.Cooccurrence(segmenter=cutter).fit(TEXTS)
    yield "CosineIndex", neighbors.CosineIndex(X)
    changed = neighbors.CosineIndex(X)
    changed.add(X[:2] + 1)
    changed.remove(1)
    yield "CosineIndex-changed", changed
    for name in "KNNClassifier", "GISClassifier", "CentroidClassifier", "NaiveBayes":
        yield name, getattr(classify, name)().fit(X, LABELS[:4])
    for method in "linear", "knn", "gis":
        yield (
            f"TextClassifier-{method}",
            classify.TextClassifier(method, segmenter=cutter).fit(TEXTS, LABELS),
        )
    vectors = features.WordVectors.train(TEXTS, dimensions=3, segmenter=cutter)
    with_vectors = {"vectors": vectors, "segmenter": cutter}
    yield "WordVectors", vectors
    yield "TextClusterer", cluster.TextClusterer(2, **with_vectors).fit(TEXTS)
    weighted = classify.TextClassifier(class_weight={"bad": 2}, **with_vectors)
    yield "TextClassifier-vectors", weighted.fit(TEXTS, LABELS)
    lists = [["good", "quality"], ["bad", "quality"], ["good"], ["bad"]] * 16
    yield "TextClassifier-several", classify.TextClassifier(**with_vectors).fit(TEXTS, lists)
    polarity = sentiment.PretrainedPolarity()
    polarity.predictor_ = small_gated(["negative", "positive", "neutral"], cutter, lexicon)
    yield "PretrainedPolarity", polarity
    emotion = sentiment.PretrainedEmotion(language="zh")
    emotion.predictor_ = small_gated(["anger", "like", "sadness", "none"], cutter, lexicon)
    yield "PretrainedEmotion", emotion
    with mock.patch.object(
        classify.TextClassifier, "_chosen_polarity", return_value=polarity.predictor_
    ):
        helped = classify.TextClassifier(**with_vectors).fit(TEXTS, LABELS)
    yield "TextClassifier-polarity", helped
    yield "MIEmotion-products", sentiment.MIEmotion(method="paper", **given).fit(TEXTS)
    details = [*TEXTS, "著名 13812345678", "质量 a@example.com"]
    yield "TextVectorizer-redacting", features.TextVectorizer(cutter).fit(details)
    yield "Cooccurrence-spelt", features.Cooccurrence(segmenter=cutter).fit(details)
    yield (
        "TextClassifier-textless",
        classify.TextClassifier("knn", segmenter=cutter).fit(details, [*LABELS, "good", "bad"]),
    )
    varied = [f"{text}{day}" for day in range(100) for text in TEXTS[:4]]
    yield "LexiconPolarity-trained", sentiment.LexiconPolarity(**given).fit(varied)
    yield "Lexicon", lexicon
    yield "BayesEmotion-unlabelled", sentiment.BayesEmotion(**given).fit()
    for kind, data in examples.items():
        for method in kind.METHODS[0], "paper":
            yield f"{kind.__name__}-{method}", kind(method=method, **given).fit(*data)


def answer(model):
    """Some of what a model says, as a flat list."""
    match model:
        case segment.Segmenter():
            found = [end for _, end in model.spans(QUERIES[0] + QUERIES[2])]
        case segment.POSTagger():
            found = [model.tags.index(tag) for _, tag in model.tag(QUERIES[0] + QUERIES[2])]
        case sequence.CRF():
            found = model.predict_proba([[["b"], ["a"]]])
        case sequence.HMM():
            found = model.predict_proba(["ba"])
        case features.TextVectorizer():
            found = model.transform(QUERIES).toarray()
        case features.WordVectors():
            found = model.embed(QUERIES)
        case cluster.TextClusterer():
            found = model.predict(QUERIES + TEXTS[:4])
        case features.Cooccurrence():
            found = model.pmi(["质量", "好"], ["好", "满意"], smoothing=1)
        case neighbors.CosineIndex():
            found = model.search(X)
        case sentiment.Lexicon():
            found = [
                *(model[word][0].intensity * model.polarity(word) for word in model),
                len(model.negators),
            ]
        case classify.CentroidClassifier():
            found = model.similarities(X)
        case _:
            found = model.predict_proba(X if hasattr(model, "n_features_in_") else QUERIES)
    return np.ravel(found).tolist()


def saved():
    """Each file's name, contents and answer."""
    for path in sorted(FOLDER.glob("*.pk.xz")):
        name = path.name.removesuffix(".pk.xz")
        yield (
            name,
            lzma.decompress(path.read_bytes()),
            json.loads((FOLDER / "answers.json").read_text())[name],
        )


def saved_elsewhere(platform):
    """The same, of the models that were made on that platform."""
    return pickle.loads(lzma.decompress((FOLDER / f"{platform}.xz").read_bytes()))


def save_for_elsewhere(platform):
    models = [(name, to_bytes(model), answer(model)) for name, model in makers()]
    models = [each for each in models if len(each[1]) < 2_000_000]  # without the bundled vectors
    with (FOLDER / f"{platform}.xz").open("xb") as file:
        file.write(lzma.compress(pickle.dumps(models)))


def save_missing():
    answers = {name: expected for name, _, expected in saved()}
    for name, model in makers():
        if name not in answers:
            (FOLDER / f"{name}.pk.xz").write_bytes(lzma.compress(to_bytes(model)))
            answers[name] = answer(model)
    lines = (
        f"{json.dumps(name)}: {json.dumps(np.round(each, 7).tolist())}"
        for name, each in answers.items()
    )
    (FOLDER / "answers.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    if sys.argv[1:]:
        save_for_elsewhere(*sys.argv[1:])
    else:
        save_missing()
