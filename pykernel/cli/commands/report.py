"""Write one web page of what the texts say: shares, praise, blame and topics."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from contextlib import closing
from itertools import compress
from pathlib import Path

from pykernel.cli import options
from pykernel.cli.aspects import add_aspects, read_aspects
from pykernel.cli.input import read_batches
from pykernel.cli.input.columns import find_named
from pykernel.cli.input.source import Batch, Source
from pykernel.cli.output import check_destination, open_output, write_text
from pykernel.cli.progress import Progress
from pykernel.tables.cells import cell_text
lazy from pykernel.report.page import Heading, render
lazy from pykernel.report.periods import BadDate, Periods, periods_of
lazy from pykernel.report.summary import summarize


def add_arguments(parser: ArgumentParser) -> None:
    options.add_input(parser)
    parser.add_argument("--by", metavar="COLUMN", help="compare the groups that this column names")
    parser.add_argument("--date-column", metavar="NAME", help="show the shares over time")
    add_aspects(parser)
    parser.add_argument("--language", choices=("zh", "en"), default="zh", help="default: zh")
    parser.add_argument("--title", help="default: the file's name")
    parser.add_argument(
        "--output", type=Path, required=True, metavar="PATH", help="such as report.html"
    )
    options.add_jobs(parser)


def run(args: Namespace) -> None:
    source = options.source(args)
    check_destination(args.output, source, args.aspects)
    if args.output.suffix.lower() not in (".html", ".htm", ""):
        raise ValueError(f"{args.output}: the report is a web page; name it .html")
    aspects = read_aspects(args.aspects)
    with closing(Progress()) as progress:
        batches = list(read_batches(source, progress))
        given = [text for batch in batches for text in batch.texts]
        is_filled = [bool(text.strip()) for text in given]
        texts = list(compress(given, is_filled))
        if not texts:
            raise source.error("holds no texts")
        groups = list(compress(_column(source, batches, args.by), is_filled))
        periods = _periods(source, batches, args.date_column, is_filled)
        progress("reading opinions", 0)
        summary = summarize(texts, groups, periods, aspects, args.jobs)
    heading = Heading(
        title=args.title or Path(source.file.name).name,
        group_column=args.by,
        period_unit=periods.unit if periods else None,
        n_blank=len(given) - len(texts),
        n_undated=periods.numbers.count(-1) if periods else 0,
    )
    with open_output(args.output) as file:
        write_text(file, render(summary, heading, args.language))


def _column(source: Source, batches: Sequence[Batch], name: str | None) -> list[str]:
    if name is None:
        return []
    at = find_named(source, batches[-1].columns.names, name)  # the last has every key of JSON
    rows = (row for batch in batches for row in batch.rows())
    return [cell_text(row[at]).strip() if at < len(row) else "" for row in rows]


def _periods(
    source: Source, batches: Sequence[Batch], name: str | None, is_filled: list[bool]
) -> Periods | None:
    if name is None:
        return None
    cells = _column(source, batches, name)
    try:
        return periods_of(list(compress(cells, is_filled)))
    except BadDate as error:
        numbers = [number for batch in batches for number in batch.numbers]
        row = numbers[cells.index(error.cell)] if numbers else None
        raise source.error(f"in column {name!r}, {error}", row) from None
