"""Training loops as students write them, checked and run in a lab."""

import numpy as np
import pytest

from mlcourse import InputError
from mlcourse.exercises import check, solution, whose_code
from mlcourse.exercises.catalogue import LESSONS
from mlcourse.exercises.checker import judge
from mlcourse.exercises.exercise import Exercise

NAME = "train_regression"
X, Y = np.array([[1.0, 0], [1, 1], [1, 2]]), np.array([1.0, 2, 4])


def slope(theta, X, y):
    return X.T @ (X @ theta - y) / len(y)


def in_place(X, y, rate, steps):
    theta = np.zeros(X.shape[1])
    yield theta
    for _ in range(steps):
        theta -= rate * slope(theta, X, y)
        yield theta


def as_lists(*arguments):
    return [theta.tolist() for theta in in_place(*arguments)]


def unwritten(theta):
    raise NotImplementedError


def leans_on_a_stub(X, y, rate, steps):
    yield unwritten(X)


def stumbles(*arguments):
    for step, theta in enumerate(in_place(*arguments)):
        yield theta + (step == 2)


def never_yields(X, y, rate, steps):
    yield from ()


@pytest.mark.parametrize("function", [in_place, as_lists])
def test_a_right_loop_passes_and_runs_in_a_lab(function):
    code = whose_code(NAME)
    assert check(NAME, function).passed
    assert code.label.value == f"Running YOUR {NAME}"
    run = list(code.value.train_regression(X, Y, 0.1, 4))
    np.testing.assert_allclose(run, list(solution(NAME)(X, Y, 0.1, 4)))


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda *a: list(in_place(*a))[-1], "It does not yield. Write yield theta"),
        (lambda X, y, rate, steps: in_place(X, y, rate, 10**9), "It does not stop."),
        (lambda X, y, rate, steps: in_place(X, y, rate, steps + 1), "times here, and should"),
        (never_yields, "It yields 0 times here"),
        (lambda *a: (theta[0] for theta in in_place(*a)), "but it yields a single number"),
        (lambda *a: ((theta, 0.5) for theta in in_place(*a)), "but it yields something else"),
        (leans_on_a_stub, "It calls unwritten, which is not written yet."),
        (lambda X, y: None, "It must take the arguments (X, y, learning_rate, steps)"),
    ],
)
def test_what_is_wrong_with_a_loop_is_said_in_plain_words(function, message):
    result = check(NAME, function)
    assert result.verdict == "failed"
    assert message in result.message


def test_the_first_round_that_differs_is_shown():
    lines = check(NAME, stumbles).example.splitlines()
    assert [line.partition(" = ")[0] for line in lines[-2:]] == [
        "expected theta after round 2",
        "your theta after round 2",
    ]


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda X, y, rate, steps: in_place(X, y, -50, steps), "grow without limit"),
        (never_yields, "does not yield"),
        (leans_on_a_stub, "not written yet"),
    ],
)
def test_a_lab_gives_a_hint_for_a_loop_that_cannot_run(function, message):
    check(NAME, function)
    with pytest.raises(InputError, match=message):
        list(whose_code(NAME).value.train_regression(X, Y, 0.1, 500))


def test_a_state_may_have_parts_of_different_shapes():
    def halve(W, b):
        yield from ((W / 2**k, b / 2**k) for k in range(3))

    def inputs(sample):
        return {"W": sample.numbers(2, 3), "b": sample.numbers(3)}

    exercise = Exercise("halve", halve, inputs, [], [], state=["W", "b"])
    assert judge(exercise, lambda *a: [list(state) for state in halve(*a)]).passed
    assert "yield W, b" in judge(exercise, lambda *a: (W for W, _ in halve(*a))).message
    assert "As W it must" in judge(exercise, lambda *a: (s[::-1] for s in halve(*a))).message
    frozen = judge(exercise, lambda W, b: ((V, b) for V, _ in halve(W, b)))
    assert "your b after round 1" in frozen.example


@pytest.mark.parametrize("lesson", LESSONS[1:], ids=lambda lesson: lesson.__name__)
def test_a_solution_calls_the_earlier_answers_and_brings_those_that_have_not_passed(lesson):
    (capstone,) = [exercise.name for exercise in lesson.EXERCISES if exercise.state]
    assert solution(capstone).code.count("def my_") > 1
    names = {}
    for name in [e.name for e in sorted(lesson.EXERCISES, key=lambda e: bool(e.state))]:
        exec(solution(name).code, names)
        assert check(name, names[f"my_{name}"]).passed
    assert solution(capstone).code.count("def my_") == 1
