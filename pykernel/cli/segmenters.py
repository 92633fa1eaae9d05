"""Segmenters and cut sentences, as the commands use them."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path

import pykernel
from pykernel.cli import options
from pykernel.cli.input import read_batches
from pykernel.cli.input.source import Source
from pykernel.cli.output import check_destination
from pykernel.cli.progress import Progress
from pykernel.segment import Segmenter, default_segmenter

# Both are set by judgement.
LONGEST_USUAL_WORD = 4  # in characters: a longer line with no space in it looks uncut
SAMPLE_SENTENCES = 100  # that are searched for part-of-speech tags


def add_segmenter(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--model", type=Path, metavar="PATH", help="a saved segmenter (default: the bundled one)"
    )
    parser.add_argument(
        "--user-dict",
        type=Path,
        action="append",
        default=[],
        metavar="PATH",
        help="words to keep whole, one a line; may be given again",
    )
    parser.add_argument(
        "--force-words",
        action="store_true",
        help="keep them even where that breaks up words that the model is sure of",
    )
    parser.add_argument(
        "--dict-encoding",
        type=options.encoding,
        metavar="NAME",
        help="default: found from the file",
    )


def load_segmenter(args: Namespace) -> Segmenter:
    check_destination(args.output, options.source(args), args.model, *args.user_dict)
    model = default_segmenter() if args.model is None else pykernel.load(args.model)
    if not isinstance(model, Segmenter):
        raise ValueError(f"{args.model}: holds a {type(model).__name__}, not a segmenter")
    for path in args.user_dict:
        words = pykernel.segment.read_dictionary(path, args.dict_encoding)
        wanted = (word for word, frequency in words.items() if frequency)
        model = model.with_words(wanted, force=args.force_words)
    return model


def read_texts(source: Source, progress: Progress) -> Iterator[str]:
    for batch in read_batches(source, progress):
        yield from batch.texts


def read_sentences(source: Source, progress: Progress) -> list[list[str]]:
    """Each line's words, which white space separates."""
    lines = (
        line
        for text in read_texts(source._replace(keeps_tabs=True), progress)
        for line in text.splitlines()
    )
    sentences = [words for words in map(str.split, lines) if words]
    if not sentences:
        raise source.error("holds no sentences")
    n_uncut = sum(len(words) == 1 and len(words[0]) > LONGEST_USUAL_WORD for words in sentences)
    if n_uncut > len(sentences) / 2:
        raise source.error("the text is not cut: its words must have spaces between them")
    sample = [word for words in sentences[:SAMPLE_SENTENCES] for word in words]
    if sum(_is_tagged(word) for word in sample) > len(sample) / 2:
        raise source.error(
            f"its words have tags, as in {next(filter(_is_tagged, sample))}: remove them"
        )
    return sentences


def _is_tagged(word: str) -> bool:
    stem, _, tag = word.replace("_", "/").rpartition("/")
    return bool(stem) and tag.isascii() and tag.isalpha()
