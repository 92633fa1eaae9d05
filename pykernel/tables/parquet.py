"""Parquet, through pyarrow."""

from collections.abc import Iterator
from io import BytesIO
from types import ModuleType

from pykernel.tables.file import Block, Table, TableFile

BLOCK_ROWS = 4096


def import_pyarrow(name: str) -> ModuleType:
    try:
        import pyarrow.parquet
    except ImportError:
        cause = 'Parquet needs pyarrow: pip install "pykernel-nlp[parquet]"'
        raise ValueError(f"{name}: {cause}") from None
    module: ModuleType = pyarrow
    return module


def read_parquet(file: TableFile) -> Table:
    arrow = import_pyarrow(file.name)
    with file.open() as stream:
        contents = BytesIO(stream.read())
    failures = arrow.ArrowException, OSError, ValueError, OverflowError
    try:
        parquet = arrow.parquet.ParquetFile(contents)
    except failures as error:
        raise file.error(f"not a readable Parquet file ({error})") from error

    def blocks() -> Iterator[Block]:
        first = 1
        try:
            for batch in parquet.iter_batches(BLOCK_ROWS):
                rows = list(zip(*(column.to_pylist() for column in batch.columns), strict=True))
                yield Block(range(first, first + len(rows)), rows)
                first += len(rows)
        except failures as error:
            raise file.error(f"cannot be read ({error})", first) from error

    return Table(file, blocks(), parquet.schema_arrow.names, types=parquet.schema_arrow.types)
