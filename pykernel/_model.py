"""Saving and loading, for every kind of model."""

from __future__ import annotations

import functools
import importlib
import os

from pykernel import _container
from pykernel._container import ModelError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, ClassVar, Self

    from pykernel._container import State


# A file names its kind, never a class to import.
_PACKAGES = {
    "CRFSegmenter": "segment",
    "DictSegmenter": "segment",
    "HMMSegmenter": "segment",
    "WhitespaceSegmenter": "segment",
    "POSTagger": "segment",
    "CRF": "sequence",
    "HMM": "sequence",
    "TextVectorizer": "features",
    "WordVectors": "features",
    "Cooccurrence": "features",
    "CosineIndex": "neighbors",
    "TextClusterer": "cluster",
    "GISClassifier": "classify",
    "CentroidClassifier": "classify",
    "KNNClassifier": "classify",
    "NaiveBayes": "classify",
    "TextClassifier": "classify",
    "Lexicon": "sentiment",
    "LexiconPolarity": "sentiment",
    "HierarchicalPolarity": "sentiment",
    "SubjectivityClassifier": "sentiment",
    "BayesEmotion": "sentiment",
    "MIEmotion": "sentiment",
    "PretrainedPolarity": "sentiment",
    "PretrainedEmotion": "sentiment",
}


class Model:
    """Something that `save` writes to one file and `pykernel.load` reads back."""

    _kind: ClassVar[str]

    def __init_subclass__(cls, **options: object) -> None:
        super().__init_subclass__(**options)
        if cls.__name__ in _PACKAGES:  # a user's subclass is saved as its parent
            cls._kind = cls.__name__

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model to one file, for `pykernel.load`.

        Parameters
        ----------
        path : str or path-like
            An old file there is replaced only when the new one is complete.
        """
        from pykernel._files import replacing

        self._require_savable()
        pieces = _container.encode(snapshot(self))
        with replacing(path) as file:
            file.writelines(pieces)

    def _require_savable(self) -> None:
        """Raises if a file would lose one of the settings."""

    def _state(self) -> State:
        raise NotImplementedError

    @classmethod
    def _from_state(cls, state: State) -> Self:
        raise NotImplementedError


def require_savable(model: Model) -> None:
    """Raises if a file would lose one of the model's settings."""
    model._require_savable()


def state_of(model: Model) -> State:
    """For a part of another model, which knows the part's class."""
    return model._state()


def from_state[M: "Model"](kind: type[M], state: State) -> M:
    return kind._from_state(state)


def snapshot(model: Model) -> State:
    """The state and the kind, from which `restore` finds the class."""
    return {"kind": model._kind, **model._state()}


def restore(state: State) -> Any:
    kind = state["kind"]
    if kind == "Bundled":
        return _shared_segmenter(state)
    if kind not in _PACKAGES:
        raise ModelError(f"this version knows no model of the kind {kind!r}: upgrade pykernel")
    package = importlib.import_module(f"pykernel.{_PACKAGES[kind]}")
    return getattr(package, kind)._from_state(state)


def shared_part(name: str) -> State:
    """What one bundled model holds in place of another. A user's file is always whole."""
    checksum = _container.checksum_of(bundled_path(name))
    return {"kind": "Bundled", "name": name, "checksum": checksum}


def _shared_segmenter(state: State) -> Model:
    if state != shared_part("segmenter"):
        raise ModelError("it is a copy of another version's bundled model, and needs that version")
    segmenter: Model = bundled("segmenter")
    return segmenter


def to_bytes(model: Model) -> bytes:
    return b"".join(_container.encode(snapshot(model)))


def from_bytes(contents: bytes) -> Any:
    return restore(_container.decode(contents))


def load(path: str | os.PathLike[str], mmap: bool = False) -> Any:
    """Open any model that `model.save(path)` wrote.

    Parameters
    ----------
    path : str or path-like
        The model's file. Opening it runs no code from it.
    mmap : bool, default=False
        Map the file: unrelated processes then share its pages, and it must not be written to while
        in use. By default it is read, so nothing that happens to it later affects the model.

    Returns
    -------
    object
        The model, of the class that saved it.

    Raises
    ------
    ModelError
        If the file is not a whole model. The message names it.
    """
    path = os.fspath(path)
    try:
        contents = _container.map_file(path) if mmap else _container.read_file(path)
        return restore(_container.decode(contents))
    except ModelError as error:
        raise ModelError(f"{path}: {error}") from None
    except (
        AttributeError,
        LookupError,
        OverflowError,
        RuntimeError,
        TypeError,
        ValueError,
    ) as error:
        raise ModelError(f"{path}: the model is damaged: {error!r}") from error


def bundled_path(name: str) -> str:
    return os.path.join(os.path.dirname(__file__), "models", f"{name}.pk")  # noqa: PTH118, PTH120


@functools.cache
def bundled(name: str) -> Any:
    return load(bundled_path(name), mmap=True)
