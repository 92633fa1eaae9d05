"""Calls that would run for minutes, and a program that stops one with Ctrl-C."""

ENDLESS = {
    "`polarity`": "X = ['很好' * 10**6] * 10**5\nrun = lambda: pk.polarity(X, n_jobs=2)",
    "`cut_batch`": "X = [' ' * 10**7] * 10**5\n"
    "run = lambda: pk.segment.default_segmenter().cut_batch(X)",
    "`TextVectorizer.fit`": "X = ['很好' * 10**6] * 10**5\n"
    "run = lambda: pk.features.TextVectorizer().fit(X)",
    "`Cooccurrence.fit`": "X = [' '.join(map(str, range(3 * 10**5)))]\n"
    "run = lambda model=pk.features.Cooccurrence(min_count=2): model.fit(X)",
    "`CosineIndex.search`": "X = np.ones((500_000, 4))\n"
    "run = lambda index=pk.neighbors.CosineIndex(X): index.search(X)",
    "`CRF.fit`": "X, y = eye(20_000), np.arange(20_000) % 1000\n"
    "run = lambda crf=pk.sequence.CRF(0, 1e-9): crf.fit(X, y)",
    "`HMM.fit`": "X = np.ones((5000, 500), int)\n"
    "run = lambda hmm=pk.sequence.HMM(1000): hmm.fit(X)",
    "`viterbi`": "X = np.ones((20_000, 3000), np.float32)\n"
    "run = lambda f=pk.sequence.viterbi: f(X, X[:3000])",
    "`Chameleon.fit`": "X = np.random.default_rng(0).random((10**6, 12))\n"
    "run = lambda c=pk.cluster.Chameleon(): c.fit(X)",
    "`BayesEmotion.predict`": "X = ['很好' * 10**6] * 10**5\n"
    "run = lambda m=pk.sentiment.BayesEmotion().fit(): m.predict(X)",
}


def interrupted(name: str) -> str:
    """It prints a cut, to show that all is well, and the seconds from the signal to the stop."""
    return f"""
import signal, threading, time, numpy as np, pykernel as pk
from scipy.sparse import eye
signal.signal(signal.SIGINT, signal.default_int_handler)
{ENDLESS[name]}
due = time.perf_counter() + 0.5
threading.Timer(0.5, signal.raise_signal, [signal.SIGINT]).start()
try:
    run()
except KeyboardInterrupt:
    late = time.perf_counter() - due
    print(*pk.cut("我爱北京"), late)
"""
