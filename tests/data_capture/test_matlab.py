import io
import struct
import zlib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from scipy.io import loadmat, savemat

from airglyph_capture import matlab
from airglyph_capture.drawings import read_drawings, read_each
from airglyph_capture.matlab import write_mat
from airglyph_protocol.drawing import Drawing
from airglyph_protocol.errors import InputError

RAMP = (np.arange(64 * 64).reshape(64, 64) % 251).astype(np.uint8)
LABELS = ["=1+1", "../x", "007", "Ω", "a", "A", "two ", "𝒙", "é" * 200]  # noqa: RUF001
BARS = np.zeros((5, 7, 3))
BARS[1, :4] = 1


def pixels(drawing):
    return np.asarray(Image.open(io.BytesIO(drawing.image)))


def saved(**variables):
    file = io.BytesIO()
    savemat(file, variables)
    return file.getvalue()


def test_scipy_finds_the_papers_layout(tmp_path):
    write_mat([Drawing(label=label) for label in "bab"], tmp_path / "a.mat", lambda _: RAMP)
    data = loadmat(tmp_path / "a.mat")
    assert data["gt_data"].tolist() == [[2, 1, 2]]
    assert [name.item() for name in data["label_names"][0]] == ["a", "b"]
    np.testing.assert_allclose(data["img_data"], np.dstack([RAMP / 255] * 3), atol=1e-7)


def test_pixels_labels_and_writers_come_back(tmp_path):
    names = [*zip(LABELS, reversed(LABELS), strict=True), (None, None)]
    write_mat([Drawing(label=a, writer=b) for a, b in names], tmp_path / "a.mat", lambda _: RAMP)
    write_mat(read_drawings(tmp_path / "a.mat"), tmp_path / "b.mat")
    drawings = list(read_drawings(tmp_path / "b.mat"))
    assert [(d.label, d.writer) for d in drawings] == names
    np.testing.assert_array_equal(pixels(drawings[-1]), RAMP)


@pytest.mark.parametrize("compressed", [False, True])
@pytest.mark.parametrize(
    "images", [BARS, BARS > 0, (BARS * 255).astype(np.uint8), BARS * 1.1 - 0.05, BARS[:, :, None]]
)
def test_the_papers_two_variables_are_enough(tmp_path, images, compressed):
    variables = {"notes": {"by": "x"}, "gt_data": [[30.0, 1, 7]], "img_data": images}
    savemat(tmp_path / "a.mat", variables, do_compression=compressed)
    drawings = list(read_drawings(tmp_path / "a.mat"))
    assert [d.label for d in drawings] == ["30", "1", "7"]
    np.testing.assert_array_equal(pixels(drawings[2]), BARS[:, :, 2] * 255)


@pytest.mark.parametrize("labels", [["or", "and", "Ω"], np.array(["or", "and", "Ω"], object)])
def test_labels_may_be_text(tmp_path, labels):
    savemat(tmp_path / "a.mat", {"img_data": BARS, "gt_data": labels})
    assert [d.label for d in read_drawings(tmp_path / "a.mat")] == ["or", "and", "Ω"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM" + bytes(384) + b"\x89HDF", "v7.3.*'-v7'"),
        (b"label,x,y", "not a MAT-file"),
        (saved(X=BARS), "no variable img_data.*'X'"),
        (saved(img_data=BARS, gt_data=[1, 2]), "gt_data is 1 x 2 and img_data is 5 x 7 x 3"),
        (saved(img_data=BARS, gt_data=[1, 2, 3], label_names=["a", "b"]), "holds 3, which is no index"),
        (saved(img_data=BARS, gt_data=[0, 1, 1], label_names=["a", "b"]), "counts from 1"),
        (saved(img_data=BARS * 1j), "real numbers"),
        (saved(img_data=BARS, airglyph_format=2), "upgrade"),
        (saved(img_data=BARS)[:-9], "cut short"),
        (saved(img_data=np.zeros((0, 0, 2**30))), "over the limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_files_are_refused_with_the_cause(tmp_path, content, cause):
    (tmp_path / "a.mat").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        list(read_drawings(tmp_path / "a.mat"))


def test_a_variable_that_unpacks_hugely_is_refused_unread(tmp_path):
    packed = zlib.compress(struct.pack("=II", 14, 2**31) + bytes(2**16))
    (tmp_path / "a.mat").write_bytes(saved() + struct.pack("=II", 15, len(packed)) + packed)
    with pytest.raises(InputError, match="unpacks to"):
        next(read_each(tmp_path / "a.mat"))


def test_more_images_than_matlab_can_load_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(matlab, "MAX_IMAGES", 2)
    with pytest.raises(InputError, match="at most"):
        write_mat([Drawing()] * 3, tmp_path / "a.mat", lambda _: RAMP)
    assert not list(tmp_path.iterdir())


SMALL = saved(img_data=BARS[:2, :2, :1], gt_data=1, label_names=np.array(["ab"], object), writer_data="w")


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.integers(124, len(SMALL) - 1), st.integers(0, 255))
def test_any_damage_gives_an_input_error_or_one_drawing(tmp_path_factory, at, byte):
    path = tmp_path_factory.getbasetemp() / "damaged.mat"
    path.write_bytes(SMALL[:at] + bytes([byte]) + SMALL[at + 1 :])
    try:
        items = list(read_each(path))
    except InputError as error:
        items = [error]
    assert len(items) == 1
