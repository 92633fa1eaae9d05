"""Brings the state of a model that an earlier format holds up to today's format."""

from __future__ import annotations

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
