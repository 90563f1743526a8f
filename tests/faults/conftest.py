import pytest

from airglyph.evaluation.bench.bombs import capped_server
from airglyph.recognizers.methods import Method
from airglyph.recognizers.model_file import save_model
from airglyph_protocol.drawing import Drawing, as_strokes


@pytest.fixture(scope="session")
def lines():
    shapes = {"flat": [[0, 0], [9, 1]], "bent": [[0, 0], [0, 9], [9, 9]]}
    return [Drawing(as_strokes([line]), label=label) for label, line in shapes.items()]


@pytest.fixture(scope="session")
def servers(tmp_path_factory, lines):
    """`airglyph serve` with a memory cap, by whether it has `--lan`."""
    model = tmp_path_factory.mktemp("lines") / "model"
    save_model(Method().build().fit(lines * 3), model)
    with (
        capped_server("--model", model, lan=False) as plain,
        capped_server("--model", model, lan=True) as lan,
    ):
        yield {False: plain, True: lan}
