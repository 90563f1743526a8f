import os
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from airglyph_capture.inkml import read_inkml, write_inkml
from airglyph_capture.inkml_trace import TraceFormat, decode_trace
from airglyph_protocol.drawing import Drawing, as_strokes
from airglyph_protocol.errors import InputError

NAN = float("nan")
YX = '<traceFormat><channel name="Y"/><channel name="X"/></traceFormat>'
XY = '<channel name="X"/><channel name="Y"/>'


@pytest.fixture
def read(tmp_path):
    def read(body, whole='<ink xmlns="http://www.w3.org/2003/InkML">{}</ink>', encoding="utf-8"):
        path = tmp_path / "a.inkml"
        path.write_bytes(whole.format(body).encode(encoding))
        return list(read_inkml(path))

    return read


def ink(drawings):
    return [(drawing.label, [stroke.tolist() for stroke in drawing.strokes]) for drawing in drawings]


def group(label, body):
    return f'<traceGroup><annotation type="truth">{label}</annotation>{body}</traceGroup>'


def view(reference, more=""):
    return f'<traceView traceDataRef="{reference}" {more}/>'


def test_the_example_of_the_recommendation_decodes():
    text = """1125 18432,'23'43,"7"-8,3-5,7 -3,6 2,6 8,3 6 T,2 4*T,3 6,3-6 F F"""
    x, y = decode_trace(text, TraceFormat(channels=4)).T.tolist()
    assert x == [1125, 1148, 1178, 1211, 1251, 1297, 1349, 1404, 1461, 1521, 1584]
    assert y == [18432, 18475, 18510, 18540, 18567, 18596, 18633, 18676, 18723, 18776, 18823]


@pytest.mark.parametrize(
    ("text", "points"),
    [
        ("1-2,-3-4,", [[1, -2], [-3, -4]]),
        ("0.5.25, 1e2-1E-1", [[0.5, 0.25], [100, -0.1]]),
        ("#1F - #A", [[31, -10]]),
        ("1 2, * 3", [[1, 2], [1, 3]]),
        ("0 0, '2 '3, * *, !9 1", [[0, 0], [2, 3], [4, 6], [9, 7]]),
        ("""0 0, '1'1, "1"2, **""", [[0, 0], [1, 1], [3, 4], [6, 9]]),
        ("1 2, ? 3, 4 5", [[1, 2], [NAN, 3], [4, 5]]),
        ("1 2 9, 3 4 9", [[1, 2], [3, 4]]),
    ],
)
def test_the_trace_grammar(text, points):
    np.testing.assert_array_equal(decode_trace(text, TraceFormat()), points)


@settings(derandomize=True, database=None, deadline=None)
@given(st.lists(st.tuples(*[st.tuples(st.integers(-999, 999), st.integers(0, 2))] * 2), min_size=1))
def test_any_mix_of_differences_gives_the_same_points(points):
    values = np.array(points)[:, :, 0]
    words, current = [], [0, 0]
    for index, point in enumerate(points):
        for channel, (_, wanted) in enumerate(point):
            order = min(wanted, index)
            value = np.diff(values[: index + 1, channel], order)[-1]
            prefix = "!'\""[order] if order != current[channel] else " " * int(value >= 0)
            current[channel] = order
            words.append(f"{prefix}{value}" + "," * channel)
    np.testing.assert_array_equal(decode_trace("".join(words), TraceFormat()), values)


def test_channels_may_have_any_order_unit_and_orientation(read):
    channels = """<channel name="T" units="s"/><channel name="F"/><channel name="Y" orientation="-ve"/>
        <channel name="X"/>"""
    body = f'<traceFormat>{channels}</traceFormat><trace timeOffset="7">0.5 9 2 1, 1 9 4 3</trace>'
    assert ink(read(body)) == [(None, [[[1, -2, 507], [3, -4, 1007]]])]


def test_an_intermittent_time_holds_until_the_next_and_may_be_absent(read):
    channels = f'{XY}<intermittentChannels><channel name="T"/></intermittentChannels>'
    body = f"<traceFormat>{channels}</traceFormat><trace>1 2 5, 3 4, 5 6 8</trace><trace>1 2</trace>"
    assert ink(read(body)) == [(None, [[[1, 2, 5], [3, 4, 5], [5, 6, 8]], [[1, 2]]])]


def test_a_trace_takes_its_own_context_then_its_groups_then_the_current_one(read):
    body = f"""
        <definitions>
          <context xml:id="swapped"><inkSource xml:id="tablet">{YX}</inkSource></context>
          <context xml:id="heir" contextRef="#swapped"/>
          <traceFormat xml:id="plain">{XY}</traceFormat>
          <context xml:id="own" contextRef="#swapped" traceFormatRef="#plain"/>
        </definitions>
        <annotation type="truth">a</annotation>
        <trace>1 2</trace>
        <traceGroup contextRef="#heir"><trace>2 1</trace><trace contextRef="#own">1 2</trace></traceGroup>
        <context inkSourceRef="#tablet"/><context brushRef="#red"/><trace>2 1</trace>
        <context contextRef="#DefaultContext"/><trace>1 2</trace>"""
    assert ink(read(body)) == [("a", [[[1, 2]]] * 5)]


