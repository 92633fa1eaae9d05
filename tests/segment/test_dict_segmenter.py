"""Segmentation by dictionary, against the textbook, and dictionary files."""

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.baselines.segment import PlainDictionary
from pykernel.segment import DictSegmenter, read_dictionary

LETTERS = "天地人𠮷"
DICTIONARIES = st.dictionaries(
    st.text(LETTERS, min_size=1, max_size=7), st.integers(1, 50), min_size=1
)


def texts_for(words):
    return st.lists(st.sampled_from([*words, *LETTERS, "和"]), max_size=12).map("".join)


@pytest.mark.parametrize("method", ["forward", "backward", "bidirectional"])
@given(words=DICTIONARIES, data=st.data())
def test_maximum_matching(method, words, data):
    text = data.draw(texts_for(words))
    assert DictSegmenter(words, method).cut(text) == getattr(PlainDictionary(words), method)(text)


@given(DICTIONARIES, st.data())
def test_no_route_is_likelier(words, data):
    text, plain = data.draw(texts_for(words)), PlainDictionary(words)
    found = DictSegmenter(words).cut(text)
    assert all(word in words or len(word) == 1 for word in found)
    assert plain.score(found) == pytest.approx(plain.score(plain.unigram(text)), abs=0.005)


def test_each_clause_chooses_its_direction():
    segmenter = DictSegmenter(["天地人", "人和", "日月", "月山水"], "bidirectional")
    assert segmenter.cut("天地人和，日月山水") == ["天地人", "和", "，", "日", "月山水"]


@pytest.mark.parametrize("method", ["unigram", "forward", "backward"])
def test_words_match_whole_units_in_any_script(method):
    segmenter = DictSegmenter(["Edu Trust认证", "C++", "雲計算", "ai", "冯·诺伊曼"], method)
    assert segmenter.cut("edu trust认证c++云计算mail冯·诺伊曼") == [
        *("edu trust认证", "c++", "云计算", "mail", "冯·诺伊曼")
    ]
    assert segmenter.knows("云计算") and not segmenter.knows("云计")


def test_the_frequencies_of_variants_add_up():
    words = {"发展": 3, "展会": 5, "发": 1, "会": 1, "无": 0}
    assert DictSegmenter(words).cut("发展会") == ["发", "展会"]
    assert DictSegmenter(words | {"發展": 3}).cut("发展会") == ["发展", "会"]


def test_the_hmm_finds_unknown_words():
    words = {"张三": 5, "李四": 5, "王五": 5, "的": 20, "朋友": 9}
    assert DictSegmenter(words).cut("张四的朋友") == ["张", "四", "的", "朋友"]
    assert DictSegmenter(words, hmm=True).cut("张四的朋友") == ["张四", "的", "朋友"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([],), "no words"),
        (({"词": -1},), "frequency of '词'"),
        (({"词": "多"},), "frequency of '词'"),
        (([3],), "must be a str"),
        ((["长" * 1001],), "1,000 characters"),
        ((["词"], "sideways"), "method"),
    ],
)
def test_bad_dictionaries(arguments, message):
    with pytest.raises((TypeError, ValueError), match=message):
        DictSegmenter(*arguments)


@pytest.mark.parametrize(
    ("name", "contents"),
    [
        ("a.txt", "\ufeff云计算\r\n蓝翔 nz\r\n区块链 10 nz\r\nEdu Trust认证 4\r\n"),
        ("a.txt", "\n 云计算  \n\n蓝翔　NZ\n区块链  10.0  NZ\rEdu Trust认证 4"),
        ("a.txt", "云计算\t\t\n蓝翔\t\tnz\n区块链\t10\tnz\nEdu Trust认证\t4\n"),
        (
            "a.csv",
            '我的词典,,\n\nWord,Freq,Tag\n"云计算",,\n蓝翔,,nz\n区块链,10,nz\nEdu Trust认证,4,\n',
        ),
        ("a.csv", "词频,词语\n,云计算\n,蓝翔\n10,区块链\n4,Edu Trust认证\n"),
        ("a.csv", "云计算;;\n;;\n蓝翔;nz\n区块链;nz;10\nEdu Trust认证; 4\n"),
    ],
)
def test_files_as_people_save_them(tmp_path, name, contents):
    (tmp_path / name).write_bytes(contents.encode())
    expected = {"云计算": 10, "蓝翔": 10, "区块链": 10, "Edu Trust认证": 4}
    assert read_dictionary(tmp_path / name) == expected
    assert DictSegmenter(tmp_path / name).cut("蓝翔云计算") == ["蓝翔", "云计算"]


