"""Options, and the fixtures through which a benchmark reports."""

import gc
import platform
from collections.abc import Callable, Iterator
from importlib.metadata import distributions
from pathlib import Path
from typing import Any

import pytest

from benchmarks.chart import draw_summary
from benchmarks.corpora import Corpora
from benchmarks.report import Report
from pykernel.sentiment import Lexicon

ROOT = Path(__file__).parent.parent
REPORT = Report()
PEERS = (
    "numpy scikit-learn jieba rjieba jieba-fast-dat python-crfsuite sklearn-crfsuite hmmlearn "
    "sparse-dot-topn similaripy pymetis chameleon-cluster faiss-cpu fasttext-wheel snownlp "
    "wapic thulac"
).split()


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--data", type=Path, default=ROOT.parent / "shared/data", help="the corpora")
    parser.addoption("--update-docs", action="store_true", help="rewrite the tables in docs/")


@pytest.fixture(scope="session")
def corpora(request: pytest.FixtureRequest) -> Corpora:
    return Corpora(request.config.getoption("--data"))


@pytest.fixture(scope="session")
def lexicons(corpora: Corpora) -> dict[str, Lexicon]:
    if not corpora.public:
        pytest.skip("needs the public lexicons and labelled sets")
    names = {"HowNet": "hownet", "DUTIR": "dutir/情感词汇.csv"}
    found = {name: Lexicon.read(corpora.folder / "lexicons" / path) for name, path in names.items()}
    return found | {"bundled": Lexicon.bundled()}


@pytest.fixture
def report() -> Report:
    return REPORT


@pytest.fixture
def pictures(request: pytest.FixtureRequest, tmp_path: Path) -> Path:
    return ROOT / "docs" if request.config.getoption("--update-docs") else tmp_path


@pytest.fixture(autouse=True)
def _one_thread() -> Iterator[None]:
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1):
        yield


@pytest.fixture
def measure(benchmark: Any) -> Callable[..., Any]:
    """Times `run`, reports the median for each of its `units` of work, and gives its result."""

    def measure(
        table: str,
        row: str,
        column: str,
        run: Callable[[], Any],
        *,
        units: int = 1,
        rounds: int = 5,
        setup: Callable[[], None] | None = None,
    ) -> Any:
        gc.collect()
        gc.freeze()  # so that no contender pays for walking the corpora
        benchmark.group = f"{table}: {row}"
        result = benchmark.pedantic(run, setup=setup, rounds=rounds, warmup_rounds=int(rounds > 3))
        REPORT.add(table, row, column, benchmark.stats["median"] / units)
        gc.unfreeze()
        return result

    return measure


def pytest_terminal_summary(terminalreporter: Any, config: pytest.Config) -> None:
    installed = {each.name.lower().replace("_", "-"): each.version for each in distributions()}
    versions = ", ".join(f"{name} {installed[name]}" for name in PEERS if name in installed)
    REPORT.add("versions", f"Python {platform.python_version()}", "packages", versions)
    for table in REPORT.tables:
        terminalreporter.write(f"\n{table}\n{REPORT.markdown(table)}")
    if config.getoption("--update-docs"):
        for page in (ROOT / "docs").glob("*.md"):
            REPORT.update(page)
        draw_summary(ROOT / "docs", ROOT / "docs/speed.png")
