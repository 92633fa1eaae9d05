"""Labels, settings and columns are never merged, dropped or forgotten in silence."""

import pickle
from enum import Enum, IntEnum

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
import sklearn
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.feature_selection import chi2
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline

import pykernel as pk
from pykernel.classify import METHODS, KNNClassifier, NaiveBayes, TextClassifier
from pykernel.features import Cooccurrence, FeatureCounts, TextVectorizer, chi_square
from pykernel.segment import default_segmenter, discover_words
from pykernel.sentiment import (
    BayesEmotion,
    HierarchicalPolarity,
    Lexicon,
    LexiconPolarity,
    MIEmotion,
    SubjectivityClassifier,
)
from pykernel.sequence import CRF, HMM


# Polars has no free-threaded build.
def polars_series(values):
    return pytest.importorskip("polars").Series(values)


def polars_table(columns):
    return pytest.importorskip("polars").DataFrame(columns)


THREE = ["足球比赛", "股票上涨", "手机芯片"]


class Topic(str, Enum):  # noqa: UP042 (unlike a StrEnum, it prints as its name)
    SPORT = "sport"
    STOCK = "stock"
    TECH = "tech"


Plain = Enum("Plain", {"SPORT": "sport", "STOCK": "stock", "TECH": "tech"})
Stars = IntEnum("Stars", "ONE TWO THREE")


class TestLabels:
    @pytest.mark.parametrize(
        ("labels", "classes"),
        [
            (list(Topic), ["sport", "stock", "tech"]),
            (list(Plain), ["sport", "stock", "tech"]),
            (pd.Series(list(Topic)), ["sport", "stock", "tech"]),
            (list(Stars), [1, 2, 3]),
            (["a", "a\0", "b"], ["a", "a\0", "b"]),
            (pd.Categorical(["a", "b", "c"]), ["a", "b", "c"]),
            (pd.Series([1, 2, 3], dtype="Int64"), [1, 2, 3]),
        ],
    )
    @pytest.mark.parametrize("kind", [TextClassifier, KNNClassifier, NaiveBayes])
    def test_three_stay_three(self, kind, labels, classes, tmp_path):
        X = THREE if kind is TextClassifier else np.eye(3)
        kind().fit(X, labels).save(tmp_path / "model.pk")
        model = pk.load(tmp_path / "model.pk")
        assert model.predict(X).tolist() == classes
        assert model.score(X, labels) == 1

    def test_large_integers(self):
        labels = [-1, 2**63 + 1, 2**63 + 2]
        assert TextClassifier().fit(THREE, labels).predict(THREE).tolist() == labels

    def test_an_enum_in_the_other_models(self):
        assert FeatureCounts.of(THREE, list(Topic)).classes == ["sport", "stock", "tech"]
        assert HMM().fit(["abc"], [list(Topic)]).predict(["abc"]) == [["sport", "stock", "tech"]]
        emotions = BayesEmotion().fit(THREE, list(Topic))
        assert emotions.predict(THREE, force=True).tolist() == ["sport", "stock", "tech"]

    @pytest.mark.parametrize("gap", [None, np.nan, pd.NA])
    @pytest.mark.parametrize(
        "fit",
        [
            lambda labels: TextClassifier().fit(THREE, labels),
            lambda labels: KNNClassifier().fit(np.eye(3), labels),
            lambda labels: BayesEmotion().fit(THREE, labels),
            lambda labels: CRF().fit([[["a"], ["b"], ["c"]]], [labels]),
        ],
    )
    def test_a_missing_label_is_no_class(self, fit, gap):
        with pytest.raises(ValueError, match="missing"):
            fit(["like", gap, "fear"])

    def test_a_mix_or_a_set_is_refused(self):
        with pytest.raises(ValueError, match="all str or all numbers"):
            KNNClassifier().fit(np.eye(3), [1, "1", 2])
        with pytest.raises(TypeError, match="order of the rows"):
            TextClassifier().fit(THREE, {"a", "b", "c"})

    @pytest.mark.parametrize("language", ["en", "zh"])
    def test_an_emotion_is_scored_by_any_of_its_names(self, language):
        texts, labels = ["今天很开心", "今天很生气"], ["乐", "怒"]
        model = BayesEmotion(language=language).fit(texts, labels)
        assert model.score(texts, labels) == model.score(texts, ["PA", "anger"]) == 1
        assert model.score(texts, ["乐", "哀"]) == 0.5

    def test_labels_that_no_answer_could_match_are_no_score_of_zero(self):
        with pytest.raises(ValueError, match="'正面'"):
            LexiconPolarity().score(["很好", "很差"], ["正面", "负面"])
        with pytest.raises(ValueError, match="such as 1, not '1'"):
            TextClassifier().fit(THREE, [1, 2, 3]).score(THREE, ["1", "2", "3"])


