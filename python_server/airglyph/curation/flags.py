"""The doubts that an inspection can raise about a drawing. Quick to import."""

from dataclasses import dataclass
from enum import StrEnum


class Kind(StrEnum):
    EMPTY = "empty"
    CUT_OFF = "cut-off"
    TRACKING_LOSS = "tracking-loss"
    DUPLICATE = "duplicate"
    MISLABELLED = "mislabelled"


@dataclass(frozen=True)
class Flag:
    """A doubt about the drawing with this `number`.

    A duplicate names its `original`. A probably mislabelled drawing names the `likelier` label.
    """

    number: int
    kind: Kind
    reason: str
    original: int | None = None
    likelier: str | None = None
