import numpy as np
import pytest

from airglyph.recognizers import ridge
from airglyph.recognizers.ridge import solve_gram, solve_ridge


def problem(rows, columns, outputs=3):
    rng = np.random.default_rng(0)
    X = rng.standard_normal((rows, 12))
    H = np.tanh(X @ rng.standard_normal((12, columns)) / 3 + rng.standard_normal(columns))
    return H.astype(np.float32), np.eye(outputs, dtype=np.float32)[X[:, :outputs].argmax(axis=1)]


def exact(H, Y, penalty):
    H = H.astype(np.float64)
    return np.linalg.solve(H.T @ H + penalty * np.eye(H.shape[1]), H.T @ Y)


def cost(H, Y, B, penalty):
    return np.square(H @ B - Y).sum() + penalty * np.square(B).sum()


@pytest.mark.parametrize(("rows", "columns"), [(40, 300), (300, 40), (64, 64), (1, 5), (5, 1)])
def test_direct_routes_match_equation_5(rows, columns):
    H, Y = problem(rows, columns)
    B = solve_ridge(lambda block: H[block], columns, Y, 0.5)
    assert B.dtype == np.float32
    np.testing.assert_allclose(B, exact(H, Y, 0.5), atol=2e-4)


def test_a_tall_design_is_never_held_whole():
    H, Y = problem(3000, 50)
    heights = []

    def design(block):
        heights.append(len(H[block]))
        return H[block]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ridge, "_BLOCK_ENTRIES", 1000)
        B = solve_ridge(design, 50, Y, 0.5)
    assert max(heights) < 1000
    np.testing.assert_allclose(B, exact(H, Y, 0.5), atol=1e-3)


@pytest.mark.parametrize(("rows", "columns"), [(3000, 2500), (2500, 3000)])
def test_large_problems_come_within_a_percent_of_the_least_cost(rows, columns):
    H, Y = problem(rows, columns)
    B = ridge._conjugate_gradients(H, Y, 20.0)
    assert cost(H, Y, B, 20) < 1.01 * cost(H, Y, exact(H, Y, 20), 20)


def test_conjugate_gradients_survive_repeated_and_empty_outputs():
    H, Y = problem(400, 300)
    Y = np.column_stack([Y, Y[:, 0], np.zeros(len(Y), np.float32)])
    B = ridge._conjugate_gradients(H, Y, 5.0)
    assert cost(H, Y, B, 5) < 1.01 * cost(H, Y, exact(H, Y, 5), 5)


def test_a_singular_gram_matrix_with_no_ridge_still_fits():
    B = solve_gram(np.ones((50, 50), np.float32), np.ones((50, 1), np.float32), 0)
    assert B.sum() == pytest.approx(1, abs=1e-3)


def test_a_ridge_too_small_for_a_factor_is_raised_and_the_matrix_is_left_as_it_was():
    gram = np.array([[1, 1.05], [1.05, 1]], np.float32, order="F")  # an eigenvalue of -0.05
    B = solve_gram(gram, np.eye(2, dtype=np.float32), 0.001)
    np.testing.assert_allclose(B, np.linalg.inv(gram + 0.1 * np.eye(2)), rtol=1e-4)


@pytest.mark.parametrize("place", [(0, 0), (2, 1)])
@pytest.mark.parametrize("value", [np.nan, np.inf])
def test_a_gram_matrix_that_is_not_finite_is_refused(place, value):
    gram = np.eye(3, dtype=np.float32)
    gram[place] = value
    with pytest.raises(ValueError, match="not finite"):
        solve_gram(gram, np.ones((3, 1), np.float32), 0.1)
