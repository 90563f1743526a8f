"""`airglyph serve`."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from airglyph.cli import options
from airglyph.cli.serving import LanOption, PortOption, WebPortOption, serving
from airglyph.loading import DEFAULT_LIBRARY
from airglyph_protocol import DEFAULT_PORT


def serve(
    port: PortOption = DEFAULT_PORT,
    web_port: WebPortOption = None,
    lan: LanOption = False,
    library: options.LibraryOption = None,
    model: options.ModelOption = None,
    method: options.MethodOption = None,
    hidden: options.HiddenOption = None,
    members: options.MembersOption = None,
    combine: options.CombineOption = None,
    turn: options.TurnOption = None,
    data_dir: options.DataDirOption = None,
    record: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write requests and replies to a new file, for `replay`."),
    ] = None,
) -> None:
    """Keep boards, answer strokes and screenshots, and serve the page, until Ctrl-C."""
    from threadpoolctl import threadpool_limits

    from airglyph.classroom.learner import Learner
    from airglyph.classroom.teaching import subject_of
    from airglyph.server.board_service import BoardService
    from airglyph_capture.boards import open_boards
    from airglyph_capture.database import default_data_dir
    from airglyph_capture.recording import Recorder
    from airglyph_capture.serving_address import note_serving_address

    settings = options.chosen_method(method, hidden, members, combine, turn)
    folder = data_dir or default_data_dir()
    # The ports and the files come before the slow fit, so that a clash is reported at once.
    with serving(port, web_port, lan, folder) as (venue, stack):
        store = stack.enter_context(open_boards(folder))
        note_serving_address(folder, venue.ports.address)
        recorder = None
        if record:
            from airglyph.evaluation.replay_origin import describe_origin

            origin = describe_origin(model, library or DEFAULT_LIBRARY, settings)
            recorder = stack.enter_context(Recorder(record, origin))
        recognizer = options.chosen_recognizer(model, library, settings)
        if recognizer.early_:
            # Hints multiply so often that BLAS's other threads would never stop spinning between them.
            stack.enter_context(threadpool_limits(1, user_api="blas"))
        learner = Learner(store, recognizer, subject_of(model, library or DEFAULT_LIBRARY))
        make_service = partial(BoardService, learner, data_dir=folder)
        venue.run(make_service, f"{len(learner.recognizer.classes_)} symbols", recorder)
