"""What every recognition method offers, whatever it does inside."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from airglyph.progress import track
from airglyph.recognizers.clean_symbol import CleanSymbol
from airglyph_protocol.candidates import CANDIDATE_COUNT, Candidate, Recognition
from airglyph_protocol.drawing import Drawing, Stroke
from airglyph_protocol.errors import InputError

_BATCH = 256


class Recognizer(ClassifierMixin, BaseEstimator, ABC):
    """A scikit-learn classifier whose samples are drawings. Once fitted, threads may share it."""

    classes_: NDArray[Any]
    symbols_: tuple[CleanSymbol, ...] = ()

    @abstractmethod
    def _fit(self, drawings: Sequence[Drawing], labels: NDArray[Any]) -> None:
        """Learn, and set `classes_`."""

    @abstractmethod
    def _describe(self, drawing: Drawing) -> NDArray[np.float32]:
        """The features of one drawing. Raises `InputError` for a drawing that the method cannot take."""

    @abstractmethod
    def _score(self, features: NDArray[np.float32]) -> NDArray[np.floating]:
        """Scores that sum to 1, of shape (drawings, classes)."""

    def fit(
        self,
        X: Iterable[Drawing],
        y: ArrayLike | None = None,
        symbols: Mapping[str, CleanSymbol] | None = None,
    ) -> Self:
        """Learn from the drawings `X`. Without `y`, their own labels are used.

        A label that is not in `symbols` gets its most typical drawing, smoothed, as its clean symbol.
        """
        drawings = list(X)
        if not drawings:
            raise InputError("there are no drawings to learn from")
        labels = labels_of(drawings) if y is None else np.asarray(y)
        if labels.shape != (len(drawings),):
            raise InputError(f"{len(drawings)} drawings need as many labels, not {labels.size}")
        self._fit(drawings, labels)
        self.symbols_ = tuple(
            (symbols or {}).get(str(label))
            or CleanSymbol.typical_of(str(label), [drawings[row] for row in np.flatnonzero(labels == label)])
            for label in self.classes_
        )
        return self

    def taught(self, lessons: Sequence[Drawing]) -> "Recognizer":
        """A recogniser that also knows these labelled drawings, at once. This one is left as it is.

        A label may be new. Raises `InputError`, with the code `cannot_learn` if the method cannot.
        """
        raise InputError(
            "this method cannot learn while it runs; kernel-elm, the default, can", "cannot_learn"
        )

    def symbol(self, label: str) -> CleanSymbol | None:
        """The clean symbol of a label, or None if the model lacks that label."""
        return next((symbol for symbol in self.symbols_ if symbol.label == label), None)

    def clean_symbol(self, candidate: Candidate, strokes: Sequence[Stroke]) -> list[Stroke]:
        """The lines of a candidate's clean symbol, at the place, size and orientation of `strokes`."""
        if (symbol := self.symbol(candidate.label)) is None:
            raise InputError(f"the model has no symbol {candidate.label!r}")
        return symbol.placed_on(strokes)

    def predict_proba(self, X: Iterable[Drawing]) -> NDArray[np.floating]:
        """Scores of shape (drawings, classes), in the order of `classes_`."""
        check_is_fitted(self)
        scores = [self._score(describe_each(self._describe, batch)) for batch in _batches(X)]
        return np.concatenate(scores) if scores else np.empty((0, len(self.classes_)))

    def predict(self, X: Iterable[Drawing]) -> NDArray[Any]:
        """The best label for each drawing."""
        best = self.predict_proba(X).argmax(axis=1)
        labels: NDArray[Any] = self.classes_[best]
        return labels

    def recognize(self, drawing: Drawing, count: int = CANDIDATE_COUNT) -> Recognition:
        """The `count` best candidates for one drawing, or `InputError`."""
        return self._rank(self._score(self._describe(drawing)[np.newaxis])[0], count)

    def recognize_all(self, drawings: Iterable[Drawing | InputError]) -> Iterator[Recognition | InputError]:
        """Answer in order, a batch at a time. A drawing that cannot be taken yields its error."""
        for batch in _batches(drawings):
            described = [self._try_to_describe(drawing) for drawing in batch]
            features = [item for item in described if not isinstance(item, InputError)]
            scores = iter(self._score(np.stack(features)) if features else ())
            for item in described:
                yield item if isinstance(item, InputError) else self._rank(next(scores), CANDIDATE_COUNT)

    def _try_to_describe(self, drawing: Drawing | InputError) -> NDArray[np.float32] | InputError:
        if isinstance(drawing, InputError):
            return drawing
        try:
            return self._describe(drawing)
        except InputError as error:
            return error.at(drawing.source)

    def _rank(self, scores: NDArray[np.floating], count: int) -> Recognition:
        best = np.argsort(-scores, kind="stable")[:count]
        return Recognition([Candidate(str(self.classes_[i]), float(scores[i])) for i in best], unknown=False)


def labels_of(drawings: Sequence[Drawing]) -> NDArray[np.str_]:
    """The drawings' labels. Raises `InputError`, naming the first drawing that has none."""
    for number, drawing in enumerate(drawings, 1):
        if drawing.label is None:
            raise InputError("the drawing has no label").at(drawing.source or f"drawing {number}")
    return np.array([drawing.label for drawing in drawings])


def describe_each(describe: Callable[[Drawing], NDArray[Any]], drawings: Sequence[Drawing]) -> NDArray[Any]:
    """Stack `describe(drawing)` for each drawing. An `InputError` says which drawing was at fault."""
    stacked = np.empty(0)
    for index, drawing in enumerate(track(drawings, "Preparing drawings")):
        try:
            features = describe(drawing)
        except InputError as error:
            raise error.at(drawing.source or f"drawing {index + 1}") from None
        if index == 0:
            stacked = np.empty((len(drawings), *features.shape), features.dtype)
        stacked[index] = features
    return stacked


def _batches(items: Iterable[Any]) -> Iterator[list[Any]]:
    remaining = iter(items)
    while batch := list(islice(remaining, _BATCH)):
        yield batch
