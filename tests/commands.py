"""The files that the tests of the commands read and write."""

import csv
from pathlib import Path

EXAMPLES = Path(__file__).parents[1] / "examples"
REVIEWS, TOPICS = EXAMPLES / "reviews.csv", EXAMPLES / "topics.csv"


def read_csv(path, **options):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, **options))


def write(name, content):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(content, encoding="utf-8")
    return name
