"""Cut each text into words."""

from argparse import ArgumentParser, Namespace
from contextlib import closing
from itertools import filterfalse
from pathlib import Path

from pykernel import _core
from pykernel.cli import options
from pykernel.cli.answering import answer_texts
from pykernel.cli.input.source import Batch, Source
from pykernel.cli.output import check_destination
from pykernel.cli.progress import Progress
from pykernel.cli.segmenters import add_segmenter, load_segmenter, read_texts
from pykernel.cli.writer_base import Rows
from pykernel.cli.writers import holds_lists
from pykernel.segment import Segmenter
from pykernel.segment.pos import default_tagger
from pykernel.segment.stopping import StopFilter, default_stop_words
from pykernel.tables.file import TableFile


def add_arguments(parser: ArgumentParser) -> None:
    options.add_input(parser)
    add_segmenter(parser)
    parser.add_argument(
        "--tags", action="store_true", help="add each word's part of speech, as in 北京/ns"
    )
    parser.add_argument(
        "--stop-words", action="store_true", help="leave out the words of the bundled stop list"
    )
    parser.add_argument(
        "--stop-list", type=Path, metavar="PATH", help="leave out these words, one a line"
    )
    options.add_output(parser)
    options.add_jobs(parser)


def run(args: Namespace) -> None:
    source = options.source(args)._replace(keeps_tabs=True)
    check_destination(args.output, source, args.stop_list)
    cutter = _Cutter(load_segmenter(args), _stop_words(args), args.tags, args.jobs)

    def as_rows(batch: Batch) -> Rows:
        if holds_lists(args.output):
            return list(zip(cutter.lists(batch)))
        return list(zip(cutter.lines(batch).split("\n")[:-1]))

    answer_texts(args, source, ("words",), as_rows, cutter.lines)


class _Cutter:
    """Gives each text's words without the white space, as the options ask for them."""

    def __init__(self, segmenter: Segmenter, stop_words: set[str], tags: bool, jobs: int) -> None:
        self._segmenter = segmenter
        self._filter = StopFilter(stop_words, segmenter) if stop_words else None
        self._tagger = default_tagger().with_segmenter(segmenter) if tags else None
        self._jobs = jobs

    def lines(self, batch: Batch) -> str:
        if self._filter or self._tagger:
            return "".join([" ".join(words) + "\n" for words in self.lists(batch)])
        return _core.cut_to_lines(self._segmenter, batch.texts, self._jobs)

    def lists(self, batch: Batch) -> list[list[str]]:
        if self._tagger:
            return [*map(self._shown, self._tagger.tag_batch(batch.texts, self._jobs))]
        cuts = self._segmenter.cut_batch(batch.texts, n_jobs=self._jobs)
        if self._filter:
            cuts = [[words[at] for at in self._filter.kept(words)] for words in cuts]
        return [*map(_without_whitespace, batch.texts, cuts, strict=True)]

    def _shown(self, pairs: list[tuple[str, str]]) -> list[str]:
        if self._filter:
            pairs = [pairs[at] for at in self._filter.kept([word for word, _ in pairs])]
        return [f"{word}/{tag}" for word, tag in pairs if not word.isspace()]


def _stop_words(args: Namespace) -> set[str]:
    words = set(default_stop_words() if args.stop_words else ())
    if args.stop_list:
        file = TableFile(args.stop_list, "txt", args.dict_encoding)
        with closing(Progress(wanted=False)) as progress:
            lines = read_texts(Source(file, keeps_tabs=True), progress)
            words.update(filter(None, map(str.strip, lines)))
    return words


def _without_whitespace(text: str, words: list[str]) -> list[str]:
    # Most Chinese texts have none, and one look at the text is cheaper than one at each word.
    if text.split(maxsplit=1) == [text]:
        return words
    return list(filterfalse(str.isspace, words))
