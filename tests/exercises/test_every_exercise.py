"""What must hold for every exercise, and for the way that each lesson presents them."""

import re

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient

from mlcourse import InputError
from mlcourse.exercises import by_hand, check, solution
from mlcourse.exercises.catalogue import EXERCISES, LESSONS, PROBLEMS
from mlcourse.exercises.exercise import latex
from mlcourse.exercises.runs import table_of
from mlcourse.exercises.switch import MINE, Switch
from tests import notebooks

PATHS = {path.stem[:2]: path for path in notebooks.LESSONS}
each_exercise = pytest.mark.parametrize("exercise", EXERCISES.values(), ids=EXERCISES)
each_lesson = pytest.mark.parametrize(
    ("module", "path"),
    [pytest.param(m, path, id=path.stem) for m in LESSONS for path in [PATHS[m.__doc__[7:9]]]],
)
MISTAKES = [
    pytest.param(exercise, mistake, id=f"{exercise.name}-{i}")
    for exercise in EXERCISES.values()
    for i, mistake in enumerate(exercise.mistakes)
]


@each_exercise
def test_the_solution_passes_as_pasted_and_so_does_the_packages_function(exercise):
    pasted = {}
    exec(re.fullmatch(r"```python\n(.*)```", solution(exercise.name).text, re.S)[1], pasted)
    assert check(exercise.name, pasted[f"my_{exercise.name}"]).passed
    assert check(exercise.name, exercise.counterpart).passed
    assert len(exercise.hints) >= 2
    assert len({mistake.diagnosis for mistake in exercise.mistakes}) >= 2


@pytest.mark.parametrize(("exercise", "mistake"), MISTAKES)
def test_a_named_mistake_gets_its_own_diagnosis(exercise, mistake):
    result = check(exercise.name, mistake.function)
    assert not result.passed
    assert result.message.startswith(mistake.diagnosis)


@each_exercise
def test_constant_and_junk_answers_fail(exercise):
    def right(*arguments):
        result = exercise.solution(*arguments)
        return list(table_of(result)) if exercise.state else result

    first = right(*exercise.trials[0].values())
    for junk in [
        lambda *a: first,
        lambda *a: np.zeros_like(right(*a)),
        lambda *a: np.ones_like(right(*a)),
        lambda *a: np.add(right(*a), 0.01),
        lambda *a: np.multiply(right(*a), np.nan),
        lambda *a: np.asarray(right(*a))[..., None],
        lambda *a: a[0],
        lambda *a: str(right(*a)),
        lambda *a: None,
    ]:
        assert check(exercise.name, junk).verdict == "failed"


@pytest.mark.parametrize("topic", PROBLEMS)
def test_each_seed_gives_a_problem_with_its_answer(topic):
    texts = [by_hand(topic, seed).text for seed in range(40)]
    assert len(set(texts)) >= 35
    for seed, text in enumerate(texts):
        problem = PROBLEMS[topic](np.random.default_rng(seed))
        assert text.startswith(by_hand(topic, seed, answer=False).text)
        assert latex(problem.result) in problem.working
        assert not re.search(r"\bnan\b|\binf\b|np\.|\d{7}", text)


@pytest.mark.parametrize("topic", ["neuron_models", "backpropagation"])
def test_a_problems_weighted_sum_varies(topic):
    problems = [PROBLEMS[topic](np.random.default_rng(seed)).given for seed in range(80)]
    sums = {p["bias"] + np.dot(p["x"], p.get("w", p.get("weights"))) for p in problems}
    assert len(sums) >= 7


def switches_in(path):
    return [
        (lab, control)
        for lab in notebooks.run_lesson(path).labs
        for control in lab.controls.values()
        if isinstance(control, Switch)
    ]


def exercise_cells(path):
    cells = nbformat.read(path, as_version=4).cells
    return [cell for cell in cells if "exercise" in cell.metadata.get("tags", [])]


@each_lesson
def test_the_lesson_has_its_exercises_questions_and_problem(module, path):
    cells = exercise_cells(path)
    text = "\n".join(cell.source for cell in cells)
    checked = re.findall(r'^check\("(\w+)", my_\1\)$', text, re.M)
    assert sorted(checked) == sorted(exercise.name for exercise in module.EXERCISES)
    assert 3 <= len(checked) <= 6
    stored = "".join(str(cell.get("outputs")) for cell in cells)
    assert stored.count("not attempted yet") == 2 * len(checked)  # as HTML and as text
    assert text.count("by_hand(") == 1
    assert cells[-1].source == "progress()"
    questions = [cell.source for cell in cells if "question" in notebooks.tags_of(cell)]
    assert len(questions) >= 3
    for question in questions:
        verdicts = re.findall(r"</summary>\s+\*\*(Right|No)\.\*\* \S.{20}", question, re.S)
        assert len(verdicts) == question.count("<summary>") >= 3
        assert verdicts.count("Right") == 1


@each_lesson
def test_the_lesson_runs_without_its_exercises(module, path):
    left_out = [cell.id for cell in exercise_cells(path)]
    cells = [c for c in nbformat.read(path, as_version=4).cells if c.id not in left_out]
    lesson = notebooks.run_alone(cell.source for cell in cells if cell.cell_type == "code")
    whole = notebooks.run_lesson(path)
    frames = {lab.name: frame for lab, frame in whole.first_frames.items()}
    capstones = {lab.name for lab, switch in switches_in(path) if switch.outlasts_reset}
    for lab, frame in lesson.first_frames.items():
        assert frame == frames.pop(lab.name)
    assert frames.keys() <= capstones


@each_lesson
def test_the_solved_lesson_passes_in_a_kernel(module, path):
    notebook = notebooks.solved(path)
    NotebookClient(notebook, kernel_name="python3").execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    texts = [output.get("data", {}).get("text/plain", "") for output in outputs]
    passed = [text.split(":")[0] for text in texts if text.startswith("✓")]
    assert sorted(passed) == sorted(f"✓ {exercise.name}" for exercise in module.EXERCISES)
    assert texts[-1].startswith(f"**{len(passed)} of {len(passed)} exercises passed")


@each_lesson
def test_a_lab_runs_on_the_students_code(module, path):
    switches = switches_in(path)
    is_capstone = [switch.outlasts_reset for _, switch in switches]
    assert is_capstone == ([False] if module is LESSONS[0] else [False, True])
    for lab, switch in switches:
        try_mistakes_then_solutions(lab, switch)
        lab.choose(next(iter(lab.presets)))
        assert switch.buttons.value == MINE
        lab.reset()
        assert switch.label.value.startswith(
            "Running YOUR" if switch.outlasts_reset else "Running the course's code"
        )


def try_mistakes_then_solutions(lab, switch):
    def shown():
        if lab.timeline is not None and lab.timeline.restart:
            lab.timeline.go_to(3)
        return lab.frame

    if "l2" in lab.controls:
        lab.set(l2=1)  # at 0, most mistakes in a penalty are harmless
    course = shown()
    switch.buttons.value = MINE
    assert (shown().image, switch.label.value[:5]) == (course.image, "Still")
    for exercise in switch.exercises:
        pictures = set()
        for mistake in exercise.mistakes:
            check(exercise.name, mistake.function)
            assert isinstance(shown().error, InputError | None), mistake.diagnosis
            pictures.add(lab.frame.image)
        assert pictures - {course.image}
        check(exercise.name, exercise.solution)
        assert (shown().image, lab.frame.error) == (course.image, None)
        assert f"YOUR {switch.exercises[0].name}" in switch.label.value
