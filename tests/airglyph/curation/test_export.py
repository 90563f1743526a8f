from collections import Counter
from dataclasses import replace

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from scipy.io import savemat

from airglyph.curation.export import export
from airglyph.curation.export_images import paper_image
from airglyph.curation.export_splits import deal_writers, named_shares
from airglyph.curation.export_upright import upright_ink, upright_screenshot
from airglyph.ink.cleaning import clean
from airglyph.ink.decoding import decode
from airglyph.ink.geometry import rotate
from airglyph.ink.simulated_board import screenshot
from airglyph.recognizers.methods import Method
from airglyph_capture.drawings import read_drawings
from airglyph_protocol.drawing import Drawing, as_strokes
from airglyph_protocol.errors import InputError

SHAPES = {
    "=F": as_strokes([[[1.6, 1, 0], [1, 1, 9], [1, 2, 20]], [[1, 1.5, 40], [1.4, 1.5, 50]]]),
    "../7": as_strokes([[[1, 1, 0], [1.7, 1, 9], [1.2, 2, 20]]]),
    "L": as_strokes([[[1, 1, 0], [1, 2, 9], [1.6, 2, 20]]]),
}
F = SHAPES["=F"]
PLAIN = [Drawing(strokes, None, label, f"P{n}") for n in range(6) for label, strokes in SHAPES.items()]


def trial(strokes, angle, shot=False, **names):
    turned = tuple(rotate(strokes, angle))
    image = screenshot(turned, np.random.default_rng(1)) if shot else None
    ink = [stroke[:, :2].tolist() for stroke in turned]
    extra = {"angle": angle, "raw": ink, "erased": ink[:1], "head": [[[0] * 7]], "area": [0, 0, 3, 3]}
    return Drawing(turned, image, extra=extra, **names)


def likeness(a, b):
    return np.corrcoef([cv2.GaussianBlur(image, (0, 0), 2).ravel() for image in (a, b)])[0, 1]


@pytest.mark.parametrize(
    ("name", "images"),
    [
        *((name, False) for name in ["a.jsonl.gz", "a.inkml", "a.csv", "a.npz", "a.mat", "a"]),
        *((name, True) for name in ["a.jsonl", "a.npz", "a"]),
    ],
)
def test_every_form_trains_a_model_that_knows_upright_strokes(tmp_path, name, images):
    trials = [trial(d.strokes, 45 * n, label=d.label, writer=d.writer) for n, d in enumerate(PLAIN[:9])]
    assert export(iter(trials), tmp_path / name, upright=True, images=images, card={}).drawings == 9
    read = list(read_drawings(tmp_path / name))
    assert sorted((d.label, d.writer) for d in read) == sorted((d.label, d.writer) for d in trials)
    assert Method().build().fit(read).predict(PLAIN[:3]).tolist() == list(SHAPES)


def test_the_papers_file_trains_with_light_ink_too(tmp_path):
    images = np.dstack([1 - paper_image(drawing) / 255 for drawing in PLAIN[:6]])
    savemat(tmp_path / "a.mat", {"img_data": images, "gt_data": [[1, 2, 3] * 2]})
    model = Method().build().fit(list(read_drawings(tmp_path / "a.mat")))
    assert model.predict(PLAIN[:3]).tolist() == ["1", "2", "3"]


@settings(derandomize=True, deadline=None, max_examples=25)
@given(st.floats(-720, 720))
def test_turning_back_gives_the_upright_ink_and_a_record_that_agrees(angle):
    turned = upright_ink(trial(F, angle), angle)
    shift = turned.strokes[0][0] - F[0][0]
    np.testing.assert_allclose(np.concatenate(turned.strokes) - shift, np.concatenate(F), atol=1e-9)
    np.testing.assert_allclose(np.concatenate(turned.extra["raw"]), np.concatenate(turned.strokes)[:, :2])
    assert turned.extra["erased"] == turned.extra["raw"][:1]
    assert (turned.extra["angle"], turned.extra["turned_back"], shift[2]) == (0, angle, 0)
    assert "area" not in turned.extra


