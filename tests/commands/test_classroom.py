import json
import os
import re
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from jupyter_client import BlockingKernelClient

from mlcourse.classroom import lessons, pages
from mlcourse.classroom.projector import for_projector
from mlcourse.cli import main
from tests.notebooks import LESSONS
from tests.servers import free_port, mlcourse_server, serving, settings_in, status_of


def test_start_copies_only_what_is_missing_and_says_nothing_of_work(tmp_path, capsys):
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
    assert re.findall(r"\w+\.ipynb", capsys.readouterr().out) == []


def wait_for_kernel(file):
    client = BlockingKernelClient()
    client.load_connection_file(file)
    client.kernel_info(reply=True, timeout=60)
    client.stop_channels()


def test_start_prints_its_address_and_stops_on_one_ctrl_c(tmp_path):
    port = free_port()
    command = [sys.executable, "-m", "mlcourse", "start", "--no-browser", f"--port={port}"]
    keyboard, terminal = os.openpty()  # only in a terminal would Jupyter ask for confirmation
    pipes = dict(stdin=terminal, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    with serving(command, port, cwd=tmp_path, env=settings_in(tmp_path), **pipes) as server:
        address = next(line.split()[1] for line in server.stdout if line.startswith("Open "))
        kernels = re.sub(r"/lab/.*\?", "/api/kernels?", address)
        assert status_of(address) == 200
        assert status_of(kernels, "POST") == 201
        wait_for_kernel(*Path(os.environ["JUPYTER_RUNTIME_DIR"]).glob("kernel-*.json"))
        server.send_signal(signal.SIGINT)
        assert server.wait(60) == 0
        said = server.stdout.read()
        assert re.fullmatch(r"Ctrl\+C stops it.\n\n.* Shutting down\.\.\.\n", said), said
    for end in (keyboard, terminal):
        os.close(end)


def test_an_interrupted_copy_leaves_no_half_lesson(tmp_path, monkeypatch):
    def interrupted(_):
        raise KeyboardInterrupt

    monkeypatch.setattr(os, "fsync", interrupted)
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


def test_the_page_that_passes_on_the_token_is_never_served(tmp_path, monkeypatch):
    settings = {"VoilaConfiguration": {"file_allowlist": [".*"]}}
    (tmp_path / "voila.json").write_text(json.dumps(settings))
    (tmp_path / "browser.py").write_text("import sys; print('Browser', sys.argv[1])")
    monkeypatch.setenv("BROWSER", f"{shlex.quote(sys.executable)} browser.py %s")
    port = free_port()
    command = [sys.executable, "-m", "mlcourse", "present", "3", f"--port={port}"]
    options = dict(cwd=tmp_path, env=settings_in(tmp_path), stdout=subprocess.PIPE, text=True)
    with serving(command, port, **options) as server:
        opened = next(line.split()[1] for line in server.stdout if line.startswith("Browser"))
        page = Path.from_uri(opened)
        token = re.search(r"\?token=\w+", page.read_text())[0]
        served = f"http://127.0.0.1:{port}/voila/files/{page.name}"
        assert status_of(served) == status_of(served + token) == 404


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


def test_export_takes_a_picture_that_is_not_a_labs():
    outputs = [
        nbformat.v4.new_output("display_data", {"image/png": "AAAA"}, metadata=metadata)
        for metadata in ({}, {"image/png": {"width": 30, "height": 20}})
    ]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(outputs=outputs)])
    assert pages.page_for(notebook, "Plain").count('src="data:image/png;base64,AAAA"') == 2
