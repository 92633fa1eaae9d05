"""What the writer of each table format offers."""

from collections.abc import Sequence

Rows = Sequence[Sequence[object]]


class Writer:
    def write(self, rows: Rows) -> None:
        raise NotImplementedError

    def finish(self) -> None:
        """Completes the file."""

    def close(self) -> None:
        """Frees what it holds, whether or not the file is complete."""
