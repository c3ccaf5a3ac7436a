import numpy as np
import pandas as pd
import pytest
from sklearn import metrics as theirs
from sklearn.model_selection import cross_val_score

from mlcourse import InputError, LinearRegression, Perceptron, datasets
from mlcourse.algorithms import metrics
from mlcourse.algorithms.validation import cross_validate, k_folds, train_test_split


@pytest.mark.parametrize(
    ("ours", "reference"),
    [
        (metrics.mean_squared_error, theirs.mean_squared_error),
        (metrics.root_mean_squared_error, theirs.root_mean_squared_error),
        (metrics.r_squared, theirs.r2_score),
        (metrics.accuracy, theirs.accuracy_score),
        (metrics.precision, theirs.precision_score),
        (metrics.recall, theirs.recall_score),
        (metrics.confusion_matrix, theirs.confusion_matrix),
    ],
)
def test_metrics_agree_with_scikit_learn(ours, reference):
    y, y_hat = np.random.default_rng(0).integers(2, size=(2, 50))
    assert ours(y[:, None], y_hat) == pytest.approx(reference(y, y_hat))
    with pytest.raises(InputError, match="49"):
        ours(y, y_hat[1:])


def test_text_is_never_silently_compared_with_numbers():
    with pytest.raises(InputError, match="Text never equals"):
        metrics.accuracy(["1", "0"], [1, 0])


def test_split_keeps_rows_together_and_loses_none():
    X_train, X_test, y_train, y_test = train_test_split(range(20), range(100, 120))
    assert (len(X_test), sorted([*X_train, *X_test])) == (5, list(range(20)))
    assert [*y_train, *y_test] == [x + 100 for x in [*X_train, *X_test]]
    with pytest.raises(InputError, match="fraction"):
        train_test_split(range(20), range(20), test_size=25)


def test_split_keeps_column_names_and_missing_labels():
    table = pd.DataFrame(datasets.blobs(20)[0], columns=["a", "b"], index=range(20, 0, -1))
    X_train, X_test, y_train, y_test = train_test_split(table, table["a"])
    assert LinearRegression().fit(X_train, y_train).score(X_test[["b", "a"]], y_test) > 0.999
    with pytest.raises(InputError, match="missing label"):
        cross_validate(Perceptron(), table, ["a", "b", np.nan, "a"] * 5, metrics.accuracy)


def test_r_squared_of_a_constant_target():
    assert [metrics.r_squared([0.1] * 3, [0.1, 0.1, last]) for last in (0.1, 0.2)] == [1, 0]


def test_cross_validation_agrees_with_scikit_learn():
    (x, y), model, folds = datasets.wave(23), LinearRegression(degree=3), k_folds(23)
    assert sorted(np.concatenate([valid for _, valid in folds])) == list(range(23))
    expected = cross_val_score(model, x, y, cv=folds, error_score="raise")
    assert cross_validate(model, x, y, metrics.r_squared) == pytest.approx(expected)


@pytest.mark.parametrize(
    "name", ["blobs", "circles", "moons", "spiral", "two_sides", "wave", "xor"]
)
def test_toy_data_depends_only_on_its_seed(name):
    one, again, other = (getattr(datasets, name)(30, random_state=seed) for seed in (1, 1, 2))
    assert len(one[0]) == len(one[1]) == 30
    assert np.array_equal(one[0], again[0])
    assert not np.array_equal(one[0], other[0])


def test_real_data():
    X, species = datasets.penguins()
    assert (X.shape, np.unique(species, return_counts=True)[1].tolist()) == (
        (342, 4),
        [151, 68, 123],
    )
    assert len(datasets.penguins(target="sex")[1]) == 333
    assert [part.shape for part in datasets.digits()] == [(1797, 64), (1797,)]
    assert (datasets.photograph().shape, datasets.photograph().max()) == ((300, 450, 3), 1)
