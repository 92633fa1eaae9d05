"""Files that earlier versions saved: each must open, and none may crash when tampered with."""

import lzma
import pickle
import random
from contextlib import suppress

import numpy as np
import pytest
from numpy.testing import assert_allclose

import pykernel as pk
from pykernel import _container, _model
from pykernel.classify.base import BaseTextClassifier
from tests.samples import FOLDER, QUERIES, answer, saved

SAVED = {name: (contents, expected) for name, contents, expected in saved()}


def test_every_kind_has_a_file():
    assert {name.partition("-")[0] for name in SAVED} == _model._PACKAGES.keys()


@pytest.mark.parametrize("name", SAVED)
def test_it_opens_and_answers(name, tmp_path):
    contents, expected = SAVED[name]
    (tmp_path / "model.pk").write_bytes(contents)
    assert_allclose(answer(pk.load(tmp_path / "model.pk")), expected, atol=1e-6)


# 0.1.0 opened each of its files, and pickled the model.
PICKLES = pickle.loads(lzma.decompress((FOLDER / "pickles-0.1.0.xz").read_bytes()))


@pytest.mark.parametrize("name", PICKLES)
def test_its_pickle_opens_and_answers(name):
    _, expected = SAVED[name]
    assert_allclose(answer(pickle.loads(PICKLES[name])), expected, atol=1e-6)


@pytest.mark.parametrize("name", SAVED)
def test_an_array_of_another_type_is_refused_or_changes_nothing(name, tmp_path):
    contents, expected = SAVED[name]
    for place in range(len(list(leaves(_container.decode(contents))))):
        state = _container.decode(contents)
        holder, key = list(leaves(state))[place]
        if getattr(holder[key], "format", None) not in ("d", "f"):
            continue
        holder[key] = holder[key].cast("B").cast({"d": "q", "f": "i"}[holder[key].format])
        (tmp_path / "model.pk").write_bytes(b"".join(_container.encode(state)))
        with suppress(pk.ModelError):
            assert_allclose(
                answer(pk.load(tmp_path / "model.pk")), expected, atol=1e-6, err_msg=key
            )


def opened(name):
    return _model.from_bytes(SAVED[name][0])


class TestFormat1:
    def test_its_texts_are_still_shown(self):
        assert opened("TextClassifier-knn").explain("非常满意")[0].text == "非常满意"

    def test_its_terms_are_read_as_they_were_learnt(self):
        assert not opened("TextVectorizer").compiled_.analyzer.settings.redact
        assert opened("TextVectorizer-redacting").compiled_.analyzer.settings.redact

    @pytest.mark.parametrize(
        ("name", "trained"),
        [("BayesEmotion-weighted", True), ("BayesEmotion-unlabelled", False)],
    )
    def test_only_training_outlives_a_new_setting(self, name, trained):
        assert opened(name).set_params(language="zh").__sklearn_is_fitted__() == trained


def leaves(state):
    for key, value in state.items():
        if isinstance(value, dict):
            yield from leaves(value)
        elif isinstance(value, memoryview | int):
            yield state, key


def spoilt(value, draw):
    if isinstance(value, int):
        return draw.choice([-1, 0, value + 1, 1000])
    if draw.random() < 0.2 or not value.nbytes:
        return value[: draw.randint(0, len(value))]
    raw = np.array(value.cast("B"))
    for _ in range(draw.choice([1, 3, 1 + len(raw) // 16])):
        raw[draw.randrange(len(raw))] = draw.choice([0, 1, 127, 128, 255, draw.randrange(256)])
    return memoryview(raw).cast(value.format)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("name", SAVED)
def test_tampering_behind_a_right_checksum(name, tmp_path):
    draw, path, refused = random.Random(name), tmp_path / "model.pk", 0
    for _ in range(60):
        state = _container.decode(SAVED[name][0])
        if not (places := list(leaves(state))):
            pytest.skip("it holds no arrays")
        # The segmenter has its own turn, and would take most of the others'.
        own = [
            place for place in places if place[0] is not state.get("segmenter", {}).get("tables")
        ]
        holder, key = draw.choice(own)
        holder[key] = spoilt(holder[key], draw)
        path.unlink(missing_ok=True)
        path.write_bytes(b"".join(_container.encode(state)))
        try:
            model = pk.load(path)
        except pk.ModelError:
            refused += 1
            continue
        with suppress(TypeError, ValueError, IndexError):
            answer(model)
    assert refused > 0


@pytest.mark.parametrize(
    "name", [name for name in SAVED if isinstance(opened(name), BaseTextClassifier)]
)
def test_predict_many_is_predict_one_of_each(name):
    model = opened(name)
    labels, probabilities = zip(*model.predict_many(QUERIES), strict=True)
    expected_labels, expected = zip(*map(model.predict_one, QUERIES), strict=True)
    assert labels == expected_labels
    assert set(np.hstack(labels).tolist()) <= set(model.answers_)
    assert_allclose(np.hstack(probabilities), np.hstack(expected), atol=1e-6)
