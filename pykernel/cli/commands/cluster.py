"""Group texts, and print each group's top words."""

from argparse import ArgumentParser, Namespace
from contextlib import closing
from typing import Any

from pykernel._spreadsheet import inert
from pykernel.cli import options, writers
from pykernel.cli.answering import write_answered
from pykernel.cli.input import read_batches
from pykernel.cli.output import check_destination, open_output, write_text
from pykernel.cli.progress import Progress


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


def _groups(texts: list[str], count: int, jobs: int) -> Any:
    from pykernel.cluster import Chameleon
    from pykernel.features import TextVectorizer

    # A long text has words enough; short ones meet mostly in their characters.
    grams = (1, 2) if sum(map(len, texts)) < 300 * len(texts) else None
    rows = TextVectorizer(char_ngrams=grams, n_jobs=jobs).fit_transform(texts)
    return Chameleon(count, n_jobs=jobs).fit_predict(rows)


def _summary(texts: list[str], groups: Any, top: int, jobs: int) -> str:
    """A group's top words are those whose mean weight there is furthest above that elsewhere."""
    import numpy as np

    from pykernel.features import TextVectorizer

    vectorizer = TextVectorizer(n_jobs=jobs)
    rows, words = vectorizer.fit_transform(texts), vectorizer.get_feature_names_out()
    usable = np.array([_is_keyword(word) for word in words])
    totals, lines = np.asarray(rows.sum(axis=0)).ravel(), []
    for group, size in enumerate(np.bincount(groups)):
        own = np.asarray(rows[groups == group].sum(axis=0)).ravel()
        leads = usable * (own / size - (totals - own) / max(len(texts) - size, 1))
        best = [words[i] for i in np.argsort(-leads, kind="stable")[:top] if leads[i] > 0]
        lines.append(f"{group + 1}\t{size}\t{inert(' '.join(best))}\n")
    return "".join(lines)


def _is_keyword(word: str) -> bool:
    stands_for_a_detail = word.startswith("<")  # such as <url>
    return len(word) > 1 and any(map(str.isalpha, word)) and not stands_for_a_detail


def _lines(rows: Any) -> str:
    return "".join(f"{group}\t{inert(' '.join(text.split()))}\n" for group, text in rows)
