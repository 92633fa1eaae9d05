"""The command as a process: pipes, signals and what it imports."""

import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from subprocess import PIPE

import pytest

import pykernel as pk
from tests.marks import lazy_imports, posix

ROOT = Path(__file__).parents[2]
COMMAND = [sys.executable, "-m", "pykernel"]
WORDS = " ".join(pk.cut("我爱北京")) + "\n"


@contextmanager
def started(*args):
    with subprocess.Popen(
        [*COMMAND, *args], stdin=PIPE, stdout=PIPE, stderr=PIPE, cwd=ROOT, bufsize=0
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def ask(process, text):
    """Send a text and read a line, with the input still open."""
    process.stdin.write(text.encode())
    with ThreadPoolExecutor() as pool:
        try:
            return pool.submit(process.stdout.readline).result(timeout=60).decode()
        except TimeoutError:
            process.kill()
            raise


@pytest.mark.parametrize(
    ("kind", "header", "row"),
    [
        ("txt", "", "我爱北京\n"),
        ("csv", "id;text\n", '1;"我爱\n北京"\n\n'),
        ("jsonl", "", '{"text": "我爱北京"}\n'),
    ],
)
def test_each_row_is_answered_before_the_next_arrives(kind, header, row):
    with started("cut", "--format", kind) as process:
        assert [ask(process, header + row), ask(process, row)] == [WORDS, WORDS]
        assert process.communicate() == (b"", b"")
        assert process.returncode == 0


def test_so_is_a_blank_first_line():
    with started("cut") as process:
        assert [ask(process, "\n"), ask(process, "我爱北京\n")] == ["\n", WORDS]


def test_a_closed_pipe_ends_quietly():
    with started("cut") as process:
        ask(process, "我爱北京\n")
        process.stdout.close()
        process.stdin.write("我爱北京\n".encode())
        assert (process.wait(60), process.stderr.read()) == (141, b"")


@posix
def test_ctrl_c_ends_without_a_traceback():
    # A test run in the background would otherwise hand down an ignored SIGINT.
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    with started("cut") as process:
        signal.signal(signal.SIGINT, inherited)
        ask(process, "我爱北京\n")
        process.send_signal(signal.SIGINT)
        assert (process.wait(60), process.stderr.read()) == (130, b"")


def test_output_is_utf_8_in_any_locale():
    env = {**os.environ, "PYTHONIOENCODING": "ascii"}
    out = subprocess.check_output([*COMMAND, "cut"], input="我爱北京".encode(), cwd=ROOT, env=env)
    assert out.decode() == WORDS


def test_redirected_input_is_not_overwritten(tmp_path):
    path = tmp_path / "a.txt"
    path.write_bytes(b"text")
    with path.open() as file:
        done = subprocess.run(
            [*COMMAND, "cut", "--output", path], stdin=file, capture_output=True, cwd=ROOT
        )
    assert (done.returncode, path.read_bytes()) == (1, b"text")
    assert b"is the input" in done.stderr


@lazy_imports
@pytest.mark.parametrize(("command", "also_unused"), [("cut", {"numpy"}), ("polarity", set())])
def test_only_what_is_needed_is_imported(command, also_unused):
    script = (
        "import sys; from pykernel.cli import main;"
        f"assert main(['{command}', 'examples/reviews.csv']) == 0;"
        "print(*sys.modules, file=sys.stderr)"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, cwd=ROOT, check=True)
    unused = {"sklearn", "scipy", "numba", "openpyxl", "tqdm", *also_unused}
    assert not unused.intersection(done.stderr.decode().split())


@posix
@pytest.mark.parametrize("name", ["/dev/stdout", "/dev/fd/1"])
def test_output_to_a_descriptor_appends_as_the_shell_asked(tmp_path, name):
    log = tmp_path / "log"
    log.write_text("earlier\n")
    with log.open("ab") as file:
        command = [*COMMAND, "cut", "--output", name]
        subprocess.run(command, input="我爱北京".encode(), stdout=file, cwd=ROOT, check=True)
    assert log.read_text(encoding="utf-8") == "earlier\n" + WORDS


@posix
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_being_stopped_leaves_no_unfinished_file(tmp_path, name):
    number = signal.Signals[name]
    with started("cut", "--output", str(tmp_path / "out.txt")) as process:
        process.stdin.write("我爱北京\n".encode() * 100_000)  # more than a pipe holds unread
        assert len(list(tmp_path.iterdir())) == 1
        process.send_signal(number)
        assert process.wait(60) == 128 + number
    assert list(tmp_path.iterdir()) == []
