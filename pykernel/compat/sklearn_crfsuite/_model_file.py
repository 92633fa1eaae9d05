"""Where an estimator keeps its model."""

import os
import tempfile
import weakref
from pathlib import Path
from typing import Any


class ModelFile:
    """The user's file; or a temporary one, which a pickle carries and which goes with its owner."""

    def __init__(self, name: Any, keep: bool) -> None:
        self.name, self._keep, self._temporary = name, keep, name is None

    def create(self) -> "ModelFile":
        if self.name is None:
            descriptor, self.name = tempfile.mkstemp(".crfsuite", "model")
            os.close(descriptor)
            if not self._keep:
                weakref.finalize(self, _remove, self.name, os.getpid())
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        if not self._temporary or self.name is None:
            return ModelFile, (self.name, self._keep)
        return ModelFile, (None, self._keep), Path(self.name).read_bytes()

    def __setstate__(self, contents: bytes) -> None:
        Path(self.create().name).write_bytes(contents)


def _remove(name: str, owner: int) -> None:
    if os.getpid() == owner:  # a forked worker must leave its parent's file
        Path(name).unlink(missing_ok=True)
