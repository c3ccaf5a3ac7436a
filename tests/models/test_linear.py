import numpy as np
import pandas as pd
import pytest
from sklearn import linear_model
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from mlcourse import DivergenceWarning, InputError, LinearRegression, LogisticRegression
from mlcourse.algorithms import features, linear
from mlcourse.algorithms.descent import gradient_descent
from mlcourse.algorithms.gradient_check import numerical_gradient

approx = pytest.approx
x, y = np.array([0.0, 1, 2, 3]), np.array([1.0, 3, 5, 7])
SOLVERS = ["exact", "descent"]


def test_cost_is_a_mean():
    X = features.with_intercept(x)
    assert linear.cost(np.zeros(2), X, y) == 10.5
    assert linear.cost(np.zeros(2), np.tile(X, (2, 1)), np.tile(y, 2)) == 10.5


@pytest.mark.parametrize("l2", [0, 3])
def test_gradient_matches_finite_differences(l2):
    rng = np.random.default_rng(0)
    X, targets, theta = rng.normal(size=(9, 4)), rng.normal(size=9), rng.normal(size=4)
    measured = numerical_gradient(lambda t: linear.cost(t, X, targets, l2), theta)
    assert linear.gradient(theta, X, targets, l2) == approx(measured)


@pytest.mark.parametrize("solver", SOLVERS)
def test_scaling_is_learnt_once(solver):
    model = LinearRegression(solver=solver).fit(x, y)
    assert model.predict([10]) == approx([21])
    assert model.predict([10, -5, 300])[0] == approx(21)


@pytest.mark.parametrize("solver", SOLVERS)
def test_textbook_ridge(solver):
    model = LinearRegression(solver=solver, l2=5, standardize=False).fit(x, y)
    assert [model.intercept_, *model.coef_] == approx([2.5, 1])
    assert model.status_ == "converged"


def test_intercept_is_not_penalized():
    assert LinearRegression(l2=1e12).fit(x, y + 1000).predict(x) == approx([1004] * 4)


def test_descent_at_the_edge_of_stability():
    def fit(rate, **options):
        return LinearRegression(solver="descent", learning_rate=rate, **options).fit(x, y)

    assert fit(1.9).status_ == "converged"
    assert fit(2.0).status_ == "max_iter"
    assert fit(2.0).history_ == approx(10.5)
    for max_iter in (5, 5000):
        with pytest.warns(DivergenceWarning, match="Lower the learning rate") as caught:
            model = fit(2.1, max_iter=max_iter)
        assert (model.status_, caught[0].filename) == ("diverged", __file__)
        assert model.history_[-1] < 1e5


@pytest.mark.parametrize("rate", [3, 1e10, 1e200, 1e308])
def test_a_diverging_fit_says_only_that_and_keeps_finite_parameters(rate):
    with pytest.warns(DivergenceWarning) as caught:
        model = LinearRegression(solver="descent", learning_rate=rate).fit(x, y)
    assert (len(caught), model.status_) == (1, "diverged")
    assert np.isfinite(model.theta_).all()


def test_a_diverging_generator_stops_by_itself():
    steps = list(
        gradient_descent(linear.cost, linear.gradient, features.with_intercept(x), y, 3)
    )
    assert [step.status for step in steps] == ["running"] * (len(steps) - 1) + ["diverged"]


@pytest.mark.parametrize(("scale", "offset"), [(1e-12, 0), (1e12, 0), (1, 1e9)])
def test_descent_converges_in_any_units(scale, offset):
    model = LinearRegression(solver="descent").fit(x, scale * y + offset)
    assert (model.status_, model.coef_[0] / scale) == ("converged", approx(2, rel=1e-4))


@pytest.mark.parametrize(
    "X",
    [
        x.tolist(),
        x[:, None],
        pd.Series(x),
        pd.DataFrame({"x": x}),
        x.astype(np.uint8),
        np.float32(x),
    ],
)
@pytest.mark.parametrize("targets", [y.tolist(), y[:, None], pd.Series(y), y.astype(int)])
def test_every_container_gives_the_same_fit(X, targets):
    model = LinearRegression().fit(X, targets)
    assert [model.intercept_, *model.coef_] == approx([1, 2])
    assert model.predict(X).shape == (4,)


def test_booleans_are_zeros_and_ones():
    assert LinearRegression().fit(x > 1, y > 4).coef_ == approx([1])


def test_standardize_at_the_extremes():
    assert features.standardize([0.1, 0.1, 0.1]).tolist() == [0, 0, 0]
    assert features.standardize([0.1 + 0.2, 0.3, 0.3]).tolist() == [0, 0, 0]
    assert features.standardize([1e-20, 2e-20, 3e-20]) == approx([-1.2247, 0, 1.2247], abs=1e-4)


def test_the_square_of_a_two_valued_column_is_not_mistaken_for_a_feature():
    model = LinearRegression(degree=2).fit([1000.1, 1000.3] * 5, [1, 3] * 5)
    assert model.predict([1000.2]) == approx([2])


@pytest.mark.parametrize("standardize", [True, False])
def test_timestamps(standardize):
    i = np.arange(10)
    model = LinearRegression(standardize=standardize).fit(1.7e9 + 60 * i, 5 + 3 * i)
    assert model.coef_ == approx([0.05])


def test_integer_years_at_every_degree():
    years, values = np.arange(2000, 2021), np.random.default_rng(0).normal(size=21)
    errors = []
    for degree in range(1, 16):
        fitted = LinearRegression(degree=degree).fit(years, values).predict(years)
        assert fitted == approx(
            np.polynomial.Chebyshev.fit(years, values, degree)(years), abs=1e-7
        )
        errors.append(np.mean((fitted - values) ** 2))
    assert (np.diff(errors) <= 0).all()


