"""Options that several commands share, and the recogniser that they describe."""

from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from airglyph.cli.console import showing_progress
from airglyph.loading import DEFAULT_LIBRARY, load_recognizer
from airglyph.recognizers.methods import Method, MethodName, Rule, Turn
from airglyph_capture.formats import READ_ENDINGS
from airglyph_protocol.errors import InputError

if TYPE_CHECKING:
    from airglyph.recognizers.recognizer import Recognizer

DataArgument = Annotated[
    Path,
    typer.Argument(
        metavar="DATA",
        help=f"A file of drawings ({READ_ENDINGS}), an image, a folder, or a stored dataset's name.",
    ),
]
DataDirOption = Annotated[
    Path | None,
    typer.Option(
        "--data-dir",
        metavar="DIR",
        help="Where boards, lessons and datasets are kept. [default: AIRGLYPH_DATA_DIR, or your data folder]",
    ),
]
ModelOption = Annotated[Path | None, typer.Option("--model", metavar="FILE", help="A model made by `train`.")]
LibraryOption = Annotated[
    str | None,
    typer.Option(
        "--library",
        metavar="NAME",
        help=f"A symbol library or its folder, or several joined by commas. [default: {DEFAULT_LIBRARY}]",
    ),
]
MethodOption = Annotated[
    MethodName | None, typer.Option("--method", help=f"The recognition method. [default: {Method.name}]")
]
HiddenOption = Annotated[
    str | None,
    typer.Option(
        "--hidden",
        metavar="N,N",
        help=f"deep-elm: neurons in each hidden layer. [default: {','.join(map(str, Method.hidden))}]",
    ),
]
MembersOption = Annotated[
    int | None,
    typer.Option(
        "--members", metavar="N", help=f"deep-elm: networks in the ensemble. [default: {Method.members}]"
    ),
]
CombineOption = Annotated[
    Rule | None, typer.Option("--combine", help=f"deep-elm: the ensemble's rule. [default: {Method.combine}]")
]
TurnOption = Annotated[
    Turn | None,
    typer.Option(
        "--turn",
        help="kernel-elm: whether a turned or mirrored symbol is the same symbol. "
        "[default: auto, which follows the library or the training drawings]",
    ),
]


def existing_data_dir(data_dir: Path | None) -> Path:
    """The folder that `--data-dir` names, which must be there, or else the default one, which need not."""
    from airglyph_capture.database import default_data_dir

    if data_dir and not data_dir.is_dir():
        raise InputError(f"there is no folder {data_dir}")
    return data_dir or default_data_dir()


def parse_hidden(text: str) -> tuple[int, ...]:
    """Layer sizes as the paper writes them: `600,10000` or `(600, 10000)`."""
    try:
        return tuple(int(size) for size in text.strip("() ").split(","))
    except ValueError:
        raise InputError(f"--hidden takes whole numbers such as 600,10000, not {text!r}") from None


def chosen_method(
    name: MethodName | None, hidden: str | None, members: int | None, combine: Rule | None, turn: Turn | None
) -> Method:
    """The method that the options describe; those left out keep their defaults.

    A setting that only deep-elm has chooses that method.
    """
    if name is None and (hidden, members, combine) != (None, None, None):
        name = MethodName.DEEP_ELM
    given: dict[str, Any] = {
        "name": name,
        "hidden": None if hidden is None else parse_hidden(hidden),
        "members": members,
        "combine": combine,
        "turn": turn,
    }
    return Method(**{key: value for key, value in given.items() if value is not None})


def chosen_recognizer(model: Path | None, library: str | None, method: Method) -> "Recognizer":
    """`load_recognizer`, showing the progress of a fit."""
    with showing_progress() if model is None else nullcontext():
        return load_recognizer(model, library, method)
