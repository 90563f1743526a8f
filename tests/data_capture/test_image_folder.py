import re
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from airglyph_capture.drawings import read_drawings, read_each
from airglyph_capture.folder_index import INDEX_NAME, folder_names
from airglyph_capture.image_folder import write_folder
from airglyph_protocol.drawing import Drawing
from airglyph_protocol.errors import InputError
from airglyph_protocol.limits import MAX_MESSAGE_BYTES

LABELS = ["=1+1", "../x", "<b>", "CON", "nul.txt", "007", "Ω", "ω", "a", "A", ".", "..", "a.", "a ", "/", "é"]
LABELS += ["e\u0301", "C:\\x", "語" * 200, "語" * 199, INDEX_NAME]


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


def test_drawings_files_beside_images_are_read_and_other_tables_are_reported(tmp_path, caplog):
    (tmp_path / "sub").mkdir()
    (tmp_path / "sub" / "a.jsonl").write_text('{"label": "dash", "strokes": [[[0, 0], [9, 0]]]}')
    assert [d.label for d in read_drawings(tmp_path)] == ["dash"]
    fill(tmp_path, "or/a.png", "or/a.xml", "labels.csv")
    (tmp_path / "boxes.csv").write_text("label,x,y,width,height\nbox,0,0,9,9\n")
    (tmp_path / "ink.csv").write_text("label,stroke,x,y\ndot,1,0,0\n")
    (tmp_path / "metadata.jsonl").write_text('{"file_name": "or/a.png"}')
    assert [d.label for d in read_drawings(tmp_path)] == ["dot", "or", "dash"]
    (message,) = caplog.messages
    assert re.search(r"boxes.csv: passing over .*\(4 in all\)", message)


def test_any_label_and_writer_comes_back_and_stays_inside(tmp_path):
    drawings = [Drawing((), b"%d" % n, label, label, {"angle": n}) for n, label in enumerate([*LABELS, None])]
    write_folder(drawings, tmp_path / "out")
    assert [path.name for path in tmp_path.iterdir()] == ["out"]
    for folder in (tmp_path / "out", tmp_path):
        read = {d.image: (d.label, d.writer, d.extra) for d in read_drawings(folder)}
        assert read == {d.image: (d.label, d.writer, d.extra) for d in drawings}


@settings(derandomize=True, max_examples=100)
@given(st.sets(st.text(min_size=1) | st.text("aAıIiſsßΩωΩ~2_. ", min_size=1, max_size=2)))  # noqa: RUF001
def test_folder_names_are_safe_and_distinct_on_every_file_system(labels):
    names = list(folder_names([*labels, *LABELS]).values())
    for fold in (str.upper, str.casefold):
        assert len({unicodedata.normalize("NFD", fold(name)) for name in names}) == len(names)
    for name in names:
        assert not re.search(r'[<>:"/\\|?*.\s\x00-\x1f]|^(con|nul|prn|aux|com\d|lpt\d)$', name, re.I)
        assert 0 < len(name.encode()) <= 200


def test_safe_labels_are_their_own_names():
    assert folder_names(["A", "Diode", "a", "a."]) == {"a": "a", "A": "A~2", "Diode": "Diode", "a.": "a_"}


def test_moving_an_image_relabels_it_and_keeps_its_writer(tmp_path):
    write_folder([Drawing((), b"\xff\xd8", "<", "P01"), Drawing((), b"2", "é.", "P02")], tmp_path)
    moved = (tmp_path / "é_").rename(tmp_path / "e\u0301_")
    (tmp_path / "_" / "000001-P01.jpg").rename(moved / "000001-P01.jpg")
    assert [(d.label, d.writer) for d in read_drawings(tmp_path)] == [("é.", "P01"), ("é.", "P02")]


def test_a_folder_with_files_is_never_written_into(tmp_path):
    fill(tmp_path, "notes.txt")
    with pytest.raises(InputError, match="not an empty folder"):
        write_folder([Drawing(image=b"1")], tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]


@pytest.mark.parametrize("name", ["", "new"])
def test_a_failed_write_leaves_nothing(tmp_path, name):
    with pytest.raises(InputError, match="no image"):
        write_folder([Drawing(image=b"1", label="a"), Drawing()], tmp_path / name)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("text", "cause"),
    [('{"version": 2, "labels": 1}', "upgrade"), ("{", "damaged"), ('{"labels": 1}', "damaged")],
)
def test_a_bad_index_is_refused_rather_than_giving_wrong_labels(tmp_path, text, cause):
    fill(tmp_path, "_/a.png")
    (tmp_path / INDEX_NAME).write_text(text)
    with pytest.raises(InputError, match=cause):
        list(read_each(tmp_path))
