import numpy as np
import pytest
from sklearn.model_selection import KFold, cross_val_score
from sklearn.neural_network import MLPClassifier

from mlcourse import DivergenceWarning, InputError, NeuralNetwork, datasets
from mlcourse.algorithms import backpropagation as bp
from mlcourse.algorithms.gradient_check import check_gradient
from mlcourse.models.batches import quick_update

approx = pytest.approx


def test_one_step_by_matt_mazurs_figures():
    layers = [
        bp.Layer(np.array([[0.15, 0.25], [0.20, 0.30]]), np.full(2, 0.35), "sigmoid"),
        bp.Layer(np.array([[0.40, 0.50], [0.45, 0.55]]), np.full(2, 0.60), "sigmoid"),
    ]
    X, Y = np.array([[0.05, 0.10]]), np.array([[0.01, 0.99]])
    assert bp.forward(layers, X)[1][-1][0] == approx([0.75136507, 0.77292847], abs=1e-8)
    before, after = bp.train(layers, X, Y, 0.5, loss="squared_error", max_epochs=1)
    assert before.cost == approx(0.29837111, abs=1e-8)
    assert [layer.weights[0, 0] for layer in after.layers] == approx(
        [0.14978072, 0.35891648], abs=1e-8
    )


@pytest.mark.parametrize("hidden", [[], [3], [4, 2, 3]])
@pytest.mark.parametrize("activation", ["linear", "relu", "sigmoid", "tanh"])
@pytest.mark.parametrize(
    ("output", "loss"),
    [("sigmoid", "cross_entropy"), ("sigmoid", "squared_error"), ("linear", "squared_error")],
)
def test_backpropagation_matches_finite_differences(hidden, activation, output, loss):
    rng = np.random.default_rng(0)
    layers = [  # biases off zero, so that no ReLU sits on its corner
        layer._replace(biases=rng.normal(size=layer.biases.shape))
        for layer in bp.random_network([3, *hidden, 2], activation, output)
    ]
    assert check_gradient(layers, rng.normal(size=(6, 3)), rng.random((6, 2)), loss, 0.7) < 1e-7


def test_the_gradient_checker_notices_a_missing_penalty():
    def without_penalty(layers, X, Y, loss, decay):
        return bp.gradient(layers, X, Y, loss)

    X, Y = datasets.logic_gate("half adder")
    layers = bp.random_network([2, 3, 2], "tanh")
    assert check_gradient(layers, X, Y, "cross_entropy", 1, without_penalty) > 0.1


def test_batch_training_agrees_with_scikit_learn():
    X, y = datasets.moons(60)
    theirs = MLPClassifier(
        [4, 3],
        "tanh",
        solver="sgd",
        alpha=0.5,
        learning_rate_init=0.3,
        momentum=0,
        random_state=0,
    ).partial_fit(X, y, classes=[0, 1])
    parts = zip(theirs.coefs_, theirs.intercepts_, ["tanh", "tanh", "sigmoid"], strict=True)
    start = [bp.Layer(w.copy(), b.copy(), name) for w, b, name in parts]
    *_, last = bp.train(start, X, y[:, None], 0.3, l2=0.5, max_epochs=20)
    for _ in range(20):
        theirs.partial_fit(X, y)
    for layer, weights in zip(last.layers, theirs.coefs_, strict=True):
        assert layer.weights == approx(weights)


@pytest.mark.parametrize("gate", ["XOR", "half adder"])
def test_the_default_network_learns_the_gates(gate):
    X, y = datasets.logic_gate(gate)
    scores = [NeuralNetwork(random_state=seed).fit(X, y).score(X, y) for seed in range(20)]
    assert scores.count(1) >= 19


@pytest.mark.parametrize("batch_size", [1, 16, None])
def test_every_batch_size_learns_and_repeats_with_its_seed(batch_size):
    X, y = datasets.blobs(60, centres=3)
    one, again, other = (
        NeuralNetwork(batch_size=batch_size, max_epochs=30, random_state=seed).fit(X, y)
        for seed in (1, 1, 2)
    )
    assert one.score(X, y) == 1
    assert one.predict_proba(X).sum(axis=1) == approx(1)
    assert np.array_equal(one.weights_[0], again.weights_[0])
    assert not np.array_equal(one.weights_[0], other.weights_[0])


def test_fits_quantities_in_any_units():
    x = np.linspace(0, 3, 60)
    Y = np.column_stack([5000 + 900 * np.sin(x), x**2])
    assert NeuralNetwork().fit(x, Y).score(x, Y) > 0.98
    for y in (
        x / 1e4 + 0.5,
        np.round(1000 * x),
        np.round(1000 * x).astype(int),
        x.astype(object),
    ):
        assert NeuralNetwork().fit(x, y).score(x, y) > 0.98
    folds = KFold(2, shuffle=True, random_state=0)
    scores = cross_val_score(
        NeuralNetwork(), x, x**2, cv=folds, scoring="r2", error_score="raise"
    )
    assert scores.min() > 0.9
    with pytest.raises(InputError, match="squared_error"):
        NeuralNetwork(loss="cross_entropy").fit(x, Y)


