"""Where an estimator keeps its model."""

import os
import tempfile
import weakref
from pathlib import Path


class ModelFile:
    """The user's file; or a temporary one, which a pickle carries and which goes with its owner."""

    def __init__(self, name: str | None, keep: bool) -> None:
        self.name = name
        self._keep = keep
        self._temporary = name is None

    def ensure_name(self) -> str:
        """The file's name. If it has none yet, a temporary file is made."""
        if self.name is None:
            descriptor, self.name = tempfile.mkstemp(".crfsuite", "model")
            os.close(descriptor)
            if not self._keep:
                weakref.finalize(self, _remove, self.name, os.getpid())
        return self.name

    def __reduce__(self) -> tuple[object, ...]:
        if not self._temporary or self.name is None:
            return ModelFile, (self.name, self._keep)
        return ModelFile, (None, self._keep), Path(self.name).read_bytes()

    def __setstate__(self, contents: bytes) -> None:
        Path(self.ensure_name()).write_bytes(contents)


def _remove(name: str, owner: int) -> None:
    if os.getpid() == owner:  # a forked worker must leave its parent's file
        Path(name).unlink(missing_ok=True)
