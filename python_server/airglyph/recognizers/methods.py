"""The table of recognition methods. Quick to import: a class is loaded only when it is needed."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, Self

from airglyph_protocol.errors import InputError

if TYPE_CHECKING:
    from airglyph.recognizers.recognizer import Recognizer

MAX_NEURONS = 30_000
MAX_LAYERS = 8
MAX_MEMBERS = 100


@dataclass(frozen=True)
class Recipe:
    """How a method is built and saved. A class is named as `module:Class`, within this package.

    `settings` are the fields of `Method` that the estimator takes. `parts` are the dataclasses and
    estimators that a fitted one holds, each under the name that model files give it. With
    `quarter_turns`, a library's simulated drawings come at those only, and not at every angle.
    """

    estimator: str
    settings: tuple[str, ...] = ()
    parts: Mapping[str, str] = field(default_factory=dict)
    quarter_turns: bool = False


class MethodName(StrEnum):
    """Each is a choice of `--method`, and the name of its estimator in model files."""

    recipe: Recipe

    def __new__(cls, name: str, recipe: Recipe) -> Self:
        member = str.__new__(cls, name)
        member._value_, member.recipe = name, recipe
        return member

    KERNEL_ELM = (
        "kernel-elm",
        Recipe(
            "kernel_elm.estimator:KernelELMRecognizer",
            settings=("turn",),
            parts={
                "calibration": "kernel_elm.calibration:Calibration",
                "encoder": "kernel_elm.encoder:Encoder",
                "features": "kernel_elm.features:Features",
                "lessons": "kernel_elm.lessons:Lessons",
                "readout": "kernel_elm.readout:Readout",
            },
        ),
    )
    DEEP_ELM = (
        "deep-elm",
        Recipe(
            "deep_elm.pixels:PixelRecognizer",
            settings=("hidden", "members", "combine"),
            parts={
                "elm-ensemble": "deep_elm.ensemble:ELMEnsembleClassifier",
                "elm-network": "deep_elm.deep:DeepELMClassifier",
                "layer": "deep_elm.layer:Layer",
            },
            quarter_turns=True,
        ),
    )
    LEGENDRE_SOBOLEV = (
        "legendre-sobolev",
        Recipe(
            "legendre_sobolev.estimator:LegendreSobolevRecognizer",
            parts={
                "series-confidence": "legendre_sobolev.confidence:Confidence",
                "series-examples": "legendre_sobolev.hulls:Examples",
            },
            quarter_turns=True,
        ),
    )
    SIGNATURE = (
        "signature",
        Recipe(
            "signature.estimator:SignatureRecognizer",
            parts={
                "signature-gallery": "signature.gallery:Gallery",
                "signature-index": "signature.index:Index",
                "signature-projection": "signature.projection:Projection",
            },
        ),
    )


def load_class(place: str) -> Any:
    """The class that a `Recipe` names. `place` must never come from a file or a message."""
    return resolve_name(f"{__package__}.{place}")


class Turn(StrEnum):
    """In which orientations a symbol is still itself."""

    AUTO = "auto"
    ANY = "any"
    NONE = "none"


class Rule(StrEnum):
    """How an ensemble combines its members' scores."""

    MEAN = "mean"
    MAX = "max"
    MAJORITY = "majority"


@dataclass(frozen=True)
class Method:
    """A method and its settings: all that is needed to make an unfitted recogniser."""

    name: MethodName = MethodName.KERNEL_ELM
    hidden: tuple[int, ...] = (300, 3000)
    members: int = 1
    combine: Rule = Rule.MEAN
    turn: Turn = Turn.AUTO

    def __post_init__(self) -> None:
        if self.name not in (names := {str(name): name for name in MethodName}):
            raise InputError(f"there is no method {self.name!r}; there are {', '.join(names)}")
        object.__setattr__(self, "name", names[self.name])  # it may have been given as text
        settings, sizes = self.name.recipe.settings, (self.hidden, self.members, self.combine)
        if "hidden" not in settings and sizes != (Method.hidden, Method.members, Method.combine):
            raise InputError(f"hidden, members and combine are settings of deep-elm, not of {self.name}")
        if "turn" not in settings and self.turn != Turn.AUTO:
            raise InputError(f"{self.name} gives no angles, so it takes no --turn; kernel-elm does")
        if not 1 <= len(self.hidden) <= MAX_LAYERS or not all(1 <= n <= MAX_NEURONS for n in self.hidden):
            raise InputError(
                f"hidden takes 1 to {MAX_LAYERS} layers of 1 to {MAX_NEURONS:,} neurons, not {self.hidden}"
            )
        if not 1 <= self.members <= MAX_MEMBERS:
            raise InputError(f"members must be from 1 to {MAX_MEMBERS}, not {self.members}")

    def build(self) -> "Recognizer":
        settings = {name: getattr(self, name) for name in self.name.recipe.settings}
        plain = {key: str(value) if isinstance(value, StrEnum) else value for key, value in settings.items()}
        recognizer: Recognizer = load_class(self.name.recipe.estimator)(**plain)
        return recognizer
