"""The `pykernel` command: finds the subcommand, and turns failures into exit codes."""

import argparse
import errno
import os
import signal
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib import import_module
from types import ModuleType

import pykernel

# Each is a module of pykernel.cli.commands.
COMMANDS = (
    "cut",
    "polarity",
    "emotion",
    "opinions",
    "report",
    "train",
    "predict",
    "evaluate",
    "grow-lexicon",
    "cluster",
    "duplicates",
    "train-segmenter",
    "score-segmenter",
    "discover",
)
# What a shell reports for a program that SIGINT or SIGPIPE ended.
INTERRUPTED = 130
PIPE_CLOSED = 141
STOPS = "SIGTERM", "SIGHUP", "SIGBREAK"  # each system has two of them


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command line, by default the process's own, and return its exit code."""
    try:
        words = sys.argv[1:] if argv is None else argv
        args = _parser(words).parse_args(words)
        with warnings.catch_warnings(), _unwinding_on_signals():
            warnings.showwarning = _warn
            _module_of(args.command).run(args)
    except KeyboardInterrupt:
        return INTERRUPTED
    except OSError as error:
        if not _is_closed_pipe(error):
            return _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))
        # Python flushes once more as it exits, and would complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return PIPE_CLOSED
    except ValueError as error:
        return _fail(str(error))
    except MemoryError:
        return _fail("out of memory: give it fewer texts, or shorter ones")
    return 0


def _is_closed_pipe(error: OSError) -> bool:
    """Windows calls writing to one an invalid argument."""
    is_invalid = os.name == "nt" and error.errno == errno.EINVAL and error.filename is None
    return is_invalid or isinstance(error, BrokenPipeError)


@contextmanager
def _unwinding_on_signals() -> Iterator[None]:
    """Being told to stop then leaves no unfinished file, as Ctrl-C leaves none."""

    def stop(number: int, frame: object) -> None:
        raise SystemExit(128 + number)

    stops = [number for number in signal.Signals if number.name in STOPS]
    handled = []
    with suppress(ValueError):  # only the main thread may handle signals
        for number in stops:
            if signal.getsignal(number) == signal.SIG_DFL:  # nohup has it ignore one
                signal.signal(number, stop)
                handled.append(number)
    try:
        yield
    finally:
        for number in handled:
            signal.signal(number, signal.SIG_DFL)


def _module_of(command: str) -> ModuleType:
    return import_module(f"pykernel.cli.commands.{command.replace('-', '_')}")


def _parser(words: Sequence[str]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("pykernel", description="Cut and classify Chinese text.")
    parser.add_argument("--version", action="version", version=f"pykernel {pykernel.__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    chosen = [word for word in words[:1] if word in COMMANDS]  # the others need not be imported
    for name in chosen or COMMANDS:
        command = _module_of(name)
        summary = command.__doc__
        command.add_arguments(commands.add_parser(name, help=summary, description=summary))
    return parser


def _warn(message: object, *where: object, **more: object) -> None:
    print("pykernel: warning:", message, file=sys.stderr)


def _fail(message: str) -> int:
    print("pykernel:", *message.splitlines(), file=sys.stderr)
    return 1
