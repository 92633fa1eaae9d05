"""The jieba drop-in, against jieba."""

import io
import pickle
import re
import textwrap
import types
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.jieba_modes import MODES, load_jieba
from pykernel.compat import jieba as ours

theirs = load_jieba()

PIECES = [
    *"的了我是在不一人杭研韩冰龘丄鿕鿖，。 \u3000\x1c\r\n\0\ud800𠮷🙋aBcT19５.%-_+#&/",
    *"中华人民共和国 北京 大学 研究生 生命 网易 c++ AT&T B超 T恤 3.5% the \r\n".split(" "),
    "\r\n",
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=40).map("".join) | st.text(max_size=20)


def assert_same(text, a=ours, b=theirs):
    for name, run in MODES.items():
        assert run(a, text) == run(b, text), name


@settings(max_examples=300)
@given(TEXTS)
def test_every_mode(text):
    assert_same(text)
    assert [*ours.finalseg.cut(text)] == [*theirs.finalseg.cut(text)]


def test_real_text_as_lines_and_as_a_document(reviews, topics):
    lines = reviews[0] + topics[0]
    for text in [*lines[::4], "\n".join(lines), "怎么破解Wi-Fi密码？", "好🙋我们𠮷", ""]:
        assert_same(text)


SMALL = (
    "天地 30 n\n天 50 n\n地人 20 v\n人 9 r\n天地人和日月 4 i\naB 3 nz\na 2 x\n天地 40 a\n和 0 c\n"
)
WORDS = st.text("天地人和日月aB1", min_size=1, max_size=6)
EDITS = st.one_of(
    st.tuples(
        st.just("add_word"), WORDS, st.none() | st.integers(0, 99), st.sampled_from([None, "nz"])
    ),
    st.tuples(st.just("del_word"), WORDS),
    st.tuples(st.just("suggest_freq"), WORDS | st.tuples(WORDS, WORDS), st.booleans()),
)


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    path = tmp_path_factory.mktemp("jieba") / "small.txt"
    path.write_text(SMALL, encoding="utf-8")
    return str(path)


@pytest.fixture(autouse=True)
def _no_leaks():
    yield
    theirs.finalseg.Force_Split_Words.clear()


def toolkit(module, path):
    """A tokenizer of its own, with the module's interface."""
    tokenizer = module.Tokenizer(path)
    tokenizer.tmp_dir = path and path.removesuffix("small.txt")
    tokenizer.posseg = module.posseg.POSTokenizer(tokenizer)
    return tokenizer


@settings(max_examples=300)
@given(st.lists(EDITS, max_size=12), st.lists(WORDS, max_size=5))
def test_any_series_of_edits(small, edits, others):
    theirs.finalseg.Force_Split_Words.clear()
    a, b = toolkit(ours, small), toolkit(theirs, small)
    text = ""
    for name, word, *rest in edits:
        assert getattr(a, name)(word, *rest) == getattr(b, name)(word, *rest)
        text += "".join(word) + "".join(others[len(text) % 3 :: 2])
        for mode, run in MODES.items():
            if "extract_tags" not in mode and "textrank" not in mode:
                assert run(a, text[-30:]) == run(b, text[-30:]), mode
    assert (dict(a.FREQ), a.total) == (b.FREQ, b.total)


def test_the_full_mode_joins_letters_that_are_apart(small):
    a, b = toolkit(ours, small), toolkit(theirs, small)
    assert a.lcut("1aB1天", cut_all=True) == b.lcut("1aB1天", cut_all=True) == ["aB", "11", "天"]


def test_changing_the_dictionary(small):
    a, b = toolkit(ours, small), toolkit(theirs, small)
    for tokenizer in a, b:
        tokenizer.add_word("日月人", 99, "nr")
        tokenizer.del_word("北京")
        tokenizer.set_dictionary(small)
    assert a.lcut("日月人天地，北京") == b.lcut("日月人天地，北京")
    assert a.get_DAG("天地人") == b.get_DAG("天地人")
    for tokenizer in a, b:
        tokenizer.FREQ, tokenizer.total = {"日": 1, "日月": 5}, 6
    assert a.lcut("日月天地", HMM=False) == b.lcut("日月天地", HMM=False) == ["日月", "天", "地"]