def test_hovering_is_not_ink_and_a_continued_trace_is_one_stroke(read):
    body = """<trace type="penUp">0 0</trace><trace xml:id="a" continuation="begin">1 1</trace>
        <trace continuation="end" priorRef="#a">2 2</trace>"""
    assert ink(read(body)) == [(None, [[[1, 1], [2, 2]]])]


def test_the_innermost_labelled_groups_are_the_symbols_wherever_their_traces_stand(read):
    symbols = group("+", view("#b") + view("0")) + group("1", "<traceGroup><trace>3 3</trace></traceGroup>")
    body = f"""<annotation type="truth">1+</annotation><trace id="0">1 1</trace>{group("Parts", symbols)}
        <trace xml:id="b">2 2</trace><trace>9 9</trace>
        <annotation type="Writer"> w </annotation><annotation type="hand">L</annotation>"""
    drawings = read(body)
    assert ink(drawings) == [("+", [[[2, 2]], [[1, 1]]]), ("1", [[[3, 3]]]), (None, [[[9, 9]]])]
    assert [(drawing.writer, drawing.extra) for drawing in drawings] == [("w", {"hand": "L"})] * 3


def test_without_labels_each_group_is_a_drawing_and_so_is_the_rest(read):
    body = f'<trace id="0">1 1</trace><trace>2 2</trace><traceGroup>{view("0")}</traceGroup>'
    assert ink(read(body)) == [(None, [[[1, 1]]]), (None, [[[2, 2]]])]


def test_ink_that_a_view_shows_does_not_come_twice(read):
    body = '<annotation type="truth">a</annotation><trace id="0">1 1</trace>' + view("0")
    assert ink(read(body)) == [("a", [[[1, 1]]])]


def test_a_group_may_share_its_id_with_a_trace(read):
    body = f'<trace id="0">1 1</trace><traceGroup xml:id="0">{view("0")}</traceGroup>'
    assert ink(read(body)) == [(None, [[[1, 1]]])]


@pytest.mark.parametrize(
    ("reference", "span", "xs"),
    [
        ("#t", 'from="2"', [[2, 3]]),
        ("#t", 'to="2"', [[1, 2]]),
        ("#g", 'from="2"', [[4, 5], [6]]),
        ("#g", 'from="1:3" to="2:1:1"', [[3], [4]]),
    ],
)
def test_a_view_selects_from_and_to(read, reference, span, xs):
    body = """<traceGroup xml:id="g"><trace xml:id="t">1 0, 2 0, 3 0</trace>
        <traceGroup xml:id="h"><trace>4 0, 5 0</trace><trace>6 0</trace></traceGroup></traceGroup>"""
    (drawing,) = read(f"<definitions>{body}</definitions>" + group("a", view(reference, span)))
    assert [stroke[:, 0].tolist() for stroke in drawing.strokes] == xs


@pytest.mark.parametrize(
    ("whole", "encoding"),
    [
        ("<ink>{}</ink>", "utf-8-sig"),
        ('<?xml version="1.0" encoding="UTF-16"?>\r\n<ink>\r\n{}</ink>', "utf-16"),
        ('<?xml version="1.0" encoding="windows-1252"?><!DOCTYPE ink><ink>{}</ink>', "cp1252"),
        ('<i:ink xmlns:i="http://www.w3.org/2003/InkML">{}</i:ink>', "utf-8"),
    ],
)
def test_any_namespace_and_declared_encoding_will_do(read, whole, encoding):
    assert ink(read(group("é", "<trace>1 2,\r\n3 4</trace>"), whole, encoding)) == [("é", [[[1, 2], [3, 4]]])]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("<trace>1 2, 3 x</trace>", "point 2, '3 x': it holds something that is not a number"),
        ("<trace>1 2 3 4</trace>", "more values than the 2 channels"),
        ("<trace>1 2, 3</trace>", "lacks X or Y"),
        ("<trace>'1 2</trace>", "no earlier value"),
        ('<trace contextRef="#c">1 2</trace>', "no <context> in this file has the id '#c'"),
        ('<context id="c" contextRef="#c"/><trace contextRef="#c">1 2</trace>', "in a circle"),
        (view("other.inkml#t"), "no <trace> in this file"),
        ('<trace id="t"/><trace id="t"/>' + view("t"), "more than one <trace>"),
        (view("v", 'id="v"'), "in a circle"),
        ('<trace id="t">1 2</trace>' + view("t", 'to="2"'), "outside the ink"),
        ('<trace id="t">1 2</trace>' + view("t", 'from="0"'), "not indices from 1"),
        ("<trace>1 2</trace>" * 2001, "over the limit of 2,000"),
    ],
    ids=range(12),
)
def test_a_bad_symbol_gets_its_line_and_the_rest_go_on(read, body, cause):
    error, drawing = read("\n" + group("a", body) + group("b", "<trace>1 2</trace>"))
    assert "a.inkml, line 2: " in str(error)
    assert cause in str(error)
    assert drawing.label == "b"


