"""Parts of speech, on the last tenth of People's Daily, which no bundled model learnt from."""

import sys
from itertools import accumulate
from pathlib import Path

import pytest
import rjieba

import pykernel as pk
from benchmarks.bench_segment import forget_strings
from pykernel.segment import POSTagger

sys.path.append(str(Path(__file__).parents[1] / "scripts"))
from models import peoples_daily

TAGGERS = {"pykernel": pk.tag, "rjieba": rjieba.tag}


@pytest.mark.parametrize("tool", TAGGERS)
@pytest.mark.parametrize("name", ["pku-test", "shopping", "posts"])
def test_tag(measure, corpora, name, tool):
    lines, tag = corpora.lines(name), TAGGERS[tool]

    def run():
        for line in lines:
            tag(line)

    setup = forget_strings if tool == "pykernel" else None
    size = sum(map(len, lines))
    measure("tag", corpora.title(name), tool, run, units=size, rounds=9, setup=setup)


def spans(pairs):
    """Only a tag's first letter counts, since jieba divides some tags further."""
    ends = accumulate(len(word) for word, _ in pairs)
    initials = ({"x": "w"}.get(tag, tag[0].lower()) for _, tag in pairs)
    return set(zip(ends, (word for word, _ in pairs), initials, strict=True))


@pytest.mark.parametrize("tool", TAGGERS)
def test_bundled_accuracy(report, tool):
    right = total = 0
    for truth in map(peoples_daily.standardised, peoples_daily.as_published()[1]):
        found = TAGGERS[tool]("".join(word for word, _ in truth))
        right += len(spans(truth) & spans(found))
        total += len(truth) + len(found)
    report.add("tagger", "F1 of words and their tags' initials", tool, f"{2 * right / total:.4f}")


def test_trained_accuracy(report):
    training, test = peoples_daily.as_published()
    tagger = POSTagger.train(training)
    right = [
        found == tag
        for pairs in test
        for found, (_, tag) in zip(
            tagger.tag_words([word for word, _ in pairs]), pairs, strict=True
        )
    ]
    row = "`POSTagger.train`: accuracy of whole tags, given the words"
    report.add("tagger", row, "pykernel", f"{sum(right) / len(right):.4f}")
