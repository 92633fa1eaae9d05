"""The `pykernel` command: finds the subcommand, and turns failures into exit codes."""

import argparse
import os
import signal
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

import pykernel
from pykernel.cli.commands import (
    cluster,
    cut,
    discover,
    duplicates,
    emotion,
    evaluate,
    grow_lexicon,
    opinions,
    polarity,
    predict,
    report,
    score_segmenter,
    train,
    train_segmenter,
)

COMMANDS = {
    "cut": cut,
    "polarity": polarity,
    "emotion": emotion,
    "opinions": opinions,
    "report": report,
    "train": train,
    "predict": predict,
    "evaluate": evaluate,
    "grow-lexicon": grow_lexicon,
    "cluster": cluster,
    "duplicates": duplicates,
    "train-segmenter": train_segmenter,
    "score-segmenter": score_segmenter,
    "discover": discover,
}
# What a shell reports for a program that SIGINT or SIGPIPE ended.
INTERRUPTED = 130
PIPE_CLOSED = 141


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command line, by default the process's own, and return its exit code."""
    try:
        args = _parser().parse_args(argv)
        with warnings.catch_warnings(), _unwinding_on_signals():
            warnings.showwarning = _warn
            COMMANDS[args.command].run(args)
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        # Python flushes once more as it exits, and would complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return PIPE_CLOSED
    except OSError as error:
        return _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except ValueError as error:
        return _fail(str(error))
    except MemoryError:
        return _fail("out of memory: give it fewer texts, or shorter ones")
    return 0


@contextmanager
def _unwinding_on_signals() -> Iterator[None]:
    """Being told to stop then leaves no unfinished file, as Ctrl-C leaves none."""

    def stop(number: int, frame: object) -> None:
        raise SystemExit(128 + number)

    stops = signal.SIGTERM, signal.SIGHUP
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


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("pykernel", description="Cut and classify Chinese text.")
    parser.add_argument("--version", action="version", version=f"pykernel {pykernel.__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, command in COMMANDS.items():
        summary = command.__doc__
        command.add_arguments(commands.add_parser(name, help=summary, description=summary))
    return parser


def _warn(message: object, *where: object, **more: object) -> None:
    print("pykernel: warning:", message, file=sys.stderr)


def _fail(message: str) -> int:
    print("pykernel:", *message.splitlines(), file=sys.stderr)
    return 1
