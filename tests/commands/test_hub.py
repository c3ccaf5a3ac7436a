"""deploy/jupyterhub_config.py, run as hubs run it."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from traitlets import Any, Dict, List
from traitlets.config import Config, Configurable
from traitlets.config.loader import PyFileConfigLoader

from tests.notebooks import LESSONS, ROOT

SETTINGS = ROOT / "deploy" / "jupyterhub_config.py"
CULL = "--MappingKernelManager.cull_idle_timeout="


class Spawner(Configurable):
    cmd, default_url = Any().tag(config=True), Any().tag(config=True)
    args, environment = List().tag(config=True), Dict().tag(config=True)
    http_timeout, start_timeout = Any().tag(config=True), Any().tag(config=True)


class KubeSpawner(Spawner):
    pass


def spawner_after(yours):
    """Zero to JupyterHub runs extra settings among its own names, with its own get_config."""
    names = {"c": Config(), "get_config": lambda key, default=None: default}
    exec(yours, names)
    exec(SETTINGS.read_text(), names)
    return KubeSpawner(config=names["c"])


@pytest.mark.parametrize("section", ["Spawner", "KubeSpawner"])
@pytest.mark.parametrize(
    "yours",
    [
        "c.{0}.environment = dict(TZ='UTC', OMP_NUM_THREADS='2'); c.{0}.args = ['--debug']",
        "c.{0}.environment.update(dict(TZ='UTC', OMP_NUM_THREADS='2'));"
        "c.{0}.args.append('--debug')",
    ],
)
def test_it_adds_to_the_admins_settings(yours, section):
    spawner = spawner_after(yours.format(section) + f"; c.{section}.default_url = '/tree'")
    assert spawner.environment == dict(
        TZ="UTC", OMP_NUM_THREADS="2", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1"
    )
    assert sorted(spawner.args) == [f"{CULL}3600", "--debug"]
    assert spawner.default_url == "/tree"


def test_it_adds_to_them_when_merged_in_as_a_file_of_its_own(tmp_path):
    yours = "c.Spawner.environment = dict(TZ='UTC'); c.Spawner.args = ['--debug']"
    (tmp_path / "hub.py").write_text(f"{yours}; load_subconfig({str(SETTINGS)!r})")
    spawner = KubeSpawner(config=PyFileConfigLoader("hub.py", str(tmp_path)).load_config())
    assert spawner.environment.items() > dict(TZ="UTC", OMP_NUM_THREADS="1").items()
    assert spawner.args == ["--debug", f"{CULL}3600"]


def test_the_admins_own_culling_stays_and_an_empty_command_is_the_usual_one():
    spawner = spawner_after(f"c.Spawner.args = ['{CULL}60']; c.Spawner.cmd = None")
    assert spawner.args == [f"{CULL}60"]
    assert "exec jupyterhub-singleuser " in spawner.cmd[2]


@pytest.mark.skipif(os.name != "posix", reason="a hub's command needs sh")
def test_a_login_brings_the_lessons_and_then_runs_the_admins_command(tmp_path):
    spawner = spawner_after("c.KubeSpawner.cmd = ['printf', '[%s]', 'two words; $HOME']")
    (tmp_path / "mlcourse").mkdir()
    (tmp_path / "mlcourse" / "broken.ipynb").write_text("{")
    env = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    printed = subprocess.check_output(
        spawner.cmd + spawner.args, cwd=tmp_path, env=env, text=True
    )
    assert "Left broken.ipynb as it is" in printed
    assert printed.endswith(f"[two words; $HOME][{CULL}3600]")
    assert (tmp_path / spawner.default_url.removeprefix("/lab/tree/")).exists()
    assert len(os.listdir(tmp_path / "mlcourse")) == len(LESSONS) + 1
