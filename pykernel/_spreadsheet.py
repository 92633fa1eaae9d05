"""Keeping text from being run by a spreadsheet."""

import re

# A signed number, such as the label -1, is harmless.
_starts_formula = re.compile(r'[\s"]*(?:[=@]|[-+](?!\d+(?:\.\d+)?(?:[eE][-+]?\d+)?\Z))').match


def inert(text: str) -> str:
    """Mark as text what a spreadsheet would run as a formula."""
    return "'" + text if _starts_formula(text) else text
