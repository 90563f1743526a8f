"""What a study asks of its participants. docs/study-files.md describes each setting."""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct

from airglyph_protocol.events import Polyline
from airglyph_protocol.limits import MAX_LABEL_LENGTH

FORMAT = 1
MAX_TRIALS = 10_000
"""For one participant: about two days of drawing."""

MAX_TEXT_LENGTH = 10_000
PEN_CODES = {"ray": "C1", "planar": "C2"}
"""Each pen mode's name in the paper."""

_Label: TypeAlias = Annotated[str, Meta(min_length=1, max_length=MAX_LABEL_LENGTH)]
_Text: TypeAlias = Annotated[str, Meta(max_length=MAX_TEXT_LENGTH)]
_Count: TypeAlias = Annotated[int, Meta(ge=0, le=MAX_TRIALS)]


class Study(Struct, frozen=True, kw_only=True):
    """Angles are degrees clockwise and distances metres. No `pens` or `distances` leaves them free."""

    format: Annotated[int, Meta(ge=1)]
    name: str = ""
    title: _Label
    consent: _Text
    library: str = ""
    symbols: tuple[_Label, ...] = ()
    words: tuple[_Label, ...] = ()
    orientations: tuple[Annotated[float, Meta(ge=-360, le=360)], ...] = (0.0,)
    repetitions: Annotated[int, Meta(ge=1, le=MAX_TRIALS)] = 1
    pens: tuple[str, ...] = ()
    distances: tuple[Annotated[float, Meta(ge=0.1, le=10)], ...] = ()
    practice: _Count = 0
    break_every: _Count = 0
    break_seconds: Annotated[float, Meta(ge=1, le=3600)] = 60.0
    order: Literal["counterbalanced", "seeded", "listed"] = "counterbalanced"
    seed: Annotated[int, Meta(ge=0, le=2**63 - 1)] = 0
    instruction: _Text = ""
    thanks: _Text = "Thank you for taking part."
    description: _Text = ""
    licence: _Text = ""
    credit: _Text = ""


class Trial(Struct, frozen=True, omit_defaults=True):
    """One prompt of a plan: a symbol's label, or a word. `rest` and `new_block` ask for a break first."""

    label: str
    word: bool = False
    angle: float = 0.0
    pen: str | None = None
    distance: float | None = None
    practice: bool = False
    rest: bool = False
    new_block: bool = False


class Edition(Struct, frozen=True):
    """A study as it was run: the text of its file, and each symbol upright in the unit circle."""

    study: Study
    source: str
    models: dict[str, list[Polyline]]


def condition(pen: str | None, distance: float | None) -> str:
    """A block in words, such as `ray pen (C1) at 0.3 m`. Empty if it sets nothing."""
    parts = [pen and f"{pen} pen ({PEN_CODES[pen]})", distance and f"at {distance:g} m"]
    return " ".join(part for part in parts if part)