def test_lost_tracking_is_still_known_after_turning():
    line = np.c_[np.linspace(5, 6, 20), np.full(20, 5.0)]
    line[7], line[12] = 0, np.nan
    [stroke] = clean(upright_ink(Drawing((line,)), 90).strokes)
    assert len(stroke) == 18


@pytest.mark.parametrize("angle", [45, 90, 225, -90])
def test_screenshots_are_turned_back_whole_or_framed(tmp_path, angle):
    for images in (False, True):
        export([trial(F, angle, shot=True)], tmp_path / "a.jsonl", upright=True, images=images)
        [read] = read_drawings(tmp_path / "a.jsonl")
        pixels = decode(read.image) if images else paper_image(Drawing(image=read.image))
        assert likeness(pixels, paper_image(Drawing(F))) > 0.9


def test_ink_that_runs_off_a_screenshot_gains_no_tail():
    board = np.full((300, 400), 255, np.uint8)
    board[:100, 200:204] = 0
    assert np.count_nonzero(upright_screenshot(board, 45) < 128) == pytest.approx(400, rel=0.2)


@pytest.mark.parametrize("drawing", [Drawing(SHAPES["L"], trial(F, 0, shot=True).image), Drawing(F)])
def test_the_image_is_framed_as_in_the_paper_and_comes_from_any_screenshot(drawing):
    pixels = paper_image(drawing)
    assert likeness(pixels, paper_image(Drawing(F))) > 0.9
    darkness = 255 - pixels
    assert pixels.shape == (64, 64)
    assert darkness.sum() == darkness[2:-2, 2:-2].sum() > darkness[3:-3, 3:-3].sum()
    moments = cv2.moments(darkness)
    assert [moments[m] / moments["m00"] for m in ("m10", "m01")] == pytest.approx([31.5, 31.5], abs=0.6)


def test_strokes_stand_in_for_a_blank_screenshot_and_a_dot_stays_small():
    blank = cv2.imencode(".png", np.full((48, 64), 255, np.uint8))[1].tobytes()
    np.testing.assert_array_equal(paper_image(Drawing(F, blank)), paper_image(Drawing(F)))
    assert 0 < np.count_nonzero(paper_image(Drawing((F[0][:1],))) < 255) < 40


@pytest.mark.parametrize("name", ["a.jsonl.gz", "a"])
def test_splits_share_no_writer_and_lose_no_drawing(tmp_path, name):
    exported = export(iter(PLAIN), tmp_path / name, splits="4,1,1")
    assert [path.name.removeprefix("a-").split(".")[0] for path in exported.parts] == [
        "train",
        "validation",
        "test",
    ]
    writers = [Counter(d.writer for d in read_drawings(path)) for path in exported.parts]
    assert [len(part) for part in writers] == [4, 1, 1]
    assert sum(writers, Counter()) == Counter(d.writer for d in PLAIN)
    assert list(exported.parts.values()) == [12, 3, 3]


def test_the_seed_alone_chooses_the_writers():
    counts, shares = {f"P{n}": 240 for n in range(20)}, named_shares("70% / 15% / 15%")
    dealt = deal_writers(counts, shares, 0)
    assert Counter(dealt.values()) == {"train": 14, "validation": 3, "test": 3}
    assert dealt == deal_writers(dict(reversed(counts.items())), shares, 0) != deal_writers(counts, shares, 1)


@settings(derandomize=True, max_examples=100)
@given(st.lists(st.integers(1, 999), min_size=3), st.tuples(*[st.integers(1, 99)] * 3), st.integers())
def test_every_split_gets_a_writer(counts, numbers, seed):
    dealt = deal_writers({str(n): count for n, count in enumerate(counts)}, named_shares(numbers), seed)
    assert (len(dealt), set(dealt.values())) == (len(counts), {"train", "validation", "test"})