class TestSettings:
    def test_set_params_keeps_the_training(self):
        model = BayesEmotion().fit(["屏幕透亮", "按键松垮"], ["like", "anger"])
        for copy in model, pickle.loads(pickle.dumps(model)):
            assert copy.set_params(language="zh").predict(["透亮"], force=True).tolist() == ["好"]

    def test_without_training_a_new_setting_holds_at_once(self):
        model = LexiconPolarity()
        assert model.predict(["不喜欢"]).tolist() == ["negative"]
        assert model.set_params(method="count").predict(["不喜欢"]).tolist() == ["positive"]

    @pytest.mark.parametrize("method", METHODS)
    def test_max_features_counts_every_term(self, method, reviews):
        vectorizer = TextVectorizer(max_features=20, negation=True)
        model = TextClassifier(method, vectorizer=vectorizer).fit(*reviews)
        assert len(model.vectorizer_.get_feature_names_out()) == 20

    @pytest.mark.parametrize("select", [chi2, chi_square, "f_classif"])
    def test_a_saved_selection_refits(self, select, topics, tmp_path):
        vectorizer = TextVectorizer(select=select, max_features=20).fit(*topics)
        vectorizer.save(tmp_path / "model.pk")
        refitted = pk.load(tmp_path / "model.pk").fit(*topics)
        assert_array_equal(refitted.get_feature_names_out(), vectorizer.get_feature_names_out())

    def test_a_function_that_a_file_would_lose_is_refused(self, topics, tmp_path):
        vectorizer = TextVectorizer(select=column_sums, max_features=20)
        model = TextClassifier(vectorizer=vectorizer).fit(*topics)
        with pytest.raises(TypeError, match="select=column_sums"):
            model.save(tmp_path / "model.pk")
        assert pickle.loads(pickle.dumps(model)).vectorizer.select is column_sums
        model.vectorizer_.set_params(select=None)
        model.save(tmp_path / "model.pk")
        assert pk.load(tmp_path / "model.pk").score(*topics) == model.score(*topics)

    @pytest.mark.parametrize("kind", [TextClassifier, LexiconPolarity, HierarchicalPolarity])
    def test_metadata_routing(self, kind, reviews):
        expected = cross_val_score(make_pipeline(kind()), *reviews, cv=2)
        with sklearn.config_context(enable_metadata_routing=True):
            assert_allclose(cross_val_score(make_pipeline(kind()), *reviews, cv=2), expected)

    def test_weights_reach_score(self):
        with sklearn.config_context(enable_metadata_routing=True):
            pipeline = make_pipeline(TextClassifier()).fit(THREE, [1, 2, 3])
            assert pipeline.score(THREE, [1, 2, 2], sample_weight=[1, 2, 1]) == 0.75

    def test_searching_the_vectorizer(self, topics):
        grid = {"vectorizer__char_ngrams": [None, (1, 2)]}
        with pytest.raises(ValueError, match="pass a vectorizer"):
            GridSearchCV(TextClassifier(), grid, cv=2).fit(*topics)
        search = GridSearchCV(TextClassifier(vectorizer=TextVectorizer()), grid, cv=2).fit(*topics)
        assert search.best_estimator_.vectorizer_.char_ngrams == (1, 2)

    @pytest.mark.parametrize(
        "fit",
        [
            lambda words: TextVectorizer(stop_words=words).fit(THREE),
            lambda words: Cooccurrence(words=words).fit(THREE),
            lambda words: CRF(forbidden=words).fit([[["a"]]], ["A"]),
        ],
    )
    def test_an_iterator_is_no_setting(self, fit):
        with pytest.raises(TypeError, match="must be a list or a set"):
            fit(iter(["比赛"]))

    def test_a_stop_phrase_goes_whole(self):
        assert len(pk.cut("一般来说质量一般")) > 3
        vectorizer = TextVectorizer(stop_words=["一般来说"]).fit(["一般来说质量一般"])
        assert vectorizer.get_feature_names_out().tolist() == ["质量", "一般"]


def column_sums(X, y):
    return np.ravel(X.sum(axis=0))


COLUMNS = {
    "NumPy": np.array,
    "pandas": lambda values: pd.Series(values, index=range(len(values), 0, -1)),
    "pandas on Arrow": lambda values: pd.Series(values, dtype="string[pyarrow]"),
    "Polars": polars_series,
    "Arrow": pa.array,
    "Arrow in chunks": lambda values: pa.chunked_array([values[:3], values[3:]]),
}


