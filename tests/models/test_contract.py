"""What every estimator promises: scikit-learn's conventions, and clear errors."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils import get_tags
from sklearn.utils.validation import check_is_fitted

from mlcourse import (
    InputError,
    KMeans,
    LinearRegression,
    LogisticRegression,
    NeuralNetwork,
    OneVsRest,
    Perceptron,
    datasets,
)

X, y = datasets.blobs(40)
GRIDS = [
    (LinearRegression(), {"degree": [1, 2], "solver": ["exact"]}),
    (LogisticRegression(), {"l2": [0.1, 1]}),
    (Perceptron(), {"pocket": [False, True]}),
    (NeuralNetwork(max_epochs=10), {"hidden": [(2,), (3, 2)]}),
    (OneVsRest(LogisticRegression()), {"estimator__degree": [1, 2]}),
    (KMeans(2), {"n_clusters": [2, 3]}),
]


@pytest.fixture(params=[model for model, _ in GRIDS], ids=lambda model: type(model).__name__)
def model(request):
    return clone(request.param)


@pytest.mark.parametrize(("model", "grid"), GRIDS)
def test_works_in_scikit_learns_tools(model, grid):
    pipeline = make_pipeline(StandardScaler(), clone(model))
    assert np.isfinite(cross_val_score(pipeline, X, y, cv=3, error_score="raise")).all()
    search = GridSearchCV(model, grid, cv=3, error_score="raise").fit(X, y)
    assert search.best_params_.items() <= search.best_estimator_.get_params().items()
    assert pipeline.fit(X, y).predict(X).shape == y.shape


def test_fit_returns_self_and_changes_no_input(model):
    X_kept, y_kept, options = X.copy(), y.copy(), model.get_params()
    X_kept.flags.writeable = y_kept.flags.writeable = False
    assert model.fit(X=X_kept, y=y_kept) is model
    assert model.get_params() == options
    assert np.array_equal(pickle.loads(pickle.dumps(model)).predict(X_kept), model.predict(X))


def test_a_column_of_targets_is_the_same_as_a_list(model):
    assert np.array_equal(
        clone(model).fit(X, y[:, None]).predict(X), model.fit(X, list(y)).predict(X)
    )


def test_dataframe_columns_are_matched_by_name(model):
    table = pd.DataFrame(X * [1, -3], columns=["a", "b"])
    model.fit(table, y)
    assert np.array_equal(model.predict(table[["b", "a"]]), model.predict(table))
    with pytest.raises(InputError, match=r"\['a', 'c'\].*\['a', 'b'\]"):
        model.predict(table.set_axis(["a", "c"], axis=1))


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        (np.where(np.arange(40)[:, None] == 7, np.nan, X), "nan, in row 7"),
        (np.where(np.arange(40)[:, None] == 7, -np.inf, X), "-inf, in row 7"),
        (np.ma.masked_array(X, X[7, 1] == X), "nan, in row 7"),
        (X * 1e200, "beyond"),
        (X[:0], "0 rows"),
        ([["a", "b"]] * 40, "only real numbers"),
        ([[1, 2], [3]], "equal length"),
        (X * 1j, "complex"),
        (X[:, :, None], r"\(40, 2, 1\)"),
    ],
)
def test_bad_data_is_named_and_loses_nothing(model, bad, message):
    before = model.fit(X, y).predict(X)
    with pytest.raises(InputError, match=message):
        model.fit(bad, y)
    with pytest.raises(InputError, match=message):
        model.predict(bad)
    assert np.array_equal(model.predict(X), before)


def test_mismatches_give_the_numbers(model):
    with pytest.raises(InputError, match="not fitted"):
        model.predict(X)
    with pytest.raises(InputError, match=r"3 column.*fitted on 2"):
        model.fit(X, y).predict(np.ones((4, 3)))
    if not isinstance(model, KMeans):
        with pytest.raises(InputError, match=r"4 examples.*3 values"):
            model.fit(X[:4], y[:3])


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (LinearRegression(l2=-1), r"λ.*-1"),
        (LinearRegression(l2=np.nan), r"λ.*nan"),
        (LinearRegression(degree=-2), r"degree.*-2"),
        (LinearRegression(degree=2.5), r"degree.*2\.5"),
        (LinearRegression(solver="newton"), "'exact', 'descent'"),
        (LogisticRegression(learning_rate=0), "learning_rate"),
        (Perceptron(max_epochs=0), "max_epochs"),
        (Perceptron(random_state="a"), "random_state"),
        (NeuralNetwork(hidden=(3, 0)), "hidden layer"),
        (NeuralNetwork(activation="step"), "'tanh'"),
        (KMeans(-3), r"K.*-3"),
        (KMeans(2, init=[[0, 0]]), "1 centroids"),
        (OneVsRest(LogisticRegression), "brackets"),
    ],
)
def test_bad_options_are_named(model, message):
    with pytest.raises(InputError, match=message):
        model.fit(X, y)


def test_before_a_fit_it_raises_scikit_learns_error(model):
    for use in (lambda: model.predict(X), lambda: check_is_fitted(model)):
        with pytest.raises(NotFittedError) as caught:
            use()
        assert isinstance(pickle.loads(pickle.dumps(caught.value)), NotFittedError)
    check_is_fitted(model.fit(X, y))


def test_the_names_of_the_columns_are_kept_until_the_next_fit(model):
    model.fit(pd.DataFrame(X, columns=["a", "b"]), y)
    assert model.feature_names_in_.tolist() == ["a", "b"]
    assert not hasattr(model.fit(X, y), "feature_names_in_")


def test_the_tags_say_which_classifiers_take_many_classes(model):
    if tags := get_tags(model).classifier_tags:
        assert tags.multi_class == isinstance(model, OneVsRest | NeuralNetwork)
    else:
        assert isinstance(model, LinearRegression | KMeans)