@pytest.mark.parametrize(
    ("contents", "message"),
    [("word,freq\n云,n/a", "'n/a', not a number"), ("云;1.200", "thousands"), ("1\n2", "no words")],
)
def test_unclear_tables(tmp_path, contents, message):
    (tmp_path / "a.csv").write_text(contents, encoding="utf-8")
    with pytest.raises(ValueError, match=f"a.csv.*{message}"):
        read_dictionary(tmp_path / "a.csv")


def test_a_latin_phrase_is_not_a_word_and_its_tag(tmp_path):
    (tmp_path / "a.txt").write_text("machine learning\n维生素 C\nC++ nz\n", encoding="utf-8")
    assert list(read_dictionary(tmp_path / "a.txt")) == ["machine learning", "维生素 C", "C++"]


@pytest.mark.parametrize(
    ("name", "contents", "expected"),
    [
        ("a.txt", "云原生网关,nz", {"云原生网关": 1}),
        ("a.txt", "云原生网关，10\n人心齐，泰山移", {"云原生网关": 10, "人心齐，泰山移": 10}),
        ("a.txt", "人心齐,泰山移\n云 5", {"人心齐,泰山移": 5, "云": 5}),
        ("a.txt", "网关 1,000", {"网关": 1000}),
        ("a.txt", "华为 5G\t3", {"华为 5G": 3}),
        ("a.csv", '网关,"1,000"', {"网关": 1000}),
        ("a.csv", "序号,名称\n1,云原生网关", {"云原生网关": 1}),
        ("a.csv", "1,云原生网关,7\n2,蓝翔,3", {"云原生网关": 7, "蓝翔": 3}),
        ("a.csv", "```\n网关,5\n云,2\n合计,7\n```", {"网关": 5, "云": 2}),
        ("a.csv", "网关,5\n云,2\n合计,3", {"网关": 5, "云": 2, "合计": 3}),
        ("a.csv", "12306,nz\n360,nz\n网关,n", {"12306": 1, "360": 1, "网关": 1}),
        ("a.csv", "云原生,名词\n网关,5", {"云原生": 5, "网关": 5}),
        ("a.csv", "编号,术语\nA001,云原生", {"云原生": 1}),
        ("a.csv", "词,词频\n网关,5", {"网关": 5}),
        ("a.csv", "菜品,销量\n酸辣粉,5", {"酸辣粉": 5}),
        ("a.csv", "蓝翔,nz\n网关,5\n云,5", {"蓝翔": 5, "网关": 5, "云": 5}),
        ("a.csv", "蓝翔\n名称\n网关", {"蓝翔": 1, "名称": 1, "网关": 1}),
    ],
)
def test_only_the_words_are_words(tmp_path, name, contents, expected):
    (tmp_path / name).write_text(contents, encoding="utf-8")
    assert read_dictionary(tmp_path / name) == expected


def test_a_misspelt_frequency(tmp_path):
    (tmp_path / "a.txt").write_text("蓝翔\n酸辣粉 350x\n", encoding="utf-8")
    with pytest.raises(ValueError, match="row 2: the frequency of '酸辣粉' is '350x'"):
        read_dictionary(tmp_path / "a.txt")


def test_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    for row in ["我的词典"], ["词频", "词语"], [10, "网关"]:
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    assert read_dictionary(tmp_path / "a.xlsx") == {"网关": 10}


def test_another_encoding(tmp_path):
    (tmp_path / "gb.txt").write_bytes("云计算\n区块链\n".encode("gb18030"))
    with pytest.raises(ValueError, match=r"gb\.txt, row 1: not utf-8"):
        DictSegmenter(tmp_path / "gb.txt", encoding="utf-8")
    assert DictSegmenter(tmp_path / "gb.txt").knows("云计算")
    assert DictSegmenter(tmp_path / "gb.txt", encoding="gb18030").knows("云计算")