def sides(labels):
    return ["subjective" if label == "positive" else "objective" for label in labels]


CALLS = {
    "polarity": lambda texts, _: pk.polarity(texts),
    "cut_batch": lambda texts, _: [*map(len, default_segmenter().cut_batch(texts))],
    "discover_words": lambda texts, _: [new.count for new in discover_words(texts)],
    "vectorizer": lambda texts, labels: (
        TextVectorizer(select="chi_square", max_features=9).fit_transform(texts, labels).toarray()
    ),
    "FeatureCounts": lambda texts, labels: FeatureCounts.of(texts, labels).table,
    "Cooccurrence": lambda texts, _: Cooccurrence().fit(texts).counts_.toarray(),
    "linear": lambda texts, labels: TextClassifier().fit(texts, labels).predict_proba(texts),
    "knn": lambda *data: TextClassifier("knn", keep_texts=True).fit(*data).score(*data),
    "LexiconPolarity": lambda texts, labels: LexiconPolarity().fit(texts).score(texts, labels),
    "hierarchy": lambda texts, labels: (
        HierarchicalPolarity().fit(texts, labels, texts).predict_proba(texts, texts)
    ),
    "BayesEmotion": lambda texts, labels: BayesEmotion().fit(texts, labels).predict_proba(texts),
    "MIEmotion": lambda texts, _: MIEmotion(method="paper").fit(texts).predict_proba(texts),
}


class TestColumns:
    @pytest.mark.parametrize("call", CALLS)
    @pytest.mark.parametrize("column", COLUMNS)
    def test_a_column_gives_what_its_list_does(self, column, call, reviews):
        assert_array_equal(CALLS[call](*map(COLUMNS[column], reviews)), CALLS[call](*reviews))

    @pytest.mark.parametrize("column", COLUMNS)
    def test_subjectivity(self, column, reviews):
        texts, labels = map(COLUMNS[column], (reviews[0], sides(reviews[1])))
        model = SubjectivityClassifier(method="paper").fit(texts, labels)
        assert model.score(texts, labels) == model.score(reviews[0], sides(reviews[1]))

    @pytest.mark.parametrize("column", [pd.Series, polars_series, pa.array])
    def test_a_missing_text_is_named(self, column):
        with pytest.raises(TypeError, match=r"text 1 .* is missing"):
            pk.polarity(column(["很好", None]))

    def test_also_one_at_a_time(self):
        with pytest.raises(TypeError, match=r"the text .* is missing \(nan\)"):
            pd.Series(["很好", np.nan]).map(pk.polarity)

    def test_also_as_numpys_own_nan(self):
        with pytest.raises(TypeError, match=r"the text .* is missing \(nan\)"):
            pk.polarity(np.float64("nan"))

    @pytest.mark.parametrize("table", [pd.DataFrame, polars_table, pa.table])
    def test_a_table_is_not_read_as_its_header(self, table):
        with pytest.raises(TypeError, match="pass its text column"):
            pk.polarity(table({"text": ["很好"]}))

    def test_a_missing_title_is_none(self, reviews):
        model = HierarchicalPolarity().fit(*reviews)
        assert_array_equal(model.predict_proba(["很好"], [np.nan]), model.predict_proba(["很好"]))


class TestSpelling:
    TEXTS = ["乾隆是著名的皇帝"] * 3

    def test_terms(self):
        names = TextVectorizer(char_ngrams=(2, 2)).fit(self.TEXTS).get_feature_names_out()
        assert {"乾隆", "著名", "[著名]"} <= set(names)

    def test_the_commonest_spelling_names_them_all(self):
        vectorizer = TextVectorizer().fit(["质量", "質量", "質量"])
        assert vectorizer.get_feature_names_out().tolist() == ["質量"]

    def test_scores_and_associates(self, tmp_path):
        shard = FeatureCounts.of(self.TEXTS, "aab")
        assert "著名" in (shard + shard).scores("chi_square")
        Cooccurrence().fit(self.TEXTS).save(tmp_path / "model.pk")
        assert "著名" in [each.word for each in pk.load(tmp_path / "model.pk").associates("皇帝")]

    def test_a_saved_lexicon(self, tmp_path):
        (Lexicon({"著名": 1}) + Lexicon({"差": -1})).save(tmp_path / "words.csv")
        assert "著名" in (tmp_path / "words.csv").read_text(encoding="utf-8")
