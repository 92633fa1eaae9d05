"""Tagging with a CRFsuite model file."""

import os
import struct
import sys
from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from pykernel import _core
from pykernel._files import replacing
from pykernel.compat.pycrfsuite._items import Steps
from pykernel.sequence.crf_tagger import CRFTagger, decode_names

# A model file begins with "lCRF", its size, "FOMC", a version, three counts and five offsets.
_HEADER = struct.Struct("<4sI4s9I")
_SIZES = "size", "type", "version", "num_features", "num_labels", "num_attrs"
_OFFSETS = "off_features", "off_labels", "off_attrs", "off_labelrefs", "off_attrrefs"


@dataclass
class ParsedDump:
    """A model's contents. As in python-crfsuite, numbers are str and weights have six places.

    Attributes
    ----------
    header : dict of str to str
        The fields of the file's header.
    labels, attributes : dict of str to str
        The number of each label, and of each feature's name.
    transitions : dict of (str, str) to float
        The weight of each label followed by another.
    state_features : dict of (str, str) to float
        The weight of each feature for a label.
    """

    header: dict[str, str]
    labels: dict[str, str]
    attributes: dict[str, str]
    transitions: dict[tuple[str, str], float]
    state_features: dict[tuple[str, str], float]

    def text(self) -> str:
        """Lay the contents out for reading.

        Returns
        -------
        str
            What `Tagger.dump` writes.
        """
        sections = {
            "FILEHEADER": [f"{name}: {value}" for name, value in self.header.items()],
            "LABELS": [f"{number:>5}: {name}" for name, number in self.labels.items()],
            "ATTRIBUTES": [f"{number:>5}: {name}" for name, number in self.attributes.items()],
            "TRANSITIONS": [f"(1) {a} --> {b}: {w:f}" for (a, b), w in self.transitions.items()],
            "STATE_FEATURES": [
                f"(0) {a} --> {b}: {w:f}" for (a, b), w in self.state_features.items()
            ],
        }
        lines = []
        for title, entries in sections.items():
            lines.append(f"{title} = {{\n")
            lines.extend(f"  {entry}\n" for entry in entries)
            lines.append("}\n\n")
        return "".join(lines)


