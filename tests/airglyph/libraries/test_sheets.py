import numpy as np
import pytest
from PIL import Image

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
