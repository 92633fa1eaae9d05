"""A summary as one HTML page, which has no script and asks nothing of the network."""

import tomllib
from pathlib import Path
from typing import NamedTuple

import jinja2

from pykernel.report.summary import Summary


class Heading(NamedTuple):
    """What the page says of its input."""

    title: str
    group_column: str | None
    period_unit: str | None
    n_blank: int  # texts, which are left out
    n_undated: int


def render(summary: Summary, heading: Heading, language: str) -> str:
    folder = Path(__file__).parent
    words = tomllib.loads((folder / "words.toml").read_text(encoding="utf-8"))[language]
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(folder),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["count"] = "{:,}".format
    environment.filters["percent"] = "{:.0%}".format
    template = environment.get_template("page.html")
    return template.render(summary=summary, heading=heading, words=words, language=language)
