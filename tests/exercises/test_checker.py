import numpy as np
import pytest

from mlcourse import InputError
from mlcourse.algorithms import linear
from mlcourse.exercises import check, hint, progress, solution, whose_code
from mlcourse.exercises.switch import MINE


def test_an_untouched_exercise():
    def untouched(theta, X, y):
        raise NotImplementedError

    result = check("linear_cost", untouched)
    assert (result.passed, "not attempted yet" in repr(result)) == (False, True)


def test_a_wrong_value_shows_a_small_example():
    result = check("linear_cost", lambda theta, X, y: 1234)
    names = [line.split(" = ")[0] for line in result.example.splitlines() if " = " in line]
    assert names == ["theta", "X", "y", "expected", "yours"]
    assert result.example.endswith("yours = 1234")
    assert len(result.example) < 150


def raises(theta, X, y):
    errors = X @ theta - y
    return X @ errors


def forgets_to_return(theta, X, y):
    X.T @ (X @ theta - y) / len(y)


def returns_nan(theta, X, y):
    return np.log(-np.abs(theta))


def returns_a_column(theta, X, y):
    if len(y):
        return linear.gradient(theta, X, y)[:, None]
    return theta


def quits(theta, X, y):
    raise SystemExit("<b>bye</b>")


@pytest.mark.parametrize(
    ("function", "message", "line"),
    [
        (raises, "It raises ValueError", "return X @ errors"),
        (forgets_to_return, "It returns None", "X.T @ (X @ theta - y) / len(y)"),
        (returns_nan, "It returns NaN", "return np.log(-np.abs(theta))"),
        (
            returns_a_column,
            "shape (2, 1), but should return an array of shape (2,)",
            "[:, None]",
        ),
        (quits, "It raises SystemExit", 'raise SystemExit("<b>bye</b>")'),
    ],
)
def test_a_misbehaving_function_gets_a_plain_message_with_its_line(function, message, line):
    result = check("linear_gradient", function)
    assert message in result.message
    assert result.message.endswith(line)
    assert "<b>bye" not in result._repr_html_()


def test_a_modified_input_fails_even_with_the_right_value_and_spoils_nothing():
    def in_place(theta, X, y, learning_rate):
        theta -= learning_rate * linear.gradient(theta, X, y)
        return theta

    assert "modifies its input theta" in check("descent_step", in_place).message
    assert check("descent_step", solution("descent_step")).passed


def test_misuse_is_explained():
    assert "(theta, X, y)" in check("linear_cost", lambda theta: 0).message
    with pytest.raises(InputError, match="'linear_cost'"):
        check("linear cost", raises)
    with pytest.raises(InputError, match="no brackets"):
        check("linear_cost", 10.5)


def test_hints_open_one_at_a_time_and_the_solution_has_the_exercises_name():
    assert [hint("linear_cost").text.count("**Hint") for _ in range(4)] == [1, 2, 3, 3]
    assert "def my_linear_cost(theta, X, y):" in solution("linear_cost").text


def test_the_students_code_stays_inside_its_switch():
    switch, X, y = whose_code("linear_gradient"), np.ones((2, 1)), np.ones(2)
    switch.buttons.value = MINE
    check("linear_gradient", lambda theta, X, y: X.T @ (y - X @ theta) / len(y))
    assert switch.value.gradient(np.zeros(1), X, y) == [1]
    assert linear.gradient(np.zeros(1), X, y) == [-1]
    check("linear_gradient", raises)
    with pytest.raises(InputError, match="return X @ errors"):
        switch.value.gradient(np.zeros(1), X, y)


def caret(theta, X, y):
    return np.sum((X @ theta - y) ^ 2) / (2 * len(y))


def below_the_raise(theta, X, y):
    """J"""
    raise NotImplementedError
    return linear.cost(theta, X, y)


def unwritten(theta, X, y):
    raise NotImplementedError