@pytest.mark.parametrize(
    ("whole", "cause"),
    [
        ('<!DOCTYPE ink [<!ENTITY a "b">]><ink>&a;</ink>', "entities"),
        ('<!DOCTYPE ink SYSTEM "ink.dtd"><ink>&a;</ink>', "entities"),
        ("<ink>" + "<traceGroup>" * 1000, "nested over the limit"),
        ("<ink><annotationXML>" + "<mrow>" * 1000, "nested over the limit"),
        ("<ink>\n<trace>1 2", "line 2: not valid XML"),
        ("<svg/>", "not InkML"),
        ('<?xml version="1.0" encoding="nonsense"?><ink/>', "save the file as UTF-8"),
    ],
    ids=range(7),
)
def test_a_bad_file_is_refused_with_the_cause(read, whole, cause):
    with pytest.raises(InputError, match=cause):
        read("", whole)


def test_the_deepest_nesting_allowed_is_read(read):
    body = "<traceGroup>" * 197 + "<trace>1 2</trace>" + "</traceGroup>" * 197
    assert ink(read(group("a", body))) == [("a", [[[1, 2]]])]


def test_an_endless_trace_is_refused(read):
    with pytest.raises(InputError, match="an element is over the limit"):
        read("<trace>" + "1 2," * 5_000_000 + "</trace>")


def test_views_that_multiply_ink_are_refused(read):
    levels = "".join(f'<traceGroup id="{n + 1}">{view(n) * 10}</traceGroup>' for n in range(12))
    with pytest.raises(InputError, match="repeat ink"):
        read(f'<definitions><trace id="0">1 2</trace>{levels}</definitions>' + group("a", view(12)))


def test_another_xml_parser_sees_a_trace_group_for_each_drawing(tmp_path):
    path = tmp_path / "a.inkml"
    write_inkml([Drawing(as_strokes([[[1, 2.5], [3, 4]]]), label="<b>", writer="w")], path)
    (symbol,) = ElementTree.parse(path).findall("{http://www.w3.org/2003/InkML}traceGroup")
    assert [(child.get("type"), child.text) for child in symbol] == [
        ("truth", "<b>"),
        ("writer", "w"),
        (None, "1 2.5, 3 4"),
    ]


@pytest.mark.skipif("AIRGLYPH_DATA" not in os.environ, reason="AIRGLYPH_DATA is not set")
@pytest.mark.parametrize(
    ("producer", "writer", "strokes", "labels"),
    [
        ("HAMEX", "depart039", 12, "q ( x ) a 1 1 x 2 1 ="),
        ("KAIST", "aV8WVfxO5MK+xGgKiovwQVMxaSo=", 30, r"\lim \rightarrow 1 - 4 1 - 4 x - - 1 4 1 - - 4 x x"),
        ("MathBrush", None, 1, r"\mu"),
        ("MfrDB", "User001", 13, r"- \sqrt 9 9 x 7 1 1 x 3"),
        ("TEST2016", "UN_466", 4, "- 5 9"),
        ("TestEM2014GT", "annot_115", 3, "1 - 9"),
        (
            "TestINKMLGT",
            "429.json",
            37,
            r"\lim \infty ( x 2 + 4 x + 1 \sqrt - x 2 + x + 1 \sqrt ) x \rightarrow +",
        ),
        ("expressmatch", "user0", 19, r"\alpha = - a 2 + b 2 + c 2 \sqrt a \cos"),
    ],
)
def test_files_of_real_producers(producer, writer, strokes, labels):
    (path,) = Path(os.environ["AIRGLYPH_DATA"], "inkml").glob(f"{producer}_*")
    drawings = list(read_inkml(path))
    assert [drawing.label for drawing in drawings] == labels.split()
    assert {drawing.writer for drawing in drawings} == {writer}
    assert sum(len(drawing.strokes) for drawing in drawings) == strokes


def test_traces_in_no_symbol_are_kept_as_a_drawing_with_no_label(read):
    symbol = '<trace id="1">0 0</trace><trace type="penUp">1 1</trace>' + group("a", view("1"))
    symbol += "<definitions><traceGroup><trace>9 9</trace></traceGroup></definitions>"
    assert ink(read(symbol)) == [("a", [[[0, 0]]])]
    names = '<annotation type="truth">$ac$</annotation><annotation type="writer">w</annotation>'
    drawings = read(
        f"{names}{symbol}\n<trace>2 2</trace>" + group("b", "<trace>3 3</trace>" + group("c", ""))
    )
    assert ink(drawings) == [("a", [[[0, 0]]]), ("c", []), (None, [[[2, 2]], [[3, 3]]])]
    assert drawings[-1].writer == "w"
    assert drawings[-1].source.endswith("a.inkml, line 2 (the traces that are in no symbol's group)")
