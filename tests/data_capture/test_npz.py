import io
import zipfile

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from PIL import Image

from airglyph_capture.drawings import read_drawings, read_each
from airglyph_capture.npz import write_npz
from airglyph_protocol.drawing import Drawing
from airglyph_protocol.errors import InputError

LINE = np.array([[0.0, 0, 0], [9, 1, 11]])
BARS = np.zeros((3, 6, 6), np.uint8)
BARS[:, 1, :4] = 255

stroke = arrays(np.float64, st.tuples(st.integers(1, 4), st.sampled_from([2, 3])))
name = st.none() | st.text(st.characters(codec="utf-8", exclude_characters="\0"), min_size=1, max_size=5)
drawing = st.builds(Drawing, st.lists(stroke, max_size=3).map(tuple), label=name, writer=name)


def pixels(drawing):
    return np.asarray(Image.open(io.BytesIO(drawing.image)).convert("L"))


def rewrite(path, **changes):
    np.savez(path, **{**np.load(path), **changes})


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.lists(drawing, min_size=1, max_size=4))
def test_strokes_labels_and_writers_come_back_exactly(tmp_path_factory, drawings):
    path = tmp_path_factory.getbasetemp() / "exact.npz"
    write_npz(drawings, path)
    for old, new in zip(drawings, read_drawings(path), strict=True):
        assert (new.label, new.writer) == (old.label, old.writer)
        assert [(s.shape, s.tobytes()) for s in new.strokes] == [(s.shape, s.tobytes()) for s in old.strokes]


def test_numpy_alone_opens_it(tmp_path):
    drawings = [Drawing((LINE, LINE[:1, :2]), label="007", writer="P01"), Drawing((LINE,))]
    write_npz(drawings, tmp_path / "a.npz", lambda _: np.full((64, 64), 7, np.uint8))
    data = dict(np.load(tmp_path / "a.npz", allow_pickle=False))
    assert (data["labels"].tolist(), data["writers"].tolist()) == (["007", ""], ["P01", ""])
    assert (data["drawing_offsets"].tolist(), data["stroke_offsets"].tolist()) == ([0, 2, 3], [0, 2, 3, 5])
    np.testing.assert_array_equal(data["points"], [*LINE, [0, 0, np.nan], *LINE])
    np.testing.assert_array_equal(data["images"], np.full((2, 64, 64), 7))


def test_plain_fields_and_the_file_of_a_drawing_without_strokes_are_kept(tmp_path):
    trial = Drawing((LINE,), b"screenshot", extra={"angle": 45, "pen": "ray", "head": [[1]]})
    write_npz([trial, Drawing(image=b"scan")], tmp_path / "a.npz")
    read = [(d.image, d.extra) for d in read_drawings(tmp_path / "a.npz")]
    assert read == [(None, {"angle": 45, "pen": "ray"}), (b"scan", {})]


@pytest.mark.parametrize(
    "content",
    [
        {"images": BARS, "labels": ["2", "0", "1"]},
        {"X": BARS.reshape(3, -1) / 255, "y": [2.0, 0.0, 1.0]},
        {"x": BARS[..., None].repeat(3, 3), "y": np.eye(3)[[2, 0, 1]]},
        {"arr_0": BARS[:, None] > 0, "arr_1": [[2], [0], [1]]},
        {"data": np.asfortranarray(BARS).astype(">i4"), "target": [0, 1, 2], "classes": [b"2", b"0", b"1"]},
        {"images": BARS / 127.5 - 1, "labels": [2, 0, 1]},
    ],
)
def test_images_and_labels_are_read_as_people_save_them(tmp_path, content):
    np.savez_compressed(tmp_path / "a.npz", **content)
    drawings = list(read_drawings(tmp_path / "a.npz"))
    assert [d.label for d in drawings] == ["2", "0", "1"]
    np.testing.assert_array_equal([pixels(d) for d in drawings], BARS)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ({"x_train": BARS, "y_train": [1, 2, 3]}, "holds x_train, y_train"),
        ({"images": BARS, "labels": np.array(["a", "b", "c"], object)}, "pickled"),
        ({"images": BARS, "labels": [1, 2]}, "there are 3 drawings"),
        ({"images": BARS, "labels": [0, 1, 5], "classes": ["a", "b"]}, "label 5 is no index"),
        ({"images": np.zeros((3, 7))}, "not drawings x height x width"),
        ({"images": np.zeros((10**12, 0, 0))}, "over the limit"),
        ({"images": np.full((1, 2, 2), np.nan)}, "drawing 1: a pixel is not"),
        ({"images": np.zeros((1, 9000, 9000), np.uint8)}, "unpacks to|over the limit"),
    ],
)
def test_other_arrays_are_refused_with_the_cause(tmp_path, content, cause):
    np.savez_compressed(tmp_path / "a.npz", **content)
    with pytest.raises(InputError, match=cause):
        list(read_drawings(tmp_path / "a.npz"))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"airglyph_format": 2}, "upgrade"),
        ({"stroke_offsets": [0, 5, 4]}, "never fall"),
        ({"drawing_offsets": [0, 1, 9]}, "from 0 to 2"),
        ({"fields": np.frombuffer(b"[1, 2]", np.uint8)}, "2 objects"),
    ],
)
def test_a_layout_that_is_newer_or_does_not_add_up_is_refused(tmp_path, change, cause):
    write_npz([Drawing((LINE,))] * 2, tmp_path / "a.npz")
    rewrite(tmp_path / "a.npz", **change)
    with pytest.raises(InputError, match=cause):
        list(read_drawings(tmp_path / "a.npz"))


def test_a_drawing_over_the_limit_is_refused_before_it_is_built(tmp_path):
    write_npz([Drawing((LINE,)), Drawing((LINE,) * 2001)], tmp_path / "a.npz")
    with pytest.raises(InputError, match="drawing 2 is over the limit"):
        next(read_each(tmp_path / "a.npz"))


def test_a_claimed_shape_is_not_believed(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.npz", "w") as archive, archive.open("images.npy", "w") as file:
        header = {"descr": "<f8", "fortran_order": False, "shape": (10**6, 4000, 4000)}
        np.lib.format.write_array_header_1_0(file, header)
    with pytest.raises(InputError, match="that it claims"):
        list(read_drawings(tmp_path / "a.npz"))


def test_a_file_that_unpacks_hugely_is_refused(tmp_path):
    np.savez_compressed(tmp_path / "a.npz", images=np.zeros((40_000, 64, 64), np.uint8))
    with pytest.raises(InputError, match="unpacks to"):
        next(read_each(tmp_path / "a.npz"))


def test_any_damage_gives_an_input_error_or_the_same_drawing(tmp_path):
    path = tmp_path / "a.npz"
    write_npz([Drawing((LINE,))], path)
    whole, refused = path.read_bytes(), 0
    for at in range(0, len(whole), 5):
        path.write_bytes(whole[:at] + bytes([whole[at] ^ 0x55]) + whole[at + 1 :])
        try:
            [read] = read_drawings(path)
            np.testing.assert_array_equal(read.strokes, [LINE])
        except InputError:
            refused += 1
    assert refused > len(whole) / 20


@pytest.mark.parametrize("colour", [(200, 100, 50), (200, 100, 50, 25)])
def test_colours_keep_their_order(tmp_path, colour):
    np.savez(tmp_path / "a.npz", images=np.full((1, 6, 6, len(colour)), colour, np.uint8))
    (read,) = read_drawings(tmp_path / "a.npz")
    assert Image.open(io.BytesIO(read.image)).getpixel((0, 0)) == colour
