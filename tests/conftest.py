import csv
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from pykernel.cli import main

ROOT = Path(__file__).parents[1]

settings.register_profile(
    "quick", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


def read_examples(name):
    with (ROOT / "examples" / name).open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    return [row["text"] for row in rows], [row["label"] for row in rows]


@pytest.fixture(scope="session")
def reviews():
    return read_examples("reviews.csv")


@pytest.fixture(scope="session")
def topics():
    return read_examples("topics.csv")


@pytest.fixture(scope="session")
def run_python():
    """Runs code in a new interpreter, with warnings as errors, and gives what it printed."""

    def run(code, **options):
        command = [sys.executable, "-W", "error", "-c", code]
        done = subprocess.run(
            command, capture_output=True, text=True, timeout=120, **{"cwd": ROOT} | options
        )
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout.strip()

    return run


@pytest.fixture
def scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def run(capsys):
    """Run a command that must succeed, and return its standard output."""

    def run(*args):
        assert main([str(arg) for arg in args]) == 0, capsys.readouterr().err
        return capsys.readouterr().out

    return run


@pytest.fixture
def fail(capsys):
    """Run a command that must fail with one line and no output, and return the line."""

    def fail(*args):
        assert main([str(arg) for arg in args]) == 1
        out, err = capsys.readouterr()
        assert (out, err.count("\n")) == ("", 1)
        return err

    return fail
