"""The messages that teach a drawing, list what was taught, and take it back. None needs a session."""

from typing import Annotated, Self, TypeAlias

from msgspec import Meta, Struct

from airglyph_protocol.drawing import Drawing
from airglyph_protocol.fields import Message, Name, Number, RequestId, Text
from airglyph_protocol.limits import MAX_LISTED_LESSONS
from airglyph_protocol.messages.recognition import Inked


class Teach(Inked, frozen=True, tag="teach", kw_only=True):
    """Teaches that a drawing is `label`: to everyone, or as the habit of one `writer`."""

    open_to_students = True

    label: Text

    @classmethod
    def of(
        cls,
        label: str,
        drawing: Drawing,
        writer: str | None = None,
        id: RequestId = None,
        board: str | None = None,
    ) -> Self:
        return cls(id, cls._listed(drawing), drawing.image, writer, board, label=label)


class Taught(Message, frozen=True, tag="taught"):
    """The answer to `Teach`: the lesson is stored and in use. `label` is the one that it went under."""

    id: RequestId
    lesson: int
    label: str


class Lessons(Message, frozen=True, tag="lessons"):
    """Asks for the newest `count` lessons numbered below `before`: all, or those that count for `writer`."""

    open_to_students = True

    id: RequestId = None
    writer: Name | None = None
    before: Number | None = None
    count: Annotated[int, Meta(ge=0, le=MAX_LISTED_LESSONS)] | None = None
    board: Name | None = None


class Lesson(Struct, frozen=True, omit_defaults=True):
    """A taught drawing's number, label and Unix time. It is `writer`'s habit, or with None it is shared."""

    lesson: int
    label: str
    time: int
    writer: str | None = None


class LessonList(Message, frozen=True, tag="lesson_list"):
    """The answer to `Lessons`, newest first. `subject` is the library or model that is served."""

    id: RequestId
    subject: str
    lessons: list[Lesson]
    more: bool


class Forget(Message, frozen=True, tag="forget", kw_only=True):
    """Takes lessons back. A number that names none is passed over."""

    open_to_students = True

    id: RequestId = None
    lessons: list[Number]
    board: Name | None = None


LessonRequest: TypeAlias = Teach | Lessons | Forget
LessonReply: TypeAlias = Taught | LessonList
