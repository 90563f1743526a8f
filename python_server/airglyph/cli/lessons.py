"""`airglyph lessons`."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NamedTuple

import typer

from airglyph.cli.options import DataDirOption, existing_data_dir
from airglyph.plain_text import counted, printable
from airglyph_protocol.errors import InputError

if TYPE_CHECKING:
    from airglyph_protocol.messages import Lesson

lessons = typer.Typer(help="List what has been taught, and take it back.", no_args_is_help=True)

Label = Annotated[str | None, typer.Option(metavar="NAME", help="Only the lessons of this symbol.")]
Writer = Annotated[str | None, typer.Option(metavar="ID", help="Only the habits of this writer.")]


class _Subject(NamedTuple):
    name: str
    lessons: list["Lesson"]
    forget: Callable[[list[int]], None]


@lessons.command("list")
def list_lessons(label: Label = None, writer: Writer = None, data_dir: DataDirOption = None) -> None:
    """List the lessons of the running server or, if none runs, all in the data folder."""
    with _subjects(data_dir) as subjects:
        found = _selected(subjects, [], label, writer)
    for subject in found:
        print(printable(subject.name))
        for lesson in reversed(subject.lessons):
            whose = "for everyone" if lesson.writer is None else f"habit of {lesson.writer}"
            when = f"{datetime.fromtimestamp(lesson.time):%Y-%m-%d %H:%M}"
            print(printable(f"{lesson.lesson:6}  {when}  {lesson.label:24}  {whose}"))
    if not found:
        print("No lessons.")


@lessons.command()
def forget(
    numbers: Annotated[
        list[int] | None, typer.Argument(metavar="[NUMBER]...", help="As `list` shows them.")
    ] = None,
    label: Label = None,
    writer: Writer = None,
    data_dir: DataDirOption = None,
) -> None:
    """Take lessons back for good. A running server forgets them at once."""
    if not numbers and label is None and writer is None:
        raise InputError("name the lessons to forget: by number, with --label or with --writer")
    with _subjects(data_dir) as subjects:
        found = _selected(subjects, numbers or [], label, writer)
        known = {lesson.lesson for subject in found for lesson in subject.lessons}
        if (missing := sorted(set(numbers or []) - known)) or not found:
            which = f"lesson {missing[0]}" if missing else "such lesson"
            raise InputError(f"there is no {which}, so nothing was forgotten; see `airglyph lessons list`")
        if len(found) > 1 and not numbers:
            names = " and ".join(printable(subject.name) for subject in found)
            raise InputError(f"{names} have such lessons; give their numbers, from `airglyph lessons list`")
        for subject in found:
            subject.forget([lesson.lesson for lesson in subject.lessons])
    print(f"Forgot {counted(len(known), 'lesson')}.")


def _selected(
    subjects: list[_Subject], numbers: list[int], label: str | None, writer: str | None
) -> list[_Subject]:
    def wanted(lesson: "Lesson") -> bool:
        named = label in (None, lesson.label) and writer in (None, lesson.writer)
        return named and (not numbers or lesson.lesson in numbers)

    narrowed = [subject._replace(lessons=[*filter(wanted, subject.lessons)]) for subject in subjects]
    return [subject for subject in narrowed if subject.lessons]


@contextmanager
def _subjects(data_dir: Path | None) -> Iterator[list[_Subject]]:
    """From the server that has the folder, or else from the folder."""
    from airglyph.server.credentials import as_teacher
    from airglyph_capture.boards import FILE_NAME, open_boards
    from airglyph_capture.lessons import StoredLessons, subjects
    from airglyph_capture.serving_address import serving_address
    from airglyph_protocol.client import Client

    folder = existing_data_dir(data_dir)
    with ExitStack() as stack:
        try:
            store = stack.enter_context(open_boards(folder if (folder / FILE_NAME).exists() else None))
        except InputError as error:
            if error.code != "in_use" or not (address := serving_address(folder)):
                raise
            client = stack.enter_context(Client(as_teacher(address, folder)))
            found = [_Subject(client.subject(), client.lessons(), lambda numbers: client.forget(*numbers))]
        else:
            stack.enter_context(store.transaction())
            each = [StoredLessons(store.connection, name) for name in subjects(store.connection)]
            found = [_Subject(stored.subject, stored.listed(), stored.remove) for stored in each]
        yield found
