"""Replaying a file from start to end, as `airglyph replay` and the pytest fixture do."""

from contextlib import ExitStack
from pathlib import Path

from airglyph.evaluation.replay import Replay, check_playable, play
from airglyph.evaluation.replay_boards import stored_rows
from airglyph.evaluation.replay_origin import find_origin
from airglyph.loading import load_recognizer
from airglyph.recognizers.methods import Method
from airglyph.server.running import running_server
from airglyph_capture.boards import open_boards
from airglyph_capture.recording import is_recording
from airglyph_protocol import DEFAULT_TIMEOUT
from airglyph_protocol.errors import InputError


def replay_file(
    path: Path | str,
    *,
    address: str | None = None,
    model: Path | str | None = None,
    library: Path | str | None = None,
    method: Method | None = None,
    paced: bool = False,
    min_accuracy: float | None = None,
    timeout: float = DEFAULT_TIMEOUT,
    data_dir: Path | None = None,
) -> Replay:
    """Play `path` against `address`, or else against a server of its own."""
    path, model = Path(path), None if model is None else Path(model)
    library = str(library.absolute()) if isinstance(library, Path) else library
    if address is not None and (model, library, method) != (None, None, None):
        raise InputError("the server at --address has its own model, so give no model, library or method")
    check_playable(path, data_dir)
    store = None
    with ExitStack() as stack:
        if address is None:
            if model is None and library is None and is_recording(path):
                model, library, recorded_method = find_origin(path)
                method = method or recorded_method
            recognizer = load_recognizer(model, library, method or Method())
            store = stack.enter_context(open_boards(None))
            if is_recording(path):
                store.restore(stored_rows(path), str(path))
            address = stack.enter_context(running_server(recognizer, store=store))
        return play(
            path,
            address,
            store=store,
            paced=paced,
            min_accuracy=min_accuracy,
            timeout=timeout,
            data_dir=data_dir,
        )
