import pickle

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from pykernel.cluster import Chameleon, TextClusterer
from pykernel.features import TextVectorizer

SPORT = "国足2比1战胜韩国队 梅西帽子戏法助阿根廷夺冠 湖人加时险胜勇士 中国女排三比零横扫日本 苏炳添百米刷新亚洲纪录 皇马欧冠决赛击败利物浦"  # noqa: E501
BANKS = "央行宣布下调存款准备金率 多家银行上调存款利率 房贷利率再次下降 工商银行发布年度财报 信用卡逾期率有所上升 银保监会规范理财产品销售"  # noqa: E501
COOKING = "红烧肉这样做肥而不腻 家常麻婆豆腐的做法 清蒸鲈鱼怎么做才鲜嫩 教你包皮薄馅大的饺子 番茄炒蛋先放蛋还是番茄 电饭煲也能做蛋糕"  # noqa: E501
HEADLINES = f"{SPORT} {BANKS} {COOKING} 火星探测器传回新照片 明星夫妇宣布离婚".split()
TRUTH = np.repeat([0, 1, 2], 6)


@pytest.mark.parametrize(
    "settings", [{"n_clusters": 3}, {}, {"n_clusters": 3, "method": "chameleon"}]
)
def test_three_topics_and_two_strays(settings):
    model = TextClusterer(**settings).fit(HEADLINES)
    assert adjusted_rand_score(TRUTH, model.labels_[:18]) == 1
    assert model.predict(HEADLINES).tolist() == model.labels_.tolist()
    assert "利率" in model.keywords_[model.labels_[7]]
    for group, examples in enumerate(model.examples_):
        assert {model.labels_[HEADLINES.index(text)] for text in examples} == {group}


def test_new_texts_and_a_saved_copy():
    model = TextClusterer(3).fit(HEADLINES)
    saved = pickle.dumps(model)
    found = pickle.loads(saved).predict(["世界杯进球", "基金理财", "糖醋排骨的做法"])
    assert found.tolist() == model.labels_[[0, 6, 12]].tolist()
    assert not any(
        text.encode() in saved or text.encode("unicode_escape") in saved for text in HEADLINES
    )


def test_strays_take_no_cluster_from_chameleon():
    labels = Chameleon(3).fit_predict(TextVectorizer().fit_transform(HEADLINES))
    assert np.bincount(labels).min() > 2


def test_markup_is_no_keyword():
    texts = [
        f"<p>&nbsp;&nbsp;{text}<br/></p>" if i < 6 else text for i, text in enumerate(HEADLINES)
    ]
    assert TextClusterer(3).fit(texts).keywords_ == TextClusterer(3).fit(HEADLINES).keywords_


def test_long_documents():
    draw = np.random.default_rng(0)
    truth = np.arange(210) % 3
    texts = ["。".join(draw.choice(HEADLINES[6 * each : 6 * each + 6], 40)) for each in truth]
    assert adjusted_rand_score(truth, TextClusterer(3).fit_predict(texts)) == 1


@pytest.mark.parametrize("method", ["kmeans", "chameleon"])
def test_copies_and_blanks(method):
    with pytest.warns(UserWarning, match="too few texts differ"):
        model = TextClusterer(4, method=method).fit(["足球比赛"] * 5 + ["银行利率"] * 3)
    assert model.labels_.tolist() == [0] * 5 + [1] * 3
    assert model.predict([""]).tolist() == [0]
    assert TextClusterer(method=method).fit(["足球比赛"]).labels_.tolist() == [0]


def test_too_few_texts():
    with pytest.raises(ValueError, match="2 texts cannot make 3 groups"):
        TextClusterer(3).fit(["好", "差"])
