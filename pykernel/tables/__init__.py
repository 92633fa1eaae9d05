"""The one reader of the files that people bring: it turns a file into rows of cells.

What the columns mean is for its callers to say: the commands, the lexicons and the dictionaries.
"""

from collections.abc import Callable
from itertools import chain

from pykernel.tables import delimited
from pykernel.tables.decoding import line_blocks
from pykernel.tables.file import WORKBOOKS, Lines, Table, TableFile

# Whether a separator that the format does not promise parts cells, given the first rows it makes.
IsTable = Callable[[str, list[list[str]]], bool]


def read_tables(file: TableFile, is_table: IsTable) -> list[Table] | Lines:
    """A workbook's sheets; any other file's one table; or the lines of a text that is no table."""
    kind = file.find_format()
    if file.sheet and kind not in WORKBOOKS:
        raise file.error("only a workbook has a --sheet")
    if kind in WORKBOOKS:
        from pykernel.tables.workbook import read_sheets

        return read_sheets(file)
    if kind == "parquet":
        from pykernel.tables.parquet import read_parquet

        return [read_parquet(file)]
    if kind in ("json", "jsonl"):
        from pykernel.tables.json_rows import read_json

        return [read_json(file)]

    blocks = line_blocks(file)
    top = delimited.first_lines(file, blocks, 0 if kind == "txt" else 2)
    if delimited.opens_with_a_fence(top):
        top = delimited.without_fences(top)
        blocks = map(delimited.without_fences, blocks)
    blocks = chain([top], blocks)
    is_unnamed_text = kind == "txt" and file.format is None
    if kind == "fasttext" or (is_unnamed_text and delimited.is_fasttext(top)):
        return [delimited.read_fasttext(file, blocks)]
    separator, rows = delimited.find_separator(top, kind)
    width = delimited.usual_width(rows)
    own = delimited.OWN_SEPARATORS.get(kind, "")
    if separator != own and not is_table(separator, rows):
        separator = own
        width = 1
    if not separator:
        return Lines(blocks)
    return [delimited.read_delimited(file, blocks, separator, width)]