class Tagger:
    """Tags sequences by a CRFsuite model. It holds the model, and the sequence last set.

    Examples
    --------
    >>> import tempfile
    >>> from pykernel.compat.pycrfsuite import Trainer
    >>> trainer = Trainer(verbose=False)
    >>> trainer.append([["北"], ["京"]], ["B", "E"])
    >>> tagger = Tagger()
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     trainer.train(f"{folder}/model")
    ...     _ = tagger.open(f"{folder}/model")
    >>> tagger.tag([["北"], ["京"]])
    ['B', 'E']
    """

    _model: CRFTagger | None = None
    _header = b""
    _sequence = _core.Items(())
    _marginals: list[dict[str, float]] | None = None

    def open(self, name: str | os.PathLike[str]) -> closing[Self]:
        """Read a model from its file.

        Parameters
        ----------
        name : str or path-like
            A file that CRFsuite or `Trainer` wrote. A damaged one raises ValueError.

        Returns
        -------
        context manager
            In a `with`, it gives this tagger and closes it afterwards.
        """
        contents = Path(os.fsdecode(name)).read_bytes()
        return self._open(contents, f"Invalid model file {os.fspath(name)!r}")

    def open_inmemory(self, value: bytes) -> closing[Self]:
        """Read a model from memory.

        Parameters
        ----------
        value : bytes
            The contents of a model file.

        Returns
        -------
        context manager
            In a `with`, it gives this tagger and closes it afterwards.
        """
        return self._open(value, "Invalid model")

    def close(self) -> None:
        """Let go of the model and the sequence."""
        self._model = None
        self._marginals = None
        self._sequence = Tagger._sequence

    def labels(self) -> list[str]:
        """List the labels that the model can give.

        Returns
        -------
        list of str
            In the order of the model's file.
        """
        return list(self.opened_model().labels)

    def set(self, xseq: Steps) -> None:
        """Choose the sequence that `tag`, `probability` and `marginal` are about.

        Parameters
        ----------
        xseq : iterable or ItemSequence
            Each step's features, as a list of names or a dict. See `ItemSequence`.
        """
        self.opened_model()
        self._sequence = _core.Items(xseq)
        self._marginals = None

    def tag(self, xseq: Steps | None = None) -> list[str]:
        """Find a sequence's likeliest labels.

        Parameters
        ----------
        xseq : iterable, ItemSequence or None, default=None
            A sequence to `set` first. None is the one that was last set.

        Returns
        -------
        list of str
            One label a step.
        """
        if xseq is None:
            return self.opened_model().tag(self._sequence)
        # Tagging a local keeps the answer right when threads share a tagger.
        sequence = _core.Items(xseq)
        self._sequence = sequence
        self._marginals = None
        return self.opened_model().tag(sequence)

    def probability(self, yseq: Iterable[str]) -> float:
        """Find the probability of one labelling of the sequence that was last set.

        Parameters
        ----------
        yseq : iterable of str
            One of the model's labels for each step.

        Returns
        -------
        float
            P(labels | sequence), or 0 if the sequence is empty.
        """
        model = self.opened_model()
        labels = list(yseq)
        if not self._sequence:
            return 0.0
        for label in labels:
            self._require_label(label)
        return model.probability(model.emissions(self._sequence), labels)

    def marginal(self, y: str, pos: int) -> float:
        """Find the probability of a label at one step of the sequence that was last set.

        Parameters
        ----------
        y : str
            One of the model's labels.
        pos : int
            The step, counted from 0.

        Returns
        -------
        float
            The sum over all labellings that have it there, or 0 if the sequence is empty.
        """
        if self._marginals is None:
            self._marginals = self.opened_model().marginals(self._sequence)
        if pos >= 0:
            try:
                return self._marginals[pos][y]
            except LookupError:
                pass
        if not self._marginals:
            return 0.0
        self._require_label(y)
        raise ValueError(f"The position {pos} is outside the sequence of {len(self._marginals)}")

    def info(self) -> ParsedDump:
        """Read out the model's contents.

        Returns
        -------
        ParsedDump
            Its `header`, `labels` and `attributes`, and the weights in `transitions` and
            `state_features`.
        """
        if self._model is None:
            raise RuntimeError("The tagger is not opened")
        return ParsedDump(
            _header_fields(self._header),
            _numbered(self._model.labels),
            _numbered(self._model.names()),
            _rounded(self._model.transition_weights()),
            _rounded(self._model.feature_weights()),
        )

    def dump(self, filename: str | os.PathLike[str] | None = None) -> None:
        """Write the model's contents as text, in CRFsuite's layout.

        Parameters
        ----------
        filename : str, path-like or None, default=None
            The file to write. None is standard output.
        """
        text = self.info().text()
        if filename is None:
            sys.stdout.write(text)
            return
        with replacing(filename) as file:
            file.write(text.replace("\n", os.linesep).encode())

    def opened_model(self) -> CRFTagger:
        """Give the model itself, or raise ValueError if none is open. It is pykernel's addition.

        Returns
        -------
        CRFTagger
            It keeps no sequence, so threads may share it.
        """
        if self._model is None:
            raise ValueError("The tagger is not opened")
        return self._model

    def _open(self, contents: bytes, failure: str) -> closing[Self]:
        try:
            tables = _core.read_crfsuite(contents)
            labels = tuple(decode_names(tables["labels"], tables["label_ends"]))
            model = CRFTagger(tables, labels, strict=False)
        except ValueError as error:
            raise ValueError(f"{failure}: {error}") from None
        self.close()
        self._model = model
        self._header = bytes(contents[: _HEADER.size])
        return closing(self)

    def _require_label(self, label: str) -> None:
        if label not in self.opened_model().labels:
            raise RuntimeError(f"The model has no label {label!r}")

    def __getstate__(self) -> dict[str, object]:
        return {"_model": self._model, "_header": self._header}


def _header_fields(header: bytes) -> dict[str, str]:
    """As CRFsuite prints them."""
    values = _HEADER.unpack(header)
    fields = {}
    for name, value in zip(("magic", *_SIZES, *_OFFSETS), values, strict=True):
        if isinstance(value, bytes):
            fields[name] = value.decode()
        elif name in _OFFSETS:
            fields[name] = f"0x{value:X}"
        else:
            fields[name] = str(value)
    return fields


def _numbered(names: Iterable[str]) -> dict[str, str]:
    return {name: str(number) for number, name in enumerate(names)}


def _rounded(weights: dict[tuple[str, str], float]) -> dict[tuple[str, str], float]:
    return {pair: round(weight, 6) for pair, weight in weights.items()}
