"""The messages of the wire protocol, which protocol/README.md specifies.

To add one, write its class and name it in `Request` or `Reply`; the codec finds it there.
"""

from typing import Annotated, Self, TypeAlias

from msgspec import Meta, Struct

from airglyph_protocol.candidates import Candidate
from airglyph_protocol.drawing import Drawing, as_strokes
from airglyph_protocol.limits import MAX_ID_LENGTH

PROTOCOL_VERSION = 1

RequestId: TypeAlias = int | Annotated[str, Meta(max_length=MAX_ID_LENGTH)] | None
"""Chosen by the client and echoed in the reply. None where a request has no readable id."""


class Message(Struct, frozen=True, tag_field="type", omit_defaults=True):
    """A map on the wire, whose `type` is the subclass's tag. Fields at their default are left out."""


class Recognize(Message, frozen=True, tag="recognize"):
    """Asks for the candidates of one drawing: strokes, an encoded image, or both."""

    id: RequestId = None
    strokes: list[list[list[float | None]]] | None = None
    image: bytes | None = None

    @classmethod
    def of(cls, drawing: Drawing, id: RequestId = None) -> Self:
        return cls(id, [stroke.tolist() for stroke in drawing.strokes] or None, drawing.image)

    def drawing(self) -> Drawing:
        """Raises `InputError` for a misshapen point or for more ink than the limits allow."""
        return Drawing(as_strokes(self.strokes or []), self.image or None)


class Candidates(Message, frozen=True, tag="candidates"):
    """The answer to `Recognize`, best candidate first."""

    id: RequestId
    candidates: list[Candidate]
    unknown: bool


class Error(Message, frozen=True, tag="error"):
    """The answer to any request that failed. `code` is for programs and `message` for people."""

    id: RequestId
    code: str
    message: str


Request: TypeAlias = Recognize
Reply: TypeAlias = Candidates | Error
