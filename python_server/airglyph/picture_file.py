"""Saving a Matplotlib figure. Checking its file's name does not load Matplotlib."""

from pathlib import Path
from typing import TYPE_CHECKING

from airglyph_capture.atomic import write_atomically
from airglyph_protocol.errors import InputError

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def picture_format(path: Path) -> str:
    """The format that the file's ending names. Raises `InputError`."""
    if (ending := path.suffix.lower()[1:]) not in ("png", "svg", "pdf"):
        raise InputError(f"{path}: a picture's name must end in .png, .svg or .pdf")
    return ending


def save_figure(figure: "Figure", path: Path) -> None:
    """In the format that the file's ending names. Raises `InputError`."""
    ending = picture_format(path)
    with write_atomically(path) as file:
        figure.savefig(file, format=ending)
