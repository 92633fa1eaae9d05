"""Tagging with a CRFsuite model file."""

import os
import struct
import sys
from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from pykernel import _core
from pykernel._files import replacing
from pykernel.sequence.crf_tagger import CRFTagger, decode_names

_SIZES = "size", "type", "version", "num_features", "num_labels", "num_attrs"
_OFFSETS = "off_features", "off_labels", "off_attrs", "off_labelrefs", "off_attrrefs"


@dataclass
class ParsedDump:
    """A model's contents. As in python-crfsuite, numbers are str and weights have six places."""

    header: dict[str, str]
    labels: dict[str, str]
    attributes: dict[str, str]
    transitions: dict[tuple[str, str], float]
    state_features: dict[tuple[str, str], float]

    def text(self) -> str:
        sections = {
            "FILEHEADER": [f"{name}: {value}" for name, value in self.header.items()],
            "LABELS": [f"{number:>5}: {name}" for name, number in self.labels.items()],
            "ATTRIBUTES": [f"{number:>5}: {name}" for name, number in self.attributes.items()],
            "TRANSITIONS": [f"(1) {a} --> {b}: {w:f}" for (a, b), w in self.transitions.items()],
            "STATE_FEATURES": [
                f"(0) {a} --> {b}: {w:f}" for (a, b), w in self.state_features.items()
            ],
        }
        return "".join(
            f"{title} = {{\n" + "".join(f"  {line}\n" for line in lines) + "}\n\n"
            for title, lines in sections.items()
        )


class Tagger:
    """Holds a model, and the sequence that was last set."""

    _model: CRFTagger | None = None
    _header = b""
    _sequence = _core.Items(())
    _marginals: list[dict[str, float]] | None = None

    def open(self, name: str | os.PathLike[str]) -> "closing[Self]":
        return self._open(
            Path(os.fsdecode(name)).read_bytes(), f"Invalid model file {os.fspath(name)!r}"
        )

    def open_inmemory(self, value: bytes) -> "closing[Self]":
        return self._open(value, "Invalid model")

    def close(self) -> None:
        self._model = self._marginals = None
        self._sequence = Tagger._sequence

    def labels(self) -> list[str]:
        return list(self._opened().labels)

    def set(self, xseq: Iterable[Any] | _core.Items) -> None:
        self._opened()
        self._sequence, self._marginals = _core.Items(xseq), None

    def tag(self, xseq: Iterable[Any] | _core.Items | None = None) -> list[str]:
        if xseq is None:
            return self._opened().tag(self._sequence)
        # Tagging a local keeps the answer right when threads share a tagger.
        sequence = self._sequence = _core.Items(xseq)
        self._marginals = None
        return self._opened().tag(sequence)

    def probability(self, yseq: Iterable[str]) -> float:
        model, labels = self._opened(), list(yseq)
        if not self._sequence:
            return 0.0
        for label in labels:
            self._require_label(label)
        return model.probability(model.emissions(self._sequence), labels)

    def marginal(self, y: str, pos: int) -> float:
        if self._marginals is None:
            self._marginals = self._opened().marginals(self._sequence)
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
        if self._model is None:
            raise RuntimeError("The tagger is not opened")
        magic, *fields = struct.unpack("<4sI4s9I", self._header)
        sizes = (field.decode() if isinstance(field, bytes) else str(field) for field in fields)
        offsets = (f"0x{field:X}" for field in fields[len(_SIZES) :])
        header = {"magic": magic.decode(), **dict(zip(_SIZES, sizes, strict=False))}
        return ParsedDump(
            header | dict(zip(_OFFSETS, offsets, strict=True)),
            _numbered(self._model.labels),
            _numbered(self._model.names()),
            _rounded(self._model.transition_weights()),
            _rounded(self._model.feature_weights()),
        )

    def dump(self, filename: str | os.PathLike[str] | None = None) -> None:
        text = self.info().text()
        if filename is None:
            sys.stdout.write(text)
            return
        with replacing(filename) as file:
            file.write(text.encode())

    def _open(self, contents: bytes, failure: str) -> "closing[Self]":
        try:
            tables = _core.read_crfsuite(contents)
            labels = tuple(decode_names(tables["labels"], tables["label_ends"]))
            model = CRFTagger(tables, labels, strict=False)
        except ValueError as error:
            raise ValueError(f"{failure}: {error}") from None
        self.close()
        self._model, self._header = model, bytes(contents[:48])
        return closing(self)

    def _opened(self) -> CRFTagger:
        if self._model is None:
            raise ValueError("The tagger is not opened")
        return self._model

    def _require_label(self, label: str) -> None:
        if label not in self._opened().labels:
            raise RuntimeError(f"The model has no label {label!r}")

    def __getstate__(self) -> dict[str, Any]:
        return {"_model": self._model, "_header": self._header}


def _numbered(names: Iterable[str]) -> dict[str, str]:
    return {name: str(number) for number, name in enumerate(names)}


def _rounded(weights: dict[tuple[str, str], float]) -> dict[tuple[str, str], float]:
    return {pair: round(weight, 6) for pair, weight in weights.items()}
