"""Noting in a recording which library or model served it, and finding that again."""

from pathlib import Path, PureWindowsPath

import msgspec

from airglyph.classroom.teaching import library_places
from airglyph.libraries.library import library_names
from airglyph.recognizers.methods import Method
from airglyph_capture.recording import ServedBy, read_header
from airglyph_protocol.errors import InputError


def describe_origin(model: Path | None, library: str, method: Method) -> ServedBy:
    """Paths are made absolute, so that a replay works from any folder."""
    if model is not None:
        return ServedBy(model=model.resolve().as_posix())
    return ServedBy(",".join(library_places(library)), msgspec.to_builtins(method))


def find_origin(recording: Path) -> tuple[Path | None, str | None, Method]:
    """The model, or the library and method, that served `recording`."""
    served_by = read_header(recording).served_by
    if served_by.model is not None:
        return _locate(served_by.model, recording), None, Method()
    library = served_by.library
    if library is not None:
        parts = library_names(library)
        library = ",".join(str(_locate(part, recording)) if "/" in part else part for part in parts)
    try:
        return None, library, msgspec.convert(served_by.method, Method)
    except msgspec.ValidationError as error:
        raise InputError(f"the recorded method is not known here: {error}").at(str(recording)) from None


def _locate(noted: str, recording: Path) -> Path:
    """Where it was, or else beside the recording, for the two may have been moved together."""
    for path in (Path(noted), recording.resolve().parent / PureWindowsPath(noted).name):
        if path.exists():
            return path
    raise InputError(
        f"its source, {noted}, is neither there nor beside the recording; give --model or --library"
    ).at(str(recording))
