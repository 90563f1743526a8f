"""What a model must pass as it is loaded, so that a damaged one fails then and not before a class.

Each check raises a built-in error, which `load_model` turns into an `InputError`.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import is_dataclass, replace
from functools import cache
from types import UnionType
from typing import Any, get_args, get_origin, get_type_hints

import numpy as np

from airglyph.recognizers.clean_symbol import CleanSymbol
from airglyph.recognizers.recognizer import Recognizer
from airglyph_protocol.drawing import Drawing, as_strokes
from airglyph_protocol.errors import InputError

_PROBE = Drawing(as_strokes([[[0, 0, 0], [1, 2, 10], [2, 0, 20]]]))
_LONG_PROBE = Drawing(_PROBE.strokes * 3)  # enough points for a look
_FARTHEST = 1e100  # a clean symbol's coordinates are squared, and divided by its size
_hints: Callable[[type], dict[str, Any]] = cache(get_type_hints)


def check_fields(part: object) -> None:
    """Each field of a dataclass holds what its annotation says."""
    if is_dataclass(part):
        for name, hint in _hints(type(part)).items():
            if not _is(getattr(part, name), hint):
                raise TypeError(f"the `{name}` of its {type(part).__name__} is of the wrong kind")


def rehearse(recognizer: Recognizer) -> None:
    """Have the model give every label as a candidate, guess early, and learn a known label and a new one."""
    labels, symbols = [str(label) for label in recognizer.classes_.tolist()], recognizer.symbols_
    if not _is(symbols, tuple[CleanSymbol, ...]) or labels != [symbol.label for symbol in symbols]:
        raise ValueError("its symbols are not those of its labels")
    if not all(map(_can_be_placed, symbols)):
        raise ValueError("a symbol's lines are misshapen")
    scores = recognizer.predict_proba([_PROBE])
    candidates = recognizer.recognize(_PROBE, len(labels)).candidates
    if recognizer.early_ is not None:
        if not set(recognizer.early_.labels) <= set(labels):
            raise ValueError("it foretells labels that it lacks")
        for early in _each_judge_alone(recognizer.early_):
            candidates += [c for _, guess in early.guesses(_LONG_PROBE) for c in guess.candidates]
    if (
        scores.shape != (1, len(labels))
        or not np.isfinite([*scores[0], *(c.score for c in candidates)]).all()
    ):
        raise ValueError("its weights give no scores")
    with suppress(InputError):  # not every method learns
        lessons = [replace(_PROBE, label=label) for label in (labels[0], f"{labels[0]}, anew")]
        recognizer.taught(lessons).recognize(_PROBE, len(labels) + 1)


def _each_judge_alone(early: Any) -> list[Any]:
    """Of the paper's classifiers only the surest is heard, which would hide a damaged one."""
    judge = early.judge
    alone = [replace(judge, classifiers=(one,)) for one in getattr(judge, "classifiers", ())]
    return [replace(early, judge=judge) for judge in alone] or [early]


def _can_be_placed(symbol: CleanSymbol) -> bool:
    forms = (symbol.lines, *symbol.variants)
    lines = [line for form in forms for line in form]
    if not all(forms) or not all(line.shape[1:] == (2,) and len(line) for line in lines):
        return False
    if any(0 < np.ptp(np.concatenate(form), axis=0).max() < 1 / _FARTHEST for form in forms):
        return False
    points = np.concatenate([*lines, *(np.reshape(joints, (-1, 2)) for joints in symbol.terminals)])
    return len(symbol.terminals) in (0, len(forms)) and bool((np.abs(points) < _FARTHEST).all())


def _is(value: Any, hint: Any) -> bool:
    kind, inner = get_origin(hint) or hint, get_args(hint)
    if kind is UnionType:
        return any(_is(value, option) for option in inner)
    if kind is tuple and isinstance(value, tuple):
        inner = inner[:1] * len(value) if inner[-1] is ... else inner
        return len(value) == len(inner) and all(map(_is, value, inner))
    if kind is np.ndarray and isinstance(value, np.ndarray):
        (number,) = get_args(inner[1])
        return bool(value.ndim) and np.can_cast(value.dtype, number, "same_kind")
    if kind is float:
        return isinstance(value, int | float) and not np.isnan(float(value))
    return getattr(kind, "_is_protocol", False) or isinstance(value, kind)