@pytest.mark.parametrize("rate", [50, 1e6, 1e200])
def test_divergence_is_reported_and_leaves_usable_weights(rate):
    X, y = datasets.spiral()
    with pytest.warns(DivergenceWarning):
        model = NeuralNetwork(activation="relu", learning_rate=rate, max_epochs=20).fit(X, y)
    assert model.status_ == "diverged"
    assert np.isfinite(model.predict_proba(X)).all()


def test_cost_and_predictions_cover_every_one_of_many_rows():
    X, y = datasets.moons(10_000)
    model = NeuralNetwork(max_epochs=1, standardize=False).fit(X, y)
    p = bp.forward(model.layers_, X)[1][-1][:, 0]
    assert model.predict_proba(X)[:, 1] == approx(p)
    assert model.history_[-1] == approx(-np.mean(np.log(np.where(y, p, 1 - p))))


@pytest.mark.filterwarnings("ignore:The least populated class")
def test_whole_numbers_are_quantities_whatever_their_dtype():
    X, mass = datasets.penguins(datasets.real.MEASUREMENTS[:3], "body_mass_g")
    model = NeuralNetwork(max_epochs=50)
    as_floats = model.fit(X, mass).predict(X)
    assert np.array_equal(model.fit(X, mass.astype(int)).predict(X), as_floats)
    assert model.score(X, mass) > 0.8
    assert cross_val_score(NeuralNetwork(max_epochs=50), X, mass.astype(int)).mean() > 0.75


@pytest.mark.parametrize("kind", [int, float])
@pytest.mark.parametrize("seed", range(5))
def test_counts_marks_and_prices_are_never_taken_for_classes(seed, kind):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(300, 4))
    level = X[:, 0] + 0.5 * X[:, 1] + 0.3 * rng.normal(size=300)
    counts = [rng.poisson(mean * np.exp(0.4 * level)) for mean in (4, 30)]
    marks = [np.clip(top * (0.5 + 0.2 * level), 0, top).round() for top in (10, 20, 100)]
    for y in [*counts, *marks, 500 * np.round(400 + 20 * level)]:
        try:
            model = NeuralNetwork(max_epochs=10).fit(X, y.astype(kind))
        except InputError as error:
            assert 'task="regress"' in str(error)  # noqa: PT017
            assert len(set(y)) <= 21
            model = NeuralNetwork(max_epochs=10, task="regress").fit(X, y.astype(kind))
        assert model.score(X, y) > 0.3
        assert not hasattr(model, "classes_")


def test_codes_that_look_like_quantities_ask_and_the_option_settles_it():
    X, y = datasets.blobs(520, 0.01, centres=np.random.default_rng(0).normal(size=(26, 2)))
    with pytest.raises(InputError, match=r'26 different.*task="classify"'):
        NeuralNetwork().fit(X, 100 + 7 * y)
    assert len(NeuralNetwork(task="classify", max_epochs=2).fit(X, 100 + 7 * y).classes_) == 26


def test_a_regressing_network_cross_validates_on_whole_numbers_that_all_differ():
    x = np.random.default_rng(0).permutation(60)
    scores = cross_val_score(NeuralNetwork(task="regress", max_epochs=100), x, 1000 * x, cv=3)
    assert scores.min() > 0.95


@pytest.mark.parametrize("seed", range(10))
def test_whole_numbers_with_no_straight_trend_are_not_taken_for_classes(seed):
    rng = np.random.default_rng(seed)
    x, X = rng.uniform(-3, 3, 400), rng.normal(size=(100, 8))
    faint = rng.poisson(np.exp(1.2 + 0.3 * X[:, 0]))
    for examples, y in [(x, np.round(2 * x**2)), (X, faint), (x[:20], np.arange(20))]:
        with pytest.raises(InputError, match='task="regress"'):
            NeuralNetwork().fit(examples, y)


@pytest.mark.parametrize("seed", range(10))
def test_classes_that_differ_are_never_asked_about(seed):
    ink, digit = datasets.digits()
    rows = np.random.default_rng(seed).choice(len(ink), 40, replace=False)
    for X, y in [(ink[rows], digit[rows]), datasets.blobs(200, centres=6 + seed)]:
        assert len(NeuralNetwork(max_epochs=1).fit(X, y).classes_) == len(set(y))


@pytest.mark.parametrize("decay", [0, 0.3])
@pytest.mark.parametrize("hidden", [[], [4, 3]])
@pytest.mark.parametrize("loss", ["cross_entropy", "squared_error"])
def test_the_estimators_update_is_the_one_that_is_taught(decay, hidden, loss):
    rng = np.random.default_rng(0)
    layers, X, Y = (
        bp.random_network([3, *hidden, 2], "tanh"),
        rng.normal(size=(7, 3)),
        rng.random((7, 2)),
    )
    quick, taught = (step(layers, X, Y, loss, 0.4, decay) for step in (quick_update, bp.update))
    for ours, right in zip(quick, taught, strict=True):
        assert ours.weights == approx(right.weights)
        assert ours.biases == approx(right.biases)
