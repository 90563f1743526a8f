"""The paper-size output layer beside hpelm: same inputs, neurons, ridge and precision."""

import warnings
from collections.abc import Iterator
from importlib.util import find_spec

import numpy as np

from airglyph.evaluation.bench.corpus import Corpus
from airglyph.evaluation.bench.figure import Figure, timed
from airglyph.recognizers.deep_elm.deep import fit_auto_encoder
from airglyph.recognizers.deep_elm.pixels import pixel_rows
from airglyph.recognizers.deep_elm.single import ELMClassifier
from airglyph.recognizers.recognizer import labels_of
from airglyph.recognizers.ridge import Matrix

_INPUTS = 600
_NEURONS = 10_000
_PEER_BATCH = 6000  # its default, 1000, is slower


def measure(corpus: Corpus) -> Iterator[Figure]:
    pixels = pixel_rows(corpus.train, rotations=True)
    labels = np.repeat(labels_of(corpus.train), len(pixels) // len(corpus.train))
    encoder = fit_auto_encoder(pixels, _INPUTS, np.random.default_rng(0))
    X, X_test = encoder(pixels), encoder(pixel_rows(corpus.test, rotations=False))
    truth = labels_of(corpus.test)

    seconds, ours = timed(lambda: ELMClassifier(_NEURONS, random_state=0).fit(X, labels))
    error = 100 * (1 - ours.score(X_test, truth))
    yield Figure(f"Output layer, {len(X):,} x {_INPUTS}, {_NEURONS:,} neurons", seconds, "s")
    yield Figure("Its error", error, "%")
    if find_spec("hpelm") is None:
        warnings.warn("hpelm is not installed, so it is left out; the `peers` extra brings it", stacklevel=1)
        return
    targets = (labels[:, np.newaxis] == ours.classes_).astype(np.float32)
    peer_seconds, outputs = _run_hpelm(ours, X, targets, X_test)
    peer_error = 100 * float(np.mean(ours.classes_[outputs.argmax(axis=1)] != truth))
    yield Figure("The same by hpelm, float32", peer_seconds, "s")
    yield Figure("hpelm's error", peer_error, "%")
    yield Figure("Speed against hpelm", peer_seconds / seconds, "x", at_least=2)
    yield Figure("Error above hpelm's", error - peer_error, "points", at_most=0.3)


def _run_hpelm(ours: ELMClassifier, X: Matrix, targets: Matrix, X_test: Matrix) -> tuple[float, Matrix]:
    with warnings.catch_warnings(action="ignore"):
        import hpelm

    peer = hpelm.ELM(
        _INPUTS, targets.shape[1], batch=_PEER_BATCH, precision="single", norm=ours.ridge * _NEURONS
    )
    peer.add_neurons(_NEURONS, "tanh", ours.hidden_.weights, ours.hidden_.bias)
    seconds, _ = timed(lambda: peer.train(X, targets))
    return seconds, peer.predict(X_test)
