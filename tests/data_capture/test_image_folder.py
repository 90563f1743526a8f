import pytest

from airglyph_capture.drawings import read_drawings, read_each
from airglyph_protocol.errors import InputError
from airglyph_protocol.limits import MAX_MESSAGE_BYTES


def fill(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(name.encode())


def test_images_come_sorted_and_labelled_by_sub_folder(tmp_path):
    fill(tmp_path, "or/b.PNG", "or/a.jpg", "and/p07/c.png", "loose.png")
    fill(tmp_path, "or/._a.jpg", "or/Thumbs.db", ".cache/d.png", "notes.txt")
    assert [(d.label, d.image) for d in read_drawings(tmp_path)] == [
        ("and", b"and/p07/c.png"),
        (None, b"loose.png"),
        ("or", b"or/a.jpg"),
        ("or", b"or/b.PNG"),
    ]


def test_one_image_is_one_drawing(tmp_path):
    fill(tmp_path, "Board.JPEG")
    [drawing] = read_drawings(tmp_path / "Board.JPEG")
    assert (drawing.image, drawing.label) == (b"Board.JPEG", None)
    assert drawing.source == str(tmp_path / "Board.JPEG")


def test_an_oversize_image_does_not_stop_the_rest(tmp_path):
    fill(tmp_path, "b.png")
    (tmp_path / "a.png").write_bytes(bytes(MAX_MESSAGE_BYTES + 1))
    error, drawing = read_each(tmp_path)
    assert (error.code, drawing.image) == ("too_large", b"b.png")


def test_a_link_back_to_the_top_is_not_followed(tmp_path):
    fill(tmp_path, "or/a.png")
    try:
        (tmp_path / "or" / "top").symlink_to(tmp_path, target_is_directory=True)
    except OSError:
        pytest.skip("this account cannot make links")
    assert len(list(read_drawings(tmp_path))) == 1


def test_a_folder_without_images_is_refused(tmp_path):
    fill(tmp_path, "notes.txt")
    with pytest.raises(InputError, match="no drawings"):
        list(read_each(tmp_path))
