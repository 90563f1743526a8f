"""SVG files in the styles that Inkscape, Illustrator and draw.io save. All were written for these tests."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial import KDTree

from airglyph.ink.geometry import bounds, ink_length, resample
from airglyph.libraries.svg import read_strokes
from airglyph_protocol.errors import InputError

PEN = 'fill="none" stroke="#000"'
LINE = f'<path d="M0 50 H100" {PEN}/>'
ACROSS = [[0, 50], [100, 50]]


def svg(body):
    return f"""<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"
        viewBox="0 0 100 100">{body}</svg>"""


def ring(radius):
    angles = np.linspace(0, 2 * np.pi, 90)
    return 50 + radius * np.column_stack([np.cos(angles), np.sin(angles)])


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("svg") / "symbol.svg"

    def read(text):
        path.write_text(text, encoding="utf-8")
        return read_strokes(path)

    return read


def assert_draws(strokes, *lines, within=0.7):
    """The same ink as `lines`, and none of it twice."""
    expected = [np.array(line, dtype=float) for line in lines]
    got, wanted = (np.concatenate([resample(line, 0.2) for line in each]) for each in (strokes, expected))
    assert max(KDTree(got).query(wanted)[0].max(), KDTree(wanted).query(got)[0].max()) < within
    assert ink_length(strokes) == pytest.approx(ink_length(expected), rel=0.12)


def test_illustrator_with_entities_classes_and_private_data(read):
    text = """<?xml version="1.0" encoding="utf-8"?>
    <!DOCTYPE svg PUBLIC "-//W3C//DTD SVG 1.1//EN" "svg11.dtd" [
      <!ENTITY ns_ai "http://ns.adobe.com/AdobeIllustrator/10.0/"> <!ENTITY ns_svg "http://www.w3.org/2000/svg">
      <!ENTITY st9 "fill:none;stroke:#231F20;"> ]>
    <svg xmlns="&ns_svg;" xmlns:i="&ns_ai;" x="0px" y="0px" viewBox="0 0 100 100" xml:space="preserve">
    <style type="text/css"><![CDATA[ .st0{display:none;} .st1{display:inline;} .st2,.st3{fill:none;}
      .st2{stroke:#000000;stroke-miterlimit:10;} ]]></style>
    <switch><foreignObject requiredExtensions="&ns_ai;" width="1" height="1"><i:pgfRef/></foreignObject>
      <g i:extraneous="self"><g class="st0"><circle class="st1" r="30"/></g>
        <rect class="st3" width="100" height="100"/><line class="st2" y1="50" x2="100" y2="50"/>
        <polyline style="&st9;" points="40,20 60,50 40,80 "/></g></switch><i:pgf>AAAA</i:pgf></svg>"""
    assert_draws(read(text), ACROSS, [[40, 20], [60, 50], [40, 80]])


@pytest.mark.parametrize(
    "declaration",
    ['a SYSTEM "beside.txt"', '% a "x"', 'a "&#38;b;"', 'a "<g/>"', f'a "{"x" * 10_000}"'],
    ids=["external", "parameter", "nested", "markup", "repeated"],
)
def test_other_entities_are_refused(read, declaration):
    with pytest.raises(InputError, match="entities"):
        read(f"<!DOCTYPE svg [<!ENTITY {declaration}>]>" + svg(f"<desc>{'&a;' * 1000}</desc>{LINE}"))


def test_inkscape_with_layers_an_arrowhead_and_scraps_off_the_page(read):
    body = """<n:namedview xmlns:n="urn:editor"><n:path d="M0 0 H9"/></n:namedview>
    <defs><marker id="Head" orient="auto-start-reverse" style="overflow:visible" viewBox="0 0 1 1"
      markerWidth="1" markerHeight="1"><path style="fill:none;stroke:context-stroke" d="M-5 -4 0 0 -5 4"/>
    </marker></defs>
    <g style="display:none"><image width="9" height="9" xlink:href="sketch.png"/><text>draft</text></g>
    <g transform="translate(-20,-30)"><circle cx="400" cy="9" r="5"/>
      <path style="fill:none;stroke:#000000;stroke-width:2px;marker-end:url(#Head)" d="m 70,40 v 80"/>
      <text xml:space="preserve" style="font-size:4px"><tspan x="3" y="4"></tspan></text></g>"""
    assert_draws(read(svg(body)), [[50, 10], [50, 90]], [[42, 80], [50, 90], [58, 80]])


@pytest.mark.parametrize(
    "fallback",
    [
        '<text x="50" y="59" font-size="24px" text-anchor="middle">T</text>',
        '<image x="20" y="38" width="60" height="30" xlink:href="data:image/png;base64,AAAA"/>',
    ],
)
def test_draw_io_with_a_label_a_hit_area_and_its_notice(read, fallback):
    body = f"""<rect fill="#ffffff" width="100%" height="100%" x="0" y="0"/>{LINE}
    <path d="M0 9 H99" fill="none" stroke="white" stroke-width="9" visibility="hidden"/>
    <rect width="80" height="80" fill="none" stroke="none" pointer-events="all"/>
    <ellipse cx="50" cy="50" rx="30" ry="30" fill="#ffffff" stroke="#000000" style="stroke: light-dark(rgb(0,
      0, 0), rgb(255, 255, 255)); fill: light-dark(#ffffff, var(--ge-dark-color, #121212));"/>
    <switch><foreignObject width="100%" height="100%" requiredFeatures="Extensibility">
      <div xmlns="http://www.w3.org/1999/xhtml"><div style="font-size: 24px;">T</div></div></foreignObject>
      {fallback}</switch>
    <switch><g requiredFeatures="Extensibility"/><a xlink:href="/doc/faq/svg-export-text-problems">
      <text x="50%" y="100%">Text is not SVG - cannot display</text></a></switch>"""
    letter = [[44, 42.5], [56, 42.5]], [[50, 42.5], [50, 58]]
    assert_draws(read(svg(body)), [[0, 50], [20, 50]], [[80, 50], [100, 50]], ring(30), *letter, within=1.5)


@pytest.mark.parametrize(
    "unseen",
    [
        '<rect x="9" y="9" width="50" height="20" fill="#fff"/>',
        '<rect width="100" height="100" fill="#fdf6c0"/>',
        '<rect width="100" height="100" fill="transparent"/>',
        '<circle r="50" opacity="0"/>',
        '<circle r="50" style="fill:#000;fill-opacity:0"/>',
        '<circle r="50" fill="none" stroke="#000" stroke-width="0"/>',
        '<g id="a"><circle class="b" r="50"/></g><style>#a .b { display: none !important }</style>',
        "<style>@media (prefers-color-scheme: dark) { g {fill: red} path { display: none } }</style>",
    ],
)
def test_backgrounds_and_what_is_invisible_are_left_out(read, unseen):
    assert [stroke.tolist() for stroke in read(svg(unseen + LINE))] == [ACROSS]


@pytest.mark.parametrize("background", ["", '<rect width="100" height="100" fill="#123"/>'])
def test_white_lines_for_a_dark_page_are_read(read, background):
    assert_draws(read(svg(background + LINE.replace("#000", "#fff"))), ACROSS)


def test_a_clip_path_cuts_lines(read):
    body = f"""<defs><rect id="a" x="20" width="30" height="99"/></defs>
        <clipPath id="c"><use xlink:href="#a"/></clipPath><g style="clip-path:url(#c)">{LINE}</g>"""
    assert_draws(read(svg(body)), [[20, 50], [50, 50]])


def test_a_symbol_is_fitted_into_the_frame_of_its_use(read):
    body = f"""<symbol id="a" viewBox="-5 -5 10 10"><path d="M-5 0 H5" {PEN}/></symbol>
        <use xlink:href="#a" x="10" y="10" width="40" height="40"/>"""
    assert_draws(read(svg(body)), [[10, 30], [50, 30]])


CIRCLE = "M{0} 50 A{1} {1} 0 0 {2} {3} 50 A{1} {1} 0 0 {2} {0} 50 Z"


@pytest.mark.parametrize(
    "body",
    [
        f'<path d="{CIRCLE.format(8, 42, 1, 92)} {CIRCLE.format(12, 38, 0, 88)}"/>',
        f'<path fill-rule="evenodd" d="{CIRCLE.format(8, 42, 1, 92)} {CIRCLE.format(12, 38, 1, 88)}"/>',
        '<circle cx="50" cy="50" r="42"/><circle cx="50" cy="50" r="38" fill="#fff"/>',
        '<circle cx="50" cy="50" r="42"/><circle cx="50" cy="50" r="38" fill="#fd8"/>',
        f'<circle cx="50" cy="50" r="40" fill="#333"/><circle cx="50" cy="50" r="40" {PEN}/>',
        '<circle cx="50" cy="50" r="40" fill="url(#gradient)"/>',
    ],
)
def test_a_ring_is_one_circle_however_it_is_painted(read, body):
    assert_draws(read(svg(body)), ring(40))


@settings(max_examples=12)
@given(angle=st.integers(0, 179), width=st.floats(0.1, 8))
def test_an_expanded_line_gives_its_centre_line(read, angle, width):
    body = (
        f'<rect x="10" y="{50 - width / 2}" width="80" height="{width}" transform="rotate({angle} 50 50)"/>'
    )
    reach = (40 - width / 2) * np.array([np.cos(np.radians(angle)), np.sin(np.radians(angle))])
    assert_draws(read(svg(body)), [50 - reach, 50 + reach], within=0.7 + 0.75 * width)


def test_a_solid_shape_on_expanded_lines_gives_its_outline(read):
    strokes = read(svg('<rect y="49" width="100" height="2"/><path d="M30 25 L70 50 L30 75 Z"/>'))
    triangle = [[31, 27], [68, 50], [31, 73], [31, 27]]
    assert_draws(strokes, [[1, 50], [31, 50]], [[68, 50], [99, 50]], triangle, within=2)


def test_a_solid_shape_that_fills_the_page_is_not_its_background(read):
    assert np.ravel(bounds(read(svg('<rect width="100" height="100"/>')))).tolist() == [0, 0, 100, 100]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ('<rect width="100" height="100" fill="#fff"/>', "nothing to draw"),
        ('<rect width="100" height="100" fill="#fff"/><text y="20">R</text>', "nothing to draw"),
        (LINE + "<text>阀</text>", "its text '阀'"),
        (LINE + "<text>A caption that nobody would draw</text>", "its text 'A caption"),
        (LINE + "<flowRoot><flowPara>M</flowPara></flowRoot>", "its text 'M'"),
        (LINE + '<use href="parts.svg#a"/>', "another file"),
        (
            "".join(f'<circle cx="{n % 20 * 5}" cy="{n // 20 * 5}" r="1"/>' for n in range(300)),
            "200 separate",
        ),
        (f'<clipPath id="c"><rect clip-path="url(#c)"/></clipPath><g clip-path="url(#c)">{LINE}</g>', "deep"),
    ],
)
def test_what_cannot_be_drawn_is_refused(read, body, cause):
    with pytest.raises(InputError, match=rf"symbol\.svg: .*{cause}"):
        read(svg(body))


def test_a_bitmap_beside_lines_is_left_out_with_a_warning(read, caplog):
    assert_draws(read(svg(LINE + '<image width="9" height="9" href="a.png"/>')), ACROSS)
    assert "symbol.svg: a bitmap" in caplog.text


css = st.sampled_from(
    [*"{};:,*>@", ".a", "path", "/*", "*/", "fill", "stroke", "opacity", "#f", "rgb(", "1em"]
)


@settings(max_examples=40)
@given(st.lists(css, max_size=12).map("".join))
def test_any_style_gives_strokes_or_an_input_error(read, style):
    try:
        strokes = read(svg(f'<style>{style}</style><path class="a" style="{style}" d="M0 0 H9 V9" {PEN}/>'))
    except InputError:
        return
    assert np.isfinite(np.concatenate(strokes)).all()