def same_array(cost, at, epsilon):
    slopes = []
    for i in range(len(at)):
        up, down = at, at
        up[i] += epsilon
        down[i] -= epsilon
        slopes.append((cost(up) - cost(down)) / (2 * epsilon))
    return slopes


def unpacks_two(X, centroids):
    return [np.argmin([(x - a) ** 2 + (y - b) ** 2 for a, b in centroids]) for x, y in X]


@pytest.mark.parametrize(
    ("name", "function", "said"),
    [
        ("linear_cost", caret, "^ is not a power"),
        ("linear_cost", below_the_raise, "Delete it"),
        ("descent_step", lambda *a: unwritten(*a[:3]), "calls unwritten, which is not written"),
        ("linear_cost", lambda theta, X, y: np.sum((X @ theta - y) ** 2), "Divide it by 2m"),
        ("linear_cost", lambda theta, X, y: sum(X @ theta - y) / (2 * len(y)), "not squared"),
        ("hidden_delta", lambda z, w, d, _: (1 - np.tanh(z) ** 2) * (d @ w.T), "only for tanh"),
        ("numerical_gradient", same_array, "at.copy()"),
        ("assign", unpacks_two, "two columns"),
        (
            "kmeans_cost",
            lambda X, c, mu: np.sum((X - mu[c])[:, :2] ** 2) / len(X),
            "two columns",
        ),
        ("assign", lambda X, mu: np.empty(len(X), dtype=object), "still None"),
    ],
)
def test_a_slip_that_students_make_is_named(name, function, said):
    result = check(name, function)
    assert (result.verdict, said in result.message) == ("failed", True), result


def test_right_numbers_pass_in_an_array_of_objects():
    assert check("move", lambda *a: solution("move")(*a).astype(object)).passed


def test_an_exercise_is_found_by_the_name_of_its_function():
    def my_move():
        pass

    assert hint("my_move").text.startswith("**Hint 1")
    assert "**Hint 2" in hint(my_move).text
    assert check("my_move", solution("my_move")).name == "move"


@pytest.mark.parametrize("label", [-1, 2, 0.5])
def test_a_label_that_names_no_centroid_stops_the_lab_with_a_hint(label):
    switch = whose_code("assign")
    switch.buttons.value = MINE
    check("assign", lambda X, centroids: np.full(len(X), label))
    with pytest.raises(InputError, match=f"It gives {label}, but the clusters are 0 to 1"):
        switch.value.assign(np.eye(3), np.eye(3)[:2])


def test_a_delta_that_is_right_but_not_cancelled_is_explained_when_it_fails():
    def uncancelled(z, y_hat, Y, activation, loss):
        if loss == "squared_error":
            return solution("output_delta")(z, y_hat, Y, activation, loss)
        return (Y / y_hat - (1 - Y) / (1 - y_hat)) * y_hat * (1 - y_hat)

    switch, sure = whose_code("output_delta"), np.ones((1, 1))
    switch.buttons.value = MINE
    assert check("output_delta", uncancelled).passed
    with pytest.raises(InputError, match="rounded to 0 or 1"):
        switch.value.output_delta(40 * sure, sure, sure, "sigmoid", "cross_entropy")


def test_progress_has_a_line_for_each_exercise_of_the_lesson():
    def untouched(X):
        raise NotImplementedError

    assert "No exercise has been checked" in progress().text
    check("linear_cost", caret)
    check("linear_cost", solution("linear_cost"))
    check("linear_gradient", raises)
    check("standardize", untouched)
    total, _, *lines = progress().text.splitlines()
    assert total == f"**1 of {len(lines)} exercises passed.**"
    assert lines[:4] == [
        "- ✓ `linear_cost`: passed",
        "- ✗ `linear_gradient`: failed",
        "- ○ `descent_step`: not attempted (its cell has an error, or has not run)",
        "- ○ `standardize`: not attempted",
    ]
    assert progress("regression") == progress()
    assert progress("kmeans").text.startswith("**0 of")
