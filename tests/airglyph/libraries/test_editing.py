import tomllib
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from airglyph.libraries.editing import add_forms, new_library
from airglyph.libraries.library import load_library
from airglyph_protocol.errors import InputError

VEE = '<svg xmlns="http://www.w3.org/2000/svg"><path d="M0 0 L5 9 L10 0" stroke="#000"/></svg>'


@pytest.fixture
def vee(tmp_path):
    (tmp_path / "vee.svg").write_text(VEE)
    return tmp_path / "vee.svg"


def add_form(library, svg, label=None, **options):
    (added,) = add_forms(library, [svg], label, **options)
    return added


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def test_a_new_library_takes_a_symbol_and_keeps_its_includes(tmp_path, vee):
    folder = new_library(tmp_path / "mine", 'A "title"\n', "floorplan").parent
    add_form(str(folder), vee, turn=True)
    library = load_library(str(folder))
    assert (library.title, library.symbols["vee"].turn) == ('A "title"\n', True)
    assert "door" in library.symbols


def test_an_included_symbol_keeps_all_it_had_when_it_gains_a_form(tmp_path, vee):
    folder = str(new_library(tmp_path / "mine", include="electrical").parent)
    add_form(folder, vee, "battery")
    before, after = (load_library(name).symbols["battery"] for name in ("electrical", folder))
    assert (after.variants, after.like) == (before.variants, before.like)
    assert (after.title, after.turn, after.terminals) == (before.title, True, (*before.terminals, ()))
    for old, new in zip(before.forms, after.forms[:-1], strict=True):
        assert np.concatenate(new) == pytest.approx(np.concatenate(old))


def test_new_leaves_a_manifest_as_it_is(make_library):
    before = contents(folder := make_library())
    with pytest.raises(InputError, match="already there"):
        new_library(Path(folder))
    assert contents(folder) == before


@pytest.mark.parametrize(
    "table",
    [
        "[symbols.ring]",
        '[symbols."ring"]  # round\n# forms = ["a"]\nturn = false # for now\n[symbols.box]\nturn = false',
        "[symbols.ring]\nforms = [\n  'ring.svg',  # the \"clean\" one ]\n]\n",
        '[symbols.ring]\nforms = [{ file = "ring.svg", terminals = [[0, 5]] }]\n',
        '[symbols.ring]\n[symbols.box]\nforms = ["box.svg"]\n',
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_further_form_keeps_every_character_of_the_manifest(make_library, vee, table, newline):
    before = f"\ufeffformat = 1 # mine\n{table}".replace("\n", newline)
    folder = make_library(before)
    assert add_form(folder, vee, "ring", turn=True).form == 2
    symbols = load_library(folder).symbols
    assert (symbols["ring"].forms[1][0].tolist(), symbols["ring"].turn) == ([[0, 0], [5, 9], [10, 0]], True)
    assert not any(symbol.turn for symbol in symbols.values() if symbol.label != "ring")
    after = iter(contents(folder)["library.toml"].decode())
    assert all(character in after for character in before.replace("false #", "true #"))


def test_adding_a_file_again_only_sets_its_options(make_library, vee):
    add_form(folder := make_library(), vee)
    add_form(folder, vee, mirror=True)
    symbol = load_library(folder).symbols["vee"]
    assert (len(symbol.forms), symbol.mirror) == (1, True)


def test_adding_to_a_bare_folder_keeps_its_symbols(make_library, vee):
    Path(folder := make_library(), "library.toml").unlink()
    before = {label: symbol.turn for label, symbol in load_library(folder).symbols.items()}
    add_form(folder, vee)
    assert {label: s.turn for label, s in load_library(folder).symbols.items()} == before | {"vee": False}


@pytest.mark.parametrize(
    ("label", "name"),
    [
        ("../x", "x.svg"),
        ("CON", "con_.svg"),
        ("comb", "comb.svg"),
        ("C:\\a", "c_a.svg"),
        ("..", "symbol.svg"),
        ("Box", "box-2.svg"),
    ],
)
def test_a_label_never_chooses_a_harmful_file(make_library, vee, label, name):
    folder = make_library()
    assert add_form(folder, vee, label).file == Path(folder).resolve() / name
    assert label in load_library(folder).symbols


@settings(max_examples=25)
@given(label=st.text(min_size=1, max_size=200).filter(lambda text: text.strip() and text.isprintable()))
def test_any_printable_label_comes_back(tmp_path_factory, label):
    folder = new_library(tmp_path_factory.mktemp("labels")).parent
    (folder.parent / "vee.svg").write_text(VEE)
    add_form(str(folder), folder.parent / "vee.svg", label)
    assert list(load_library(str(folder)).symbols) == [label]


@pytest.mark.parametrize(
    ("manifest", "content", "cause"),
    [
        ("format = 1", "<svg/>", r"vee\.svg: .*nothing to draw"),
        ("format = 2", VEE, "upgrade"),
        ("format = 1\nsymbols = { ring = {} }", VEE, r"write \[symbols.vee\] as a table"),
    ],
)
def test_a_refusal_changes_nothing(make_library, vee, manifest, content, cause):
    vee.write_text(content)
    before = contents(folder := make_library(manifest))
    with pytest.raises(InputError, match=cause):
        add_form(folder, vee)
    assert contents(folder) == before


def test_a_shipped_library_is_not_changed(tmp_path):
    with pytest.raises(InputError, match="--include floorplan"):
        add_form("floorplan", tmp_path / "absent.svg")


def many(folder, names):
    for name in names:
        (folder / f"{name}.svg").write_text(VEE.replace("L5", f"L{len(name)}"))
    return [folder / f"{name}.svg" for name in names]


@pytest.mark.parametrize("label", [None, "diode"])
def test_files_added_together_give_what_they_give_one_by_one(tmp_path, label):
    files = many(tmp_path, ["a b", "a+b", "diode", "zz", "diode"])
    one, other = (str(new_library(tmp_path / name, "T", "electrical").parent) for name in ("one", "other"))
    together = [(added.file.name, added.form) for added in add_forms(one, files, label, turn=True)]
    singly = [add_form(other, file, label, turn=True) for file in files]
    assert together == [(added.file.name, added.form) for added in singly]
    assert contents(one) == contents(other)


def test_files_before_a_refused_one_stay(make_library, vee):
    with pytest.raises(InputError, match="no such file"):
        list(add_forms(folder := make_library(), [vee, vee.with_name("absent.svg")]))
    assert "vee" in load_library(folder).symbols


def test_the_manifest_is_not_parsed_again_for_each_file(tmp_path):
    folder, files = new_library(tmp_path / "mine").parent, many(tmp_path, [f"s{n}" for n in range(20)])
    with patch("tomllib.loads", wraps=tomllib.loads) as parse:
        assert len(list(add_forms(str(folder), files * 2, turn=True))) == 40
    assert parse.call_count <= 3
