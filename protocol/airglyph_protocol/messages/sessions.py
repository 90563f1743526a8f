"""The messages that sign in, open a session on a board, and keep it up to date."""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta

from airglyph_protocol.events import Event
from airglyph_protocol.fields import ChangeId, Message, Name, Point, RequestId, Role, Text
from airglyph_protocol.limits import MAX_POINTS

PROTOCOL_VERSION = 1


class SignIn(Message, frozen=True, tag="sign_in", kw_only=True):
    """Comes first on a connection over the network. `key` is the device's secret, which gives its writer."""

    id: RequestId = None
    code: Text
    key: Name

    def __repr__(self) -> str:
        return f"SignIn(id={self.id!r})"


class SignedIn(Message, frozen=True, tag="signed_in"):
    """The answer to `SignIn`."""

    id: RequestId
    role: Role
    writer: str


class Hello(Message, frozen=True, tag="hello", kw_only=True):
    """Opens a session on a board, or starts it afresh. None leaves a setting to the server."""

    open_to_students = True

    id: RequestId = None
    protocol: int
    writer: Name
    name: Text | None = None
    board: Name | None = None
    send: Literal["strokes", "screenshots", "both"] | None = None
    pause_ms: Annotated[int, Meta(ge=0, le=3_600_000)] | None = None
    client: Text | None = None
    device: Text | None = None
    role: Role | None = None
    grouping: bool = True
    auto: bool = False
    watch: bool = False
    live: bool = False


class Welcome(Message, frozen=True, tag="welcome"):
    """The answer to `Hello`. The board's size is in metres, and `study` is the title of one that runs."""

    id: RequestId
    protocol: int
    server: str
    board: str
    width: float
    height: float
    study: str | None = None
    role: Role | None = None


class Points(Message, frozen=True, tag="points"):
    """Points of a stroke under way, from index `start`. Never answered and never stored."""

    open_to_students = True

    stroke: ChangeId
    start: Annotated[int, Meta(ge=0, le=MAX_POINTS)]
    points: list[Point]


class Events(Message, frozen=True, tag="events"):
    """Pushed to a session. Events count from 1 after each welcome, and `first` numbers the first here."""

    first: int
    events: list[Event]


SessionRequest: TypeAlias = Hello | Points
SessionReply: TypeAlias = SignedIn | Welcome | Events