def test_editing_the_parts_of_speech(small):
    a, b = toolkit(ours, small), toolkit(theirs, small)
    text = "".join(b.posseg.word_tag_tab) + "日月人"
    for edit in (
        lambda tagger: tagger.add_word("日月人", 99, "nr"),
        lambda tagger: tagger.word_tag_tab.update(dict.fromkeys(text, "one")),
        lambda tagger: tagger.word_tag_tab.pop("日月人"),
        lambda tagger: setattr(tagger, "word_tag_tab", {"日月人": "own"}),
        lambda tagger: tagger.initialize(),
    ):
        edit(a.posseg), edit(b.posseg)
        assert [*map(tuple, a.posseg.cut(text, False))] == [*map(tuple, b.posseg.cut(text, False))]
    assert a.posseg.word_tag_tab == b.posseg.word_tag_tab


def test_parts_of_speech_as_people_save_them():
    tagger = ours.posseg.POSTokenizer()
    lines = "北京 3 ns\r\n\r\n  天安门 2\r\n我 5 a\n我 5 代词 \n我 5\n爱 1 v"
    tagger.load_word_tag(io.BytesIO(lines.encode()))
    assert [flag for _, flag in tagger.cut("我爱北京天安门", False)] == ["代词", "v", "ns", "x"]
    with pytest.raises(ValueError, match="line 2"):
        tagger.load_word_tag(io.BytesIO("我 5 r\n北京".encode()))
    assert tagger.word_tag_tab == {"北京": "ns", "我": "代词", "爱": "v"}


def test_edits_stay_in_their_tokenizer():
    one, other = ours.Tokenizer(), ours.Tokenizer()
    text = "他来到了网易杭研大厦看云原生网关"
    before = other.lcut(text)
    one.del_word("杭研")
    one.add_word("云原生网关")
    assert "杭研" not in one.lcut(text) and "云原生网关" in one.lcut(text)
    assert other.lcut(text) == ours.lcut(text) == before and "杭研" in before


def test_a_user_dictionary(tmp_path):
    contents = "\ufeff云计算\r\n蓝翔 nz\r\n\r\n区块链 10 nz\r\nEdu Trust认证 2000\r\n".encode()
    (tmp_path / "user.txt").write_bytes(contents)
    a, b = toolkit(ours, None), toolkit(theirs, None)
    a.load_userdict(tmp_path / "user.txt")
    b.load_userdict(io.BytesIO(contents))
    assert a.user_word_tag_tab == b.user_word_tag_tab == {"蓝翔": "nz", "区块链": "nz"}
    assert a.lcut("蓝翔云计算区块链") == ["蓝翔", "云计算", "区块链"]
    assert (a.total, a.FREQ["Edu Trust认证"]) == (b.total, 2000)
    with pytest.raises(ValueError, match="must be utf-8"):
        a.load_userdict(io.BytesIO("ok\n云".encode("gbk")))
    assert "ok" not in a.FREQ


@pytest.mark.parametrize("line", ["词", "词 x", "词 -1", "词  3", "词 3.5"])
def test_a_bad_dictionary(tmp_path, line):
    (tmp_path / "bad.txt").write_text(f"好 1\n{line}\n", encoding="utf-8")
    with pytest.raises(ValueError, match=r"bad\.txt: line 2"):
        ours.Tokenizer(tmp_path / "bad.txt").lcut("好")


def test_bytes_generators_and_pairs():
    for encoding in "utf-8", "gbk":
        assert ours.lcut("我爱北京".encode(encoding)) == ["我", "爱", "北京"]
    for make in ours.cut, ours.cut_for_search, ours.tokenize, ours.posseg.cut:
        assert isinstance(make("我"), types.GeneratorType)
    with pytest.raises(AttributeError, match="not float"):
        ours.lcut(float("nan"))
    (a,), (b,) = ours.posseg.lcut("北京"), theirs.posseg.lcut("北京")
    assert (str(a), repr(a), hash(a), a.encode("gbk")) == (
        str(b),
        repr(b),
        hash(b),
        b.encode("gbk"),
    )
    assert pickle.loads(pickle.dumps(a)) == a


