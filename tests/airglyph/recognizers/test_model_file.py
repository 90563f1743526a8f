import copy
import io
import json
import zipfile

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from airglyph.recognizers.model_file import VERSION, check_replaceable, load_model, save_model
from airglyph_protocol.errors import InputError


@pytest.fixture(scope="module")
def saved(fitted, tmp_path_factory):
    path = tmp_path_factory.mktemp("models") / "shapes.model"
    save_model(fitted, path)
    return path


def rewritten(saved, path, change):
    with zipfile.ZipFile(saved) as old, zipfile.ZipFile(path, "w") as new:
        for name in old.namelist():
            new.writestr(name, change(name, old.read(name)))
    return path


def test_a_loaded_model_gives_the_same_scores_without_any_random_stream(fitted, saved, shapes, monkeypatch):
    drawings = shapes(2, seed=5)
    expected = fitted.predict_proba(drawings)
    monkeypatch.setattr(np.random, "default_rng", None)
    monkeypatch.setattr(np.random, "RandomState", None)
    loaded = load_model(saved)
    np.testing.assert_array_equal(loaded.predict_proba(drawings), expected)
    assert loaded.get_params() == fitted.get_params()


def test_awkward_labels_come_back_unchanged(method, shapes, tmp_path):
    labels = ["007", "Ω", "=1+1", "../x", "a", "A"]
    save_model(method.build().fit(shapes(1), np.array(labels, object)), tmp_path / "model")
    assert load_model(tmp_path / "model").predict(shapes(1)).tolist() == labels


def test_a_newer_format_is_refused_by_name(saved, tmp_path):
    def newer(name, data):
        return json.dumps(json.loads(data) | {"version": VERSION + 1}) if name == "model.json" else data

    with pytest.raises(InputError, match=rf"newer: .*format {VERSION + 1}.*upgrade"):
        load_model(rewritten(saved, tmp_path / "newer", newer))


@pytest.mark.parametrize(
    "array", [np.array([{}], object), np.zeros((3, 3), np.float32)], ids=["pickle", "shape"]
)
def test_foreign_arrays_are_refused(saved, tmp_path, array):
    foreign = io.BytesIO()
    np.save(foreign, array)
    path = rewritten(
        saved, tmp_path / "odd", lambda name, data: data if name == "model.json" else foreign.getvalue()
    )
    with pytest.raises(InputError, match="odd: not an Airglyph model, or a damaged one"):
        load_model(path)


@settings(max_examples=40)
@given(where=st.floats(0, 1, exclude_max=True), from_end=st.integers(0, 4000), cut=st.booleans())
def test_damage_is_refused_or_harmless(fitted, saved, shapes, where, from_end, cut):
    data = bytearray(saved.read_bytes())
    position = len(data) - from_end if from_end % 2 else int(where * len(data))
    data[position] ^= 0x55
    damaged = saved.with_name("damaged")
    damaged.write_bytes(data[:position] if cut else data)
    try:
        loaded = load_model(damaged)
    except InputError:
        return
    np.testing.assert_array_equal(loaded.predict_proba(shapes(1)), fitted.predict_proba(shapes(1)))


def test_a_failed_save_leaves_the_old_model(fitted, saved, monkeypatch):
    def fail(*_, **__):
        raise OSError("No space left on device")

    before, neighbours = saved.read_bytes(), set(saved.parent.iterdir())
    monkeypatch.setattr(np, "save", fail)
    with pytest.raises(OSError, match="No space"):
        save_model(fitted, saved)
    assert saved.read_bytes() == before
    assert set(saved.parent.iterdir()) == neighbours


def test_only_a_model_may_be_replaced(saved, tmp_path):
    check_replaceable(saved)
    (tmp_path / "drawings.jsonl").write_text("{}")
    (tmp_path / "broken.zip").write_bytes(saved.read_bytes().replace(b"PK\1\2", b"XXXX"))
    for name in ("drawings.jsonl", "broken.zip", "."):
        with pytest.raises(InputError, match="not a model"):
            check_replaceable(tmp_path / name)


@pytest.mark.parametrize("kind", ["os:system", "methods:Method", "clean_symbol:CleanSymbol"])
def test_a_file_can_name_a_class_only_by_its_listed_name(saved, tmp_path, kind):
    def renamed(name, data):
        return data.replace(b'"symbol"', f'"{kind}"'.encode()) if name == "model.json" else data

    with pytest.raises(InputError, match=f"damaged one .*{kind}"):
        load_model(rewritten(saved, tmp_path / "odd", renamed))


def test_a_part_that_no_recipe_names_is_not_saved(fitted, tmp_path):
    recognizer = copy.copy(fitted)
    recognizer.counts_ = {"a": 1}
    with pytest.raises(TypeError, match="cannot hold a builtins:dict; name its class in a Recipe"):
        save_model(recognizer, tmp_path / "model")
    assert not list(tmp_path.iterdir())
