import numpy as np
import pytest
from sklearn.datasets import load_digits
from sklearn.model_selection import GridSearchCV, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from airglyph.recognizers.deep_elm.deep import DeepELMClassifier, orthogonal
from airglyph.recognizers.deep_elm.ensemble import ELMEnsembleClassifier
from airglyph.recognizers.deep_elm.rules import combine
from airglyph.recognizers.deep_elm.single import ELMClassifier

SMALL = [
    ELMClassifier(100),
    DeepELMClassifier((20, 100)),
    *(ELMEnsembleClassifier(DeepELMClassifier((20, 100)), 3, rule) for rule in ("mean", "max", "majority")),
]


@pytest.fixture(scope="module")
def digits():
    return train_test_split(*load_digits(return_X_y=True), random_state=0)


@parametrize_with_checks(SMALL)
def test_scikit_learn_contract(estimator, check):
    check(estimator)


@pytest.mark.parametrize(
    "network", [ELMClassifier(), DeepELMClassifier((40, 1000)), DeepELMClassifier((100, 40, 1000))]
)
def test_networks_read_digits(network, digits):
    X, X_test, y, y_test = digits
    assert network.set_params(random_state=0).fit(X, y).score(X_test, y_test) > 0.96


def test_ten_weak_members_beat_their_average(digits):
    X, X_test, y, y_test = digits
    ensemble = ELMEnsembleClassifier(ELMClassifier(30), random_state=0).fit(X, y)
    alone = np.mean([member.score(X_test, y_test) for member in ensemble.members_])
    for rule in ("mean", "max", "majority"):
        assert ensemble.set_params(combine=rule).score(X_test, y_test) > alone + 0.02


def test_grid_search_reaches_through_a_pipeline_and_an_ensemble(digits):
    X, _, y, _ = digits
    pipeline = make_pipeline(MinMaxScaler(), ELMEnsembleClassifier(DeepELMClassifier(), 2, random_state=0))
    name = "elmensembleclassifier__estimator__hidden"
    search = GridSearchCV(pipeline, {name: [(2, 5), (30, 300)]}, cv=2).fit(X, y)
    assert search.best_params_[name] == (30, 300)


def test_units_and_offset_of_the_input_do_not_matter(digits):
    X, X_test, y, _ = digits
    plain = ELMClassifier(200, random_state=0).fit(X, y).predict_proba(X_test)
    moved = ELMClassifier(200, random_state=0).fit(1000 * X + 50, y).predict_proba(1000 * X_test + 50)
    np.testing.assert_allclose(plain, moved, atol=1e-2)


@pytest.mark.parametrize("shape", [(50, 8), (8, 50), (1, 9)])
def test_auto_encoder_weights_are_orthonormal(shape):
    W = orthogonal(*shape, np.random.default_rng(0))
    assert W.shape == shape
    np.testing.assert_allclose(np.linalg.svd(W, compute_uv=False), 1, atol=1e-5)


def test_each_rule_picks_its_own_winner_and_ranks_the_rest():
    outputs = np.array(
        [[[0.5, 0.45, 0.0, 0.1, 0.2]], [[0.5, 0.45, 0.0, 0.1, 0.2]], [[0.0, 0.5, 0.9, 0.1, 0.2]]], np.float32
    )
    rankings = {rule: np.argsort(-combine(outputs, rule)[0]).tolist() for rule in ("mean", "max", "majority")}
    assert rankings["mean"] == [1, 0, 2, 4, 3]
    assert rankings["max"][0] == 2
    assert rankings["majority"] == [0, 2, 1, 4, 3]


@pytest.mark.parametrize(
    ("network", "cause"),
    [
        (ELMClassifier(0), "neurons"),
        (ELMClassifier(ridge=-1), "ridge"),
        (DeepELMClassifier(()), "hidden"),
        (ELMEnsembleClassifier(members=0), "members"),
        (ELMEnsembleClassifier(combine="median"), "mean, max, majority"),
    ],
)
def test_a_bad_parameter_is_named(network, cause):
    with pytest.raises(ValueError, match=cause):
        network.fit([[0], [1]], [0, 1])
