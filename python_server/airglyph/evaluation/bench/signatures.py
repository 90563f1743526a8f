"""Identifying a signature among 330 people, and among 100,000 enrolled signatures."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy.spatial.distance import cdist

from airglyph.evaluation.bench.corpus import Corpus, real_set
from airglyph.evaluation.bench.figure import Figure, milliseconds_each, percentiles, timed
from airglyph.evaluation.signatures import enrolled_share, features_and_owners, index_and_scan
from airglyph.ink.hand import Hand
from airglyph.ink.hand_plan import Template
from airglyph.libraries.library import load_library
from airglyph.recognizers.signature.estimator import SignatureRecognizer
from airglyph.recognizers.signature.index import Index
from airglyph_protocol.drawing import Drawing

ENROLMENTS = 100_000

_LOOKALIKES = 30


def measure(corpus: Corpus) -> Iterator[Figure]:
    kind, drawings = _signatures()
    features, owners = features_and_owners(drawings)
    known = enrolled_share(owners, 80, seed=0)
    train, test = ([drawings[row] for row in np.flatnonzero(rows)] for rows in (known, ~known))
    seconds, recognizer = timed(lambda: SignatureRecognizer().fit(train))
    yield Figure(f"train on {len(train):,} {kind} of {len(recognizer.classes_)} people", seconds, "s")
    yield from percentiles("a query, features included", milliseconds_each(recognizer.recognize, test), 1)
    yield from percentiles(
        "enrol a signature", milliseconds_each(lambda d: recognizer.taught([d]), test[:20])
    )

    gallery = recognizer.gallery_
    crowd = replace(gallery, index=with_simulated_people(gallery.index, ENROLMENTS))
    index, scan = index_and_scan(crowd, gallery.projection(features[~known]), owners[~known])
    among = f"{ENROLMENTS:,} simulated enrolments"
    yield Figure(f"{among}: scan and rank, median", scan.milliseconds, "ms")
    yield Figure(f"{among}: search and rank, median", index.milliseconds, "ms")
    yield Figure(f"{among}: index against scan", scan.milliseconds / index.milliseconds, "x", at_least=10)
    yield Figure(f"{among}: accuracy of the scan", scan.accuracy, "%")
    yield Figure(f"{among}: lost by the index", scan.accuracy - index.accuracy, "points", at_most=0.5)
    seconds, _ = timed(lambda: crowd.enrolled(features[:1], owners[:1]))
    yield Figure(f"{among}: enrol one more", 1000 * seconds, "ms")


def with_simulated_people(index: Index, size: int) -> Index:
    """`index`, filled up to `size` signatures with people who are spread as its own are.

    Each is modelled on an enrolled person. Their centre is drawn from the Gaussian of that person's nearest
    lookalikes, and their signatures lie about it exactly as that person's do.
    """
    rng = np.random.default_rng(0)
    people = [index.samples[index.owners == owner] for owner in range(index.owners[-1] + 1)]
    centres = np.array([samples.mean(axis=0) for samples in people])
    lookalikes = cdist(centres, centres).argsort(axis=1)[:, :_LOOKALIKES]
    count = len(index.samples)
    while count < size:
        model = rng.integers(len(centres))
        near = centres[lookalikes[model]]
        weights = rng.standard_normal(len(near), np.float32) / (len(near) - 1) ** 0.5
        centre = near.mean(axis=0) + weights @ (near - near.mean(axis=0))
        people.append((people[model] - centres[model] + centre)[: size - count])
        count += len(people[-1])
    return Index.of(np.concatenate(people), np.repeat(np.arange(len(people)), [len(p) for p in people]))


def _signatures() -> tuple[str, list[Drawing]]:
    """The set `marks` under `AIRGLYPH_DATA`, or else ten symbols by 33 simulated hands at 33 angles."""
    if drawings := real_set("marks", "train"):
        return "real marks", drawings
    rng = np.random.default_rng(0)
    symbols = list(load_library("technical").symbols.values())[:10]
    templates = [Template(symbol.forms[0], symbol.terminals[0]) for symbol in symbols]
    return "simulated marks", [
        Drawing(hand.draw(template, rng, 47 * writer), label=f"{writer}-{mark}")
        for writer, hand in enumerate([Hand.random(rng) for _ in range(33)])
        for mark, template in enumerate(templates)
        for _ in range(20)
    ]
