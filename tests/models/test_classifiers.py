import numpy as np
import pytest
from sklearn import linear_model, multiclass, tree
from sklearn.datasets import load_breast_cancer
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from mlcourse import (
    InputError,
    LogisticRegression,
    NeuralNetwork,
    Neuron,
    OneVsRest,
    Perceptron,
    datasets,
)
from mlcourse.algorithms import logistic, one_vs_rest, perceptron
from mlcourse.algorithms.activations import ACTIVATIONS
from mlcourse.algorithms.features import with_intercept
from mlcourse.algorithms.gradient_check import numerical_gradient
from mlcourse.models.logistic import LOSSES
from mlcourse.models.one_vs_rest import probabilities

approx = pytest.approx
BITS, AND = datasets.logic_gate("AND")
XOR = datasets.logic_gate("XOR")[1]


@pytest.mark.parametrize("name", ACTIVATIONS)
def test_activation_derivatives(name):
    function, derivative = ACTIVATIONS[name]
    z = np.array([-1000, -3, -0.4, 0.2, 2.5, 1000])
    assert derivative(z) == approx(numerical_gradient(lambda z: function(z).sum(), z), abs=1e-6)


def test_neuron():
    assert Neuron([1, 1], -2).predict(BITS).tolist() == AND.tolist()  # fires at z = 0
    assert Neuron([1, 1], -2, "sign").predict([1, 1]).tolist() == [-1]
    assert Neuron([2], 1, "linear").predict([1, 2]).tolist() == [3, 5]
    with pytest.raises(InputError, match=r"2 weight.*3 inputs"):
        Neuron([1, 1]).predict([1, 2, 3])
    with pytest.raises(InputError, match="'relu'"):
        Neuron([1], activation="ReLU")


@pytest.mark.parametrize("labels", [AND, 2 * AND - 1])
def test_perceptron_learns_and(labels):
    model = Perceptron().fit(BITS, labels)
    assert (model.score(BITS, labels), model.status_, model.history_[-1]) == (1, "converged", 0)


def test_perceptron_stops_at_the_limit_on_xor():
    model = Perceptron(max_epochs=20).fit(BITS, XOR)
    assert (model.status_, len(model.history_)) == ("max_iter", 20)


def test_perceptron_agrees_with_scikit_learn():
    X, y = datasets.two_sides(400, margin=-0.2)
    y[0] = 1  # both then treat the first example, at z = 0, as a mistake
    theirs = linear_model.Perceptron(eta0=0.2, shuffle=False, max_iter=7, tol=None).fit(X, y)
    *_, last = perceptron.learn(with_intercept(X), 2.0 * y - 1, np.zeros(3), 0.1, 7)
    assert last.weights == approx([*theirs.intercept_, *theirs.coef_[0]])


def test_pocket_keeps_the_best_weights_seen():
    X, y = datasets.two_sides(100, margin=-0.2)
    start = np.random.default_rng(0).normal(scale=0.01, size=3)
    X1, signs = with_intercept(X), 2.0 * y - 1
    errors = [
        np.sum(perceptron.predict(step.weights, X1) != signs)
        for step in perceptron.learn(X1, signs, start, 0.1)
    ]
    assert min(errors) < errors[-1]
    for pocket, kept in [(True, min(errors)), (False, errors[-1])]:
        model = Perceptron(pocket=pocket, shuffle=False, standardize=False).fit(X, y)
        assert model.score(X, y) == approx(1 - kept / 100)


def test_the_perceptron_learns_real_data_in_its_own_order_and_units():
    bills, species = datasets.penguins(["bill_length_mm", "bill_depth_mm"])
    two = bills[species != "Gentoo"], species[species != "Gentoo"]
    for X, y in [two, load_breast_cancer(return_X_y=True)]:
        model = Perceptron().fit(X, y)
        assert model.score(X, y) > 0.93
        assert model.decision_function(X) == approx(X @ model.coef_ + model.intercept_)


def test_the_pocket_works_on_many_rows():
    X, y = datasets.two_sides(3000, margin=-0.2)
    best_line = LogisticRegression().fit(X, y).score(X, y)
    model = Perceptron(max_epochs=3).fit(X, y)
    assert model.score(X, y) > best_line - 0.02
    assert (model.history_ > 100).tolist() == [True] * 3


def test_cross_entropy_of_extreme_scores():
    assert logistic.cross_entropy(np.array([1000.0, -1000]), np.ones(2)).tolist() == [0, 1000]


