"""What every message is built on, and the kinds of field that several share."""

from typing import Annotated, ClassVar, Literal, TypeAlias, TypeVar

from msgspec import Meta, Struct, ValidationError, convert, structs

from airglyph_protocol.errors import InputError
from airglyph_protocol.limits import MAX_ID_LENGTH, MAX_LABEL_LENGTH

RequestId: TypeAlias = int | Annotated[str, Meta(max_length=MAX_ID_LENGTH)] | None
"""Chosen by the client and echoed in the reply. None where a request has no readable id."""

ChangeId: TypeAlias = Annotated[str, Meta(min_length=1, max_length=MAX_ID_LENGTH)]
"""Unique for its writer for ever."""

Name: TypeAlias = Annotated[str, Meta(min_length=1, max_length=MAX_LABEL_LENGTH)]
Text: TypeAlias = Annotated[str, Meta(max_length=MAX_LABEL_LENGTH)]
Point: TypeAlias = Annotated[list[float | None], Meta(min_length=2, max_length=3)]
Pose: TypeAlias = Annotated[list[float | None], Meta(min_length=7, max_length=7)]
Number: TypeAlias = Annotated[int, Meta(ge=0, le=2**63 - 1)]
"""Of a lesson, an item or a group."""

Role: TypeAlias = Literal["teacher", "student"]


class Message(Struct, frozen=True, tag_field="type", omit_defaults=True):
    """A map on the wire, whose `type` is the subclass's tag. Fields at their default are left out."""

    open_to_students: ClassVar[bool] = False
    """Unless a request sets this, it needs a teacher. Its handler must keep students to what is theirs."""


M = TypeVar("M", bound=Message)


def checked(message: M) -> M:
    """A message that was made in code, if its fields are what the wire allows; or else `InputError`."""
    try:
        return convert(structs.asdict(message), type(message), builtin_types=(bytes,))
    except ValidationError as error:
        raise InputError(str(error), "bad_message") from None
