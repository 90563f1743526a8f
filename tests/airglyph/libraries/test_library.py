import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from airglyph.libraries.library import load_library, shipped_libraries
from airglyph.libraries.manifest import read_manifest
from airglyph_protocol.errors import InputError


def test_technical_is_electrical_and_floorplan_together():
    technical, electrical, floorplan = map(load_library, ["technical", "electrical", "floorplan"])
    assert list(technical.symbols) == [*electrical.symbols, *floorplan.symbols]
    assert len(technical.symbols) >= 30


@pytest.mark.parametrize("name", shipped_libraries())
def test_every_shipped_terminal_is_the_end_of_a_stroke(name):
    for symbol in load_library(name).symbols.values():
        for form, terminals in zip(symbol.forms, symbol.terminals, strict=True):
            ends = np.concatenate([stroke[[0, -1]] for stroke in form])
            for terminal in terminals:
                assert np.abs(ends - terminal).sum(axis=1).min() < 1e-6, symbol.label


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(InputError, match=r"'electric'.*electrical, floorplan"):
        load_library("electric")


def test_a_symbol_needs_only_its_label(make_library):
    ring = load_library(make_library()).symbols["ring"]
    assert (ring.title, ring.turn, ring.mirror, ring.terminals) == ("ring", False, False, ((),))
    assert np.hypot(*ring.forms[0][0].T) == pytest.approx(10)


def test_a_form_may_have_terminals_of_its_own(make_library):
    manifest = """format = 1
        [symbols.mark]
        forms = ["tick.svg", { file = "box.svg", terminals = [[0, 5]] }]
        terminals = [[20, 0]]"""
    assert load_library(make_library(manifest)).symbols["mark"].terminals == (((20, 0),), ((0, 5),))


def test_a_form_may_be_like_a_variant_and_like_nothing_else(make_library):
    manifest = """format = 1
        [symbols.mark]
        forms = ["tick.svg", { file = "ring.svg", like = "box.svg" }, { file = "box.svg", variant = true }]"""
    mark = load_library(make_library(manifest)).symbols["mark"]
    assert [mark.variant_of(form) for form in range(3)] == [0, 1, 1]
    with pytest.raises(InputError, match=r"library\.toml.*'mark'.*'box\.svg'.*not one of its variants"):
        load_library(make_library(manifest.replace("true", "false")))


def test_a_manifest_saved_by_notepad_reads_the_same(make_library):
    library = load_library(make_library('\ufeffformat = 1\r\n\r\n[symbols.ring]\r\ntitle = "Ω"\r\n'))
    assert library.symbols["ring"].title == "Ω"


def test_includes_are_found_beside_the_manifest_and_its_own_symbols_win(make_library):
    make_library(name="base")
    manifest = 'format = 1\ninclude = ["../base", "floorplan"]\n[symbols.door]\nforms = ["tick.svg"]'
    symbols = load_library(make_library(manifest)).symbols
    assert {"ring", "bed"} <= set(symbols)
    assert symbols["door"].forms[0][0].tolist() == [[0, 10], [5, 15], [20, 0]]


def test_a_label_from_two_includes_is_refused_unless_it_is_the_same_symbol(make_library):
    assert "bed" in load_library(make_library('format = 1\ninclude = ["floorplan", "technical"]')).symbols
    make_library(name="a")
    make_library(name="b")
    with pytest.raises(InputError, match="two included libraries define 'ring'"):
        load_library(make_library('format = 1\ninclude = ["../a", "../b"]'))


@pytest.mark.parametrize(
    ("manifest", "cause"),
    [
        ("format = 2\nnew = true", r"library\.toml: .*format 2.*upgrade"),
        ("[symbols.ring]", r"library\.toml: .*`format`"),
        ("format = 1\n[symbols.ring", r"library\.toml: .*not valid TOML"),
        ("format = 1\n[symbols.ring]\nturns = true", "symbol 'ring'.*`turns`"),
        ("format = 1\n[symbols.ring]\nforms = []", "symbol 'ring'.*forms"),
        ('format = 1\n[symbols."a\\u001b"]', "printable"),
        ("format = 1\n[symbols.star]", r"star\.svg: there is no such file"),
        ('format = 1\ninclude = ["."]', "includes itself"),
        ('format = 1\ninclude = ["nope"]', r"library\.toml: there is no library 'nope'"),
        ("format = 1", "no symbols"),
    ],
)
def test_a_bad_manifest_is_named_with_the_cause(make_library, manifest, cause):
    with pytest.raises(InputError, match=cause):
        load_library(make_library(manifest))


keys = st.sampled_from(
    ["format", "include", "symbols", "symbols.a", "symbols.a.forms", "symbols.a.terminals"]
)
values = st.sampled_from(["1", "0", "true", '"a"', "[]", '["a"]', "[[1, 2]]", "[[1]]", "{}", "[{}]", "["])


@given(lines=st.lists(st.tuples(keys, values).map(" = ".join), max_size=4))
def test_any_manifest_is_read_or_refused_with_an_input_error(tmp_path_factory, lines):
    path = tmp_path_factory.getbasetemp() / "library.toml"
    path.write_text("\n".join(lines))
    try:
        manifest = read_manifest(path)
    except InputError:
        return
    assert manifest.format == 1


def write_folder(folder, paths):
    folder.mkdir()
    for name, path in paths.items():
        (folder / name).write_text(f'<svg><path d="{path}" fill="none" stroke="#000"/></svg>')
    return str(folder)


def test_a_bare_folder_is_a_library_whose_symbols_turn_unless_that_confuses_them(tmp_path):
    files = {
        "right.svg": "M0 0 H20 M15 -4 L20 0 L15 4",
        "up.svg": "M0 40 V0 M-8 10 L0 0 L8 10",
        "plus.svg": "M0 5 H10 M5 0 V10",
        "times.svg": "M0 0 L9 9 M9 0 L0 9",
        "gate_valve.SVG": "M0 0 V10 L20 0 V10 Z",
        "tee.svg": "M0 0 H10 M5 0 V10",
        "._plus.svg": "",
        "notes.txt": "",
    }
    symbols = load_library(write_folder(tmp_path / "bare", files)).symbols
    assert list(symbols) == ["gate_valve", "plus", "right", "tee", "times", "up"]
    assert [label for label, symbol in symbols.items() if symbol.turn] == ["gate_valve", "tee"]


@pytest.mark.parametrize(("files", "cause"), [({}, "no SVG files"), ({"a.svg": ""}, r"a\.svg: .*nothing")])
def test_a_bare_folder_with_nothing_to_draw_is_refused(tmp_path, files, cause):
    with pytest.raises(InputError, match=cause):
        load_library(write_folder(tmp_path / "bare", files))


def test_libraries_joined_by_commas_are_combined(make_library):
    library = load_library(f"floorplan, {make_library(name='a,b')},floorplan")
    assert list(library.symbols) == [*load_library("floorplan").symbols, "ring", "tick"]


def test_a_label_in_two_combined_libraries_is_refused(make_library):
    with pytest.raises(InputError, match=r"one and .*two both define 'ring'"):
        load_library(f"{make_library(name='one')},{make_library(name='two')}")
