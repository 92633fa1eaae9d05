import os

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import pykernel as pk
from pykernel import _container
from pykernel._model import bundled_path, snapshot
from pykernel.neighbors import CosineIndex
from pykernel.segment import default_segmenter


@pytest.fixture
def path(tmp_path):
    CosineIndex(np.eye(3)).save(tmp_path / "model.pk")
    return tmp_path / "model.pk"


def write_state(path, state):
    path.write_bytes(b"".join(_container.encode(state)))


def test_every_truncation_and_changed_byte_is_refused(path):
    whole = path.read_bytes()
    for at in range(len(whole)):
        for damaged in (whole[:at], whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :]):
            path.write_bytes(damaged)
            with pytest.raises(pk.ModelError, match=r"model\.pk"):
                pk.load(path)


def test_another_kind_of_file(path):
    path.write_text("text,label\n")
    with pytest.raises(pk.ModelError, match="not a pykernel model"):
        pk.load(path)


def test_a_newer_format_or_kind_asks_for_an_upgrade(path, monkeypatch):
    write_state(path, {"kind": "Oracle"})
    with pytest.raises(pk.ModelError, match=r"'Oracle'.*upgrade"):
        pk.load(path)
    with monkeypatch.context() as patch:
        patch.setattr(_container, "FORMAT_VERSION", _container.FORMAT_VERSION + 1)
        CosineIndex(np.eye(3)).save(path)
    with pytest.raises(pk.ModelError, match="newer version"):
        pk.load(path)


@pytest.mark.parametrize("name", default_segmenter()._tables)
def test_a_table_of_the_wrong_size_is_refused(path, name):
    state = snapshot(default_segmenter())
    write_state(path, state | {"tables": state["tables"] | {name: np.zeros(3, np.uint8)}})
    with pytest.raises(pk.ModelError, match="damaged"):
        pk.load(path)


def test_the_layout_is_safetensors(path):
    assert_array_equal(pytest.importorskip("safetensors.numpy").load_file(path)["data"], [1, 1, 1])


def test_saving_over_an_open_model_leaves_it_working(path):
    default_segmenter().save(path)
    opened = pk.load(path)
    CosineIndex(np.eye(3)).save(path)
    assert opened.cut("我爱北京") == ["我", "爱", "北京"]


@pytest.mark.parametrize("other", [b"", bytes(10_000_000)], ids=["shorter", "as long"])
def test_writing_over_the_file_leaves_a_loaded_model_alone(path, run_python, other):
    default_segmenter().save(path)
    path.with_name("other").write_bytes(other)
    code = (
        f"import shutil, pykernel as pk; model = pk.load({str(path)!r});"
        f"shutil.copyfile({str(path.with_name('other'))!r}, {str(path)!r});"
        "print(*model.cut('我爱北京'))"
    )
    assert run_python(code) == "我 爱 北京"


def test_a_mapped_model_answers_alike(path):
    default_segmenter().save(path)
    assert pk.load(path, mmap=True).cut("我爱北京") == ["我", "爱", "北京"]


def test_a_read_only_file_is_not_replaced(path):
    before = path.read_bytes()
    path.chmod(0o444)
    with pytest.raises(PermissionError, match="read-only"):
        default_segmenter().save(path)
    assert path.read_bytes() == before


def test_a_failed_save_leaves_the_old_file(path, monkeypatch):
    def full_disk(_):
        raise OSError("No space left on device")

    before = path.read_bytes()
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(OSError, match="No space"):
        default_segmenter().save(path)
    assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize(
    ("name", "megabytes"),
    [("segmenter", 12), ("tagger", 8), ("vectors", 10), ("polarity", 6), ("emotion", 8)],
)
def test_bundled_models_keep_to_their_sizes(name, megabytes):
    assert os.stat(bundled_path(name)).st_size <= megabytes * 1_000_000  # noqa: PTH116
