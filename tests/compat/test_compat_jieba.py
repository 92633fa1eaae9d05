"""The jieba drop-in, against jieba."""

import copy
import inspect
import io
import pickle
import re
import textwrap
import types
from concurrent.futures import ThreadPoolExecutor
from operator import attrgetter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.jieba_modes import MODES, load_jieba
from pykernel.compat import jieba as ours
from tests.marks import lazy_imports, posix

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
    ours.finalseg.Force_Split_Words.clear()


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


@lazy_imports
def test_a_first_cut_is_light(run_python):
    code = """
        import sys
        from pykernel.compat import jieba
        print(*jieba.cut("我爱北京"), *{"jieba", "numpy", "logging"}.intersection(sys.modules))
    """
    assert run_python(textwrap.dedent(code)) == "我 爱 北京"


@posix
def test_a_forked_child_is_not_held_up_by_other_threads(run_python):
    code = """
        import os, signal, threading, warnings
        from pykernel.compat import jieba
        from pykernel.compat.jieba import analyse, posseg

        warnings.simplefilter("ignore", DeprecationWarning)  # of forking beside threads
        parent, own = os.getpid(), jieba.Tokenizer()
        stopped = threading.Barrier(5)

        def stop():
            if os.getpid() == parent:
                stopped.wait()
                threading.Event().wait()

        class Frequency:
            def __int__(self):
                stop()

        def stopping(read):
            return lambda path: stop() or read(path)

        # Two threads stop within an edit, and two within the first reading of a file.
        tfidf = analyse.TFIDF.__init__.__globals__
        tfidf["_read_idf"] = stopping(tfidf["_read_idf"])
        posseg.map_file = stopping(posseg.map_file)
        for work in (
            lambda: jieba.add_word("新词", Frequency()),
            lambda: own.add_word("新词", Frequency()),
            lambda: posseg.lcut("北京"),
            lambda: analyse.default_tfidf.idf_freq,
        ):
            threading.Thread(target=work, daemon=True).start()
        stopped.wait(60)
        if os.fork() == 0:
            signal.alarm(60)
            jieba.add_word("云原生网关", tag="nz")
            own.add_word("看云")
            print(*posseg.cut("云原生网关"), *analyse.tfidf("云原生网关"), end=" ")
            print(*own.cut("看云", HMM=False), flush=True)
            os._exit(0)
        print(os.wait()[1])
    """
    assert run_python(textwrap.dedent(code)) == "云原生网关/nz 云原生网关 看云\n0"


@pytest.mark.filterwarnings("ignore::ResourceWarning")  # jieba leaves its files open
def test_private_shorthands_see_added_words(monkeypatch, small):
    text = "天地日月人，杭研大厦"
    for module in ours, theirs:
        tokenizer = toolkit(module, small)
        tokenizer.add_word("日月人", 99, "nr")
        tokenizer.add_word("月人", 1)
        monkeypatch.setattr(module, "dt", tokenizer)
        monkeypatch.setattr(module.posseg, "dt", tokenizer.posseg)
    for name in "_lcut _lcut_no_hmm _lcut_all _lcut_for_search _lcut_for_search_no_hmm".split():
        assert getattr(ours, name)(text) == getattr(theirs, name)(text)
        assert "日月人" in getattr(ours.dt, name)(text)
    for name in "_lcut_internal", "_lcut_internal_no_hmm":
        assert repr(getattr(ours.posseg, name)(text)) == repr(getattr(theirs.posseg, name)(text))
    assert ours.analyse.TFIDF().extract_tags(text) == theirs.analyse.TFIDF().extract_tags(text)
    assert ours.posseg.jieba is ours


def test_forced_splits(small):
    text = "他来到了网易杭研大厦，韩冰"

    def history(module):
        finalseg, early = module.finalseg, toolkit(module, None)
        for edit in (
            lambda: finalseg.Force_Split_Words.add("杭研"),
            lambda: finalseg.add_force_split("韩冰"),
            lambda: finalseg.Force_Split_Words.remove("杭研"),
            lambda: finalseg.Force_Split_Words.clear(),
            lambda: finalseg.Force_Split_Words.update(["杭研"], {"", "韩冰"}),
            lambda: finalseg.Force_Split_Words.difference_update(["韩冰"]),
            lambda: setattr(finalseg, "Force_Split_Words", finalseg.Force_Split_Words ^ {"杭研"}),
            lambda: finalseg.Force_Split_Words.add("韩冰"),
        ):
            edit()
            yield set(finalseg.Force_Split_Words), [*finalseg.cut(text)]
            yield [each.lcut(text) for each in (module, early, toolkit(module, small))]
        early.del_word("杭研")
        yield "杭研" in finalseg.Force_Split_Words, early.lcut(text)
        finalseg.Force_Split_Words.discard("杭研")
        yield early.lcut(text)

    found = [*history(ours)]
    assert found == [*history(theirs)]
    assert "杭研" not in found[1][0] and "杭研" in found[-1]


@pytest.mark.parametrize("prelude", ["", "compat.install()"])
def test_the_log_level_outlasts_importing_jieba(run_python, prelude):
    code = f"""
        import warnings
        from pykernel import compat
        from pykernel.compat import jieba
        warnings.simplefilter("ignore")  # of jieba's escape sequences
        {prelude}
        jieba.setLogLevel(40)
        print(jieba.default_logger.level)
    """
    assert run_python(textwrap.dedent(code)) == "40"


def test_an_edit_of_an_hmm_is_refused():
    assert ours.finalseg.emit_P == theirs.finalseg.emit_P
    with pytest.raises(NotImplementedError, match="use jieba"):
        ours.finalseg.emit_P["B"]["杭"] = 0
    with pytest.raises(NotImplementedError, match="trans_P"):
        ours.posseg.trans_P = {}
    editable = copy.deepcopy(ours.finalseg.trans_P)
    editable["B"].clear()
    assert ours.finalseg.trans_P == theirs.finalseg.trans_P != editable


@pytest.mark.parametrize(
    "name",
    "cut cut_for_search tokenize add_word suggest_freq strdecode Tokenizer Tokenizer.cut "
    "posseg.cut posseg.pair posseg.pair.encode finalseg.cut analyse.extract_tags".split(),
)
def test_signatures(name):
    def parameters(module):
        signature = inspect.signature(attrgetter(name)(module))
        return [(each.name, each.default) for each in signature.parameters.values()]

    assert parameters(ours) == parameters(theirs)


def test_the_list_forms_have_the_generators_signatures():
    assert inspect.signature(ours.lcut) == inspect.signature(theirs.cut)
    assert inspect.signature(ours.lcut_for_search) == inspect.signature(theirs.cut_for_search)


@pytest.mark.parametrize("loaded", [False, True])
def test_a_copy_of_a_tokenizer(small, loaded):
    def history(module):
        first = toolkit(module, small)
        if loaded:
            first.add_word("日月", 70)
        second = copy.copy(first)
        second.add_word("和日月人", 99)
        yield [each.lcut("天地和日月人，日月", HMM=False) for each in (first, second)]
        second.set_dictionary(small)
        yield [each.lcut("天地和日月人，日月", HMM=False) for each in (first, second)]

    assert [*history(ours)] == [*history(theirs)]
