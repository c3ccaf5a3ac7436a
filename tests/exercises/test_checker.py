import numpy as np
import pytest

from mlcourse import InputError
from mlcourse.algorithms import linear
from mlcourse.exercises import check, hint, solution, whose_code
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
