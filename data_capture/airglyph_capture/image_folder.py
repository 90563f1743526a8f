"""Images of drawings: one file, or a folder whose sub-folders are named for their labels."""

from collections.abc import Iterator
from pathlib import Path

from airglyph_protocol.drawing import Drawing
from airglyph_protocol.errors import InputError
from airglyph_protocol.limits import MAX_MESSAGE_BYTES

ENDINGS = (".png", ".jpg", ".jpeg", ".bmp", ".gif", ".tif", ".tiff", ".webp", ".pbm", ".pgm", ".ppm")


def read_image(path: Path) -> Iterator[Drawing | InputError]:
    """One image as a drawing with no label. It is not decoded."""
    yield _drawing(path, None)


def read_folder(folder: Path) -> Iterator[Drawing | InputError]:
    """Every image under `folder`, sorted by name at each level, labelled by its topmost sub-folder.

    Images in `folder` itself have no label. Hidden files and folders, and other files, are passed over.
    """
    for path in _images_under(folder, frozenset()):
        *sub_folders, _ = path.relative_to(folder).parts
        try:
            yield _drawing(path, sub_folders[0] if sub_folders else None)
        except OSError as error:
            yield InputError(error.strerror or str(error)).at(str(path))


def _images_under(folder: Path, ancestors: frozenset[Path]) -> Iterator[Path]:
    """Links are followed, except one that leads back to a folder in `ancestors`."""
    if (real := folder.resolve()) in ancestors:
        return
    for path in sorted(folder.iterdir(), key=lambda entry: entry.name):
        if path.name.startswith("."):
            continue
        if path.is_dir():
            yield from _images_under(path, ancestors | {real})
        elif path.suffix.lower() in ENDINGS:
            yield path


def _drawing(path: Path, label: str | None) -> Drawing | InputError:
    if path.stat().st_size > MAX_MESSAGE_BYTES:
        message = f"the image is over the limit of {MAX_MESSAGE_BYTES:,} bytes"
        return InputError(message, "too_large").at(str(path))
    return Drawing(image=path.read_bytes(), label=label, source=str(path))
