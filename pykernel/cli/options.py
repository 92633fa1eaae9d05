"""The options that commands share."""

from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from pathlib import Path

from pykernel.cli.input.source import Source
from pykernel.tables.cells import parse_number
from pykernel.tables.file import FORMATS, TableFile

TABLE_FORMATS = ".xlsx, .csv, .tsv, .jsonl, .parquet or plain text"


def add_input(parser: ArgumentParser, *, labelled: bool = False, takes_text: bool = False) -> None:
    """Add the options that `source` reads."""
    parser.set_defaults(labelled=labelled, label_column=None)
    parser.add_argument(
        "file",
        nargs="?",
        default="-",
        metavar="FILE_OR_TEXT" if takes_text else "FILE",
        help="a file, or a folder of documents (default: standard input)",
    )
    group = parser.add_argument_group("reading FILE")
    group.add_argument("--format", choices=FORMATS, help="default: by the suffix, else txt")
    group.add_argument("--encoding", type=encoding, help="default: found from the file")
    group.add_argument(
        "--header",
        action=BooleanOptionalAction,
        help="whether a table has one (default: by its shape)",
    )
    group.add_argument("--sheet", metavar="NAME", help="the sheet to read from a workbook")
    group.add_argument(
        "--text-column", metavar="NAME", help="or its number (default: text, or a name like it)"
    )
    if labelled:
        group.add_argument(
            "--label-column",
            metavar="NAME",
            help="or its number (default: label, or a name like it)",
        )


def add_label_separator(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--label-separator",
        metavar="TEXT",
        help="what parts several labels in one cell (default: ; or |), or '' for nothing",
    )


def add_min_probability(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--min-probability",
        type=share,
        default=0.0,
        metavar="P",
        help="give no label that is less likely than this",
    )


def source(args: Namespace) -> Source:
    path = None if args.file == "-" else Path(args.file)
    return Source(
        TableFile(path, args.format, args.encoding, args.sheet, "its encoding with --encoding"),
        labelled=args.labelled,
        has_header=args.header,
        text_column=args.text_column,
        label_column=args.label_column,
    )


def add_model(parser: ArgumentParser, purpose: str = "a model saved by `pykernel train`") -> None:
    parser.add_argument("--model", type=Path, required=True, metavar="PATH", help=purpose)


def add_output(parser: ArgumentParser, formats: str = TABLE_FORMATS) -> None:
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


def share(text: str) -> float:
    number = parse_number(text, "")
    if number is None or not 0 <= number <= 1:
        raise ArgumentTypeError(f"expected a number from 0 to 1, not {text!r}")
    return number


def _jobs(text: str) -> int:
    return -1 if text == "-1" else count(text)