@pytest.mark.parametrize("loss", LOSSES)
def test_logistic_gradients(loss):
    cost, gradient = LOSSES[loss]
    X, y = datasets.moons(30)
    X, theta = with_intercept(X), np.array([0.3, -1, 2])
    assert gradient(theta, X, y, 2) == approx(
        numerical_gradient(lambda t: cost(t, X, y, 2), theta)
    )


@pytest.mark.parametrize("solver", ["newton", "descent"])
@pytest.mark.parametrize(("degree", "l2"), [(1, 0), (1, 5), (4, 2)])
def test_logistic_agrees_with_scikit_learn(solver, degree, l2):
    X, y = datasets.moons(noise=0.4)
    theirs = make_pipeline(
        StandardScaler(),
        PolynomialFeatures(degree, include_bias=False),
        StandardScaler(),
        linear_model.LogisticRegression(alpha=l2, tol=1e-10, max_iter=9999),
    ).fit(X, y)
    ours = LogisticRegression(degree=degree, l2=l2, solver=solver).fit(X, y)
    assert ours.status_ == "converged"
    assert ours.predict_proba(X) == approx(theirs.predict_proba(X), abs=1e-4)


@pytest.mark.parametrize("degree", [1, 4, 12])
def test_newton_on_separable_classes_with_useless_columns(degree):
    X, y = datasets.two_sides(margin=0.01)
    X = np.column_stack([X, X[:, 0], np.ones(len(X))]) if degree < 12 else X
    model = LogisticRegression(degree=degree).fit(X, y)
    assert np.isfinite(model.theta_).all()
    assert model.score(X, y) == 1


def test_the_hessian_is_the_slope_of_the_gradient_over_many_rows():
    X, y = datasets.moons(10_000, noise=0.4)
    theta = np.array([0.5, -1.0])
    slopes = [
        numerical_gradient(lambda t, j=j: logistic.gradient(t, X, y, 900)[j], theta)
        for j in range(2)
    ]
    assert logistic.hessian(theta, X, 900) == approx(np.array(slopes))


@pytest.mark.parametrize("offset", [0, 500, 1e15])
def test_scores_do_not_depend_on_where_zero_is(offset):
    X, y = datasets.moons(noise=0.4)
    X = np.round(8 * X)  # whole numbers, which the offset leaves exact
    X -= X[::-1]  # and so is their mean
    near, far = (LogisticRegression().fit(Z, y).decision_function(Z) for Z in (X, X + offset))
    assert far == approx(near, abs=1e-10)


def test_separable_classes_get_a_boundary_that_holds_on_new_rows():
    X, y = np.random.default_rng(0).normal(size=(200, 150)), np.arange(200) % 2
    X[:, :40] += y[:, None]
    for options in ({}, {"standardize": False}):
        assert cross_val_score(LogisticRegression(**options), X, y, cv=4).mean() == 1
    ink, digit = datasets.digits()
    reader = OneVsRest(LogisticRegression())
    assert cross_val_score(reader, ink[:80], digit[:80], cv=4).mean() > 0.93


def test_far_more_columns_than_rows():
    X, y = np.random.default_rng(0).normal(size=(200, 20_000)), np.arange(200) % 2
    X[:, :2000] += y[:, None]
    model = LogisticRegression().fit(X[:100], y[:100])
    assert (model.status_, model.score(X[100:], y[100:])) == ("converged", 1)


@pytest.mark.parametrize(
    ("m", "n", "l2", "rare"),
    [(300, 4, 0, 0), (30, 80, 2, 0), (40_000, 5, 0, 0), (40_000, 5, 3, 0), (40_000, 5, 0, 8)],
)
def test_the_models_solver_agrees_with_the_lessons(m, n, l2, rare):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(m, n))
    y = X[:, 1] + rng.normal(size=m) > 0
    if rare:  # a column that a sample of the rows would take for a constant
        X[:, 0], y[:rare] = np.arange(m) < rare, np.arange(rare) > 0
    model = LogisticRegression(l2=l2).fit(X, y)
    *_, taught = logistic.newton(model.terms(X), y, l2, tol=1e-14)
    assert (model.status_, model.theta_) == ("converged", approx(taught.theta, abs=1e-4))
    assert model.history_[-1] == approx(taught.cost, abs=1e-9)


@pytest.mark.parametrize("scale", [1e-7, 1e7])
def test_unscaled_columns_get_the_same_fit(scale):
    X, y = datasets.moons(noise=0.4)
    raw = LogisticRegression(degree=2, standardize=False).fit(scale * X, y)
    scores = LogisticRegression(degree=2).fit(X, y).decision_function(X)
    assert raw.decision_function(scale * X) == approx(scores)
    assert raw.theta_[1:] == approx(raw.coef_)


