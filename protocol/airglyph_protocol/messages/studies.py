"""The messages by which a participant moves through a study."""

from typing import Literal, TypeAlias

from airglyph_protocol.fields import Name
from airglyph_protocol.messages.changes import Change


class StepChange(Change, frozen=True):
    """Answers the `prompt` of a study that has this `step`, and does nothing once that has gone."""

    step: int


class Consent(StepChange, frozen=True, tag="consent"):
    """Agrees to take part: under a new pseudonym, or as the earlier `participant`."""

    open_to_students = True

    hand: Literal["left", "right"]
    participant: Name | None = None


class Skip(StepChange, frozen=True, tag="skip"):
    """Passes over the trial."""

    open_to_students = True


class Repeat(StepChange, frozen=True, tag="repeat"):
    """Goes back to draw the previous trial again."""

    open_to_students = True


class Proceed(StepChange, frozen=True, tag="proceed"):
    """Ends a break, or frees the seat after the last trial."""

    open_to_students = True


class Leave(StepChange, frozen=True, tag="leave"):
    """Frees the seat. The participant can resume later."""

    open_to_students = True


StudyChange: TypeAlias = Consent | Skip | Repeat | Proceed | Leave
