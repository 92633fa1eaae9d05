"""Threads that share models, and even what they edit. These also run under ThreadSanitizer."""

import threading
from concurrent.futures import ThreadPoolExecutor

from scipy import sparse

import pykernel as pk
from pykernel.classify import TextClassifier
from pykernel.compat import jieba, pycrfsuite
from pykernel.neighbors import CosineIndex
from pykernel.sentiment import BayesEmotion, HierarchicalPolarity


def together(*calls):
    """Each call's result. They start at once, each on a thread of its own."""
    ready = threading.Barrier(len(calls))

    def run(call):
        ready.wait()
        return call()

    with ThreadPoolExecutor(len(calls)) as pool:
        return list(pool.map(run, calls))


def test_threads_get_the_serial_answers(reviews, topics):
    models = (
        TextClassifier().fit(*topics),
        TextClassifier("knn").fit(*topics),
        TextClassifier("gis").fit(*topics),
        HierarchicalPolarity().fit(*reviews),
        BayesEmotion(),
    )
    calls = [pk.cut, pk.tag, pk.polarity, pk.emotion, jieba.lcut, jieba.posseg.lcut]
    calls += [model.predict_one for model in models]
    texts = [text * (1 + 200 * (i % 10 == 0)) for i, text in enumerate(reviews[0])]

    def everything():
        batch = pk.segment.default_segmenter().cut_batch(texts * 4, n_jobs=2)
        return batch, [call(text) for text in texts for call in calls]

    expected = everything()
    assert together(*[everything] * 4) == [expected] * 4


def test_words_outlive_the_thread_that_cut_them():
    text = "他来到了网易杭研大厦"
    found = [words for _ in range(100) for words in together(*[lambda: pk.cut(text)] * 2)]
    assert found == [pk.cut(text)] * 200


def test_a_dictionary_is_edited_while_others_cut():
    tokenizer = jieba.Tokenizer()
    tokenizer.initialize()
    words = [f"云{chr(0x4E00 + i)}网关" for i in range(300)]

    def add(some):
        for word in some:
            tokenizer.add_word(word, 10**6)

    def cut():
        return all("".join(tokenizer.lcut(word * 3)) == word * 3 for word in words * 5)

    assert all(together(cut, cut, lambda: add(words[::2]), lambda: add(words[1::2]))[:2])
    assert tokenizer.lcut("".join(words)) == words


def test_features_are_edited_while_others_read_them(scratch_folder):
    trainer = pycrfsuite.Trainer(verbose=False)
    steps = [{"word": "北"}, {"word": "京"}]

    def edit():
        for i in range(20_000):
            steps[0][f"key{i % 50}"] = str(i)
            steps[0].pop(f"key{(i + 25) % 50}", None)
            steps[1] = {"word": f"京{i % 2}"}

    def append():
        for _ in range(1000):
            trainer.append(steps, ["B", "E"])

    together(edit, append, append)
    tagger = pycrfsuite.Tagger()
    trainer.train("model")
    tagger.open("model")
    assert tagger.tag(steps) == ["B", "E"]


def test_an_index_is_saved_and_searched_while_it_changes():
    X = sparse.random_array((600, 50), density=0.2, format="csr", rng=0)
    index = CosineIndex(X[:300])
    rows = [X[[row]] for row in range(600)]

    def change():
        for row in rows[300:]:
            index.remove(index.add(row))

    def search():
        return [index.search(row, 1)[1].item() for row in rows[:300]]

    def pairs():
        return [index.pairs(0.999).nnz for _ in range(30)]

    _, found, copies = together(change, search, pairs)
    assert (found, copies) == (list(range(300)), [0] * 30)
