"""The recognition methods by name. Quick to import: an estimator is loaded only when it is built."""

from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING

from airglyph_protocol.errors import InputError

if TYPE_CHECKING:
    from airglyph.recognizers.recognizer import Recognizer

MAX_NEURONS = 30_000
MAX_LAYERS = 8
MAX_MEMBERS = 100


class MethodName(StrEnum):
    DEEP_ELM = "deep-elm"


class Rule(StrEnum):
    """How an ensemble combines its members' scores."""

    MEAN = "mean"
    MAX = "max"
    MAJORITY = "majority"


@dataclass(frozen=True)
class Method:
    """A method and its settings: all that is needed to make an unfitted recogniser."""

    name: MethodName = MethodName.DEEP_ELM
    hidden: tuple[int, ...] = (300, 3000)
    members: int = 1
    combine: Rule = Rule.MEAN

    def __post_init__(self) -> None:
        if not 1 <= len(self.hidden) <= MAX_LAYERS or not all(1 <= n <= MAX_NEURONS for n in self.hidden):
            raise InputError(
                f"hidden takes 1 to {MAX_LAYERS} layers of 1 to {MAX_NEURONS:,} neurons, not {self.hidden}"
            )
        if not 1 <= self.members <= MAX_MEMBERS:
            raise InputError(f"members must be from 1 to {MAX_MEMBERS}, not {self.members}")

    def build(self) -> "Recognizer":
        from airglyph.recognizers.deep_elm.pixels import PixelRecognizer

        return PixelRecognizer(hidden=self.hidden, members=self.members, combine=self.combine.value)
