"""When to stop waiting: the default method.

A network estimates each label's probability and how far the drawing has got. A linear rule on those, now
and averaged over the last looks, weighs the risk of deciding against that of waiting until the pen stops.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit, log_expit

from airglyph.recognizers.early.answer import Answer
from airglyph.recognizers.early.exemplars import Exemplars
from airglyph.recognizers.early.network import Network
from airglyph.recognizers.early.prefixes import Prefixes
from airglyph.recognizers.ridge import Matrix

Vector = NDArray[np.float64]

FALSE_ACCEPTS = 0.04
"""The share of held-out drawings that a rule may decide wrongly."""

# Chosen on writer-wise folds of training data. A right decision is worth 1 and none is worth 0.
_WRONG = -1.5
_HASTE = 0.55  # the worth of deciding one whole drawing sooner
_USUAL_PROGRESS = 0.6
_USUAL_RULE = np.array([12.0, -17.0, 4.0, -13.0, 11.0, 7.0, -18.0])
_PULL, _PULL_BY_LABEL = 0.004, 0.03  # towards the usual rule, which is all that few drawings can go by
_CAUTION, _FEW = 3.0, 10  # the ripeness that is asked besides, and the drawings that halve it
_MEMORY = 0.6


@dataclass(frozen=True, eq=False)
class Stopping:
    """`network` has an output for each label, then one for progress.

    An answer's ripeness is its `evidence` times `rule`, plus its label's entry of `biases`.
    """

    network: Network
    exemplars: Exemplars
    rule: Vector
    biases: Vector

    def answering(self) -> Callable[[Matrix], Answer]:
        mean: Matrix | None = None

        def answer_to(features: Matrix) -> Answer:
            nonlocal mean
            ink = self.network.placed(features)
            outputs = self.network.hidden(ink) @ self.network.weights
            mean = outputs if mean is None else _remembered(mean, outputs)
            best, facts = evidence(outputs, mean)
            scores = np.logaddexp(0, 50 * outputs[0, :-1]) / 50  # above 0, and in the same order
            ripeness = float(facts[0] @ self.rule + self.biases[best[0]])
            return Answer(scores / max(scores.sum(), 1), False, ripeness, self.exemplars, ink)

        return answer_to


def evidence(outputs: Matrix, means: Matrix) -> tuple[NDArray[np.intp], Vector]:
    """For each row, the best label and: its output, its rival's, their means, progress, its mean, and 1."""
    rows, best = np.arange(len(outputs)), outputs[:, :-1].argmax(axis=1)
    both, facts = np.array([outputs, means]), np.ones((len(_USUAL_RULE), len(outputs)))
    facts[0:4:2] = both[:, rows, best]
    both[:, rows, best] = 0
    facts[1:4:2] = both[:, :, :-1].max(axis=2)
    facts[4:6] = both[:, :, -1]
    return best, facts.T


def learn_rule(
    looks: Prefixes, outputs: Matrix, truth: NDArray[np.intp], agreeing: int
) -> tuple[Vector, Vector]:
    """`Stopping.rule` and `biases`, from the outputs for every look at some held-out drawings."""
    label_count = outputs.shape[1] - 1
    caution = np.full(label_count, -_CAUTION * _FEW / (_FEW + len(np.unique(looks.drawings))))
    if not len(looks):
        return _USUAL_RULE, caution
    goes_on = np.diff(looks.drawings, prepend=-1) == 0
    means, runs, best = outputs.copy(), np.ones(len(looks)), outputs[:, :-1].argmax(axis=1)
    for row in np.flatnonzero(goes_on):
        means[row] = _remembered(means[row - 1], outputs[row])
        runs[row] += runs[row - 1] * (best[row] == best[row - 1])
    facts, agreed, firsts = evidence(outputs, means)[1], runs >= agreeing, np.flatnonzero(~goes_on)
    worth = np.where(best == truth, 1, _WRONG) - _HASTE * (looks.progress - _USUAL_PROGRESS)
    usual = np.append(_USUAL_RULE, caution)
    pull = np.repeat([_PULL, _PULL_BY_LABEL], [len(_USUAL_RULE), label_count])

    def ripeness(weights: Vector) -> Vector:
        return np.asarray(facts @ weights[:-label_count] + weights[-label_count:][best])

    def loss(weights: Vector) -> tuple[float, Vector]:
        gain, slopes = _expected_worth(np.where(agreed, ripeness(weights), -50), worth, firsts)
        gradient = np.append(slopes @ facts, np.bincount(best, slopes, label_count))
        return float(pull @ np.square(weights - usual)) - gain, 2 * pull * (weights - usual) - gradient

    weights = minimize(loss, usual, jac=True, method="L-BFGS-B").x
    while True:
        ripe = np.flatnonzero(agreed & (ripeness(weights) > 0))
        decided = ripe[np.unique(looks.drawings[ripe], return_index=True)[1]]
        if np.count_nonzero(best[decided] != truth[decided]) <= FALSE_ACCEPTS * len(firsts):
            return weights[:-label_count], weights[-label_count:]
        weights[-label_count:] -= 0.1


def _expected_worth(ripeness: Vector, worth: Vector, firsts: NDArray[np.intp]) -> tuple[float, Vector]:
    """The total, and its slope by each ripeness, if each look decided with probability expit(ripeness)."""
    counts = np.diff(firsts, append=len(worth))

    def so_far(values: Vector) -> Vector:
        sums = values.cumsum()
        return np.asarray(sums - np.repeat((sums - values)[firsts], counts))

    deciding, waiting = expit(ripeness), log_expit(-ripeness)
    shares = deciding * np.exp(so_far(waiting) - waiting) * worth
    later = np.repeat(np.add.reduceat(shares, firsts), counts) - so_far(shares)
    return float(shares.sum()), shares * (1 - deciding) - deciding * later


def _remembered(mean: Matrix, outputs: Matrix) -> Matrix:
    return np.asarray(_MEMORY * mean + (1 - _MEMORY) * outputs)
