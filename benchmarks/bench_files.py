"""A whole file in, and the same file out with its labels."""

import csv
import itertools
import json
import time
from datetime import datetime, timedelta

import pytest
import xlsxwriter

from benchmarks import peers
from benchmarks.processes import run_python
from benchmarks.report import duration

HEADER = "订单号", "日期", "商品", "星级", "金额", "评论内容"
OURS = "from pykernel.cli import main; assert main(['polarity', {0!r}, '--output', {1!r}]) == 0"
THEIRS = """
import fasttext, pandas, rjieba
predict = fasttext.load_model({2!r}).f.predict
table = pandas.read_excel({0!r}, dtype={{"订单号": str}}, engine="openpyxl")
lines = (" ".join(rjieba.cut(text)) + "\\n" for text in table["评论内容"])
best = [predict(line, 1, 0.0, "strict")[0] for line in lines]
table["probability"], table["label"] = zip(*best)
table.to_excel({1!r}, index=False, engine="openpyxl")
"""


def orders(corpora, count):
    texts = [" ".join(text.split()) for text in corpora.labelled("shopping", "test")[0]]
    start = datetime(2024, 1, 1)
    for n, text in zip(range(count), itertools.cycle(texts)):
        yield f"{n:012}", start + timedelta(minutes=n), f"商品{n % 50}", 1 + n % 5, n / 8, text


def timed(code):
    start = time.perf_counter()
    peak = run_python(code)
    return time.perf_counter() - start, peak


def test_workbook(report, corpora, tmp_path):
    paths = [str(tmp_path / name) for name in ("in.xlsx", "out.xlsx", "theirs")]
    with xlsxwriter.Workbook(paths[0], {"default_date_format": "yyyy-mm-dd hh:mm"}) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(itertools.chain([HEADER], orders(corpora, 200_000))):
            sheet.write_row(number, 0, row[:-1])
            sheet.write_string(number, len(row) - 1, row[-1])
    peers.fit_fasttext(*corpora.labelled("shopping", "train"), tmp_path).save_model(paths[2])
    for name, code in ("pykernel", OURS), ("pandas + openpyxl + rjieba + fastText", THEIRS):
        seconds, peak = timed(code.format(*paths))
        report.add("workbook", "time", name, seconds)
        report.add("workbook", "peak memory", name, peak)


@pytest.mark.parametrize("count", [100_000, 1_000_000])
@pytest.mark.parametrize("suffix", ["txt", "csv", "jsonl"])
def test_streaming(report, corpora, tmp_path, suffix, count):
    source, output = (tmp_path / f"{name}.{suffix}" for name in ("in", "out"))
    with source.open("w", encoding="utf-8", newline="") as file:
        rows = orders(corpora, count)
        if suffix == "csv":
            csv.writer(file).writerows(itertools.chain([HEADER], rows))
        elif suffix == "jsonl":
            records = (dict(zip(HEADER, row, strict=True)) for row in rows)
            file.writelines(json.dumps(r, ensure_ascii=False, default=str) + "\n" for r in records)
        else:
            file.writelines(row[-1] + "\n" for row in rows)
    seconds, peak = timed(OURS.format(str(source), str(output)))
    report.add("streaming", suffix, f"{count:,} rows", f"{duration(seconds / count)}, {peak}")
    source.unlink()
    output.unlink()
