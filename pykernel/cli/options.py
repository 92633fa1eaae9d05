"""The options that commands share."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from pykernel.cli.readers import FORMATS
from pykernel.cli.readers.source import Source


def add_input(parser: ArgumentParser, *, labelled: bool = False) -> None:
    """Add the options that `source` reads."""
    parser.set_defaults(labelled=labelled, label_column=None)
    parser.add_argument(
        "file",
        nargs="?",
        default="-",
        metavar="FILE",
        help="a file, or a folder of documents (default: standard input)",
    )
    group = parser.add_argument_group("reading FILE")
    group.add_argument("--format", choices=FORMATS, help="default: by the suffix, else txt")
    group.add_argument("--encoding", type=encoding, default="utf-8-sig", help="default: UTF-8")
    group.add_argument("--sheet", metavar="NAME", help="the sheet to read from a workbook")
    group.add_argument("--text-column", metavar="NAME", help="default: text, or a name like it")
    if labelled:
        group.add_argument(
            "--label-column", metavar="NAME", help="default: label, or a name like it"
        )


def source(args: Namespace) -> Source:
    return Source(
        path=None if args.file == "-" else Path(args.file),
        labelled=args.labelled,
        format=args.format,
        encoding=args.encoding,
        sheet=args.sheet,
        text_column=args.text_column,
        label_column=args.label_column,
    )


def add_model(parser: ArgumentParser, purpose: str = "a model saved by `pykernel train`") -> None:
    parser.add_argument("--model", type=Path, required=True, metavar="PATH", help=purpose)


def add_output(parser: ArgumentParser, formats: str = ".csv, .tsv, .jsonl or plain text") -> None:
    parser.add_argument(
        "--output", type=Path, metavar="PATH", help=f"write to this file: {formats}"
    )


def add_report(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="write the scores as JSON")
    add_output(parser, "plain text or .json")


def wants_json(args: Namespace) -> bool:
    return bool(args.json or (args.output and args.output.suffix.lower() == ".json"))


def add_jobs(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--jobs", type=_jobs, default=1, metavar="N", help="threads; -1 for all cores (default: 1)"
    )


def encoding(name: str) -> str:
    try:
        "".encode(name)
    except LookupError:
        raise ArgumentTypeError(f"{name!r} is not a text encoding") from None
    return name


def count(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise ArgumentTypeError(f"expected a positive number, not {text!r}")
    return int(text)


def _jobs(text: str) -> int:
    return -1 if text == "-1" else count(text)
