"""`airglyph people`."""

import stat
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from airglyph.cli import options
from airglyph.cli.console import showing_progress
from airglyph.plain_text import printable
from airglyph.progress import track
from airglyph_protocol.errors import InputError

if TYPE_CHECKING:
    from airglyph.recognizers.signature.estimator import SignatureRecognizer

people = typer.Typer(help="List, enrol and remove the people in a signature model.", no_args_is_help=True)

Model = Annotated[Path, typer.Argument(metavar="MODEL", help="A model made by `train --method signature`.")]


@people.command("list")
def list_people(model: Model) -> None:
    """Print each person, after their number of signatures."""
    for person, count in _load(model).enrolments().items():
        print(printable(f"{count:6}  {person}"))


@people.command()
def enrol(
    model: Model,
    data: options.DataArgument,
    person: Annotated[
        str | None, typer.Option("--as", metavar="NAME", help="Whose they are. [default: each one's label]")
    ] = None,
    data_dir: options.DataDirOption = None,
) -> None:
    """Add signatures to MODEL, of new people or known ones."""
    from airglyph.classroom.names import label_for
    from airglyph_capture.drawings import read_drawings

    before = _load(model)
    with showing_progress():
        drawings = list(track(read_drawings(data, data_dir), "Reading drawings"))
    if person is not None:
        label = label_for(person, before.symbols_)
        drawings = [replace(drawing, label=label) for drawing in drawings]
    with showing_progress():
        after = before.taught(drawings)
    _save(after, model)
    new = len(after.classes_) - len(before.classes_)
    print(printable(f"Enrolled in {model} (signatures: {len(drawings):,}, new people: {new:,})"))


@people.command()
def remove(
    model: Model,
    names: Annotated[list[str], typer.Argument(metavar="NAME...", help="As `list` shows them.")],
) -> None:
    """Take people's names and signatures out of MODEL, for good."""
    before = _load(model)
    after = before.without(names)
    _save(after, model)
    count = sum(before.enrolments().values()) - sum(after.enrolments().values())
    print(printable(f"Removed from {model} (people: {len(set(names)):,}, signatures: {count:,})"))


def _load(model: Path) -> "SignatureRecognizer":
    from airglyph.recognizers.model_file import load_model
    from airglyph.recognizers.signature.estimator import SignatureRecognizer

    if not isinstance(recognizer := load_model(model), SignatureRecognizer):
        raise InputError(f"{model} is not a signature model; `airglyph train --method signature` makes one")
    return recognizer


def _save(recognizer: "SignatureRecognizer", model: Path) -> None:
    """Through any link, so that no copy stays behind it, and with the permissions that the file had."""
    from airglyph.recognizers.model_file import save_model

    mode = stat.S_IMODE(model.stat().st_mode)
    save_model(recognizer, model.resolve())
    model.chmod(mode)
