"""The `airglyph` command. Each command imports what it needs when it runs, so that help is instant."""

import io
import sys
from importlib import import_module

from airglyph.cli import heap
from airglyph.cli.interruption import interruptible
from airglyph.cli.windows_paths import expanding_paths
from airglyph.plain_text import printable
from airglyph_protocol.errors import InputError

COMMANDS = (
    "serve",
    "codes",
    "demo",
    "train",
    "recognize",
    "similar",
    "evaluate",
    "replay",
    "poses",
    "pretrain",
    "bench",
)
GROUPS = ("board", "library", "lessons", "people", "dataset", "study")
ON_WINDOWS = sys.platform == "win32"


@interruptible()
def main() -> None:
    heap.collect_seldom()
    import typer

    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    app = typer.Typer(
        help="Recognise symbols drawn on a VR whiteboard.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    for name in COMMANDS:
        app.command(name)(getattr(import_module(f"airglyph.cli.{name}"), name))
    groups = {name: getattr(import_module(f"airglyph.cli.{name}"), name) for name in GROUPS}
    for name, group in groups.items():
        app.add_typer(group, name=name)
    if ON_WINDOWS:
        for command in (each for group in (app, *groups.values()) for each in group.registered_commands):
            command.callback = command.callback and expanding_paths(command.callback)
    try:
        app(prog_name="airglyph", windows_expand_args=False)
    except (InputError, OSError) as error:
        sys.exit("\n".join(map(printable, f"airglyph: {error}".split("\n"))))
    except MemoryError as error:
        sys.exit(f"airglyph: out of memory. {error}")