@pytest.mark.filterwarnings("ignore::ResourceWarning")  # jieba leaves its files open
def test_keyword_files(tmp_path, topics):
    (tmp_path / "stop.txt").write_text("球队\n冠军\n", encoding="utf-8")
    (tmp_path / "idf.txt").write_text("央行 9.5\n医生 1\n芯片 3\n", encoding="utf-8")
    results = []
    for analyse in ours.analyse, theirs.analyse:
        tfidf, textrank = analyse.TFIDF(str(tmp_path / "idf.txt")), analyse.TextRank()
        tfidf.set_stop_words(str(tmp_path / "stop.txt"))
        textrank.span, textrank.pairfilter = 3, lambda pair: len(pair.word) > 1
        text = "。".join(topics[0][:30])
        results.append((tfidf.extract_tags(text, -3, True), textrank.textrank(text, None, True)))
    assert results[0] == results[1]
    assert ours.analyse.TFIDF.STOP_WORDS == theirs.analyse.TFIDF.STOP_WORDS


@pytest.mark.parametrize("pattern", [r"(.+)", r"([\u4e00-\u9fd5\d +\r.%]+)"])
def test_another_pattern_for_blocks(monkeypatch, pattern):
    for module in ours, theirs:
        monkeypatch.setattr(module, "re_han_default", re.compile(pattern))
        monkeypatch.setattr(module.posseg, "re_han_internal", re.compile(pattern))
    given(TEXTS)(lambda text: assert_same(text))()


def test_a_change_that_would_be_ignored_is_refused():
    with pytest.raises(NotImplementedError, match="use jieba"):
        ours.re_han_default = re.compile("(好|不好)")
    with pytest.raises(NotImplementedError, match="re_skip"):
        ours.finalseg.re_skip = re.compile("x")


def test_long_texts_and_threads(reviews):
    text = "\n\n".join(reviews[0])
    expected = theirs.lcut(text + "\n") * 40
    ours.enable_parallel(2)
    try:
        assert [*ours.cut((text + "\n") * 40)] == expected
        lines = [word for line in text.splitlines(True) for word in theirs.cut(line, True)]
        assert [*ours.cut(text, cut_all=True)] == lines
    finally:
        ours.disable_parallel()

    tokenizer = ours.Tokenizer()
    with ThreadPoolExecutor(2) as pool:
        cuts = pool.map(tokenizer.lcut, [text * 40] * 10)
        for number in range(3000):
            tokenizer.add_word(f"新词{number}")
        assert all("".join(words) == text * 40 for words in cuts)


@pytest.mark.parametrize("text", ["龘" * 100_000, "中国" * 500_000], ids=["unknown", "known"])
def test_one_endless_block(text):
    assert "".join(ours.cut(text)) == text
    assert "".join(word for word, _ in ours.posseg.cut(text[:20_000])) == text[:20_000]


def test_a_first_cut_is_light(run_python):
    code = """
        import sys
        from pykernel.compat import jieba
        print(*jieba.cut("我爱北京"), *{"jieba", "numpy", "logging"}.intersection(sys.modules))
    """
    assert run_python(textwrap.dedent(code)) == "我 爱 北京"


def test_install(run_python):
    code = """
        import pickle, pykernel.compat
        pykernel.compat.install()
        import jieba.posseg as pseg, jieba.analyse, pycrfsuite, sklearn_crfsuite.scorers
        from jieba import dt
        from jieba.analyse.tfidf import TFIDF
        from hmmlearn.hmm import CategoricalHMM, GaussianHMM
        from hmmlearn import utils
        found = pseg.POSTokenizer, type(dt), TFIDF, pycrfsuite.Tagger, sklearn_crfsuite.CRF
        assert all(each.__module__.startswith("pykernel") for each in (*found, CategoricalHMM))
        jieba.add_word("云原生网关", tag="nz")
        assert jieba.analyse.extract_tags("云原生网关", allowPOS=["nz"]) == ["云原生网关"]
        assert pickle.loads(pickle.dumps(GaussianHMM(3))).n_components == 3
        crf = sklearn_crfsuite.CRF("arow").fit([[["a"], ["b"]]], [["A", "B"]])
        print(*crf.predict_single([["b"]]), utils.__name__)
    """
    assert run_python(textwrap.dedent(code)) == "B hmmlearn.utils"


def test_installing_too_late_warns(run_python):
    code = """
        import pycrfsuite, pykernel.compat
        try:
            pykernel.compat.install()
        except RuntimeWarning as warning:
            print(warning)
    """
    assert "pycrfsuite is already imported" in run_python(textwrap.dedent(code))
