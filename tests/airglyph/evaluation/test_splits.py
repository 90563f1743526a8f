from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from airglyph.evaluation.splits import cap_per_label, stratified_split, writer_split
from airglyph_protocol.drawing import Drawing
from airglyph_protocol.errors import InputError

quick = settings(derandomize=True, database=None, deadline=None, max_examples=40)
names = st.lists(st.sampled_from("abcdef"), min_size=2, max_size=60)


def labelled(labels):
    return [Drawing(label=label) for label in labels]


def test_the_papers_protocol_tests_12_of_96_in_each_fold():
    drawings = cap_per_label(labelled("a" * 130 + "b" * 96), 96)
    tested = Counter(zip((d.label for d in drawings), stratified_split(drawings, 8), strict=True))
    assert tested == {(label, fold): 12 for label in "ab" for fold in range(8)}


@quick
@given(names, st.integers(2, 10))
def test_every_label_is_spread_evenly_and_no_fold_is_empty(labels, folds):
    split = stratified_split(labelled(labels), folds)
    assert set(split) == set(range(min(folds, len(labels))))
    for label in set(labels):
        assert np.ptp(np.bincount(split[np.array(labels) == label], minlength=folds)) <= 1


@quick
@given(names.filter(lambda writers: len(set(writers)) > 1), st.integers(2, 10))
def test_no_writer_is_in_two_folds(writers, folds):
    split = writer_split([Drawing(writer=writer) for writer in writers], folds)
    assert len(set(zip(writers, split, strict=True))) == len(set(writers))
    assert set(split) == set(range(min(folds, len(set(writers)))))


def test_the_seed_decides_the_folds():
    first, again, other = (stratified_split(labelled("ab" * 20), 4, seed).tolist() for seed in (0, 0, 1))
    assert first == again != other


def test_a_cap_leaves_rare_labels_whole():
    assert Counter(d.label for d in cap_per_label(labelled("aaaaab"), 3)) == {"a": 3, "b": 1}


@pytest.mark.parametrize(("writers", "cause"), [("pp", "two writers"), (["p", None], 'line 1: .*"writer"')])
def test_folds_by_writer_need_writers(writers, cause):
    with pytest.raises(InputError, match=cause):
        writer_split([Drawing(writer=writer, source=f"line {n}") for n, writer in enumerate(writers)], 8)
