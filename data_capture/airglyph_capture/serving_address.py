"""The file in a data folder that says where the server that has the folder listens."""

from pathlib import Path

from airglyph_capture.atomic import write_atomically

_FILE_NAME = "server.address"


def note_serving_address(data_dir: Path, address: str) -> None:
    """For a server that has just opened the folder's boards."""
    with write_atomically(data_dir / _FILE_NAME) as file:
        file.write(address.encode())


def serving_address(data_dir: Path) -> str | None:
    """Where the boards' owner listens, if it is a server. It means nothing unless they are in use."""
    path = data_dir / _FILE_NAME
    return path.read_text(encoding="utf-8") if path.exists() else None


def forget_serving_address(data_dir: Path) -> None:
    (data_dir / _FILE_NAME).unlink(missing_ok=True)