def test_a_label_has_one_folder_name_in_all_splits(tmp_path):
    drawings = [Drawing(F, None, label, writer) for label, writer in ["a1", "A2"]]
    export(drawings, tmp_path, splits=(1, 1))
    assert {path.name for path in tmp_path.glob("*/*/")} >= {"a", "A~2"}


def test_an_earlier_split_is_not_left_to_share_writers(tmp_path):
    export(PLAIN, tmp_path / "a.npz", splits="4,1,1")
    with pytest.raises(InputError, match=r"a-validation\.npz: .*share their writers"):
        export(PLAIN, tmp_path / "a.npz", splits="80,20")


@pytest.mark.parametrize(
    ("drawings", "name", "options", "cause"),
    [
        (PLAIN[:6], "a.npz", {"splits": "70,15,15"}, "3 writers or more, and these drawings have 2"),
        ([*PLAIN, Drawing(F, source="here")], "a", {"splits": "80,20"}, 'here: .* "writer" for every'),
        *(
            (PLAIN, "a.npz", {"splits": text}, "such as")
            for text in ["80", "a,b", "1,-1", "1,0", "nan,1", ""]
        ),
        (PLAIN, "a.csv", {"images": True}, "holds no images"),
        (PLAIN, "a", {"upright": True}, 'no drawing has the "angle"'),
        ([Drawing(F, extra={"angle": "left"})], "a.csv", {"upright": True}, "number of degrees"),
        ([*PLAIN, Drawing(writer="P5", source="last")], "a.mat", {"splits": "1,1,1"}, "last: .* is empty"),
        ([], "a.jsonl", {}, "no drawings"),
    ],
)
def test_a_refused_export_names_the_cause_and_writes_nothing(tmp_path, drawings, name, options, cause):
    with pytest.raises(InputError, match=cause):
        export(drawings, tmp_path / name, card={}, **options)
    assert not list(tmp_path.iterdir())


def test_the_card_counts_and_leaves_what_is_unknown(tmp_path):
    trials = [replace(d, extra={"study": "s", "pen": "ray", "angle": 90, "area": [0]}) for d in PLAIN]
    details = {
        "licence": "CC BY 4.0",
        "study": 'consent = "I agree."',
        "consent": "I agree.",
        "excluded": {"cut off": 2},
        "credit": None,
    }
    exported = export(trials, tmp_path / "a.jsonl", upright=True, splits="2,1", card=details)
    text = exported.card.read_text("utf-8")
    assert exported.card == tmp_path / "a.card.md"
    for line in ["| 18 | 3 | 6 |", "| test | a-test.jsonl | 6 | 2 | 3 |", "| L | 4 | 2 |", "| ray (18) |"]:
        assert line in text
    for words in [
        "CC BY 4.0",
        "text\nI agree.",
        "Left out: 2 (cut off)",
        "| turned_back |",
        "in:** who collected",
    ]:
        assert words in text
    assert "| area |" not in text


@pytest.mark.parametrize(
    "text",
    [
        "<b>x</b>",
        "a|b",
        "a\\|b",
        "`x`",
        "![i](u)",
        "# h",
        "_a_ *b* a_b",
        "&amp;",
        "- x",
        "1. x",
        "```",
        "~~a~~",
    ],
)
def test_users_text_stays_text_in_the_card(tmp_path, text):
    details = dict.fromkeys(["title", "description", "licence", "credit"], text)
    drawing = Drawing(F, None, text, text, {"device": text, text: 1})
    card = export([drawing], tmp_path / "a.jsonl", card=details | {"consent": f"{text}\n```\n<i>"}).card
    tokens = MarkdownIt().enable(["table", "strikethrough"]).parse(card.read_text("utf-8"))
    shown = [[(c.type, c.content) for c in token.children] for token in tokens if token.children]
    assert shown.count([("text", text)]) == 7
    assert [token.content for token in tokens if token.type == "fence"] == [f"{text}\n```\n<i>\n"]
