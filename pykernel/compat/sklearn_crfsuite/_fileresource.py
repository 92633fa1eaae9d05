"""Where sklearn-crfsuite's pickles look for the class of a CRF's model file."""

from typing import Any

from pykernel.compat.sklearn_crfsuite._model_file import ModelFile


class FileResource(ModelFile):
    """Loads from such a pickle, also where sklearn-crfsuite is not installed."""

    def __setstate__(self, state: Any) -> None:
        """The state is the dict of sklearn-crfsuite's own object."""
        super().__init__(state["name"], state["keep_tempfiles"])
        contents = state.get("__FILE_RESOURCE_DATA__")
        if contents is not None:
            super().__setstate__(contents)
