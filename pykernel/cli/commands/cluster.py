"""Group texts, and print each group's top words."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from contextlib import closing
from typing import TYPE_CHECKING

from pykernel._spreadsheet import inert
from pykernel.cli import options, writers
from pykernel.cli.answering import write_answered
from pykernel.cli.input import read_batches
from pykernel.cli.output import check_destination, open_output, write_text
from pykernel.cli.progress import Progress

if TYPE_CHECKING:
    from pykernel._types import Indices

# A long text has words enough; short ones meet mostly in their characters, so those count too
# where the texts' mean length is under this. Set by judgement.
SHORT_TEXT_LENGTH = 300


def add_arguments(parser: ArgumentParser) -> None:
    options.add_input(parser)
    parser.add_argument("--clusters", type=options.count, default=8, metavar="N", help="default: 8")
    parser.add_argument(
        "--top", type=options.count, default=8, metavar="N", help="words; default: 8"
    )
    options.add_output(parser, f"each text's group, as {options.TABLE_FORMATS}")
    options.add_jobs(parser)


def run(args: Namespace) -> None:
    source = options.source(args)
    check_destination(args.output, source)
    as_table = writers.is_table(args.output)
    with closing(Progress()) as progress:
        batches = list(read_batches(source, progress))
        given = [text for batch in batches for text in batch.texts]
        texts = [text for text in given if text.strip()]
        if len(texts) < args.clusters:
            raise source.error(f"{len(texts)} texts cannot make {args.clusters} groups")
        progress("clustering", 0)
        groups = _groups(texts, args.clusters, args.jobs)
        summary = _summary(texts, groups, args.top, args.jobs)
    numbers = iter((groups + 1).tolist())
    if as_table:
        answers = [(next(numbers) if text.strip() else None,) for text in given]
        write_answered(args.output, batches, ["group"], dict(enumerate(answers)))
    elif args.output:
        with open_output(args.output) as file:
            write_text(file, _lines(zip(numbers, texts, strict=True)))
    with open_output(None) as file:
        write_text(file, summary)


def _groups(texts: list[str], count: int, jobs: int) -> Indices:
    from pykernel.cluster import Chameleon
    from pykernel.features import TextVectorizer

    are_short = sum(map(len, texts)) < SHORT_TEXT_LENGTH * len(texts)
    char_ngrams = (1, 2) if are_short else None
    rows = TextVectorizer(char_ngrams=char_ngrams, n_jobs=jobs).fit_transform(texts)
    return Chameleon(count, n_jobs=jobs).fit(rows).labels_


def _summary(texts: list[str], groups: Indices, top: int, jobs: int) -> str:
    """A group's top words are those whose mean weight there is furthest above that elsewhere."""
    import numpy as np

    from pykernel.features import TextVectorizer

    vectorizer = TextVectorizer(n_jobs=jobs)
    rows = vectorizer.fit_transform(texts)
    words = vectorizer.get_feature_names_out()
    usable = np.array([_is_keyword(word) for word in words])
    totals = np.asarray(rows.sum(axis=0)).ravel()
    lines = []
    for group, size in enumerate(np.bincount(groups)):
        own = np.asarray(rows[groups == group].sum(axis=0)).ravel()
        mean_inside = own / size
        mean_elsewhere = (totals - own) / max(len(texts) - size, 1)
        leads = usable * (mean_inside - mean_elsewhere)
        by_lead = np.argsort(-leads, kind="stable")
        best = [words[column] for column in by_lead[:top] if leads[column] > 0]
        lines.append(f"{group + 1}\t{size}\t{inert(' '.join(best))}\n")
    return "".join(lines)


def _is_keyword(word: str) -> bool:
    stands_for_a_detail = word.startswith("<")  # such as <url>
    return len(word) > 1 and any(map(str.isalpha, word)) and not stands_for_a_detail


def _lines(rows: Iterable[tuple[int, str]]) -> str:
    return "".join(f"{group}\t{inert(' '.join(text.split()))}\n" for group, text in rows)