@pytest.mark.parametrize("options", [{}, {"standardize": False}, {"degree": 2, "l2": 1}])
def test_one_vs_rest_gives_the_models_of_the_lesson(options):
    (X, y), model = datasets.blobs(centres=3, noise=0.8), LogisticRegression(**options)
    taught = one_vs_rest.fit_each_class(model, X, y, 3)
    for ours, theirs in zip(OneVsRest(model).fit(X, y).estimators_, taught, strict=True):
        assert vars(ours).keys() == vars(theirs).keys()
        assert np.array_equal(ours.decision_function(X), theirs.decision_function(X))


def test_a_float32_lambda_costs_no_digits():
    X, y = datasets.moons(noise=0.4)
    for options in ({}, {"solver": "descent"}):
        short, full = (
            LogisticRegression(l2=v, **options).fit(X, y) for v in (np.float32(1), 1)
        )
        assert short.history_.tolist() == full.history_.tolist()


def test_squared_error_needs_descent():
    X, y = datasets.blobs()
    assert LogisticRegression(loss="squared_error", solver="descent").fit(X, y).score(X, y) == 1
    with pytest.raises(InputError, match="descent"):
        LogisticRegression(loss="squared_error").fit(X, y)


@pytest.mark.parametrize("scores", [[40, 50, 60], [-1000, -900, -800]])
def test_one_vs_rest_with_extreme_scores(scores):
    model = OneVsRest(LogisticRegression()).fit([0, 1, 2], ["a", "b", "c"])
    for member, score in zip(model.estimators_, scores, strict=True):
        member.theta_ = np.array([score, 0.0])
    assert model.predict([1]).tolist() == ["c"]
    assert model.predict_proba([1]).sum() == approx(1)
    assert probabilities(np.array([scores]))[0, 2] >= 1 / 3


def test_one_vs_rest_agrees_with_scikit_learn():
    X, y = datasets.penguins()
    member = make_pipeline(StandardScaler(), linear_model.LogisticRegression(tol=1e-10))
    theirs = multiclass.OneVsRestClassifier(member).fit(X, y)
    ours = OneVsRest(LogisticRegression(l2=1)).fit(X, y)
    assert ours.predict_proba(X) == approx(theirs.predict_proba(X), abs=1e-4)


@pytest.mark.parametrize(
    "member", [Perceptron(), NeuralNetwork(max_epochs=20), tree.DecisionTreeClassifier()]
)
def test_one_vs_rest_over_any_model(member):
    X, y = datasets.blobs(centres=3, noise=0.2)
    assert OneVsRest(member).fit(X, y).score(X, y) == 1


@pytest.mark.parametrize(
    "model", [Perceptron(), LogisticRegression(), NeuralNetwork(), OneVsRest(Perceptron())]
)
@pytest.mark.parametrize(
    "names", [["sí", "no"], ["3", "5"], [7, 2], [True, False], [-1.0, 1.0]]
)
def test_the_original_labels_come_back(model, names):
    labels = [names[bit] for bit in AND]
    assert model.fit(BITS, labels).predict(BITS).tolist() == labels
    with pytest.raises(InputError, match=repr(names[0])):
        model.fit(BITS, [names[0]] * 4)


@pytest.mark.parametrize("model", [Perceptron(), LogisticRegression()])
def test_three_classes(model):
    X, labels = [[0, 0], [0, 1], [1, 0]], [2, 7, 9]
    with pytest.raises(InputError, match="OneVsRest"):
        model.fit(X, labels)
    assert OneVsRest(model).fit(X, labels).predict(X).tolist() == labels


@pytest.mark.parametrize(
    "labels", [[0, 1, np.nan, 1], ["a", "b", np.nan, "a"], ["a", None, "b", "a"]]
)
def test_a_missing_label_is_not_a_class(labels):
    for model in (OneVsRest(Perceptron()), NeuralNetwork()):
        with pytest.raises(InputError, match="missing"):
            model.fit(BITS, labels)


@pytest.mark.parametrize("kind", [int, float])
def test_many_classes_numbered_either_way(kind):
    X, y = datasets.blobs(260, 0.01, centres=np.random.default_rng(0).normal(size=(26, 2)))
    for model in (OneVsRest(LogisticRegression()), NeuralNetwork(max_epochs=2)):
        assert model.fit(X, y.astype(kind)).classes_.tolist() == list(range(26))
