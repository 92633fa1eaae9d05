"""Search, pairs and changes among hundreds of thousands of sentences."""

import time

import pytest
from sparse_dot_topn import sp_matmul_topn

import pykernel as pk
from benchmarks.bench_neighbors import TOOLS
from pykernel.compat import sparse_dot_topn
from pykernel.features import TextVectorizer
from pykernel.neighbors import CosineIndex

N_QUERIES = 1000
SAMPLE = 2000  # rows on which a peer's pairs are timed


@pytest.fixture(scope="module")
def sentences(corpora):
    if not corpora.public:
        pytest.skip("needs the news")
    texts = corpora.news_sentences()
    vectorizer = TextVectorizer()
    X = vectorizer.fit_transform(texts[N_QUERIES : N_QUERIES + 650_000])
    asked = texts[:N_QUERIES]
    return X, {
        "a sentence": vectorizer.transform(asked),
        "8 characters": vectorizer.transform([text[:8] for text in asked]),
    }


@pytest.mark.parametrize("tool", ["pykernel", "sparse_dot_topn", "similaripy"])
@pytest.mark.parametrize("query", ["a sentence", "8 characters"])
@pytest.mark.parametrize("count", [65_000, 650_000])
def test_search(measure, sentences, count, query, tool):
    X, queries = sentences
    search, Q = TOOLS[tool](X[:count]), queries[query]
    rounds = 7 if tool == "pykernel" else 1
    measure(
        "large search",
        f"{count:,} rows, {query}",
        tool,
        lambda: search(Q),
        units=N_QUERIES,
        rounds=rounds,
    )


def test_pairs(report, sentences):
    X = sentences[0][:100_000]
    columns = X.T.tocsr()
    runs = {
        "`CosineIndex(X).pairs`": (lambda: CosineIndex(X).pairs(0.8), 1),
        "the drop-in, top 10": (lambda: sparse_dot_topn.sp_matmul_topn(X, columns, 10, 0.8), 1),
        "sparse_dot_topn, top 10": (
            lambda: sp_matmul_topn(X[:SAMPLE], columns, 10, 0.8),
            100_000 / SAMPLE,
        ),
    }
    for name, (run, factor) in runs.items():
        report.add("pairs", "100,000 rows, over 0.8", name, seconds(run) * factor)


def seconds(run, rounds=3):
    times = []
    for _ in range(rounds):
        start = time.perf_counter()
        run()
        times.append(time.perf_counter() - start)
    return sorted(times)[rounds // 2]


@pytest.mark.parametrize("count", [65_000, 500_000])
def test_changes(report, sentences, count):
    """One row a call. The last two are over enough calls to take in the rebuilds."""
    X, queries = sentences
    index, row, Q = CosineIndex(X[:count]), f"{count:,} rows", queries["a sentence"]
    new = [X[place] for place in range(count, count + count // 4)]
    few = count // 20
    report.add("changes", row, "a query", seconds(lambda: index.search(Q)) / N_QUERIES)
    index.add(X[-few:])
    index.remove(range(0, count, 20))
    report.add("changes", row, "with a tenth changed", seconds(lambda: index.search(Q)) / N_QUERIES)
    ids = []
    report.add(
        "changes", row, "`add`", seconds(lambda: ids.extend(map(index.add, new)), 1) / len(new)
    )
    report.add("changes", row, "`remove`", seconds(lambda: [*map(index.remove, ids)], 1) / len(new))


def test_opening(report, sentences, tmp_path):
    path = tmp_path / "index.pk"
    CosineIndex(sentences[0]).save(path)
    row = f"650,000 rows, {path.stat().st_size / 1e6:.0f} MB"
    report.add("open index", row, "`pk.load`", seconds(lambda: pk.load(path)))
    report.add("open index", row, "reading the file", seconds(path.read_bytes))
    report.add("open index", row, "building it", seconds(lambda: CosineIndex(sentences[0])))
