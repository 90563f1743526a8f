import subprocess
import sys
import time

import numpy as np
import pytest
from PIL import Image

from airglyph.evaluation.bench.processes import sampling_memory
from airglyph.libraries.library import load_library
from airglyph.libraries.sheets import save_contact_sheet
from airglyph_protocol.errors import InputError


@pytest.mark.filterwarnings("error")
def test_every_label_is_drawn_as_itself(make_library, tmp_path):
    pictures = set()
    for label in ["阀", "泵", "\U00013000", "$\\frac$", "<b>"]:
        library = load_library(make_library(f"format = 1\n[symbols.'{label}']\nforms = ['tick.svg']"))
        save_contact_sheet(library, tmp_path / "sheet.png")
        with Image.open(tmp_path / "sheet.png") as picture:
            pictures.add(np.asarray(picture).tobytes())
    assert len(pictures) == 5


def test_a_name_that_is_no_picture_is_refused(make_library, tmp_path):
    with pytest.raises(InputError, match=r"must end in \.png"):
        save_contact_sheet(load_library(make_library()), tmp_path / "library.toml")


FULL_SHEET = """
import pathlib, numpy
from airglyph.libraries.sheets import Card, save_cards
cards = [Card(str(n), "note", [([numpy.eye(2)], "black")]) for n in range(200)]
save_cards("Title", cards, pathlib.Path("sheet.png"))
"""


def test_a_sheet_of_200_cards_takes_under_a_gigabyte(tmp_path):
    with (
        subprocess.Popen([sys.executable, "-c", FULL_SHEET], cwd=tmp_path) as process,
        sampling_memory(process.pid) as megabytes,
    ):
        while process.poll() is None and max(megabytes) < 1000:
            time.sleep(0.02)
        process.kill()
    assert 0 < max(megabytes) < 1000
    assert (tmp_path / "sheet.png").exists()