def test_singular_problems_get_the_smallest_solution():
    twice = np.column_stack([x, x])
    assert LinearRegression().fit(twice, y).predict(twice) == approx(y)
    assert LinearRegression().fit(twice, y).coef_ == approx([1, 1])
    assert LinearRegression(degree=10).fit(x, y).predict(x) == approx(y)
    assert LinearRegression().fit([5], [2]).predict([7]) == approx([2])
    assert LinearRegression(degree=0).fit(x, y).predict([7]) == approx([4])


@pytest.mark.parametrize("standardize", [True, False])
@pytest.mark.parametrize("base", [1, 0.1], ids=["Wampler1", "Wampler2"])
def test_nist_polynomials_to_eight_digits(base, standardize):
    t, certified = np.arange(21.0), base ** np.arange(6.0)
    model = LinearRegression(degree=5, standardize=standardize)
    model.fit(t, np.polynomial.polynomial.polyval(t, certified))
    assert [model.intercept_, *model.coef_] == approx(certified, rel=1e-8)


def test_a_tiny_column_survives_beside_huge_repeated_ones():
    u = np.random.default_rng(0).normal(size=(50, 2))
    X, targets = u[:, [0, 1, 0]] * [1e9, 1e-6, 1e9], u.sum(axis=1)
    assert LinearRegression(standardize=False).fit(X, targets).score(X, targets) == approx(1)


def test_too_many_terms_are_refused():
    with pytest.raises(InputError, match="344,867,425,584 terms"):
        LinearRegression(degree=15).fit(np.ones((4, 30)), y)
    with pytest.raises(InputError, match="too large"):
        LinearRegression(degree=2000).fit(x, y)


@pytest.mark.parametrize(("degree", "l2"), [(1, 0), (1, 4), (3, 0), (3, 0.5), (7, 2)])
def test_agrees_with_scikit_learn(degree, l2):
    rng = np.random.default_rng(1)
    X, new = rng.normal(3, [1, 5, 0.2], (80, 3)), rng.normal(3, [1, 5, 0.2], (9, 3))
    targets = X[:, 0] * X[:, 1] + rng.normal(size=80)
    theirs = make_pipeline(
        StandardScaler(),
        PolynomialFeatures(degree, include_bias=False),
        StandardScaler(),
        linear_model.Ridge(l2, solver="svd"),
    ).fit(X, targets)
    ours = LinearRegression(degree=degree, l2=l2).fit(X, targets)
    assert ours.theta_[1:] == approx(theirs[-1].coef_, abs=1e-8)
    assert ours.predict(new) == approx(theirs.predict(new))
    assert ours.score(X, targets) == approx(theirs.score(X, targets))
    if degree <= 3:
        raw_terms = PolynomialFeatures(degree, include_bias=False).fit_transform(new)
        assert raw_terms @ ours.coef_ + ours.intercept_ == approx(ours.predict(new))


@pytest.mark.parametrize("l2", [0, 3])
@pytest.mark.parametrize("degree", [1, 3])
def test_the_models_solver_agrees_with_the_lessons(degree, l2):
    rng = np.random.default_rng(0)
    X, targets = rng.normal(5, 3, (40, 2)), rng.normal(size=40)
    model = LinearRegression(degree=degree, l2=l2).fit(X, targets)
    terms = features.polynomial_terms(features.standardize(X), degree)
    terms = features.with_intercept(features.standardize(terms[:, 1:]))
    assert model.terms(X) == approx(terms)
    assert model.theta_ == approx(linear.normal_equation(terms, targets, l2))


@pytest.mark.parametrize("standardize", [True, False])
@pytest.mark.parametrize("total", [2024, 1e6])
@pytest.mark.parametrize("seed", range(5))
def test_columns_that_differ_only_by_rounding_share_their_slope(seed, total, standardize):
    rng = np.random.default_rng(seed)
    age = rng.normal(20, 3, 30).round(1)
    X, targets = np.c_[age, total - age], 2 * age + rng.normal(size=30)
    model = LinearRegression(standardize=standardize).fit(X, targets)
    assert model.coef_ == approx(np.polyfit(age, targets, 1)[0] * np.array([0.5, -0.5]))
    curve = LinearRegression(degree=3).fit(X, targets).predict([[20.05, total - 20.05]])
    assert curve == approx(np.polyval(np.polyfit(age, targets, 3), 20.05))


@pytest.mark.parametrize("degree", [7, 12])
def test_raw_powers_of_years_still_predict(degree):
    years, values = np.arange(2000, 2021), np.random.default_rng(0).normal(size=21)
    raw = LinearRegression(degree=degree, standardize=False).fit(years, values)
    best = np.polynomial.Chebyshev.fit(years, values, degree)
    assert raw.predict(years) == approx(best(years), abs=1e-7)


@pytest.mark.parametrize("model", [LinearRegression(), LogisticRegression()], ids=repr)
@pytest.mark.parametrize(("slope", "offset"), [(-1, 2024), (1.8, 32)])
def test_float32_rounding_is_no_feature_either(model, slope, offset):
    rng = np.random.default_rng(0)
    age = rng.normal(20, 3, 30).round(1)
    X, targets = np.c_[age, slope * age + offset], age + 3 * rng.normal(size=30) > 20
    assert model.fit(np.float32(X), targets).coef_ == approx(model.fit(X, targets).coef_, 0.2)
