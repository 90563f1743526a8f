"""Who may send which message."""

from typing import NamedTuple, get_args

from airglyph_protocol.errors import InputError
from airglyph_protocol.fields import Role
from airglyph_protocol.messages import Message, Request

OPEN_TO_STUDENTS = frozenset(
    kind.__struct_config__.tag for kind in get_args(Request) if kind.open_to_students
)
"""Types of message. Any other needs a teacher."""


class Caller(NamedTuple):
    """Who sent a request, as the transport has established. With no `writer` they may name any."""

    role: Role
    writer: str | None = None

    @property
    def teacher(self) -> bool:
        return self.role == "teacher"

    def check_may_send(self, kind: type[Message]) -> None:
        """Raises `InputError` (`forbidden`), as the other checks do."""
        if (tag := kind.__struct_config__.tag) not in OPEN_TO_STUDENTS:
            self.check_is_teacher(f"send `{tag}`")

    def check_is_teacher(self, action: str) -> None:
        if not self.teacher:
            raise InputError(f"only a teacher can {action}", "forbidden")

    def check_may_name(self, writer: str | None) -> None:
        if writer is not None and self.writer not in (None, writer):
            self.check_is_teacher("act as another writer")


TEACHER = Caller("teacher")
"""Anyone who reaches a server that listens on loopback only."""
