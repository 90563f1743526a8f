"""The messages that change a board: its ink, a writer's panel, or who may use it and how."""

from typing import Annotated, TypeAlias

from msgspec import Meta

from airglyph_protocol.candidates import CANDIDATE_COUNT
from airglyph_protocol.fields import ChangeId, Message, Name, Number, Point, Pose, Text
from airglyph_protocol.limits import MAX_RUB_POINTS


class Change(Message, frozen=True):
    """A request that is applied once, however often it is sent, and answered once it is stored."""

    id: ChangeId


class AddStroke(Change, frozen=True, tag="stroke"):
    """A finished stroke joins the writer's pending ink. `raw` and the poses have a row for each point."""

    open_to_students = True

    points: list[Point]
    pen: Text | None = None
    raw: list[Point] | None = None
    controller: list[Pose] | None = None
    head: list[Pose] | None = None
    lost: bool | None = None


class Erase(Change, frozen=True, tag="erase"):
    """Removes the group on show."""

    open_to_students = True


class Clear(Change, frozen=True, tag="clear"):
    """Removes everything from the board."""


class Undo(Change, frozen=True, tag="undo"):
    """Takes back the writer's last change to the ink."""

    open_to_students = True


class Redo(Change, frozen=True, tag="redo"):
    """Makes again the change that was last taken back."""

    open_to_students = True


class Keep(Change, frozen=True, tag="keep"):
    """Leaves the group on show on the board as plain ink."""

    open_to_students = True


class Choose(Change, frozen=True, tag="choose"):
    """Replaces the group on show with a candidate of the page shown: `index`, or else the selected one."""

    open_to_students = True

    offer: int
    index: Annotated[int, Meta(ge=0, lt=CANDIDATE_COUNT)] | None = None


class AcceptGhost(Change, frozen=True, tag="accept_ghost"):
    """Replaces the symbol under way with the ghost that a `hint` showed under this `number`."""

    open_to_students = True

    number: Number


class TeachInk(Change, frozen=True, tag="teach_ink"):
    """Teaches everyone that the group on show is `label`, and replaces it with that clean symbol."""

    label: Text


class AcceptAll(Change, frozen=True, tag="accept_all"):
    """Replaces every symbol and wire of the pending ink, and keeps the rest as plain ink."""

    open_to_students = True


class Reopen(Change, frozen=True, tag="reopen"):
    """A clean symbol or wire gives way to its ink, which is pending again and on show."""

    open_to_students = True

    item: Number


class Rub(Change, frozen=True, tag="rub"):
    """Removes the items within `radius` metres of `path`."""

    open_to_students = True

    path: Annotated[list[Point], Meta(max_length=MAX_RUB_POINTS)]
    radius: Annotated[float, Meta(ge=0, le=1)]


class Validate(Change, frozen=True, tag="validate"):
    """Recognises the pending ink now."""

    open_to_students = True


class Step(Change, frozen=True, tag="step"):
    """Moves the selection within the page of candidates, wrapping."""

    open_to_students = True

    by: int


class More(Change, frozen=True, tag="more"):
    """Shows the next page of candidates, wrapping."""

    open_to_students = True


class Screenshot(Change, frozen=True, tag="screenshot"):
    """The reply to a `capture` event."""

    open_to_students = True

    ticket: int
    image: bytes


class Focus(Change, frozen=True, tag="focus"):
    """Shows the candidates of another group of the pending ink."""

    open_to_students = True

    group: Number


class Merge(Change, frozen=True, tag="merge"):
    """Makes one symbol of the group on show and the one before it."""

    open_to_students = True


class Lock(Change, frozen=True, tag="lock"):
    """While a board is locked, students only watch."""

    locked: bool


class RemoveMember(Change, frozen=True, tag="remove_member"):
    """Ends a member's sessions on this board, and keeps them out until `Admit`."""

    writer: Name


class Admit(Change, frozen=True, tag="admit"):
    """Lets a removed member join again."""

    writer: Name


class UseLibrary(Change, frozen=True, tag="use_library"):
    """Switches this board to a library, by name."""

    library: Name


InkChange: TypeAlias = (
    AddStroke
    | Erase
    | Clear
    | Undo
    | Redo
    | Keep
    | Choose
    | AcceptGhost
    | TeachInk
    | AcceptAll
    | Reopen
    | Rub
)
PanelChange: TypeAlias = Validate | Step | More | Screenshot | Focus | Merge
ClassChange: TypeAlias = Lock | RemoveMember | Admit | UseLibrary
