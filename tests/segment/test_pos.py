import pickle
import random

import numpy as np
import pytest

import pykernel as pk
from benchmarks.baselines.pos import PlainTagger
from pykernel.segment import POSTagger, default_segmenter, default_tagger


def made_up(n_sentences, n_tags, seed):
    """A Markov chain of tags, each of which draws from its own words and from shared ones."""
    draw = random.Random(seed)
    sentences = []
    for _ in range(n_sentences):
        tag, sentence = draw.randrange(n_tags), []
        for _ in range(draw.randint(1, 12)):
            tag = (tag + draw.choice([1, 1, 1, 2])) % n_tags
            own = chr(0x4E00 + draw.randrange(40)) + chr(0x5E00 + tag)
            sentence.append((own if draw.random() < 0.7 else draw.choice("甲乙丙"), f"T{tag}"))
        sentences.append(sentence)
    return sentences


@pytest.mark.parametrize("n_tags", [1, 3, 16, 17, 50])
def test_it_learns_any_tag_set_and_finds_the_best_path(n_tags):
    tagger = POSTagger.train(made_up(400, n_tags, seed=0), max_iterations=30)
    plain = PlainTagger(tagger)
    right = []
    for sentence in made_up(40, n_tags, seed=1):
        words, truth = zip(*sentence, strict=True)
        found = tagger.tag_words(words)
        right += [a == b for a, b in zip(found, truth, strict=True)]
        assert plain.path_score(words, found) == plain.path_score(words, plain.tag_words(words))
    assert np.mean(right) > 0.85


def test_a_long_text_is_tagged_as_well_as_by_plain_viterbi():
    tagger = POSTagger.train(made_up(200, 5, seed=0), max_iterations=30)
    words = [word for sentence in made_up(1500, 5, seed=1) for word, _ in sentence]
    plain = PlainTagger(tagger)
    best = plain.path_score(words, plain.tag_words(words))
    assert plain.path_score(words, tagger.tag_words(words)) == best


def test_a_dictionary_speaks_for_unseen_words():
    words = [chr(0x4E00 + i) + chr(0x6000 + i) for i in range(60)]
    dictionary = {word: "noun" if i % 2 else "verb" for i, word in enumerate(words)}
    sentences = [[(word, dictionary[word][0])] for word in words[:40]]
    tagger = POSTagger.train(sentences, dictionary=dictionary)
    assert [tagger.tag_words([word])[0] for word in words[40:]] == ["v", "n"] * 10


class TestBundled:
    @pytest.mark.parametrize("text", ["", " ", "我爱 北京\n\n天安门😀 a.com/b 3.5%", "我愛臺北"])
    def test_its_words_are_those_of_cut(self, text):
        assert [word for word, _ in pk.tag(text)] == pk.cut(text)
        assert {tag for _, tag in pk.tag(text)} <= set(default_tagger().tags)

    def test_names(self):
        tags = dict(pk.tag("王小明从上海来到联合国，用微信买了漂亮的衣服。"))
        expected = {"王小明": "nr", "上海": "ns", "联合国": "nt", "买": "v", "漂亮": "a", "。": "w"}
        assert expected.items() <= tags.items()

    def test_white_space_changes_no_other_tag(self):
        words = pk.cut("他们正在研究新的发展方向")
        spaced = default_tagger().tag_words([each for word in words for each in (word, " ")])
        assert spaced[::2] == default_tagger().tag_words(words)
        assert set(spaced[1::2]) == {"w"}

    def test_a_batch(self):
        texts = ["我爱北京", "", "质量很好"] * 500
        assert default_tagger().tag_batch(texts, n_jobs=2) == [*map(pk.tag, texts)]

    def test_with_user_words(self):
        mine = default_tagger().with_segmenter(default_segmenter().with_words(["云原生网关"]))
        assert "云原生网关" in dict(mine.tag("部署云原生网关"))

    def test_a_saved_copy_is_whole(self, tmp_path):
        default_tagger().save(tmp_path / "tagger.pk")
        assert b"Bundled" not in (tmp_path / "tagger.pk").read_bytes()[:100_000]
        for copy in pk.load(tmp_path / "tagger.pk"), pickle.loads(pickle.dumps(default_tagger())):
            assert copy.tag("我爱北京") == pk.tag("我爱北京")

    def test_it_is_not_loaded_until_it_is_used(self, run_python):
        code = "import pykernel as pk; pk.cut('好'); print(pk._model.bundled.cache_info().currsize)"
        assert run_python(code).strip() == "1"


@pytest.mark.parametrize(
    ("sentences", "message"),
    [
        ([], "nothing to train on"),
        (["我/r 爱/v"], r"sentence 0 must be a list of \(word, tag\)"),
        ([[("我", "r")], ["我们"]], "sentence 1 must be"),
        ([[("我", 1)]], "both of them str"),
        ([[("n", chr(0x4E00 + i)) for i in range(300)]], "in that order"),
    ],
)
def test_bad_sentences(sentences, message):
    with pytest.raises((TypeError, ValueError), match=message):
        POSTagger.train(sentences)


def test_bad_words():
    with pytest.raises(TypeError, match="use tag for a text"):
        default_tagger().tag_words("我爱北京")
    with pytest.raises(ValueError, match="cannot be empty"):
        default_tagger().tag_words(["我", ""])
