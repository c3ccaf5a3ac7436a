"""Run one submitted notebook, so that a fault in one answer costs only that answer.

It runs a statement at a time, and an error stops only that statement. If one never ends, or
kills the kernel, the notebook runs again without it.
"""

import json
import re
import shutil
import tempfile
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from queue import Empty
from subprocess import DEVNULL
from typing import Any

from jupyter_client.asynchronous.client import AsyncKernelClient
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager

MOST_RUNS = 12
STARTUP_SECONDS = 120
SETUP = """
def _setup(shell):
    import os, sys
    from mlcourse.classroom.recorder import Recorder
    shell.recorder = Recorder(shell.user_ns, {report!r}, {endless!r})
    shell.ask_exit = sys.exit  # so that exit() ends a statement, not the kernel
    os.chdir({folder!r})
_setup(get_ipython())
"""
AFTER_CELL = "get_ipython().recorder.after_cell()"
# %pip install and the like would change the Python that grades everyone else.
INSTALLS = re.compile(r"get_ipython\(\)\.\w+\(.*\b(pip3?|uv|conda|mamba)\b.*install")


class Stopped(Exception):
    """The kernel will not answer. The message says why."""


@dataclass
class Submission:
    cells: dict[int, list[str]]  # each code cell's statements, by the cell's position
    folder: Path
    files: list[Path]  # in the folder. The notebook works on copies of them
    seconds: float

    report: dict[str, Any] = field(default_factory=dict)  # from the recorder
    errors: set[int] = field(default_factory=set)
    stops: dict[int, str] = field(default_factory=dict)
    skipped: set[tuple[int, int]] = field(default_factory=set)
    endless: list[int] = field(default_factory=list)

    async def run(self) -> bool:
        """Whether it got to the end."""
        for _ in range(MOST_RUNS):
            with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
                if await self.run_once(Path(scratch)):
                    return True
        return False

    async def run_once(self, scratch: Path) -> bool:
        copy, report = scratch / "submission", scratch / "report.json"
        copy.mkdir()
        for file in self.files:
            with suppress(OSError):  # a file that cannot be read is as good as missing
                (copy / file).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(self.folder / file, copy / file)
        async with new_kernel(scratch) as kernel:
            setup = SETUP.format(report=str(report), endless=self.endless, folder=str(copy))
            if not await execute(kernel, setup, STARTUP_SECONDS):
                raise Stopped("could not load the checker")
            stuck_at = await self.run_cells(kernel)
        self.report = json.loads(report.read_bytes()) if report.exists() else {}
        if stuck_at and self.report.get("judging"):
            self.endless.append(self.report["judging"])
        elif stuck_at:
            self.skipped.add(stuck_at)
        return stuck_at is None

    async def run_cells(self, kernel: AsyncKernelClient) -> tuple[int, int] | None:
        """Returns the cell and the statement at which the kernel stopped, if it did."""
        for number, statements in self.cells.items():
            for position, code in enumerate([*statements, AFTER_CELL]):
                if (number, position) in self.skipped or INSTALLS.match(code):
                    continue
                try:
                    if not await execute(kernel, code, self.seconds):
                        self.errors.add(number)
                except Stopped as reason:
                    self.stops[number] = f"{reason} in cell {number}"
                    return number, position
        return None


@asynccontextmanager
async def new_kernel(folder: Path) -> AsyncIterator[AsyncKernelClient]:
    manager = AsyncKernelManager(
        # With no folders of kernels to search, "python3" is the Python that runs this.
        kernel_spec_manager=KernelSpecManager(kernel_dirs=[]),
        connection_file=str(folder / "kernel.json"),
    )
    options = ["--HistoryManager.enabled=False"]
    kernel = None
    try:
        await manager.start_kernel(
            cwd=str(folder), extra_arguments=options, stdout=DEVNULL, stderr=DEVNULL
        )
        kernel = manager.client()
        # Nothing listens to the output, so printing in an endless loop cannot fill the memory.
        kernel.start_channels(iopub=False, stdin=False, hb=False, control=False)
        yield kernel
    finally:
        if manager.has_kernel:
            await manager.shutdown_kernel(now=True)
        if kernel:
            kernel.stop_channels()


async def execute(kernel: AsyncKernelClient, code: str, seconds: float) -> bool:
    """Whether the code ran without an error."""
    kernel.execute(code, store_history=False, allow_stdin=False, stop_on_error=False)
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(Empty):
            reply = await kernel.get_shell_msg(timeout=0.2)
            return bool(reply["content"]["status"] == "ok")
        if not await kernel.is_alive():
            raise Stopped("crashed")
    raise Stopped(f"timed out after {seconds:g} s,")
