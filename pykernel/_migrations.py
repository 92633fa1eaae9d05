"""Brings a model that an earlier version saved or pickled up to today's format."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pykernel._container import State


def upgrade(state: State, version: int) -> None:
    """Changes `state` in place. The model's answers stay as they were."""
    if version < 2:
        _keep_details_as_terms(state)
        _mark_untrained(state)
        if state["kind"] == "Cooccurrence":
            state["spellings"] = []


def _keep_details_as_terms(state: State) -> None:
    """Format 1's vocabularies were learnt without redaction, so they must be read without."""
    if "min_gram" in state:  # an analyzer's settings
        state["redact"] = False
    for part in state.values():
        if isinstance(part, dict):
            _keep_details_as_terms(part)


def _mark_untrained(state: State) -> None:
    """Format 1 does not say whether a model learnt from texts. If in doubt, it did."""
    if state["kind"] == "LexiconPolarity":
        has_rules = "rules" in state["fitted"]
        state["fitted"]["trained"] = not has_rules or state["params"]["method"] == "paper"
    elif state["kind"] == "BayesEmotion":
        state["fitted"]["trained"] = not state["fitted"].get("by_character")


# A pickle names its classes' modules and its objects' attributes. These let 0.1.0's open.


def alias_pickled_modules(package: str) -> None:
    """The sentiment models that have moved are found in their `package`."""
    for module in ("bayes_emotion", "hierarchy", "mi_emotion"):
        sys.modules[f"{package}.{module}"] = sys.modules[package]


def rename_pickled_attributes(attributes: dict[str, object]) -> dict[str, object]:
    renamed = {"_electorate": "_vote"}
    return {renamed.get(name, name): value for name, value in attributes.items()}
