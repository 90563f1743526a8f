"""Dealing drawings into folds. A split is the number of the fold that tests each drawing."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from sklearn.model_selection import GroupKFold

from airglyph.recognizers.recognizer import labels_of
from airglyph_protocol.drawing import Drawing
from airglyph_protocol.errors import InputError

Split: TypeAlias = NDArray[np.intp]


def cap_per_label(drawings: Sequence[Drawing], cap: int, seed: int = 0) -> list[Drawing]:
    """At most `cap` drawings of each label, chosen at random and kept in their order."""
    labels = labels_of(drawings)
    order = _shuffled_within_labels(labels, seed)
    place_in_label = np.arange(len(order)) - np.searchsorted(labels[order], labels[order])
    return [drawings[index] for index in np.sort(order[place_in_label < cap])]


def stratified_split(drawings: Sequence[Drawing], folds: int, seed: int = 0) -> Split:
    """Spread each label evenly over the folds, as section 3.3 does. Fewer drawings make fewer folds."""
    split = np.empty(len(drawings), np.intp)
    split[_shuffled_within_labels(labels_of(drawings), seed)] = np.arange(len(split)) % min(folds, len(split))
    return split


def writer_split(drawings: Sequence[Drawing], folds: int) -> Split:
    """Keep each writer in one fold, with the folds near in size. Fewer writers make fewer folds."""
    writers = writers_of(drawings)
    if (count := len(set(writers))) < 2:
        raise InputError(f"folds by writer need two writers or more, and there is {count}")
    split = np.empty(len(drawings), np.intp)
    for fold, (_, test) in enumerate(GroupKFold(min(folds, count)).split(split, groups=writers)):
        split[test] = fold
    return split


def writers_of(drawings: Sequence[Drawing]) -> list[str]:
    """Raises `InputError` at a drawing that has no writer."""
    for drawing in drawings:
        if drawing.writer is None:
            raise InputError('a test by writer needs a "writer" for every drawing').at(drawing.source)
    return [str(drawing.writer) for drawing in drawings]


def _shuffled_within_labels(labels: NDArray[np.str_], seed: int) -> NDArray[np.intp]:
    return np.lexsort((np.random.default_rng(seed).permutation(len(labels)), labels))
