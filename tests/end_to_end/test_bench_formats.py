from airglyph.evaluation.bench.corpus import Corpus
from airglyph.evaluation.bench.formats import ROWS, measure
from airglyph_capture.formats import FORMATS


def test_every_format_that_is_written_has_a_row(shapes, tmp_path):
    written = {(*kind.endings, "")[0] for kind in FORMATS if kind.writer}
    assert written <= {row.ending for row in ROWS}
    for row in ROWS:
        row.write(shapes[:1], path := tmp_path / f"a{row.ending}")
        assert list(row.read(path))


def test_a_row_gives_time_and_memory_for_each_size_and_the_growth(shapes):
    row = ROWS[0]._replace(sizes={"points": (5, 50)})
    figures = list(measure(Corpus("shapes", shapes, []), [row]))
    assert [figure.unit for figure in figures] == ["ms", "MB", "ms", "MB", "x"] * 2
    assert figures[5].name == "Reading JSON Lines by points, 5 points"
    assert all(figure.value > 0 for figure in figures)
