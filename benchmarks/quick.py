"""One case of each headline job, in a few minutes.

python -m benchmarks.quick --data FOLDER [--released FOLDER]

`--released` names a folder that another version was installed into, with `pip install --target`.
Each contender has a process of its own, and the jobs use only what 0.1.0 had.
"""

import argparse
import gc
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from benchmarks import peers
from benchmarks.corpora import Corpora
from benchmarks.report import Report

ROOT = Path(__file__).parent.parent
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")


def each(call, texts):
    def run():
        for text in texts:
            call(text)

    return run


def cut(corpora, is_ours):
    import pykernel as pk

    return each(pk.cut if is_ours else peers.rjieba.cut, corpora.lines("shopping"))


def jieba_lcut(corpora, is_ours):
    from pykernel.compat import jieba

    return each(jieba.lcut if is_ours else peers.rjieba.cut, corpora.lines("shopping"))


def train_crf(corpora, is_ours):
    from benchmarks.bench_crf import ours, sklearn_crfsuite, window_features

    rows = corpora.chunked("train")[::3]
    X, y = [*map(window_features, rows)], [[word[2] for word in row] for row in rows]
    return lambda: (ours if is_ours else sklearn_crfsuite).CRF(c2=1, max_iterations=40).fit(X, y)


def forward_backward(corpora, is_ours):
    from hmmlearn import hmm as theirs

    from pykernel.compat.hmmlearn import hmm as ours

    X = np.random.default_rng(0).integers(50, size=(100_000, 1))
    model = (ours if is_ours else theirs).CategoricalHMM(
        16, implementation="scaling", random_state=0
    )
    model.fit(X[:2000])
    return lambda: model.predict_proba(X)


def partition(corpora, is_ours):
    from scipy import sparse

    from pykernel.cluster import partition_graph

    line = sparse.diags_array([1.0, 1.0], offsets=[-1, 1], shape=(300, 300))
    grid = sparse.csr_matrix(sparse.kronsum(line, line))
    if is_ours:
        return lambda: partition_graph(grid, 64)
    import pymetis

    return lambda: pymetis.part_graph(64, pymetis.CSRAdjacency(grid.indptr, grid.indices))


def vectorize(corpora, is_ours):
    from sklearn.feature_extraction.text import TfidfVectorizer

    from pykernel.features import TextVectorizer

    texts = corpora.lines("shopping")
    vectorizer = TextVectorizer() if is_ours else TfidfVectorizer(analyzer=peers.rjieba.cut)
    return lambda: vectorizer.fit_transform(texts)


def search(corpora, is_ours):
    from sklearn.feature_extraction.text import TfidfVectorizer

    from benchmarks.bench_neighbors import TOOLS

    X = TfidfVectorizer(analyzer=peers.rjieba.cut, dtype=np.float32).fit_transform(corpora.posts())
    find = TOOLS["pykernel" if is_ours else "sparse_dot_topn"](X[1000:])
    return lambda: find(X[:1000])


def train_classifier(corpora, is_ours):
    from pykernel.classify import TextClassifier

    examples = corpora.labelled("shopping", "train")
    return lambda: (TextClassifier().fit if is_ours else peers.fit_pipeline)(*examples)


def predict_one(corpora, is_ours):
    if is_ours:
        predict = train_classifier(corpora, is_ours)().predict_one
    else:
        with tempfile.TemporaryDirectory() as folder:
            model = peers.fit_fasttext(*corpora.labelled("shopping", "train"), Path(folder))
        predict = peers.fasttext_predictor(model)
    return each(predict, corpora.lines("shopping"))


# Each gives the function to time.
JOBS = {
    "cutting reviews; rjieba": cut,
    "`jieba.lcut` on them; rjieba": jieba_lcut,
    "40 iterations of a CRF; sklearn-crfsuite": train_crf,
    "forward-backward, 16 states; hmmlearn": forward_backward,
    "partitioning a grid; METIS": partition,
    "reviews to TF-IDF rows; rjieba + scikit-learn": vectorize,
    "1,000 searches of the posts; sparse_dot_topn": search,
    "training a classifier; rjieba + scikit-learn": train_classifier,
    "classifying each review; rjieba + fastText": predict_one,
}


def work(corpora, is_ours):
    """Prints each job's median time. A slow one is run once."""
    for name, job in JOBS.items():
        try:
            run = job(corpora, is_ours)
        except ModuleNotFoundError as error:
            print(f"{name}: skipped, for want of {error.name}", file=sys.stderr)
            continue
        gc.freeze()
        times = []
        while len(times) < 5 and sum(times) < 4:
            start = time.perf_counter()
            run()
            times.append(time.perf_counter() - start)
        print(name, np.median(times), sep="\t")


def main():
    parser = argparse.ArgumentParser(description="Time one case of each headline job.")
    parser.add_argument("--data", type=Path, default=ROOT.parent / "shared/data")
    parser.add_argument("--released", type=Path, metavar="FOLDER")
    parser.add_argument("--worker", choices=("ours", "peer"), help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.worker:
        work(Corpora(args.data), args.worker == "ours")
        return

    contenders = {"pykernel": ("ours", ROOT), "the peer": ("peer", ROOT)}
    if args.released:
        contenders["the released pykernel"] = "ours", args.released.resolve()
    report = Report()
    for column, (worker, folder) in contenders.items():
        environment = os.environ | ONE_THREAD | {"PYTHONPATH": f"{folder}{os.pathsep}{ROOT}"}
        command = [sys.executable, "-P", __file__, "--data", args.data, "--worker", worker]
        for line in subprocess.check_output(command, env=environment, text=True).splitlines():
            name, seconds = line.split("\t")
            report.add("quick", name, column, float(seconds))
    print(report.markdown("quick"), end="")


if __name__ == "__main__":
    main()
