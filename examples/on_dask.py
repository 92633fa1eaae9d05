"""Corpora larger than memory, on Dask. Each worker holds one block of a file at a time.

python examples/on_dask.py MODEL 'texts/*.txt' 'labelled/*.tsv'
"""

import functools
import sys
from collections.abc import Iterable

import dask.bag

import pykernel as pk
from pykernel.features import Cooccurrence, FeatureCounts

load_once = functools.cache(pk.load)


def read_texts(files: str, block: int | str = "16MiB") -> dask.bag.Bag:
    return dask.bag.read_text(files, blocksize=block).str.rstrip("\r\n")


def classify(texts: dask.bag.Bag, model_path: str) -> dask.bag.Bag:
    """A label for each text. The workers map the model file, so all must see that path."""
    return texts.map_partitions(_predict, model_path)


def count_pairs(texts: dask.bag.Bag) -> Cooccurrence:
    return texts.reduction(_pairs, sum).compute()


def count_features(examples: dask.bag.Bag) -> FeatureCounts:
    """From (text, label) pairs."""
    return examples.reduction(_features, sum).compute()


def _predict(texts: Iterable[str], model_path: str) -> list[str]:
    return load_once(model_path).predict(texts).tolist()


def _pairs(texts: Iterable[str]) -> Cooccurrence:
    return Cooccurrence().fit(texts)


def _features(examples: Iterable[tuple[str, str]]) -> FeatureCounts:
    pairs = list(examples)
    return FeatureCounts.of([text for text, _ in pairs], [label for _, label in pairs])


if __name__ == "__main__":
    model, inputs, outputs = sys.argv[1:]
    classify(read_texts(inputs), model).map(str).to_textfiles(outputs)
