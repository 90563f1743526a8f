import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from airglyph.libraries.files import MAX_FILE_BYTES
from airglyph.libraries.svg import read_strokes
from airglyph_protocol.errors import InputError

LINE = '<path d="M0 0 H10"/>'


def svg(body, attributes=""):
    spaces = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
    return f"<svg {spaces} {attributes}>{body}</svg>"


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("svg") / "symbol.svg"

    def read(text, encoding="utf-8"):
        path.write_bytes(text.encode(encoding))
        return [stroke.round(6).tolist() for stroke in read_strokes(path)]

    return read


def test_each_subpath_is_a_stroke_and_a_closed_one_returns_to_its_start(read):
    assert read(svg('<path d="M0 0 h4 v3 z m10 0 l1 1"/>')) == [
        [[0, 0], [4, 0], [4, 3], [0, 0]],
        [[10, 0], [11, 1]],
    ]


def test_transforms_of_groups_and_use_are_composed(read):
    body = """<defs><path id="a" d="M0 0 H10"/></defs>
        <g transform="translate(100 0)"><g transform="rotate(90)"><use xlink:href="#a" x="5"/></g></g>
        <use href="#a" transform="scale(2)"/>"""
    assert read(svg(body)) == [[[100, 5], [100, 15]], [[0, 0], [20, 0]]]


def test_a_symbol_element_is_drawn_only_where_it_is_used(read):
    assert read(svg(f'<symbol id="a">{LINE}</symbol><use href="#a" y="7"/>')) == [[[0, 7], [10, 7]]]


def test_a_sheared_arc_stays_on_its_ellipse(read):
    (arc,) = np.array(read(svg('<path transform="skewX(45)" d="M-5 0 A5 5 0 0 1 5 0"/>')))
    assert np.hypot(arc[:, 0] - arc[:, 1], arc[:, 1]) == pytest.approx(5, abs=1e-4)
    assert arc[:, 1].min() == pytest.approx(-5)


def test_coordinates_are_in_the_units_of_the_view_box(read):
    assert read(svg(LINE, 'width="210mm" height="297mm" viewBox="-5 -5 20 20"')) == [[[0, 0], [10, 0]]]


@pytest.mark.parametrize(
    "unseen",
    [
        '<g style="display:none"><circle r="5"/></g>',
        '<circle r="5" visibility="hidden"/>',
        '<rect width="99" height="99" fill="none"/>',
        '<marker id="m"><circle r="5"/></marker>',
        '<clipPath id="c"><circle r="5"/></clipPath>',
    ],
)
def test_what_a_viewer_does_not_show_is_left_out(read, unseen):
    assert read(svg(unseen + LINE)) == [[[0, 0], [10, 0]]]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_byte_order_mark_changes_nothing(read, encoding):
    assert read(svg(f"<title>Ω</title>\r\n{LINE}"), encoding) == [[[0, 0], [10, 0]]]


COPIES = "".join(f'<g id="g{n + 1}">' + f'<use href="#g{n}"/>' * 10 + "</g>" for n in range(9))
REFUSED = {
    "empty": (svg(""), "nothing to draw"),
    "text": (svg("<text>R</text>"), "nothing to draw"),
    "point": (svg('<path d="M1 1 L1 1"/>'), "nothing to draw"),
    "truncated": ("<svg>\n<path", "line 2"),
    "html": ("<html/>", "not SVG"),
    "bad path": (svg('<path d="M0 0 L5 5 C1"/>'), "malformed"),
    "overflow": (svg('<path d="M0 0 L1e300 5"/>'), "out of range"),
    "entity": ('<!DOCTYPE svg [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]>' + svg("&b;"), "entities"),
    "copies": (svg(f'<g id="g0">{LINE}</g>{COPIES}'), "over the limit of 2,000 strokes"),
    "empty copies": (svg(f'<g id="g0"/>{COPIES}'), "10,000 elements"),
    "loop": (svg('<g id="a"><use href="#a"/></g>'), "refers to itself"),
    "deep": (svg("<g>" * 2000 + LINE + "</g>" * 2000), "levels deep"),
    "copied path": (
        svg(f'<path id="a" d="M0 0{" h1" * 20_000}"/>' + '<use href="#a"/>' * 999),
        "over the limit",
    ),
    "huge": (svg(" " * MAX_FILE_BYTES), "2 MiB"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_a_bad_file_is_named_with_the_cause(read, case):
    text, cause = REFUSED[case]
    with pytest.raises(InputError, match=rf"symbol\.svg: .*{cause}"):
        read(text)


words = st.sampled_from([*"MLHVCSQTAZmlaz", "0", "1", "-7.5", "1e40", "5%", "3mm", "rotate(", "matrix(", ")"])


@given(
    st.sampled_from(
        ["path d", "polygon points", "circle r", "rect height='1' width", "path d='M0 0h1' transform"]
    ),
    st.lists(words, max_size=14).map(" ".join),
)
def test_any_attribute_gives_finite_strokes_or_an_input_error(read, element, value):
    try:
        strokes = read(svg(f'<{element}="{value}"/>'))
    except InputError:
        return
    assert np.isfinite(np.concatenate(strokes)).all()
