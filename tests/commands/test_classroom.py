import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

from mlcourse.classroom import lessons
from mlcourse.classroom.projector import for_projector
from mlcourse.cli import main
from tests.notebooks import LESSONS
from tests.servers import mlcourse_server, status_of

OTHER = "jupyter_server.services.kernels.connection.base.BaseKernelWebsocketConnection"


def test_start_copies_only_what_is_missing_and_names_what_differs(tmp_path, capsys):
    folder = tmp_path / "Práctica 1 (año 2)"
    main(["start", str(folder), "--copy-only"])
    assert sorted(os.listdir(folder)) == [path.name for path in LESSONS]
    edited, broken, only_run, deleted = (folder / path.name for path in LESSONS[:4])
    notebook = nbformat.read(only_run, as_version=4)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = []
    nbformat.write(notebook, only_run)
    notebook.cells[0].source += " My notes."
    nbformat.write(notebook, edited)
    broken.write_text("{")
    deleted.unlink()
    before = {path: path.read_bytes() for path in folder.iterdir()}
    capsys.readouterr()

    main(["start", str(folder), "--copy-only"])

    assert {path: path.read_bytes() for path in before} == before
    assert deleted.read_bytes() == LESSONS[3].read_bytes()
    assert re.findall(r"\w+\.ipynb", capsys.readouterr().out) == [edited.name, broken.name]


def test_an_interrupted_copy_leaves_no_half_lesson(tmp_path, monkeypatch):
    def interrupted(source, target):
        Path(target).write_text("{")
        raise KeyboardInterrupt

    monkeypatch.setattr(shutil, "copyfile", interrupted)
    with pytest.raises(SystemExit):
        main(["start", str(tmp_path), "--copy-only"])
    assert list(tmp_path.iterdir()) == []


def test_a_lesson_by_number_name_or_path():
    assert {lessons.find(text) for text in ("3", "03", "Regression", str(LESSONS[3]))} == {
        LESSONS[3]
    }
    with pytest.raises(SystemExit, match="07_kmeans"):
        main(["present", "99"])


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_the_projector_keeps_equations_and_labs_and_drops_exercises(path):
    cells = [
        c for c in lessons.read(path).cells if "exercise" not in c.metadata.get("tags", [])
    ]
    whole = "\n".join(cell.source for cell in cells)
    shown = "\n".join(cell.source for cell in for_projector(lessons.read(path), Path()).cells)
    for kept in (r"^\$\$", r"^@lab", r"^@figure"):
        assert len(re.findall(kept, shown, re.M)) == len(re.findall(kept, whole, re.M))
    assert not re.search(r"def my_|^show_source|<details>|# Exercise|# Key terms", shown, re.M)


@pytest.mark.parametrize("command", [["start", "mine"], ["present", "4"]], ids=lambda c: c[0])
def test_servers_need_a_token_even_if_the_users_settings_turn_it_off(tmp_path, command):
    careless = {"token": "", "ip": "127.0.0.2"}
    for name in ("jupyter_server_config", "jupyter_lab_config", "voila"):
        settings = dict.fromkeys(["IdentityProvider", "ServerApp", "Voila"], careless)
        (tmp_path / f"{name}.json").write_text(json.dumps(settings))
    with mlcourse_server(command, tmp_path) as address:
        page, token = address.split("?")
        root = re.match(r"http://127\.0\.0\.1:\d+/", page)[0]
        assert status_of(address) == 200
        for guarded in (page, f"{page}?token=wrong", f"{root}api/kernels/{'0' * 8}-0-0-0-0"):
            assert status_of(guarded) in (302, 403)
        assert token.startswith("token=")


def test_export_links_its_pages_and_replaces_only_its_own(tmp_path):
    (tmp_path / "index.html").write_text("precious")
    with pytest.raises(SystemExit, match="not from an export"):
        main(["export", str(tmp_path)])
    assert [path.read_text() for path in tmp_path.iterdir()] == ["precious"]
    (tmp_path / "index.html").write_text("<!-- written by mlcourse export -->")
    main(["export", str(tmp_path)])
    for lesson in LESSONS:
        page = (tmp_path / f"{lesson.stem}.html").read_text()
        assert page.count("<img ") == lesson.read_text().count('"image/png": "')
        assert "No description has been provided" not in page
        for link in re.findall(r'href="(\w+\.\w+)', page):
            assert (tmp_path / link).is_file()


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ([], "PromptConnection"),
        ([f"--ServerApp.kernel_websocket_connection_class={OTHER}"], OTHER.rpartition(".")[2]),
    ],
)
def test_plain_jupyter_gets_the_quick_connection_unless_it_has_its_own(
    options, expected, tmp_path
):
    code = (
        "from jupyter_server.serverapp import ServerApp\n"
        "app = ServerApp.instance()\n"
        "app.initialize(new_httpserver=False)\n"
        "print(app.web_app.settings['kernel_websocket_connection_class'].__name__)"
    )
    env = os.environ | {"JUPYTER_CONFIG_DIR": str(tmp_path), "JUPYTER_DATA_DIR": str(tmp_path)}
    command = [sys.executable, "-c", code, *options]
    assert (
        subprocess.check_output(command, env=env, cwd=tmp_path, text=True).strip() == expected
    )
