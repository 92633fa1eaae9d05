"""Trains the bundled models, and replaces those in pykernel/models/. See docs/models.md.

pip install -e ".[models]" && python scripts/train_models.py --data FOLDER
"""

import argparse
import multiprocessing
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING

from models.emotion import train_emotion
from models.polarity import train_polarity
from models.segmenter import train_segmenter
from models.sources import Data
from models.tagger import train_tagger
from models.vectors import train_vectors

from pykernel import _container
from pykernel._files import replacing
from pykernel._model import Model, bundled_path, shared_part, snapshot

if TYPE_CHECKING:
    from pykernel._container import State

# In order: each may use those before it.
RECIPES: dict[str, Callable[[Data], Model]] = {
    "segmenter": train_segmenter,
    "tagger": train_tagger,
    "vectors": train_vectors,
    "polarity": train_polarity,
    "emotion": train_emotion,
}


def build(name: str, data: Data) -> None:
    state = snapshot(RECIPES[name](data))
    _share_segmenter(state)
    with replacing(bundled_path(name)) as file:
        file.writelines(_container.encode(state))


def _share_segmenter(state: State) -> None:
    """Each model names the bundled segmenter, so that the package holds it once."""
    for key, part in state.items():
        if key == "segmenter" and part["kind"] == "CRFSegmenter":
            state[key] = shared_part("segmenter")
        elif isinstance(part, dict):
            _share_segmenter(part)


def main() -> None:
    parser = argparse.ArgumentParser(description="Train the bundled models.")
    parser.add_argument("--data", type=Path, required=True, help="the folder of public corpora")
    parser.add_argument(
        "--only",
        choices=RECIPES,
        action="append",
        help="train just this one; a new segmenter needs all the others trained again",
    )
    args = parser.parse_args()
    if not args.data.is_dir():
        parser.error(f"{args.data} is not a folder")
    for name in RECIPES:
        if not args.only or name in args.only:
            print(f"Training the {name}", flush=True)
            # A new process sees the models that were just written.
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
                process.submit(build, name, Data(args.data)).result()


if __name__ == "__main__":
    main()
