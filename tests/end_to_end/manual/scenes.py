"""What each page takes for granted: its files, the names in its samples, and a running server.

Every drawing is simulated. A page that is not here starts in an empty folder.
"""

from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image

from airglyph.classroom.teaching import open_learner
from airglyph.ink.geometry import rotate
from airglyph.ink.pixels import to_pixels
from airglyph.libraries.fitting import fit_library, simulate
from airglyph.libraries.library import load_library
from airglyph.recognizers.methods import Method, Recipe
from airglyph.recognizers.model_file import save_model
from airglyph.server.running import running_server
from airglyph_capture.boards import open_boards
from airglyph_capture.database import default_data_dir
from airglyph_capture.drawings import write_drawings
from airglyph_capture.formats import Format
from airglyph_protocol.board_client import BoardClient
from airglyph_protocol.drawing import Drawing
from airglyph_protocol.messages import Change
from airglyph_protocol.study_client import StudyClient

SVGS = {
    "valve.svg": '<path d="M-50 0H-30M30 0H50M-30 -20V20L30 -20V20Z"/>',
    "pump.svg": '<circle r="40"/><path d="M0 -40L40 0L0 40"/>',
    "sketch.svg": '<path d="M-30 -20V20L30 -20V20ZM0 0V-35M-15 -35H15"/>',
}
SCENES = {}


def scene(*pages):
    return lambda prepare: SCENES.update(dict.fromkeys(pages, prepare)) or prepare


@cache
def drawn(per_symbol=12, seed=1):
    whole, labels = load_library("electrical"), ("resistor", "capacitor", "diode")
    return simulate(replace(whole, symbols={key: whole.symbols[key] for key in labels}), per_symbol, seed)


@cache
def technical():
    return fit_library(load_library("technical"), Method())


def fit_libraries_roughly(reader):
    """From the fewest drawings allowed, and into a cache that no other test reads."""
    reader.fixture("monkeypatch").setattr("airglyph.libraries.fitting._EXEMPLARS", 0)
    reader.fixture("monkeypatch").setenv("AIRGLYPH_CACHE", str(Path("cache").absolute()))


def import_dataset(reader, name, drawings, *options):
    write_drawings(drawings, "imported.jsonl")
    reader.airglyph("dataset", "import", "imported.jsonl", "--name", name, *options)


def draw(address):
    with BoardClient(address, writer="desk-1") as board:
        board.draw(drawn()[0].strokes)
        board.validate()
        board.choose(0)


@scene("README.md", "docs/boards.md")
def with_a_server(reader):
    address = reader.enter_context(running_server(technical()))
    reader.server_for = lambda _: address


@scene(
    "docs/data.md",
    "docs/evaluate.md",
    "docs/methods.md",
    "docs/methods/legendre-sobolev.md",
    "docs/methods/similar.md",
    "docs/preprocessing.md",
)
def with_drawings(reader, every=1):
    for name in ("symbols.jsonl", "drawings.jsonl"):
        write_drawings(drawn()[::every], name)
    write_drawings(drawn(1, seed=2), "new.jsonl")
    Image.fromarray(to_pixels(drawn()[0])).save("photo.png")
    reader.names.update(drawing=drawn()[0], strokes=[stroke[:, :2] for stroke in drawn()[0].strokes])


@scene("docs/methods/early.md")
def with_few_drawings(reader):
    with_drawings(reader, every=4)


@scene("docs/datasets.md")
def with_files_to_import(reader):
    write_drawings(drawn(1, seed=3), "lab2.jsonl")
    write_drawings(drawn(72), "train.jsonl.gz")
    Path("more").mkdir()
    write_drawings(drawn(1, seed=2), "more/p07.inkml")


@scene("docs/architecture.md")
def inside_the_modules_that_it_names(reader):
    reader.names.update(Recipe=Recipe, Format=Format, Change=Change)


@scene("docs/quality.md")
def with_a_dataset(reader):
    import_dataset(reader, "symbols", [*drawn(), drawn()[0]])


@scene("unity_client/Headless/README.md")
def after_the_simulated_study(reader):
    import_dataset(reader, "symbols", drawn(), "--data-dir", "simulated")


@scene("docs/libraries.md")
def with_svg_files(reader):
    fit_libraries_roughly(reader)
    for name, shapes in SVGS.items():
        frame = 'xmlns="http://www.w3.org/2000/svg" viewBox="-60 -60 120 120" fill="none" stroke="black"'
        Path(name).write_text(f"<svg {frame}>{shapes}</svg>")


@scene("docs/methods/lines.md")
def with_a_slanted_word(reader):
    fit_libraries_roughly(reader)
    letters = load_library("letters")
    word = [
        np.add(line, (70 * at, 0))
        for at, label in enumerate("slant")
        for line in letters.symbols[label].forms[0]
    ]
    reader.names["strokes"] = strokes = rotate(word, -40)
    write_drawings([Drawing(tuple(strokes))], "words.jsonl")
    address = reader.enter_context(running_server(fit_library(letters, Method())))
    reader.server_for = lambda _: address


@scene("docs/methods/signatures.md")
def with_signatures(reader):
    write_drawings(reader.fixture("signatures")(range(6), 10), "staff.jsonl")
    write_drawings(reader.fixture("signatures")(range(2), 1, seed=1), "today.jsonl")


@scene("docs/replay.md")
def with_a_new_model(reader):
    Path("tests").mkdir()
    write_drawings(drawn(4, seed=2), "tests/test.jsonl")
    save_model(Method().build().fit(drawn(72)), "new.model")
    reader.while_serving = draw


@scene("docs/saving.md")
def with_a_stored_board(reader):
    with open_boards(default_data_dir()) as store, running_server(technical(), store=store) as address:
        draw(address)


@scene("docs/teaching.md")
def with_lessons(reader):
    with open_learner("technical") as learner:
        for drawing in drawn()[:2]:
            learner.teach("resistor", drawing)
        learner.teach("Valve", drawn()[-1])
        learner.teach("diode", drawn()[-2], writer="desk-1")
    with_a_server(reader)


@scene("data_capture/README.md")
def with_a_participant(reader):
    def take_part(address):
        with StudyClient(address, writer="seat-1") as seat:
            seat.consent()
            for drawing in drawn()[:10]:
                if seat.prompt.stage == "break":
                    seat.proceed()
                seat.draw(drawing.strokes)
                seat.submit()

    reader.while_serving = take_part


@scene("protocol/README.md")
def with_a_server_and_a_study(reader):
    reader.airglyph("study", "new", "pilot.toml", "--from", "word")
    study = reader.fixture("start_server")(command=["study", "run", "pilot.toml"]).address
    board = reader.enter_context(running_server(technical()))
    reader.server_for = lambda sample: study if "StudyClient" in sample.text else board
