from pathlib import Path

import pytest

from airglyph_capture.drawings import read_drawings, write_drawings
from airglyph_capture.formats import FORMATS, MATLAB
from airglyph_protocol.drawing import Drawing, as_strokes

PAGE = (Path(__file__).parents[2] / "docs" / "data.md").read_text("utf-8")
ENDINGS = [ending for each in FORMATS if each.writer and each != MATLAB for ending in each.endings]


def test_the_manual_names_every_ending_of_a_file_of_drawings():
    endings = [ending for each in FORMATS if each.name != "image" for ending in each.endings]
    assert not [ending for ending in endings if f"`{ending}`" not in PAGE]


@pytest.mark.parametrize("ending", ENDINGS)
def test_strokes_and_label_come_back_from_every_format_that_holds_strokes(tmp_path, ending):
    path, points = tmp_path / f"a{ending.upper()}", [[0, 0.5], [2, 1]]
    write_drawings([Drawing(as_strokes([points]), label="dash")], path)
    (drawing,) = read_drawings(path)
    assert (drawing.label, [stroke.tolist() for stroke in drawing.strokes]) == ("dash", [points])
