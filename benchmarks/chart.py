"""One picture of the page's ratios, losses too."""

import re
from pathlib import Path

from matplotlib.figure import Figure

# Each table whose other columns are peers, and its title.
TABLES = {
    "cut": "CRF segmentation",
    "first cut": "import and first cut",
    "train segmenter": "training a segmenter",
    "tag": "parts of speech",
    "dictionary": "dictionary segmentation",
    "jieba": "jieba drop-in",
    "jieba start": "jieba start and edits",
    "lattice": "Viterbi, forward-backward",
    "hmmlearn": "hmmlearn drop-in",
    "emissions": "its other models",
    "crf fit": "CRF training",
    "crf predict": "CRF tagging and opening",
    "vectorize": "vectorizer",
    "scores": "feature scores",
    "search": "cosine search",
    "large search": "the same, among many sentences",
    "pairs": "all similar pairs",
    "search drop-ins": "scikit-learn drop-ins",
    "partition": "graph partitioning",
    "chameleon": "CHAMELEON",
    "text groups": "grouping texts",
    "affinity": "affinity propagation",
    "fit": "training a classifier",
    "latency": "classifying one text",
    "bundled-speed": "polarity and emotion",
    "cooccurrence": "co-occurrence",
}
# Those in which every cell is our time, with the ratio to its row's peer.
GRIDS = {
    "one call": "each feature, one text",
    "life cycle": "fit, batch, save and load",
    "commands": "the commands",
}
NOT_PEERS = "pykernel", "plain Python", "Python alone", "the drop-in"


def ratios(page: str, name: str) -> list[float]:
    """For each row of a table, or cell of a grid, the fastest peer's time over ours."""
    found = re.search(rf"<!-- {name} -->\n((?:\|.*\n)+)", page)
    header, _, *rows = (line.split("|") for line in found[1].splitlines()) if found else [[], []]
    peers = [not any(word in title for word in NOT_PEERS) for title in header]
    cells = (
        "".join(cell for cell, is_peer in zip(row, peers, strict=True) if is_peer) for row in rows
    )
    if name in GRIDS:
        cells = (cell for row in rows for cell in row)
    figures = (re.findall(r"\(([\d.,]+)×\)", row) for row in cells)
    return [min(float(each.replace(",", "")) for each in row) for row in figures if row]


def draw_summary(folder: Path, picture: Path) -> None:
    text = "".join(page.read_text(encoding="utf-8") for page in folder.glob("*.md"))
    figure = Figure((8, 6.8), layout="constrained")
    axes = figure.subplots()
    titles = TABLES | GRIDS
    for place, name in enumerate(titles):
        found = ratios(text, name)
        colours = ["tab:red" if x < 1 else "tab:orange" if x < 2 else "tab:blue" for x in found]
        axes.scatter(found, [place] * len(found), s=18, c=colours, alpha=0.8)
    axes.axvline(1, color="black", linewidth=0.8)
    axes.set_yticks(range(len(titles)), titles.values())
    axes.set(xscale="log", xlabel="times as fast as the fastest peer; a dot for each case below")
    axes.xaxis.set_major_formatter("{x:g}×")
    axes.grid(axis="y", alpha=0.3)
    axes.invert_yaxis()
    figure.savefig(picture, dpi=90)
