"""The recognition methods by name. Quick to import: an estimator is loaded only when it is built."""

from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from airglyph.recognizers.recognizer import Recognizer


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
    hidden: tuple[int, ...] = (300, 4000)
    members: int = 1
    combine: Rule = Rule.MEAN

    def build(self) -> "Recognizer":
        from airglyph.recognizers.deep_elm.pixels import PixelRecognizer

        return PixelRecognizer(hidden=self.hidden, members=self.members, combine=self.combine.value)
